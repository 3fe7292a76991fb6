//! What the checker has beyond an instance.

use super::text::Reader;
use crate::{heuristic::Tables, plugin::Request};

pub(super) struct Setting<'a> {
    pub(super) request: &'a Request,
    /// Reads instance text, if the puzzle is known.
    pub(super) reader: Option<Reader<'a>>,
    /// The tables of the instances that came before, to be compared with this one's own.
    pub(super) earlier_tables: Option<&'a Tables>,
}
