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

/// How far [`Input::peek`](super::Input::peek) looks. The less far, the sooner an instance from a
/// pipe is answered.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Ahead {
    /// As `InBlock`, but without waiting for text that has not arrived.
    AtHand,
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
    /// Whether the last line read is of an instance with no label, or is a remark on one.
    allows_remark: bool,
    /// The latest title, up to any colon.
    title_name: Option<String>,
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
            title_name: None,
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
                Role::Title => (title, self.gaps) = (Some(line), Vec::new()),
                Role::Comment | Role::Remark => {}
            }
        };
        self.taken.0 += 1;
        Some((title.map(|title| title.as_title()), line))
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
        let (passes_gaps, mut index) = (ahead == Ahead::PastGaps, 0);
        loop {
            if ahead == Ahead::AtHand && index == self.lines.len() {
                self.source.as_ref().filter(|source| source.has_line_at_hand())?;
            }
            match self.get(index)?.role {
                Role::Content | Role::BlankRow => break,
                Role::Comment => index += 1,
                Role::Gap if passes_gaps => index += 1,
                Role::Gap | Role::Title | Role::Remark => return None,
            }
        }
        self.get(index).filter(|line| line.label.is_none() && (passes_gaps || !line.follows_gap))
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
            Role::Title => self.role_of_words(line.text()),
            role => role,
        };
        match line.role {
            Role::Content => {
                line.follows_gap = mem::take(&mut self.has_gap);
                self.allows_remark = line.label.is_none();
            }
            Role::Gap => (self.has_gap, self.allows_remark) = (true, false),
            Role::Title => self.allows_remark = false,
            _ => {}
        }
        self.lines.push_back(line);
    }

    fn role_of_words(&mut self, text: &str) -> Role {
        let (name, value) = text.split_once(':').unwrap_or((text, ""));
        // Where `Name: ..` headed one instance, it heads the next too.
        if self.allows_remark && !value.is_empty() && self.title_name.as_deref() != Some(name) {
            return Role::Remark;
        }
        // In the midst of an untitled list of one-line instances, words are a bad instance.
        let is_in_list = matches!(self.taken, (1, _) | (0, 1)) && !self.has_gap;
        if is_in_list && self.title_name.is_none() && !text.ends_with(':') {
            return Role::Content;
        }
        self.title_name = Some(name.to_owned());
        Role::Title
    }
}
