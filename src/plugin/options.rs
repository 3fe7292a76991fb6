//! The values of a puzzle's options. They also keep each definition that has been read, so that
//! every instance of a batch shares it.

use std::{
    any::TypeId,
    sync::{Arc, Mutex},
};

use indexmap::IndexMap;

use super::{
    Definition, InputError,
    definition::{Format, Loaded},
};
use crate::run::lock;

/// The values given for a puzzle's own options, and the files that they name.
#[derive(Debug, Default)]
pub struct Options {
    values: IndexMap<String, String>,
    files: Mutex<Files>,
}

#[derive(Clone, Debug, Default)]
struct Files {
    /// By the name of the option. They are kept because a pipe cannot be read again.
    texts: IndexMap<String, Arc<str>>,
    /// By type, since two puzzles may have options of one name.
    loaded: IndexMap<TypeId, Loaded>,
}

impl Clone for Options {
    fn clone(&self) -> Self {
        Self { values: self.values.clone(), files: Mutex::new(lock(&self.files).clone()) }
    }
}

impl Options {
    /// No values.
    #[must_use]
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets one value.
    #[must_use]
    pub fn with(mut self, name: &str, value: &str) -> Self {
        self.values.insert(name.to_owned(), value.to_owned());
        lock(&self.files).texts.shift_remove(name);
        // A definition may depend on any option.
        lock(&self.files).loaded.clear();
        self
    }

    /// Sets the option `name` as if to a file that holds `text`. Errors call it `file`.
    #[must_use]
    pub fn with_text(self, name: &str, file: &str, text: &str) -> Self {
        let options = self.with(name, file);
        lock(&options.files).texts.insert(name.to_owned(), text.into());
        options
    }

    /// The value given for `name`, if any.
    #[must_use]
    pub fn get(&self, name: &str) -> Option<&str> {
        self.values.get(name).map(String::as_str)
    }

    /// The definition that its option names, or else the first built-in one, or `None`. It is read
    /// once. Call this before taking a line, so that a bad file is one error for the whole batch.
    ///
    /// # Errors
    /// If the file cannot be read, is larger than 64 MiB, or is not valid.
    pub fn load<D: Definition>(&self) -> Result<Option<Arc<D>>, InputError> {
        let loaded = self.loaded(Format::of::<D>())?;
        Ok(loaded.map(|loaded| loaded.value.downcast().expect("it is kept by its type")))
    }

    pub(crate) fn loaded(&self, format: Format) -> Result<Option<Loaded>, InputError> {
        let Some(name) = self.get(format.option).or(format.built_in.first().map(|it| it.0)) else {
            return Ok(None);
        };
        if let Some(loaded) = lock(&self.files).loaded.get(&format.id) {
            return Ok(Some(loaded.clone()));
        }
        // No lock is held while a plugin reads, since it may load another file.
        let text = lock(&self.files).texts.get(format.option).cloned();
        let text = text.map_or_else(|| format.text(name).map(Arc::from), Ok)?;
        if !format.names().contains(&name) {
            lock(&self.files).texts.insert(format.option.to_owned(), Arc::clone(&text));
        }
        let loaded = format.read(name, &text, self)?;
        lock(&self.files).loaded.insert(format.id, loaded.clone());
        Ok(Some(loaded))
    }
}

#[cfg(feature = "cli")]
impl Options {
    /// The text of each file that has been read, by its option, for another process.
    pub(crate) fn texts(&self) -> Vec<(String, String)> {
        let files = lock(&self.files);
        let named = files.texts.iter().filter(|(name, _)| self.get(name).is_some());
        named.map(|(name, text)| (name.clone(), text.to_string())).collect()
    }
}
