//! The values of a puzzle's options. They also keep each definition that has been read, so that
//! every instance of a batch shares it.

use std::{
    any::{Any, TypeId},
    sync::{Arc, Mutex},
    time::Duration,
};

use indexmap::IndexMap;

use super::{Budget, InputError};
use crate::{
    Limits,
    run::{Instant, lock},
};

/// The values given for a puzzle's own options, and the files that they name.
#[derive(Debug, Default)]
pub struct Options {
    values: IndexMap<String, String>,
    pub(super) files: Mutex<Files>,
    usage: Arc<Usage>,
}

/// What reading may take, and what it has taken.
#[derive(Debug, Default)]
struct Usage {
    limits: Limits,
    /// Every budget is a sibling of this one, so they share the memory limit.
    memory: Budget,
    /// The time that has not yet been charged to a search.
    time: Mutex<Duration>,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Files {
    /// By the name of the option. They are kept because a pipe cannot be read again.
    pub(super) texts: IndexMap<String, Arc<String>>,
    /// By type, since two puzzles may have options of one name.
    pub(super) loaded: IndexMap<TypeId, Loaded>,
}

/// A definition that has been read.
#[derive(Clone, Debug)]
pub(crate) struct Loaded {
    pub(super) value: Arc<dyn Any + Send + Sync>,
    pub(super) examples: fn(&dyn Any) -> Vec<String>,
    pub(super) digest: u64,
    #[cfg_attr(not(feature = "cli"), allow(dead_code, reason = "only the commands draw"))]
    pub(super) summary: Option<String>,
    #[cfg_attr(
        not(feature = "cli"),
        allow(dead_code, reason = "only the commands wait for input")
    )]
    pub(super) takes_instances: bool,
    pub(crate) warnings: Arc<[InputError]>,
    /// Keeps the definition's memory claimed.
    pub(super) _budget: Budget,
}

impl Clone for Options {
    fn clone(&self) -> Self {
        Self {
            values: self.values.clone(),
            files: Mutex::new(lock(&self.files).clone()),
            usage: Arc::clone(&self.usage),
        }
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
        lock(&options.files).texts.insert(name.to_owned(), Arc::new(text.to_owned()));
        options
    }

    /// The value given for `name`, if any.
    #[must_use]
    pub fn get(&self, name: &str) -> Option<&str> {
        self.values.get(name).map(String::as_str)
    }

    /// Sets the limits on reading definitions: the time for each, and the memory for all together.
    #[must_use]
    pub fn limits(self, limits: Limits) -> Self {
        lock(&self.files).loaded.clear();
        let usage = Usage { memory: Budget::new(&limits), limits, time: Mutex::default() };
        Self { usage: Arc::new(usage), ..self }
    }

    /// Runs `work` under those limits, for a puzzle that compiles something for each instance. Keep
    /// a clone of the budget with the result, and its claims last as long as the result does.
    pub fn within_limits<T>(&self, work: impl FnOnce(&Budget) -> T) -> T {
        let before = *lock(&self.usage.time);
        let started = Instant::now();
        let result = work(&self.usage.memory.sibling(&self.usage.limits));
        // Not added to the present total, which would count nested work twice.
        *lock(&self.usage.time) = before + started.elapsed();
        result
    }

    /// The bytes that definitions hold now. The commands take them off each search's memory limit.
    #[must_use]
    pub fn held_bytes(&self) -> usize {
        self.usage.memory.held_bytes()
    }
}

#[cfg(feature = "cli")]
impl Options {
    /// The time spent on definitions since this was last asked.
    pub(crate) fn take_time_spent(&self) -> Duration {
        std::mem::take(&mut lock(&self.usage.time))
    }

    /// The text of each file that has been read, by its option, for another process.
    pub(crate) fn texts(&self) -> Vec<(String, String)> {
        let files = lock(&self.files);
        let named = files.texts.iter().filter(|(name, _)| self.get(name).is_some());
        named.map(|(name, text)| (name.clone(), text.to_string())).collect()
    }
}
