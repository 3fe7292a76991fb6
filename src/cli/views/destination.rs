//! A file that a command is to write. It is tried before the work begins, so that a long search is
//! not lost to a mistyped folder, and it is left as it was until there is something to put in it.

use std::{
    fs::{self, File, OpenOptions},
    io::{self, ErrorKind, Read},
    path::{self, Path, PathBuf},
};

use super::SIGNATURE;
use crate::cli::{exit::Failure, grammar::Call, output};

pub(in crate::cli) struct Destination(PathBuf);

impl Destination {
    /// Checks that each path can be written, and is neither the input nor another of the paths.
    pub(in crate::cli) fn claim<const N: usize>(
        paths: [&Option<PathBuf>; N],
        call: &Call<'_>,
    ) -> Result<[Option<Self>; N], Failure> {
        let input = call.matches.get_one::<PathBuf>("file").map(|path| identity(path));
        let mut taken = Vec::new();
        for path in paths.into_iter().flatten() {
            let refuse = |cause: &str| Err(Failure::usage(cannot_write(path, cause)));
            let file = identity(path);
            if path == Path::new("-") {
                return refuse("standard output is for results; name a file");
            } else if input.as_ref() == Some(&file) {
                return refuse("it is the input");
            } else if taken.contains(&file) {
                return refuse("two options name it");
            } else if let Err(error) = try_opening(path) {
                return refuse(&error.to_string());
            }
            taken.push(file);
        }
        Ok(paths.map(|path| path.clone().map(Self)))
    }

    /// The file for one instance: `out.svg` for the first, then `out-2.svg`.
    pub(super) fn numbered(&self, number: usize) -> PathBuf {
        if number == 1 {
            return self.0.clone();
        }
        let mut name = self.0.file_stem().unwrap_or_default().to_owned();
        name.push(format!("-{number}"));
        if let Some(extension) = self.0.extension() {
            name.push(".");
            name.push(extension);
        }
        self.0.with_file_name(name)
    }

    /// Writes the file for one instance. A name that the user did not type is used only if it
    /// is free, or holds an earlier picture.
    pub(in crate::cli) fn write(&self, number: usize, contents: &str) -> Result<(), Failure> {
        let path = self.numbered(number);
        let refuse = |cause| {
            Err(Failure { ends_batch: false, ..Failure::usage(cannot_write(&path, cause)) })
        };
        if number > 1 && self.0.metadata().is_ok_and(|it| !it.is_file()) {
            return refuse("only an ordinary file's name can be numbered for later instances");
        } else if number > 1 && path.exists() && !is_signed(&path) {
            return refuse("it exists, and tremaux did not make it");
        }
        fs::write(&path, contents)
            .map_err(|error| Failure::system(cannot_write(&path, &error.to_string())))?;
        output::remark(&format!("wrote {}", path.display()));
        Ok(())
    }
}

fn cannot_write(path: &Path, cause: &str) -> String {
    format!("cannot write {}: {cause}", path.display())
}

/// The same for two spellings of one file, whether or not it exists yet.
fn identity(path: &Path) -> PathBuf {
    let by_folder = || {
        let path = path::absolute(path).ok()?;
        Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?))
    };
    path.canonicalize().ok().or_else(by_folder).unwrap_or_else(|| path.to_owned())
}

fn try_opening(path: &Path) -> io::Result<()> {
    match path.metadata() {
        Ok(it) if it.is_dir() => Err(ErrorKind::IsADirectory.into()),
        Ok(it) if it.is_file() => OpenOptions::new().append(true).open(path).map(drop),
        // To open and close a pipe would tell its reader that all is over.
        Ok(_) => Ok(()),
        Err(_) if path.is_symlink() => Ok(()),
        Err(_) => File::create_new(path).map(drop).and_then(|()| fs::remove_file(path)),
    }
}

fn is_signed(path: &Path) -> bool {
    let mut start = Vec::new();
    path.is_file()
        && File::open(path).and_then(|file| file.take(64).read_to_end(&mut start)).is_ok()
        && String::from_utf8_lossy(&start).contains(SIGNATURE)
}
