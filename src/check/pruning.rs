//! The law of move pruning: within any number of moves, each state is reached as cheaply with
//! pruning as without.

use indexmap::IndexMap;

use super::{
    Coverage, Law,
    report::{Tested, ensure},
    run::CheckRun,
    sample::{Sample, show},
};
use crate::{
    StopReason,
    plugin::value::DynMove,
    pruning::{Automaton, Pruning},
};

/// Searches are made from this many states, and each stops at about this many nodes.
const SOURCES: usize = 12;
const MOST_NODES: usize = 3_000;
/// The states whose filtered moves are compared with their own.
const MOST_FILTERED: usize = 200;

/// A state, the move that reached it as its state and place, and the automaton's state.
type SearchNode = (usize, Option<(usize, usize)>, u32);

pub(super) fn test(
    run: &mut CheckRun<'_>,
    make: &dyn Fn() -> Option<Result<Automaton, StopReason>>,
) {
    run.test(Law::Pruning, |run| {
        let Ok(automaton) = make().transpose() else { return Ok(Some(Coverage::Skipped)) };
        pruning(run, automaton.as_ref())
    });
}

fn pruning(run: &CheckRun<'_>, automaton: Option<&Automaton>) -> Tested {
    let sample = &run.sample;
    let mut is_claimed = automaton.is_some();
    run.each_of(MOST_FILTERED, &mut |node| {
        for (step, to) in sample.out_of(node) {
            is_claimed |= sample.moves[to].iter().any(|next| sample.space.is_redundant(step, next));
        }
        labels(sample, node)?;
        filters(sample, node)
    })?;
    if !is_claimed {
        return Ok(None);
    }
    run.each_of(SOURCES, &mut |node| compare(sample, Pruning::new(true, automaton), node))
}

/// Whether `successors_where` gives just the moves that are wanted: here, every other one.
fn filters(sample: &Sample<'_>, node: usize) -> Result<(), String> {
    for first in 0..2 {
        let wanted: Vec<_> = sample.out_of(node).skip(first).step_by(2).collect();
        let mut expected = wanted.iter();
        let mut is_same = true;
        let is_wanted = |step: &DynMove| wanted.iter().any(|&(other, _)| other == step);
        sample.space.successors_where(&sample.states[node], &is_wanted, &mut |step, child| {
            is_same &=
                expected.next().is_some_and(|it| *it.0 == step && sample.states[it.1] == child);
        });
        ensure(is_same && expected.next().is_none(), || {
            "`successors_where` does not give the successors that are wanted".to_owned()
        })?;
    }
    Ok(())
}

/// Whether `LABELS`, if there are any, give all the moves in order.
fn labels(sample: &Sample<'_>, node: usize) -> Result<(), String> {
    let Some(labelled) = sample.space.labelled_successors(&sample.states[node]) else {
        return Ok(());
    };
    let found = labelled.iter().map(|it| it.as_ref().map(|(step, child)| (step, child)));
    let expected = sample.out_of(node).map(|(step, to)| Some((step, &sample.states[to])));
    ensure(found.eq(expected) || sample.is_stopped(), || {
        "`labelled_successor` does not give the successors, in the order of their labels".to_owned()
    })
}

/// Searches from `source` with and without pruning, a move at a time, as far as the sample goes.
fn compare(sample: &Sample<'_>, pruning: Pruning<'_>, source: usize) -> Result<(), String> {
    let history = pruning.start(&sample.any_space, &sample.states[source]);
    let mut full = Frontier::new((source, None, 0));
    let mut pruned = Frontier::new((source, None, history));
    for moves in 1.. {
        let is_known = |node: &(SearchNode, u128)| sample.graph.nodes[node.0.0].edges.is_some();
        let are_known = full.layer.iter().chain(&pruned.layer).all(is_known);
        if full.layer.is_empty() || !are_known || pruned.nodes.len() > MOST_NODES {
            break;
        }
        full.advance(sample, |_, _| Some((None, 0)));
        pruned.advance(sample, |(node, arrival, history), place| {
            let previous = arrival.map(|(from, place)| &sample.moves[from][place]);
            let step = &sample.moves[node][place];
            Some((Some((node, place)), pruning.after(&sample.any_space, previous, history, step)?))
        });
        for &((node, ..), _) in &full.layer {
            ensure(pruned.costs.get(&node) == full.costs.get(&node), || {
                let state = show(sample.space, &sample.states[node]);
                let cost = full.costs[&node];
                format!("{state} is {moves} moves on, for {cost}, but every such way is pruned")
            })?;
        }
    }
    Ok(())
}

/// The least costs within so many moves, by rounds of Bellman-Ford.
struct Frontier {
    nodes: IndexMap<SearchNode, u128>,
    /// By state.
    costs: IndexMap<usize, u128>,
    /// The nodes that the last round made cheaper.
    layer: Vec<(SearchNode, u128)>,
}

impl Frontier {
    fn new(start: SearchNode) -> Self {
        Self { nodes: [(start, 0)].into(), costs: [(start.0, 0)].into(), layer: vec![(start, 0)] }
    }

    /// `after` takes a node and a move's place, and gives the rest of the next node if it is kept.
    fn advance(
        &mut self,
        sample: &Sample<'_>,
        after: impl Fn(SearchNode, usize) -> Option<(Option<(usize, usize)>, u32)>,
    ) {
        for (node, cost) in std::mem::take(&mut self.layer) {
            for (place, &(to, price)) in sample.graph.edges(node.0).iter().enumerate() {
                let Some((arrival, history)) = after(node, place) else { continue };
                let next = (to, arrival, history);
                let cost = cost + u128::from(price);
                if self.nodes.get(&next).is_none_or(|&known| cost < known) {
                    self.nodes.insert(next, cost);
                    self.costs.entry(to).and_modify(|it| *it = cost.min(*it)).or_insert(cost);
                    self.layer.push((next, cost));
                }
            }
        }
    }
}
