//! The lines that have been read and not yet taken, each with its role.
//!
//! The syntax judges a line by itself. Here its place is added: words are a title only where a
//! title can stand.

use std::{collections::VecDeque, mem};

use super::{
    error::InputError,
    line::{Line, Role},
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
    /// How many lines this instance has taken, and how many the one before it took.
    taken: (usize, usize),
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
            taken: (0, 0),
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
                Role::Content | Role::BlankRow => break line,
                Role::Gap => self.gaps.push(line),
                Role::Remark if !self.heads_the_next(&line) => {}
                Role::Title | Role::Remark => (title, self.gaps) = (Some(line), Vec::new()),
                Role::Comment => {}
            }
        };
        self.taken.0 += 1;
        Some((title.map(|title| title.as_title()), line))
    }

    /// A remark straight above an instance is its title, below a rule or where titles are such.
    fn heads_the_next(&mut self, remark: &Line) -> bool {
        (remark.follows_gap || self.title.as_ref().is_some_and(|title| has_value(title.text())))
            && self.get(0).is_some_and(|next| next.role == Role::Content)
    }

    pub(super) fn take_all(&mut self) -> Vec<Line> {
        self.get(usize::MAX);
        mem::take(&mut self.lines).into()
    }

    pub(super) fn put_back(&mut self, line: Line) {
        self.taken.0 = self.taken.0.saturating_sub(1);
        self.lines.push_front(line);
    }

    pub(super) fn peek(&mut self, ahead: Ahead) -> Option<&Line> {
        let passes_gaps = ahead == Ahead::PastGaps;
        let mut index = 0;
        loop {
            match self.get(index)?.role {
                Role::Content | Role::BlankRow => break,
                Role::Comment => index += 1,
                Role::Gap if passes_gaps => index += 1,
                Role::Gap | Role::Title | Role::Remark => return None,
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
                Role::Content | Role::BlankRow => return line.label.clone().or(title),
                Role::Gap if ahead == Ahead::InBlock && title.is_none() => break,
                Role::Title => title = Some(line.as_title()),
                Role::Gap | Role::Comment | Role::Remark => {}
            }
        }
        None
    }

    /// Whether [`take`](Self::take) would give a line.
    pub(super) fn has_more(&mut self) -> bool {
        let mut roles = (0..).map_while(|index| Some(self.get(index)?.role));
        roles.any(|role| matches!(role, Role::Content | Role::BlankRow | Role::Title))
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
        self.taken = (0, self.taken.0);
    }

    pub(super) fn fail(&mut self, error: InputError) {
        (self.source, self.failure) = (None, Some(error));
    }

    fn push(&mut self, mut line: Line) {
        line.role = match self.syntax.classify(&mut line) {
            Role::Title => self.role_of_words(&line),
            role => role,
        };
        match line.role {
            Role::Content => {
                line.follows_gap = mem::take(&mut self.has_gap);
                self.allows_remark = line.label.is_none();
            }
            Role::Gap => {
                self.has_gap = true;
                self.allows_remark &= line.words().next().is_some();
            }
            Role::Title => (self.title, self.allows_remark) = (Some(line.clone()), false),
            Role::Remark => line.follows_gap = self.has_gap,
            Role::Comment | Role::BlankRow => {}
        }
        self.lines.push_back(line);
    }

    fn role_of_words(&self, line: &Line) -> Role {
        let is_in_list = matches!(self.taken, (1, _) | (0, 1)) && !self.has_gap;
        match line.text() {
            text if self.allows_remark && has_value(text) => Role::Remark,
            // In the midst of an untitled list of one-line instances, words are a bad instance.
            text if is_in_list && self.title.is_none() && !text.ends_with(':') => Role::Content,
            _ => Role::Title,
        }
    }
}

/// `Name: value`.
fn has_value(text: &str) -> bool {
    text.split_once(':').is_some_and(|(_, value)| !value.is_empty())
}
