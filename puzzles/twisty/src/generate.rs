//! Random scrambles.

use crate::rules::Rules;

/// `length` legal moves. No move is redundant after the one before, unless all are.
pub(crate) fn scramble(
    rules: &Rules,
    length: usize,
    below: &mut dyn FnMut(usize) -> usize,
) -> String {
    let mut position = rules.solved.clone();
    let mut previous = None;
    let mut names = Vec::new();
    for _ in 0..length {
        let after = |step: u16| rules.moves[usize::from(step)].transform.apply(&position);
        let is_legal =
            |&step: &u16| rules.illegal.is_empty() || rules.breach(&after(step)).is_none();
        let (useful, redundant): (Vec<_>, Vec<_>) =
            (0..rules.moves.len() as u16).filter(is_legal).partition(|&step| {
                previous.is_none_or(|previous| {
                    rules.pairs.inverses[usize::from(previous)] != step
                        && !rules.pairs.is_redundant(previous, step)
                })
            });
        let Some(choices) = [useful, redundant].into_iter().find(|it| !it.is_empty()) else {
            return "solved".to_owned();
        };
        let step = choices[below(choices.len())];
        (position, previous) = (after(step), Some(step));
        names.push(rules.moves[usize::from(step)].name.as_str());
    }
    names.join(" ")
}
