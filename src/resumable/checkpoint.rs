//! The checkpoint of iterative deepening: one small text file for each instance of a batch.
//!
//! This is format 1, which later versions must open. `puzzles/tests/scale/solve-format-1` holds a sample.
//!
//! Instance N of a batch has the file `tremaux-solve-N.checkpoint`, which is replaced by way of
//! `tremaux-solve-N.draft`. The folder has the same lock as a census's. The file begins
//! `tremaux solve checkpoint 1`, and has identity lines and a checksum as a census's manifest does: see
//! `src/storage/disk/mod.rs`. A path is the index of each move among its state's `successors`, counted
//! from 0.
//!
//! | Line | Holds |
//! |---|---|
//! | `bound B` | the bound of the current iteration |
//! | `next B` | the least total over the bound, in its finished part |
//! | `cut`, `overflowed` | that the depth limit ended a path there, or that a cost passed 2^64 - 1 |
//! | `first-cut B` | the bound of the first earlier iteration in which the depth limit ended a path |
//! | `solution PATH` | the earliest solution so far, which is the answer once no range is left |
//! | `range SHARE LEVEL END PATH` | still to search: the subtree at PATH, and all later ones as far as move END out of PATH's node at depth LEVEL. SHARE is its estimated part of the iteration, out of 10^15 |

use std::{collections::BTreeMap, fmt::Write, time::Duration};

use crate::{
    run::Instant,
    schedule::{PathRange, Pending},
    storage::{
        Storage,
        disk::{Format, Purpose, WorkFolder, solve_file},
        halt::Halt,
        identity::Identity,
    },
};

const FORMAT: Format = Format { heading: "tremaux solve checkpoint ", version: 1 };

pub(super) struct Checkpoint {
    folder: WorkFolder,
    name: String,
    identity: Identity,
    every: Duration,
    written: Instant,
    /// What the file holds, if there is one.
    stored: Option<Pending>,
}

impl Checkpoint {
    /// Takes the work folder, if there is one and it is this search's. Returns where to go on from.
    pub(super) fn open(
        storage: &Storage,
        identity: &Identity,
    ) -> Result<(Option<Self>, Pending), Halt> {
        let beginning = Pending::new(0, None);
        let Some(root) = &storage.workdir else { return Ok((None, beginning)) };
        let mut folder = WorkFolder::inspect(root, Purpose::Solve)?;
        let name = solve_file(storage.instance);
        let mut stored = read(&folder, &name, identity)?;
        if folder.claim()? {
            stored = read(&folder, &name, identity)?;
        }
        let pending = stored.clone().unwrap_or(beginning);
        let identity = identity.clone();
        let every = storage.checkpoint_every;
        let written = Instant::now();
        Ok((Some(Self { folder, name, identity, every, written, stored }), pending))
    }

    pub(super) fn write_if_due(&mut self, pending: &Pending) -> Result<(), Halt> {
        if self.written.elapsed() >= self.every { self.write(pending) } else { Ok(()) }
    }

    pub(super) fn write(&mut self, pending: &Pending) -> Result<(), Halt> {
        if self.stored.as_ref() != Some(pending) {
            let draft = self.folder.path().join(&self.name).with_extension("draft");
            self.folder.replace(
                &self.name,
                &draft,
                &FORMAT.write(&self.identity, &to_text(pending)),
            )?;
            (self.stored, self.written) = (Some(pending.clone()), Instant::now());
        }
        Ok(())
    }
}

fn read(folder: &WorkFolder, name: &str, identity: &Identity) -> Result<Option<Pending>, Halt> {
    let Some(bytes) = folder.read(name)? else { return Ok(None) };
    let (stored, pending) = FORMAT.read(&bytes, parse).map_err(|clause| folder.refusal(&clause))?;
    // Any heuristic leads to the same moves, and a puzzle's default may have changed.
    match identity.without("heuristic").difference(&stored.without("heuristic")) {
        Some(difference) => {
            Err(folder.refusal(&format!("belongs to another search: {difference}")))
        }
        None => Ok(Some(pending)),
    }
}

fn to_text(Pending { bound, excluded, first_cut, solution, ranges }: &Pending) -> String {
    let mut text = String::new();
    let mut line = |kind: &str, numbers: &[u64], path: &[u32]| {
        text += kind;
        let numbers = numbers.iter().copied().chain(path.iter().map(|&index| index.into()));
        numbers.for_each(|number| _ = write!(text, " {number}"));
        text += "\n";
    };
    line("bound", &[*bound], &[]);
    excluded.next_bound.iter().for_each(|&next| line("next", &[next], &[]));
    first_cut.iter().for_each(|&bound| line("first-cut", &[bound], &[]));
    let flags = [("cut", excluded.was_cut), ("overflowed", excluded.overflowed)];
    flags.iter().filter(|flag| flag.1).for_each(|flag| line(flag.0, &[], &[]));
    solution.iter().for_each(|path| line("solution", &[], path));
    for PathRange { from, level, end, share } in ranges.values() {
        line("range", &[*share, *level as u64, (*end).into()], from);
    }
    text
}

fn parse(body: &str) -> Option<Pending> {
    let (first, rest) = body.split_once('\n')?;
    let bound = first.strip_prefix("bound ")?.parse().ok()?;
    let mut pending = Pending { ranges: BTreeMap::new(), ..Pending::new(bound, None) };
    let path_of = |numbers: &[u64]| {
        numbers.iter().map(|&it| it.try_into().ok()).collect::<Option<Vec<u32>>>()
    };
    for line in rest.lines() {
        let mut words = line.split(' ');
        let kind = words.next()?;
        let numbers: Vec<u64> = words.map(|word| word.parse().ok()).collect::<Option<_>>()?;
        match (kind, &numbers[..]) {
            ("next", &[next]) if next > bound => pending.excluded.next_bound = Some(next),
            ("first-cut", &[cut]) if cut < bound => pending.first_cut = Some(cut),
            ("cut", []) => pending.excluded.was_cut = true,
            ("overflowed", []) => pending.excluded.overflowed = true,
            ("solution", path) => pending.solution = Some(path_of(path)?),
            ("range", [share, level, end, from @ ..]) if *level < from.len() as u64 => {
                let from = path_of(from)?;
                let level = *level as usize;
                let end = (*end).try_into().ok()?;
                pending.ranges.insert(from.clone(), PathRange { from, level, end, share: *share });
            }
            _ => return None,
        }
    }
    // An iteration that has ended is followed by the next before anything is written.
    let is_between = pending.ranges.is_empty()
        && pending.solution.is_none()
        && pending.excluded.next_bound.is_some();
    (!is_between).then_some(pending)
}
