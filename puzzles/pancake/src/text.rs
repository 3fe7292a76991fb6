//! Stacks and flips as text.

use tremaux::plugin::{InputError, Notation, Picture};

use crate::{Pancakes, Stack, read::TALLEST};

/// Reads the height of a stack to generate.
pub(crate) fn height(text: &str) -> Result<u8, InputError> {
    tremaux_common::size(text, 1..=TALLEST, "a number of pancakes").map(|height| height as u8)
}

pub(crate) fn write(sizes: impl IntoIterator<Item = u8>) -> String {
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
