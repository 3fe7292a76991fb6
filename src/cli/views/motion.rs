//! Works out what moved between two pictures, since a state seldom knows which peg is which.
//!
//! A piece that appears is taken to be one that vanished with the same shape and label. Of
//! several, it is the farthest, so that a jump reads as a jump and not as a step and a loss.
//! But a piece that differs only in colour from one that vanished in the same place is a sticker,
//! as on a cube's net, and changes colour where it is.

use indexmap::IndexSet;
use std::collections::HashMap;

use crate::plugin::picture::Look;

/// Bounds the work when a move changes thousands of like pieces.
const MOST_COMPARED: usize = 16;

/// A piece's place, and its look as an index.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Placement {
    pub(super) look: usize,
    pub(super) row: usize,
    pub(super) column: usize,
}

/// One piece that moves, changes, arrives (`from` is `None`) or leaves (`to` is `None`).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Change {
    pub(super) piece: usize,
    pub(super) from: Option<Placement>,
    pub(super) to: Option<Placement>,
}

/// The pieces, numbered so that each keeps its number from picture to picture.
#[derive(Clone, Default)]
pub(super) struct PieceTracker {
    placed: HashMap<Placement, usize>,
    /// Numbers that pieces have given up, used again so that a page needs few elements.
    spare: Vec<usize>,
    len: usize,
}

impl PieceTracker {
    /// The numbers given out so far.
    pub(super) fn len(&self) -> usize {
        self.len
    }

    /// Moves the pieces to `placements`, and says what changed, in an order that is always the same.
    pub(super) fn update(
        &mut self,
        placements: Vec<Placement>,
        looks: &IndexSet<Look>,
    ) -> Vec<Change> {
        let mut before =
            std::mem::replace(&mut self.placed, HashMap::with_capacity(placements.len()));
        let mut arrivals = IndexSet::new();
        for placement in placements {
            if let Some(piece) = before.remove(&placement) {
                self.placed.insert(placement, piece);
            } else if !self.placed.contains_key(&placement) {
                arrivals.insert(placement);
            }
        }
        // A label identifies a piece whatever its colour. With no label, only the colour does.
        let kind = |placement: Placement| {
            let Look { shape, rows, columns, cells, label, role, colour, .. } =
                &looks[placement.look];
            (shape, rows, columns, cells, label, label.is_empty().then_some((role, colour)))
        };
        let sticker = |Placement { look, row, column }: Placement| {
            let Look { shape, rows, columns, cells, label, colour, .. } = &looks[look];
            (label.is_empty() && colour.is_some())
                .then_some((row, column, shape, rows, columns, cells))
        };
        let mut changes = Vec::new();
        let mut stickers: HashMap<_, _> =
            arrivals.iter().filter_map(|&to| Some((sticker(to)?, to))).collect();
        let mut before: Vec<_> = before.into_iter().collect();
        before.sort_by_key(|&(_, piece)| piece);
        let mut vanished: HashMap<_, Vec<_>> = HashMap::new();
        for (placement, piece) in before {
            if let Some(to) = sticker(placement).and_then(|place| stickers.remove(&place)) {
                self.placed.insert(to, piece);
                changes.push(Change { piece, from: Some(placement), to: Some(to) });
            } else {
                vanished.entry(kind(placement)).or_default().push((placement, piece));
            }
        }

        arrivals.retain(|to| !self.placed.contains_key(to));
        for to in arrivals {
            let origin = vanished.get_mut(&kind(to)).and_then(|like| take_farthest(like, to));
            let piece = origin.map_or_else(|| self.new_number(), |(_, piece)| piece);
            self.placed.insert(to, piece);
            changes.push(Change { piece, from: origin.map(|(from, _)| from), to: Some(to) });
        }
        let mut gone: Vec<_> = vanished.into_values().flatten().collect();
        gone.sort_by_key(|&(_, piece)| piece);
        for (from, piece) in gone {
            self.spare.push(piece);
            changes.push(Change { piece, from: Some(from), to: None });
        }
        changes
    }

    fn new_number(&mut self) -> usize {
        self.spare.pop().unwrap_or_else(|| {
            self.len += 1;
            self.len - 1
        })
    }
}

fn take_farthest(like: &mut Vec<(Placement, usize)>, to: Placement) -> Option<(Placement, usize)> {
    let farthest = (0..like.len().min(MOST_COMPARED)).max_by_key(|&index| {
        let (from, _) = like[index];
        (from.look == to.look, from.row.abs_diff(to.row) + from.column.abs_diff(to.column))
    })?;
    Some(like.swap_remove(farthest))
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use proptest::{collection::vec, prelude::*, test_runner::RngSeed};

    use super::super::animation::tests::animation;
    use crate::plugin::{Colour, Picture, Piece, Role};

    fn last_move(before: &[Piece], after: &[Piece]) -> Vec<(Option<usize>, Option<usize>)> {
        let animation =
            animation([before, after].map(|pieces| Picture::new(1, 5).pieces(pieces.to_vec())));
        let column =
            |placement: Option<super::Placement>| placement.map(|placement| placement.column);
        animation.steps[1].changes.iter().map(|it| (column(it.from), column(it.to))).collect()
    }

    #[test]
    fn a_peg_jumps_and_the_one_it_passed_leaves() {
        let peg = |column| Piece::disc(0, column);
        let changes = last_move(&[peg(0), peg(1), peg(4)], &[peg(2), peg(4)]);
        assert_eq!(changes, [(Some(0), Some(2)), (Some(1), None)]);
    }

    #[test]
    fn a_labelled_piece_is_the_same_piece_in_a_new_role() {
        let tile = |column| Piece::block(0, column).label(7);
        assert_eq!(last_move(&[tile(1)], &[tile(0).role(Role::Home)]), [(Some(1), Some(0))]);
    }

    #[test]
    fn a_coloured_piece_moves_but_a_sticker_changes_colour() {
        let [red, blue] =
            [Colour::Red, Colour::Blue].map(|it| move |column| Piece::block(0, column).colour(it));
        let slid = last_move(&[red(0), blue(4)], &[red(3), blue(1)]);
        assert_eq!(slid, [(Some(0), Some(3)), (Some(4), Some(1))]);
        let turned = last_move(&[red(0), blue(4)], &[blue(0), red(4)]);
        assert_eq!(turned, [(Some(0), Some(0)), (Some(4), Some(4))]);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn playing_the_changes_gives_back_every_picture(
            frames in vec(vec((0..3_usize, 0..3_usize, 0..4_u8), 0..12), 1..8)
        ) {
            let pieces = |frame: &Vec<(usize, usize, u8)>| -> Vec<Piece> {
                let piece = |&(row, column, kind): &(usize, usize, u8)| match kind {
                    0 | 1 => Piece::disc(row, column).label(kind),
                    _ => Piece::disc(row, column).colour(Colour::nth(kind.into())),
                };
                frame.iter().map(piece).collect()
            };
            let animation = animation(frames.iter().map(|frame| Picture::new(3, 3).pieces(pieces(frame))));
            for (number, _, placements) in animation.frames() {
                let shown = placements.iter().map(|placement| {
                    Piece { row: placement.row, column: placement.column, look: animation.looks[placement.look].clone() }
                });
                let expected: HashSet<_> = pieces(&frames[number]).into_iter().collect();
                prop_assert_eq!(placements.len(), expected.len());
                prop_assert_eq!(shown.collect::<HashSet<_>>(), expected);
            }
        }
    }
}
