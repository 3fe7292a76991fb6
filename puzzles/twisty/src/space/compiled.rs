//! A puzzle's rules, compiled for one width of state.

use std::{collections::BTreeMap, sync::Arc};

use tremaux::{StopReason, plugin::Budget};

use super::{Width, inverse::Inverter};
use crate::{
    group::{Illegal, Piece, Position},
    perimeter::Excerpt,
    read::Tws,
    rules::Rules,
    symmetry::{Hashes, symmetries},
};

/// What all the instances of a puzzle share.
pub(crate) struct Compiled<W: Width> {
    pub(crate) rules: Rules,
    /// The definition, for names and text.
    pub(crate) tws: Arc<Tws>,
    /// The sets that a perimeter sees, if the whole is too wide for one.
    pub(crate) excerpt: Option<Excerpt>,
    pub(super) width: W,
    pub(super) goal: W::State,
    /// `None` if there is no symmetry.
    pub(super) hashes: Option<Hashes>,
    /// `None` if positions have no inverses.
    pub(super) inverter: Option<Inverter>,
    watched: Vec<WatchedSlot>,
}

/// A slot that some pieces may not enter.
struct WatchedSlot {
    slot: usize,
    /// For each value.
    is_illegal: Vec<bool>,
}

impl<W: Width> Compiled<W> {
    pub(crate) fn new(
        rules: Rules,
        tws: &Arc<Tws>,
        budget: &Budget,
    ) -> Result<Arc<Self>, StopReason> {
        let symmetries = symmetries(&rules, budget)?;
        let hashes = (symmetries.len() > 1).then(|| Hashes::new(&rules, &symmetries, budget));
        let excerpt = (!W::HAS_KEYS).then(|| Excerpt::new(&rules, tws, budget));
        Ok(Arc::new(Self {
            tws: Arc::clone(tws),
            excerpt: excerpt.transpose()?,
            hashes: hashes.transpose()?,
            width: W::new(&rules, symmetries, budget)?,
            goal: W::state(&rules.code.encode(&rules.goal)),
            inverter: W::HAS_KEYS.then(|| Inverter::new(&rules)).flatten(),
            watched: watched_slots(&rules, budget)?,
            rules,
        }))
    }

    pub(crate) fn state(&self, position: &[Piece]) -> W::State {
        W::state(&self.rules.code.encode(position))
    }

    pub(crate) fn position(&self, state: &W::State) -> Position {
        self.rules.code.decode(state.as_ref().iter().map(|&value| value.into()))
    }

    #[inline(always)]
    pub(super) fn is_legal(&self, state: &W::State) -> bool {
        let value = |slot: usize| Into::<usize>::into(state.as_ref()[slot]);
        self.watched.iter().all(|watched| !watched.is_illegal[value(watched.slot)])
    }

    /// `state` after `moves`, which are taken to be legal.
    pub(crate) fn after(&self, state: &W::State, moves: &[u16]) -> W::State {
        moves.iter().fold(state.clone(), |state, &step| self.width.turn(&state, step.into()))
    }
}

fn watched_slots(rules: &Rules, budget: &Budget) -> Result<Vec<WatchedSlot>, StopReason> {
    let mut numbers_by_slot = BTreeMap::<usize, Vec<u16>>::new();
    for &Illegal { slot, number } in &rules.illegal {
        numbers_by_slot.entry(slot).or_default().push(number);
    }
    let mut watched = Vec::new();
    for (slot, numbers) in numbers_by_slot {
        let pieces = &rules.code.pieces[rules.code.slots[slot].set];
        budget.check()?;
        budget.claim(pieces.len())?;
        let is_illegal = pieces.iter().map(|piece| numbers.contains(&piece.number)).collect();
        watched.push(WatchedSlot { slot, is_illegal });
    }
    Ok(watched)
}
