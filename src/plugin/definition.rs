//! A file that an option names, such as a map or a list of rules: read once, and known from then
//! on by what it says.

use std::{any::TypeId, fs::File, io::ErrorKind, sync::Arc};

use super::{Budget, DefinitionFile, InputError, Options, options::Loaded};
use crate::{input::read_definition, run::lock};

/// What a puzzle reads from a file that one of its options names. Offer the option with
/// [`PuzzleOption::file`](super::PuzzleOption::file), and get the result from [`Options::load`].
///
/// ```
/// use tremaux::plugin::{Definition, DefinitionFile, InputError, Options};
///
/// struct Words(Vec<String>);
///
/// impl Definition for Words {
///     const OPTION: &str = "words";
///     const BUILT_IN: &[(&str, &str)] = &[("tiny", "cold\ncord\ncard\n")];
///
///     fn read(file: &DefinitionFile<'_>, _: &Options) -> Result<Self, InputError> {
///         let mut words = Vec::new();
///         for line in file.lines() {
///             if line.text().len() != 4 {
///                 return Err(line.error("expected four letters"));
///             }
///             file.budget().claim(size_of::<String>() + 4)?;
///             words.push(line.text().to_owned());
///         }
///         Ok(Self(words))
///     }
/// }
///
/// assert_eq!(Options::new().load::<Words>()?.unwrap().0.len(), 3);
///
/// let options = Options::new().with_text("words", "mine.txt", "warm\n\nhot\n");
/// let error = options.load::<Words>().err().unwrap().to_string();
/// assert!(error.starts_with("mine.txt, line 3, column 1: expected four letters"));
/// # Ok::<(), InputError>(())
/// ```
pub trait Definition: Sized + Send + Sync + 'static {
    /// The option's name, without dashes.
    const OPTION: &'static str;

    /// Names that the option takes in place of a path, each with its text. The first is the default.
    const BUILT_IN: &'static [(&'static str, &'static str)] = &[];

    /// The extensions of such files, without the dot. On the command line, a file that has one may
    /// stand in place of the puzzle's name.
    const EXTENSIONS: &'static [&'static str] = &[];

    /// Reads the file. The result may depend on the puzzle's other `options`. If it can be large or
    /// slow to make, count it against the file's [budget](DefinitionFile::budget).
    ///
    /// # Errors
    /// If the file is not valid. The host adds the file's name.
    fn read(file: &DefinitionFile<'_>, options: &Options) -> Result<Self, InputError>;

    /// The byte at which a comment begins in `line`. Comments are no part of what a file says.
    fn comment(line: &str) -> Option<usize> {
        let _ = line;
        None
    }

    /// Small instances that suit this file, for `check` and `bench`. With none, they take the
    /// [puzzle's own](super::Puzzle::examples).
    fn examples(&self) -> Vec<String> {
        Vec::new()
    }

    /// One line that says what this file's puzzle is. Pictures then give it as the goal, and the
    /// file's name as the heading.
    fn summary(&self) -> Option<String> {
        None
    }

    /// False if the file has the start too, so that the commands do not wait for an instance.
    fn takes_instances(&self) -> bool {
        true
    }
}

/// A [`Definition`] without its type.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Format {
    pub(crate) option: &'static str,
    pub(crate) built_in: &'static [(&'static str, &'static str)],
    #[cfg_attr(not(feature = "cli"), allow(dead_code, reason = "only the commands take files"))]
    pub(crate) extensions: &'static [&'static str],
    id: TypeId,
    read: fn(&str, &Options, &Budget) -> Result<Loaded, InputError>,
}

impl Format {
    pub(super) fn of<D: Definition>() -> Self {
        let read = |text: &str, options: &Options, budget: &Budget| {
            let file = DefinitionFile::new(text, D::comment, budget)?;
            let mut value = D::read(&file, options);
            // A stray byte in a name does no harm, so it is the error only on the line that failed.
            match (file.encoding_error(), &value) {
                (Some(stray), Err(error)) if stray.line() == error.line() => value = Err(stray),
                (Some(stray), _) => file.warn(stray),
                (None, _) => {}
            }
            // At the time limit the lines ended early, so neither a value nor an error is right.
            budget.check()?;
            let value = value?;
            Ok(Loaded {
                summary: value.summary(),
                takes_instances: value.takes_instances(),
                value: Arc::new(value),
                examples: |value| value.downcast_ref().map(D::examples).unwrap_or_default(),
                digest: file.digest(),
                warnings: file.into_warnings().into(),
                _budget: budget.clone(),
            })
        };
        Self {
            option: D::OPTION,
            built_in: D::BUILT_IN,
            extensions: D::EXTENSIONS,
            id: TypeId::of::<D>(),
            read,
        }
    }

    pub(crate) fn names(&self) -> Vec<&'static str> {
        self.built_in.iter().map(|&(name, _)| name).collect()
    }

    /// The text of the built-in definition, or else of the file, that has this name.
    fn text(&self, name: &str, budget: &Budget) -> Result<String, InputError> {
        if let Some((_, text)) = self.built_in.iter().find(|&&(known, _)| known == name) {
            return Ok((*text).to_owned());
        }
        let file = File::open(name).map_err(|error| {
            let cause = format!("cannot read {name}: {error}");
            InputError::new(match error.kind() {
                ErrorKind::NotFound if !self.built_in.is_empty() => {
                    format!("{cause}; the built-in names are {}", self.names().join(", "))
                }
                _ => cause,
            })
        })?;
        read_definition(file, budget).map_err(|error| error.in_file(name))
    }

    fn read(&self, text: &str, options: &Options, budget: &Budget) -> Result<Loaded, InputError> {
        budget.claim(text.len())?;
        // A line is copied while it is read, and again if it has characters to replace.
        let copies = if text.is_ascii() { 1 } else { 2 };
        let mut scratch = budget.lease();
        scratch.grow(copies * text.lines().map(str::len).max().unwrap_or(0))?;
        (self.read)(text, options, budget)
    }
}

impl Options {
    /// The definition that its option names, or else the first built-in one, or `None`. It is read
    /// once. Call this before taking a line, so that a bad file is one error for the whole batch.
    ///
    /// # Errors
    /// If the file cannot be read, is larger than 64 MiB, is not valid, or passes the
    /// [limits](Self::limits).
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
        let loaded = self.within_limits(|budget| {
            let text = self.text_of(format, name, budget)?;
            format.read(&text, self, budget).map_err(|error| error.in_file(name))
        })?;
        let warnings = loaded.warnings.iter().map(|warning| warning.clone().in_file(name));
        let loaded = Loaded { warnings: warnings.collect(), ..loaded };
        lock(&self.files).loaded.insert(format.id, loaded.clone());
        Ok(Some(loaded))
    }

    fn text_of(
        &self,
        format: Format,
        name: &str,
        budget: &Budget,
    ) -> Result<Arc<String>, InputError> {
        if let Some(text) = lock(&self.files).texts.get(format.option) {
            return Ok(Arc::clone(text));
        }
        let text = Arc::new(format.text(name, budget)?);
        if !format.names().contains(&name) {
            lock(&self.files).texts.insert(format.option.to_owned(), Arc::clone(&text));
        }
        Ok(text)
    }
}
