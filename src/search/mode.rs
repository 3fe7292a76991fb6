//! How a [`Search`](crate::Search) stores states and whether it may use threads.
//!
//! Stable Rust cannot ask whether a space is [`Packed`](crate::Packed) or `Sync`, so the builder's
//! type records what the caller has said. These names are rarely written out.

pub(crate) use self::sealed::{ByMode, NewGraph, Sealed};
use super::space_graph::SpaceGraph;
use crate::{
    StateSpace,
    heuristic::Heuristic,
    store::{AsKey, AsState, Encoding},
};

/// Any space, on one thread. What [`Search::new`](crate::Search::new) gives.
#[derive(Clone, Copy, Debug)]
pub enum Plain {}

/// Depth-first strategies on all cores. What [`Search::threaded`](crate::Search::threaded) gives.
#[derive(Clone, Copy, Debug)]
pub enum Threaded {}

/// Threads, and states stored as keys. What [`Search::packed`](crate::Search::packed) gives.
#[derive(Clone, Copy, Debug)]
pub enum Packed {}

/// A space that threads can share, along with its states and moves. Implemented automatically.
pub trait Shareable: StateSpace<State: Send + Sync, Move: Send + Sync> + Sync {}

impl<S: StateSpace<State: Send + Sync, Move: Send + Sync> + Sync> Shareable for S {}

mod sealed {
    use super::Shareable;
    use crate::{
        StateSpace,
        heuristic::{Heuristic, Zero},
        search::{Capabilities, GraphOf, Problem},
    };

    /// A request for an empty graph of a problem's states.
    #[expect(missing_debug_implementations, reason = "only the engine can name it")]
    pub struct NewGraph<'a, 'b, S: StateSpace> {
        pub(crate) problem: Problem<'a, S>,
        pub(crate) capabilities: Capabilities<S>,
        pub(crate) graph: &'b mut Option<Box<dyn GraphOf<S::State, S::Move> + 'a>>,
    }

    pub trait Sealed: Sized + 'static {}
    impl Sealed for super::Plain {}
    impl Sealed for super::Threaded {}
    impl Sealed for super::Packed {}

    /// Work with a version for each mode. A mode calls its own, where the bounds are known.
    pub trait ByMode<S: StateSpace, H: Heuristic<S> = Zero>: Sized {
        type Output;

        fn plain(self) -> Self::Output;

        fn threaded(self) -> Self::Output
        where
            S: Shareable,
            H: Sync,
            H::Memo: Send + Sync,
        {
            self.plain()
        }

        fn packed(self) -> Self::Output
        where
            S: Shareable + crate::Packed,
            H: Sync,
            H::Memo: Send + Sync,
        {
            self.threaded()
        }
    }
}

/// A mode in which `S` can be searched.
pub trait Mode<S: StateSpace>: sealed::Sealed {
    #[doc(hidden)]
    type Encoding: Encoding<S>;

    #[doc(hidden)]
    const IS_PACKED: bool = false;

    #[doc(hidden)]
    fn dispatch<T: ByMode<S>>(work: T) -> T::Output;

    #[doc(hidden)]
    fn make_graph(request: NewGraph<'_, '_, S>) {
        let graph = SpaceGraph::<S, Self::Encoding>::new(request.problem);
        *request.graph = Some(Box::new(graph.with_backward(request.capabilities.backward)));
    }
}

/// A mode in which IDA* can use `H`: any heuristic on one thread, a `Sync` one on several.
pub trait ModeWith<S: StateSpace, H: Heuristic<S>>: Mode<S> {
    #[doc(hidden)]
    fn dispatch_with<T: ByMode<S, H>>(work: T) -> T::Output;
}

impl<S: StateSpace> Mode<S> for Plain {
    type Encoding = AsState;

    fn dispatch<T: ByMode<S>>(work: T) -> T::Output {
        work.plain()
    }
}

impl<S: Shareable> Mode<S> for Threaded {
    type Encoding = AsState;

    fn dispatch<T: ByMode<S>>(work: T) -> T::Output {
        work.threaded()
    }
}

impl<S: Shareable + crate::Packed> Mode<S> for Packed {
    type Encoding = AsKey;

    const IS_PACKED: bool = true;

    fn dispatch<T: ByMode<S>>(work: T) -> T::Output {
        work.packed()
    }
}

impl<S: StateSpace, H: Heuristic<S>> ModeWith<S, H> for Plain {
    fn dispatch_with<T: ByMode<S, H>>(work: T) -> T::Output {
        work.plain()
    }
}

impl<S: Shareable, H: Heuristic<S, Memo: Send + Sync> + Sync> ModeWith<S, H> for Threaded {
    fn dispatch_with<T: ByMode<S, H>>(work: T) -> T::Output {
        work.threaded()
    }
}

impl<S: Shareable + crate::Packed, H: Heuristic<S, Memo: Send + Sync> + Sync> ModeWith<S, H>
    for Packed
{
    fn dispatch_with<T: ByMode<S, H>>(work: T) -> T::Output {
        work.packed()
    }
}
