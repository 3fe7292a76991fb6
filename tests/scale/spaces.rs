//! Spaces of numbers, of every shape and of any size, and the answers to expect for them.

use std::marker::PhantomData;

use tremaux::{Key, Limits, Packed, Search, Shape, StateSpace, mode};

pub const MIB: usize = 1 << 20;

#[derive(Clone, Copy, Debug)]
pub enum Kind {
    /// Undirected, with odd cycles: add or take a power of three, modulo the size.
    Ring(u32),
    /// Graded: set one more of this many bits.
    Subsets(u32),
    /// Directed, with moves back to every earlier layer.
    Web(u32),
    /// Directed, with one state a layer: count up, or halve.
    Chain(u32),
}

pub use Kind::*;

pub struct Numbers<K = u64>(pub Kind, PhantomData<K>);

impl<K> Numbers<K> {
    pub fn keyed(kind: Kind) -> Self {
        Self(kind, PhantomData)
    }
}

pub fn numbers(kind: Kind) -> Numbers {
    Numbers::keyed(kind)
}

impl<K> StateSpace for Numbers<K> {
    type State = u32;
    type Move = u32;

    fn start(&self) -> u32 {
        0
    }

    fn is_goal(&self, _: &u32) -> bool {
        false
    }

    fn successors(&self, &n: &u32, mut emit: impl FnMut(u32, u32)) {
        match self.0 {
            Ring(size) => {
                for step in (0..).map(|power| 3_u32.pow(power)).take_while(|&step| step < size / 2)
                {
                    emit(step, (n + step) % size);
                    emit(size - step, (n + size - step) % size);
                }
            }
            Subsets(bits) => {
                (0..bits).filter(|bit| n >> bit & 1 == 0).for_each(|bit| emit(bit, n | 1 << bit))
            }
            Web(size) => (0..)
                .zip([n * 3 + 1, n * 7 + 2, n / 2])
                .for_each(|(step, to)| emit(step, to % size)),
            Chain(size) => (0..).zip([(n + 1) % size, n / 2]).for_each(|(step, to)| emit(step, to)),
        }
    }

    fn shape(&self) -> Shape {
        match self.0 {
            Ring(_) => Shape::Undirected,
            Subsets(_) => Shape::Graded,
            Web(_) | Chain(_) => Shape::Directed,
        }
    }

    fn canonicalize(&self, n: u32) -> u32 {
        match self.0 {
            Ring(size) => n.min((size - n) % size),
            Subsets(bits) => n.min(n.reverse_bits() >> (32 - bits)),
            Web(_) | Chain(_) => n,
        }
    }
}

/// A way to hold a number in a key.
pub trait Layout: Key {
    fn of(n: u32) -> Self;
    fn number(self) -> u32;
}

impl Layout for u32 {
    fn of(n: u32) -> Self {
        !n
    }

    fn number(self) -> u32 {
        !self
    }
}

impl Layout for u64 {
    fn of(n: u32) -> Self {
        n.into()
    }

    fn number(self) -> u32 {
        self as u32
    }
}

/// A size that divides no block.
impl Layout for [u64; 3] {
    fn of(n: u32) -> Self {
        [(n % 5).into(), 0, (n / 5).into()]
    }

    fn number(self) -> u32 {
        (self[0] + self[2] * 5) as u32
    }
}

impl<K: Layout> Packed for Numbers<K> {
    type Key = K;

    fn pack(&self, &n: &u32) -> K {
        K::of(n)
    }

    fn unpack(&self, key: K) -> u32 {
        key.number()
    }
}

pub fn search<K: Layout>(
    space: &Numbers<K>,
    limits: Limits,
) -> Search<'_, Numbers<K>, mode::Packed> {
    Search::new(space).packed().limits(limits)
}

/// By the search for plain states, which shares no storage with the packed one.
pub fn layers(kind: Kind) -> Vec<u64> {
    Search::new(&numbers(kind)).explore().layers
}

pub fn classes(kind: Kind) -> Vec<u64> {
    Search::new(&numbers(kind)).explore_classes().layers
}
