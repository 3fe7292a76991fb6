//! A census in two bits a state. No queue is kept: each layer is found by scanning the bits.

use super::Context;
use crate::{
    Ranked, StopReason,
    run::{ASSUMED_MEMORY, TaskCounter, in_parallel},
    store::TwoBits,
};

const WORDS_PER_TASK: usize = 1 << 10;
/// Successors are looked up this many at a time, so that their cache misses overlap.
const BATCH: usize = 256;

/// Pushes the size of each finished layer, or returns `None` if the bits would not fit.
pub(crate) fn census<S: Ranked + Sync>(
    context: Context<'_, S>,
    sizes: &mut Vec<u64>,
) -> Option<Result<(), StopReason>> {
    let ranks = context.space.rank_count()?;
    let room = match context.monitor.memory_limit() {
        usize::MAX => ASSUMED_MEMORY as u64,
        limit => (limit - limit / 16) as u64,
    };
    (TwoBits::bytes_for(ranks) <= room).then(|| count_layers(context, ranks, sizes))
}

fn count_layers<S: Ranked + Sync>(
    context: Context<'_, S>,
    ranks: u64,
    sizes: &mut Vec<u64>,
) -> Result<(), StopReason> {
    let mut lease = context.monitor.lease();
    let bits = TwoBits::new(&mut lease, ranks)?;
    bits.mark(context.space.rank(&context.space.start()), 0);
    let task_count = bits.words().div_ceil(WORDS_PER_TASK);
    let mut width = 1;
    while width > 0 {
        let depth = sizes.len();
        context.monitor.reached(depth as u64);
        lease.push(sizes, width)?;
        let tasks = TaskCounter::new(0..task_count);
        let threads = context.monitor.threads().min(task_count / 4);
        width = in_parallel(context.monitor, threads, &|| expand(context, &bits, &tasks, depth))?
            .iter()
            .sum();
    }
    Ok(())
}

/// Expands the part of a layer that `tasks` gives this thread. Returns how many states were new.
fn expand<S: Ranked>(
    context: Context<'_, S>,
    bits: &TwoBits,
    tasks: &TaskCounter,
    depth: usize,
) -> Result<u64, StopReason> {
    let (space, mut meter) = (context.space, context.monitor.meter());
    let (mut batch, mut found) = (Vec::new(), 0);
    let mut mark = |batch: &mut Vec<u64>| {
        bits.retain_unseen(batch);
        found += batch.drain(..).filter(|&rank| bits.mark(rank, depth + 1)).count() as u64;
    };
    while let Some(task) = tasks.take() {
        context.monitor.check()?;
        for word in task * WORDS_PER_TASK..bits.words().min((task + 1) * WORDS_PER_TASK) {
            for rank in bits.take(word, depth) {
                meter.expand()?;
                let before = batch.len();
                space.children(&space.unrank(rank), |child| batch.push(space.rank(&child)));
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
