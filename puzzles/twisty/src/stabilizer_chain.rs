//! Schreier-Sims, in Knuth's form ("Efficient representation of perm groups", 1991). Level `i` is
//! the subgroup that leaves the slots before `i` alone, with one element for each piece and twist
//! that it can bring to slot `i`. A member of the group is a product of one element a level.

use crate::group::Transform;

/// The slots that may be multiplied in making a chain: about a second's work, and ten times what
/// the megaminx takes.
const MOST_WORK: usize = 1 << 29;
/// The slots in all the elements that are kept: 32 MiB.
const MOST_KEPT: usize = 1 << 23;

#[derive(Debug)]
pub(crate) struct StabilizerChain(Vec<Level>);

#[derive(Debug, Default)]
struct Level {
    generators: Vec<Transform>,
    /// Each with its inverse. The identity is left out.
    transversal: Vec<(Transform, Transform)>,
}

enum Task {
    /// Make an element a member of a level.
    Add,
    /// Make sure that a level can bring what an element brings.
    Reach,
}

impl StabilizerChain {
    /// The chain of the group that `generators` generate, unless it is too much work.
    pub(crate) fn new(slots: usize, generators: Vec<Transform>) -> Option<Self> {
        let mut chain = Self((0..slots).map(|_| Level::default()).collect());
        let mut tasks = Vec::from_iter(generators.into_iter().map(|it| (Task::Add, 0, it)));
        let mut products = 0;
        let mut kept = 0;
        while let Some((task, slot, element)) = tasks.pop() {
            let waiting = tasks.len();
            match task {
                Task::Add if chain.sifts(slot, element.clone(), &mut products) => {}
                Task::Add => {
                    let level = &mut chain.0[slot];
                    let reached = level.transversal.iter().map(|(it, _)| element.then(it));
                    tasks
                        .extend(reached.chain([element.clone()]).map(|it| (Task::Reach, slot, it)));
                    level.generators.push(element);
                }
                Task::Reach if !element.moves(slot) => tasks.push((Task::Add, slot + 1, element)),
                Task::Reach => match chain.undoing(slot, &element) {
                    Some(inverse) => tasks.push((Task::Add, slot + 1, inverse.then(&element))),
                    None => {
                        let level = &mut chain.0[slot];
                        let further = level.generators.iter().map(|it| it.then(&element));
                        tasks.extend(further.map(|it| (Task::Reach, slot, it)));
                        let inverse = element.inverse();
                        level.transversal.push((element, inverse));
                        kept += 2;
                    }
                },
            }
            products += 1 + tasks.len() - waiting;
            if products > MOST_WORK / slots || kept + tasks.len() > MOST_KEPT / slots {
                return None;
            }
        }
        Some(chain)
    }

    pub(crate) fn contains(&self, element: Transform) -> bool {
        self.sifts(0, element, &mut 0)
    }

    /// The number of elements, if it fits.
    pub(crate) fn order(&self) -> Option<u128> {
        let mut sizes = self.0.iter().map(|level| level.transversal.len() as u128 + 1);
        sizes.try_fold(1, u128::checked_mul)
    }

    /// The inverse of the level's element that brings to `slot` what `element` brings.
    fn undoing(&self, slot: usize, element: &Transform) -> Option<&Transform> {
        let mut known = self.0[slot].transversal.iter();
        known.find(|(it, _)| it.0[slot] == element.0[slot]).map(|(_, inverse)| inverse)
    }

    /// Whether the levels from `first` on reduce `element` to the identity.
    fn sifts(&self, first: usize, mut element: Transform, products: &mut usize) -> bool {
        for slot in first..self.0.len() {
            if element.moves(slot) {
                let Some(inverse) = self.undoing(slot, &element) else { return false };
                element = inverse.then(&element);
                *products += 1;
            }
        }
        true
    }
}
