//! A state is packed into words, with a field of just enough bits for each position. No field
//! crosses from one word to the next.

use std::sync::Arc;

use crate::domain::Domain;

pub(crate) const MOST_WORDS: usize = 32;

/// The bits of one position.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Field {
    pub(crate) word: usize,
    pub(crate) shift: u32,
    width: u32,
}

/// The domain and the field of each position.
#[derive(Debug, Default)]
pub(crate) struct Layout {
    pub(crate) domains: Vec<Arc<Domain>>,
    pub(crate) fields: Vec<Field>,
}

impl Field {
    pub(crate) fn mask(self) -> u64 {
        self.holding(u16::MAX >> (u16::BITS - self.width))
    }

    #[inline(always)]
    pub(crate) fn holding(self, value: u16) -> u64 {
        u64::from(value) << self.shift
    }

    #[inline(always)]
    pub(crate) fn get<const W: usize>(self, state: &[u64; W]) -> u16 {
        (state[self.word % W] >> self.shift & ((1 << self.width) - 1)) as u16
    }
}

impl Layout {
    pub(crate) fn push(&mut self, domain: Arc<Domain>) {
        let width = (domain.size() - 1).max(1).ilog2() + 1;
        let (word, shift) = self.fields.last().map_or((0, 0), |it| (it.word, it.shift + it.width));
        self.fields.push(match shift + width <= u64::BITS {
            true => Field { word, shift, width },
            false => Field { word: word + 1, shift: 0, width },
        });
        self.domains.push(domain);
    }

    pub(crate) fn positions(&self) -> usize {
        self.fields.len()
    }

    pub(crate) fn words(&self) -> usize {
        self.fields.last().map_or(0, |field| field.word + 1)
    }

    /// How many ways there are to fill these positions, up to `u32::MAX`.
    pub(crate) fn combinations(&self, positions: impl Iterator<Item = usize>) -> u32 {
        positions.fold(1, |all, at| all.saturating_mul(self.domains[at].size()))
    }

    pub(crate) fn pack<const W: usize>(&self, values: &[u16]) -> [u64; W] {
        let mut state = [0; W];
        for (field, &value) in self.fields.iter().zip(values) {
            state[field.word] |= field.holding(value);
        }
        state
    }

    pub(crate) fn unpack<const W: usize>(&self, state: &[u64; W]) -> Vec<u16> {
        self.fields.iter().map(|field| field.get(state)).collect()
    }

    pub(crate) fn names(&self, values: &[u16]) -> Vec<String> {
        self.domains.iter().zip(values).map(|(domain, &value)| domain.name(value)).collect()
    }
}
