//! Decides whether a line is part of an instance, a title, a comment or a gap.
//!
//! Any line that could belong to an instance goes to the puzzle, so that no instance is lost. A line
//! is a comment only if it has a comment mark, and a title only if it is mostly words. A line that
//! is within two typing mistakes of an instance is neither, and the puzzle reports it as an error.

use super::{
    line::{Line, LineRole, Separators, Word, title},
    syntax::{Kind, Syntax, is_number},
};

/// A line with at most this many characters that the puzzle does not use may be a mistyped instance.
const SLIPS: usize = 2;
/// A line is judged by this many of its words, and a word by this many characters.
const SAMPLE: usize = 200;
const LONGEST_LABEL: usize = 80;
/// A run of fewer digits than this may be a date or an id, and not a board.
const FEWEST_DIGITS: usize = 9;
/// What the decoder makes of a byte that is not text.
const STRAY_BYTE: char = char::REPLACEMENT_CHARACTER;
const RULE_MARKS: &str = "-+=*~_:";
const SPREADSHEET_ERRORS: &[&str] = &["#DIV/0!", "#N/A", "#NAME?", "#NUM!", "#REF!", "#VALUE!"];

impl Syntax {
    /// Says what `line` is for. It loses its comment and its label.
    pub(super) fn classify(&self, line: &mut Line) -> LineRole {
        line.separators = self.separators.unwrap_or_else(|| self.usual_separators(line.text()));
        if self.is_comment(line) {
            return LineRole::Comment;
        }
        if line.text().is_empty() || self.is_rule(line) {
            return LineRole::Gap;
        }
        if let Some(start) = self.comment_start(line) {
            line.narrow(0..start);
        }
        if self.is_column_letters(line) {
            return LineRole::Title;
        }
        let is_title = self.is_title.map_or_else(|| self.is_prose(line), |test| test(line))
            && !is_numbered_row(line);
        let is_labelled = !(is_title && self.kind == Kind::Cells) && self.take_label(line);
        if is_title && !is_labelled { LineRole::Title } else { LineRole::Content }
    }

    /// The usual test for a title: the line is mostly words, and could not be part of an instance.
    #[must_use]
    pub fn is_prose(&self, line: &Line) -> bool {
        // A shortcut for the most common line of a large batch: nothing but cells.
        if line.text().bytes().all(|byte| self.cell(byte.into()).is_some()) {
            return false;
        }
        let sample: Vec<_> = line.words().take(SAMPLE).filter(|&it| !is_decoration(it)).collect();
        let (words, others): (Vec<_>, Vec<_>) = sample.iter().partition(|&&it| self.is_word(it));
        let numbers = others.iter().filter(|&&word| is_number(word)).count();
        let is_mostly_words = match self.kind {
            Kind::Text => return false,
            _ if words.is_empty() => return self.is_heading_number(line),
            // "8 queens" may well be meant as an instance.
            Kind::Number if is_number(sample[0]) => words.len() > numbers,
            Kind::Number | Kind::Numbers => words.len() >= numbers,
            Kind::Cells => {
                let cells = |word: &Word<'_>| {
                    let cells = word.text().chars().filter_map(|c| self.cell(c)).count();
                    if cells * 5 > word.text().len() * 4 { cells } else { 0 }
                };
                let letters: usize = words.iter().map(|word| word.text().len()).sum();
                others.iter().map(cells).sum::<usize>() <= SLIPS + letters
            }
        };
        is_mostly_words && self.foreign_characters(line) > SLIPS && !self.holds_a_row(&sample)
    }

    /// How many of the characters the puzzle does not use. An ideograph is not typed by mistake, so
    /// it counts twice.
    fn foreign_characters(&self, line: &Line) -> usize {
        let has_numbers = matches!(self.kind, Kind::Number | Kind::Numbers);
        let characters = line.words().flat_map(|word| word.text().chars()).take(SAMPLE);
        let is_own = |c: char| self.cell(c).is_some() || has_numbers && c.is_ascii_digit();
        let weight = |c: char| if c == STRAY_BYTE { 1 } else { c.len_utf8().div_ceil(2) };
        characters.filter(|&c| !is_own(c)).map(weight).sum()
    }

    /// Whether `word` is mostly letters that are not cells, and not one letter repeated.
    fn is_word(&self, word: Word<'_>) -> bool {
        let sample = word.text().chars().take(SAMPLE);
        // Among letters a stray byte was an accented one. Among digits it may have been a space.
        let is_all_letters = sample.clone().all(|c| c.is_alphabetic() || c == STRAY_BYTE);
        let counts_strays = is_all_letters && sample.clone().count() > SLIPS;
        let is_letter = |c: char| c.is_alphabetic() || c == STRAY_BYTE && counts_strays;
        let letters = sample.clone().filter(|&c| is_letter(c) && self.cell(c).is_none());
        letters.clone().count() * 2 >= sample.count()
            && letters.clone().min() != letters.max()
            && !is_number(word)
    }

    /// Whether a row or a whole instance stands among the words, however many they are.
    fn holds_a_row(&self, words: &[Word<'_>]) -> bool {
        let is_own = |word: &Word<'_>| match self.kind {
            Kind::Cells => word.text().chars().all(|c| self.cell(c).is_some()),
            _ => word.digits().is_some(),
        };
        let in_fields = words.iter().filter(|it| it.gap().contains([',', ';', '\t']) && is_own(it));
        if self.empty_field.is_some() && in_fields.count() > 1 {
            return true;
        }
        let mut runs = words.split(|word| !is_own(word));
        runs.any(|run| {
            let text = run.iter().flat_map(|word| word.text().chars());
            let is_small = |word: &Word<'_>| word.value().is_some_and(|it: usize| it <= run.len());
            match self.kind {
                Kind::Cells if text.clone().any(|c| c.is_ascii_digit()) => {
                    text.count() >= FEWEST_DIGITS
                }
                Kind::Cells => text.count() > SLIPS,
                Kind::Numbers if run.len() > SLIPS && run.iter().all(is_small) => true,
                Kind::Numbers => run.iter().any(|word| word.text().len() == FEWEST_DIGITS),
                Kind::Number | Kind::Text => false,
            }
        })
    }

    /// In free text, a `'` that no quotation opens is a prime, as in `R U' F'`.
    fn usual_separators(&self, text: &str) -> Separators {
        let opens =
            |(at, _)| text[..at].chars().next_back().is_none_or(|c| Separators::USUAL.has(c));
        Separators::USUAL.set("'", self.kind != Kind::Text || text.match_indices('\'').any(opens))
    }

    fn is_comment(&self, line: &Line) -> bool {
        let starts = |text: &str, marks: &[&str]| marks.iter().any(|mark| text.starts_with(mark));
        if let Some(marks) = self.comments {
            return starts(line.text(), marks);
        }
        let text = line.text().trim_start_matches('"');
        let Some(rest) = text.strip_prefix('#') else {
            return starts(text, &["```", "sep="])
                || text.starts_with("//") && self.cell('/').is_none();
        };
        if self.cell('#').is_none() {
            return !starts(text, SPREADSHEET_ERRORS);
        }
        // Where `#` is a cell, a comment has words, or is set off from its mark as no row is.
        let foreign = self.foreign_characters(line);
        let words = line.words().take(SAMPLE);
        let is_spaced_row =
            words.clone().count() > 2 && words.clone().all(|it| it.text().len() == 1);
        let cells = rest.chars().filter(|&c| c != ' ' && self.cell(c).is_some()).count();
        foreign > SLIPS && words.clone().any(|word| self.is_word(word))
            || rest.starts_with(' ')
                && !rest.ends_with('#')
                && !is_spaced_row
                && foreign >= cells.max(1)
    }

    /// Whether the line is like `---+---+---`, or only separators, as a spreadsheet saves an empty row.
    fn is_rule(&self, line: &Line) -> bool {
        let marks = line.words().flat_map(|word| word.text().chars());
        if self.kind == Kind::Text || !marks.clone().all(|c| c == '.' || RULE_MARKS.contains(c)) {
            return false;
        }
        let marks: String = marks.collect();
        let is_dashed = marks.contains("---") && marks.matches('-').count() * 2 > marks.len();
        let foreign = marks.chars().filter(|&c| self.cell(c).is_none()).count();
        marks.is_empty()
            || is_dashed
                && (self.is_ruled && (foreign > 0 || !marks.contains("+-+"))
                    || self.cell('-').is_none())
            || foreign > SLIPS && !marks.contains('.')
    }

    /// Where a comment or an answer begins after the instance.
    fn comment_start(&self, line: &Line) -> Option<usize> {
        let text = line.drawn();
        if let Some(marks) = self.comments {
            return marks.iter().filter_map(|mark| text.find(mark)).min();
        }
        let applies = |mark: &&str| match *mark {
            "#" => self.cell('#').is_none(),
            "//" => self.cell('/').is_none(),
            _ => self.kind != Kind::Text,
        };
        // The search for one character is much the quicker.
        let may_occur = |mark: &&str| text.contains(&mark[mark.len() - 1..]);
        let marks = ["->", "=>", "#", "//"].into_iter().filter(applies).filter(may_occur);
        let start_of = |mark| {
            let mut places = text.match_indices(mark).map(|(at, _)| at).take(SAMPLE);
            places.find(|&at| self.begins_comment(line, at))
        };
        marks.filter_map(start_of).min()
    }

    /// Whether the mark at this offset begins a comment, and is no slip and no part of a word.
    fn begins_comment(&self, line: &Line, at: usize) -> bool {
        let (before, rest) = line.drawn().split_at(at);
        let is_hash = rest.starts_with('#');
        let after = rest[1..].trim();
        let past_number = after.trim_start_matches(|c: char| c.is_ascii_digit());
        let has_number = past_number.len() < after.len();
        // `Puzzle #1: 3 1 2`
        let is_in_label = is_hash
            && has_number
            && past_number.starts_with(':')
            && before.trim().chars().all(|c| c.is_alphabetic() || c == ' ')
            && before
                .split(' ')
                .any(|word| word.len() > SLIPS && word.contains(char::is_lowercase))
            && self.kind != Kind::Text;
        let may_touch = match self.kind {
            Kind::Text => false,
            _ if rest[1..].trim_start().starts_with(char::is_alphabetic) => true,
            Kind::Cells => is_hash && has_number && past_number.is_empty(),
            Kind::Number | Kind::Numbers => is_hash,
        };
        let is_separator = |c| line.separators.has(c);
        (may_touch || before.ends_with(is_separator))
            && !before.chars().all(is_separator)
            && !is_in_label
    }

    /// Takes off the `Easy:`, `N =`, `7.` or `7)` before an instance.
    fn take_label(&self, line: &mut Line) -> bool {
        let text = line.drawn();
        let is_number = |label: &str| label.trim().parse::<u32>().is_ok();
        let ends_label = |&(at, c): &(usize, char)| match (c, text[at..].get(1..2)) {
            _ if self.cell(c).is_some() => false,
            (':' | '=' | '.' | ')', Some(" " | "\t")) if is_number(&text[..at]) => true,
            (':' | '=', _) => text[..at].contains(char::is_alphabetic),
            _ => false,
        };
        let mut marks = text.char_indices().take(LONGEST_LABEL).filter(|_| self.kind != Kind::Text);
        let Some((end, _)) = marks.find(ends_label) else { return false };
        let mut rest = line.clone();
        rest.narrow(end + 1..text.len());
        let is_cell = |word: &Word<'_>| word.digits().is_some() || word.text() == "_";
        let numbers: Vec<_> = rest.words().take(2).take_while(is_cell).collect();
        let is_instance = match self.kind {
            Kind::Number => !numbers.is_empty(),
            Kind::Numbers => numbers.len() == 2 || self.holds_a_row(&numbers),
            _ if self.foreign_characters(line) <= SLIPS && !rest.drawn().starts_with(' ') => false,
            Kind::Cells | Kind::Text => rest.words().next().is_some(),
        };
        if is_instance {
            rest.label = Some(title(line.raw_part(0..end)));
            *line = rest;
        }
        is_instance
    }

    /// Whether the line is a table's header of `A`, `B`, `C` and so on, where those are not cells.
    fn is_column_letters(&self, line: &Line) -> bool {
        let is_table = || line.text().contains(['|', ',', ';', '\t']);
        line.has_column_letters()
            && self.cell('A').is_none()
            && (self.kind == Kind::Cells || self.kind == Kind::Numbers && is_table())
    }

    /// Whether the line is a number such as `7.` or `7)`, which heads the grid below it.
    fn is_heading_number(&self, line: &Line) -> bool {
        let number = line.text().strip_suffix(['.', ':', ')']);
        number.is_some_and(|number| number.len() <= 4 && number.parse::<u32>().is_ok())
            && self.kind != Kind::Number
    }
}

/// Whether `word` is something that titles have beside their words: a date,
/// or one mark repeated, as in `*** Easy ***`.
fn is_decoration(word: Word<'_>) -> bool {
    let text = word.text();
    let digits = text.split(['-', '.']).map(|part| part.parse::<u16>().map_or(0, |_| part.len()));
    [[4, 2, 2], [2, 2, 4]].iter().any(|&date| digits.clone().eq(date))
        || text.len() > SLIPS && RULE_MARKS.chars().any(|mark| text.chars().all(|c| c == mark))
}

/// Whether the line is a table's row that begins with a number. Such a row is never a title.
fn is_numbered_row(line: &Line) -> bool {
    let mut words = line.words();
    words.next().is_some_and(is_number)
        && words.next().is_some_and(|second| second.gap().contains(['\t', ',', ';']))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn is_content(examples: &[&str], text: &str) -> bool {
        Syntax::like(examples).classify(&mut Line::new(1, text.to_owned())) == LineRole::Content
    }

    #[test]
    fn examples_decide_what_can_be_a_title_or_a_comment() {
        assert!(!is_content(&["3 5 4"], "Two jugs") && is_content(&["3 5 4"], "3 five 4"));
        assert!(is_content(&["cold warm"], "head tail") && !is_content(&["cold warm"], "# note"));
        let maze = ["####\n#@.#\n####"];
        assert!(is_content(&maze, "#. @#") && !is_content(&maze, "# the first level"));
        assert!(is_content(&maze, "#$ *+ #"));
    }
}
