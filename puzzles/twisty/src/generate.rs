//! Random scrambles.

use crate::{group::Piece, rules::Rules};

/// `length` legal moves from `solved`. No move is redundant after the one before, unless all are.
pub(crate) fn scramble(
    rules: &Rules,
    solved: &[Piece],
    length: usize,
    below: &mut dyn FnMut(usize) -> usize,
) -> String {
    let mut position = solved.to_vec();
    let mut previous = None;
    let mut names = Vec::new();
    for _ in 0..length {
        let after = |step: u16| rules.moves[usize::from(step)].transform.apply(&position);
        let is_legal =
            |&step: &u16| rules.illegal.is_empty() || rules.breach(&after(step)).is_none();
        let is_useful = |&step: &u16| {
            previous.is_none_or(|previous| {
                rules.pairs.inverses[usize::from(previous)] != step
                    && !rules.pairs.is_redundant(previous, step)
            })
        };
        let legal = (0..rules.moves.len() as u16).filter(is_legal);
        let (useful, redundant): (Vec<_>, Vec<_>) = legal.partition(is_useful);
        let choices = if useful.is_empty() { redundant } else { useful };
        if choices.is_empty() {
            return "solved".to_owned();
        }
        let step = choices[below(choices.len())];
        position = after(step);
        previous = Some(step);
        names.push(rules.moves[usize::from(step)].name.as_str());
    }
    names.join(" ")
}
