//! The heuristic that a packed, backward instance with unit costs gets without asking.

use std::marker::PhantomData;

use super::{dyn_heuristic::TypedHeuristic, notation::Notation, typed::MakeHeuristic};
use crate::{
    Backward, Packed,
    heuristic::Perimeter,
    mode::{self, ByMode, Shareable},
    search::{Lookup, Strategies},
    space::has_unit_costs,
    strategy::BuiltIn,
};

/// Gives the code that makes it, in the mode that has keys.
pub(super) struct Offer<X>(pub(super) PhantomData<X>);

impl<S: Notation + Backward, X: Strategies> ByMode<S> for Offer<X> {
    type Output = Option<Box<MakeHeuristic<S>>>;

    fn plain(self) -> Self::Output {
        None
    }

    fn packed(self) -> Self::Output
    where
        S: Shareable + Packed,
    {
        if !has_unit_costs::<S>() {
            return None;
        }
        Some(Box::new(|rules, tables| {
            let heuristic = tables.perimeter(&rules.space)?;
            let find = <(X, BuiltIn)>::informed::<S, Perimeter, mode::Packed>;
            Ok(Box::new(TypedHeuristic { rules, name: Perimeter::NAME, heuristic, find }))
        }))
    }
}
