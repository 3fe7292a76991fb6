//! The lines that have been read and not yet taken, each with its role.
//!
//! The syntax judges a line by itself. Here its place is added: words are a title only where a
//! title can stand.

use std::{collections::VecDeque, mem};

use super::{
    error::InputError,
    line::{Line, LineRole},
    source::Source,
    syntax::Syntax,
};

/// How far [`Input::peek`](super::Input::peek) looks. It waits for the text to arrive, so the less
/// far, the sooner an instance from a pipe is answered.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Ahead {
    /// Up to a blank line, a rule or a title.
    InBlock,
    /// Up to a title.
    PastGaps,
}

pub(super) struct Queue {
    /// `None` once it has ended or failed.
    source: Option<Source>,
    pub(super) failure: Option<InputError>,
    pub(super) syntax: Syntax,
    pub(super) lines: VecDeque<Line>,
    /// The gaps straight above the line last taken.
    pub(super) gaps: Vec<Line>,
    /// How many lines this instance has taken.
    taken: usize,
    /// How many lines the instance before it took.
    taken_before: usize,
    /// Whether a gap has been read since the last line of an instance.
    has_gap: bool,
    /// Whether only remarks and rules have been read since an instance with no label.
    allows_remark: bool,
    /// The latest title.
    pub(super) title: Option<Line>,
}

impl Queue {
    pub(super) fn new(source: Source) -> Self {
        Self {
            source: Some(source),
            failure: None,
            syntax: Syntax::TEXT,
            lines: VecDeque::new(),
            gaps: Vec::new(),
            taken: 0,
            taken_before: 0,
            has_gap: false,
            allows_remark: false,
            title: None,
        }
    }

    /// The next line of an instance, and the title above it. A title with nothing below it is
    /// given as a line, so that the puzzle reports it.
    pub(super) fn take(&mut self) -> Option<(Option<String>, Line)> {
        let mut title = None;
        self.gaps.clear();
        let line = loop {
            self.get(0);
            let Some(line) = self.lines.pop_front() else {
                break title.take().filter(|_| self.failure.is_none())?;
            };
            match line.role {
                LineRole::Content | LineRole::BlankRow => break line,
                LineRole::Gap => self.gaps.push(line),
                LineRole::Remark if !self.heads_the_next(&line) => {}
                LineRole::Title | LineRole::Remark => {
                    title = Some(line);
                    self.gaps.clear();
                }
                LineRole::Comment => {}
            }
        };
        self.taken += 1;
        Some((title.map(|title| title.as_title()), line))
    }

    /// Whether a remark is the title of the instance straight below it. It is if a rule parts it from
    /// the instance above, or if the earlier titles have the same form.
    fn heads_the_next(&mut self, remark: &Line) -> bool {
        (remark.follows_gap || self.title.as_ref().is_some_and(|title| has_value(title.text())))
            && self.get(0).is_some_and(|next| next.role == LineRole::Content)
    }

    pub(super) fn take_all(&mut self) -> Vec<Line> {
        self.get(usize::MAX);
        mem::take(&mut self.lines).into()
    }

    pub(super) fn put_back(&mut self, line: Line) {
        self.taken = self.taken.saturating_sub(1);
        self.lines.push_front(line);
    }

    pub(super) fn peek(&mut self, ahead: Ahead) -> Option<&Line> {
        let passes_gaps = ahead == Ahead::PastGaps;
        let mut index = 0;
        loop {
            match self.get(index)?.role {
                LineRole::Content | LineRole::BlankRow => break,
                LineRole::Comment => index += 1,
                LineRole::Gap if passes_gaps => index += 1,
                LineRole::Gap | LineRole::Title | LineRole::Remark => return None,
            }
        }
        self.get(index).filter(|line| line.label.is_none() && (passes_gaps || !line.follows_gap))
    }

    /// The title or label of the next line of an instance, if it has one.
    pub(super) fn next_title(&mut self, ahead: Ahead) -> Option<String> {
        let mut title = None;
        for index in 0.. {
            let line = self.get(index)?;
            match line.role {
                LineRole::Content | LineRole::BlankRow => {
                    // A puzzle of free text takes off its own labels.
                    let own_label = line.text().split_once(':').map(|(label, _)| label.to_owned());
                    return line.label.clone().or(title).or(own_label);
                }
                LineRole::Gap if ahead == Ahead::InBlock && title.is_none() => break,
                LineRole::Title => title = Some(line.as_title()),
                LineRole::Gap | LineRole::Comment | LineRole::Remark => {}
            }
        }
        None
    }

    /// Whether [`take`](Self::take) would give a line.
    pub(super) fn has_more(&mut self) -> bool {
        let mut roles = (0..).map_while(|index| Some(self.get(index)?.role));
        roles.any(|role| matches!(role, LineRole::Content | LineRole::BlankRow | LineRole::Title))
    }

    /// The line at `index`, which is waited for if need be.
    pub(super) fn get(&mut self, index: usize) -> Option<&Line> {
        while self.lines.len() <= index {
            match self.source.as_mut()?.next_line() {
                Ok(Some(line)) => self.push(line),
                Ok(None) => self.source = None,
                Err(error) => self.fail(error),
            }
        }
        self.lines.get(index)
    }

    pub(super) fn finish_instance(&mut self) {
        self.source.iter_mut().for_each(Source::renew_limits);
        self.taken_before = mem::take(&mut self.taken);
    }

    pub(super) fn fail(&mut self, error: InputError) {
        self.source = None;
        self.failure = Some(error);
    }

    fn push(&mut self, mut line: Line) {
        line.role = match self.syntax.classify(&mut line) {
            LineRole::Title => self.role_of_words(&line),
            role => role,
        };
        match line.role {
            LineRole::Content => {
                line.follows_gap = mem::take(&mut self.has_gap);
                self.allows_remark = line.label.is_none();
            }
            LineRole::Gap => {
                self.has_gap = true;
                self.allows_remark &= line.words().next().is_some();
            }
            LineRole::Title => {
                self.title = Some(line.clone());
                self.allows_remark = false;
            }
            LineRole::Remark => line.follows_gap = self.has_gap,
            LineRole::Comment | LineRole::BlankRow => {}
        }
        self.lines.push_back(line);
    }

    /// The role of a line that is mostly words, which depends on what stands above it.
    fn role_of_words(&self, line: &Line) -> LineRole {
        let lines_above = if self.taken == 0 { self.taken_before } else { self.taken };
        let is_in_list = lines_above == 1 && !self.has_gap;
        match line.text() {
            text if self.allows_remark && has_value(text) => LineRole::Remark,
            // In the midst of an untitled list of one-line instances, words are a bad instance.
            text if is_in_list && self.title.is_none() && !text.ends_with(':') => LineRole::Content,
            _ => LineRole::Title,
        }
    }
}

/// Whether `text` has the form `Name: value`.
fn has_value(text: &str) -> bool {
    text.split_once(':').is_some_and(|(_, value)| !value.is_empty())
}
