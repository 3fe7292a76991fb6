//! States, moves and memos of any type, as values of one type.
//!
//! A depth-first strategy makes and drops a state for each node, so a small value is held inline.
//! That takes `unsafe`. `docs/performance.md` has the gain.

#![expect(unsafe_code)]

use std::{
    any::TypeId,
    cell::UnsafeCell,
    hash::{Hash, Hasher},
    mem::{MaybeUninit, needs_drop},
    ptr,
};

/// Room for a value of up to `WORDS` words, or else for a box of it.
#[repr(C, align(16))]
struct Value<const WORDS: usize> {
    /// A value may change behind a shared reference, as an atomic does.
    room: UnsafeCell<[MaybeUninit<u64>; WORDS]>,
    /// Always that of the type that `room` holds.
    operations: &'static Operations<WORDS>,
}

// SAFETY: `Value::new` takes only types that are `Send` and `Sync`, and a shared `Value` lends out
// only shared references to its contents.
unsafe impl<const WORDS: usize> Sync for Value<WORDS> {}

/// The code for one type of value.
struct Operations<const WORDS: usize> {
    type_id: fn() -> TypeId,
    /// The bytes in its box, or zero if it is inline.
    boxed_bytes: usize,
    /// It is unsafe to use the value afterwards.
    drop: Option<unsafe fn(&mut Value<WORDS>)>,
    clone: fn(&Value<WORDS>) -> Value<WORDS>,
    equals: fn(&Value<WORDS>, &Value<WORDS>) -> bool,
    hash: fn(&Value<WORDS>, &mut dyn Hasher),
}

/// A type that a [`Value`] can hold.
pub(crate) trait Contents: Clone + Send + Sync + 'static {}

impl<T: Clone + Send + Sync + 'static> Contents for T {}

/// Never inlined, so that a crate has one copy, whose address stands for the type.
#[inline(never)]
fn type_id<T: 'static>() -> TypeId {
    TypeId::of::<T>()
}

impl<const WORDS: usize> Operations<WORDS> {
    /// Those of a type that can only be cloned.
    const fn of<T: Contents>() -> Self {
        let is_inline = Value::<WORDS>::fits::<T>();
        Self {
            type_id: type_id::<T>,
            boxed_bytes: if is_inline { 0 } else { size_of::<T>() },
            drop: if is_inline && !needs_drop::<T>() { None } else { Some(Value::drop_as::<T>) },
            clone: |value| Value::new(value.get::<T>().clone(), value.operations),
            equals: |_, _| false,
            hash: |_, _| {},
        }
    }

    const fn comparing<T: Contents + PartialEq>() -> Self {
        Self { equals: |one, other| one.get::<T>() == other.get::<T>(), ..Self::of::<T>() }
    }

    const fn hashing<T: Contents + Eq + Hash>() -> Self {
        Self {
            hash: |value, mut hasher| value.get::<T>().hash(&mut hasher),
            ..Self::comparing::<T>()
        }
    }

    /// Panics unless these are the operations of `T`.
    #[inline(always)]
    fn expect<T: 'static>(&self) {
        // Two functions at one address are the same code, and so give the same type.
        if !ptr::fn_addr_eq(self.type_id, type_id::<T> as fn() -> TypeId) {
            self.expect_id(TypeId::of::<T>());
        }
    }

    #[cold]
    fn expect_id(&self, wanted: TypeId) {
        assert!(
            (self.type_id)() == wanted,
            "states and moves go back only to the space that made them"
        );
    }
}

impl<const WORDS: usize> Value<WORDS> {
    const fn fits<T>() -> bool {
        size_of::<T>() <= WORDS * size_of::<u64>() && align_of::<T>() <= align_of::<Self>()
    }

    #[inline(always)]
    fn new<T: Contents>(contents: T, operations: &'static Operations<WORDS>) -> Self {
        const { assert!(Self::fits::<Box<T>>()) };
        operations.expect::<T>();
        let mut room = MaybeUninit::<Self>::uninit();
        let value = room.as_mut_ptr();
        // SAFETY: the room is the first field, and is large enough and aligned for what is written
        // to it. It may be left partly unwritten, and `operations` is the only other field.
        unsafe {
            if const { Self::fits::<T>() } {
                value.cast::<T>().write(contents);
            } else {
                value.cast::<Box<T>>().write(Box::new(contents));
            }
            (&raw mut (*value).operations).write(operations);
            room.assume_init()
        }
    }

    #[inline(always)]
    fn get<T: 'static>(&self) -> &T {
        self.operations.expect::<T>();
        let room = self.room.get();
        // SAFETY: the type has just been checked, and `new` stored it in this way.
        unsafe {
            if const { Self::fits::<T>() } { &*room.cast::<T>() } else { &*room.cast::<Box<T>>() }
        }
    }

    #[inline(always)]
    fn get_mut<T: 'static>(&mut self) -> &mut T {
        self.operations.expect::<T>();
        let room = self.room.get();
        // SAFETY: as for `get`, and the borrow is exclusive.
        unsafe {
            if const { Self::fits::<T>() } {
                &mut *room.cast::<T>()
            } else {
                &mut *room.cast::<Box<T>>()
            }
        }
    }

    /// # Safety
    /// The value must hold a `T`, and must not be used again.
    unsafe fn drop_as<T>(&mut self) {
        let room = self.room.get();
        // SAFETY: `new` stored a `T` in this way, and the caller drops it only once.
        unsafe {
            if const { Self::fits::<T>() } {
                room.cast::<T>().drop_in_place();
            } else {
                room.cast::<Box<T>>().drop_in_place();
            }
        }
    }
}

impl<const WORDS: usize> Drop for Value<WORDS> {
    #[inline(always)]
    fn drop(&mut self) {
        if let Some(drop) = self.operations.drop {
            // SAFETY: the operations are those of the contents, and this is the value's last use.
            unsafe { drop(self) }
        }
    }
}

impl<const WORDS: usize> Clone for Value<WORDS> {
    #[inline(always)]
    fn clone(&self) -> Self {
        (self.operations.clone)(self)
    }
}

impl<const WORDS: usize> PartialEq for Value<WORDS> {
    #[inline(always)]
    fn eq(&self, other: &Self) -> bool {
        (self.operations.equals)(self, other)
    }
}

/// A state of some space.
#[derive(Clone, PartialEq)]
pub(crate) struct DynState(Value<5>);

impl DynState {
    #[inline(always)]
    pub(super) fn new<T: Contents + Eq + Hash>(state: T) -> Self {
        Self(Value::new(state, const { &Operations::hashing::<T>() }))
    }

    #[inline(always)]
    pub(super) fn typed<T: 'static>(&self) -> &T {
        self.0.get()
    }

    pub(super) fn typed_mut<T: 'static>(&mut self) -> &mut T {
        self.0.get_mut()
    }

    /// Whether a state of its type can own memory at all.
    #[inline]
    pub(super) fn owns_memory(&self) -> bool {
        self.0.operations.drop.is_some()
    }

    /// The bytes in its box, if it is too large to be held inline.
    #[inline]
    pub(crate) fn boxed_bytes(&self) -> usize {
        self.0.operations.boxed_bytes
    }
}

impl Eq for DynState {}

impl Hash for DynState {
    #[inline]
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        (self.0.operations.hash)(&self.0, hasher);
    }
}

/// A move of some space.
#[derive(Clone, PartialEq)]
pub(crate) struct DynMove(Value<3>);

impl DynMove {
    #[inline(always)]
    pub(super) fn new<T: Contents + PartialEq>(step: T) -> Self {
        Self(Value::new(step, const { &Operations::comparing::<T>() }))
    }

    #[inline(always)]
    pub(super) fn typed<T: 'static>(&self) -> &T {
        self.0.get()
    }

    /// The bytes in its box, if it is too large to be held inline.
    pub(crate) fn boxed_bytes(&self) -> usize {
        self.0.operations.boxed_bytes
    }
}

/// The memo of some heuristic.
#[derive(Clone)]
pub(crate) struct DynMemo(Value<7>);

impl DynMemo {
    #[inline(always)]
    pub(super) fn new<T: Contents>(memo: T) -> Self {
        Self(Value::new(memo, const { &Operations::of::<T>() }))
    }

    #[inline(always)]
    pub(super) fn typed<T: 'static>(&self) -> &T {
        self.0.get()
    }

    pub(super) fn typed_mut<T: 'static>(&mut self) -> &mut T {
        self.0.get_mut()
    }
}

#[cfg(test)]
mod tests {
    use std::{hash::BuildHasher, sync::Arc};

    use super::*;

    fn round_trip<T: Contents + Eq + Hash + std::fmt::Debug>(one: T, other: T) {
        let state = DynState::new(one.clone());
        let mut copy = state.clone();
        assert_eq!(copy.typed::<T>(), &one);
        assert!(copy == state);
        assert_eq!(
            rustc_hash::FxBuildHasher.hash_one(&copy),
            rustc_hash::FxBuildHasher.hash_one(&one)
        );
        *copy.typed_mut() = other;
        assert!(copy != state);
    }

    #[test]
    fn values_of_every_size_and_alignment_come_back() {
        #[derive(Clone, Debug, PartialEq, Eq, Hash)]
        #[repr(align(32))]
        struct Wide(u8);

        round_trip(1_u8, 2);
        round_trip(u128::MAX, 2);
        round_trip([7_u64; 5], [8; 5]);
        round_trip([7_u64; 6], [8; 6]);
        round_trip(Wide(1), Wide(2));
        round_trip(vec![1, 2], vec![3]);
    }

    #[test]
    fn each_copy_is_dropped_once() {
        let counted = Arc::new(0);
        let inline = DynMove::new(Arc::clone(&counted));
        let boxed = DynMove::new((Arc::clone(&counted), [0_u64; 9]));
        let copies = [inline.clone(), boxed.clone(), inline, boxed];
        assert_eq!(Arc::strong_count(&counted), 5);
        drop(copies);
        assert_eq!(Arc::strong_count(&counted), 1);
    }

    #[test]
    #[should_panic = "only to the space that made them"]
    fn another_type_is_refused() {
        DynState::new(1_u64).typed::<i64>();
    }
}
