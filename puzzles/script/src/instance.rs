//! An instance's text, in the three forms that a script can ask for.

use tremaux::plugin::{Input, InputError, Line, Syntax, Word};

/// Which of `input.numbers()`, `input.words()` and `input.rows()` is called.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Form {
    Numbers,
    Words,
    Rows,
}

impl Form {
    pub(crate) fn named(name: &str) -> Self {
        match name {
            "numbers" => Self::Numbers,
            "words" => Self::Words,
            _ => Self::Rows,
        }
    }
}

/// The lines of one instance.
#[derive(Clone, Debug, Default)]
pub(crate) struct InstanceText {
    lines: Vec<Line>,
    /// Whether rows keep the characters that the reader takes for slips of a word processor.
    keeps_symbols: bool,
}

impl InstanceText {
    /// Takes the lines for a script that first asks for `form`. Its `examples` show whether `#`
    /// and characters beyond ASCII can be part of an instance.
    pub(crate) fn read(
        input: &mut Input,
        form: Form,
        examples: &[String],
    ) -> Result<Self, InputError> {
        const WORDS: Syntax = Syntax::TEXT.separators(",/\"");
        let has_hashes = examples.iter().any(|example| example.contains('#'));
        input.expect(match form {
            Form::Numbers => Syntax::NUMBERS,
            Form::Words if has_hashes => WORDS.comments(&[]),
            Form::Words => WORDS,
            Form::Rows => WORDS.comments(&[]).titles(is_heading),
        });
        let lines = if form == Form::Rows { input.block()? } else { vec![input.line()?] };
        let keeps_symbols = examples.iter().any(|example| !example.is_ascii());
        let text = Self { lines, keeps_symbols };
        // A bad number is reported in its place, before the script runs.
        text.items(form)?;
        Ok(text)
    }

    /// Numbers are given as text that Lua can read.
    pub(crate) fn items(&self, form: Form) -> Result<Vec<String>, InputError> {
        let words = self.lines.iter().flat_map(Line::words);
        match form {
            Form::Numbers => words.map(number).collect(),
            Form::Words => Ok(words.map(|word| word.text().to_owned()).collect()),
            Form::Rows => {
                let text = if self.keeps_symbols { Line::raw } else { Line::drawn };
                let rows = self.lines.iter().flat_map(|line| text(line).split('/'));
                Ok(rows.filter(|row| !row.is_empty()).map(str::to_owned).collect())
            }
        }
    }
}

fn number(word: Word<'_>) -> Result<String, InputError> {
    if let Some(whole) = word.value::<i64>() {
        return Ok(whole.to_string());
    }
    match word.text().parse::<f64>() {
        Ok(number) if number.is_finite() => Ok(word.text().to_owned()),
        _ => Err(word.expected("a number")),
    }
}

/// `; 12`, as in collections of Sokoban levels, or `# Some words`. A row between walls ends with `#`.
fn is_heading(line: &Line) -> bool {
    let text = line.text();
    let has_word = |rest: &str| rest.chars().take_while(|c| c.is_alphabetic()).count() >= 3;
    let is_remark = text.strip_prefix("# ").is_some_and(has_word) && !text.ends_with('#');
    text.starts_with("; ") || is_remark
}
