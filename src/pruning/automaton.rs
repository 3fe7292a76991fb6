//! A deterministic finite automaton over move labels, as one table of transitions.

use std::{fmt, hash::Hash, sync::Arc};

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

/// The transition on a move that is pruned.
pub(super) const FORBIDDEN: u32 = u32::MAX;

/// Says which sequences of moves to try, reading each move as its
/// [label](crate::StateSpace::move_label). It takes the place of
/// [`is_redundant`](crate::StateSpace::is_redundant). Clones share one table.
#[derive(Clone, PartialEq, Eq)]
pub struct Automaton {
    pub(super) labels: usize,
    /// The first state, for each context.
    pub(super) starts: Arc<[u32]>,
    /// A row for each state, with the next state for each label. State 0 forbids nothing: a move
    /// or a context that the automaton does not know leads there.
    pub(super) transitions: Arc<[u32]>,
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
        let (mut states, mut transitions) = (IndexSet::from([start]), Vec::new());
        let mut done = 0;
        while done < states.len() {
            for label in 0..labels {
                let target = next(&states[done], label);
                transitions.push(target.map_or(FORBIDDEN, |it| states.insert_full(it).0 as u32));
            }
            done += 1;
        }
        Self::minimal(labels, &[0], &transitions)
    }

    /// Whether the moves with these labels survive, from a state in
    /// [`context`](crate::StateSpace::move_context).
    #[must_use]
    pub fn allows(&self, context: usize, labels: &[usize]) -> bool {
        let next = |state, &label: &usize| {
            Some(self.row(state).get(label).copied().unwrap_or(0)).filter(|&it| it != FORBIDDEN)
        };
        labels.iter().try_fold(self.start(context), next).is_some()
    }

    /// Merges the states that allow the same sequences, by Moore's algorithm, so that the table
    /// stays in the cache. `transitions` has no row for the state that forbids nothing.
    pub(super) fn minimal(labels: usize, starts: &[u32], transitions: &[u32]) -> Self {
        if labels == 0 {
            return Self { labels, starts: Arc::new([]), transitions: Arc::new([]) };
        }
        let mut classes = vec![0; transitions.len() / labels];
        let (mut rows, mut count) = (Vec::new(), 0);
        loop {
            let class = |&to: &u32| classes.get(to as usize).map_or(FORBIDDEN, |class| class + 1);
            rows.clear();
            rows.extend(transitions.iter().map(class));
            let mut distinct = IndexSet::with_hasher(FxBuildHasher);
            let refined = rows.chunks(labels).map(|row| distinct.insert_full(row).0 as u32);
            classes = refined.collect();
            // Classes are numbered as they first appear, so the same count means the same numbers.
            if distinct.len() == count {
                let rows = distinct.into_iter().flatten().copied();
                return Self {
                    labels,
                    starts: starts.iter().map(|&start| classes[start as usize] + 1).collect(),
                    transitions: std::iter::repeat_n(0, labels).chain(rows).collect(),
                };
            }
            count = distinct.len();
        }
    }

    pub(super) fn start(&self, context: usize) -> u32 {
        self.starts.get(context).copied().unwrap_or(0)
    }

    #[inline(always)]
    pub(super) fn row(&self, state: u32) -> &[u32] {
        let first = state as usize * self.labels;
        self.transitions.get(first..first + self.labels).unwrap_or_default()
    }
}

impl fmt::Debug for Automaton {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let states = self.transitions.len().checked_div(self.labels).unwrap_or(1);
        f.debug_struct("Automaton").field("states", &states).finish_non_exhaustive()
    }
}
