//! What a puzzle says about its lines: their cells, their separators and their comment marks.

use super::line::{Line, Separators, Word};

/// What a puzzle's lines are made of: see [`Input::expect`](super::Input::expect).
#[derive(Clone, Debug)]
pub struct Syntax {
    pub(super) kind: Kind,
    /// For each ASCII character, the cell that it stands for, or zero.
    cells: [u8; 128],
    pub(super) legend: &'static str,
    pub(super) empty_field: Option<u8>,
    pub(super) is_title: Option<fn(&Line) -> bool>,
    pub(super) is_ruled: bool,
    /// The puzzle's own comment marks, in place of the usual ones.
    pub(super) comments: Option<&'static [&'static str]>,
    pub(super) separators: Option<Separators>,
}

/// What an instance's words are. It decides which lines can be titles.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Text,
    Number,
    Numbers,
    Cells,
}

impl Syntax {
    /// A format of the puzzle's own. Only blank lines are skipped, and only spaces and tabs split
    /// words, until [`comments`](Self::comments) and [`separators`](Self::separators) say more.
    pub const RAW: Self = Self::TEXT.comments(&[]).separators("");
    /// Free text. Only blank lines and comments are skipped.
    pub const TEXT: Self = Self::of(Kind::Text, "");
    /// One number on a line.
    pub const NUMBER: Self = Self::of(Kind::Number, "");
    /// Lists or grids of numbers.
    pub const NUMBERS: Self = Self::of(Kind::Numbers, "_");

    /// Cells of one character each, from the ASCII `symbols`. A letter that is listed in one
    /// case only may be written in either. `legend` tells a user what was expected. A cell is no
    /// separator, unless it is a space: read such rows with [`Line::drawn`].
    ///
    /// # Panics
    /// If a symbol is not ASCII.
    #[must_use]
    pub const fn cells(symbols: &str, legend: &'static str) -> Self {
        let separators = Some(Separators::USUAL.set(symbols, false).set(" ", true));
        Self { legend, separators, ..Self::of(Kind::Cells, symbols) }
    }

    /// Adds cells that count only in the case given. Use it for rare marks that are common letters,
    /// so that comments and titles still look like words.
    ///
    /// # Panics
    /// If a symbol is not ASCII.
    #[must_use]
    pub const fn exact_cells(mut self, symbols: &str) -> Self {
        let mut index = 0;
        while index < symbols.len() {
            let symbol = symbols.as_bytes()[index];
            self.cells[symbol as usize] = symbol;
            index += 1;
        }
        self
    }

    /// Makes each of `marks` begin a comment that runs to the end of its line, in place of `#`,
    /// `//` and the other usual marks.
    #[must_use]
    pub const fn comments(self, marks: &'static [&'static str]) -> Self {
        Self { comments: Some(marks), ..self }
    }

    /// Splits words at spaces, tabs and the characters in `marks`, in place of the usual ones.
    ///
    /// # Panics
    /// If a mark is not ASCII.
    #[must_use]
    pub const fn separators(self, marks: &str) -> Self {
        Self { separators: Some(Separators::NONE.set(" \t", true).set(marks, true)), ..self }
    }

    /// Reads an empty field in a table's row, as in `5,3,,7`, as this cell.
    #[must_use]
    pub const fn empty_field(self, cell: u8) -> Self {
        Self { empty_field: Some(cell), ..self }
    }

    /// Skips a line such as `--------` as a rule although `-` is a cell. With an
    /// [`empty_field`](Self::empty_field), it is still a row of a grid that lacks one and has `-`
    /// in its other rows.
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

    /// Whether every line that is not a comment goes to the puzzle as an instance's own text.
    pub(super) fn is_free_text(&self) -> bool {
        let has_comments = self.comments.is_none_or(|marks| !marks.is_empty());
        self.kind == Kind::Text && self.is_title.is_none() && has_comments
    }

    const fn of(kind: Kind, symbols: &str) -> Self {
        let symbols = symbols.as_bytes();
        let mut cells = [0; 128];
        let mut index = 0;
        while index < symbols.len() {
            let symbol = symbols[index];
            let other_case = (symbol ^ 0x20) as usize;
            if symbol.is_ascii_alphabetic() && cells[other_case] == 0 {
                cells[other_case] = symbol;
            }
            cells[symbol as usize] = symbol;
            index += 1;
        }
        Self {
            kind,
            cells,
            legend: "a cell",
            empty_field: None,
            is_title: None,
            is_ruled: false,
            comments: None,
            separators: None,
        }
    }

    /// The syntax that a puzzle's examples suggest, for a puzzle that names none.
    pub(crate) fn like(examples: &[&str]) -> Self {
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
}

/// Whether `word` is a number. One that is spelt out counts, so that `four` is an error and not a title.
pub(super) fn is_number(word: Word<'_>) -> bool {
    const SPELT: &str = "zero one two three four five six seven eight nine ten eleven twelve";
    word.digits().is_some() || SPELT.split(' ').any(|number| number == word.text())
}
