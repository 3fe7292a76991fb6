//! Solvable states, by a random walk backward from a goal.

use crate::read::Description;

/// `None` if there is no goal. The walk ends early at a state with no parent.
pub(crate) fn scramble(
    Description { layout, operators, goals }: &Description,
    moves: usize,
    below: &mut dyn FnMut(usize) -> usize,
) -> Option<String> {
    let goal = goals.get(below(goals.len()))?.reversed();
    let size = |at: usize| layout.domains[at].size() as usize;
    let mut state = goal.apply(&vec![0; layout.positions()], |at| below(size(at)) as u16)?;
    for _ in 0..moves {
        let rules = operators.iter().map(|operator| &operator.backward);
        let usable: Vec<_> = rules.filter(|rule| rule.apply(&state, |_| 0).is_some()).collect();
        let Some(rule) = usable.get(below(usable.len())) else { break };
        state = rule.apply(&state, |at| below(size(at)) as u16)?;
    }
    Some(layout.names(&state).join(" "))
}

/// States a few moves from a goal, or with no goal the state of first values.
pub(crate) fn examples(description: &Description) -> Vec<String> {
    // Multiples of a prime do for a choice that need only vary.
    let mut counter = 0;
    let mut below = |bound: usize| {
        counter += 7919;
        counter % bound.max(1)
    };
    let layout = &description.layout;
    let first_values = || layout.names(&vec![0; layout.positions()]).join(" ");
    let mut examples = Vec::from(
        [3, 4].map(|moves| scramble(description, moves, &mut below).unwrap_or_else(first_values)),
    );
    examples.dedup();
    examples
}
