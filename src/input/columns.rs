//! Finds the instance in a row of a published list, between its number and its answer.
//!
//! `1 3 1 2` could be a numbered row or a mistyped one. So extra columns count only where a
//! different separator sets them off, or where the puzzle can tell its instance by its size.

use super::{
    Input, InputError, Word,
    line::title,
    reading::{ColumnGroup, ExtraColumns},
};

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

/// The gap between an instance and its extra columns on one side.
#[derive(Clone, Copy)]
struct Cut<'l> {
    /// The word that follows it.
    next: Word<'l>,
    /// How many spaces make a gap that stands out from a single space.
    wide: usize,
}

impl<'l> Cut<'l> {
    fn after_number(next: Word<'l>) -> Self {
        Self { next, wide: 2 }
    }

    fn before_answer(next: Word<'l>) -> Self {
        Self { next, wide: 3 }
    }

    /// The marks in the gap, or else two spaces if it is wide, or else nothing.
    fn separator(self) -> &'l str {
        match marks_before(self.next) {
            "" if self.next.gap().len() >= self.wide => "  ",
            marks => marks,
        }
    }

    fn group_of(self, words: usize) -> ColumnGroup {
        ColumnGroup { separator: self.separator().to_owned(), words }
    }
}

/// The separators before `word`, without the spaces around them.
fn marks_before(word: Word<'_>) -> &str {
    word.gap().trim_matches(' ')
}

impl<'w, 'l> Split<'w, 'l> {
    fn instance(self) -> &'w [Word<'l>] {
        &self.words[self.start..self.end]
    }

    fn leading_cut(self) -> Option<Cut<'l>> {
        (self.start > 0).then(|| Cut::after_number(self.words[self.start]))
    }

    fn trailing_cut(self) -> Option<Cut<'l>> {
        self.words.get(self.end).copied().map(Cut::before_answer)
    }

    fn cuts(self) -> impl Iterator<Item = Cut<'l>> {
        self.leading_cut().into_iter().chain(self.trailing_cut())
    }

    /// Whether `cut` has a separator that the instance does not use between its own words.
    fn is_set_off(self, cut: Cut<'_>) -> bool {
        let separator = cut.separator();
        let inner = &self.instance()[1..];
        let differs = |&next: &Word<'_>| Cut { next, wide: cut.wide }.separator() != separator;
        !separator.is_empty() && !inner.is_empty() && inner.iter().all(differs)
    }

    fn has_all_cuts_set_off(self) -> bool {
        self.cuts().all(|cut| self.is_set_off(cut))
    }

    /// Whether the cuts could be between columns, and not between a board's rows.
    fn is_plausible(self) -> bool {
        let between_cells = self.instance().get(1).copied().map(marks_before);
        let is_bare = |cut: Cut<'_>| {
            let marks = marks_before(cut.next);
            marks.is_empty() || between_cells.is_none_or(|between| between == marks)
        };
        let answer = &self.words[self.end..];
        let is_column = |&word: &Word<'_>| self.is_set_off(Cut::after_number(word));
        self.words[..self.start].iter().all(|word| word.text().len() <= LONGEST_ROW_NUMBER)
            && (self.start < 2 || self.words[1..=self.start].iter().all(is_column))
            && self.cuts().all(|cut| !cut.next.gap().contains('/'))
            && self.cuts().all(|cut| self.is_set_off(cut) || is_bare(cut))
            && (answer.len() <= MOST_BARE_ANSWERS
                || self.is_set_off(Cut::before_answer(answer[0]))
                || self.instance().len() == 1)
    }

    /// Whether it takes the whole row, or cuts off only a short answer and cuts only at marks.
    fn is_firm(self) -> bool {
        self.instance().len() == self.words.len()
            || self.words.len() - self.end <= MOST_BARE_ANSWERS
                && self.cuts().all(|cut| !marks_before(cut.next).is_empty())
    }

    fn extra_columns(self) -> ExtraColumns {
        ExtraColumns {
            leading: self.leading_cut().map(|cut| cut.group_of(self.start)),
            trailing: self.trailing_cut().map(|cut| cut.group_of(self.words.len() - self.end)),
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
        let is_like_last_row = |split: &Split<'_, '_>| split.extra_columns() == self.extra_columns;
        let mut valid = splits.clone();
        valid.retain(|split| {
            (may_be_bare || split.has_all_cuts_set_off() || is_like_last_row(split))
                && fits(split.instance())
        });
        if valid.is_empty() {
            let like_last_row =
                splits.iter().find(|it| it.cuts().count() > 0 && is_like_last_row(it));
            let is_most_of_row = |split: &Split<'_, '_>| 2 * split.instance().len() > words.len();
            let set_off =
                splits.iter().filter(|it| it.has_all_cuts_set_off() && is_most_of_row(it));
            let likeliest = like_last_row.or_else(|| set_off.max_by_key(|it| it.cuts().count()));
            return Ok(likeliest.map_or(words, |split| split.instance()));
        }
        if self.extra_columns != ExtraColumns::default() {
            prefer(&mut valid, is_like_last_row);
        }
        prefer(&mut valid, |split| split.has_all_cuts_set_off());
        prefer(&mut valid, |split| split.is_firm());
        let [split] = valid[..] else {
            return Err(words[0].error(
                "this row can be read in two ways; put `:` after a row number, and `#` before an answer",
            ));
        };
        self.extra_columns = split.extra_columns();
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
