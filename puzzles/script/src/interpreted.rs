//! The state space of a script with a function that is too wide to trace. Its states are packed,
//! but it cannot go backward, and nothing can be derived from it.

use std::sync::Arc;

use tremaux::{
    Cost, Key, Packed, StateSpace,
    plugin::{InputError, Instance, Notation, Picture},
};

use crate::program::{Program, Step};

const MOST_WORDS: usize = 32;

struct Interpreted<const W: usize> {
    program: Arc<Program>,
    fields: Vec<Field>,
}

/// Where a variable is in a packed state. No field crosses from one word to the next.
struct Field {
    word: usize,
    shift: u32,
    width: u32,
}

pub(crate) fn instance(program: Arc<Program>) -> Result<Instance, InputError> {
    let mut fields = Vec::new();
    let mut word = 0;
    let mut shift = 0;
    for variable in 0..program.declarations.variables.len() {
        let width = program.declarations.size(variable).next_power_of_two().max(2).ilog2();
        if shift + width > u64::BITS {
            word += 1;
            shift = 0;
        }
        fields.push(Field { word, shift, width });
        shift += width;
    }
    match word + 1 {
        ..=2 => Ok(register(Interpreted::<2> { program, fields })),
        3..=MOST_WORDS => Ok(register(Interpreted::<MOST_WORDS> { program, fields })),
        _ => {
            Err(InputError::new(format!("a state may take at most {MOST_WORDS} words of 64 bits")))
        }
    }
}

/// The informed strategies work too, as they do on the same puzzle when it is traced.
fn register<const W: usize>(space: Interpreted<W>) -> Instance
where
    [u64; W]: Key,
{
    let instance = Instance::packed(space).heuristic("none", |_, _| Ok(|_: &[u64; W]| 0));
    instance.prefer("dijkstra").build()
}

impl<const W: usize> Interpreted<W> {
    fn packed(&self, values: &[u16]) -> [u64; W] {
        let mut state = [0; W];
        for (field, &value) in self.fields.iter().zip(values) {
            state[field.word] |= u64::from(value) << field.shift;
        }
        state
    }

    fn values(&self, state: &[u64; W]) -> Vec<u16> {
        let value = |field: &Field| state[field.word] >> field.shift & ((1 << field.width) - 1);
        self.fields.iter().map(|field| value(field) as u16).collect()
    }

    fn play(&self, action: usize, state: &[u16], child: &mut [u16]) -> Option<u32> {
        self.program.play(action, state, child).unwrap_or_else(|error| error.raise())
    }
}

impl<const W: usize> StateSpace for Interpreted<W> {
    type State = [u64; W];
    type Move = Step;

    fn start(&self) -> [u64; W] {
        self.packed(&self.program.declarations.start())
    }

    fn is_goal(&self, state: &[u64; W]) -> bool {
        let state = self.values(state);
        // A goal writes nothing.
        self.program.declarations.goals().any(|goal| self.play(goal, &state, &mut []).is_some())
    }

    fn successors(&self, state: &[u64; W], mut emit: impl FnMut(Step, [u64; W])) {
        let state = self.values(state);
        let mut child = state.clone();
        for action in self.program.declarations.moves() {
            if let Some(cost) = self.play(action, &state, &mut child) {
                emit(Step { action, cost }, self.packed(&child));
                child.copy_from_slice(&state);
            }
        }
    }

    fn cost(&self, _: &[u64; W], step: &Step) -> impl Cost {
        u64::from(step.cost)
    }
}

impl<const W: usize> Packed for Interpreted<W>
where
    [u64; W]: Key,
{
    type Key = [u64; W];

    fn pack(&self, state: &[u64; W]) -> [u64; W] {
        *state
    }

    fn unpack(&self, key: [u64; W]) -> [u64; W] {
        key
    }
}

impl<const W: usize> Notation for Interpreted<W> {
    fn move_text(&self, step: &Step) -> String {
        self.program.move_name(step.action)
    }

    fn state_text(&self, state: &[u64; W]) -> String {
        self.program.state_text(&self.values(state))
    }

    fn instance_text(&self, _: &[u64; W]) -> Option<String> {
        None
    }

    fn draw(&self, state: &[u64; W]) -> Option<Picture> {
        self.program.picture(&self.values(state))
    }

    fn confirm(&self, moves: &[Step]) -> Result<(), String> {
        self.program.confirm(moves.iter().copied())
    }
}
