//! A range of paths, as the stack that a depth-first search would have at its beginning.

use std::cmp::Ordering;

use super::{
    next_bound::NextBound,
    tree::{DynTree, Subtrees, Vertex},
};
use crate::{Lease, StopReason, schedule::PathRange};

/// The most parts that the rest of a range goes back in.
const MOST_PARTS: usize = 32;

/// A range, unfolded along the path to its beginning.
pub(super) struct Unfolded {
    pub(super) subtrees: Subtrees,
    /// One for each root of the subtrees.
    pub(super) places: Vec<Place>,
    _lease: Lease,
}

#[derive(Clone, Copy)]
pub(super) struct Place {
    level: usize,
    index: u32,
    /// Its subtree's size, if all siblings' were the same.
    weight: f64,
}

/// The range may come from a search with a weaker heuristic, and so begin beyond the bound.
pub(super) fn unfold(
    tree: &mut dyn DynTree,
    start: usize,
    range: &PathRange,
    next: &mut NextBound,
) -> Result<Unfolded, StopReason> {
    let mut ancestors = Vec::new();
    let mut roots = Vec::new();
    let mut places = Vec::new();
    let mut lease = tree.monitor().lease();
    let mut parent = Vertex::Start(start);
    let mut indices = Vec::new();
    // The nodes on the way to a later range were counted when they were first expanded.
    let is_metered = range.from == [0];
    let mut nodes = 0;
    let mut weight = 1.0;
    for (level, &first) in range.from.iter().enumerate() {
        indices.clear();
        tree.expand(parent, is_metered, next, &mut indices)?;
        let children = nodes..nodes + indices.len();
        nodes = children.end;
        if level > range.level {
            weight /= children.len() as f64;
        }
        let on_path = indices.iter().position(|&index| index == first);
        let on_path =
            on_path.filter(|_| level + 1 < range.from.len()).map(|at| children.start + at);
        let end = match level.cmp(&range.level) {
            Ordering::Less => 0,
            Ordering::Equal => range.end,
            Ordering::Greater => u32::MAX,
        };
        for (node, &index) in children.zip(&indices).rev() {
            // A closure may list a state twice, and a path could not tell which was meant.
            if (first..end).contains(&index)
                && on_path.is_none_or(|on_path| !tree.have_same_move(on_path, node))
            {
                lease.push(&mut roots, node)?;
                lease.push(&mut places, Place { level, index, weight })?;
            }
        }
        let Some(node) = on_path else { break };
        lease.push(&mut ancestors, node)?;
        parent = Vertex::Node(node);
    }
    ancestors.truncate(places.last().map_or(0, |place: &Place| place.level));
    Ok(Unfolded { subtrees: Subtrees { start, ancestors, roots }, places, _lease: lease })
}

pub(super) fn weight_of(places: &[Place]) -> f64 {
    places.iter().map(|place| place.weight).sum()
}

/// `range` in parts, given the `places` of its roots. Each root of the first `levels` begins one,
/// and gets shares by its weight.
pub(super) fn split(
    range: &PathRange,
    places: &[Place],
    levels: usize,
    share_per_weight: f64,
) -> Vec<PathRange> {
    let mut parts = vec![PathRange { share: 0, ..range.clone() }];
    for (count, &Place { level, index, weight }) in places.iter().rev().enumerate() {
        if count > 0 && level < levels && parts.len() < MOST_PARTS {
            let last = parts.len() - 1;
            parts[last].level = level;
            parts[last].end = index;
            let from = [&range.from[..level], &[index]].concat();
            parts.push(PathRange { from, share: 0, ..*range });
        }
        let last = parts.len() - 1;
        parts[last].share += (weight * share_per_weight) as u64;
    }
    parts
}
