//! A file that an option names, such as a map or a list of rules: read once, and known from then
//! on by what it says.

use std::{any::TypeId, fs::File, io::ErrorKind, sync::Arc};

use super::{DefinitionFile, InputError, Options, options::Loaded};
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
///         match file.lines().find(|line| line.text().len() != 4) {
///             Some(line) => Err(line.error("expected four letters")),
///             None => Ok(Self(file.lines().map(|line| line.text().to_owned()).collect())),
///         }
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

    /// Reads the file. The result may depend on the puzzle's other `options`.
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
}

/// A [`Definition`] without its type.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Format {
    pub(crate) option: &'static str,
    pub(crate) built_in: &'static [(&'static str, &'static str)],
    id: TypeId,
    read: fn(&str, &Options) -> Result<Loaded, InputError>,
}

impl Format {
    pub(super) fn of<D: Definition>() -> Self {
        let read = |text: &str, options: &Options| {
            let file = DefinitionFile::new(text, D::comment);
            Ok(Loaded {
                value: Arc::new(D::read(&file, options)?),
                examples: |value| value.downcast_ref().map(D::examples).unwrap_or_default(),
                digest: file.digest(),
                warnings: file.into_warnings().into(),
            })
        };
        Self { option: D::OPTION, built_in: D::BUILT_IN, id: TypeId::of::<D>(), read }
    }

    pub(crate) fn names(&self) -> Vec<&'static str> {
        self.built_in.iter().map(|&(name, _)| name).collect()
    }

    /// The text of the built-in definition, or else of the file, that has this name.
    fn text(&self, name: &str) -> Result<String, InputError> {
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
        read_definition(file).map_err(|error| error.in_file(name))
    }

    fn read(&self, name: &str, text: &str, options: &Options) -> Result<Loaded, InputError> {
        let loaded = (self.read)(text, options).map_err(|error| error.in_file(name))?;
        let warnings = loaded.warnings.iter().map(|warning| warning.clone().in_file(name));
        Ok(Loaded { warnings: warnings.collect(), ..loaded })
    }
}

impl Options {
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
