//! The values that a position of the state can take, numbered from 0.

use std::collections::HashMap;

#[derive(Debug, PartialEq, Eq)]
pub(crate) enum Domain {
    /// `k` starts at 0, and `kN` at 1.
    Numbers { first: u32, size: u32 },
    /// In upper case.
    Names { names: Vec<String>, values: HashMap<String, u16> },
}

impl Domain {
    pub(crate) fn size(&self) -> u32 {
        match self {
            Self::Numbers { size, .. } => *size,
            Self::Names { names, .. } => names.len() as u32,
        }
    }

    /// The names, if the values are not plain numbers.
    pub(crate) fn names(&self) -> &[String] {
        match self {
            Self::Numbers { .. } => &[],
            Self::Names { names, .. } => names,
        }
    }

    /// The value that is spelt exactly so: `07` is not 7.
    pub(crate) fn value(&self, name: &str) -> Option<u16> {
        match self {
            Self::Numbers { first, size } => {
                let is_plain = name == "0" || !name.starts_with(['0', '+']);
                let value = name.parse::<u32>().ok()?.checked_sub(*first)?;
                (is_plain && value < *size).then_some(value as u16)
            }
            Self::Names { values, .. } => values.get(name).copied(),
        }
    }

    pub(crate) fn name(&self, value: u16) -> String {
        match self {
            Self::Numbers { first, .. } => (first + u32::from(value)).to_string(),
            Self::Names { names, .. } => names[usize::from(value)].clone(),
        }
    }

    /// As in "expected ...".
    pub(crate) fn legend(&self) -> String {
        const SHOWN: usize = 12;
        match self {
            Self::Numbers { first, size } => {
                format!("a value from {first} to {}", first + size - 1)
            }
            Self::Names { names, .. } if names.len() <= SHOWN => {
                format!("one of {}", names.join(" "))
            }
            Self::Names { names, .. } => format!("one of {} ...", names[..SHOWN].join(" ")),
        }
    }
}
