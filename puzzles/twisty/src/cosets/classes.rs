//! The classes of corners that are symmetric to each other. A table has a row for each class, so it
//! is about a sixteenth of the size that it would be.
//!
//! One table by twists and layer would be 600 KB, and miss the cache at every look-up. But the
//! classes with the same twists have consecutive numbers, and few patterns of those occur.

use std::array::from_fn;

use indexmap::IndexSet;

use super::coset::{Corners, LAYERS, TWISTS};
use crate::cube::numbering::SYMMETRIES;

/// A class, and a symmetry that takes the corners in question to its representative.
#[derive(Clone, Copy, Default)]
pub(super) struct Class {
    pub(super) number: u16,
    pub(super) symmetry: u16,
}

/// For each layer: how far its class is after the first, times 16, plus its symmetry.
type Pattern = [u16; LAYERS];

#[derive(Clone, Copy)]
struct SameTwists {
    first_class: u16,
    pattern: u16,
}

pub(super) struct Classes {
    by_twists: [SameTwists; TWISTS],
    patterns: Vec<Pattern>,
    /// The member of each class with the least twists, and then the least layer.
    pub(super) representatives: Vec<Corners>,
}

impl Classes {
    /// `image` applies a symmetry, and `inverses` has the one that undoes each.
    pub(super) fn new(
        image: &dyn Fn(Corners, usize) -> Corners,
        inverses: [usize; SYMMETRIES],
    ) -> Self {
        let mut classes = vec![[None; LAYERS]; TWISTS];
        let mut representatives = Vec::new();
        for twists in 0..TWISTS {
            for layer in 0..LAYERS {
                if classes[twists][layer].is_some() {
                    continue;
                }
                let corners = Corners { twists: twists as u16, layer: layer as u16 };
                for (symmetry, &inverse) in inverses.iter().enumerate() {
                    let Corners { twists, layer } = image(corners, inverse);
                    let class =
                        Class { number: representatives.len() as u16, symmetry: symmetry as u16 };
                    classes[usize::from(twists)][usize::from(layer)].get_or_insert(class);
                }
                representatives.push(corners);
            }
        }

        let mut patterns = IndexSet::<Pattern>::new();
        let by_twists = from_fn(|twists| {
            let classes = classes[twists].map(|class| class.expect("each is in a class"));
            let first_class = classes.iter().map(|class| class.number).min().unwrap_or(0);
            let code =
                |Class { number, symmetry }| (number - first_class) * SYMMETRIES as u16 + symmetry;
            let (pattern, _) = patterns.insert_full(classes.map(code));
            SameTwists { first_class, pattern: pattern as u16 }
        });
        Self { by_twists, patterns: Vec::from_iter(patterns), representatives }
    }

    #[inline(always)]
    pub(super) fn of(&self, &Corners { twists, layer }: &Corners) -> Class {
        let SameTwists { first_class, pattern } = self.by_twists[usize::from(twists)];
        let code = self.patterns[usize::from(pattern)][usize::from(layer)];
        Class { number: first_class + code / SYMMETRIES as u16, symmetry: code % SYMMETRIES as u16 }
    }
}
