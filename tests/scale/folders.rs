//! Which work folders are accepted, and that a refused one is left as it was.

use std::{
    collections::BTreeMap,
    fmt::Debug,
    fs,
    path::{Path, PathBuf},
    sync::OnceLock,
};

use tempfile::{TempDir, tempdir};
use tremaux::{Census, Error, Limits, Packed, Search, StateSpace, Storage};

use crate::spaces::*;

const KIND: Kind = Web(3_001);
const MANIFEST: &str = "tremaux.checkpoint";

fn explore(folder: &Path, limits: Limits) -> Result<Census, Error> {
    search(&numbers(KIND), limits).explore_in(&Storage::new("numbers").workdir(folder))
}

fn half_done() -> TempDir {
    let folder = tempdir().unwrap();
    assert_eq!(explore(folder.path(), Limits::new().depth(7)).unwrap().layers.len(), 8);
    folder
}

pub fn contents(folder: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    paths.map(|path| (path.clone(), fs::read(path).unwrap())).collect()
}

#[track_caller]
pub fn assert_refused<T: Debug>(
    folder: &Path,
    cause: &str,
    attempt: impl FnOnce() -> Result<T, Error>,
) {
    let before = contents(folder);
    match attempt() {
        Err(Error::Refused(message)) => assert!(message.contains(cause), "{message}"),
        other => panic!("expected a refusal with `{cause}`, not {other:?}"),
    }
    assert!(contents(folder) == before, "the folder was changed");
}

/// The same space, with its keys laid out otherwise.
struct Shifted(Numbers);

impl StateSpace for Shifted {
    type State = u32;
    type Move = u32;

    fn start(&self) -> u32 {
        self.0.start()
    }

    fn is_goal(&self, n: &u32) -> bool {
        self.0.is_goal(n)
    }

    fn successors(&self, n: &u32, emit: impl FnMut(u32, u32)) {
        self.0.successors(n, emit);
    }
}

impl Packed for Shifted {
    type Key = u64;

    fn pack(&self, &n: &u32) -> u64 {
        u64::from(n) << 1
    }

    fn unpack(&self, key: u64) -> u32 {
        (key >> 1) as u32
    }
}

#[test]
fn a_folder_of_another_search_is_refused() {
    let folder = half_done();
    let path = folder.path();
    let any = Limits::new;
    let storage = Storage::new("numbers").workdir(path);
    let other = Storage::new("\u{1b}x").workdir(path);
    assert_refused(path, r"its puzzle is `numbers`, not `\u{1b}x`", || {
        search(&numbers(KIND), any()).explore_in(&other)
    });
    assert_refused(path, "symmetry", || search(&numbers(KIND), any()).explore_classes_in(&storage));
    assert_refused(path, "shape", || search(&numbers(Ring(99)), any()).explore_in(&storage));
    assert_refused(path, "8 bytes", || {
        search(&Numbers::<u32>::keyed(KIND), any()).explore_in(&storage)
    });
    assert_refused(path, "rules", || search(&numbers(Chain(99)), any()).explore_in(&storage));
    assert_refused(path, "key layout", || {
        Search::new(&Shifted(numbers(KIND))).packed().explore_in(&storage)
    });
}

#[test]
fn any_damage_to_any_file_is_refused() {
    let folder = half_done();
    let resume = || explore(folder.path(), Limits::new());
    let mut random = fastrand::Rng::with_seed(6);
    for (path, bytes) in contents(folder.path()).into_iter().filter(|file| !file.1.is_empty()) {
        let mut versions =
            vec![Vec::new(), bytes[..bytes.len() - 1].to_vec(), vec![0; bytes.len()]];
        versions.push([&bytes[..], b"\n"].concat());
        versions.extend((0..bytes.len()).step_by(1 + bytes.len() / 600 * 4).map(|at| {
            let mut flipped = bytes.clone();
            flipped[at] ^= 1 << random.u8(..8);
            flipped
        }));
        for version in versions {
            fs::write(&path, &version).unwrap();
            let is_renumbered = path.ends_with(MANIFEST)
                && version.get(19).is_some_and(|&c| c != b'1' && c.is_ascii_digit());
            assert_refused(
                folder.path(),
                if is_renumbered { "format" } else { "is damaged" },
                resume,
            );
        }
        fs::remove_file(&path).unwrap();
        assert_refused(folder.path(), "is damaged", resume);
        fs::write(&path, bytes).unwrap();
    }
    assert_eq!(resume().unwrap().layers, layers(KIND));
}

#[test]
fn a_later_format_is_refused_as_such() {
    let folder = tempdir().unwrap();
    fs::write(folder.path().join(MANIFEST), "tremaux checkpoint 2\nwho knows\n").unwrap();
    assert_refused(folder.path(), "format 2", || explore(folder.path(), Limits::new()));
}

#[test]
fn a_folder_in_use_is_refused() {
    let folder = tempdir().unwrap();
    let cancel = tremaux::Cancel::new();
    let second = OnceLock::new();
    let endless = numbers(Chain(u32::MAX));
    let storage = Storage::new("numbers").workdir(folder.path());
    let first = search(&endless, Limits::new().cancelled_by(&cancel)).on_progress(|progress| {
        if progress.depth > 0 {
            second.get_or_init(|| search(&endless, Limits::new().depth(1)).explore_in(&storage));
            cancel.cancel();
        }
    });
    assert!(first.explore_in(&storage).is_ok());
    assert!(matches!(second.get(), Some(Err(Error::Refused(cause))) if cause.contains("in use")));
}

#[test]
fn a_file_is_no_folder() {
    let folder = tempdir().unwrap();
    let file = folder.path().join("file");
    fs::write(&file, "mine").unwrap();
    assert_refused(folder.path(), "cannot be used", || explore(&file, Limits::new()));
    assert_refused(folder.path(), "empty", || explore(Path::new(""), Limits::new()));
}

#[test]
fn only_the_searchs_own_files_are_deleted() {
    let folder = half_done();
    let names = contents(folder.path()).into_keys().map(|path| path.display().to_string());
    let own = names.into_iter().find(|name| name.ends_with(".keys")).unwrap();
    let stem = own.rsplit_once('-').unwrap().0;
    let others =
        ["-notes.keys", "-007.keys", "-7.keys.bak", "0-7.keys"].map(|end| format!("{stem}{end}"));
    let leftovers = ["-999.keys", "-draft"].map(|end| format!("{stem}{end}"));
    others.iter().chain(&leftovers).for_each(|path| fs::write(path, "mine").unwrap());
    assert_eq!(explore(folder.path(), Limits::new()).unwrap().layers, layers(KIND));
    assert!(others.iter().all(|path| fs::read(path).unwrap() == b"mine"));
    assert_eq!(contents(folder.path()).len(), others.len() + 2);
}

/// The fixtures were written by the first release, and every later one must go on from them.
#[cfg(target_endian = "little")]
#[test]
fn checkpoints_of_format_1_still_open() {
    for (name, kind, finished) in [("directed", KIND, 8), ("undirected", Ring(20_001), 7)] {
        let folder = tempdir().unwrap();
        let fixture = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/scale/format-1").join(name);
        for (path, bytes) in contents(&fixture) {
            fs::write(folder.path().join(path.file_name().unwrap()), bytes).unwrap();
        }
        let storage = Storage::new("numbers").workdir(folder.path());
        let census = search(&numbers(kind), Limits::new()).explore_in(&storage).unwrap();
        let expected = layers(kind);
        assert_eq!(census.stats.expanded, expected[finished - 1..].iter().sum::<u64>(), "{name}");
        assert_eq!(census.layers, expected, "{name}");
    }
}

/// On NFS a file with no name has one, and a lost machine leaves it behind.
#[test]
fn spill_files_of_a_lost_machine_are_deleted() {
    let space = numbers(Ring(60_001));
    let parent = tempdir().unwrap();
    let folder = parent.path().join("made/for/it");
    let storage = Storage::new("numbers").workdir(&folder);
    assert!(search(&space, Limits::new().depth(3)).explore_in(&storage).is_ok());
    let mut names =
        fs::read_dir(&folder).unwrap().map(|it| it.unwrap().file_name().into_string().unwrap());
    let keys = names.find(|name| name.ends_with(".keys")).unwrap();
    let spill = folder.join(format!("{}-spill", keys.rsplit_once('-').unwrap().0));
    fs::create_dir(&spill).unwrap();
    fs::write(spill.join(".nfs000000000001"), "keys").unwrap();
    let census = search(&space, Limits::new().memory(MIB)).explore_in(&storage).unwrap();
    assert_eq!((census.layers, spill.exists()), (layers(Ring(60_001)), false));
}
