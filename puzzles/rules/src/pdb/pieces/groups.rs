//! Splits the pieces into groups, one for each table. A table knows more if its pieces get in each
//! other's way, so a group is made of pieces that are near each other at the goal.

use std::cmp::Reverse;

use super::{
    board::{Board, MOST_FOLLOWED, Shift},
    pattern::Pattern,
};

/// Where a group is begun, and how it grows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Grouping {
    /// From the last cells of the goal, and not the first.
    is_backward: bool,
    /// By the moves that link the cells, and not in their order.
    follows_moves: bool,
}

/// What each kind of piece is to the tables.
pub(super) struct Roles {
    /// Most moves test for these, as for the blank of a sliding puzzle, so every table follows them.
    pub(super) common: Vec<u8>,
    /// Each of these is in one group. The remaining kinds have too many copies to follow.
    pub(super) grouped: Vec<u8>,
    /// For two kinds, whether a move carries a piece between their first cells at the first goal.
    links: Vec<u128>,
}

impl Grouping {
    /// Stored plans hold an index into this list.
    pub(super) const ALL: [Self; 4] = [
        Self { is_backward: false, follows_moves: true },
        Self { is_backward: true, follows_moves: true },
        Self { is_backward: false, follows_moves: false },
        Self { is_backward: true, follows_moves: false },
    ];
}

impl Roles {
    pub(super) fn new(board: &Board) -> Self {
        const MOST_COMMON_PIECES: usize = 2;
        let copies = |kind: u8| board.kinds[usize::from(kind)].copies;
        let is_mostly_tested = |kind: u8| {
            let tests_it = |shift: &&Shift| shift.tests.iter().any(|it| it.kinds == 1 << kind);
            2 * board.moves.iter().filter(tests_it).count() > board.moves.len()
        };
        let mut common = Vec::new();
        let mut grouped = Vec::new();
        let mut room = MOST_COMMON_PIECES;
        for kind in (0..board.kinds.len() as u8).filter(|&kind| copies(kind) <= MOST_FOLLOWED) {
            if copies(kind) <= room && is_mostly_tested(kind) {
                room -= copies(kind);
                common.push(kind);
            } else {
                grouped.push(kind);
            }
        }
        grouped.retain(|&kind| copies(kind) + MOST_COMMON_PIECES - room <= MOST_FOLLOWED);
        if grouped.is_empty() {
            grouped = std::mem::take(&mut common);
        }
        Self { common, grouped, links: links(board) }
    }

    /// A bit for each kind that is in a group.
    pub(super) fn payers(&self) -> u128 {
        self.grouped.iter().fold(0, |kinds, kind| kinds | 1 << kind)
    }

    /// Groups of up to `size` pieces. A kind with more copies than that is in none.
    pub(super) fn patterns(&self, board: &Board, grouping: Grouping, size: usize) -> Vec<Pattern> {
        let copies = |kind: u8| board.kinds[usize::from(kind)].copies;
        let mut left =
            Vec::from_iter(self.grouped.iter().copied().filter(|&it| copies(it) <= size));
        if grouping.is_backward {
            left.reverse();
        }
        let mut patterns = Vec::new();
        while !left.is_empty() {
            let mut group: Vec<u8> = Vec::new();
            let mut room = size;
            let links = |kind: u8, others: &[u8]| {
                let is_linked = |&&other: &&u8| self.links[usize::from(other)] >> kind & 1 != 0;
                others.iter().filter(is_linked).count() * usize::from(grouping.follows_moves)
            };
            // The pieces around a common one go together, since one of them makes the last move.
            let pull = |kind: u8, group: &[u8]| (links(kind, &self.common), links(kind, group));
            while let Some(next) = (0..left.len())
                .filter(|&index| copies(left[index]) <= room)
                .min_by_key(|&index| Reverse(pull(left[index], &group)))
            {
                room -= copies(left[next]);
                group.push(left.remove(next));
            }
            group.sort_unstable();
            patterns
                .push(Pattern { own: group.len(), kinds: [group, self.common.clone()].concat() });
        }
        patterns
    }
}

fn links(board: &Board) -> Vec<u128> {
    let mut kind_at = vec![None; board.cells()];
    for test in board.goals.first().into_iter().flatten() {
        kind_at[usize::from(test.cell)] = test.only_kind();
    }
    let mut links = vec![0; board.kinds.len()];
    for shift in &board.moves {
        for cell in shift.moved() {
            let source = usize::from(shift.sources[cell]);
            if let (Some(one), Some(other)) = (kind_at[cell], kind_at[source]) {
                links[usize::from(one)] |= 1 << other;
                links[usize::from(other)] |= 1 << one;
            }
        }
    }
    links
}
