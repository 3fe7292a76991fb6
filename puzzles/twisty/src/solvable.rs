//! Which positions the moves can solve, as far as group theory tells without a search.

use crate::{
    group::{Piece, Position, Set, Source, Transform, orbits},
    stabilizer_chain::StabilizerChain,
};

/// With more slots than this, sets are tested one by one.
const MOST_TOGETHER: usize = 160;

#[derive(Debug)]
pub(crate) struct Solvability {
    solved: Position,
    orbits: Vec<Vec<usize>>,
    /// The orbits whose pieces are distinct: all together, or else one by one.
    chains: Vec<(Part, StabilizerChain)>,
}

/// Some orbits, with their slots numbered afresh.
#[derive(Debug)]
struct Part(Vec<Slot>);

#[derive(Clone, Copy, Debug)]
struct Slot {
    real: usize,
    orbit: usize,
    /// 1, if the orbit has a piece whose orientation is ignored.
    orientations: u8,
}

impl Solvability {
    pub(crate) fn new(sets: &[Set], solved: &[Piece], generators: &[&Transform]) -> Self {
        let orbits = orbits(solved.len(), generators);
        let identity = Transform::identity(sets);
        let mut distinct = Vec::new();
        for (orbit, slots) in orbits.iter().enumerate() {
            let is_oriented = slots.iter().all(|&slot| solved[slot].orientation.is_some());
            let orientations = if is_oriented { identity.0[slots[0]].orientations } else { 1 };
            if numbers(solved, slots).windows(2).all(|pair| pair[0] != pair[1]) {
                let slots = slots.iter().map(|&real| Slot { real, orbit, orientations });
                distinct.push(slots.collect::<Vec<_>>());
            }
        }
        let chain = |slots: Vec<Slot>| {
            let part = Part(slots);
            let restricted = generators.iter().map(|it| part.restricted(it)).collect();
            StabilizerChain::new(part.0.len(), restricted).map(|chain| (part, chain))
        };
        let all = Some(distinct.concat()).filter(|all| (1..=MOST_TOGETHER).contains(&all.len()));
        let chains = match all.and_then(chain) {
            Some(together) => vec![together],
            None => distinct.into_iter().map_while(chain).collect(),
        };
        Self { solved: solved.to_vec(), orbits, chains }
    }

    /// Whether no sequence of moves solves `position`. If the pieces are distinct, it is exact.
    pub(crate) fn rules_out(&self, position: &[Piece]) -> bool {
        let is_mixed = |slots: &Vec<_>| numbers(position, slots) != numbers(&self.solved, slots);
        self.orbits.iter().any(is_mixed)
            || self
                .chains
                .iter()
                .any(|(part, chain)| !chain.contains(part.between(&self.solved, position)))
    }

    /// The number of positions of the distinct pieces, if it is known.
    pub(crate) fn positions(&self) -> Option<u128> {
        match &self.chains[..] {
            [(_, chain)] => chain.order(),
            _ => None,
        }
    }
}

fn numbers(position: &[Piece], slots: &[usize]) -> Vec<u16> {
    let mut numbers = Vec::from_iter(slots.iter().map(|&slot| position[slot].number));
    numbers.sort_unstable();
    numbers
}

impl Part {
    fn find(&self, test: impl Fn(&Slot) -> bool) -> usize {
        self.0.iter().position(test).expect("a piece stays in its orbit")
    }

    fn restricted(&self, whole: &Transform) -> Transform {
        let source = |&Slot { real, orientations, .. }: &Slot| {
            let slot = self.find(|it| it.real == usize::from(whole.0[real].slot)) as u16;
            Source { slot, twist: whole.0[real].twist % orientations, orientations }
        };
        Transform(self.0.iter().map(source).collect())
    }

    /// What turns `solved` into `position`.
    fn between(&self, solved: &[Piece], position: &[Piece]) -> Transform {
        let source = |&Slot { real, orbit, orientations }: &Slot| {
            let piece = position[real];
            let home = self.find(|it| it.orbit == orbit && solved[it.real].number == piece.number);
            let turn = |piece: Piece| piece.orientation.unwrap_or(0) % orientations;
            let twist =
                (turn(piece) + orientations - turn(solved[self.0[home].real])) % orientations;
            Source { slot: home as u16, twist, orientations }
        };
        Transform(self.0.iter().map(source).collect())
    }
}
