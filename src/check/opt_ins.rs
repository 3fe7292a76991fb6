//! The laws of the opt-in traits.

use super::{
    Law, inverse,
    report::{Tested, ensure},
    run::CheckRun,
    sample::{show, successors, word},
};
use crate::plugin::{
    erased::{DynBackward, DynInPlace, DynPacked, DynRanked, DynSpace, Erased},
    value::DynState,
};

pub(super) fn test(run: &mut CheckRun<'_>, erased: Erased<'_>) {
    if let Some(packed) = erased.packed {
        run.test(Law::Pack, |run| pack(run, packed));
    }
    if let Some(ranked) = erased.ranked {
        run.test(Law::Rank, |run| rank(run, ranked));
    }
    if let Some(rules) = erased.in_place {
        run.test(Law::InPlace, |run| in_place(run, rules));
        run.test(Law::Undo, |run| undo(run, rules));
    }
    if let Some(backward) = erased.backward {
        run.test(Law::Predecessors, |run| predecessors(run, backward));
        run.test(Law::Goals, |run| goals(run, backward));
        run.test(Law::Inverse, |run| inverse::test(run, backward));
    }
}

fn each_state(
    run: &CheckRun<'_>,
    test: impl Fn(&dyn DynSpace, &DynState) -> Result<(), String>,
) -> Tested {
    run.each(&mut |node| test(run.sample.space, &run.sample.states[node]))
}

fn pack(run: &CheckRun<'_>, packed: &dyn DynPacked) -> Tested {
    each_state(run, |space, state| {
        // Tables hold canonical forms, which need not be reachable.
        [state, &space.canonicalize(state)].into_iter().try_for_each(|state| {
            let (back, has_same_key) = packed.round_trip(state);
            ensure(back == *state && has_same_key, || {
                let key = packed.key_text(state);
                let back = show(space, &back);
                format!("{} packs to {key}, which unpacks to {back}", show(space, state))
            })
        })
    })
}

fn rank(run: &CheckRun<'_>, ranked: &dyn DynRanked) -> Tested {
    let Some(count) = ranked.rank_count() else { return Ok(None) };
    each_state(run, |space, state| {
        let rank = ranked.rank(state);
        ensure(rank < count, || format!("its rank is {rank}, but there are only {count}"))?;
        let back = ranked.unrank(rank);
        ensure(back == *state, || format!("its rank, {rank}, unranks to {}", show(space, &back)))?;
        let children = successors(space, state);
        let mut ranks = Vec::new();
        ranked.successor_ranks(rank, &mut ranks);
        ensure(children.iter().map(|(_, child)| ranked.rank(child)).eq(ranks), || {
            "`successor_ranks` does not give the ranks of its successors".to_owned()
        })?;
        if !ranked.has_reversible_ranks() {
            return Ok(());
        }
        // The next rank may be one that no move reaches.
        leads_back(ranked, rank, count)?;
        leads_back(ranked, (rank + 1) % count, count)
    })
}

/// Whether each successor of `rank` is one of the `count` ranks, and has a move back.
fn leads_back(ranked: &dyn DynRanked, rank: u64, count: u64) -> Result<(), String> {
    let successors = |rank| {
        let mut ranks = Vec::new();
        ranked.successor_ranks(rank, &mut ranks);
        ranks
    };
    successors(rank).into_iter().try_for_each(|next| {
        ensure(next < count && successors(next).contains(&rank), || {
            format!(
                "`has_reversible_ranks` is true, but no move leads from rank {next} back to {rank}"
            )
        })
    })
}

fn in_place(run: &CheckRun<'_>, rules: &dyn DynInPlace) -> Tested {
    let sample = &run.sample;
    let space = run.sample.space;
    run.each(&mut |node| {
        let moves = rules.moves(&sample.states[node]);
        ensure(moves == sample.moves[node], || "`moves` and `successors` differ".to_owned())?;
        sample.out_of(node).try_for_each(|(step, to)| {
            let mut state = sample.states[node].clone();
            rules.apply(&mut state, step);
            ensure(state == sample.states[to], || {
                let got = show(space, &state);
                let due = show(space, &sample.states[to]);
                format!("applying `{}` gives {got}, not {due}", word(space, step))
            })
        })
    })
}

fn undo(run: &CheckRun<'_>, rules: &dyn DynInPlace) -> Tested {
    let sample = &run.sample;
    let space = run.sample.space;
    run.each(&mut |node| {
        // One state for all the moves, as in a search, so that what `Eq` leaves out shows too.
        let mut state = sample.states[node].clone();
        let before = rules.moves(&sample.states[node]);
        sample.until_stopped(&sample.moves[node]).try_for_each(|step| {
            rules.apply_and_undo(&mut state, step);
            ensure(state == sample.states[node] && rules.moves(&state) == before, || {
                format!("undoing `{}` leaves {}", word(space, step), show(space, &state))
            })
        })
    })
}

fn predecessors(run: &CheckRun<'_>, backward: &dyn DynBackward) -> Tested {
    let sample = &run.sample;
    let space = run.sample.space;
    run.each(&mut |node| {
        let state = &sample.states[node];
        for (step, child) in sample.until_stopped(successors(space, state)) {
            let mut is_listed = false;
            backward.predecessors(&child, &mut |back, parent| is_listed |= back == step && parent == *state);
            ensure(is_listed, || {
                let step = word(space, &step);
                let child = show(space, &child);
                format!("`{step}` leads to {child}, whose predecessors lack that move from here")
            })?;
        }
        let mut parents = Vec::new();
        backward.predecessors(state, &mut |step, parent| parents.push((step, parent)));
        sample.until_stopped(parents).try_for_each(|(step, parent)| {
            let mut is_real = false;
            space.successors(&parent, &mut |next, child| is_real |= next == step && child == *state);
            ensure(is_real, || {
                let step = word(space, &step);
                let parent = show(space, &parent);
                format!("{parent} is listed as a predecessor, but `{step}` does not lead from it to here")
            })
        })
    })
}

fn goals(run: &CheckRun<'_>, backward: &dyn DynBackward) -> Tested {
    let sample = &run.sample;
    let space = run.sample.space;
    let mut is_listed = vec![false; sample.states.len()];
    let mut stray = None;
    backward.goals(&mut |goal| {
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
    run.unless(missed.map(|node| (node, "this goal is not listed".to_owned())))
}
