//! The values that a variable of a rule may take.

use crate::rule::Value;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum ValueSet {
    /// Every value below this number.
    Below(u32),
    /// In rising order.
    Listed(Box<[Value]>),
}

impl ValueSet {
    /// Equal sets get the same form, except that a single value is always listed.
    pub(crate) fn of(values: impl IntoIterator<Item = Value>) -> Self {
        let mut values = Vec::from_iter(values);
        values.sort_unstable();
        values.dedup();
        match values.last() {
            Some(&last) if last > 0 && usize::from(last) + 1 == values.len() => {
                Self::Below(values.len() as u32)
            }
            _ => Self::Listed(values.into()),
        }
    }

    pub(crate) fn len(&self) -> u32 {
        match self {
            Self::Below(size) => *size,
            Self::Listed(values) => values.len() as u32,
        }
    }

    /// The value with this index, in rising order.
    #[inline(always)]
    pub(crate) fn get(&self, index: u32) -> Value {
        match self {
            Self::Below(_) => index as Value,
            Self::Listed(values) => values[index as usize],
        }
    }

    #[inline]
    pub(crate) fn index_of(&self, value: Value) -> Option<u32> {
        match self {
            Self::Below(size) => Some(value.into()).filter(|index| index < size),
            Self::Listed(values) => values.binary_search(&value).ok().map(|index| index as u32),
        }
    }

    #[inline]
    pub(crate) fn contains(&self, value: Value) -> bool {
        self.index_of(value).is_some()
    }

    pub(crate) fn intersection(&self, other: &Self) -> Self {
        match (self, other) {
            (Self::Below(size), Self::Below(other)) => Self::Below(*size.min(other)),
            (Self::Listed(values), other) | (other, Self::Listed(values)) => {
                Self::of(values.iter().copied().filter(|&value| other.contains(value)))
            }
        }
    }

    /// The value, if a test has left only one.
    pub(crate) fn constant(&self) -> Option<Value> {
        match self {
            Self::Listed(values) if values.len() == 1 => Some(values[0]),
            _ => None,
        }
    }

    pub(crate) fn heap_bytes(&self) -> usize {
        match self {
            Self::Below(_) => 0,
            Self::Listed(values) => allocated(values),
        }
    }
}

/// What a slice takes on the heap, with the allocator's own share.
pub(crate) fn allocated<T>(items: &[T]) -> usize {
    if items.is_empty() { 0 } else { size_of_val(items) + 24 }
}
