//! A perimeter is a table of the states near the goals. Any state that is not in it is farther.
//! States are hashed and their keys are not kept, so a collision can only weaken an estimate.

mod build;
mod layout;

use std::{fmt, sync::Arc};

use self::layout::{Layout, hash_of, key_of};
use super::{
    Heuristic, Tables,
    making::{Recipe, Spec},
    spot_check::is_admissible_near_goals,
};
use crate::{Backward, Packed, StopReason, space::has_unit_costs, store::scattered};

/// The smallest table, and each that is tried after it on demand, is a power of this many bytes.
const STEP_BITS: u32 = 3;
const LEAST_BITS: u32 = 12;
const MOST_BITS: u32 = if usize::BITS > 36 { 36 } else { usize::BITS - 3 };

/// A table of the states near the goals, made by [`Tables::perimeter`]: a [`Heuristic`] for the
/// space that it was made for. Clones share the table.
#[derive(Clone)]
pub struct Perimeter {
    /// The outer table, the inner table, and the layout.
    table: Arc<Vec<u8>>,
    layout: Layout,
}

impl Tables {
    /// A [`Perimeter`] for `space`, of the largest size that is [worth building](Self::afford).
    /// It is reused and cached only if the space has a [`Backward::table_key`].
    ///
    /// # Errors
    /// If a limit stops the build.
    ///
    /// # Panics
    /// If the space has a `cost` of its own.
    pub fn perimeter<S: Packed + Backward + Sync>(
        &self,
        space: &S,
    ) -> Result<Perimeter, StopReason> {
        self.perimeter_of(space, self.perimeter_bytes(space.table_key().as_deref()))
    }

    /// [`perimeter`](Self::perimeter), in at most `bytes`. Building takes a quarter as much again.
    /// The estimates depend on nothing but the space and `bytes`.
    ///
    /// # Errors
    /// If a limit stops the build.
    ///
    /// # Panics
    /// If the space has a `cost` of its own.
    pub fn perimeter_of<S: Packed + Backward + Sync>(
        &self,
        space: &S,
        bytes: usize,
    ) -> Result<Perimeter, StopReason> {
        assert!(has_unit_costs::<S>(), "a perimeter counts moves, so each must cost 1");
        let bytes = bytes.max(64);
        let spec = spec(space.table_key().as_deref(), bytes);
        let is_sound = |table: &[u8]| {
            Layout::read(table).is_some_and(|layout| {
                is_admissible_near_goals(space, |it| {
                    layout.distance(table, hash_of(key_of(space, it)))
                })
            })
        };
        let recipe = Recipe {
            build: &|monitor, unfinished| build::build(space, bytes, monitor, unfinished),
            is_sound: &is_sound,
        };
        let table = self.table_from(&spec, recipe)?;
        let layout = Layout::read(&table).expect("it was written or checked just now");
        Ok(Perimeter { table, layout })
    }

    fn perimeter_bytes(&self, key: Option<&str>) -> usize {
        let spec = |bits: u32| [spec(key, 1 << bits)];
        let fits = |&bits: &u32| self.has_room_for_one(&spec(bits)[0]);
        let most = (LEAST_BITS..=MOST_BITS).rev().find(fits).unwrap_or(LEAST_BITS);
        let steps = (LEAST_BITS..most.saturating_sub(1)).step_by(STEP_BITS as usize);
        let chosen = steps.chain([most]).rev().find(|&bits| self.is_worth_making(&spec(bits)));
        1 << chosen.unwrap_or(LEAST_BITS)
    }
}

fn spec(key: Option<&str>, bytes: usize) -> Spec {
    Spec {
        key: key.map(|key| format!("perimeter v1 {bytes} {key}")),
        bytes: Layout::BYTES..=bytes,
        scratch: bytes / 4,
        // Only whole layers go in, so a large table is seldom near full. To count it as full would
        // keep a search waiting several times as long as the build takes.
        work: (4 * bytes as u64).min(bytes as u64 / 2 + (1 << 23)),
        is_cached_on_disk: true,
    }
}

impl Perimeter {
    pub(crate) const NAME: &str = "perimeter";

    /// Every state within this many moves of a goal is in the table.
    #[must_use]
    pub fn depth(&self) -> u64 {
        self.layout.depth.into()
    }

    /// The estimate for a state with this hash. If that is within `bound`, and may be due to a
    /// collision, the state's inverse is looked up too.
    #[inline(always)]
    fn distance<S: Packed + Backward>(
        &self,
        space: &S,
        state: &S::State,
        hash: u64,
        bound: u64,
    ) -> u64 {
        let distance = self.layout.distance(&self.table, hash);
        if distance <= bound.min(self.depth())
            && let Some(inverse) = space.inverse_state(state)
        {
            return distance
                .max(self.layout.distance(&self.table, hash_of(key_of(space, &inverse))));
        }
        distance
    }
}

impl<S: Packed + Backward> Heuristic<S> for Perimeter {
    /// The state's hash.
    type Memo = u64;

    #[inline(always)]
    fn estimate(&self, space: &S, state: &S::State) -> (u64, u64) {
        let hash = hash_of(key_of(space, state));
        (self.distance(space, state, hash, u64::MAX), hash)
    }

    #[inline(always)]
    fn prefetches(&self) -> bool {
        true
    }

    #[inline(always)]
    fn locate(&self, space: &S, hash: &mut u64, _: &S::Move, child: &S::State) {
        *hash = hash_of(key_of(space, child));
    }

    #[inline(always)]
    fn prefetch(&self, &hash: &u64, _: &S::Move) {
        scattered::prefetch(&self.table, self.layout.outer(hash).0);
    }

    #[inline(always)]
    fn look_up(&self, space: &S, hash: &mut u64, _: &S::Move, child: &S::State, bound: u64) -> u64 {
        self.distance(space, child, *hash, bound)
    }
}

impl fmt::Debug for Perimeter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Perimeter").field(&self.layout).finish()
    }
}
