//! What a puzzle's help says that the commands cannot work out from its examples.

/// Optional details for a puzzle's `--help`. They change no search.
///
/// Without them, help reads the puzzle's [examples](super::Puzzle::examples), and shows the
/// strategies, heuristics and defaults that those have.
///
/// ```
/// use tremaux::plugin::HelpDetails;
///
/// fn help_details() -> HelpDetails {
///     HelpDetails::new()
///         .default_strategy("bfs up to 8 discs, then astar")
///         .describe("misplaced", "the discs that are not on the last peg")
///         .size("the number of discs, from 1 to 20", "5")
/// }
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
#[cfg_attr(not(feature = "cli"), allow(dead_code, reason = "only the commands show help"))]
pub struct HelpDetails {
    pub(crate) default_strategy: Option<String>,
    pub(crate) default_heuristic: Option<String>,
    pub(crate) descriptions: Vec<(&'static str, &'static str)>,
    pub(crate) size: Option<Size>,
    pub(crate) has_no_tables: bool,
}

/// What `--size` means to a generator.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(not(feature = "cli"), allow(dead_code, reason = "only the commands show help"))]
pub(crate) struct Size {
    pub(crate) meaning: &'static str,
    pub(crate) default: &'static str,
}

impl HelpDetails {
    /// No details.
    pub fn new() -> Self {
        Self::default()
    }

    /// The default strategy in words, for every instance and not only the examples.
    pub fn default_strategy(self, words: impl Into<String>) -> Self {
        Self { default_strategy: Some(words.into()), ..self }
    }

    /// The default heuristic in words, for every instance and not only the examples.
    pub fn default_heuristic(self, words: impl Into<String>) -> Self {
        Self { default_heuristic: Some(words.into()), ..self }
    }

    /// Says in a few words what one of the puzzle's heuristics or own solvers is.
    pub fn describe(mut self, name: &'static str, description: &'static str) -> Self {
        self.descriptions.push((name, description));
        self
    }

    /// Says what a size is to the puzzle's [generator](super::Puzzle::generate), and its default.
    pub fn size(self, meaning: &'static str, default: &'static str) -> Self {
        Self { size: Some(Size { meaning, default }), ..self }
    }

    /// Says that no heuristic or solver asks for [tables](crate::heuristic::Tables), so that help
    /// leaves out the options of their cache.
    pub fn without_tables(self) -> Self {
        Self { has_no_tables: true, ..self }
    }
}
