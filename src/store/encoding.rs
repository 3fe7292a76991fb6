//! A table keeps a state as it is, or as its key.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use crate::{Key, Packed, StateSpace};

/// How a table keeps the states of `S`.
pub trait Encoding<S: StateSpace> {
    type Stored: Eq;

    fn store(space: &S, state: S::State) -> Self::Stored;
    fn lend<R>(space: &S, stored: &Self::Stored, read: impl FnOnce(&S::State) -> R) -> R;
    fn hash(stored: &Self::Stored) -> u32;
    fn heap_bytes(space: &S, stored: &Self::Stored) -> usize;
}

#[derive(Debug)]
pub enum AsState {}

impl<S: StateSpace> Encoding<S> for AsState {
    type Stored = S::State;

    #[inline(always)]
    fn store(_: &S, state: S::State) -> S::State {
        state
    }

    #[inline(always)]
    fn lend<R>(_: &S, state: &S::State, read: impl FnOnce(&S::State) -> R) -> R {
        read(state)
    }

    #[inline(always)]
    fn hash(state: &S::State) -> u32 {
        FxBuildHasher.hash_one(state) as u32
    }

    #[inline(always)]
    fn heap_bytes(space: &S, state: &S::State) -> usize {
        space.heap_bytes(state)
    }
}

#[derive(Debug)]
pub enum AsKey {}

impl<S: Packed> Encoding<S> for AsKey {
    type Stored = S::Key;

    #[inline(always)]
    fn store(space: &S, state: S::State) -> S::Key {
        space.pack(&state)
    }

    #[inline(always)]
    fn lend<R>(space: &S, &key: &S::Key, read: impl FnOnce(&S::State) -> R) -> R {
        read(&space.unpack(key))
    }

    #[inline(always)]
    fn hash(&key: &S::Key) -> u32 {
        high_half(key)
    }

    #[inline(always)]
    fn heap_bytes(_: &S, _: &S::Key) -> usize {
        0
    }
}

#[inline(always)]
fn high_half(key: impl Key) -> u32 {
    (key.pinned_hash() >> 32) as u32
}
