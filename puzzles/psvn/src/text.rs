//! States and moves as text, and a state as a picture.

use tremaux::plugin::{Ahead, Cell, Input, InputError, Picture, Piece};
use tremaux_rules::{Frontend, Step, Value};

use crate::definition::Definition;

const LONGEST_DRAWN_ROW: usize = 16;

/// A state is on one line, or is in rows of equal length. `hint` ends the error for a wrong length.
pub(crate) fn read(
    input: &mut Input,
    definition: &Definition,
    hint: &str,
) -> Result<Vec<Value>, InputError> {
    let positions = definition.domains.len();
    let mut lines = vec![input.line()?];
    let width = lines[0].words().take(positions + 1).count();
    while positions.is_multiple_of(width)
        && lines.len() * width < positions
        && input
            .peek(Ahead::InBlock)
            .is_some_and(|line| line.words().take(width + 1).count() == width)
    {
        lines.push(input.line()?);
    }
    if lines.len() * width != positions {
        let found: usize = lines.iter().map(|line| line.words().count()).sum();
        return Err(lines[0].error(format!("expected {positions} values, found {found}{hint}")));
    }
    let words = lines.iter().flat_map(|line| line.words());
    let values = words.zip(&definition.domains).map(|(word, domain)| {
        let as_number = || domain.value(&word.value::<u32>()?.to_string());
        let value = domain.value(&word.text().to_ascii_uppercase()).or_else(as_number);
        value.ok_or_else(|| word.expected(domain.legend() + hint))
    });
    let state: Vec<Value> = values.collect::<Result<_, _>>()?;
    match definition.assertions.iter().find_map(|assertion| assertion.fault(&state)) {
        Some(fault) => Err(lines[0].error(fault)),
        None => Ok(state),
    }
}

impl Definition {
    /// `name`, and then any free choices in brackets.
    fn with_choices(&self, name: String, step: &Step) -> String {
        let chosen = self.labels[step.rule].choices.iter().zip(&step.choices);
        let names = Vec::from_iter(chosen.map(|(&at, &value)| self.domains[at].name(value)));
        if names.is_empty() { name } else { format!("{name}({})", names.join(",")) }
    }
}

impl Frontend for Definition {
    fn move_text(&self, step: &Step) -> String {
        self.with_choices(self.labels[step.rule].unique_text(), step)
    }

    fn short_move_text(&self, step: &Step) -> Option<String> {
        Some(self.with_choices(self.labels[step.rule].text.to_string(), step))
    }

    fn state_text(&self, state: &[Value]) -> String {
        self.names(state).join(" ")
    }

    fn draw(&self, state: &[Value]) -> Option<Picture> {
        Some(picture(self.names(state)))
    }

    /// Cached perimeters have this name. The number is that of the layout of states.
    fn perimeter_key(&self) -> Option<String> {
        Some(format!("psvn 1 {:016x}", self.digest))
    }
}

/// A square if there are just enough values for one, and otherwise rows.
fn picture(names: Vec<String>) -> Picture {
    let count = names.len();
    let side = names.len().isqrt();
    let columns =
        if side > 2 && side * side == count { side } else { count.min(LONGEST_DRAWN_ROW) };
    let cell =
        |row, column| if row * columns + column < count { Cell::Light } else { Cell::Outside };
    let piece = |(at, name)| Piece::block(at / columns, at % columns).label(name);
    Picture::new(count.div_ceil(columns), columns)
        .cells(cell)
        .pieces(names.into_iter().enumerate().map(piece))
}
