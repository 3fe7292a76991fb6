//! The distance from every state of a simpler puzzle to its nearest goal, by Dijkstra's algorithm
//! backward from the goals. Costs are small numbers, so the queue is a list for each distance.

use tremaux::{Lease, StopReason, heuristic::prefetch, plugin::Budget};

/// The distance of a state from which no goal can be reached.
pub(super) const UNREACHED: u16 = u16::MAX;
/// Any greater distance is held as this one, which is still a lower bound.
const FARTHEST: u16 = UNREACHED - 1;
/// The states that are expanded together, so that their cache misses overlap.
const BATCH: usize = 64;
/// The queue is made of blocks of so many states, so that it never needs to be copied.
const BLOCK: usize = 1 << 9;

/// A simpler puzzle, whose states fit a word and are numbered.
pub(super) trait Simplified {
    fn entries(&self) -> usize;

    /// The number of `state`, below [`entries`](Self::entries).
    fn entry(&self, state: u64) -> usize;

    /// Calls `emit` with each goal, maybe more than once, and stops at its first error.
    fn goals(&self, emit: &mut dyn FnMut(u64) -> Result<(), StopReason>) -> Result<(), StopReason>;

    /// Calls `emit` with each parent of `state`, and the cost of the move from it.
    fn parents(&self, state: u64, emit: impl FnMut(u64, u16));
}

/// A path from a state to a goal.
#[derive(Clone, Copy)]
struct Path {
    state: u64,
    entry: u32,
    distance: u16,
}

struct Queue {
    /// For each distance, its blocks. All but the last are full.
    blocks: Vec<Vec<Vec<u64>>>,
    spare: Vec<Vec<u64>>,
    lease: Lease,
}

/// The distance for each entry. `lease` pays for them.
pub(super) fn distances(
    puzzle: &impl Simplified,
    budget: &Budget,
    lease: &mut Lease,
) -> Result<Vec<u16>, StopReason> {
    let mut distances = lease.table(puzzle.entries(), UNREACHED)?;
    let mut queue = Queue { blocks: Vec::new(), spare: Vec::new(), lease: budget.lease() };
    let mut goals = 0_usize;
    puzzle.goals(&mut |state| {
        goals += 1;
        if goals.is_multiple_of(BLOCK) {
            budget.check()?;
        }
        let entry = puzzle.entry(state) as u32;
        queue.relax(&mut distances, Path { state, entry, distance: 0 })
    })?;

    let mut paths = Vec::new();
    let mut distance = 0;
    while usize::from(distance) < queue.blocks.len() {
        let Some(block) = queue.blocks[usize::from(distance)].pop() else {
            distance += 1;
            continue;
        };
        for batch in block.chunks(BATCH) {
            expand(puzzle, batch, distance, &distances, &mut paths);
            if paths.len() > BLOCK * BATCH {
                budget.check()?;
            }
            for &path in &paths {
                queue.relax(&mut distances, path)?;
            }
        }
        budget.check()?;
        queue.spare.push(block);
    }
    Ok(distances)
}

/// Lists the paths that lead through the states of `batch`, which were queued at `distance`.
fn expand(
    puzzle: &impl Simplified,
    batch: &[u64],
    distance: u16,
    distances: &[u16],
    paths: &mut Vec<Path>,
) {
    let mut entries = [0; BATCH];
    for (entry, &state) in entries.iter_mut().zip(batch) {
        *entry = puzzle.entry(state);
        prefetch(distances, *entry);
    }
    paths.clear();
    for (&entry, &state) in entries.iter().zip(batch) {
        // Otherwise it was queued again, and has been expanded.
        if distances[entry] == distance {
            puzzle.parents(
                state,
                #[inline(always)]
                |state, cost| {
                    let entry = puzzle.entry(state);
                    prefetch(distances, entry);
                    let distance = distance.saturating_add(cost).min(FARTHEST);
                    paths.push(Path { state, entry: entry as u32, distance });
                },
            );
        }
    }
}

impl Queue {
    /// Queues the state if `path` is its shortest so far.
    #[inline(always)]
    fn relax(&mut self, distances: &mut [u16], path: Path) -> Result<(), StopReason> {
        let known = &mut distances[path.entry as usize];
        if path.distance >= *known {
            return Ok(());
        }
        *known = path.distance;
        match self.blocks.get_mut(usize::from(path.distance)).and_then(|it| it.last_mut()) {
            Some(block) if block.len() < BLOCK => block.push(path.state),
            _ => self.push_in_new_block(path)?,
        }
        Ok(())
    }

    #[cold]
    fn push_in_new_block(&mut self, path: Path) -> Result<(), StopReason> {
        let distance = usize::from(path.distance);
        while self.blocks.len() <= distance {
            self.lease.push(&mut self.blocks, Vec::new())?;
        }
        let mut block = match self.spare.pop() {
            Some(block) => block,
            None => {
                self.lease.grow(BLOCK * size_of::<u64>() + 4 * size_of::<Vec<u64>>())?;
                Vec::with_capacity(BLOCK)
            }
        };
        block.clear();
        block.push(path.state);
        self.blocks[distance].push(block);
        Ok(())
    }
}
