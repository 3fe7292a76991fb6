//! The explicit stack of a depth-first search. Room is claimed once for each expansion, so
//! pushing a child checks no limit.

use std::ops::{Deref, DerefMut};

use crate::{
    StopReason,
    run::{Lease, Monitor},
};

pub(crate) struct Stack<T> {
    items: Vec<T>,
    /// The length past which the next expansion might outgrow the claimed capacity.
    safe_len: usize,
    lease: Lease,
}

impl<T> Stack<T> {
    pub(crate) fn new(monitor: &Monitor<'_>) -> Self {
        Self { items: Vec::new(), safe_len: 0, lease: monitor.lease() }
    }

    /// Call before pushing a state's children.
    #[inline(always)]
    pub(crate) fn make_room(&mut self) -> Result<(), StopReason> {
        if self.items.len() < self.safe_len { Ok(()) } else { self.grow() }
    }

    #[cold]
    #[inline(never)]
    fn grow(&mut self) -> Result<(), StopReason> {
        // A state with more children than there was room for has grown the vector unclaimed.
        self.lease
            .grow((self.items.capacity() * size_of::<T>()).saturating_sub(self.lease.bytes()))?;
        let slack = (self.items.len() / 16).max(16);
        self.lease.room(&mut self.items, 2 * slack)?;
        self.safe_len = self.items.capacity() - slack;
        Ok(())
    }
}

impl<T> Deref for Stack<T> {
    type Target = Vec<T>;

    #[inline(always)]
    fn deref(&self) -> &Vec<T> {
        &self.items
    }
}

impl<T> DerefMut for Stack<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut Vec<T> {
        &mut self.items
    }
}
