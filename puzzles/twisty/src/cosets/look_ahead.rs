//! Decides whether a cube can be solved in so many turns.
//!
//! Only the verdict matters, and not which solution comes first. So many cubes are expanded together,
//! and all their children read one table entry before any reads a second. Most are dropped after one
//! or two of their six. Each step of a look-up has a short loop of its own, in which the processor
//! works on many children at once, and their cache misses overlap.

use tremaux::{Meter, StopReason};

use super::{
    classes::Class,
    coordinates::Coordinates,
    coset::Coset,
    cubies::Cubies,
    layout::{Address, Layout},
    node::{Node, OTHER, OWN, Probed, lower_bound},
    table::{CosetTable, Entries},
    turns::{TurnSet, Turns, axis_of},
};
use crate::cube::numbering::{AXES, TURNS};

/// The most cubes that are expanded together.
const BATCH: usize = 32;
/// Near a subgroup the table rules out little. The search then gives up after so many nodes, and
/// leaves it to IDA*, which can share the work among threads and save it.
const MOST_NODES: u64 = 1 << 17;

/// A prefetch that misses the TLB holds up what follows it, so several go in a row and wait together.
const PREFETCHED_TOGETHER: usize = 16;

/// A child, while the cosets of the side that has turned are looked up.
#[derive(Clone, Copy, Default)]
struct Child {
    /// Its parent's place in the batch.
    parent: u8,
    turn: u8,
    turns_left: u8,
    /// These two are in the order of the parent's axes.
    distances: [u8; AXES],
    cosets: [Coset; AXES],
    /// Of the look-up that is under way.
    class: Class,
    address: Address,
}

/// A child that those have not ruled out, while the other side's are looked up.
#[derive(Clone, Default)]
struct Survivor {
    parent: u8,
    turn: u8,
    probed: Probed,
    /// For the two axes after the turn's own.
    addresses: [Address; 2],
}

/// True only if no `bound` turns or fewer solve `cube`, beginning with one of `first_turns`.
pub(super) fn rules_out(
    table: &CosetTable,
    turns: &Turns,
    cube: Cubies,
    first_turns: TurnSet,
    bound: u8,
    meter: &mut Meter<'_>,
) -> Result<bool, StopReason> {
    let root = Probed::new(table, cube);
    if cube == Cubies::SOLVED || root.lower_bound() > bound {
        return Ok(cube != Cubies::SOLVED);
    }
    let layout = &table.layout;
    let mut stack = vec![root.node([first_turns, turns.all], false, bound)];
    let mut parents = Vec::with_capacity(BATCH);
    let mut children = Vec::with_capacity(BATCH * TURNS);
    let mut survivors = Vec::new();
    // A run that is resumed again and again under a small node limit must still get on.
    let most_nodes = meter.nodes_left().map_or(MOST_NODES, |left| MOST_NODES.min(left / 2));
    let mut nodes = 0;
    while nodes < most_nodes {
        if stack.is_empty() {
            return Ok(true);
        }
        parents.clear();
        parents.extend(stack.drain(stack.len().saturating_sub(BATCH)..));
        parents.iter().try_for_each(|_| meter.expand())?;
        nodes += parents.len() as u64;
        list_children(&parents, &mut children);
        meter.generated(children.len() as u64);

        for rank in 0..AXES {
            turn_cosets(layout.coordinates, &parents, &mut children, rank);
            locate(layout, table.entries(), &mut children, rank);
            let kept = keep_within_bound(table.entries(), &mut children, rank);
            children.truncate(kept);
        }
        list_survivors(layout, table.entries(), &parents, &children, &mut survivors);
        let is_solved =
            stack_unless_solved(table.entries(), turns, &parents, &mut survivors, &mut stack);
        if is_solved {
            return Ok(false);
        }
    }
    Ok(false)
}

#[inline(never)]
fn list_children(parents: &[Node], children: &mut Vec<Child>) {
    children.clear();
    for (parent, node) in (0..).zip(parents) {
        let turns_left = node.turns_left - 1;
        let mut to_try = node.to_try;
        while to_try != 0 {
            let turn = to_try.trailing_zeros() as u8;
            children.push(Child { parent, turn, turns_left, ..Child::default() });
            to_try &= to_try - 1;
        }
    }
}

/// Makes each child's coset about its parent's axis of this `rank`, and finds its class.
#[inline(never)]
fn turn_cosets(coordinates: &Coordinates, parents: &[Node], children: &mut [Child], rank: usize) {
    for child in &mut *children {
        let parent = &parents[usize::from(child.parent)];
        let axis = parent.axes[rank].into();
        child.cosets[rank] = coordinates.turned(&parent.cosets[rank], axis, child.turn.into());
    }
    for child in children {
        child.class = coordinates.classes.of(&child.cosets[rank].corners);
    }
}

/// Finds where each child's entry is, and starts to load it.
#[inline(never)]
fn locate(layout: &Layout, entries: Entries<'_>, children: &mut [Child], rank: usize) {
    for children in children.chunks_mut(PREFETCHED_TOGETHER) {
        for child in &mut *children {
            child.address = layout.address_in(child.class, &child.cosets[rank].edges);
        }
        for child in children {
            entries.prefetch(child.address);
        }
    }
}

/// Reads each child's entry, and moves those that are within the bound to the front. Returns how
/// many they are. No branch depends on that, since it is hard to predict.
#[inline(never)]
fn keep_within_bound(entries: Entries<'_>, children: &mut [Child], rank: usize) -> usize {
    for child in &mut *children {
        child.distances[rank] = entries.distance_beyond(child.address, child.turns_left);
    }
    let mut kept = 0;
    for index in 0..children.len() {
        let child = &children[index];
        let is_kept = match rank == AXES - 1 {
            true => lower_bound(child.distances) <= child.turns_left,
            false => child.distances[rank] <= child.turns_left,
        };
        children[kept] = children[index];
        kept += usize::from(is_kept);
    }
    kept
}

/// The other side's cosets cannot be turned by table, so only now is a child's cube made.
#[inline(never)]
fn list_survivors(
    layout: &Layout,
    entries: Entries<'_>,
    parents: &[Node],
    children: &[Child],
    survivors: &mut Vec<Survivor>,
) {
    let coordinates = layout.coordinates;
    // Each is filled in where it lies. To copy one that has just been written would stall.
    survivors.resize(children.len(), Survivor::default());
    for (child, survivor) in children.iter().zip(&mut *survivors) {
        let parent = &parents[usize::from(child.parent)];
        survivor.parent = child.parent;
        survivor.turn = child.turn;
        let probed = &mut survivor.probed;
        for (rank, axis) in parent.axes.into_iter().enumerate() {
            probed.cosets[OWN][usize::from(axis)] = child.cosets[rank];
            probed.distances[OWN][usize::from(axis)] = child.distances[rank];
        }
        // The distance about the turn's own axis stays. The other two are read again.
        probed.distances[OTHER] = parent.other_distances;
        probed.cubies = parent.cubies;
        probed.cubies.turn(&coordinates.turns[usize::from(child.turn)]);
    }
    for Survivor { probed, .. } in &mut *survivors {
        probed.cosets[OTHER] = coordinates.projection.cosets(&probed.cubies, true);
    }
    for survivor in &mut *survivors {
        for (address, axis) in survivor.addresses.iter_mut().zip(changed_axes(survivor.turn)) {
            *address = layout.address(&survivor.probed.cosets[OTHER][axis]);
        }
    }

    for survivor in survivors {
        survivor.addresses.iter().for_each(|&address| entries.prefetch(address));
    }
}

/// The axes about which a turn changes the other side's coset.
#[inline(always)]
fn changed_axes(turn: u8) -> [usize; 2] {
    [[1, 2], [0, 2], [0, 1]][axis_of(turn.into())]
}

/// Stacks the survivors that are within the bound. Returns true at one that is solved.
#[inline(never)]
fn stack_unless_solved(
    entries: Entries<'_>,
    turns: &Turns,
    parents: &[Node],
    survivors: &mut [Survivor],
    stack: &mut Vec<Node>,
) -> bool {
    for Survivor { parent, turn, probed, addresses } in &mut *survivors {
        let turns_left = parents[usize::from(*parent)].turns_left - 1;
        for (&address, axis) in addresses.iter().zip(changed_axes(*turn)) {
            probed.distances[OTHER][axis] = entries.distance_beyond(address, turns_left);
        }
    }
    for Survivor { parent, turn, probed, .. } in survivors {
        let parent = &parents[usize::from(*parent)];
        let turns_left = parent.turns_left - 1;
        match probed.lower_bound() {
            0 => return true,
            bound if bound > turns_left => {}
            _ => {
                let allowed = [turns.after((*turn).into(), parent.is_inverse), parent.other_turns];
                stack.push(probed.node(allowed, parent.is_inverse, turns_left));
            }
        }
    }
    false
}
