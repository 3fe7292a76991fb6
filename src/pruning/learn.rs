//! Learns an automaton, after Taylor and Korf (1993). Sequences of moves are tried shortest first,
//! and in move order, from a state of each context. One that reaches the same state as an earlier
//! one is forbidden, unless it is cheaper. So the first of equal solutions always survives.
//!
//! The sequences form a trie. Each links to its suffix, the same without its first move, which
//! makes the trie an Aho-Corasick automaton for the forbidden ones.

use std::ops::Range;

use super::{Automaton, automaton::FORBIDDEN};
use crate::{
    StateSpace, StopReason,
    heuristic::{Spec, Tables},
    run::{Lease, Monitor},
    space::cost_of,
    store::HashedTable,
};

/// The numbers of sequences that are tried on demand. The least is too cheap to keep in a file.
const SIZES: [usize; 4] = [1 << 21, 1 << 18, 1 << 15, 1 << 10];
const WORK_PER_SEQUENCE: u64 = 24;
/// No such sequence.
const NONE: u32 = u32::MAX;

/// A space whose redundant sequences the engine can learn, with [`Tables::automaton`].
///
/// Every move has a [label](StateSpace::move_label), and the moves out of a state have different
/// ones. Which sequences of labels are legal, their order and costs, and which of them lead to the
/// same state must depend on nothing but the [context](StateSpace::move_context) of the state
/// that they start from.
pub trait Learnable: StateSpace {
    /// Calls `emit` with one state for each context. No two sequences may lead from it to the same
    /// state unless they do from every state, so make all of its pieces distinct.
    fn representatives(&self, emit: impl FnMut(Self::State));

    /// The longest sequences that are worth learning. Longer ones prune more, and make a larger
    /// automaton, which is slower once it outgrows the cache.
    fn longest_sequence(&self) -> usize;

    /// Names the automaton in the cache. It must change with the moves, their labels and order.
    fn automaton_key(&self) -> String;
}

impl Tables {
    /// The automaton for `space`, learned from as many sequences as are [worth the time](Self::afford).
    /// However many that is, iterative deepening finds the solution that it does without pruning.
    ///
    /// # Errors
    /// If a limit stops the learning.
    pub fn automaton<S: Learnable>(&self, space: &S) -> Result<Automaton, StopReason> {
        let name = format!("{} {}", space.longest_sequence(), space.automaton_key());
        let spec = |size: usize| Spec {
            key: Some(format!("automaton v1 {size} {name}")),
            bytes: 0..=usize::MAX,
            scratch: size * (2 * size_of::<S::State>() + 128),
            work: size as u64 * WORK_PER_SEQUENCE,
            is_cached_on_disk: size > SIZES[3],
        };
        let is_worth_learning = |&size: &usize| {
            spec(size).scratch <= self.memory_limit() / 2 && self.is_worth_making(&[spec(size)])
        };
        let size = SIZES.into_iter().find(is_worth_learning).unwrap_or(SIZES[3]);
        let learn = |monitor: &Monitor<'_>| {
            let mut lease = monitor.lease();
            Trie::grow(space, size, monitor, &mut lease)?.into_table(&mut lease)
        };
        self.table(&spec(size), &learn).map(Automaton::from_table)
    }
}

/// A sequence of moves that is not forbidden.
struct Sequence {
    parent: u32,
    suffix: u32,
    label: u32,
    /// The sequences that are this one and a move more.
    children: Range<u32>,
    /// Whether a forbidden sequence begins with this one.
    is_prefix: bool,
}

#[derive(Default)]
struct Trie {
    /// In order of length.
    sequences: Vec<Sequence>,
    /// For each context, its empty sequence.
    roots: Vec<u32>,
}

impl Trie {
    /// Adds whole layers, at least two, while they are likely to stay within `size` sequences.
    fn grow<S: Learnable>(
        space: &S,
        size: usize,
        monitor: &Monitor<'_>,
        lease: &mut Lease,
    ) -> Result<Self, StopReason> {
        let mut trie = Self::default();
        let mut meter = monitor.meter();
        let mut layer = Vec::new();
        // For each root, the cost and the length of the best sequence to each state.
        let mut best = Vec::new();
        let mut states = Vec::new();
        space.representatives(|state| states.push(state));
        for (root, state) in states.into_iter().enumerate() {
            let context = space.move_context(&state);
            trie.roots.resize(trie.roots.len().max(context + 1), NONE);
            trie.roots[context] = root as u32;
            trie.push(lease, NONE, NONE, 0)?;
            best.push(HashedTable::new(monitor));
            best[root].add(space, state.clone(), (0, 0))?;
            layer.push((state, root, 0_u64));
        }
        let mut children = Vec::new();
        for length in 1..=space.longest_sequence() {
            monitor.reached(length as u64);
            let first = trie.sequences.len() - layer.len();
            let mut next = Vec::new();
            for (parent, (state, root, cost)) in (first..).zip(&layer) {
                meter.expand()?;
                space.successors(state, |step, child| {
                    let cost = cost.saturating_add(cost_of(space, state, &step));
                    children.extend(space.move_label(&step).map(|it| (it as u32, child, cost)));
                });
                let start = trie.sequences.len() as u32;
                for (label, child, cost) in children.drain(..) {
                    let suffix = match trie.sequences[parent].suffix {
                        NONE => trie.roots.get(space.move_context(&child)).copied(),
                        suffix => trie.child(suffix, label),
                    };
                    let Some(suffix) = suffix.filter(|&suffix| suffix != NONE) else { continue };
                    let (index, is_new) = best[*root].add(space, child.clone(), (cost, length))?;
                    let known = best[*root].value_mut(index);
                    if !is_new && (known.0 < cost || *known == (cost, length)) {
                        trie.sequences[parent].is_prefix = true;
                        continue;
                    }
                    *known = (cost, length);
                    trie.push(lease, parent as u32, suffix, label)?;
                    lease.push(&mut next, (child, *root, cost))?;
                }
                trie.sequences[parent].children = start..trie.sequences.len() as u32;
            }
            let likely = next.len().saturating_mul(next.len()) / layer.len().max(1);
            if length >= 2 && trie.sequences.len().saturating_add(likely) > size {
                break;
            }
            layer = next;
        }
        Ok(trie)
    }

    fn push(
        &mut self,
        lease: &mut Lease,
        parent: u32,
        suffix: u32,
        label: u32,
    ) -> Result<(), StopReason> {
        let sequence = Sequence { parent, suffix, label, children: 0..0, is_prefix: false };
        lease.push(&mut self.sequences, sequence)
    }

    fn child(&self, parent: u32, label: u32) -> Option<u32> {
        let mut children = self.sequences[parent as usize].children.clone();
        children.find(|&child| self.sequences[child as usize].label == label)
    }

    /// The automaton's states are the roots and the prefixes of forbidden sequences. Any other
    /// sequence behaves as its suffix does.
    fn into_table(mut self, lease: &mut Lease) -> Result<Vec<u8>, StopReason> {
        let sequences = &mut self.sequences;
        for index in (0..sequences.len()).rev() {
            match sequences[index].parent {
                NONE => sequences[index].is_prefix = true,
                parent => sequences[parent as usize].is_prefix |= sequences[index].is_prefix,
            }
        }
        let mut states = lease.filled(sequences.len(), || 0)?;
        let mut count = 0;
        for (index, sequence) in sequences.iter().enumerate() {
            states[index] =
                if sequence.is_prefix { count } else { states[sequence.suffix as usize] };
            count += u32::from(sequence.is_prefix);
        }
        let moves = sequences.iter().filter(|it| it.parent != NONE);
        let labels = moves.clone().map(|it| it.label as usize + 1).max().unwrap_or(0);
        let mut transitions = lease.filled(count as usize * labels, || FORBIDDEN)?;
        for (sequence, &state) in sequences.iter().zip(&states) {
            if sequences.get(sequence.parent as usize).is_some_and(|parent| parent.is_prefix) {
                let row = states[sequence.parent as usize] as usize * labels;
                transitions[row + sequence.label as usize] = state;
            }
        }
        let start = |&root: &u32| states.get(root as usize).copied().unwrap_or(FORBIDDEN);
        let starts: Vec<_> = self.roots.iter().map(start).collect();
        Ok(super::automaton::minimal(labels, &starts, &transitions))
    }
}
