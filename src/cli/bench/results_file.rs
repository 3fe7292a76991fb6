//! `--results`: an experiment's cells, each added as soon as it is known. The file only ever grows
//! by a line, so a kill can cost no more than that line.

use std::{
    collections::{HashMap, VecDeque},
    fs::File,
    io::{self, Seek, SeekFrom, Write},
    path::{Path, PathBuf},
};

use fs4::{FileExt, TryLockError};

use super::{
    cell::Cell,
    record::{self, CellKey, Conditions, Record, Settings},
};
use crate::cli::{exit::Failure, output_files::refusal};

pub(super) struct ResultsFile {
    file: File,
    path: PathBuf,
    /// The bytes in its finished lines.
    length: u64,
    lacks_line_end: bool,
    /// The stored cells not yet reported. Each is used once, so an instance that is given twice is
    /// measured twice.
    unused: HashMap<(CellKey, Settings), VecDeque<Cell>>,
}

impl ResultsFile {
    pub(super) fn open(path: &Path) -> Result<Self, Failure> {
        if path.metadata().is_ok_and(|it| !it.is_file()) {
            return Err(refusal(path, "only an ordinary file can be read again"));
        }
        // Not in append mode, in which Windows cannot cut off an unfinished line.
        let file = File::options().read(true).write(true).create(true).truncate(false).open(path);
        let file = file.map_err(|error| refusal(path, &error.to_string()))?;
        // Some file systems have no locks, so that failure is ignored.
        if let Err(TryLockError::WouldBlock) = FileExt::try_lock(&file) {
            return Err(refusal(path, "another bench is adding to it"));
        }
        let record::Contents { records, length, lacks_line_end } = record::read(&file, path)?;
        file.set_len(length).map_err(|error| Failure::writing(path, &error))?;
        let mut unused: HashMap<_, VecDeque<_>> = HashMap::new();
        for Record { cell, conditions, .. } in records {
            unused.entry((conditions.key(&cell), conditions.limits)).or_default().push_back(cell);
        }
        Ok(Self { file, path: path.to_owned(), length, lacks_line_end, unused })
    }

    /// A stored cell of the same contender as `wanted`, under the same conditions.
    pub(super) fn take(&mut self, wanted: &Cell, conditions: &Conditions) -> Option<Cell> {
        self.unused.get_mut(&(conditions.key(wanted), conditions.limits.clone()))?.pop_front()
    }

    pub(super) fn add(&mut self, record: &Record) -> Result<(), Failure> {
        self.append(record).map_err(|error| {
            // If this fails too, the next run drops the fragment.
            let _ = self.file.set_len(self.length);
            Failure::writing(&self.path, &error)
        })
    }

    fn append(&mut self, record: &Record) -> io::Result<()> {
        let start = if self.lacks_line_end { "\n" } else { "" };
        let line = format!("{start}{}\n", serde_json::to_string(record)?);
        self.file.seek(SeekFrom::End(0))?;
        self.file.write_all(line.as_bytes())?;
        self.file.sync_data()?;
        self.length += line.len() as u64;
        self.lacks_line_end = false;
        Ok(())
    }
}
