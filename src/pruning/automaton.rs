//! A deterministic finite automaton over move labels, as one table of transitions.

use std::{fmt, hash::Hash, iter, sync::Arc};

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use crate::store::scattered;

/// The transition on a move that is pruned.
pub(super) const FORBIDDEN: u32 = u32::MAX;

type Word = [u8; 4];

/// Says which sequences of moves to try, reading each move as its
/// [label](crate::StateSpace::move_label). It takes the place of
/// [`is_redundant`](crate::StateSpace::is_redundant). Clones share one table.
#[derive(Clone, PartialEq, Eq)]
pub struct Automaton {
    /// Little-endian words: a row for each state, the first state for each context, and the
    /// numbers of contexts and labels. A state is named by where its row begins, and the row holds
    /// the next state for each label. State 0 forbids nothing: an unknown move or context leads there.
    table: Arc<Vec<u8>>,
    labels: usize,
}

impl Automaton {
    /// The automaton that remembers a `T` of the moves so far, beginning with `start`. Given that
    /// and a label below `labels`, `next` returns what to remember, or `None` to prune the move.
    /// Only finitely many values may come up.
    ///
    /// ```
    /// use tremaux::pruning::Automaton;
    ///
    /// // Never the same move three times running.
    /// let automaton = Automaton::new(4, (0, 0), |&(last, times), label| {
    ///     let times = if label == last { times + 1 } else { 1 };
    ///     (times < 3).then_some((label, times))
    /// });
    /// assert!(automaton.allows(0, &[1, 1, 2, 1]) && !automaton.allows(0, &[2, 1, 1, 1]));
    /// ```
    pub fn new<T: Eq + Hash>(
        labels: usize,
        start: T,
        next: impl Fn(&T, usize) -> Option<T>,
    ) -> Self {
        let mut states = IndexSet::from([start]);
        let mut transitions = Vec::new();
        let mut done = 0;
        while done < states.len() {
            for label in 0..labels {
                let target = next(&states[done], label);
                transitions.push(target.map_or(FORBIDDEN, |it| states.insert_full(it).0 as u32));
            }
            done += 1;
        }
        Self::from_table(Arc::new(minimal(labels, &[0], &transitions)))
    }

    /// Whether the moves with these labels survive, from a state in
    /// [`context`](crate::StateSpace::move_context).
    #[must_use]
    pub fn allows(&self, context: usize, labels: &[usize]) -> bool {
        let next = |state, &label: &usize| {
            Some(self.rows().after(state, label)).filter(|&it| it != FORBIDDEN)
        };
        labels.iter().try_fold(self.start(context), next).is_some()
    }

    pub(super) fn from_table(table: Arc<Vec<u8>>) -> Self {
        let labels = table.last_chunk().map_or(0, |&word| u32::from_le_bytes(word));
        Self { table, labels: labels as usize }
    }

    fn words(&self) -> &[Word] {
        self.table.as_chunks().0
    }

    pub(super) fn start(&self, context: usize) -> u32 {
        let [rest @ .., contexts, _] = self.words() else { return 0 };
        let starts = &rest[rest.len().saturating_sub(u32::from_le_bytes(*contexts) as usize)..];
        starts.get(context).map_or(0, |&word| u32::from_le_bytes(word))
    }

    pub(super) fn rows(&self) -> Rows<'_> {
        Rows { words: self.words(), labels: self.labels }
    }
}

/// An automaton's table, with no pointers to follow. The default forbids nothing.
#[derive(Clone, Copy, Default)]
pub(super) struct Rows<'a> {
    words: &'a [Word],
    labels: usize,
}

impl Rows<'_> {
    #[inline(always)]
    pub(super) fn prefetch(self, state: u32) {
        scattered::prefetch(self.words, state as usize);
    }

    /// The states after each of the first `labels`, if the automaton knows that many.
    #[inline(always)]
    pub(super) fn row(self, state: u32, labels: usize) -> Option<impl Iterator<Item = u32>> {
        let row = (labels <= self.labels).then(|| &self.words[state as usize..][..labels])?;
        Some(row.iter().map(|&word| u32::from_le_bytes(word)))
    }

    #[inline(always)]
    pub(super) fn after(self, state: u32, label: usize) -> u32 {
        if label < self.labels { u32::from_le_bytes(self.words[state as usize + label]) } else { 0 }
    }
}

/// The table of an automaton whose states are numbered from 0. States that allow the same sequences
/// are merged, by Moore's algorithm, so that the table stays in the cache.
pub(super) fn minimal(labels: usize, starts: &[u32], transitions: &[u32]) -> Vec<u8> {
    if labels == 0 {
        return Vec::new();
    }
    let mut classes = vec![0; transitions.len() / labels];
    let mut count = 0;
    loop {
        // The first row is left for the state that forbids nothing.
        let name = |&state: &u32| classes.get(state as usize).map(|it| (it + 1) * labels as u32);
        let rows: Vec<_> = transitions.iter().map(|to| name(to).unwrap_or(FORBIDDEN)).collect();
        let mut distinct = IndexSet::with_hasher(FxBuildHasher);
        let refined = rows.chunks(labels).map(|row| distinct.insert_full(row).0 as u32).collect();
        // Classes are numbered as they first appear, so the same count means the same numbers.
        if distinct.len() == count {
            let words = iter::repeat_n(0, labels)
                .chain(distinct.into_iter().flatten().copied())
                .chain(starts.iter().map(|start| name(start).unwrap_or(0)))
                .chain([starts.len() as u32, labels as u32]);
            return words.flat_map(u32::to_le_bytes).collect();
        }
        (classes, count) = (refined, distinct.len());
    }
}

impl fmt::Debug for Automaton {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Automaton").field("bytes", &self.table.len()).finish_non_exhaustive()
    }
}
