//! The short way to a plugin: a puzzle and its instances from closures.

use std::{
    fmt::{self, Debug, Display},
    hash::Hash,
    marker::PhantomData,
    sync::Arc,
};

use super::{Input, InputError, Instance, InstanceBuilder, Notation, Options, Puzzle};
use crate::{
    Cost, Integer, Key, Packed, PlainData, StateSpace, UnitCost,
    heuristic::estimate_of,
    mode::ModeWith,
    space::{pack_plain, unpack_plain},
};

/// A puzzle from its name, a line that says what it is, some small instances, and a closure that
/// reads one instance.
///
/// ```
/// use tremaux::plugin::{self, Instance};
///
/// let puzzle = plugin::from_fn("sums", "Reach a number from 1", &["10", "37"], |input| {
///     let target: u32 = input.number(1..=1_000_000, "a number")?;
///     let moves = move |&n: &u32| {
///         [("+1", n + 1), ("x3", n * 3)].into_iter().filter(move |&(_, next)| next <= target)
///     };
///     Ok(Instance::from_fn(1, moves, move |&n| n == target).build())
/// });
/// assert!(plugin::check(&puzzle).holds());
/// ```
pub fn from_fn(
    name: &'static str,
    summary: &'static str,
    examples: &'static [&'static str],
    parse: impl Fn(&mut Input) -> Result<Instance, InputError> + Sync,
) -> impl Puzzle {
    FnPuzzle { name, summary, examples, parse }
}

struct FnPuzzle<P> {
    name: &'static str,
    summary: &'static str,
    examples: &'static [&'static str],
    parse: P,
}

impl<P: Fn(&mut Input) -> Result<Instance, InputError> + Sync> Puzzle for FnPuzzle<P> {
    fn name(&self) -> &'static str {
        self.name
    }

    fn summary(&self) -> &'static str {
        self.summary
    }

    fn examples(&self) -> &'static [&'static str] {
        self.examples
    }

    fn parse(&self, input: &mut Input, _: &Options) -> Result<Instance, InputError> {
        (self.parse)(input)
    }
}

/// What threads can share for as long as they like.
pub trait Shared: Send + Sync + 'static {}

impl<T: Send + Sync + 'static> Shared for T {}

type Estimate<State> = Arc<dyn Fn(&State) -> u64 + Send + Sync>;

/// An instance that is being described by closures. Made by [`Instance::from_fn`].
#[must_use]
pub struct FnInstance<State, Moves, IsGoal, CostOf> {
    start: State,
    moves: Moves,
    is_goal: IsGoal,
    cost: CostOf,
    estimate: Option<Estimate<State>>,
}

impl Instance {
    /// Starts to describe an instance by closures. `moves` lists each legal move with the state
    /// after it. A move is shown by `Display`, as one word, and a state by `Debug`.
    pub fn from_fn<State, Move, List, Moves, IsGoal>(
        start: State,
        moves: Moves,
        is_goal: IsGoal,
    ) -> FnInstance<
        State,
        Moves,
        IsGoal,
        impl Fn(&State, &Move) -> UnitCost + use<State, Move, List, Moves, IsGoal>,
    >
    where
        List: IntoIterator<Item = (Move, State)>,
        Moves: Fn(&State) -> List,
        IsGoal: Fn(&State) -> bool,
    {
        FnInstance { start, moves, is_goal, cost: |_: &State, _: &Move| UnitCost, estimate: None }
    }
}

impl<State, Move, List, Amount, Moves, IsGoal, CostOf> FnInstance<State, Moves, IsGoal, CostOf>
where
    State: Clone + Eq + Hash + Debug + Shared,
    Move: Clone + PartialEq + Display + Shared,
    List: IntoIterator<Item = (Move, State)>,
    Amount: Cost,
    Moves: Fn(&State) -> List + Shared,
    IsGoal: Fn(&State) -> bool + Shared,
    CostOf: Fn(&State, &Move) -> Amount + Shared,
{
    /// Says what each move costs from a state. Otherwise every move costs 1.
    pub fn cost<N: Integer, F: Fn(&State, &Move) -> N>(
        self,
        cost: F,
    ) -> FnInstance<State, Moves, IsGoal, F> {
        FnInstance {
            start: self.start,
            moves: self.moves,
            is_goal: self.is_goal,
            cost,
            estimate: self.estimate,
        }
    }

    /// Adds a lower bound on the cost from a state to a goal, and with it A* and its kin.
    pub fn heuristic<N: Integer>(self, estimate: impl Fn(&State) -> N + Shared) -> Self {
        Self { estimate: Some(Arc::new(move |state| estimate_of(estimate(state)))), ..self }
    }

    /// The finished instance, with its states packed into keys. They may take up to 256 bytes.
    #[must_use]
    pub fn build(self) -> Instance
    where
        State: PlainData,
    {
        const { assert!(State::BYTES <= 256, "a state of over 256 bytes needs `build_unpacked`") };
        // The conditions are constants, so only one kind of key is compiled.
        if const { State::BYTES <= 4 } {
            self.pack_in::<u32>()
        } else if const { State::BYTES <= 8 } {
            self.pack_in::<u64>()
        } else if const { State::BYTES <= 16 } {
            self.pack_in::<[u64; 2]>()
        } else if const { State::BYTES <= 32 } {
            self.pack_in::<[u64; 4]>()
        } else if const { State::BYTES <= 64 } {
            self.pack_in::<[u64; 8]>()
        } else if const { State::BYTES <= 128 } {
            self.pack_in::<[u64; 16]>()
        } else {
            self.pack_in::<[u64; 32]>()
        }
    }

    /// The finished instance, for states that are not [plain data](PlainData). `heap_bytes` gives
    /// what a state owns on the heap, so that memory limits hold.
    #[must_use]
    pub fn build_unpacked(self, heap_bytes: fn(&State) -> usize) -> Instance {
        let estimate = self.estimate.clone();
        finish(
            Instance::of(FnRules::<_, ()> {
                described: self,
                heap_bytes: Some(heap_bytes),
                key: PhantomData,
            }),
            estimate,
        )
    }

    fn pack_in<K: Key>(self) -> Instance
    where
        State: PlainData,
    {
        let estimate = self.estimate.clone();
        finish(
            Instance::packed(FnRules::<_, K> {
                described: self,
                heap_bytes: None,
                key: PhantomData,
            }),
            estimate,
        )
    }
}

fn finish<S: Notation, M: ModeWith<S, Boxed<S::State>>>(
    builder: InstanceBuilder<S, M>,
    estimate: Option<Estimate<S::State>>,
) -> Instance {
    match estimate {
        Some(estimate) => builder
            .heuristic_without_tables("estimate", move || Boxed(Arc::clone(&estimate)))
            .build(),
        None => builder.build(),
    }
}

struct Boxed<State>(Estimate<State>);

impl<S: StateSpace> crate::Heuristic<S> for Boxed<S::State> {
    type Memo = ();

    #[inline(always)]
    fn estimate(&self, _: &S, state: &S::State) -> (u64, ()) {
        (self.0(state), ())
    }
}

impl<State: Debug, Moves, IsGoal, CostOf> Debug for FnInstance<State, Moves, IsGoal, CostOf> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("FnInstance").field("start", &self.start).finish_non_exhaustive()
    }
}

/// The closures of an [`FnInstance`], with their types named.
trait Described: Shared {
    type State: Clone + Eq + Hash + Debug + Shared;
    type Move: Clone + PartialEq + Display + Shared;

    fn start(&self) -> Self::State;
    fn is_goal(&self, state: &Self::State) -> bool;
    fn moves(&self, state: &Self::State) -> impl IntoIterator<Item = (Self::Move, Self::State)>;
    fn cost(&self, state: &Self::State, step: &Self::Move) -> impl Cost;
}

impl<State, Move, List, Amount, Moves, IsGoal, CostOf> Described
    for FnInstance<State, Moves, IsGoal, CostOf>
where
    State: Clone + Eq + Hash + Debug + Shared,
    Move: Clone + PartialEq + Display + Shared,
    List: IntoIterator<Item = (Move, State)>,
    Amount: Cost,
    Moves: Fn(&State) -> List + Shared,
    IsGoal: Fn(&State) -> bool + Shared,
    CostOf: Fn(&State, &Move) -> Amount + Shared,
{
    type State = State;
    type Move = Move;

    fn start(&self) -> State {
        self.start.clone()
    }

    #[inline(always)]
    fn is_goal(&self, state: &State) -> bool {
        (self.is_goal)(state)
    }

    #[inline(always)]
    fn moves(&self, state: &State) -> impl IntoIterator<Item = (Move, State)> {
        (self.moves)(state)
    }

    #[inline(always)]
    fn cost(&self, state: &State, step: &Move) -> impl Cost {
        (self.cost)(state, step)
    }
}

/// The space of an [`FnInstance`], whose keys are of type `K`.
struct FnRules<D: Described, K> {
    described: D,
    heap_bytes: Option<fn(&D::State) -> usize>,
    key: PhantomData<K>,
}

impl<D: Described, K> StateSpace for FnRules<D, K> {
    type State = D::State;
    type Move = D::Move;

    fn start(&self) -> D::State {
        self.described.start()
    }

    #[inline(always)]
    fn is_goal(&self, state: &D::State) -> bool {
        self.described.is_goal(state)
    }

    #[inline(always)]
    fn successors(&self, state: &D::State, mut emit: impl FnMut(D::Move, D::State)) {
        for (step, child) in self.described.moves(state) {
            emit(step, child);
        }
    }

    #[inline(always)]
    fn cost(&self, state: &D::State, step: &D::Move) -> impl Cost {
        self.described.cost(state, step)
    }

    #[inline(always)]
    fn heap_bytes(&self, state: &D::State) -> usize {
        match self.heap_bytes {
            Some(measure) if std::mem::needs_drop::<D::State>() => measure(state),
            _ => 0,
        }
    }
}

impl<D: Described<State: PlainData>, K: Key> Packed for FnRules<D, K> {
    type Key = K;

    #[inline(always)]
    fn pack(&self, state: &D::State) -> K {
        pack_plain(state)
    }

    #[inline(always)]
    fn unpack(&self, key: K) -> D::State {
        unpack_plain(key)
    }
}

impl<D: Described, K: Shared> Notation for FnRules<D, K> {
    fn move_text(&self, step: &D::Move) -> String {
        step.to_string()
    }

    fn state_text(&self, state: &D::State) -> String {
        format!("{state:?}")
    }

    fn instance_text(&self, _: &D::State) -> Option<String> {
        None
    }
}
