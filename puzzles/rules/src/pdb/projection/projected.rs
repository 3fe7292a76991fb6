//! The simpler puzzle that has only some of the positions. A rule loses its tests of the others, and
//! a value that it copies from one of them becomes a free choice.

use rustc_hash::FxHashMap;
use tremaux::{Lease, StopReason, plugin::Budget};

use super::task::Task;
use crate::{
    layout::Layout,
    pdb::{
        dijkstra::{Simplified, UNREACHED},
        distances::Size,
    },
    program::{Compiled, Program},
    relation::{Relation, Term},
    rule_set::Description,
};

/// The positions of one table, and what it pays for moves.
#[derive(Clone)]
pub(super) struct Projection {
    /// In rising order.
    pub(super) positions: Vec<u16>,
    /// For each rule that [affects](Task::affecting) them.
    pub(super) costs: Vec<u16>,
}

/// A projection's rules.
pub(super) struct Projected {
    /// Its rules lead backward, and no two are equal.
    description: Description,
    /// For each real rule that affects the positions, the number of the one that stands for it.
    images: Vec<u32>,
    _lease: Lease,
}

/// The same, compiled.
pub(super) struct ProjectedPuzzle<'a> {
    projected: &'a Projected,
    program: Program,
    /// For each byte of a packed state, what each of its values adds to the entry.
    weights: Vec<[u32; 256]>,
}

impl Projected {
    pub(super) fn new(
        task: &Task,
        projection: &Projection,
        budget: &Budget,
    ) -> Result<Self, StopReason> {
        /// For a rule in the map and in the list, beside what it owns.
        const BYTES_PER_RULE: usize = 160;
        let positions = &projection.positions;
        let mut layout = Layout::default();
        positions.iter().for_each(|&position| layout.push(task.sizes()[usize::from(position)]));
        let project = |relation: &Relation| {
            let kept = |term: &Term| {
                let position = positions.binary_search(&term.position).ok()? as u16;
                Some(Term { position, ..*term })
            };
            let terms = relation.terms.iter().filter_map(kept).collect();
            Relation::normalised(&layout.sizes, terms, &relation.variables)
        };

        let mut lease = budget.lease();
        let mut numbers = FxHashMap::default();
        let mut rules = Vec::new();
        let mut costs: Vec<u32> = Vec::new();
        let mut images = Vec::new();
        for (rule, &cost) in task.affecting(positions).into_iter().zip(&projection.costs) {
            let rule = project(task.rule(rule));
            let bytes = 2 * rule.heap_bytes() + BYTES_PER_RULE;
            let number = *numbers.entry(rule).or_insert_with_key(|rule| {
                rules.push(rule.reversed());
                rules.len() - 1
            });
            if number == costs.len() {
                lease.grow(bytes)?;
                costs.push(u32::MAX);
            }
            costs[number] = costs[number].min(cost.into());
            lease.push(&mut images, number as u32)?;
        }
        budget.check()?;
        numbers.clear();
        let mut goals = Vec::new();
        for goal in task.goals().map(project) {
            if numbers.insert(goal.clone(), 0).is_none() {
                lease.grow(2 * goal.heap_bytes() + BYTES_PER_RULE)?;
                goals.push(goal);
            }
        }
        budget.check()?;
        Ok(Self { description: Description { layout, rules, costs, goals }, images, _lease: lease })
    }

    /// Names its table by what its rules do.
    pub(super) fn name(&self) -> String {
        format!("projection {:032x}", self.description.digest())
    }

    fn entries(&self) -> u64 {
        self.description.layout.sizes.iter().map(|&size| u64::from(size)).product()
    }

    pub(super) fn size(&self) -> Size {
        let Description { layout, rules, goals, .. } = &self.description;
        // The share of all states that pass a relation's tests, times its children.
        let children = |relation: &Relation| {
            let values: f64 = relation.variables.iter().map(|it| f64::from(it.len())).product();
            let sizes = relation.terms.iter().map(|term| f64::from(layout.sizes[term.position()]));
            values / sizes.product::<f64>()
        };
        let entries = self.entries();
        let work = Size::work(entries, rules.iter().chain(goals).map(children).sum());
        Size { entries, states: entries, work, may_be_wide: true }
    }

    pub(super) fn compile(&self, budget: &Budget) -> Result<ProjectedPuzzle<'_>, StopReason> {
        let Description { layout, rules, .. } = &self.description;
        let mut bit_weights = Vec::new();
        let mut stride = 1_u32;
        for (field, &size) in layout.fields.iter().zip(&layout.sizes) {
            bit_weights.extend((0..field.width).map(|bit| stride << bit));
            stride *= size;
        }
        let byte_weights = |bits: &[u32]| {
            let mut weights = [0_u32; 256];
            for byte in 1..1_usize << bits.len() {
                let lowest = bits[byte.trailing_zeros() as usize];
                weights[byte] = weights[byte & (byte - 1)].wrapping_add(lowest);
            }
            weights
        };
        let weights = bit_weights.chunks(8).map(byte_weights).collect();
        Ok(ProjectedPuzzle {
            projected: self,
            program: Program::new(layout, rules, budget)?,
            weights,
        })
    }
}

impl ProjectedPuzzle<'_> {
    /// For each real rule that affects the positions, the least cost that leaves `distances` as
    /// they are (Seipp, Keller and Helmert, 2020). Other tables can have the rest.
    pub(super) fn saturated_costs(
        &self,
        distances: &[u16],
        budget: &Budget,
    ) -> Result<Vec<u16>, StopReason> {
        let Description { layout, rules, .. } = &self.projected.description;
        let mut needed = vec![0; rules.len()];
        let mut state = 0;
        for (entry, &distance) in distances.iter().enumerate() {
            if entry.is_multiple_of(1 << 10) {
                budget.check()?;
            }
            if distance != UNREACHED {
                self.each_parent(state, |rule, parent| {
                    let need = distances[self.entry(parent)].saturating_sub(distance);
                    needed[rule] = need.max(needed[rule]);
                });
            }
            // The next state, as an odometer counts.
            for (field, &size) in layout.fields.iter().zip(&layout.sizes) {
                if u32::from(field.in_word(state)) + 1 < size {
                    state += field.holding(1);
                    break;
                }
                state &= !field.mask();
            }
        }
        Ok(self.projected.images.iter().map(|&image| needed[image as usize]).collect())
    }

    #[inline(always)]
    fn each_parent(&self, state: u64, mut emit: impl FnMut(usize, u64)) {
        self.program.each_match(
            &[state],
            #[inline(always)]
            |rule, compiled| {
                for combination in 0..compiled.children {
                    emit(rule as usize, compiled.child(&[state], combination)[0]);
                }
            },
        );
    }
}

impl Simplified for ProjectedPuzzle<'_> {
    fn entries(&self) -> usize {
        self.projected.entries() as usize
    }

    #[inline(always)]
    fn entry(&self, state: u64) -> usize {
        let bytes = self.weights.iter().zip(state.to_le_bytes());
        bytes.map(|(weights, byte)| weights[usize::from(byte)] as usize).sum()
    }

    fn goals(&self, emit: &mut dyn FnMut(u64) -> Result<(), StopReason>) -> Result<(), StopReason> {
        let Description { layout, goals, .. } = &self.projected.description;
        goals.iter().try_for_each(|goal| {
            let matches = Compiled::new(layout, &goal.to_matches(&layout.sizes));
            (0..matches.children)
                .try_for_each(|combination| emit(matches.child(&[0], combination)[0]))
        })
    }

    #[inline(always)]
    fn parents(&self, state: u64, mut emit: impl FnMut(u64, u16)) {
        let costs = &self.projected.description.costs;
        self.each_parent(
            state,
            #[inline(always)]
            |rule, parent| emit(parent, costs[rule] as u16),
        );
    }
}
