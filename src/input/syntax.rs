//! Tells the lines of an instance from comments, rules and titles.
//!
//! A title must be mostly words. Anything nearer to the puzzle's own cells goes to the puzzle, so
//! that a mistyped instance is reported and not skipped.

use super::{
    Line, Word,
    line::{is_separator, title},
};

/// A line's words are judged by this many of them.
const SAMPLE: usize = 200;
const LONGEST_LABEL: usize = 80;
const SPREADSHEET_ERRORS: &[&str] = &["#DIV/0!", "#N/A", "#NAME?", "#NUM!", "#REF!", "#VALUE!"];
const SPELT_NUMBERS: &str = "zero one two three four five six seven eight nine ten eleven twelve";

/// What a puzzle's lines are made of: see [`Input::expect`](super::Input::expect).
#[derive(Clone, Debug)]
pub struct Syntax {
    kind: Kind,
    /// For each ASCII character, the cell that it stands for, or zero.
    cells: [u8; 128],
    pub(super) legend: &'static str,
    pub(super) empty_field: Option<u8>,
    is_title: Option<fn(&Line) -> bool>,
    is_ruled: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Kind {
    Text,
    Number,
    Numbers,
    Cells,
}

pub(super) enum Role {
    Gap,
    Comment,
    Title,
    Content,
}

impl Syntax {
    /// Free text. Only blank lines and comments are skipped.
    pub const TEXT: Self = Self::of(Kind::Text, "");
    /// One number on a line.
    pub const NUMBER: Self = Self::of(Kind::Number, "");
    /// Lists or grids of numbers.
    pub const NUMBERS: Self = Self::of(Kind::Numbers, "_");

    /// Cells of one character each, from the ASCII `symbols`. A letter that is listed in one
    /// case only may be written in either. `legend` tells a user what was expected.
    ///
    /// # Panics
    /// If a symbol is not ASCII.
    #[must_use]
    pub const fn cells(symbols: &str, legend: &'static str) -> Self {
        Self { legend, ..Self::of(Kind::Cells, symbols) }
    }

    /// Reads an empty field in a spreadsheet's row, as in `5,3,,7`, as this cell.
    #[must_use]
    pub const fn empty_field(self, cell: u8) -> Self {
        Self { empty_field: Some(cell), ..self }
    }

    /// Skips a line such as `--------` as a rule although `-` is a cell, for a puzzle in which
    /// no row can look like that.
    #[must_use]
    pub const fn ruled(self) -> Self {
        Self { is_ruled: true, ..self }
    }

    /// Replaces the test for a title, for a puzzle whose instances look like words.
    #[must_use]
    pub const fn titles(self, is_title: fn(&Line) -> bool) -> Self {
        Self { is_title: Some(is_title), ..self }
    }

    /// The cell that a character stands for, if any.
    #[must_use]
    pub fn cell(&self, c: char) -> Option<u8> {
        self.cells.get(c as usize).copied().filter(|&cell| cell != 0)
    }

    /// The usual test for a title: the line is mostly words, not numbers or cells.
    #[must_use]
    pub fn is_prose(&self, line: &Line) -> bool {
        let sample = line.words().take(SAMPLE);
        let words = sample.clone().filter(|&word| self.is_word(word));
        let others = sample.clone().filter(|&word| !self.is_word(word));
        let numbers = others.clone().filter(|&word| is_number(word)).count();
        match self.kind {
            Kind::Text => false,
            _ if words.clone().next().is_none() => self.is_heading_number(line),
            // "8 queens" may well be meant as an instance.
            Kind::Number if sample.clone().next().is_some_and(is_number) => words.count() > numbers,
            Kind::Number | Kind::Numbers => words.count() >= numbers,
            Kind::Cells => {
                let cells = |word: Word<'_>| {
                    let cells = word.text().chars().filter_map(|c| self.cell(c)).count();
                    if cells * 5 > word.text().len() * 4 { cells } else { 0 }
                };
                others.map(cells).sum::<usize>() <= 2 + words.map(|w| w.text().len()).sum::<usize>()
            }
        }
    }

    const fn of(kind: Kind, symbols: &str) -> Self {
        let (symbols, mut cells, mut index) = (symbols.as_bytes(), [0; 128], 0);
        while index < symbols.len() {
            let symbol = symbols[index];
            let other_case = (symbol ^ 0x20) as usize;
            if symbol.is_ascii_alphabetic() && cells[other_case] == 0 {
                cells[other_case] = symbol;
            }
            cells[symbol as usize] = symbol;
            index += 1;
        }
        Self { kind, cells, legend: "a cell", empty_field: None, is_title: None, is_ruled: false }
    }

    /// The syntax that a puzzle's examples suggest, for a puzzle that names none.
    pub(super) fn like(examples: &[&str]) -> Self {
        let lines = examples.iter().flat_map(|example| example.lines());
        let lines: Vec<_> = lines.map(|text| Line::new(1, text.to_owned())).collect();
        if lines.is_empty() || !lines.iter().flat_map(Line::words).all(is_number) {
            let symbols = examples.iter().filter(|example| example.contains('#'));
            let symbols =
                symbols.flat_map(|example| example.chars()).filter(char::is_ascii_graphic);
            return Self::of(Kind::Text, &symbols.collect::<String>());
        }
        if lines.iter().all(|line| line.words().count() == 1) {
            Self::NUMBER
        } else {
            Self::NUMBERS
        }
    }

    /// Says what `line` is for. It loses its comment, and a label becomes its title.
    pub(super) fn classify(&self, line: &mut Line) -> Role {
        let text = line.text();
        if self.is_comment(text) {
            return Role::Comment;
        }
        if text.is_empty() || self.is_rule(text) {
            return Role::Gap;
        }
        if let Some(start) = self.remark(line.drawn()) {
            line.narrow(0..start);
        }
        let is_title = self.is_title.map_or_else(|| self.is_prose(line), |test| test(line))
            && !is_numbered_row(line);
        let is_labelled = !(is_title && self.kind == Kind::Cells) && self.take_label(line);
        if is_title && !is_labelled { Role::Title } else { Role::Content }
    }

    fn is_comment(&self, text: &str) -> bool {
        let text = text.trim_start_matches('"');
        let starts = |marks: &[&str]| marks.iter().any(|mark| text.starts_with(mark));
        let is_row = || {
            let cells = text.chars().filter(|&c| self.cell(c).is_some()).count();
            let strays = text.chars().filter(|&c| !is_separator(c)).count() - cells;
            self.cell('#').is_some() && strays <= 1 && strays * 3 <= cells
        };
        starts(&["//", "```", "sep="]) || starts(&["#"]) && !starts(SPREADSHEET_ERRORS) && !is_row()
    }

    /// Bare separators, as a spreadsheet saves an empty row, or a line such as `---+---+---`.
    fn is_rule(&self, text: &str) -> bool {
        let mut marks = text.chars().filter(|&c| !is_separator(c));
        let is_dashed = text.contains("---")
            && !text.contains("+-+")
            && (self.is_ruled || self.cell('-').is_none());
        self.kind != Kind::Text
            && marks.clone().all(|c| "-+=*~_:".contains(c) || c == '.' && is_dashed)
            && (is_dashed
                || !matches!(marks.clone().count(), 1 | 2) && marks.all(|c| self.cell(c).is_none()))
    }

    /// Where a comment or an answer begins after the instance.
    fn remark(&self, text: &str) -> Option<usize> {
        let hash = self.cell('#').is_none().then_some("#");
        let arrows = ["->", "=>"].into_iter().filter(|_| self.kind != Kind::Text);
        let marks = arrows.chain(hash).chain(["//"]).filter(|mark| text.contains(&mark[1..]));
        let is_apart = |&at: &usize| {
            text[..at].ends_with(is_separator) && text[..at].contains(|c| !is_separator(c))
        };
        marks.filter_map(|mark| text.find(mark).filter(is_apart)).min()
    }

    /// Moves the `Easy:`, `N =`, `7.` or `7)` before an instance to the line's title.
    fn take_label(&self, line: &mut Line) -> bool {
        let text = line.drawn();
        let is_number = |label: &str| label.trim().parse::<u32>().is_ok();
        let ends_label = |&(at, c): &(usize, char)| match (c, text[at..].get(1..2)) {
            (':' | '=' | '.' | ')', Some(" " | "\t")) if is_number(&text[..at]) => {
                self.cell(c).is_none()
            }
            (':' | '=', _) => text[..at].contains(char::is_alphabetic),
            _ => false,
        };
        let mut marks = text.char_indices().take(LONGEST_LABEL).filter(|_| self.kind != Kind::Text);
        let Some((end, _)) = marks.find(ends_label) else { return false };
        let mut rest = line.clone();
        rest.narrow(end + 1..text.len());
        let is_cell = |word: &Word<'_>| word.digits().is_some() || word.text() == "_";
        let numbers = rest.words().take(2).take_while(is_cell).count();
        let is_instance = match self.kind {
            Kind::Number => numbers >= 1,
            Kind::Numbers => numbers == 2,
            Kind::Cells | Kind::Text => rest.words().next().is_some(),
        };
        if is_instance {
            rest.title = Some(title(&text[..end]));
            *line = rest;
        }
        is_instance
    }

    /// Mostly letters, and more kinds of them than one slip of the hand explains.
    fn is_word(&self, word: Word<'_>) -> bool {
        let sample = word.text().chars().take(SAMPLE);
        let letters = sample.clone().filter(|c| c.is_alphabetic());
        let mut foreign = letters.clone().filter(|&c| self.cell(c).is_none());
        foreign.next().is_some_and(|first| foreign.any(|other| other != first))
            && letters.count() * 2 >= sample.count()
            && !is_number(word)
    }

    /// `7.` or `7)` alone above a grid, unless it could be a row.
    fn is_heading_number(&self, line: &Line) -> bool {
        let number = line.text().trim_end_matches(['.', ':', ')']);
        let is_marked = number.len() + 1 == line.text().len();
        number.len() <= 4
            && number.parse::<u32>().is_ok()
            && is_marked
            && self.kind != Kind::Number
            && !line.text().chars().all(|c| self.cell(c).is_some())
    }
}

fn is_number(word: Word<'_>) -> bool {
    word.digits().is_some() || SPELT_NUMBERS.split(' ').any(|number| number == word.text())
}

/// A table's row that begins with a number, whatever is in its other columns.
fn is_numbered_row(line: &Line) -> bool {
    let mut words = line.words();
    words.next().is_some_and(is_number)
        && words.next().is_some_and(|second| second.gap().contains(['\t', ',', ';']))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn is_content(examples: &[&str], text: &str) -> bool {
        matches!(Syntax::like(examples).classify(&mut Line::new(1, text.to_owned())), Role::Content)
    }

    #[test]
    fn examples_decide_what_can_be_a_title_or_a_comment() {
        assert!(!is_content(&["3 5 4"], "Two jugs") && is_content(&["3 5 4"], "3 five 4"));
        assert!(is_content(&["cold warm"], "head tail") && !is_content(&["cold warm"], "# note"));
        let maze = ["####\n#@.#\n####"];
        assert!(is_content(&maze, "#. @#") && !is_content(&maze, "# the first level"));
    }
}
