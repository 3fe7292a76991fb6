//! A census in two bits a state. No queue is kept: each layer is found by scanning the bits.
//!
//! Time and memory still follow the states, and not the ranks. The first states go in a set, so a
//! space that reaches few of its ranks needs no bits. A thin layer lists the words that it is in,
//! so a deep space is not scanned for each layer. Once fewer ranks are unseen than a layer holds, the
//! next is found bottom-up, if the space allows: each unseen rank looks for a neighbour in the layer.

use std::{iter, ops::Range};

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use crate::search::Problem;
use crate::{
    Ranked, StopReason,
    run::{ASSUMED_MEMORY, Lease, TaskCounter, in_parallel},
    store::TwoBits,
};

const WORDS_PER_TASK: usize = 1 << 10;
/// Successors are looked up this many at a time, so that their cache misses overlap.
const BATCH: usize = 256;
/// The bits are made once one rank in this many is reached. The set is then 1/32 of their size.
const RANKS_PER_SET_ENTRY: u64 = 1 << 13;
/// An entry of the set, at its emptiest.
const SET_ENTRY_BYTES: usize = 64;
/// A layer is thin if it has a state for every this many words, or fewer.
const WORDS_PER_THIN_STATE: usize = 128;

/// Pushes the size of each finished layer, or returns `None` if the bits and the space's tables
/// would not fit.
pub(crate) fn census<S: Ranked + Sync>(
    problem: Problem<'_, S>,
    sizes: &mut Vec<u64>,
) -> Option<Result<(), StopReason>> {
    let room = match problem.monitor.memory_limit() {
        usize::MAX => ASSUMED_MEMORY as u64,
        limit => (limit - limit / 16) as u64,
    };
    let mut tables = problem.monitor.lease();
    let prepared = problem.space.prepare_ranks(&mut |bytes, ranks| {
        problem.monitor.check()?;
        if TwoBits::bytes_for(ranks) + bytes as u64 > room {
            return Err(StopReason::Memory);
        }
        tables.shrink(usize::MAX);
        tables.grow(bytes)
    });
    if let Err(reason) = prepared {
        return (reason != StopReason::Memory).then_some(Err(reason));
    }
    let ranks = problem.space.rank_count()?;
    (TwoBits::bytes_for(ranks) <= room).then(|| {
        let mut lease = problem.monitor.lease();
        match count_in_set(problem, ranks, sizes, &mut lease)? {
            Some((bits, found)) => count_in_bits(problem, &bits, ranks, found, sizes, &mut lease),
            None => Ok(()),
        }
    })
}

/// Counts while the states are few. If they outgrow the set, returns them as bits, with the last
/// of `sizes` partly expanded, and how many of the next layer have been found.
fn count_in_set<S: Ranked>(
    problem: Problem<'_, S>,
    ranks: u64,
    sizes: &mut Vec<u64>,
    lease: &mut Lease,
) -> Result<Option<(TwoBits, u64)>, StopReason> {
    let space = problem.space;
    let mut meter = problem.monitor.meter();
    let mut set_lease = lease.sibling();
    let mut seen = IndexSet::<u64, FxBuildHasher>::from_iter([space.rank(&space.start())]);
    let mut layer = 0..1;
    let mut children = Vec::new();
    while !layer.is_empty() {
        let depth = sizes.len();
        problem.monitor.reached(depth as u64);
        lease.push(sizes, layer.len() as u64)?;
        for parent in layer.clone() {
            if seen.len() as u64 > ranks / RANKS_PER_SET_ENTRY {
                let bits = TwoBits::new(lease, ranks, problem.monitor)?;
                // A state that is marked for two layers in a row is done.
                seen[..layer.end].iter().for_each(|&rank| _ = bits.mark(rank, depth));
                let others = seen[..parent].iter().chain(&seen[layer.end..]);
                others.for_each(|&rank| _ = bits.mark(rank, depth + 1));
                return Ok(Some((bits, (seen.len() - layer.end) as u64)));
            }
            meter.expand()?;
            space.successor_ranks(seen[parent], &mut children);
            meter.generated(children.len() as u64);
            children.retain(|rank| !seen.contains(rank));
            set_lease.grow(children.len() * SET_ENTRY_BYTES)?;
            seen.try_reserve(children.len()).or(Err(StopReason::Memory))?;
            seen.extend(children.drain(..));
        }
        layer = layer.end..seen.len();
    }
    Ok(None)
}

/// Goes on from the last of `sizes`, when `found` states of the next layer are marked already.
fn count_in_bits<S: Ranked + Sync>(
    problem: Problem<'_, S>,
    bits: &TwoBits,
    ranks: u64,
    mut found: u64,
    sizes: &mut Vec<u64>,
    lease: &mut Lease,
) -> Result<(), StopReason> {
    let monitor = problem.monitor;
    let task_count = bits.words().div_ceil(WORDS_PER_TASK);
    let thin = bits.words() / WORDS_PER_THIN_STATE;
    let mut listed = Vec::new();
    let mut next = Vec::new();
    let mut unseen = ranks - sizes.iter().sum::<u64>();
    loop {
        let depth = sizes.len() - 1;
        let width = sizes[sizes.len() - 1];
        let tasks = TaskCounter::new(0..task_count);
        let scan = || {
            let first = tasks.take()? * WORDS_PER_TASK;
            Some(first..bits.words().min(first + WORDS_PER_TASK))
        };
        if width <= thin as u64 {
            lease.room(&mut next, thin)?;
            let words: &mut dyn Iterator<Item = _> = match listed.len() as u64 == width {
                true => &mut listed.iter().map(|&word| word..word + 1),
                false => &mut iter::from_fn(scan),
            };
            found += expand(problem, bits, words, depth, &mut next)?;
        } else {
            let is_bottom_up = unseen < width && problem.space.has_reversible_ranks();
            let work = || {
                let words = &mut iter::from_fn(scan);
                match is_bottom_up {
                    true => expand_unseen(problem, bits, ranks, words, depth),
                    false => expand(problem, bits, words, depth, &mut Vec::new()),
                }
            };
            found += in_parallel(monitor, monitor.threads().min(task_count / 4), &work)?
                .iter()
                .sum::<u64>();
        }
        if found == 0 {
            return Ok(());
        }
        unseen -= found;
        monitor.reached(sizes.len() as u64);
        lease.push(sizes, std::mem::take(&mut found))?;
        std::mem::swap(&mut listed, &mut next);
        next.clear();
    }
}

/// Expands the states of layer `depth` that are in `words`, and returns how many states were new.
/// Lists the word of each in `next`, as far as its capacity goes.
fn expand<S: Ranked>(
    problem: Problem<'_, S>,
    bits: &TwoBits,
    words: &mut dyn Iterator<Item = Range<usize>>,
    depth: usize,
    next: &mut Vec<usize>,
) -> Result<u64, StopReason> {
    let space = problem.space;
    let mut meter = problem.monitor.meter();
    let mut batch = Vec::new();
    let mut found = 0;
    let mut mark = |batch: &mut Vec<u64>| {
        bits.retain_unseen(batch);
        batch.retain(|&rank| bits.mark(rank, depth + 1));
        found += batch.len() as u64;
        next.extend(batch.drain(..).take(next.capacity() - next.len()).map(TwoBits::word_of));
    };
    for words in words {
        if words.len() > 1 {
            problem.monitor.check()?;
        }
        for word in words {
            for rank in bits.take(word, depth) {
                meter.expand()?;
                let before = batch.len();
                space.successor_ranks(rank, &mut batch);
                meter.generated((batch.len() - before) as u64);
                if batch.len() >= BATCH {
                    mark(&mut batch);
                }
            }
        }
    }
    mark(&mut batch);
    Ok(found)
}

/// Marks the unseen ranks in `words` that have a neighbour in layer `depth`, and returns how many
/// there were. Those of that layer become done.
fn expand_unseen<S: Ranked>(
    problem: Problem<'_, S>,
    bits: &TwoBits,
    ranks: u64,
    words: &mut dyn Iterator<Item = Range<usize>>,
    depth: usize,
) -> Result<u64, StopReason> {
    let mut meter = problem.monitor.meter();
    let mut neighbours = Vec::new();
    let mut found = 0;
    for words in words {
        problem.monitor.check()?;
        for word in words {
            drop(bits.take(word, depth));
            for rank in bits.unseen(word).take_while(|&rank| rank < ranks) {
                meter.expand()?;
                neighbours.clear();
                problem.space.successor_ranks(rank, &mut neighbours);
                meter.generated(neighbours.len() as u64);
                if neighbours.iter().any(|&neighbour| bits.is_within(neighbour, depth)) {
                    bits.mark(rank, depth + 1);
                    found += 1;
                }
            }
        }
    }
    Ok(found)
}
