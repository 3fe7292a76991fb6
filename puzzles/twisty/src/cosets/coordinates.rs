//! What the turns and the symmetries do to a coset, by table. The tables are small enough to stay in
//! the processor's cache, and are made once.

use std::{array::from_fn, sync::LazyLock};

use super::{
    classes::Classes,
    coset::{Corners, Coset, Edges, LAYERS, Projection, SLICES, TWISTS},
    cubies::Cubies,
};
use crate::cube::numbering::{AXES, Numbering, SYMMETRIES, StickerMap, TURNS};

pub(super) static COORDINATES: LazyLock<Coordinates> = LazyLock::new(Coordinates::new);

pub(super) struct Coordinates {
    pub(super) turns: [StickerMap; TURNS],
    /// For each axis, what each turn becomes when that axis is upright.
    upright_turns: [[u8; TURNS]; AXES],
    pub(super) projection: Projection,
    pub(super) after_turn: Actions<TURNS>,
    pub(super) after_symmetry: Actions<SYMMETRIES>,
    pub(super) classes: Classes,
}

/// What each of `N` turns or symmetries does to a coset.
pub(super) struct Actions<const N: usize> {
    twists: Box<[[u16; N]; TWISTS]>,
    layers: Box<[[u16; N]; LAYERS]>,
    /// The edges that come of each slice, if none is flipped.
    slices: Box<[[Edges; N]; SLICES]>,
    flips: Box<[FlipMoves; N]>,
}

/// Where flips are moved to: those of the first six slots, and of the other six.
pub(super) struct FlipMoves([[u16; 64]; 2]);

impl FlipMoves {
    /// `moved` permutes the bits.
    pub(super) fn new(moved: impl Fn(u16) -> u16) -> Self {
        Self([0, 6].map(|shift| from_fn(|bits| moved((bits as u16) << shift))))
    }

    #[inline(always)]
    pub(super) fn of(&self, flips: u16) -> u16 {
        self.0[0][usize::from(flips % 64)] | self.0[1][usize::from(flips / 64 % 64)]
    }
}

/// An array that is made on the heap.
fn boxed<T, const N: usize>(item: impl Fn(u16) -> T) -> Box<[T; N]> {
    let items = Box::from_iter((0..N as u16).map(item));
    items.try_into().ok().expect("there are N items")
}

impl<const N: usize> Actions<N> {
    /// `act` applies the turn or symmetry of a number to a cube.
    fn new(projection: &Projection, act: &dyn Fn(&Cubies, usize) -> Cubies) -> Self {
        let after = |cube: &Cubies, action: usize| projection.cosets(&act(cube, action), false)[0];
        let corners_after = |corners| {
            let cube = projection.cube(Coset { corners, ..Coset::default() });
            from_fn::<_, N, _>(|action| after(&cube, action).corners)
        };
        let with_edges = |edges| projection.cube(Coset { edges, ..Coset::default() });
        let flips_after = |flips: u16, action: u16| {
            after(&with_edges(Edges { flips, slice: 0 }), action.into()).edges.flips
        };
        Self {
            twists: boxed(|twists| corners_after(Corners { twists, layer: 0 }).map(|it| it.twists)),
            layers: boxed(|layer| corners_after(Corners { twists: 0, layer }).map(|it| it.layer)),
            slices: boxed(|slice| {
                let cube = with_edges(Edges { flips: 0, slice });
                from_fn(|action| after(&cube, action).edges)
            }),
            flips: boxed(|action| {
                let unflipped = flips_after(0, action);
                FlipMoves::new(|flips| flips_after(flips, action) ^ unflipped)
            }),
        }
    }

    #[inline(always)]
    pub(super) fn corners(&self, &Corners { twists, layer }: &Corners, action: usize) -> Corners {
        Corners {
            twists: self.twists[usize::from(twists)][action],
            layer: self.layers[usize::from(layer)][action],
        }
    }

    #[inline(always)]
    pub(super) fn edges(&self, &Edges { flips, slice }: &Edges, action: usize) -> Edges {
        let mut after = self.slices[usize::from(slice)][action];
        after.flips ^= self.moved_flips(flips, action);
        after
    }

    /// Where `flips` go, apart from any that the action makes itself.
    #[inline(always)]
    pub(super) fn moved_flips(&self, flips: u16, action: usize) -> u16 {
        self.flips[action].of(flips)
    }
}

impl Coordinates {
    fn new() -> Self {
        let numbering = Numbering::new();
        let turns: [StickerMap; TURNS] = from_fn(|turn| numbering.turn(turn));
        let symmetries: [StickerMap; SYMMETRIES] = from_fn(|number| numbering.symmetry(number));
        let uprights: [StickerMap; AXES] = from_fn(|axis| numbering.upright(axis));
        let projection = Projection::new(&uprights);
        let after_turn = Actions::new(&projection, &|cube, turn| cube.turned(&turns[turn]));
        let after_symmetry =
            Actions::new(&projection, &|cube, symmetry| cube.conjugate(&symmetries[symmetry]));
        let image = |corners, symmetry| after_symmetry.corners(&corners, symmetry);
        Self {
            upright_turns: uprights.map(|upright| rotated_turns(&turns, &upright)),
            classes: Classes::new(&image, inverses(&symmetries)),
            turns,
            projection,
            after_turn,
            after_symmetry,
        }
    }

    /// A cube's coset about `axis`, after a turn of the cube.
    #[inline(always)]
    pub(super) fn turned(&self, coset: &Coset, axis: usize, turn: usize) -> Coset {
        let turn = usize::from(self.upright_turns[axis][turn]);
        Coset {
            corners: self.after_turn.corners(&coset.corners, turn),
            edges: self.after_turn.edges(&coset.edges, turn),
        }
    }
}

/// What each turn becomes when the cube is rotated.
fn rotated_turns(turns: &[StickerMap; TURNS], rotation: &StickerMap) -> [u8; TURNS] {
    let turned = turns.each_ref().map(|turn| Cubies::SOLVED.turned(turn));
    turned.map(|cube| {
        let image = cube.conjugate(rotation);
        turned.iter().position(|&it| it == image).expect("a rotated turn is a turn") as u8
    })
}

/// For each symmetry, the one that undoes it.
fn inverses(symmetries: &[StickerMap; SYMMETRIES]) -> [usize; SYMMETRIES] {
    symmetries.each_ref().map(|symmetry| {
        let image = Cubies::SOLVED.turned(symmetry);
        let inverse = symmetries.iter().position(|other| image.turned(other) == Cubies::SOLVED);
        inverse.expect("the symmetries are a group")
    })
}
