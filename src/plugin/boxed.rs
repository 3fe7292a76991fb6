//! States and moves of any type, in boxes.

use std::{
    any::Any,
    hash::{Hash, Hasher},
};

trait MoveValue: Any {
    fn equals(&self, other: &dyn Any) -> bool;
    fn copy(&self) -> DynMove;
}

impl<T: Any + Clone + PartialEq> MoveValue for T {
    fn equals(&self, other: &dyn Any) -> bool {
        other.downcast_ref() == Some(self)
    }

    fn copy(&self) -> DynMove {
        DynMove::new(self.clone())
    }
}

trait StateValue: Any {
    fn equals(&self, other: &dyn Any) -> bool;
    fn copy(&self) -> DynState;
    fn hash_into(&self, hasher: &mut dyn Hasher);
}

impl<T: Any + Clone + Eq + Hash> StateValue for T {
    fn equals(&self, other: &dyn Any) -> bool {
        other.downcast_ref() == Some(self)
    }

    fn copy(&self) -> DynState {
        DynState::new(self.clone())
    }

    fn hash_into(&self, mut hasher: &mut dyn Hasher) {
        self.hash(&mut hasher);
    }
}

const ONE_SPACE: &str = "states and moves go back only to the space that made them";

pub(crate) struct DynMove(Box<dyn MoveValue>);

impl DynMove {
    pub(super) fn new(step: impl Any + Clone + PartialEq) -> Self {
        Self(Box::new(step))
    }

    pub(super) fn typed<T: Any>(&self) -> &T {
        (&*self.0 as &dyn Any).downcast_ref().expect(ONE_SPACE)
    }

    /// The bytes in its box.
    pub(crate) fn size(&self) -> usize {
        size_of_val(&*self.0)
    }
}

impl Clone for DynMove {
    fn clone(&self) -> Self {
        MoveValue::copy(&*self.0)
    }
}

impl PartialEq for DynMove {
    fn eq(&self, other: &Self) -> bool {
        MoveValue::equals(&*self.0, &*other.0 as &dyn Any)
    }
}

pub(crate) struct DynState(Box<dyn StateValue>);

impl DynState {
    pub(super) fn new(state: impl Any + Clone + Eq + Hash) -> Self {
        Self(Box::new(state))
    }

    pub(super) fn typed<T: Any>(&self) -> &T {
        (&*self.0 as &dyn Any).downcast_ref().expect(ONE_SPACE)
    }

    pub(super) fn typed_mut<T: Any>(&mut self) -> &mut T {
        (&mut *self.0 as &mut dyn Any).downcast_mut().expect(ONE_SPACE)
    }

    /// The bytes in its box.
    pub(crate) fn size(&self) -> usize {
        size_of_val(&*self.0)
    }
}

impl Clone for DynState {
    fn clone(&self) -> Self {
        StateValue::copy(&*self.0)
    }
}

impl PartialEq for DynState {
    fn eq(&self, other: &Self) -> bool {
        StateValue::equals(&*self.0, &*other.0 as &dyn Any)
    }
}

impl Eq for DynState {}

impl Hash for DynState {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        StateValue::hash_into(&*self.0, hasher);
    }
}
