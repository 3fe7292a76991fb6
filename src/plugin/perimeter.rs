//! The heuristic that a packed, backward instance with unit costs gets without asking.

use super::{dyn_heuristic::TypedHeuristic, notation::Notation, typed::MakeHeuristic};
use crate::{
    Backward, Packed,
    heuristic::Perimeter,
    mode::{self, ByMode, Shareable},
    space::has_unit_costs,
};

/// Gives the code that makes it, in the mode that has keys.
pub(super) struct IfPacked;

impl<S: Notation + Backward> ByMode<S> for IfPacked {
    type Output = Option<Box<MakeHeuristic<S>>>;

    fn plain(self) -> Self::Output {
        None
    }

    fn packed(self) -> Self::Output
    where
        S: Shareable + Packed,
    {
        if const { !has_unit_costs::<S>() } {
            return None;
        }
        Some(Box::new(|rules, tables| {
            let heuristic = tables.perimeter(&rules.space)?;
            Ok(Box::new(TypedHeuristic::<S, mode::Packed, _>::new(
                rules,
                Perimeter::NAME,
                heuristic,
            )))
        }))
    }
}
