//! Reads a stack, top first: on one line or one to a line, perhaps below its height.

use tremaux::plugin::{Ahead, Input, InputError, Line, Syntax, Word};

use tremaux_common::permutation;

pub(crate) const TALLEST: usize = 64;
/// Room for a stack, its number, and its solution.
const MOST_WORDS: usize = 4 * TALLEST;

/// The sizes, as the numbers from 1 up.
pub(crate) fn stack(input: &mut Input, allows_any: bool) -> Result<Vec<u8>, InputError> {
    input.expect(Syntax::NUMBERS);
    let first = input.line()?;
    let lines = match lone_word(&first).and_then(size) {
        Some(height)
            if height > 1.0
                && input
                    .peek(Ahead::InBlock)
                    .is_some_and(|it| it.words().count() as f64 == height) =>
        {
            vec![input.line()?]
        }
        Some(_) => column(input, first, allows_any)?,
        None => vec![first],
    };
    let words: Vec<_> = lines.iter().flat_map(Line::words).take(MOST_WORDS).collect();
    let counts_from =
        |first, run: &[Word<'_>]| permutation::is_spelt_by(run, first) && ranks(run).is_some();
    let fits =
        |run: &[Word<'_>]| if allows_any { ranks(run).is_some() } else { counts_from(1, run) };
    let mut stack = input.without_extra_columns(&words, false, fits)?;
    if !fits(stack) && !allows_any && words.len() > 1 {
        stack = input.without_extra_columns(&words, false, |run| counts_from(0, run))?;
    }
    if let Some(extra) = stack.get(TALLEST) {
        return Err(extra.error(format!("a stack has at most {TALLEST} pancakes")));
    }
    match ranks(stack) {
        Some(ranks) if fits(stack) => Ok(ranks),
        Some(ranks) if stack.len() > 1 && counts_from(0, stack) => {
            input.note("the sizes count from 0, and are shown from 1");
            Ok(ranks)
        }
        _ => Err(fault(stack, allows_any)),
    }
}

/// The error for the first word that keeps these from being a stack.
fn fault(stack: &[Word<'_>], allows_any: bool) -> InputError {
    let is_stray =
        |word: &&Word<'_>| word.value().is_none_or(|it| !(1..=stack.len()).contains(&it));
    let spoils = |&at: &usize| ranks(&stack[..=at]).is_none();
    match ((0..stack.len()).find(spoils).map(|at| stack[at]), stack.iter().find(is_stray)) {
        (None, Some(word)) => {
            word.expected(format!("a pancake from 1 to {} (or give --sizes any)", stack.len()))
        }
        (Some(word), _) if allows_any => word.expected("a size that no other pancake has"),
        _ => permutation::read(stack, 1, "a pancake")
            .err()
            .unwrap_or_else(|| InputError::new("expected a stack")),
    }
}

/// Takes a stack that has one pancake to a line. No size appears twice, so if the first number
/// comes again, it is the stack's height.
fn column(input: &mut Input, first: Line, allows_any: bool) -> Result<Vec<Line>, InputError> {
    let number = |line: &Line| lone_word(line).and_then(size);
    let take_new = |input: &mut Input, lines: &mut Vec<Line>| {
        while let Some(next) = input.peek(Ahead::InBlock).and_then(lone_word).map(size)
            && lines.len() < MOST_WORDS
            && lines.iter().all(|line| next.is_none() || number(line) != next)
        {
            lines.push(input.line()?);
        }
        Ok::<_, InputError>(())
    };
    let height = lone_word(&first).and_then(Word::value).unwrap_or(0);
    let mut lines = vec![first.clone()];
    take_new(input, &mut lines)?;
    let is_repeated = input.peek(Ahead::InBlock).and_then(number) == number(&first);
    let has_height = is_repeated && height > 1 && lines.len() <= height;
    let is_doubtful = if has_height {
        let was_whole = lines.len() == height;
        lines.remove(0);
        take_new(input, &mut lines)?;
        let goes_on = lines.len() > height || input.peek(Ahead::InBlock).and_then(number).is_some();
        lines.len() != height || was_whole && goes_on
    } else {
        lines.len() > 1
            && lines.len() - 1 == height
            && (allows_any || lines.iter().any(|line| number(line) == Some(0.0)))
    };
    // The rest of the block is taken too, so that a repeated number is reported, and once.
    while (is_doubtful || !has_height) && input.peek(Ahead::InBlock).and_then(lone_word).is_some() {
        lines.push(input.line()?);
    }
    let doubt = "this could be a height or the top pancake: write each stack on one line";
    if is_doubtful { Err(first.error(doubt)) } else { Ok(lines) }
}

fn lone_word(line: &Line) -> Option<Word<'_>> {
    let mut words = line.words();
    words.next().filter(|_| words.next().is_none())
}

fn size(word: Word<'_>) -> Option<f64> {
    word.text().parse().ok().filter(|size: &f64| size.is_finite())
}

/// Each size's place in the sorted stack, from 1, if all are numbers and no two are equal.
fn ranks(words: &[Word<'_>]) -> Option<Vec<u8>> {
    let sizes: Vec<_> = words.iter().map(|&word| size(word)).collect::<Option<_>>()?;
    let count = |test: &dyn Fn(f64) -> bool| sizes.iter().filter(|&&other| test(other)).count();
    let rank = |&size: &f64| {
        (count(&|other| other == size) == 1).then(|| count(&|other| other <= size) as u8)
    };
    sizes.iter().map(rank).collect()
}
