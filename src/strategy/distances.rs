//! Distances from the start to every state: by moves, in the order of a breadth-first search, or
//! by cost, in Dijkstra's. Nothing is pruned, and goals are passed through.

use std::fmt;

use crate::{
    Meter, Search, StateSpace, Stats, StopReason,
    mode::{Mode, Plain},
    run::Monitor,
    search::Problem,
    space::{has_unit_costs, number_fault},
    store::{Arrival, Children, HashedState, Measures, Node, OpenList, Paths, Registry},
};

impl<'a, S: StateSpace, M: Mode<S>> Search<'a, S, M> {
    /// The least cost of every reachable state, and a path to each.
    ///
    /// ```
    /// let clock = tremaux::from_weighted_fn(0_u8, |&h| [((h + 1) % 12, 2), ((h + 5) % 12, 3)], |_| false);
    /// let distances = tremaux::Search::new(&clock).distances();
    /// assert_eq!((distances.iter().count(), distances.get(&10)), (12, Some(6)));
    /// assert_eq!(distances.path(&10).unwrap(), [0, 5, 10]);
    /// ```
    pub fn distances(&self) -> Distances<'a, S, M> {
        self.distances_within(u64::MAX)
    }

    /// [`distances`](Self::distances), for the states that cost at most `bound`.
    pub fn distances_within(&self, bound: u64) -> Distances<'a, S, M> {
        let mut reach = Reach::new(self, false, bound);
        let Reach { search, monitor, sweep } = &mut reach;
        let mut meter = monitor.meter();
        while sweep.next(search.problem(monitor), &mut meter).is_some() {}
        drop(meter);
        reach.into_distances()
    }

    /// Each reachable state with its distance in moves, nearest first. A state is expanded only
    /// when the one after it is asked for, so the space may be endless.
    ///
    /// ```
    /// let space = tremaux::from_fn(1_u64, |&n| [n * 2, n * 3], |_| false);
    /// let nearest: Vec<_> = tremaux::Search::new(&space).reach_by_moves().take(5).collect();
    /// assert_eq!(nearest, [(1, 0), (2, 1), (3, 1), (4, 2), (6, 2)]);
    /// ```
    pub fn reach_by_moves(&self) -> Reach<'a, S, M> {
        Reach::new(self, true, u64::MAX)
    }

    /// [`reach_by_moves`](Self::reach_by_moves), with the least cost for distance.
    pub fn reach_by_cost(&self) -> Reach<'a, S, M> {
        Reach::new(self, false, u64::MAX)
    }
}

/// States, each with its distance from the start and a path that has it.
#[must_use]
pub struct Distances<'a, S: StateSpace, M: Mode<S> = Plain> {
    space: &'a S,
    states: Registry<S, M::Encoding>,
    /// A node is closed once its distance is final.
    paths: Paths,
    stopped: Option<StopReason>,
    stats: Stats,
}

impl<S: StateSpace, M: Mode<S>> Distances<'_, S, M> {
    /// The distance of `state`, if it was reached.
    pub fn get(&self, state: &S::State) -> Option<u64> {
        self.find(state).map(|node| self.paths.cost(node))
    }

    /// The states from a start to `state`, both included, if it was reached.
    pub fn path(&self, state: &S::State) -> Option<Vec<S::State>> {
        let nodes = self.paths.nodes_to(self.find(state)?);
        Some(nodes.into_iter().map(|node| self.states.state(self.space, node)).collect())
    }

    /// Each state that was reached, the starts among them, with its distance.
    pub fn iter(&self) -> impl Iterator<Item = (S::State, u64)> {
        let settled =
            (0..self.paths.len() as u32).map(Node).filter(|&node| self.paths.is_closed(node));
        settled.map(|node| self.entry(node))
    }

    /// The limit that kept out further states, if one did. The distances here are right even so,
    /// unless a cost was [negative](StopReason::Negative).
    pub fn stopped(&self) -> Option<StopReason> {
        self.stopped
    }

    /// What it took.
    pub fn stats(&self) -> Stats {
        self.stats
    }

    fn find(&self, state: &S::State) -> Option<Node> {
        let node = self.states.find(&HashedState::new(self.space, state.clone()));
        node.filter(|&node| self.paths.is_closed(node))
    }

    fn entry(&self, node: Node) -> (S::State, u64) {
        (self.states.state(self.space, node), self.paths.cost(node))
    }
}

/// A lazy search that gives each state with its distance, nearest first. It ends early at a limit:
/// see [`Distances::stopped`]. The time limit counts from when it was made.
#[must_use]
pub struct Reach<'a, S: StateSpace, M: Mode<S> = Plain> {
    search: Search<'a, S, M>,
    monitor: Monitor<'a>,
    sweep: Sweep<'a, S, M>,
}

impl<'a, S: StateSpace, M: Mode<S>> Reach<'a, S, M> {
    fn new(search: &Search<'a, S, M>, by_moves: bool, bound: u64) -> Self {
        let space = search.space;
        let monitor = search.monitor();
        let costs = !by_moves && !has_unit_costs::<S>();
        let mut sweep = Sweep {
            found: Distances {
                space,
                states: Registry::new(&monitor),
                paths: Paths::new(&monitor, Measures { costs, step_costs: false }),
                stopped: None,
                stats: Stats::default(),
            },
            open: costs.then(|| OpenList::new(&monitor, false)),
            children: Children::new(&monitor),
            settled: 0,
            last: None,
            bound,
            has_ended: false,
        };
        let added = search.problem(&monitor).starts().try_for_each(|start| {
            let node = sweep.found.states.add(space, HashedState::new(space, start))?;
            queue_if_nearer(&mut sweep.found.paths, &mut sweep.open, node, Arrival::root(node))
        });
        sweep.found.stopped = added.err();
        sweep.has_ended = added.is_err();

        Self { search: search.clone(), monitor, sweep }
    }

    /// The states that have been given so far, with their paths.
    pub fn distances(&self) -> &Distances<'a, S, M> {
        &self.sweep.found
    }

    /// Ends the search, and keeps the states that have been given.
    pub fn into_distances(self) -> Distances<'a, S, M> {
        Distances { stats: self.monitor.stats(), ..self.sweep.found }
    }
}

impl<S: StateSpace, M: Mode<S>> Iterator for Reach<'_, S, M> {
    type Item = (S::State, u64);

    fn next(&mut self) -> Option<(S::State, u64)> {
        let node = self.sweep.next(self.search.problem(&self.monitor), &mut self.monitor.meter());
        self.sweep.found.stats = self.monitor.stats();
        node.map(|node| self.sweep.found.entry(node))
    }
}

struct Sweep<'a, S: StateSpace, M: Mode<S>> {
    found: Distances<'a, S, M>,
    /// `None` if every move counts as 1. The order of the nodes is then the queue.
    open: Option<OpenList>,
    children: Children<(HashedState<S, M::Encoding>, u64)>,
    settled: usize,
    /// The node that was given last, and is not yet expanded.
    last: Option<Node>,
    bound: u64,
    has_ended: bool,
}

impl<S: StateSpace, M: Mode<S>> Sweep<'_, S, M> {
    /// Settles one more node.
    fn next(&mut self, problem: Problem<'_, S>, meter: &mut Meter<'_>) -> Option<Node> {
        let expanded = self
            .last
            .take()
            .map_or(Ok(()), |last| self.expand(problem.unpruned(false), meter, last));
        if let Some(reason) = number_fault(problem.space).or(expanded.err()) {
            self.found.stopped = Some(reason);
            self.has_ended = true;
        }
        if self.has_ended {
            return None;
        }
        let paths = &mut self.found.paths;
        let node = match &mut self.open {
            Some(open) => std::iter::from_fn(|| open.pop())
                .map(|(_, node)| node)
                .find(|&node| !paths.is_closed(node)),
            None => (self.settled < paths.len()).then_some(Node(self.settled as u32)),
        };
        self.last = node.filter(|&node| paths.cost(node) <= self.bound);
        paths.close(self.last?);
        self.settled += 1;
        self.last
    }

    fn expand(
        &mut self,
        problem: Problem<'_, S>,
        meter: &mut Meter<'_>,
        parent: Node,
    ) -> Result<(), StopReason> {
        let space = problem.space;
        let Distances { states, paths, stopped, .. } = &mut self.found;
        let distance = paths.cost(parent);
        if paths.depth(parent) >= problem.monitor.depth_limit() {
            // A farther state might be nearer by way of this one.
            *stopped = Some(StopReason::Depth);
            self.bound = distance;
            return Ok(());
        }
        meter.expand()?;
        problem.monitor.reached(distance);
        meter.generated(states.with_state(space, parent, |state| {
            problem.priced_children(state, |child, cost| {
                let child = HashedState::new(space, child);
                self.children.push(child.heap_bytes(space), (child, cost));
            })
        }));
        for (child, cost) in self.children.drain()? {
            match paths.arrival(parent, cost) {
                Some(arrival) if arrival.cost <= self.bound => {
                    queue_if_nearer(paths, &mut self.open, states.add(space, child)?, arrival)?;
                }
                None if self.bound == u64::MAX && states.find(&child).is_none() => {
                    *stopped = Some(StopReason::CostOverflow);
                }
                _ => {}
            }
        }
        Ok(())
    }
}

#[inline(always)]
fn queue_if_nearer(
    paths: &mut Paths,
    open: &mut Option<OpenList>,
    node: Node,
    arrival: Arrival,
) -> Result<(), StopReason> {
    if paths.relax(node, arrival)?
        && let Some(open) = open
    {
        open.push(arrival.cost, 0, node)?;
    }
    Ok(())
}

impl<S: StateSpace, M: Mode<S>> fmt::Debug for Distances<'_, S, M> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Distances")
            .field("stopped", &self.stopped)
            .field("stats", &self.stats)
            .finish_non_exhaustive()
    }
}

impl<S: StateSpace, M: Mode<S>> fmt::Debug for Reach<'_, S, M> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Reach").field(self.distances()).finish()
    }
}
