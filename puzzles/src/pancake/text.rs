//! Stacks and flips as text.

use tremaux::plugin::{Input, InputError, Notation, Picture};

use super::{Pancakes, Stack};

/// Reads one stack's sizes, top first.
pub(super) fn read(input: &mut Input) -> Result<Vec<u8>, InputError> {
    Ok(input.line()?.text().split(' ').filter_map(|word| word.parse().ok()).collect())
}

/// Reads the height of a stack to generate.
pub(super) fn height(text: &str) -> Result<u8, InputError> {
    let height = text.parse().ok().filter(|height| (1..=64).contains(height));
    height.ok_or_else(|| InputError::new(format!("a stack has 1 to 64 pancakes, not `{text}`")))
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
