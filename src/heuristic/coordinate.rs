//! An abstraction whose simpler puzzle is just the numbers below a count.

use std::{fmt, marker::PhantomData};

use super::Abstraction;
use crate::{Backward, Ranked, Shape, StateSpace};

/// A numbered feature of a state, such as the twists of a cube's corners, that each move changes
/// in a way that depends on the number alone. Its table holds the moves that each number needs, so
/// every real move must cost at least 1.
///
/// ```
/// use tremaux::{Search, heuristic::{Coordinate, Tables}};
///
/// // Reach a multiple of 1,000 by adding 7 or 11. Only the remainder matters.
/// let space = tremaux::from_fn(1_u32, |&n| [n + 7, n + 11], |&n| n % 1_000 == 0);
/// let before = |rest| [(rest + 993) % 1_000, (rest + 989) % 1_000];
/// let rest = Coordinate::new(&space, "remainder of 1000", 1_000, [0], |&n| n % 1_000, before);
/// let table = Tables::new().pattern_db(rest)?;
/// assert_eq!(Search::new(&space).idastar(&table).solution().unwrap().cost, 93);
/// # Ok::<(), tremaux::StopReason>(())
/// ```
pub struct Coordinate<S, F, B> {
    key: String,
    of: F,
    numbers: Numbers<B>,
    space: PhantomData<fn(&S)>,
}

/// The simpler puzzle, with its moves reversed. Tables are only ever built backward.
pub struct Numbers<B> {
    count: u32,
    goals: Vec<u32>,
    before: B,
    shape: Shape,
}

impl<S: StateSpace, F: Fn(&S::State) -> u32, B> Coordinate<S, F, B> {
    /// `of` gives a state's number, below `count`, and `goals` are the goals' numbers. `before`
    /// lists the numbers that one move turns into a given one. `key` is as in [`Abstraction::key`].
    pub fn new<I: IntoIterator<Item = u32>>(
        _space: &S,
        key: impl Into<String>,
        count: u32,
        goals: impl IntoIterator<Item = u32>,
        of: F,
        before: B,
    ) -> Self
    where
        B: Fn(u32) -> I,
    {
        let goals = goals.into_iter().collect();
        let numbers = Numbers { count, goals, before, shape: Shape::Directed };
        Self { key: key.into(), of, numbers, space: PhantomData }
    }

    /// Promises that every move can be taken back by one move, which makes building quicker.
    #[must_use]
    pub fn undirected(mut self) -> Self {
        self.numbers.shape = Shape::Undirected;
        self
    }
}

impl<S, F, B, I> Abstraction<S> for Coordinate<S, F, B>
where
    S: StateSpace,
    F: Fn(&S::State) -> u32,
    B: Fn(u32) -> I + Sync,
    I: IntoIterator<Item = u32>,
{
    type Space = Numbers<B>;

    fn space(&self) -> &Numbers<B> {
        &self.numbers
    }

    fn key(&self) -> String {
        self.key.clone()
    }

    #[inline(always)]
    fn project(&self, _: &S, state: &S::State) -> u32 {
        (self.of)(state)
    }
}

impl<B: Fn(u32) -> I, I: IntoIterator<Item = u32>> StateSpace for Numbers<B> {
    type State = u32;
    type Move = ();

    fn start(&self) -> u32 {
        0
    }

    fn is_goal(&self, number: &u32) -> bool {
        self.goals.contains(number)
    }

    #[inline(always)]
    fn successors(&self, &number: &u32, mut emit: impl FnMut((), u32)) {
        (self.before)(number).into_iter().for_each(|other| emit((), other));
    }

    fn shape(&self) -> Shape {
        self.shape
    }
}

impl<B: Fn(u32) -> I, I: IntoIterator<Item = u32>> Ranked for Numbers<B> {
    fn rank_count(&self) -> Option<u64> {
        Some(self.count.into())
    }

    #[inline(always)]
    fn rank(&self, &number: &u32) -> u64 {
        number.into()
    }

    #[inline(always)]
    fn unrank(&self, rank: u64) -> u32 {
        rank as u32
    }
}

impl<B: Fn(u32) -> I, I: IntoIterator<Item = u32>> Backward for Numbers<B> {
    fn goals(&self, emit: impl FnMut(u32)) {
        self.goals.iter().copied().for_each(emit);
    }

    #[inline(always)]
    fn predecessors(&self, number: &u32, emit: impl FnMut((), u32)) {
        self.successors(number, emit);
    }
}

impl<S, F, B> fmt::Debug for Coordinate<S, F, B> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Coordinate").field("key", &self.key).finish_non_exhaustive()
    }
}

impl<B> fmt::Debug for Numbers<B> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Numbers").field("count", &self.count).finish_non_exhaustive()
    }
}
