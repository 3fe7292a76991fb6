//! `pathfinding` at its best: the puzzle's own successor function, on packed keys, with no
//! allocation for a state's successors.

use arrayvec::ArrayVec;
use pathfinding::prelude as pathfinding;
use tremaux::{Heuristic, Packed};

/// `MOST` is the most successors that a state can have.
pub struct Peer<'a, S, const MOST: usize>(pub &'a S);

impl<S: Packed, const MOST: usize> Peer<'_, S, MOST> {
    fn start(&self) -> S::Key {
        self.0.pack(&self.0.canonicalize(self.0.start()))
    }

    #[inline(always)]
    fn next(&self, &key: &S::Key) -> ArrayVec<S::Key, MOST> {
        let space = self.0;
        let mut keys = ArrayVec::new();
        space.successors(&space.unpack(key), |_, child| {
            keys.push(space.pack(&space.canonicalize(child)));
        });
        keys
    }

    #[inline(always)]
    fn next_with_cost(&self, key: &S::Key) -> impl Iterator<Item = (S::Key, u32)> + use<S, MOST> {
        self.next(key).into_iter().map(|child| (child, 1))
    }

    #[inline(always)]
    fn is_goal(&self, &key: &S::Key) -> bool {
        self.0.is_goal(&self.0.unpack(key))
    }

    #[inline(always)]
    fn estimate(&self, heuristic: &impl Heuristic<S>, &key: &S::Key) -> u32 {
        heuristic.estimate(self.0, &self.0.unpack(key)).0 as u32
    }

    /// Expands up to `most` states, breadth first, and returns how many that was.
    pub fn reach(&self, most: u64) -> u64 {
        pathfinding::bfs_reach(self.start(), |key| self.next(key)).take(most as usize).count()
            as u64
    }

    pub fn bfs(&self) -> u64 {
        let path = pathfinding::bfs(&self.start(), |key| self.next(key), |key| self.is_goal(key));
        path.expect("solvable").len() as u64 - 1
    }

    pub fn iddfs(&self) -> u64 {
        let path = pathfinding::iddfs(self.start(), |key| self.next(key), |key| self.is_goal(key));
        path.expect("solvable").len() as u64 - 1
    }

    pub fn astar(&self, heuristic: &impl Heuristic<S>) -> u64 {
        let found = pathfinding::astar(
            &self.start(),
            |key| self.next_with_cost(key),
            |key| self.estimate(heuristic, key),
            |key| self.is_goal(key),
        );
        found.expect("solvable").1.into()
    }

    pub fn idastar(&self, heuristic: &impl Heuristic<S>) -> u64 {
        let found = pathfinding::idastar(
            &self.start(),
            |key| self.next_with_cost(key),
            |key| self.estimate(heuristic, key),
            |key| self.is_goal(key),
        );
        found.expect("solvable").1.into()
    }
}
