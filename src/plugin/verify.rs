//! Replays moves that someone wrote. Only the puzzle knows what a move looks like, so the text is
//! matched against the legal moves at each state, and whatever stands between them is skipped.

use super::notation::Notation;
use crate::space::Play;

/// What [`Instance::verify`](super::Instance::verify) found.
#[derive(Clone, Debug, PartialEq, Eq)]
#[must_use]
#[non_exhaustive]
pub struct Verification {
    /// How many moves were played: all, or those before the first illegal one.
    pub length: usize,
    /// The state that they lead to.
    pub final_text: String,
    /// Why they are no solution, or `None` if they are one.
    pub error: Option<String>,
}

/// The most legal moves that an error lists, and the most characters of an illegal one.
const SHOWN: usize = 24;

/// A state that moves are played on.
trait Position {
    /// The text of each legal move.
    fn legal_moves(&mut self) -> Vec<String>;
    /// Plays one of those.
    fn play(&mut self, index: usize);
    fn play_unlisted(&mut self, text: &str) -> bool;
    fn is_goal(&self) -> bool;
    fn text(&self) -> String;
}

struct TypedPosition<'a, S: Notation> {
    space: &'a S,
    play: Play<S>,
    state: S::State,
}

impl<S: Notation> Position for TypedPosition<'_, S> {
    /// Listed by accepting none of them, which copies no state if the space plays in place.
    fn legal_moves(&mut self) -> Vec<String> {
        let mut texts = Vec::new();
        (self.play)(self.space, &mut self.state, &mut |step| {
            texts.push(self.space.move_text(step));
            false
        });
        texts
    }

    fn play(&mut self, index: usize) {
        let mut indices = 0..;
        (self.play)(self.space, &mut self.state, &mut |_| indices.next() == Some(index));
    }

    fn play_unlisted(&mut self, text: &str) -> bool {
        self.space.play_unlisted(&mut self.state, text)
    }

    fn is_goal(&self) -> bool {
        self.space.is_goal(&self.state)
    }

    fn text(&self) -> String {
        self.space.state_text(&self.state)
    }
}

pub(super) fn verify<S: Notation>(space: &S, play: Play<S>, text: &str) -> Verification {
    let from_answer = space.moves_in_answer(text);
    let start = &mut TypedPosition { space, play, state: space.start() };
    play_text(start, from_answer.as_deref().unwrap_or(text))
}

fn play_text(position: &mut dyn Position, mut rest: &str) -> Verification {
    let mut length = 0;
    let error = loop {
        let texts = position.legal_moves();
        if let Some((index, after)) = next_move(rest, &texts) {
            position.play(index);
            rest = after;
        } else {
            let (word, after) = next_word(rest);
            if word.is_empty() {
                let fault = "the moves are legal, but do not end at a goal";
                break (!position.is_goal()).then(|| fault.to_owned());
            }
            if !position.play_unlisted(word) {
                break Some(illegal(length + 1, word, &texts));
            }
            rest = after;
        }
        length += 1;
    };
    Verification { length, final_text: position.text(), error }
}

fn separates(letter: char) -> bool {
    letter.is_whitespace() || ",;|[]\"'\u{feff}".contains(letter)
}

/// The longest legal move that `text` opens with, and the text after it. Letter case counts only
/// where it tells two legal moves apart.
fn next_move<'a>(mut text: &'a str, legal: &[String]) -> Option<(usize, &'a str)> {
    loop {
        let matches = legal.iter().enumerate().filter_map(|(index, step)| {
            let (word, after) = text.split_at_checked(step.len()).filter(|_| !step.is_empty())?;
            let is_whole = after.chars().next().is_none_or(separates);
            (is_whole && word.eq_ignore_ascii_case(step)).then_some((
                (step.len(), word == step),
                index,
                after,
            ))
        });
        match matches.max_by_key(|&(fit, ..)| fit) {
            Some((_, index, after)) => return Some((index, after)),
            None => text = text.strip_prefix(separates)?,
        }
    }
}

/// A comma may be part of a move, so only one at its end is dropped.
fn next_word(text: &str) -> (&str, &str) {
    let text = text.trim_start_matches(separates);
    let end = text.find(|letter| letter != ',' && separates(letter)).unwrap_or(text.len());
    (text[..end].trim_end_matches(','), &text[end..])
}

fn illegal(number: usize, word: &str, legal: &[String]) -> String {
    let word: String = word.chars().take(SHOWN).collect();
    let choice = match legal.len() {
        0 => "there is no move on offer there".to_owned(),
        1..=SHOWN => format!("the moves on offer there: {}", legal.join(" ")),
        _ => format!("the moves on offer there: {} ...", legal[..SHOWN].join(" ")),
    };
    format!("move {number}, `{word}`, is not legal; {choice}")
}
