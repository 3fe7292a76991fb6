//! One cached table on disk: its name, and the format that `docs/tables.md` gives.

use std::{
    fs::File,
    io::{self, Read, Write},
    ops::RangeInclusive,
    path::{Path, PathBuf},
};

use xxhash_rust::xxh3::{Xxh3Default, xxh3_64};

const MAGIC: &[u8; 8] = b"TRMXPDB\n";
const VERSION: u32 = 1;
/// The bytes that are read between two checks of the limits.
const PIECE: usize = 1 << 22;

/// A readable prefix of the key, and its hash to tell long keys apart.
pub(super) fn path(folder: &Path, key: &str) -> PathBuf {
    let plain = |letter: char| if letter.is_ascii_alphanumeric() { letter } else { '-' };
    let prefix: String = key.chars().take(48).map(plain).collect();
    folder.join(format!("{prefix}-{:016x}.pdb", xxh3_64(key.as_bytes())))
}

/// Whether [`path`] could have made this name.
pub(super) fn is_name(name: &str) -> bool {
    let hash = name.strip_suffix(".pdb").and_then(|stem| stem.rsplit_once('-'));
    hash.is_some_and(|(_, hash)| hash.len() == 16 && hash.bytes().all(|it| it.is_ascii_hexdigit()))
}

/// Whether a file that has just been opened begins as a table of any version does.
pub(super) fn is_table(mut file: &File) -> bool {
    let mut start = [0; MAGIC.len()];
    file.read_exact(&mut start).is_ok() && start == *MAGIC
}

/// The size of the file for a table of this many entries.
pub(super) fn size(key: &str, entries: usize) -> u64 {
    (header(key, entries).len() + entries + size_of::<u64>()) as u64
}

fn header(key: &str, entries: usize) -> Vec<u8> {
    let key_length = (key.len() as u64).to_le_bytes();
    let entries = (entries as u64).to_le_bytes();
    [MAGIC, &VERSION.to_le_bytes()[..], &key_length, &entries, key.as_bytes()].concat()
}

fn fault<T>(cause: &str) -> io::Result<T> {
    Err(io::Error::other(cause))
}

fn fill(file: &mut File, buffer: &mut [u8]) -> io::Result<()> {
    match file.read_exact(buffer) {
        Err(error) if error.kind() == io::ErrorKind::UnexpectedEof => fault("it is cut short"),
        result => result,
    }
}

/// Reads up to the entries and returns how many there are, or says what is wrong with the file.
pub(super) fn read_header(
    file: &mut File,
    key: &str,
    allowed: &RangeInclusive<usize>,
) -> io::Result<usize> {
    let mut found = header(key, 0);
    fill(file, &mut found)?;
    let entries = u64::from_le_bytes(std::array::from_fn(|byte| found[20 + byte]));
    let entries = usize::try_from(entries).unwrap_or(0).clamp(*allowed.start(), *allowed.end());
    match found.iter().zip(&header(key, entries)).position(|(a, b)| a != b) {
        Some(0..8) => fault("it is not a table"),
        Some(8..12) => fault("it has another format version"),
        Some(_) => fault("it is another table"),
        None if file.metadata()?.len() < entries as u64 => fault("it is cut short"),
        None => Ok(entries),
    }
}

/// The entries of a file, as far as they have been read.
pub(super) struct Loading {
    pub(super) file: File,
    pub(super) table: Vec<u8>,
    entries: usize,
    checksum: Xxh3Default,
}

impl Loading {
    /// `file` has been read up to its entries, and `table` is empty, with room for them.
    pub(super) fn new(file: File, table: Vec<u8>, entries: usize) -> Self {
        Self { file, table, entries, checksum: Xxh3Default::new() }
    }

    /// Reads some more. Returns whether the table is now whole.
    pub(super) fn advance(&mut self) -> io::Result<bool> {
        let start = self.table.len();
        self.table.resize(self.entries.min(start + PIECE), 0);
        fill(&mut self.file, &mut self.table[start..])?;
        self.checksum.update(&self.table[start..]);
        if self.table.len() < self.entries {
            return Ok(false);
        }
        let mut stated = [0; 8];
        fill(&mut self.file, &mut stated)?;
        if u64::from_le_bytes(stated) != self.checksum.digest() || self.file.read(&mut [0])? != 0 {
            return fault("it is damaged");
        }
        Ok(true)
    }
}

pub(super) fn write(mut file: &File, key: &str, table: &[u8]) -> io::Result<()> {
    file.write_all(&header(key, table.len()))?;
    file.write_all(table)?;
    file.write_all(&xxh3_64(table).to_le_bytes())
}
