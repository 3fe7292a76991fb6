//! The git URL and revision that cargo built this program from.
//!
//! Cargo builds a git source in a checkout that it may delete, so no manifest should point there.
//! The checkout's name has the start of the revision. Cargo records the rest, as `git+URL#REVISION`,
//! in its list of installed programs, or in the lock file of a crate that depends on the engine.

use std::{fs, path::Path};

use super::source::Source;

const RECORDS: [&str; 2] = [".crates.toml", "Cargo.lock"];

/// The folder `CARGO_HOME/git/checkouts/REPOSITORY/SHORT_REVISION`.
pub(super) struct Checkout<'a> {
    cargo_home: &'a Path,
    short_revision: &'a str,
}

impl<'a> Checkout<'a> {
    /// The checkout that `folder` is, or is in. It need not exist any more.
    pub(super) fn at(folder: &'a Path) -> Option<Self> {
        folder.ancestors().find_map(|checkout| {
            let short_revision = checkout.file_name()?.to_str()?;
            let is_revision = short_revision.bytes().all(|byte| byte.is_ascii_hexdigit());
            let checkouts = checkout.parent()?.parent()?;
            let cargo_home = checkouts.parent()?.parent()?;
            (is_revision && checkouts.ends_with("git/checkouts"))
                .then_some(Self { cargo_home, short_revision })
        })
    }

    /// Its source, if a record in a folder above `program`, or in cargo's home, has this revision.
    pub(super) fn source(&self, program: &Path) -> Option<Source> {
        let folders = program.ancestors().skip(1).chain([self.cargo_home]);
        let files = folders.flat_map(|folder| RECORDS.map(|name| folder.join(name)));
        let mut records = files.filter_map(|file| fs::read_to_string(file).ok());
        records.find_map(|record| record.split('"').find_map(|text| self.source_in(text)))
    }

    /// Reads `git+URL#REVISION`, alone or in brackets after a package's name.
    fn source_in(&self, text: &str) -> Option<Source> {
        let (_, source) = text.trim_end_matches(')').split_once("git+")?;
        let (url, revision) = source.rsplit_once('#')?;
        // The query is the branch or tag that was asked for, which the revision replaces.
        let url = url.split_once('?').map_or(url, |(url, _)| url);
        let source = Source::Git { url: url.to_owned(), revision: Some(revision.to_owned()) };
        revision.starts_with(self.short_revision).then_some(source)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const REVISION: &str = "0a1b2c3d4e5f60718293a4b5c6d7e8f901234567";

    /// The dependency that `program` finds, if `file` holds `record`.
    fn found(program: &str, file: &str, record: &str) -> Option<String> {
        let home = tempfile::tempdir().unwrap();
        let file = home.path().join(file);
        fs::create_dir_all(file.parent().unwrap()).unwrap();
        fs::write(file, record).unwrap();
        let built_from = home.path().join(".cargo/git/checkouts/tremaux-5d1f/0a1b2c3");
        let source = Checkout::at(&built_from).unwrap().source(&home.path().join(program));
        source.map(|source| source.dependency())
    }

    #[test]
    fn the_source_is_the_recorded_one_that_has_the_checkout_s_revision() {
        let expected = Some(format!(r#"git = "file:///srv/tremaux.git", rev = "{REVISION}""#));
        let other = "\"other 1.0.0 (git+file:///srv/other#ffff0000)\" = [\"other\"]\n";
        let installed = format!(
            "[v1]\n{other}\"tremaux-puzzles 0.2.0 (git+file:///srv/tremaux.git?tag=v2#{REVISION})\" = []"
        );
        let locked = format!("[[package]]\nsource = \"git+file:///srv/tremaux.git#{REVISION}\"\n");
        assert_eq!(found("root/bin/tremaux", "root/.crates.toml", &installed), expected);
        assert_eq!(found("copied/tremaux", ".cargo/.crates.toml", &installed), expected);
        assert_eq!(found("jugs/target/debug/jugs", "jugs/Cargo.lock", &locked), expected);
        assert_eq!(found("root/bin/tremaux", "root/.crates.toml", other), None);
    }

    #[test]
    fn a_person_s_own_clone_is_no_checkout() {
        for folder in ["/me/tremaux", "/me/git/checkouts/tremaux", "/me/git/checkouts/work/tremaux"]
        {
            assert!(Checkout::at(Path::new(folder)).is_none(), "{folder}");
        }
    }
}
