//! A lock that a panic does not poison.

use std::sync::{Mutex, MutexGuard, PoisonError};

/// A panic in a puzzle's code is passed on by the task runner; it need not be raised twice.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
