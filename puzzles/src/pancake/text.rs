//! Stacks and flips as text.

use tremaux::plugin::{Ahead, Input, InputError, Line, Notation, Picture, Syntax};

use super::{Pancakes, Stack};
use crate::permutation;

const TALLEST: usize = 64;
/// Room for a stack, its number, and its solution.
const MOST_WORDS: usize = 4 * TALLEST;

/// Reads one stack's sizes, top first: on one line, perhaps below its height, or one to a line.
pub(super) fn read(input: &mut Input) -> Result<Vec<u8>, InputError> {
    input.expect(Syntax::NUMBERS);
    let mut lines = vec![input.line()?];
    if let Some(first) = lone_number(&lines[0]) {
        let is_below_height = |line: &Line| first > 1 && line.words().count() == first;
        if input.peek(Ahead::InBlock).is_some_and(is_below_height) {
            lines[0] = input.line()?;
        } else {
            while let Some(next) = input.peek(Ahead::InBlock).and_then(lone_number)
                && lines.len() <= TALLEST
                && lines.iter().all(|line| lone_number(line) != Some(next))
            {
                lines.push(input.line()?);
            }
        }
    }
    let words: Vec<_> = lines.iter().flat_map(Line::words).take(MOST_WORDS).collect();
    let stack =
        input.without_extra_columns(&words, false, |run| permutation::is_spelt_by(run, 1))?;
    match stack.get(TALLEST) {
        Some(extra) => Err(extra.error(format!("a stack has at most {TALLEST} pancakes"))),
        None => permutation::read(stack, 1, "a pancake"),
    }
}

fn lone_number(line: &Line) -> Option<usize> {
    let mut words = line.words();
    words.next()?.value().filter(|_| words.next().is_none())
}

/// Reads the height of a stack to generate.
pub(super) fn height(text: &str) -> Result<u8, InputError> {
    crate::size(text, 1..=TALLEST, "a number of pancakes").map(|height| height as u8)
}

pub(super) fn write(sizes: impl IntoIterator<Item = u8>) -> String {
    sizes.into_iter().map(|size| size.to_string()).collect::<Vec<_>>().join(" ")
}

impl<const N: usize> Notation for Pancakes<N> {
    fn move_text(&self, count: &u8) -> String {
        count.to_string()
    }

    fn state_text(&self, stack: &Stack<N>) -> String {
        write(stack[..self.height].iter().map(|size| size + 1))
    }

    fn draw(&self, stack: &Stack<N>) -> Option<Picture> {
        Some(super::draw::picture(&stack[..self.height]))
    }
}
