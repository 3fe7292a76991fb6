//! What one instance has taken from the input: enough to name it, and to read it again elsewhere.

use super::line::Line;

/// One instance's lines, title and notes.
#[derive(Clone, Debug, Default)]
#[cfg_attr(feature = "cli", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Reading {
    #[cfg_attr(feature = "cli", serde(with = "super::line::stored"))]
    pub(crate) lines: Vec<Line>,
    pub(crate) title: Option<String>,
    /// Each title or label that was met, with the index of the line that it names.
    pub(super) line_titles: Vec<(usize, String)>,
    pub(crate) notes: Vec<String>,
    /// Whether a line was asked for and there was none.
    pub(crate) met_the_end: bool,
    #[cfg_attr(not(feature = "cli"), allow(dead_code, reason = "only `bench` replays"))]
    pub(super) header: Option<String>,
    /// The extra columns of the row before. They decide how an ambiguous row is read.
    #[cfg_attr(not(feature = "cli"), allow(dead_code, reason = "only `bench` replays"))]
    pub(super) extra_columns: ExtraColumns,
}

/// How a row's extra columns were set off. The row after it is likely to be the same.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct ExtraColumns {
    pub(super) leading: Option<ColumnGroup>,
    pub(super) trailing: Option<ColumnGroup>,
}

/// The extra columns on one side of an instance.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct ColumnGroup {
    /// What stands between them and the instance.
    pub(super) separator: String,
    pub(super) words: usize,
}
