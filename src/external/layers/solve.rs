//! A shortest solution. Layers hold bare keys, so the path is reconstructed afterward, by looking
//! in each layer for a parent.

use super::expand::{FirstHit, Layers, earlier, first_of};
use crate::{
    Packed, Shape, StopReason, Verdict,
    external::{
        backend::BucketSet,
        buckets::keys_in,
        halt::Halt,
        in_memory::MemoryBackend,
        peers::{Process, SingleProcess},
    },
    search::{BROKEN_PROMISE, Problem},
    space::has_unit_costs,
};

pub(crate) fn solve<S: Packed + Sync>(problem: Problem<'_, S>) -> Verdict<S::Move> {
    let backend = MemoryBackend::new(problem.monitor);
    let mut layers = Layers::new(problem, &backend, Process::SINGLE, true);
    let mut search = || -> Result<Verdict<S::Move>, Halt> {
        while !layers.history.is_complete() {
            if layers.history.sizes.len() > problem.monitor.depth_limit() {
                return Err(StopReason::Depth.into());
            }
            if let Some(parent) =
                layers.advance(&SingleProcess, |state| problem.space.is_goal(state))?
            {
                return layers.reconstruct(parent);
            }
        }
        Ok(Verdict::Unsolvable)
    };
    search().unwrap_or_else(|halt| {
        problem.stopped_before(layers.history.sizes.len().max(1), halt.in_memory())
    })
}

impl<S: Packed + Sync> Layers<'_, S> {
    /// The solution through `last`, a key of the newest layer that has a goal as a successor.
    fn reconstruct(&mut self, last: S::Key) -> Result<Verdict<S::Move>, Halt> {
        let (problem, space) = (self.problem, self.problem.space);
        let mut path = Vec::new();
        problem.canonical_children(&space.unpack(last), |child| {
            if path.is_empty() && space.is_goal(&child) {
                path.push(space.pack(&child));
            }
        });
        let mut key = last;
        for layer in self.history.bucket_sets.iter().rev().skip(1) {
            path.push(key);
            let parent = match space.shape() {
                Shape::Undirected => self.neighbour_in(&**layer, key)?,
                _ => self.parent_in(&**layer, key)?,
            };
            key = parent.expect(BROKEN_PROMISE);
        }
        Ok(problem
            .follow(path.into_iter().rev().map(|key| space.unpack(key)), has_unit_costs::<S>()))
    }

    /// Where moves can be taken back, a parent is a successor: one bucket to read for each.
    fn neighbour_in(&self, layer: &dyn BucketSet, key: S::Key) -> Result<Option<S::Key>, Halt> {
        let space = self.problem.space;
        let mut neighbours = Vec::new();
        self.problem
            .canonical_children(&space.unpack(key), |child| neighbours.push(space.pack(&child)));
        for neighbour in neighbours {
            let mut is_there = false;
            layer.read(layer.partition().bucket_of(neighbour), &mut |block| {
                is_there = is_there || keys_in::<S::Key>(block).any(|key| key == neighbour);
                Ok(())
            })?;
            if is_there {
                return Ok(Some(neighbour));
            }
        }
        Ok(None)
    }

    /// Otherwise the layer is expanded again, storing nothing, as far as the first parent.
    fn parent_in(&self, layer: &dyn BucketSet, child: S::Key) -> Result<Option<S::Key>, Halt> {
        let (problem, space) = (self.problem, self.problem.space);
        let buckets = FirstHit::new(0..layer.partition().buckets());
        let hits =
            self.history.plan.in_parallel(self.history.threads(layer.partition()), &|| {
                let mut tested = 0_u64;
                buckets.scan(layer, |key, hit| {
                    problem.canonical_children(&space.unpack(key), |state| {
                        if space.pack(&state) == child {
                            *hit = earlier(*hit, key);
                        }
                    });
                    // These are not new expansions, so only the clock and cancellation apply.
                    tested += 1;
                    if tested.is_multiple_of(256) {
                        problem.monitor.check()?;
                    }
                    Ok(())
                })
            })?;
        Ok(first_of(hits))
    }
}
