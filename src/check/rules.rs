//! The laws of [`StateSpace`](crate::StateSpace) itself, state by state.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use super::{
    Law,
    report::{Tested, ensure},
    run::CheckRun,
    sample::{Sample, show, successors, word},
};
use crate::plugin::value::DynState;

/// A table cannot find equal states that hash apart, so this many are compared in pairs.
const PAIRED: usize = 1_000;

pub(super) fn test(run: &mut CheckRun<'_>) {
    run.test(Law::Deterministic, |run| run.each(&mut |node| deterministic(&run.sample, node)));
    run.test(Law::DistinctMoves, |run| run.each(&mut |node| distinct(&run.sample, node)));
    run.test(Law::EqHash, eq_hash);
    run.test(Law::Undoes, undoes);
    run.test(Law::DeadEnds, dead_ends);
    run.test(Law::Unsolvable, |run| match run.sample.space.is_unsolvable() {
        true => run.unless(run.distances[0].map(|cost| (0, reachable(cost)))),
        false => Ok(None),
    });
    run.test(Law::Symmetry, symmetry);
}

fn reachable(cost: u128) -> String {
    format!("a goal can be reached at a cost of {cost}")
}

/// Whether `state` gives what was recorded for `node`, which it equals.
fn acts_as(sample: &Sample<'_>, state: &DynState, node: usize) -> bool {
    let space = sample.space;
    let mut place = 0;
    let mut is_same = true;
    let edges = sample.graph.edges(node);
    space.successors(state, &mut |step, child| {
        is_same &= edges.get(place).is_some_and(|&(to, cost)| {
            step == sample.moves[node][place]
                && child == sample.states[to]
                && cost == space.cost(state, &step)
        });
        place += 1;
    });
    is_same && place == edges.len() && space.is_goal(state) == sample.graph.nodes[node].is_goal
}

fn deterministic(sample: &Sample<'_>, node: usize) -> Result<(), String> {
    let space = sample.space;
    let state = &sample.states[node];
    ensure(node > 0 || space.start() == *state, || "`start` gave another state".to_owned())?;
    ensure(acts_as(sample, state, node), || {
        "asked again, it gave other moves, costs or states, or another order".to_owned()
    })?;
    // A state met by a second path may differ in something that `Eq` leaves out.
    let children = successors(space, state).into_iter().zip(sample.graph.edges(node));
    for (place, ((step, child), &(to, _))) in sample.until_stopped(children.enumerate()) {
        let known = &sample.graph.nodes[to];
        let is_second = known.edges.is_some() && known.parent != Some((node, place));
        ensure(!is_second || acts_as(sample, &child, to), || {
            let step = word(space, &step);
            let twin = show(space, &sample.states[to]);
            format!("`{step}` leads to a state that equals {twin}, but has other moves or goals")
        })?;
    }
    Ok(())
}

fn distinct(sample: &Sample<'_>, node: usize) -> Result<(), String> {
    let moves = &sample.moves[node];
    match sample.until_stopped(0..moves.len()).find(|&place| moves[..place].contains(&moves[place]))
    {
        Some(place) => Err(format!("`{}` is offered twice", word(sample.space, &moves[place]))),
        None => Ok(()),
    }
}

fn eq_hash(run: &CheckRun<'_>) -> Tested {
    let Sample { space, states, .. } = &run.sample;
    let hash = |state: &DynState| FxBuildHasher.hash_one(state);
    let mut by_text = rustc_hash::FxHashMap::default();
    run.each(&mut |node| {
        let state = &states[node];
        let copy = states[node].clone();
        ensure(copy == *state && hash(&copy) == hash(state), || {
            "its copy is unequal, or hashes differently".to_owned()
        })?;
        let text = FxBuildHasher.hash_one(space.state_text(state));
        let earlier = (0..node).take(if node < PAIRED { node } else { 0 });
        match earlier.chain(by_text.insert(text, node)).find(|&other| states[other] == *state) {
            Some(other) => {
                Err(format!("it equals {}, but hashes differently", show(*space, &states[other])))
            }
            None => Ok(()),
        }
    })
}

fn undoes(run: &CheckRun<'_>) -> Tested {
    let sample = &run.sample;
    let space = run.sample.space;
    let mut is_claimed = false;
    let coverage = run.each(&mut |node| {
        for (first, between) in sample.out_of(node) {
            for (second, end) in
                sample.out_of(between).filter(|(next, _)| space.undoes(first, next))
            {
                is_claimed = true;
                ensure(end == node, || {
                    let first = word(space, first);
                    let second = word(space, second);
                    let end = show(space, &sample.states[end]);
                    format!("`{second}` is said to undo `{first}`, but the two lead to {end}")
                })?;
            }
        }
        Ok(())
    })?;
    Ok(coverage.filter(|_| is_claimed))
}

fn dead_ends(run: &CheckRun<'_>) -> Tested {
    let sample = &run.sample;
    let space = run.sample.space;
    let mut is_claimed = false;
    // Not only the expanded states: a goal at the sample's edge can be called a dead end too.
    let fault = sample.until_stopped(sample.states.iter().enumerate()).find_map(|(node, state)| {
        sample.current.set(Some(node));
        let is_dead = space.is_dead_end(state) || space.is_dead_end(&space.canonicalize(state));
        is_claimed |= is_dead;
        let cost = run.distances[node].filter(|_| is_dead)?;
        Some((node, format!("it is called a dead end, but {}", reachable(cost))))
    });
    Ok(run.unless(fault)?.filter(|_| is_claimed))
}

/// If every state matches its canonical form move for move, then by induction the two are equally
/// far from a goal, by equally many paths.
fn symmetry(run: &CheckRun<'_>) -> Tested {
    let sample = &run.sample;
    let space = run.sample.space;
    let mut is_claimed = false;
    let classes = |state: &DynState| -> Vec<_> {
        let class = |(step, child)| (space.cost(state, &step), space.canonicalize(&child));
        sample.until_stopped(successors(space, state)).map(class).collect()
    };
    let keeps_depth = space.symmetry_keeps_depth() && space.shape().is_graded();
    #[expect(clippy::mutable_key_type, reason = "a state's hash never changes")]
    let mut depths = rustc_hash::FxHashMap::default();
    let coverage = run.each(&mut |node| {
        let state = &sample.states[node];
        let form = space.canonicalize(state);
        if keeps_depth {
            let parent = |&node: &usize| sample.graph.nodes[node].parent.map(|(parent, _)| parent);
            let depth = std::iter::successors(parent(&node), parent).count();
            let known = *depths.entry(form.clone()).or_insert(depth);
            ensure(known == depth, || {
                format!("symmetry is said to keep depth, but its class is at {known} and {depth}")
            })?;
        }
        if form == *state {
            return Ok(());
        }
        is_claimed = true;
        let fault = |what: &str| format!("its canonical form {} {what}", show(space, &form));
        ensure(space.canonicalize(&form) == form, || fault("has another canonical form"))?;
        ensure(space.is_goal(&form) == space.is_goal(state), || fault("differs in being a goal"))?;
        let ours = classes(state);
        let mut theirs = classes(&form);
        let is_matched = sample.until_stopped(&ours).all(|class| {
            theirs
                .iter()
                .position(|other| other == class)
                .map(|at| theirs.swap_remove(at))
                .is_some()
        });
        ensure(is_matched && theirs.is_empty() || sample.is_stopped(), || {
            fault("has moves to other classes, or at other costs")
        })
    })?;
    Ok(coverage.filter(|_| is_claimed))
}
