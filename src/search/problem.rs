//! What all threads of a search share: the space, its starts, the monitor, and which pruning is on.

use crate::{
    Shape, Solution, StateSpace, StopReason, Verdict,
    pruning::Pruning,
    run::Monitor,
    schedule::TaskQueue,
    space::{self, cost_of, each_successor, has_unit_costs, moves_are_states},
    store::{Encoding, Measures, Node, Paths, Registry},
};

/// Several starts, in place of a space's own.
pub(crate) struct Starts<'a, S: StateSpace> {
    /// The start with each index in turn, and then `None`.
    pub(crate) get: Box<dyn Fn(usize) -> Option<S::State> + Send + Sync + 'a>,
    /// Breadth-first search on a table of states. Buckets of keys take one start only, and a packed
    /// space that has no other should not compile this.
    pub(crate) bfs: fn(Problem<'_, S>) -> Verdict<S::Move>,
}

pub(crate) struct Problem<'a, S: StateSpace> {
    pub(crate) space: &'a S,
    /// In place of the space's own start.
    pub(crate) other_starts: Option<&'a Starts<'a, S>>,
    pub(crate) monitor: &'a Monitor<'a>,
    /// Where iterative deepening gets its work, if it is resumable.
    pub(crate) tasks: Option<&'a TaskQueue>,
    pub(crate) skips_dead_ends: bool,
    pub(crate) uses_symmetry: bool,
    pub(crate) pruning: Pruning<'a>,
}

impl<S: StateSpace> Clone for Problem<'_, S> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<S: StateSpace> Copy for Problem<'_, S> {}

impl<'a, S: StateSpace> Problem<'a, S> {
    /// A search from the space's own start, with no automaton.
    pub(crate) fn new(space: &'a S, monitor: &'a Monitor<'a>, prunes: bool) -> Self {
        Self {
            space,
            other_starts: None,
            monitor,
            tasks: None,
            skips_dead_ends: prunes,
            uses_symmetry: prunes,
            pruning: Pruning::new(prunes, None),
        }
    }

    /// The distinct starts, each at depth and cost zero.
    pub(crate) fn starts(self) -> impl Iterator<Item = S::State> + use<'a, S> {
        (0..).map_while(move |index| self.start(index))
    }

    pub(crate) fn start(&self, index: usize) -> Option<S::State> {
        match self.other_starts {
            Some(starts) => (starts.get)(index),
            None => (index == 0).then(|| self.space.start()),
        }
    }

    /// The index of the first start that passes `test`.
    fn find_start(&self, test: &dyn Fn(S::State) -> bool) -> Option<usize> {
        let mut index = 0;
        while !test(self.start(index)?) {
            index += 1;
        }
        Some(index)
    }

    /// A space is graded, or a tree, only as seen from its own start.
    #[inline(always)]
    pub(crate) fn shape(&self) -> Shape {
        match self.space.shape() {
            shape if shape.is_graded() && self.other_starts.is_some() => Shape::Acyclic,
            shape => shape,
        }
    }

    pub(crate) fn solution_length(&self) -> Option<usize> {
        self.space.solution_length().filter(|_| self.other_starts.is_none())
    }

    /// Whether pruning settles the matter before any search.
    pub(crate) fn is_hopeless(&self) -> bool {
        self.skips_dead_ends && self.other_starts.is_none() && self.space.is_unsolvable()
            || self.find_start(&|start| !self.is_dead_end(&start)).is_none()
    }

    /// Settles the trivial cases, so that no strategy has to.
    pub(crate) fn trivial_verdict(&self) -> Option<Verdict<S::Move>> {
        match self.find_start(&|start| self.space.is_goal(&start)) {
            Some(start) => {
                Some(Verdict::Solved(Solution { start, ..Solution::new(Vec::new(), 0, true) }))
            }
            None => self.is_hopeless().then_some(Verdict::Unsolvable),
        }
    }

    /// The same with nothing pruned, for questions about all states.
    pub(crate) fn unpruned(self, uses_symmetry: bool) -> Self {
        Self { skips_dead_ends: false, uses_symmetry, ..self }
    }

    #[inline(always)]
    pub(crate) fn is_dead_end(&self, state: &S::State) -> bool {
        self.skips_dead_ends && self.space.is_dead_end(state)
    }

    /// The form of `state` that tables hold.
    #[inline(always)]
    pub(crate) fn canonical(&self, state: S::State) -> S::State {
        if self.uses_symmetry { self.space.canonicalize(state) } else { state }
    }

    /// The successors that a table should hold. Returns how many there were before pruning.
    #[inline(always)]
    pub(crate) fn canonical_children(
        &self,
        state: &S::State,
        mut emit: impl FnMut(S::State),
    ) -> u64 {
        let mut generated = 0;
        space::children(
            self.space,
            state,
            #[inline(always)]
            |child| {
                generated += 1;
                if !self.is_dead_end(&child) {
                    emit(self.canonical(child));
                }
            },
        );
        generated
    }

    /// [`canonical_children`](Self::canonical_children), each with the cost of its move.
    #[inline(always)]
    pub(crate) fn priced_children(
        &self,
        state: &S::State,
        mut emit: impl FnMut(S::State, u64),
    ) -> u64 {
        let mut generated = 0;
        space::priced_children(
            self.space,
            state,
            #[inline(always)]
            |child, cost| {
                generated += 1;
                if !self.is_dead_end(&child) {
                    emit(self.canonical(child), cost);
                }
            },
        );
        generated
    }

    /// What a search by cost keeps of each path.
    pub(crate) fn measures(&self) -> Measures {
        let costs = !has_unit_costs::<S>();
        Measures { costs, step_costs: costs && moves_are_states::<S>() }
    }

    /// The real moves through `nodes`, the first of which is a start.
    #[inline(never)]
    pub(crate) fn solution_through<E: Encoding<S>>(
        &self,
        states: &Registry<S, E>,
        nodes: &[Node],
        paths: &Paths,
        optimal: bool,
    ) -> Result<Solution<S::Move>, StopReason> {
        let len = nodes.len() - 1;
        // A cheaper path to an ancestor may have taken this one past the limit.
        if len > self.monitor.depth_limit() {
            return Err(StopReason::Depth);
        }
        let start = states.with_state(self.space, nodes[0], |root| self.start_of(root));
        if const { !moves_are_states::<S>() } {
            return self.moves_along(
                start,
                len,
                &|at| states.state(self.space, nodes[at + 1]),
                optimal,
            );
        }
        // A closure may keep a set of the states that it has seen, so it is not called again.
        let mut moves = Vec::with_capacity(len);
        let mut total = 0_u64;
        for &node in &nodes[1..] {
            let cost = paths.step_cost(node);
            total = total.checked_add(cost).ok_or(StopReason::CostOverflow)?;
            moves.extend(space::move_to(self.space, states.state(self.space, node), cost));
        }
        Ok(Solution { start, ..Solution::new(moves, total, optimal || total == 0) })
    }

    /// The index of a start whose canonical form is `root`.
    pub(crate) fn start_of(&self, root: &S::State) -> usize {
        let is_root = |start| self.canonical(start) == *root;
        self.other_starts.map_or(0, |_| self.find_start(&is_root).expect(BROKEN_PROMISE))
    }

    /// Turns the `len` canonical states after a start into real moves from the real start.
    pub(crate) fn moves_along(
        &self,
        start: usize,
        len: usize,
        path: &dyn Fn(usize) -> S::State,
        optimal: bool,
    ) -> Result<Solution<S::Move>, StopReason> {
        let mut state = self.start(start).expect("the index is that of a start");
        let mut moves = Vec::with_capacity(len);
        let mut total = 0_u64;
        for at in 0..len {
            let (step, cost) = self.play_cheapest(&mut state, &path(at)).expect(BROKEN_PROMISE);
            total = total.checked_add(cost).ok_or(StopReason::CostOverflow)?;
            moves.push(step);
        }
        Ok(Solution { start, ..Solution::new(moves, total, optimal || total == 0) })
    }

    /// Plays the cheapest move to a state whose canonical form is `target`.
    fn play_cheapest(&self, state: &mut S::State, target: &S::State) -> Option<(S::Move, u64)> {
        let mut cheapest: Option<(u64, S::Move, S::State)> = None;
        each_successor(self.space, state, &mut |step, child| {
            let cost = cost_of(self.space, state, &step);
            if cheapest.as_ref().is_none_or(|best| cost < best.0)
                && self.canonical(child.clone()) == *target
            {
                cheapest = Some((cost, step, child));
            }
        });
        let (cost, step, child) = cheapest?;
        *state = child;
        Some((step, cost))
    }

    /// The verdict of a stopped search that has shown every solution to need at least `moves`.
    /// Where moves have costs they may be free, so that says nothing of a solution's cost.
    pub(crate) fn stopped_before(&self, moves: usize, reason: StopReason) -> Verdict<S::Move> {
        Verdict::Stopped {
            reason,
            lower_bound: if has_unit_costs::<S>() { moves as u64 } else { 0 },
        }
    }
}

pub(crate) const BROKEN_PROMISE: &str = "a path that the search found does not replay, so the space breaks the law `deterministic` \
     (equal states always have the same moves) or, if it has those opt-ins, `symmetry`, `pack`, \
     `predecessors` or `undirected`; `plugin::check` tells which";
