//! The files that a command is to write. Each is tried before the work begins, so that a long search
//! is not lost to a mistyped folder, and none may be an input or another output.

use std::{
    cell::RefCell,
    collections::HashSet,
    fs::{self, File},
    io::{self, ErrorKind, Write},
    path::{Path, PathBuf},
};

use same_file::Handle;

use super::{
    atomic_file::{AtomicFile, resolve},
    exit::Failure,
    grammar::Call,
    output,
};

pub(super) struct OutputFiles {
    /// What must not be replaced under any name, and why.
    protected: Vec<(Handle, &'static str)>,
    claimed: RefCell<HashSet<PathBuf>>,
}

impl OutputFiles {
    /// Protects the standard streams, `-f`, and any file that an option of the puzzle names.
    pub(super) fn new(call: &Call<'_>) -> Self {
        let streams = [
            (Handle::stdin(), "it is the input"),
            (Handle::stdout(), "standard output goes to it"),
            (Handle::stderr(), "standard error goes to it"),
        ];
        let protected = streams.into_iter().filter_map(|(it, why)| Some((it.ok()?, why))).collect();
        let mut files = Self { protected, claimed: RefCell::default() };
        if let Some(path) = call.matches.get_one::<PathBuf>("file") {
            files.protect(path, "it is the input");
        }
        for option in call.puzzle.options().iter().filter(|option| option.choices.is_empty()) {
            if let Some(value) = call.options.get(option.name) {
                files.protect(Path::new(value), "the puzzle reads it");
            }
        }
        files
    }

    pub(super) fn protect(&mut self, path: &Path, why: &'static str) {
        self.protected.extend(handle(path).map(|file| (file, why)));
    }

    /// Checks that each path can be written, and is neither protected nor claimed already.
    pub(super) fn claim<'a>(
        &self,
        paths: impl IntoIterator<Item = &'a Path>,
    ) -> Result<(), Failure> {
        for path in paths {
            let file = handle(path);
            let protected = self.protected.iter().find(|(it, _)| Some(it) == file.as_ref());
            if path == Path::new("-") {
                return Err(refusal(path, "standard output is for results; name a file"));
            } else if let Some((_, why)) = protected {
                return Err(refusal(path, why));
            } else if !self.claimed.borrow_mut().insert(resolve(path)) {
                return Err(refusal(path, "two options name it"));
            }
            try_writing(path).map_err(|error| refusal(path, &error.to_string()))?;
        }
        Ok(())
    }

    pub(super) fn is_claimed(&self, path: &Path) -> bool {
        self.claimed.borrow().contains(&resolve(path))
    }
}

/// Replaces a claimed file.
pub(super) fn write(path: &Path, contents: &str) -> Result<(), Failure> {
    let written = AtomicFile::create(path).and_then(|mut file| {
        file.write_all(contents.as_bytes())?;
        file.commit()
    });
    written.map_err(|error| Failure::writing(path, &error))?;
    output::remark(&format!("wrote {}", path.display()));
    Ok(())
}

pub(super) fn refusal(path: &Path, cause: &str) -> Failure {
    Failure::usage(format!("cannot write {}: {cause}", path.display()))
}

/// Only an ordinary file is identified, because opening a pipe would wait for its other end.
fn handle(path: &Path) -> Option<Handle> {
    path.is_file().then(|| Handle::from_path(path).ok())?
}

fn try_writing(path: &Path) -> io::Result<()> {
    match path.metadata() {
        Ok(it) if it.is_dir() => Err(ErrorKind::IsADirectory.into()),
        Ok(it) if it.is_file() => {
            // A rename would replace even a read-only file, but needs a folder that can be written.
            File::options().append(true).open(path)?;
            AtomicFile::create(path).map(drop)
        }
        // A pipe is not tried: closing it would tell its reader that the output has ended.
        Ok(_) => Ok(()),
        Err(_) => {
            let target = if path.is_symlink() { resolve(path) } else { path.to_owned() };
            File::create_new(&target).map(drop).and_then(|()| fs::remove_file(target))
        }
    }
}
