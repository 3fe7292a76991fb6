//! Schreier-Sims, in Knuth's form ("Efficient representation of perm groups", 1991). Level `i` is
//! the subgroup that leaves the slots before `i` alone, with one element for each piece and twist
//! that it can bring to slot `i`. A member of the group is a product of one element a level.

use rustc_hash::FxHashSet;
use tremaux::{Lease, StopReason, plugin::Budget};

use crate::group::{Piece, Transform};

/// The slots that may be multiplied in making a chain: about a second's work, and ten times what
/// the megaminx takes.
const MOST_WORK: usize = 1 << 29;
/// For the elements of one chain.
const MOST_BYTES: usize = 48 << 20;
/// For the positions that [`StabilizerChain::reaches`] may try.
const MOST_TRIED_BYTES: usize = 8 << 20;
const TASKS_PER_CHECK: usize = 16;

/// A chain that is made a little at a time. What a time limit interrupts is kept for the next call.
pub(super) struct StabilizerChain {
    levels: Vec<Level>,
    tasks: Vec<Task>,
    /// The elements in `levels`.
    kept: usize,
    products: usize,
    lease: Lease,
    leased_bytes: usize,
    pub(super) is_given_up: bool,
}

#[derive(Default)]
struct Level {
    generators: Vec<Transform>,
    /// The identity is left out.
    transversal: Vec<Representative>,
}

struct Representative {
    element: Transform,
    inverse: Transform,
}

struct Task {
    kind: TaskKind,
    level: usize,
    element: Transform,
}

#[derive(Clone, Copy)]
enum TaskKind {
    /// Make the element a member of the level's group.
    Add,
    /// Make sure that the level can bring to its slot what the element brings.
    Represent,
}

impl StabilizerChain {
    /// The chain of the group that `generators` generate, with none of its work done.
    pub(super) fn new(slots: usize, generators: Vec<Transform>, budget: &Budget) -> Self {
        let task = |element| Task { kind: TaskKind::Add, level: 0, element };
        Self {
            levels: (0..slots).map(|_| Level::default()).collect(),
            tasks: generators.into_iter().map(task).collect(),
            kept: 0,
            products: 0,
            lease: budget.lease(),
            leased_bytes: 0,
            is_given_up: false,
        }
    }

    /// The finished chain, or `None` if it takes too much work or memory.
    pub(super) fn finished(&mut self, budget: &Budget) -> Result<Option<&Self>, StopReason> {
        while let Some(task) = self.tasks.last() {
            let element_bytes = size_of::<Task>() + task.element.bytes();
            budget.check()?;
            for _ in 0..TASKS_PER_CHECK {
                let Some(task) = self.tasks.pop() else { break };
                self.perform(task);
            }
            let bytes = (self.kept + self.tasks.len()) * element_bytes;
            let is_too_much =
                self.products > MOST_WORK / self.levels.len().max(1) || bytes > MOST_BYTES;
            if is_too_much || self.lease_exactly(bytes).is_err() {
                self.is_given_up = true;
                self.levels = Vec::new();
                self.tasks = Vec::new();
                self.lease_exactly(0)?;
            }
        }
        Ok((!self.is_given_up).then_some(self))
    }

    fn lease_exactly(&mut self, bytes: usize) -> Result<(), StopReason> {
        match bytes.checked_sub(self.leased_bytes) {
            Some(more) => self.lease.grow(more)?,
            None => self.lease.shrink(self.leased_bytes - bytes),
        }
        self.leased_bytes = bytes;
        Ok(())
    }

    fn perform(&mut self, Task { kind, level, element }: Task) {
        let waiting = self.tasks.len();
        match kind {
            TaskKind::Add => self.add(level, element),
            TaskKind::Represent => self.represent(level, element),
        }
        self.products += 1 + self.tasks.len() - waiting;
    }

    fn add(&mut self, level: usize, element: Transform) {
        let mut products = 0;
        let is_member = self.sifts(level, element.clone(), &mut products);
        self.products += products;
        if is_member {
            return;
        }
        let task = |element| Task { kind: TaskKind::Represent, level, element };
        let known = self.levels[level].transversal.iter();
        self.tasks.extend(known.map(|known| task(element.then(&known.element))));
        self.tasks.push(task(element.clone()));
        self.levels[level].generators.push(element);
        self.kept += 1;
    }

    fn represent(&mut self, level: usize, element: Transform) {
        let add_below = |element| Task { kind: TaskKind::Add, level: level + 1, element };
        if !element.moves(level) {
            self.tasks.push(add_below(element));
        } else if let Some(inverse) = self.undoing(level, &element) {
            self.tasks.push(add_below(inverse.then(&element)));
        } else {
            let task = |element| Task { kind: TaskKind::Represent, level, element };
            let generators = self.levels[level].generators.iter();
            self.tasks.extend(generators.map(|generator| task(generator.then(&element))));
            let inverse = element.inverse();
            self.levels[level].transversal.push(Representative { element, inverse });
            self.kept += 2;
        }
    }

    pub(super) fn contains(&self, element: Transform) -> bool {
        self.sifts(0, element, &mut 0)
    }

    /// The number of elements, if it fits.
    pub(super) fn order(&self) -> Option<u128> {
        let mut sizes = self.levels.iter().map(|level| level.transversal.len() as u128 + 1);
        sizes.try_fold(1, u128::checked_mul)
    }

    /// Whether some element turns `from` into `to`, or `None` if too many would have to be tried.
    /// Each level fills its slot, and with identical pieces it has several ways to.
    pub(super) fn reaches(
        &self,
        from: &[Piece],
        to: &[Piece],
        budget: &Budget,
    ) -> Result<Option<bool>, StopReason> {
        let mut lease = budget.lease();
        // A position is both in the set and on the stack.
        let bytes_each = 2 * size_of_val(from) + 128;
        let mut tried = FxHashSet::default();
        let mut waiting = vec![(0, from.to_vec())];
        while let Some((slot, position)) = waiting.pop() {
            budget.check()?;
            let Some(level) = self.levels.get(slot) else { return Ok(Some(true)) };
            let elements = level.transversal.iter().map(|known| &known.element);
            let fitting = elements.filter(|element| element.brings(&position, slot) == to[slot]);
            let unchanged = (position[slot] == to[slot]).then(|| position.clone());
            for next in fitting.map(|element| element.apply(&position)).chain(unchanged) {
                if !tried.insert((slot, next.clone())) {
                    continue;
                }
                if tried.len() * bytes_each > MOST_TRIED_BYTES || lease.grow(bytes_each).is_err() {
                    return Ok(None);
                }
                waiting.push((slot + 1, next));
            }
        }
        Ok(Some(false))
    }

    /// The inverse of the level's element that brings to `slot` what `element` brings.
    fn undoing(&self, slot: usize, element: &Transform) -> Option<&Transform> {
        let mut known = self.levels[slot].transversal.iter();
        known.find(|known| known.element.0[slot] == element.0[slot]).map(|known| &known.inverse)
    }

    /// Whether the levels from `first` on reduce `element` to the identity.
    fn sifts(&self, first: usize, mut element: Transform, products: &mut usize) -> bool {
        for slot in first..self.levels.len() {
            if element.moves(slot) {
                let Some(inverse) = self.undoing(slot, &element) else { return false };
                element = inverse.then(&element);
                *products += 1;
            }
        }
        true
    }
}
