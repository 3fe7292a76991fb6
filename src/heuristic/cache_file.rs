//! A cached table on disk, in the format that `docs/strategies.md` gives.
//!
//! A file appears by renaming, so readers never see half of one, and two processes that build
//! the same table write the same bytes.

use std::{
    fs::{self, File},
    io::{self, Read, Write},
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
    let (key_length, entries) = ((key.len() as u64).to_le_bytes(), (entries as u64).to_le_bytes());
    [MAGIC, &VERSION.to_le_bytes()[..], &key_length, &entries, key.as_bytes()].concat()
}

/// Fills `table` from `file`, or says what is wrong with it.
pub(super) fn read(mut file: File, key: &str, table: &mut [u8]) -> io::Result<()> {
    let fault = |cause: &str| Err(io::Error::other(cause));
    let mut fill = |buffer: &mut [u8]| match file.read_exact(buffer) {
        Err(error) if error.kind() == io::ErrorKind::UnexpectedEof => fault("it is cut short"),
        result => result,
    };
    let expected = header(key, table.len());
    let (mut found, mut checksum) = (vec![0; expected.len()], [0; 8]);
    fill(&mut found)?;
    match found.iter().zip(&expected).position(|(a, b)| a != b) {
        Some(0..8) => return fault("it is not a table"),
        Some(8..12) => return fault("it has another format version"),
        Some(_) => return fault("it is another table"),
        None => {}
    }
    fill(table)?;
    fill(&mut checksum)?;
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
