//! The laws of the opt-in traits. The builder stores each test where the trait's bound is known.

use super::{
    Law,
    report::{Tested, ensure},
    sample::{show, successors, word},
    trial::Trial,
};
use crate::{Backward, InPlace, Packed, Ranked, plugin::Notation};

type Test<S> = fn(&Trial<'_, S>) -> Tested;

/// The tests for what an instance has opted in to.
pub(crate) struct OptIns<S: Notation>(Vec<(Law, Test<S>)>);

impl<S: Notation> OptIns<S> {
    pub(crate) fn new() -> Self {
        Self(Vec::new())
    }

    pub(crate) fn packed(&mut self)
    where
        S: Packed,
    {
        self.0.push((Law::Pack, pack));
    }

    pub(crate) fn ranked(&mut self)
    where
        S: Ranked,
    {
        self.0.push((Law::Rank, rank));
    }

    pub(crate) fn in_place(&mut self)
    where
        S: InPlace,
    {
        self.0.extend([(Law::InPlace, in_place as Test<S>), (Law::Undo, undo)]);
    }

    pub(crate) fn backward(&mut self)
    where
        S: Backward,
    {
        self.0.extend([(Law::Predecessors, predecessors as Test<S>), (Law::Goals, goals)]);
    }

    pub(super) fn test(&self, trial: &mut Trial<'_, S>) {
        self.0.iter().for_each(|&(law, test)| trial.test(law, test));
    }
}

fn each_state<S: Notation>(
    trial: &Trial<'_, S>,
    test: fn(&S, &S::State) -> Result<(), String>,
) -> Tested {
    trial.each(&mut |node| test(trial.sample.space, &trial.sample.states[node]))
}

fn pack<S: Notation + Packed>(trial: &Trial<'_, S>) -> Tested {
    each_state(trial, |space, state| {
        // Tables hold canonical forms, which need not be reachable.
        [state, &space.canonicalize(state.clone())].into_iter().try_for_each(|state| {
            let (key, back) = (space.pack(state), space.unpack(space.pack(state)));
            ensure(back == *state && space.pack(&back) == key, || {
                format!(
                    "{} packs to {key:?}, which unpacks to {}",
                    show(space, state),
                    show(space, &back)
                )
            })
        })
    })
}

fn rank<S: Notation + Ranked>(trial: &Trial<'_, S>) -> Tested {
    if trial.sample.space.rank_count().is_none() {
        return Ok(None);
    }
    each_state(trial, |space, state| {
        let (rank, count) = (space.rank(state), space.rank_count().unwrap_or(0));
        ensure(rank < count, || format!("its rank is {rank}, but there are only {count}"))?;
        let back = space.unrank(rank);
        ensure(back == *state, || format!("its rank, {rank}, unranks to {}", show(space, &back)))
    })
}

fn in_place<S: Notation + InPlace>(trial: &Trial<'_, S>) -> Tested {
    let (sample, space) = (&trial.sample, trial.sample.space);
    trial.each(&mut |node| {
        let mut moves = Vec::new();
        space.moves(&sample.states[node], |step| moves.push(step));
        ensure(moves == sample.moves[node], || "`moves` and `successors` differ".to_owned())?;
        sample.out_of(node).try_for_each(|(step, to)| {
            let mut state = sample.states[node].clone();
            space.apply(&mut state, step);
            ensure(state == sample.states[to], || {
                let (got, due) = (show(space, &state), show(space, &sample.states[to]));
                format!("applying `{}` gives {got}, not {due}", word(space, step))
            })
        })
    })
}

fn undo<S: Notation + InPlace>(trial: &Trial<'_, S>) -> Tested {
    let (sample, space) = (&trial.sample, trial.sample.space);
    trial.each(&mut |node| {
        // One state for all the moves, as in a search, so that what `Eq` leaves out shows too.
        let mut state = sample.states[node].clone();
        sample.out_of(node).try_for_each(|(step, _)| {
            let undo = space.apply(&mut state, step);
            space.undo(&mut state, step, undo);
            let mut moves = Vec::new();
            space.moves(&state, |step| moves.push(step));
            let mut before = Vec::new();
            space.moves(&sample.states[node], |step| before.push(step));
            ensure(state == sample.states[node] && moves == before, || {
                format!("undoing `{}` leaves {}", word(space, step), show(space, &state))
            })
        })
    })
}

fn predecessors<S: Notation + Backward>(trial: &Trial<'_, S>) -> Tested {
    let (sample, space) = (&trial.sample, trial.sample.space);
    trial.each(&mut |node| {
        let state = &sample.states[node];
        for (step, child) in sample.until_stopped(successors(space, state)) {
            let mut is_listed = false;
            space
                .predecessors(&child, |back, parent| is_listed |= back == step && parent == *state);
            ensure(is_listed, || {
                let (step, child) = (word(space, &step), show(space, &child));
                format!("`{step}` leads to {child}, whose predecessors lack that move from here")
            })?;
        }
        let mut parents = Vec::new();
        space.predecessors(state, |step, parent| parents.push((step, parent)));
        sample.until_stopped(parents).try_for_each(|(step, parent)| {
            let mut is_real = false;
            space.successors(&parent, |next, child| is_real |= next == step && child == *state);
            ensure(is_real, || {
                let (step, parent) = (word(space, &step), show(space, &parent));
                format!("{parent} is listed as a predecessor, but `{step}` does not lead from it to here")
            })
        })
    })
}

fn goals<S: Notation + Backward>(trial: &Trial<'_, S>) -> Tested {
    let (sample, space) = (&trial.sample, trial.sample.space);
    let (mut is_listed, mut stray) = (vec![false; sample.states.len()], None);
    space.goals(|goal| {
        if let Some(node) = sample.states.get_index_of(&goal) {
            is_listed[node] = true;
        }
        if stray.is_none() && !space.is_goal(&goal) {
            stray = Some(goal);
        }
    });
    if let Some(stray) = stray {
        return Err(format!("{} is listed as a goal, but is not one", show(space, &stray)));
    }
    let missed =
        (0..is_listed.len()).find(|&node| sample.graph.nodes[node].is_goal && !is_listed[node]);
    trial.unless(missed.map(|node| (node, "this goal is not listed".to_owned())))
}
