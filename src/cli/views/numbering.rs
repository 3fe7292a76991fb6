//! A file for each instance of a batch. A name that the user did not type is used only if it is
//! free, or holds a picture from an earlier run.

use std::{
    fs::File,
    io::Read,
    path::{Path, PathBuf},
};

use crate::cli::{
    exit::Failure,
    output_files::{OutputFiles, refusal},
};

/// Near the top of each page and picture, so that they can be told from the user's other files.
pub(super) const SIGNATURE: &str = "<!-- Made by tremaux -->";

/// `out.svg` for the first instance, then `out-2.svg`.
pub(super) fn numbered(first: &Path, number: usize) -> PathBuf {
    if number == 1 {
        return first.to_owned();
    }
    let mut name = first.file_stem().unwrap_or_default().to_owned();
    name.push(format!("-{number}"));
    if let Some(extension) = first.extension() {
        name.push(".");
        name.push(extension);
    }
    first.with_file_name(name)
}

/// The file for one instance, where `first` has been claimed.
pub(super) fn claim(
    outputs: &OutputFiles,
    first: &Path,
    number: usize,
) -> Result<PathBuf, Failure> {
    let path = numbered(first, number);
    let claimed = if number == 1 {
        Ok(())
    } else if first.metadata().is_ok_and(|it| !it.is_file()) {
        Err(refusal(&path, "only an ordinary file's name can be numbered for later instances"))
    } else if outputs.is_claimed(&path) {
        Err(refusal(&path, "another output of this run goes to it"))
    } else if path.exists() && !is_signed(&path) {
        Err(refusal(&path, "it exists, and tremaux did not make it"))
    } else {
        outputs.claim([path.as_path()])
    };
    claimed.map(|()| path).map_err(|failure| Failure { ends_batch: false, ..failure })
}

fn is_signed(path: &Path) -> bool {
    let mut start = Vec::new();
    path.is_file()
        && File::open(path).and_then(|file| file.take(64).read_to_end(&mut start)).is_ok()
        && String::from_utf8_lossy(&start).contains(SIGNATURE)
}
