//! A state as pieces on a grid, which the host draws in a terminal, in SVG or in a web page.

/// A drawing of one state.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Picture {}
