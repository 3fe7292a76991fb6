//! Budgeted tree search (Helmert, Lattimore, Lelis, Orseau and Sturtevant 2019): IDA* that chooses
//! its bounds so that each iteration does at least twice the work of the one before.
//!
//! Where costs take many values, IDA*'s next bound may admit just one more node, and its time is
//! quadratic. Here, when an iteration has grown too little, higher bounds are tried: in doubling
//! steps, and then by halving, each try being cut off at a budget of nodes. A bound may overshoot
//! the least cost, so each try is a branch-and-bound search.
//!
//! It uses only the public API.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use crate::{
    Heuristic, Lease, Meter, Outcome, Search, Solution, StateSpace, StopReason, Verdict,
    heuristic::NO_SOLUTION,
    mode::Mode,
    strategy::{Context, SideSearch, Strategy, StrategyInfo, TreeNode},
};

/// An iteration should expand from this many times the nodes of the last,
const LEAST_GROWTH: u64 = 2;
/// to this many.
const MOST_GROWTH: u64 = 8;
/// The side search has a turn after this many expansions.
const TURN: u64 = 1 << 13;

pub(crate) struct Bts;

impl Strategy for Bts {
    const INFO: StrategyInfo =
        StrategyInfo::new("bts", "the least cost, in memory for one path, where costs vary widely")
            .informed()
            .depth_first()
            .fixed_answer();

    fn solve<S: StateSpace>(
        context: &Context<'_, S, impl Mode<S>>,
        heuristic: &impl Heuristic<S>,
    ) -> Result<Verdict<S::Move>, StopReason> {
        let estimates = context.starts().map(|start| heuristic.value(context.space(), &start));
        let mut tree = Tree {
            context,
            heuristic,
            meter: context.meter(),
            side_search: context.side_search(),
            lower_bound: estimates.min().filter(|&least| least != NO_SOLUTION),
            best: None,
            cheapest_cut: None,
        };
        let mut last = 0_u64;
        while let Some(bound) = tree.lower_bound {
            let enough = last.saturating_mul(LEAST_GROWTH);
            let mut expanded = tree.search(bound, u64::MAX)?.expanded;
            if expanded < enough {
                expanded = tree.raise_bound(enough, last.saturating_mul(MOST_GROWTH))?;
            }
            last = expanded.max(enough);
        }
        tree.verdict()
    }
}

/// What one depth-first search did.
struct Probe {
    expanded: u64,
    /// If it ran over its budget: the highest total that it had expanded by then.
    over_budget_at: Option<u64>,
}

struct Tree<'a, 'b, S: StateSpace, M, H> {
    context: &'b Context<'a, S, M>,
    heuristic: &'b H,
    meter: Meter<'a>,
    side_search: SideSearch<'a>,
    /// The least total that is not yet fully searched, or `None` once the search is over.
    lower_bound: Option<u64>,
    best: Option<Solution<S::Move>>,
    /// The least total of a node that the depth limit kept from being expanded.
    cheapest_cut: Option<u64>,
}

impl<S: StateSpace, M: Mode<S>, H: Heuristic<S>> Tree<'_, '_, S, M, H> {
    /// Looks for a bound under which from `enough` to `budget` nodes are expanded. Returns how many
    /// its last search expanded.
    fn raise_bound(&mut self, enough: u64, budget: u64) -> Result<u64, StopReason> {
        let mut too_high = None::<u64>;
        let mut step = 1_u64;
        let mut expanded = 0;
        while let Some(low) = self.lower_bound {
            let bound = match too_high {
                None => low.saturating_add(step),
                Some(high) if low < high => low.midpoint(high),
                Some(_) => break,
            };
            step = step.saturating_mul(2);
            let probe = self.search(bound, budget)?;
            expanded = probe.expanded;
            match probe.over_budget_at {
                Some(total) => too_high = Some(total),
                None if expanded >= enough => break,
                None => {}
            }
        }
        Ok(expanded)
    }

    /// Searches every node whose total is at most `bound` and could beat the best solution. If it
    /// keeps to `budget`, it raises the lower bound.
    fn search(&mut self, bound: u64, budget: u64) -> Result<Probe, StopReason> {
        let context = self.context;
        let proven = self.lower_bound.unwrap_or(0);
        context.prove(proven.min(self.cheapest_cut.unwrap_or(u64::MAX)));
        if context.is_past_depth_limit(proven) {
            self.lower_bound = None;
            self.cheapest_cut = least(self.cheapest_cut, proven);
            return Ok(Probe { expanded: 0, over_budget_at: None });
        }
        let mut walk = Walk::new(context, bound);
        let mut highest = 0;
        let mut expanded = 0_u64;
        for (start, state) in context.starts().enumerate() {
            let root = context.root(self.heuristic, state);
            if root.estimate != NO_SOLUTION {
                walk.push(context.space(), root)?;
            }
            while let Some(node) = walk.pop(context.space()) {
                let total = node.total();
                if self.best.as_ref().is_some_and(|best| best.cost <= total) {
                    continue;
                }

                if !walk.enter(context.space(), &node)? {
                    continue;
                }
                if context.space().is_goal(&node.state) {
                    self.keep_solution(start, walk.moves.clone(), node.cost);
                    if node.cost <= proven {
                        self.lower_bound = None;
                        return Ok(Probe { expanded, over_budget_at: None });
                    }
                    continue;
                }
                if self.meter.depth_limit() == Some(node.depth) {
                    // With unit costs, the move that is still needed costs one.
                    let least_cost = total.max(node.cost + u64::from(context.has_unit_costs()));
                    self.cheapest_cut = least(self.cheapest_cut, least_cost);
                    continue;
                }
                highest = highest.max(total);
                if expanded == budget {
                    return Ok(Probe { expanded, over_budget_at: Some(highest) });
                }
                expanded += 1;
                self.expand(&node, &mut walk)?;
                if expanded.is_multiple_of(TURN) && self.side_search.proves_unsolvable(TURN)? {
                    return Ok(self.end_as_unsolvable(expanded));
                }
            }
        }
        self.lower_bound =
            walk.next_bound.filter(|&next| self.best.as_ref().is_none_or(|best| next < best.cost));
        if self.lower_bound.is_some() && self.side_search.proves_unsolvable(expanded % TURN)? {
            return Ok(self.end_as_unsolvable(expanded));
        }
        Ok(Probe { expanded, over_budget_at: None })
    }

    /// Stacks the children of `node`, with the first in move order on top.
    fn expand(&mut self, node: &TreeNode<S, H>, walk: &mut Walk<S, H>) -> Result<(), StopReason> {
        self.meter.expand()?;
        let space = self.context.space();
        let below = walk.stack.len();
        let mut pushed = Ok(());
        let generated = self.context.children(self.heuristic, node, |child| {
            if pushed.is_ok() {
                pushed = walk.push(space, child);
            }
        });
        self.meter.generated(generated);
        walk.stack[below..].reverse();
        pushed
    }

    fn keep_solution(&mut self, start: usize, moves: Vec<S::Move>, cost: u64) {
        let mut solution = Solution::new(moves, cost, false);
        solution.start = start;
        self.context.improve(solution.clone());
        self.best = Some(solution);
    }

    fn end_as_unsolvable(&mut self, expanded: u64) -> Probe {
        self.lower_bound = None;
        self.cheapest_cut = None;
        Probe { expanded, over_budget_at: None }
    }

    fn verdict(self) -> Result<Verdict<S::Move>, StopReason> {
        match (self.best, self.cheapest_cut) {
            (Some(mut best), cut) => {
                best.optimal = cut.is_none_or(|cut| best.cost <= cut);
                Ok(Verdict::Solved(best))
            }
            (None, Some(cut)) => {
                self.context.prove(cut);
                Err(StopReason::Depth)
            }
            (None, None) => Ok(Verdict::Unsolvable),
        }
    }
}

fn least(known: Option<u64>, other: u64) -> Option<u64> {
    Some(known.map_or(other, |known| known.min(other)))
}

/// The working memory of one depth-first search.
struct Walk<S: StateSpace, H: Heuristic<S>> {
    bound: u64,
    /// The least total that has been over the bound.
    next_bound: Option<u64>,
    /// The nodes still to be visited, the next on top.
    stack: Vec<TreeNode<S, H>>,
    /// The moves to the current node.
    moves: Vec<S::Move>,
    /// The states on the way there. With unit costs the bound ends every cycle, so none is kept.
    ancestors: Option<IndexSet<S::State, FxBuildHasher>>,
    /// The most that `stacked` has been, which is what is claimed for it.
    claimed: usize,
    /// The heap bytes of the states in the stack.
    stacked: usize,
    /// The longest path that memory is claimed for.
    deepest: usize,
    lease: Lease,
}

impl<S: StateSpace, H: Heuristic<S>> Walk<S, H> {
    fn new(context: &Context<'_, S, impl Mode<S>>, bound: u64) -> Self {
        Self {
            bound,
            next_bound: None,
            stack: Vec::new(),
            moves: Vec::new(),
            ancestors: (!context.has_unit_costs()).then(IndexSet::default),
            claimed: 0,
            stacked: 0,
            deepest: 0,
            lease: context.lease(),
        }
    }

    /// Stacks `node`, unless it is over the bound. Nodes are large, so this must not copy one again.
    #[inline(always)]
    fn push(&mut self, space: &S, node: TreeNode<S, H>) -> Result<(), StopReason> {
        if node.total() > self.bound {
            self.next_bound = least(self.next_bound, node.total());
            return Ok(());
        }
        self.stacked += heap_bytes(space, &node);
        if self.stacked > self.claimed {
            self.lease.grow(self.stacked - self.claimed)?;
            self.claimed = self.stacked;
        }
        self.lease.push(&mut self.stack, node)
    }

    fn pop(&mut self, space: &S) -> Option<TreeNode<S, H>> {
        self.stack.pop().inspect(|node| self.stacked -= heap_bytes(space, node))
    }

    /// Makes `node` the end of the path, unless its state is on the path already.
    fn enter(&mut self, space: &S, node: &TreeNode<S, H>) -> Result<bool, StopReason> {
        if node.depth >= self.deepest {
            // A place in the set of ancestors, which doubles as it grows.
            self.lease.grow(
                2 * (size_of::<S::State>() + 3 * size_of::<usize>()) + heap_bytes(space, node),
            )?;
            self.deepest += 1;
        }
        if let Some(ancestors) = &mut self.ancestors {
            while ancestors.len() > node.depth {
                ancestors.pop();
            }
            if !ancestors.insert(node.state.clone()) {
                return Ok(false);
            }
        }
        self.moves.truncate(node.depth.saturating_sub(1));
        if let Some(step) = &node.step {
            self.lease.push(&mut self.moves, step.clone())?;
        }
        Ok(true)
    }
}

/// What a node owns on the heap. Its move may be a copy of its state.
fn heap_bytes<S: StateSpace, H: Heuristic<S>>(space: &S, node: &TreeNode<S, H>) -> usize {
    2 * space.heap_bytes(&node.state)
}

impl<S: StateSpace, M: Mode<S>> Search<'_, S, M> {
    /// Budgeted tree search: the least cost in memory for one path, as [IDA*](Self::idastar) finds
    /// it, but without IDA*'s quadratic time where costs take many values. It runs on one thread.
    ///
    /// ```
    /// let space = tremaux::from_weighted_fn(0_u64, |&n| [(n + 1, 1_000 + n)], |&n| n == 500);
    /// let outcome = tremaux::Search::new(&space).bts(&tremaux::heuristic::Zero);
    /// assert_eq!(outcome.solution().unwrap().cost, 624_750);
    /// assert!(outcome.stats.expanded < 20_000, "IDA* expands 126,250");
    /// ```
    pub fn bts(&self, heuristic: &impl Heuristic<S>) -> Outcome<S::Move> {
        self.solve::<Bts>(heuristic, &[]).expect("no parameter is given")
    }
}
