//! Every way to search, as a list that tests can loop over.

use tremaux::{
    Backward, Heuristic, InPlace, Limits, Outcome, Packed, Search, Verdict,
    mode::{Mode, ModeWith, Shareable},
    replay,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Strategy {
    Bfs,
    Iddfs,
    Backtracking,
    BacktrackingInPlace,
    Dijkstra,
    Bidirectional,
    Astar,
    IncrementalAstar,
    WeightedAstar,
    Idastar,
    Beam,
    Greedy,
    Anytime,
    /// With the estimate zero, which is consistent.
    Bae,
    /// With a bound that may not be.
    UndeclaredBae,
    Bts,
}

use Strategy::*;

pub const WEIGHT: u64 = 2;

impl Strategy {
    pub fn finds_least_cost(self) -> bool {
        matches!(
            self,
            Dijkstra | Bidirectional | Astar | IncrementalAstar | Idastar | Anytime | Bae | Bts
        )
    }

    pub fn finds_fewest_moves(self) -> bool {
        matches!(self, Bfs | Iddfs)
    }

    pub fn deepens(self) -> bool {
        matches!(self, Iddfs | Idastar | Bts)
    }
}

/// A space with every opt-in, and a bound on the cost to a goal.
pub trait Subject: Packed + Backward + InPlace + Shareable {
    fn bound(&self, _state: &Self::State) -> u64 {
        0
    }
}

/// A subject's bound that calls itself incremental, which makes A* expand partially.
struct Incremental;

impl<S: Subject> Heuristic<S> for Incremental {
    type Memo = u8;

    fn is_incremental(&self) -> bool {
        true
    }

    fn estimate(&self, space: &S, state: &S::State) -> (u64, u8) {
        (space.bound(state), 0)
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Way {
    pub strategy: Strategy,
    pub is_packed: bool,
}

pub fn every_way() -> impl Iterator<Item = Way> {
    let strategies = [
        Bfs,
        Iddfs,
        Backtracking,
        BacktrackingInPlace,
        Dijkstra,
        Bidirectional,
        Astar,
        IncrementalAstar,
        WeightedAstar,
        Idastar,
        Beam,
        Greedy,
        Anytime,
        Bae,
        UndeclaredBae,
        Bts,
    ];
    strategies
        .into_iter()
        .flat_map(|strategy| [false, true].map(|is_packed| Way { strategy, is_packed }))
}

impl Way {
    /// Searches, and replays any solution.
    pub fn solve<S: Subject>(self, space: &S, limits: Limits) -> Outcome<S::Move> {
        self.search(space, Search::new(space).limits(limits))
    }

    pub fn search<S: Subject>(self, space: &S, search: Search<'_, S>) -> Outcome<S::Move> {
        let plain = search.clone();
        let outcome = match self.is_packed {
            true => run(self.strategy, space, search.packed()),
            false => run(self.strategy, space, search),
        };
        if let Verdict::Solved(solution) = &outcome.verdict {
            let path = plain.path(solution);
            assert!(space.is_goal(&path[path.len() - 1]), "{self:?} ends away from a goal");
            if path[0] == space.start() {
                let (_, cost) = replay(space, &solution.moves).expect("legal moves");
                assert_eq!(solution.cost, cost, "{self:?}");
            }
        }
        outcome
    }
}

fn run<S: Subject, M: Mode<S> + ModeWith<S, Incremental>>(
    strategy: Strategy,
    space: &S,
    search: Search<'_, S, M>,
) -> Outcome<S::Move> {
    let closure = |state: &S::State| space.bound(state);
    match strategy {
        Bfs => search.bfs(),
        Iddfs => search.iddfs(),
        Backtracking => search.backtracking(),
        BacktrackingInPlace => search.in_place().backtracking(),
        Dijkstra => search.dijkstra(),
        Bidirectional => search.bidirectional(),
        Astar => search.astar(&closure),
        IncrementalAstar => search.astar(&Incremental),
        WeightedAstar => search.weighted_astar(&closure, WEIGHT as f64),
        Idastar => search.idastar(&Incremental),
        Beam => search.beam(&closure, 1 << 20),
        Greedy => search.greedy(&closure),
        Anytime => search.anytime(&closure, |_| {}),
        Bae => search.bae(&tremaux::heuristic::Zero),
        UndeclaredBae => search.bae(&closure),
        Bts => search.bts(&Incremental),
    }
}
