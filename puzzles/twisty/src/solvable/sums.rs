//! Parities and sums of twists, for a puzzle whose whole group is too large to work with. They
//! tie its orbits together: a cube's corners and edges have the same parity.

use tremaux::{StopReason, permutation, plugin::Budget};

use super::{part::Orbit, stabilizer_chain::StabilizerChain};
use crate::group::{Source, Transform};

/// What the moves can do to the sums. Each sum is treated as the twist of a piece that never moves.
pub(super) struct Sums {
    orbits: Vec<Orbit>,
    chain: StabilizerChain,
}

impl Sums {
    pub(super) fn new(
        orbits: &[Orbit],
        generators: &[&Transform],
        budget: &Budget,
    ) -> Result<Self, StopReason> {
        let mut images = Vec::new();
        for generator in generators {
            let image = sums(orbits, generator);
            budget.check()?;
            budget.claim(image.bytes())?;
            images.push(image);
        }
        let chain = StabilizerChain::new(2 * orbits.len(), images, budget);
        Ok(Self { orbits: orbits.to_vec(), chain })
    }

    /// Whether no moves have the sums of `transform`.
    pub(super) fn rule_out(
        &mut self,
        transform: &Transform,
        budget: &Budget,
    ) -> Result<bool, StopReason> {
        let sums = sums(&self.orbits, transform);
        Ok(self.chain.finished(budget)?.is_some_and(|chain| !chain.contains(sums)))
    }
}

/// Each orbit's parity and its sum of twists. One that cannot be seen counts modulo 1.
fn sums(orbits: &[Orbit], transform: &Transform) -> Transform {
    let mut sums = Vec::new();
    let mut push = |sum: usize, orientations: u8| {
        let twist = (sum % usize::from(orientations)) as u8;
        sums.push(Source { slot: sums.len() as u16, twist, orientations });
    };
    for orbit in orbits {
        let sources = orbit.slots.iter().map(|&slot| transform.0[slot]);
        let index =
            |source: Source| orbit.slots.partition_point(|&it| it < source.slot.into()) as u8;
        let is_odd = permutation::is_odd(&Vec::from_iter(sources.clone().map(index)));
        let twists = sources.map(|source| usize::from(source.twist)).sum();
        push(is_odd.into(), if orbit.has_twins { 1 } else { 2 });
        push(twists, if orbit.is_partly_oriented { 1 } else { orbit.orientations });
    }
    Transform(sums)
}
