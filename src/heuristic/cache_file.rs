//! A cached table on disk, in the format that `docs/tables.md` gives.
//!
//! A file appears by renaming, so readers never see half of one, and two processes that build
//! the same table write the same bytes.

use std::{
    fs::{self, File},
    io::{self, Read, Write},
    ops::RangeInclusive,
    path::{Path, PathBuf},
};

use xxhash_rust::xxh3::xxh3_64;

const MAGIC: &[u8; 8] = b"TRMXPDB\n";
const VERSION: u32 = 1;

/// A readable prefix of the key, and its hash to tell long keys apart.
pub(super) fn path(folder: &Path, key: &str) -> PathBuf {
    let plain = |letter: char| if letter.is_ascii_alphanumeric() { letter } else { '-' };
    let prefix: String = key.chars().take(48).map(plain).collect();
    folder.join(format!("{prefix}-{:016x}.pdb", xxh3_64(key.as_bytes())))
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

/// Fills `table` from the rest of the file.
pub(super) fn read_entries(mut file: File, table: &mut [u8]) -> io::Result<()> {
    let mut checksum = [0; 8];
    fill(&mut file, table)?;
    fill(&mut file, &mut checksum)?;
    if u64::from_le_bytes(checksum) != xxh3_64(table) || file.read(&mut [0])? != 0 {
        return fault("it is damaged");
    }
    Ok(())
}

pub(super) fn write(folder: &Path, key: &str, table: &[u8]) -> io::Result<()> {
    fs::create_dir_all(folder)?;
    // Created like any other file, so that a shared cache folder stays readable by its users.
    let mut file = tempfile::Builder::new()
        .suffix(".partial")
        .make_in(folder, |path| File::create_new(path))?;
    for part in [&header(key, table.len()), table, &xxh3_64(table).to_le_bytes()] {
        file.write_all(part)?;
    }
    // No sync: a file torn by a crash fails its checksum and is rebuilt.
    file.persist(path(folder, key))?;
    Ok(())
}
