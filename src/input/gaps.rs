//! Gaps that are rows after all. Where a space is a cell, a row may be nothing but spaces.

use super::{
    Input,
    line::{Line, LineRole},
};

impl Input {
    /// Takes the gaps straight above the line last taken, for as long as they pass `is_row`. They
    /// are given from the top down.
    pub fn take_gaps_above(&mut self, is_row: impl Fn(&Line) -> bool) -> Vec<Line> {
        let gaps = &mut self.queue.gaps;
        let count = gaps.iter().rev().take_while(|gap| is_row(gap)).count();
        let rows = gaps.split_off(gaps.len() - count);
        if let Some(below) = self.reading.lines.last_mut().filter(|_| count > 0) {
            below.follows_gap = false;
        }
        let place = self.reading.lines.len().saturating_sub(1);
        self.reading.lines.splice(place..place, rows.iter().cloned());
        rows
    }

    /// Takes the next line if it is a gap that passes `is_row`. The block then goes on below it.
    pub fn take_gap_below(&mut self, is_row: impl Fn(&Line) -> bool) -> Option<Line> {
        self.queue.get(0).filter(|line| line.role == LineRole::Gap && is_row(line))?;
        let row = self.queue.lines.pop_front()?;
        self.reading.lines.push(row.clone());
        self.queue.get(0);
        let below = self.queue.lines.front_mut();
        if let Some(below) = below.filter(|below| below.role == LineRole::Content) {
            below.follows_gap = false;
        }
        Some(row)
    }
}
