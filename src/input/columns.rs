//! Finds the instance in a row of a published list, between its number and its answer.
//!
//! `1 3 1 2` could be a numbered row or a mistyped one. So extra columns count only where a
//! different separator sets them off, or where the puzzle says that it cannot be fooled.

use super::{Input, InputError, Word, line::title, reading::Layout};

const MOST_LEADING_COLUMNS: usize = 3;
const LONGEST_ROW_NUMBER: usize = 24;
const MOST_BARE_ANSWERS: usize = 2;

/// One way to read a row: `words[start..end]` is the instance.
#[derive(Clone, Copy)]
struct Split<'w, 'l> {
    words: &'w [Word<'l>],
    start: usize,
    end: usize,
}

/// What counts of a gap: its marks, or else whether it is at least `wide` spaces.
fn mark(word: Word<'_>, wide: usize) -> &str {
    match word.gap().trim_matches(' ') {
        "" if word.gap().len() >= wide => "  ",
        marks => marks,
    }
}

impl<'w, 'l> Split<'w, 'l> {
    fn instance(self) -> &'w [Word<'l>] {
        &self.words[self.start..self.end]
    }

    /// The word after each cut, with the spaces that make its gap a wide one.
    fn cuts(self) -> impl Iterator<Item = (Word<'l>, usize)> {
        let number = (self.start > 0).then(|| (self.words[self.start], 2));
        number.into_iter().chain(self.words.get(self.end).map(|&word| (word, 3)))
    }

    fn is_set_off(self, (after, wide): (Word<'_>, usize)) -> bool {
        let cut = mark(after, wide);
        let inner = &self.instance()[1..];
        !cut.is_empty() && !inner.is_empty() && inner.iter().all(|&word| mark(word, wide) != cut)
    }

    fn is_marked(self) -> bool {
        self.cuts().all(|cut| self.is_set_off(cut))
    }

    /// Whether the cuts could be between columns, and not between a board's rows.
    fn is_plausible(self) -> bool {
        let between_cells = self.instance().get(1).map(|&word| mark(word, usize::MAX));
        let is_bare = |after| {
            let cut = mark(after, usize::MAX);
            cut.is_empty() || between_cells.is_none_or(|between| between == cut)
        };
        let answer = &self.words[self.end..];
        let is_column = |&word: &Word<'_>| self.is_set_off((word, 2));
        self.words[..self.start].iter().all(|word| word.text().len() <= LONGEST_ROW_NUMBER)
            && (self.start < 2 || self.words[1..=self.start].iter().all(is_column))
            && self.cuts().all(|cut| !cut.0.gap().contains('/'))
            && self.cuts().all(|cut| self.is_set_off(cut) || is_bare(cut.0))
            && (answer.len() <= MOST_BARE_ANSWERS
                || self.is_set_off((answer[0], 3))
                || self.instance().len() == 1)
    }

    fn layout(self) -> Layout {
        let answers = self.words.len() - self.end;
        Layout {
            after_number: (self.start > 0)
                .then(|| (mark(self.words[self.start], 2).to_owned(), self.start)),
            before_answer: self.words.get(self.end).map(|&w| (mark(w, 3).to_owned(), answers)),
        }
    }
}

impl Input {
    /// The run of `words` that is the instance, without a row number before it or an answer after
    /// it. The row number becomes the instance's title.
    ///
    /// `fits` says whether a run is a valid instance. Extra columns must be set off by another
    /// separator than the instance's own, as in `7<tab>3 1 2`, unless `may_be_bare`. If no run
    /// fits, the likeliest is returned, for the puzzle to say what is wrong with it.
    ///
    /// # Errors
    /// If the row can be read in two ways, and the row before it does not settle which.
    pub fn without_extra_columns<'w, 'l>(
        &mut self,
        words: &'w [Word<'l>],
        may_be_bare: bool,
        fits: impl Fn(&[Word<'l>]) -> bool,
    ) -> Result<&'w [Word<'l>], InputError> {
        let runs = (0..=MOST_LEADING_COLUMNS)
            .flat_map(|start| (start + 1..=words.len()).map(move |end| (start, end)));
        let splits: Vec<_> = runs
            .map(|(start, end)| Split { words, start, end })
            .filter(|split| split.is_plausible())
            .collect();
        let is_usual = |split: &Split<'_, '_>| split.layout() == self.layout;
        let mut valid = splits.clone();
        valid.retain(|r| (may_be_bare || r.is_marked() || is_usual(r)) && fits(r.instance()));
        if valid.is_empty() {
            let usual = splits.iter().find(|r| r.cuts().count() > 0 && is_usual(r));
            let marked =
                splits.iter().filter(|r| r.is_marked() && 2 * (r.end - r.start) > words.len());
            let likeliest = usual.or_else(|| marked.max_by_key(|r| r.cuts().count()));
            return Ok(likeliest.map_or(words, |split| split.instance()));
        }
        let follows_on = |r: &Split<'_, '_>| self.layout != Layout::default() && is_usual(r);
        let is_firm = |r: &Split<'_, '_>| {
            r.end - r.start == words.len()
                || words.len() - r.end <= MOST_BARE_ANSWERS
                    && r.cuts().all(|(after, _)| !mark(after, usize::MAX).is_empty())
        };
        prefer(&mut valid, follows_on);
        prefer(&mut valid, |split| split.is_marked());
        prefer(&mut valid, is_firm);
        let [split] = valid[..] else {
            return Err(words[0].error(
                "this row can be read in two ways; put `:` after a row number, and `#` before an answer",
            ));
        };
        self.layout = split.layout();
        if split.start > 0 {
            self.reading.title.get_or_insert_with(|| title(words[0].text()));
        }
        Ok(split.instance())
    }
}

/// Keeps the items that pass `test`, if there are any.
fn prefer<T>(items: &mut Vec<T>, test: impl Fn(&T) -> bool) {
    if items.iter().any(&test) {
        items.retain(test);
    }
}
