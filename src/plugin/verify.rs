//! Replays moves that someone wrote. A puzzle may read them itself. Otherwise the text is matched
//! against the legal moves at each state, and the separators between them are skipped.

use super::notation::{MovesRead, Notation};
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
    /// The puzzle's own reading of `text`, with each move as its text.
    fn read_moves<'a>(&self, text: &'a str) -> Option<MovesRead<'a, String>>;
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

    fn read_moves<'a>(&self, text: &'a str) -> Option<MovesRead<'a, String>> {
        let MovesRead { moves, rest } = self.space.read_moves(&self.state, text)?;
        let moves = moves.iter().map(|step| self.space.move_text(step)).collect();
        Some(MovesRead { moves, rest })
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

fn play_text(position: &mut dyn Position, text: &str) -> Verification {
    let mut replay = Replay { position, length: 0, rest: text, is_in_quotes: false };
    let error = replay.play_all().err();
    Verification { length: replay.length, final_text: replay.position.text(), error }
}

struct Replay<'a> {
    position: &'a mut dyn Position,
    /// The moves played so far.
    length: usize,
    /// The text that is still to be read.
    rest: &'a str,
    /// Whether a `'` has opened a quotation. Outside one, a `'` after a move is a prime.
    is_in_quotes: bool,
}

impl<'a> Replay<'a> {
    fn play_all(&mut self) -> Result<(), String> {
        while !self.rest.is_empty() {
            if !self.play_puzzles_reading()? {
                self.play_next_word()?;
            }
        }
        if self.position.is_goal() {
            Ok(())
        } else {
            Err("the moves are legal, but do not end at a goal".to_owned())
        }
    }

    /// Plays what the puzzle reads for itself, and returns whether it read anything.
    fn play_puzzles_reading(&mut self) -> Result<bool, String> {
        let Some(read) = self.position.read_moves(self.rest) else { return Ok(false) };
        for step in &read.moves {
            let legal = self.position.legal_moves();
            let index = legal.iter().position(|known| known == step);
            self.position.play(index.ok_or_else(|| illegal(self.length + 1, step, &legal))?);
            self.length += 1;
        }
        let rest = read.rest?;
        let has_read = rest.len() < self.rest.len();
        self.rest = rest;
        Ok(has_read)
    }

    /// Skips separators and plays one move, unless the text ends first.
    fn play_next_word(&mut self) -> Result<(), String> {
        let legal = self.position.legal_moves();
        while !self.rest.is_empty() {
            if let Some(index) = self.leading_move(&legal) {
                self.position.play(index);
                self.rest = &self.rest[legal[index].len()..];
            } else if let Some(after) = self.rest.strip_prefix(|c| separates(c) || c == '\'') {
                self.is_in_quotes ^= self.rest.starts_with('\'');
                self.rest = after;
                continue;
            } else {
                let word = self.leading_word();
                if !self.position.play_unlisted(word) {
                    return Err(illegal(self.length + 1, word, &legal));
                }
                self.rest = &self.rest[word.len()..];
            }
            self.length += 1;
            break;
        }
        Ok(())
    }

    /// The longest legal move that the text opens with. Letter case counts only where it tells
    /// two legal moves apart.
    fn leading_move(&self, legal: &[String]) -> Option<usize> {
        let ends_word = |text: &str| text.chars().next().is_none_or(separates);
        let matches = legal.iter().enumerate().filter_map(|(index, step)| {
            let (word, after) = self.rest.split_at_checked(step.len())?;
            let ends_quotes = self.is_in_quotes && after.strip_prefix('\'').is_some_and(ends_word);
            let is_whole = !step.is_empty() && (ends_quotes || ends_word(after));
            let fit = (ends_quotes, step.len(), word == step);
            (is_whole && word.eq_ignore_ascii_case(step)).then_some((fit, index))
        });
        matches.max().map(|(_, index)| index)
    }

    /// A comma may be part of a move, so only one at its end is dropped.
    fn leading_word(&self) -> &'a str {
        let word = self.rest.split(|c| c != ',' && separates(c)).next().unwrap_or_default();
        let word = word.trim_end_matches(',');
        word.strip_suffix('\'').filter(|_| self.is_in_quotes).unwrap_or(word)
    }
}

fn separates(letter: char) -> bool {
    letter.is_whitespace() || ",;|[]\"\u{feff}".contains(letter)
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

#[cfg(test)]
mod tests {
    use super::*;

    /// Records what is played. The puzzle's own notation is `twice`, for `R R`.
    struct Recorder(Vec<&'static str>);

    const MOVES: [&str; 3] = ["U", "U'", "R"];

    impl Position for Recorder {
        fn legal_moves(&mut self) -> Vec<String> {
            MOVES.map(String::from).to_vec()
        }

        fn play(&mut self, index: usize) {
            self.0.push(MOVES[index]);
        }

        fn read_moves<'a>(&self, text: &'a str) -> Option<MovesRead<'a, String>> {
            let rest = text.trim_start().strip_prefix("twice")?;
            Some(MovesRead { moves: vec!["R".to_owned(); 2], rest: Ok(rest) })
        }

        fn play_unlisted(&mut self, _: &str) -> bool {
            false
        }

        fn is_goal(&self) -> bool {
            true
        }

        fn text(&self) -> String {
            self.0.join(" ")
        }
    }

    #[test]
    fn a_prime_is_no_quote_and_a_quote_is_no_prime() {
        for (text, played) in [
            ("U' R U", "U' R U"),
            (r#"["U'", 'U','R']"#, "U' U R"),
            ("'U R'", "U R"),
            ("U twice U'", "U R R U'"),
        ] {
            let found = play_text(&mut Recorder(Vec::new()), text);
            assert_eq!((found.final_text.as_str(), found.error), (played, None), "{text}");
        }
        for text in ["U'R", "R'", "U''"] {
            let error = play_text(&mut Recorder(Vec::new()), text).error.unwrap();
            assert!(error.starts_with(&format!("move 1, `{text}`, is not legal")), "{error}");
        }
    }
}
