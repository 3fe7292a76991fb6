//! States and moves as text, and a state as a picture.

use tremaux::plugin::{Ahead, Cell, Input, InputError, Notation, Picture, Piece};

use crate::{
    layout::Layout,
    space::{Move, Psvn, RuleCost},
};

const LONGEST_DRAWN_ROW: usize = 16;

/// A state is on one line, or is in rows of equal length. `hint` ends the error for a wrong length.
pub(crate) fn read(input: &mut Input, layout: &Layout, hint: &str) -> Result<Vec<u16>, InputError> {
    let positions = layout.positions();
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
    let values = words.zip(&layout.domains).map(|(word, domain)| {
        let as_number = || domain.value(&word.value::<u32>()?.to_string());
        let value = domain.value(&word.text().to_ascii_uppercase()).or_else(as_number);
        value.ok_or_else(|| word.expected(domain.legend() + hint))
    });
    values.collect()
}

impl<const W: usize, C: RuleCost> Psvn<W, C> {
    fn names(&self, state: &[u64; W]) -> Vec<String> {
        let layout = &self.rules.description.layout;
        layout.names(&layout.unpack(state))
    }
}

impl<const W: usize, C: RuleCost> Notation for Psvn<W, C> {
    fn move_text(&self, step: &Move) -> String {
        let description = &self.rules.description;
        let operator = &description.operators[step.rule as usize];
        let values = self.rules.forward.rule(step.rule).chosen(step.combination);
        let chosen = values.zip(operator.rule.choices());
        let names: Vec<_> =
            chosen.map(|(value, at)| description.layout.domains[at].name(value)).collect();
        match names.is_empty() {
            true => operator.label.clone(),
            false => format!("{}({})", operator.label, names.join(",")),
        }
    }

    fn state_text(&self, state: &[u64; W]) -> String {
        self.names(state).join(" ")
    }

    fn draw(&self, state: &[u64; W]) -> Option<Picture> {
        Some(picture(self.names(state)))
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
