//! A stack is an array of sizes from the top down, padded with zeros, and a flip reverses a prefix.
//! Up to 16 pancakes that is a byte swap of one 128-bit integer, and a key has four bits each.

use tremaux::{Backward, Packed, Ranked, Shape, StateSpace};

use tremaux_common::permutation;

/// The sizes from the top down, counted from 0. `N` is 16 or 64.
pub type Stack<const N: usize> = [u8; N];

/// A stack of at most `N` pancakes, to be sorted with the smallest on top.
/// A move is the number of pancakes flipped.
#[derive(Clone, Debug)]
pub struct Pancakes<const N: usize = 16> {
    pub(crate) height: usize,
    start: Stack<N>,
    pub(crate) goal: Stack<N>,
}

impl<const N: usize> Pancakes<N> {
    /// A puzzle from the sizes, top first. Returns `None` unless they are each number from 1 up
    /// once, and there are at most `N`, and at most 64.
    #[must_use]
    pub fn new(sizes: &[u8]) -> Option<Self> {
        let height = sizes.len();
        ((1..=N.min(64)).contains(&height) && (1..=height as u8).all(|size| sizes.contains(&size)))
            .then(|| Self {
                height,
                start: std::array::from_fn(|place| sizes.get(place).map_or(0, |size| size - 1)),
                goal: std::array::from_fn(|place| if place < height { place as u8 } else { 0 }),
            })
    }
}

#[inline(always)]
fn flipped<const N: usize>(mut stack: Stack<N>, count: usize) -> Stack<N> {
    match <&mut [u8; 16]>::try_from(&mut stack[..]) {
        Ok(bytes) => {
            let word = u128::from_le_bytes(*bytes);
            let unflipped_bits = 128 - 8 * count;
            *bytes = (word & !(u128::MAX >> unflipped_bits) | word.swap_bytes() >> unflipped_bits)
                .to_le_bytes();
        }
        Err(_) => stack[..count].reverse(),
    }
    stack
}

impl<const N: usize> StateSpace for Pancakes<N> {
    type State = Stack<N>;
    type Move = u8;

    fn start(&self) -> Stack<N> {
        self.start
    }

    #[inline(always)]
    fn is_goal(&self, stack: &Stack<N>) -> bool {
        *stack == self.goal
    }

    #[inline(always)]
    fn successors(&self, stack: &Stack<N>, mut emit: impl FnMut(u8, Stack<N>)) {
        for count in 2..self.height + 1 {
            emit(count as u8, flipped(*stack, count));
        }
    }

    #[inline(always)]
    fn undoes(&self, previous: &u8, next: &u8) -> bool {
        previous == next
    }

    fn shape(&self) -> Shape {
        Shape::Undirected
    }
}

/// The second half of the stack goes in the high four bits of the first half's bytes.
impl Packed for Pancakes<16> {
    type Key = u64;

    #[inline(always)]
    fn pack(&self, stack: &Stack<16>) -> u64 {
        let word = u128::from_le_bytes(*stack);
        word as u64 | ((word >> 64) as u64) << 4
    }

    #[inline(always)]
    fn unpack(&self, key: u64) -> Stack<16> {
        const LOW_HALVES: u64 = 0x0F0F_0F0F_0F0F_0F0F;
        (u128::from(key & LOW_HALVES) | u128::from(key >> 4 & LOW_HALVES) << 64).to_le_bytes()
    }
}

impl<const N: usize> Ranked for Pancakes<N> {
    fn rank_count(&self) -> Option<u64> {
        permutation::count(self.height, self.height)
    }

    #[inline(always)]
    fn rank(&self, stack: &Stack<N>) -> u64 {
        // From the bottom up, so that short flips change only the low digits.
        permutation::rank(self.height, stack[..self.height].iter().rev().copied())
    }

    #[inline(always)]
    fn unrank(&self, rank: u64) -> Stack<N> {
        let mut stack = [0; N];
        permutation::unrank(self.height, rank, &mut stack[..self.height]);
        flipped(stack, self.height)
    }

    fn has_reversible_ranks(&self) -> bool {
        true
    }
}

impl<const N: usize> Backward for Pancakes<N> {
    fn goals(&self, mut emit: impl FnMut(Stack<N>)) {
        emit(self.goal);
    }

    #[inline(always)]
    fn predecessors(&self, stack: &Stack<N>, emit: impl FnMut(u8, Stack<N>)) {
        self.successors(stack, emit);
    }

    fn table_key(&self) -> Option<String> {
        Some(format!("pancake v1 height {}", self.height))
    }
}
