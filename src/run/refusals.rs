//! Tests that any claim on memory may be refused. Each strategy and command is run with its first
//! claim refused, then its second, and so on. It must stop for memory, or still be right.

use std::{cell::Cell, fmt::Debug, marker::PhantomData, ops::ControlFlow};

use crate::{
    Backward, Cost, Heuristic, Limits, Ranked, Search, Shape, StateSpace, StopReason, Storage,
    UnitCost,
    heuristic::Abstraction,
    plugin::{By, Instance, Notation, Request},
    replay,
};

thread_local! {
    /// How many claims are granted before one is refused.
    static GRANTED: Cell<Option<usize>> = const { Cell::new(None) };
}

pub(super) fn count_claim() -> Result<(), StopReason> {
    let left = GRANTED.get();
    GRANTED.set(left.and_then(|left| left.checked_sub(1)));
    if left == Some(0) { Err(StopReason::Memory) } else { Ok(()) }
}

/// `work` gives its result, or why it stopped.
fn refuse_each_claim<T: Debug + PartialEq>(what: &str, work: impl Fn() -> Result<T, StopReason>) {
    let right = work();
    assert!(right.is_ok(), "{what}: {right:?}");
    for claim in 0.. {
        GRANTED.set(Some(claim));
        let result = work();
        if GRANTED.take().is_some() {
            return assert!(claim > 0 && result == right, "{what} made {claim} claims");
        }
        // Without its side search, deepening cannot prove a cyclic space unsolvable, and runs on.
        let is_stopped = matches!(result, Err(StopReason::Memory | StopReason::Nodes));
        assert!(result == right || is_stopped, "{what}, claim {claim}: {result:?}");
    }
}

trait Toll: Cost + Send + Sync + 'static {
    fn of(step: u8) -> Self;
}

impl Toll for UnitCost {
    fn of(_: u8) -> Self {
        Self
    }
}

impl Toll for u8 {
    fn of(step: u8) -> Self {
        1 + step % 2
    }
}

const SIDE: u8 = 5;

/// A walk on a small square. A goal off the square cannot be reached.
struct Square<C> {
    goal: u8,
    toll: PhantomData<C>,
}

impl<C: Toll> StateSpace for Square<C> {
    type State = u8;
    type Move = u8;

    fn start(&self) -> u8 {
        0
    }

    fn is_goal(&self, &at: &u8) -> bool {
        at == self.goal
    }

    fn successors(&self, &at: &u8, mut emit: impl FnMut(u8, u8)) {
        let is_open = [at % SIDE < SIDE - 1, at / SIDE < SIDE - 1, at % SIDE > 0, at / SIDE > 0];
        let targets = [at + 1, at + SIDE, at.wrapping_sub(1), at.wrapping_sub(SIDE)];
        (0..4)
            .filter(|&step| at < SIDE * SIDE && is_open[step])
            .for_each(|step| emit(step as u8, targets[step]));
    }

    fn cost(&self, _: &u8, &step: &u8) -> impl Cost {
        C::of(step)
    }

    fn shape(&self) -> Shape {
        Shape::Undirected
    }

    fn undoes(&self, previous: &u8, next: &u8) -> bool {
        previous ^ 2 == *next
    }
}

impl<C: Toll> crate::Packed for Square<C> {
    type Key = u32;

    fn pack(&self, &at: &u8) -> u32 {
        at.into()
    }

    fn unpack(&self, key: u32) -> u8 {
        key as u8
    }
}

impl<C: Toll> Ranked for Square<C> {
    fn rank_count(&self) -> Option<u64> {
        Some(32)
    }

    fn rank(&self, &at: &u8) -> u64 {
        at.into()
    }

    fn unrank(&self, rank: u64) -> u8 {
        rank as u8
    }
}

impl<C: Toll> Backward for Square<C> {
    fn goals(&self, mut emit: impl FnMut(u8)) {
        emit(self.goal);
    }

    fn predecessors(&self, at: &u8, mut emit: impl FnMut(u8, u8)) {
        self.successors(at, |step, earlier| emit(step ^ 2, earlier));
    }
}

impl<C: Toll> Notation for Square<C> {
    fn move_text(&self, step: &u8) -> String {
        step.to_string()
    }

    fn state_text(&self, at: &u8) -> String {
        at.to_string()
    }
}

/// The square as its own pattern database.
impl<C: Toll> Abstraction<Square<C>> for Square<C> {
    type Space = Self;

    fn space(&self) -> &Self {
        self
    }

    fn key(&self) -> String {
        "square".to_owned()
    }

    fn project(&self, _: &Self, &at: &u8) -> u8 {
        at
    }
}

/// One move at least, looked up in batches or not.
struct Weak {
    prefetches: bool,
}

impl<C: Toll> Heuristic<Square<C>> for Weak {
    type Memo = ();

    fn estimate(&self, square: &Square<C>, at: &u8) -> (u64, ()) {
        (u64::from(!square.is_goal(at)), ())
    }

    fn prefetches(&self) -> bool {
        self.prefetches
    }

    fn is_incremental(&self) -> bool {
        self.prefetches
    }
}

fn instances<C: Toll>(goal: u8) -> [Instance; 2] {
    let square = move || Square::<C> { goal, toll: PhantomData };
    let packed = Instance::packed(square())
        .ranked()
        .backward()
        .heuristic("batched", |_, _| Ok(Weak { prefetches: true }))
        .heuristic("pdb", move |_, tables| tables.pattern_db(square()));
    let plain =
        Instance::of(square()).backward().heuristic("weak", |_, _| Ok(Weak { prefetches: false }));
    [packed.build(), plain.prefer("idastar").build()]
}

fn each_instance(test: impl Fn(&Instance)) {
    for goal in [12, 30] {
        instances::<UnitCost>(goal).iter().chain(&instances::<u8>(goal)).for_each(&test);
    }
}

/// A fresh one each time, so that tables are built again.
fn request() -> Request {
    Request::new().limits(Limits::new().threads(1).nodes(20_000))
}

#[test]
fn every_strategy_survives() {
    each_instance(|instance| {
        for strategy in instance.strategy_table() {
            let mut heuristics =
                if strategy.uses_heuristic() { instance.heuristics() } else { Vec::new() };
            heuristics.push("none");
            for heuristic in heuristics {
                let solve = || {
                    instance.solve(&request().strategy(strategy.name).heuristic(heuristic)).unwrap()
                };
                let best = solve().outcome().solution().map(|solution| solution.cost);
                refuse_each_claim(&format!("{} with {heuristic}", strategy.name), || {
                    let answer = solve();
                    // An anytime search that is stopped gives what it has.
                    let is_settled = answer
                        .outcome()
                        .solution()
                        .is_none_or(|it| it.optimal || Some(it.cost) == best);
                    match answer.outcome().stop_reason() {
                        None if is_settled => {
                            Ok(answer.outcome().solution().map(|solution| solution.cost))
                        }
                        reason => Err(reason.unwrap_or(StopReason::Memory)),
                    }
                });
            }
        }
    });
}

#[test]
fn every_command_survives() {
    let unless = |stopped: Option<StopReason>| stopped.map_or(Ok(()), Err);
    each_instance(|instance| {
        refuse_each_claim("explore", || {
            let census = instance.explore(&request()).unwrap();
            unless(census.stopped).map(|()| census.layers)
        });
        refuse_each_claim("analyze", || {
            instance.analyze(&request()).unwrap().graph.map(|graph| graph.states)
        });
        for by in [By::Moves, By::Cost, By::Any] {
            let enough = Some(20);
            refuse_each_claim(&format!("count by {by:?}"), || {
                let count = instance.count(&request().by(by), enough).unwrap();
                unless(count.stopped.filter(|&reason| reason != StopReason::Solutions))
                    .map(|()| count.solutions)
            });
        }
        for by in [By::Moves, By::Cost] {
            refuse_each_claim(&format!("list by {by:?}"), || {
                let count = instance
                    .each_solution(&request().by(by), |_| ControlFlow::Continue(()))
                    .unwrap();
                unless(count.stopped).map(|()| count.solutions)
            });
        }
    });
}

#[test]
fn searches_in_a_work_folder_survive() {
    let [instance, _] = instances::<UnitCost>(12);
    let in_folder = |work: &dyn Fn(&Storage) -> Result<u64, StopReason>| {
        let folder = tempfile::tempdir().unwrap();
        work(&Storage::new("square").workdir(folder.path()))
    };
    refuse_each_claim("explore", || {
        in_folder(&|storage| {
            let census = instance.explore_in(&request(), storage).unwrap();
            census.stopped.map_or(Ok(census.states()), Err)
        })
    });
    refuse_each_claim("solve", || {
        in_folder(&|storage| {
            let outcome = instance.solve_in(&request(), storage).unwrap().outcome().clone();
            outcome.stop_reason().map_or_else(|| Ok(outcome.solution().unwrap().cost), Err)
        })
    });
}

#[test]
fn the_closest_path_of_a_stopped_search_is_real() {
    let square = Square::<UnitCost> { goal: 24, toll: PhantomData };
    for prefetches in [false, true] {
        refuse_each_claim("idastar", || {
            let outcome = Search::new(&square).idastar(&Weak { prefetches });
            if let Some(closest) = &outcome.closest {
                assert_eq!(replay(&square, closest).unwrap().1, closest.cost);
            }
            outcome.stop_reason().map_or_else(|| Ok(outcome.solution().unwrap().cost), Err)
        });
    }
}
