//! Redundant pairs of moves. A pair is redundant if it does what no move, one move or an earlier
//! pair does. The first of the shortest solutions, in move order, then has no such pair in it.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::moves::Move;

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
    pub(crate) fn new(moves: &[Move], watched: &[usize]) -> Self {
        let count = moves.len();
        let singles: FxHashMap<_, _> = moves.iter().map(|it| &it.transform).zip(0..).collect();
        let inverses = moves.iter().map(|it| singles[&it.transform.inverse()]).collect();
        let mut products = FxHashSet::default();
        let mut is_redundant = vec![false; count * count];
        let is_affordable = count * count * moves[0].transform.0.len() <= MOST_WORK;
        for pair in (0..count * count).take_while(|_| is_affordable) {
            let [first, second] = [pair / count, pair % count];
            let a = &moves[first].transform;
            let b = &moves[second].transform;
            let product = a.then(b);
            is_redundant[pair] = if product.is_identity() || singles.contains_key(&product) {
                true
            } else if watched.is_empty() {
                !products.insert(product)
            } else {
                // Another pair may pass through an illegal position. The same two moves in the
                // other order cannot, unless they share a watched slot.
                let shares = watched.iter().any(|&slot| a.moves(slot) && b.moves(slot));
                second < first && !shares && b.then(a) == product
            };
        }
        Self { inverses, is_redundant }
    }

    #[inline(always)]
    pub(crate) fn is_redundant(&self, previous: u16, next: u16) -> bool {
        self.is_redundant[usize::from(previous) * self.inverses.len() + usize::from(next)]
    }
}
