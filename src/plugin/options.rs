//! The values of a puzzle's options. They also keep each definition that has been read, so that
//! every instance of a batch shares it.

use std::{
    any::{Any, TypeId},
    sync::{Arc, Mutex},
};

use indexmap::IndexMap;

use super::InputError;
use crate::run::lock;

/// The values given for a puzzle's own options, and the files that they name.
#[derive(Debug, Default)]
pub struct Options {
    values: IndexMap<String, String>,
    pub(super) files: Mutex<Files>,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Files {
    /// By the name of the option. They are kept because a pipe cannot be read again.
    pub(super) texts: IndexMap<String, Arc<str>>,
    /// By type, since two puzzles may have options of one name.
    pub(super) loaded: IndexMap<TypeId, Loaded>,
}

/// A definition that has been read.
#[derive(Clone, Debug)]
pub(crate) struct Loaded {
    pub(super) value: Arc<dyn Any + Send + Sync>,
    pub(super) examples: fn(&dyn Any) -> Vec<String>,
    pub(super) digest: u64,
    pub(crate) warnings: Arc<[InputError]>,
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
