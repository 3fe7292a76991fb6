//! The states that laws are tested on: all of them if they are few. Otherwise those near the
//! start, which give short counterexamples; those on and near a solution, where distances to a goal
//! are known; and those on random walks, which go deep.

use std::{cell::Cell, collections::VecDeque};

use indexmap::IndexSet;

use super::{
    graph::{Fault, Graph, Node},
    report::{guarded, short},
};
use crate::{
    plugin::{
        Instance,
        any_space::AnySpace,
        erased::DynSpace,
        seeded,
        value::{DynMove, DynState},
    },
    run::Monitor,
};

const LONGEST_WALK: usize = 200;
/// The moves shown at each end of a long path.
const SHOWN_MOVES: usize = 6;

pub(super) struct Sample<'a> {
    pub(super) space: &'a dyn DynSpace,
    /// The same, as a `StateSpace`.
    pub(super) any_space: AnySpace<'a, u64>,
    pub(super) states: IndexSet<DynState, rustc_hash::FxBuildHasher>,
    /// The moves out of each state, in step with its edges.
    pub(super) moves: Vec<Vec<DynMove>>,
    pub(super) graph: Graph,
    /// The states whose moves were listed.
    pub(super) expanded: Vec<usize>,
    /// The state being worked on, so that a panic can be placed.
    pub(super) current: Cell<Option<usize>>,
    /// The limits of the whole check.
    monitor: &'a Monitor<'a>,
    bytes: usize,
    /// A guess at the size of states that own memory and do not say how much.
    unsaid_bytes: usize,
}

/// How large a sample may grow.
pub(super) struct Budget<'a> {
    pub(super) states: usize,
    pub(super) monitor: &'a Monitor<'a>,
}

impl<'a> Sample<'a> {
    pub(super) fn new(instance: &'a Instance, monitor: &'a Monitor<'a>) -> Self {
        let space = instance.typed.erased().space;
        Self {
            space,
            any_space: AnySpace::new(&*instance.typed),
            states: IndexSet::default(),
            moves: Vec::new(),
            graph: Graph::default(),
            expanded: Vec::new(),
            current: Cell::new(None),
            monitor,
            bytes: 0,
            unsaid_bytes: 0,
        }
    }

    pub(super) fn grow(&mut self, solution: &[DynMove], budget: &Budget<'_>) {
        let start = self.space.start();
        if self.space.states_need_drop() && self.space.heap_bytes(&start) == 0 {
            self.unsaid_bytes = 8 * guarded(|| self.space.state_text(&start).len()).unwrap_or(0);
        }
        self.add(start, None);
        self.spread([0], budget, 2);
        let mut path = vec![0];
        for step in solution {
            let node = path[path.len() - 1];
            self.expand(node, budget, 3);
            let Some(place) = self.moves[node].iter().position(|legal| legal == step) else {
                break;
            };
            path.push(self.graph.edges(node)[place].0);
        }
        let mut below = seeded::numbers(0);
        let mut node = 0;
        for step in 1..=budget.states / 4 {
            if self.is_whole() || !self.expand(node, budget, 3) {
                break;
            }
            let edges = self.graph.edges(node);
            let restarts = edges.is_empty() || step % LONGEST_WALK == 0;
            node = if restarts { 0 } else { edges[below(edges.len())].0 };
        }
        self.spread(path.into_iter().rev(), budget, 4);
        self.current.set(None);
    }

    /// Whether these are all the reachable states.
    pub(super) fn is_whole(&self) -> bool {
        self.expanded.len() == self.states.len()
    }

    /// Breadth-first from `sources`, until so many `quarters` of the budget are spent.
    fn spread(
        &mut self,
        sources: impl IntoIterator<Item = usize>,
        budget: &Budget<'_>,
        quarters: usize,
    ) {
        let mut queue = VecDeque::from_iter(sources);
        let mut seen = IndexSet::<usize>::new();
        while let Some(node) = queue.pop_front().filter(|&node| self.expand(node, budget, quarters))
        {
            let targets = self.graph.edges(node).iter().map(|&(to, _)| to);
            queue.extend(targets.filter(|&to| seen.insert(to)));
        }
    }

    /// Returns whether the state's moves are now listed.
    fn expand(&mut self, node: usize, budget: &Budget<'_>, quarters: usize) -> bool {
        if self.graph.nodes[node].edges.is_some() {
            return true;
        }
        let room = (budget.monitor.memory_limit() / 4 * quarters).saturating_sub(self.bytes);
        let is_spent = self.expanded.len() >= budget.states.div_ceil(4).saturating_mul(quarters);
        if is_spent || budget.monitor.check().is_err() || self.is_stopped() {
            return false;
        }
        self.current.set(Some(node));
        let mut children = Vec::new();
        let mut bytes = 0_usize;
        self.space.successors(&self.states[node], &mut |step, child| {
            bytes = bytes.saturating_add(self.size(&child));
            if bytes <= room {
                children.push((self.space.cost(&self.states[node], &step), step, child));
            }
        });
        if bytes > room {
            return false;
        }
        let mut edges = Vec::with_capacity(children.len());
        self.bytes += children
            .iter()
            .map(|(_, step, _)| size_of_val(step) + step.boxed_bytes() + 96)
            .sum::<usize>();
        for (cost, step, child) in children {
            self.moves[node].push(step);
            edges.push((self.add(child, Some((node, edges.len()))), cost));
        }
        self.graph.nodes[node].edges = Some(edges);
        self.expanded.push(node);
        true
    }

    /// With the room that vectors keep spare, and that the tests need for each state.
    fn size(&self, state: &DynState) -> usize {
        size_of_val(state)
            + state.boxed_bytes()
            + self.space.heap_bytes(state).max(self.unsaid_bytes)
            + 368
    }

    fn add(&mut self, state: DynState, parent: Option<(usize, usize)>) -> usize {
        if let Some(known) = self.states.get_index_of(&state) {
            return known;
        }
        let depth = parent.map_or(0, |(from, _)| self.graph.nodes[from].depth + 1);
        let is_goal = self.space.is_goal(&state);
        self.bytes += self.size(&state);
        self.graph.nodes.push(Node { parent, depth, is_goal, edges: None });
        self.moves.push(Vec::new());
        self.states.insert_full(state).0
    }

    /// Whether the time limit or a cancellation has ended the check.
    pub(super) fn is_stopped(&self) -> bool {
        self.monitor.check().is_err()
    }

    /// `items`, until the check is stopped. One state may have thousands of moves, and each may
    /// take as long to test as a whole small puzzle.
    pub(super) fn until_stopped<T>(
        &self,
        items: impl IntoIterator<Item = T>,
    ) -> impl Iterator<Item = T> {
        items.into_iter().take_while(|_| !self.is_stopped())
    }

    /// The moves out of `node`, each with the state that it leads to, until the check is stopped.
    pub(super) fn out_of(&self, node: usize) -> impl Iterator<Item = (&DynMove, usize)> {
        let targets = self.graph.edges(node).iter().map(|&(to, _)| to);
        self.until_stopped(self.moves[node].iter().zip(targets))
    }

    /// A counterexample: how to reach the state, the state, and what is wrong there.
    pub(super) fn describe(&self, (node, fault): Fault) -> String {
        let place = guarded(|| {
            let mut path: Vec<_> = self.graph.way_back(node).collect();
            path.reverse();
            let text = |part: &[(usize, usize)]| {
                let words =
                    part.iter().map(|&(from, place)| word(self.space, &self.moves[from][place]));
                words.collect::<Vec<_>>().join(" ")
            };
            let state = show(self.space, &self.states[node]);
            match path.len() {
                0 => format!("at the start, {state}"),
                length if length <= 2 * SHOWN_MOVES => format!("after {}, at {state}", text(&path)),
                length => format!(
                    "after {} ... {} ({length} moves), at {state}",
                    text(&path[..SHOWN_MOVES]),
                    text(&path[length - SHOWN_MOVES..])
                ),
            }
        });
        let depth = self.graph.nodes[node].depth;
        format!("{}: {fault}", place.unwrap_or_else(|_| format!("at depth {depth}")))
    }
}

/// A state, for a counterexample.
pub(super) fn show(space: &dyn DynSpace, state: &DynState) -> String {
    format!("`{}`", short(&space.state_text(state)))
}

/// A move, for a counterexample.
pub(super) fn word(space: &dyn DynSpace, step: &DynMove) -> String {
    short(&space.move_text(step))
}

pub(super) fn successors(space: &dyn DynSpace, state: &DynState) -> Vec<(DynMove, DynState)> {
    let mut all = Vec::new();
    space.successors(state, &mut |step, child| all.push((step, child)));
    all
}
