//! Redundant pairs of moves. A pair is redundant if it does what no move, one move or an earlier
//! pair does. The first of the shortest solutions, in move order, then has no such pair in it.

use rustc_hash::{FxHashMap, FxHashSet};
use tremaux::{StopReason, plugin::Budget};

use crate::{group::Transform, moves::Move};

/// The slots in the products of all pairs. Past it, only a move's inverse is pruned.
const MOST_WORK: usize = 1 << 22;

#[derive(Debug)]
pub(crate) struct Pairs {
    /// For each move, one that takes it back.
    pub(crate) inverses: Vec<u16>,
    is_redundant: Vec<bool>,
}

impl Pairs {
    /// `watched` are the slots that can make a position illegal.
    pub(crate) fn new(
        moves: &[Move],
        watched: &[usize],
        budget: &Budget,
    ) -> Result<Self, StopReason> {
        let count = moves.len();
        budget.claim(count * count)?;
        let singles: FxHashMap<_, _> = moves.iter().map(|step| &step.transform).zip(0..).collect();
        let inverses = moves.iter().map(|step| singles[&step.transform.inverse()]).collect();
        let mut is_redundant = vec![false; count * count];
        if count * count * moves[0].transform.0.len() > MOST_WORK {
            return Ok(Self { inverses, is_redundant });
        }
        let mut products = FxHashSet::default();
        let mut scratch = budget.lease();
        for (first, Move { transform: a, .. }) in moves.iter().enumerate() {
            budget.check()?;
            for (second, Move { transform: b, .. }) in moves.iter().enumerate() {
                let product = a.then(b);
                let is_shortened = product.is_identity() || singles.contains_key(&product);
                is_redundant[first * count + second] = if is_shortened {
                    true
                } else if !watched.is_empty() {
                    // Another pair may pass through an illegal position. The same two moves in the
                    // other order cannot, unless they share a watched slot.
                    let shares = watched.iter().any(|&slot| a.moves(slot) && b.moves(slot));
                    second < first && !shares && b.then(a) == product
                } else if products.contains(&product) {
                    true
                } else {
                    // A hash set that is growing has up to four entries for each product.
                    scratch.grow(product.bytes() + 3 * size_of::<Transform>())?;
                    products.insert(product);
                    false
                };
            }
        }
        Ok(Self { inverses, is_redundant })
    }

    #[inline(always)]
    pub(crate) fn is_redundant(&self, previous: u16, next: u16) -> bool {
        self.is_redundant[usize::from(previous) * self.inverses.len() + usize::from(next)]
    }
}
