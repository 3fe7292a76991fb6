//! A state is packed into words, with a field of just enough bits for each position. No field
//! crosses from one word to the next.
//!
//! Checkpoints and perimeters hold packed states, so this layout must not change.

use crate::rule::Value;

pub(crate) const MOST_WORDS: usize = 32;

/// The bits of one position.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Field {
    pub(crate) word: u8,
    pub(crate) shift: u8,
    pub(crate) width: u8,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Layout {
    /// The size of each position's domain.
    pub(crate) sizes: Vec<u32>,
    pub(crate) fields: Vec<Field>,
}

impl Field {
    pub(crate) fn mask(self) -> u64 {
        self.holding(Value::MAX >> (Value::BITS - u32::from(self.width)))
    }

    #[inline(always)]
    pub(crate) fn holding(self, value: Value) -> u64 {
        u64::from(value) << self.shift
    }

    /// The remainder changes no index, and spares the bounds check.
    #[inline(always)]
    pub(crate) fn get<const W: usize>(self, state: &[u64; W]) -> Value {
        self.in_word(state[usize::from(self.word) % W])
    }

    #[inline(always)]
    pub(crate) fn in_word(self, word: u64) -> Value {
        (word >> self.shift & ((1 << self.width) - 1)) as Value
    }
}

impl Layout {
    /// The field that a new position would get.
    pub(crate) fn next_field(&self, size: u32) -> Field {
        let width = (size - 1).max(1).ilog2() as u8 + 1;
        match self.fields.last() {
            None => Field { word: 0, shift: 0, width },
            Some(last) if last.shift + last.width + width <= 64 => {
                Field { word: last.word, shift: last.shift + last.width, width }
            }
            Some(last) => Field { word: last.word + 1, shift: 0, width },
        }
    }

    pub(crate) fn push(&mut self, size: u32) {
        self.fields.push(self.next_field(size));
        self.sizes.push(size);
    }

    pub(crate) fn words(&self) -> usize {
        self.fields.last().map_or(0, |field| usize::from(field.word) + 1)
    }

    pub(crate) fn pack<const W: usize>(&self, values: &[Value]) -> [u64; W] {
        let mut state = [0; W];
        for (field, &value) in self.fields.iter().zip(values) {
            state[usize::from(field.word)] |= field.holding(value);
        }
        state
    }

    pub(crate) fn unpack(&self, state: &[u64]) -> Vec<Value> {
        self.fields.iter().map(|field| field.in_word(state[usize::from(field.word)])).collect()
    }
}
