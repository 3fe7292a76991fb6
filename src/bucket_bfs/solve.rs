//! A shortest solution. Layers hold bare keys, so the path is reconstructed afterward, by looking
//! in each layer for a parent.

use super::{
    expand::{BucketSearch, FirstHit, Hit, first_of, keep_earlier},
    keyed::Keyed,
};
use crate::{
    Packed, Shape, StopReason, Verdict,
    buckets::{backend::BucketSet, in_memory::MemoryBackend},
    search::{BROKEN_PROMISE, Problem},
    space::has_unit_costs,
    storage::{
        halt::Halt,
        peers::{Process, SingleProcess},
    },
};

/// The keys along a solution, from its goal back to the state after the start.
type Path = Vec<Vec<u8>>;

pub(crate) fn solve<S: Packed + Sync>(problem: Problem<'_, S>) -> Verdict<S::Move> {
    match shortest_path(&problem) {
        Ok(Some(keys)) => {
            let key = |at: usize| bytemuck::pod_read_unaligned(&keys[keys.len() - 1 - at]);
            let path = |at| problem.space.unpack(key(at));
            match problem.moves_along(0, keys.len(), &path, has_unit_costs::<S>()) {
                Ok(solution) => Verdict::Solved(solution),
                Err(reason) => Verdict::Stopped { reason, lower_bound: 0 },
            }
        }
        Ok(None) => Verdict::Unsolvable,
        Err((moves, reason)) => problem.stopped_before(moves, reason),
    }
}

/// A stop comes with the moves that a solution needs at least.
fn shortest_path(space: &dyn Keyed) -> Result<Option<Path>, (usize, StopReason)> {
    let backend = MemoryBackend::new(space.monitor());
    let mut layers = BucketSearch::new(space, &backend, Process::SINGLE, true);
    let mut search = || -> Result<_, Halt> {
        while !layers.history.is_complete() {
            if layers.history.sizes.len() > space.monitor().depth_limit() {
                return Err(StopReason::Depth.into());
            }
            if let Some(parent) = layers.advance(&SingleProcess, true)? {
                return layers.reconstruct(parent).map(Some);
            }
        }
        Ok(None)
    };
    search().map_err(|halt| (layers.history.sizes.len().max(1), halt.in_memory()))
}

impl BucketSearch<'_> {
    /// The solution through `key`, which is in the newest layer and has a goal as a successor.
    fn reconstruct(&self, mut key: Vec<u8>) -> Result<Path, Halt> {
        let goal = self.children(&key).into_iter().find(|child| self.space.is_goal(child));
        let mut path = vec![goal.expect(BROKEN_PROMISE)];
        for layer in self.history.bucket_sets.iter().rev().skip(1) {
            let parent = match self.space.shape(false) {
                Shape::Undirected => self.neighbour_in(&**layer, &key)?,
                _ => self.parent_in(&**layer, &key)?,
            };
            path.push(std::mem::replace(&mut key, parent.expect(BROKEN_PROMISE)));
        }
        Ok(path)
    }

    fn children(&self, key: &[u8]) -> Vec<Vec<u8>> {
        let mut children = Vec::new();
        self.space.children(key, &mut children);
        children.chunks_exact(key.len()).map(<[u8]>::to_vec).collect()
    }

    /// Where moves can be taken back, a parent is a successor: one bucket to read for each.
    fn neighbour_in(&self, layer: &dyn BucketSet, key: &[u8]) -> Result<Hit, Halt> {
        let keys = self.history.plan.keys;
        for neighbour in self.children(key) {
            let mut is_there = false;
            layer.read(layer.partition().bucket_of_hash(keys.hash(&neighbour)), &mut |block| {
                is_there = is_there || keys.contains(block, &neighbour);
                Ok(())
            })?;
            if is_there {
                return Ok(Some(neighbour));
            }
        }
        Ok(None)
    }

    /// Otherwise the layer is expanded again, storing nothing, as far as the first parent.
    fn parent_in(&self, layer: &dyn BucketSet, child: &[u8]) -> Result<Hit, Halt> {
        let space = self.space;
        let plan = self.history.plan;
        let buckets = FirstHit::new(0..layer.partition().buckets());
        let hits = plan.in_parallel(self.history.threads(layer.partition()), &|| {
            let mut children = Vec::new();
            let mut meter = plan.monitor.meter();
            buckets.scan(layer, &mut |block, hit| {
                for key in block.chunks_exact(child.len()) {
                    children.clear();
                    space.children(key, &mut children);
                    if plan.keys.contains(&children, child) {
                        keep_earlier(plan.keys, hit, key);
                    }
                    // These are not new expansions, so only the clock and cancellation apply.
                    meter.tick()?;
                }
                Ok(())
            })
        })?;
        Ok(first_of(plan.keys, &hits))
    }
}
