//! A range of paths, as the stack that a depth-first search would have at its beginning.

use super::iteration::{Iteration, NextBound, Node, Parent};
use crate::{
    StateSpace, StopReason,
    heuristic::Heuristic,
    run::{Lease, PathRange},
    search::BROKEN_PROMISE,
    space::{cost_of, heap_bytes_with_move},
};

/// The most parts that the rest of a range goes back in.
const MOST_PARTS: usize = 32;

/// Children, each with the index of its move in `successors`.
type Numbered<S, Memo> = Vec<(u32, Node<S, Memo>)>;

/// A range, unfolded along the path to its beginning.
pub(super) struct Unfolded<S: StateSpace, Memo> {
    /// The nodes on that path, but for the last.
    pub(super) ancestors: Vec<Node<S, Memo>>,
    /// The roots of its subtrees, with the first last.
    pub(super) roots: Vec<Node<S, Memo>>,
    /// In step with `roots`.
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

impl<S: StateSpace, H: Heuristic<S>, const BY_MOVES: bool> Iteration<'_, S, H, BY_MOVES> {
    /// The range may come from a search with a weaker heuristic, and so begin beyond the bound.
    pub(super) fn unfold(
        &self,
        range: &PathRange,
        next: &mut NextBound,
    ) -> Result<Unfolded<S, H::Memo>, StopReason> {
        let (space, mut lease) = (self.problem.space, self.problem.monitor.lease());
        let (mut ancestors, mut roots, mut places) =
            (Vec::<Node<S, H::Memo>>::new(), Vec::new(), Vec::new());
        let (start, mut weight) = (space.start(), 1.0);
        let (estimate, memo) = self.heuristic.estimate(space, &start);
        let levels = if next.admits(0, estimate, self.bound) { &range.from[..] } else { &[] };
        for (level, &first) in levels.iter().enumerate() {
            let parent = ancestors.last().map_or_else(
                || {
                    let history = self.pruning.start(space, &start);
                    Parent {
                        state: &start,
                        previous: None,
                        memo: &memo,
                        cost: 0,
                        depth: 0,
                        history,
                    }
                },
                Node::as_parent,
            );
            let mut children = self.numbered_children(&parent, next, &mut lease)?;
            if level > range.level {
                weight /= children.len() as f64;
            }
            let is_on_path = |&(index, _): &(u32, _)| index == first && level + 1 < levels.len();
            let on_path = children.iter().position(is_on_path).map(|at| children.remove(at).1);
            let end = if level < range.level {
                0
            } else if level == range.level {
                range.end
            } else {
                u32::MAX
            };
            for (index, node) in children.into_iter().rev() {
                // A closure may list a state twice, and a path could not tell which was meant.
                if (first..end).contains(&index)
                    && on_path.as_ref().is_none_or(|it| it.step != node.step)
                {
                    lease.push(&mut roots, node)?;
                    lease.push(&mut places, Place { level, index, weight })?;
                }
            }
            match on_path {
                Some(node) => lease.push(&mut ancestors, node)?,
                None => break,
            }
        }
        ancestors.truncate(places.last().map_or(0, |place| place.level));
        Ok(Unfolded { ancestors, roots, places, _lease: lease })
    }

    /// The children within the bound.
    fn numbered_children(
        &self,
        parent: &Parent<'_, S, H::Memo>,
        next: &mut NextBound,
        lease: &mut Lease,
    ) -> Result<Numbered<S, H::Memo>, StopReason> {
        let (space, mut children, mut room) = (self.problem.space, Vec::new(), Ok(()));
        self.expand(parent, next, |node| {
            room = room
                .and_then(|()| lease.own(heap_bytes_with_move(space, &node.state)))
                .and_then(|()| lease.push(&mut children, (0, node)));
        });
        let (mut index, mut unnumbered) = (0, children.iter_mut().peekable());
        space.successors(parent.state, |step, _| {
            if let Some(child) = unnumbered.next_if(|child| child.1.step == step) {
                child.0 = index;
            }
            index += 1;
        });
        assert!(unnumbered.next().is_none(), "{BROKEN_PROMISE}");
        room.map(|()| children)
    }
}

/// The path that `moves` take, which is not before `earliest`.
pub(super) fn path_of<S: StateSpace>(space: &S, moves: &[S::Move], earliest: &[u32]) -> Vec<u32> {
    let (mut state, mut path, mut earliest) = (space.start(), Vec::new(), earliest);
    for wanted in moves {
        let (first, mut index, mut found) = (earliest.first().copied().unwrap_or(0), 0, None);
        space.successors(&state, |step, child| {
            if found.is_none() && index >= first && step == *wanted {
                found = Some((index, child));
            }
            index += 1;
        });
        (index, state) = found.expect(BROKEN_PROMISE);
        earliest = if index == first { earliest.get(1..).unwrap_or(&[]) } else { &[] };
        path.push(index);
    }
    path
}

/// The moves of `path` and their cost, if they lead to a goal.
pub(super) fn solution_at<S: StateSpace>(space: &S, path: &[u32]) -> Option<(Vec<S::Move>, u64)> {
    let (mut state, mut moves, mut cost) = (space.start(), Vec::new(), 0_u64);
    for &wanted in path {
        let (mut index, mut found) = (0, None);
        space.successors(&state, |step, child| {
            if index == wanted {
                found = Some((step, child));
            }
            index += 1;
        });
        let (step, child) = found?;
        cost = cost.checked_add(cost_of(space, &state, &step))?;
        moves.push(step);
        state = child;
    }
    space.is_goal(&state).then_some((moves, cost))
}

pub(super) fn weight_of(places: &[Place]) -> f64 {
    places.iter().map(|place| place.weight).sum()
}

/// `range` in parts, given the `places` of its roots. Each root of the first `levels` begins one,
/// and a root's weight is worth `rate` in shares.
pub(super) fn split(
    range: &PathRange,
    places: &[Place],
    levels: usize,
    rate: f64,
) -> Vec<PathRange> {
    let mut parts = vec![PathRange { share: 0, ..range.clone() }];
    for (count, &Place { level, index, weight }) in places.iter().rev().enumerate() {
        if count > 0 && level < levels && parts.len() < MOST_PARTS {
            let last = parts.len() - 1;
            (parts[last].level, parts[last].end) = (level, index);
            let from = [&range.from[..level], &[index]].concat();
            parts.push(PathRange { from, share: 0, ..*range });
        }
        let last = parts.len() - 1;
        parts[last].share += (weight * rate) as u64;
    }
    parts
}
