//! The work on a table survives a stop, and the cache keeps within its limit.

use std::{
    fs::{self, File, FileTimes},
    path::Path,
    sync::{
        Mutex,
        atomic::{AtomicU64, Ordering::Relaxed},
    },
    time::{Duration, SystemTime},
};

use tremaux::{
    Backward, Cancel, Heuristic, Limits, Packed, Ranked, Shape, StateSpace, StopReason,
    heuristic::{Abstraction, Passes, TableSpec, Tables},
};

/// The numbers below `size`, in a ring. A move adds or takes away one of `steps`.
struct Ring {
    name: &'static str,
    size: u64,
    steps: &'static [u64],
    expansions: AtomicU64,
    /// Triggered at every ten thousandth expansion.
    cancel: Mutex<Cancel>,
}

/// The same, where a move costs its step's last digit, which may be 0.
struct Tolled(Ring);

impl Ring {
    fn new(name: &'static str, size: u64) -> Self {
        let steps = &[1, 37, 1_003, 20_000];
        Self { name, size, steps, expansions: AtomicU64::new(0), cancel: Mutex::default() }
    }

    fn neighbours(&self, number: u64, mut emit: impl FnMut(u64, u64)) {
        if self.expansions.fetch_add(1, Relaxed) % 10_000 == 9_999 {
            self.cancel.lock().unwrap().cancel();
        }
        for &step in self.steps {
            emit(step, (number + step) % self.size);
            emit(step, (number + self.size - step % self.size) % self.size);
        }
    }

    /// Asks again after each stop, as a batch does. Returns the result and the number of stops.
    fn through_stops<T>(
        &self,
        threads: usize,
        make: impl Fn(&Tables) -> Result<T, StopReason>,
    ) -> (T, u64) {
        let tables = Tables::new();
        for stops in 0..1_000 {
            let cancel = Cancel::new();
            *self.cancel.lock().unwrap() = cancel.clone();
            match make(&tables.clone().limits(Limits::new().threads(threads).cancelled_by(&cancel)))
            {
                Ok(made) => return (made, stops),
                Err(reason) => assert_eq!(reason, StopReason::Cancelled),
            }
        }
        panic!("the table is never finished");
    }
}

macro_rules! ring_space {
    ($space:ty, $ring:expr, $($cost:item)?) => {
        impl StateSpace for $space {
            type State = u64;
            type Move = u64;

            fn start(&self) -> u64 {
                1
            }

            fn is_goal(&self, &number: &u64) -> bool {
                number == 0
            }

            fn successors(&self, &number: &u64, emit: impl FnMut(u64, u64)) {
                $ring(self).neighbours(number, emit);
            }

            fn shape(&self) -> Shape {
                Shape::Undirected
            }

            $($cost)?
        }

        impl Backward for $space {
            fn goals(&self, mut emit: impl FnMut(u64)) {
                emit(0);
            }

            fn predecessors(&self, number: &u64, emit: impl FnMut(u64, u64)) {
                self.successors(number, emit);
            }

            fn table_key(&self) -> Option<String> {
                Some($ring(self).name.to_owned())
            }
        }

        impl Ranked for $space {
            fn rank_count(&self) -> Option<u64> {
                Some($ring(self).size)
            }

            fn rank(&self, &number: &u64) -> u64 {
                number
            }

            fn unrank(&self, rank: u64) -> u64 {
                rank
            }
        }

        impl Packed for $space {
            type Key = u64;

            fn pack(&self, &number: &u64) -> u64 {
                number
            }

            fn unpack(&self, key: u64) -> u64 {
                key
            }
        }

        impl Abstraction<$space> for &$space {
            type Space = $space;

            fn space(&self) -> &$space {
                self
            }

            fn key(&self) -> String {
                $ring(self).name.to_owned()
            }

            fn project(&self, _: &$space, &number: &u64) -> u64 {
                number
            }
        }
    };
}

fn plain(ring: &Ring) -> &Ring {
    ring
}

fn tolled(space: &Tolled) -> &Ring {
    &space.0
}

ring_space!(Ring, plain,);
ring_space!(
    Tolled,
    tolled,
    fn cost(&self, _: &u64, step: &u64) -> impl tremaux::Cost {
        step % 10
    }
);

#[test]
fn a_table_is_the_same_however_often_it_is_stopped() {
    let ring = Ring::new("ring", 300_000);
    let tolled = Tolled(Ring::new("tolled", 300_000));
    let distances = |tables: &Tables| Ok(tables.pattern_db(&ring)?.distances().to_vec());
    let costs = |tables: &Tables| Ok(tables.pattern_db(&tolled)?.distances().to_vec());
    let perimeter = |tables: &Tables| {
        let perimeter = tables.perimeter_of(&ring, 1 << 20)?;
        Ok((0..ring.size).map(|number| perimeter.estimate(&ring, &number).0 as u8).collect())
    };
    type Make<'a> = &'a dyn Fn(&Tables) -> Result<Vec<u8>, StopReason>;
    let cases: [(&Ring, Make<'_>); 3] =
        [(&ring, &distances), (&tolled.0, &costs), (&ring, &perimeter)];
    for (ring, make) in cases {
        ring.expansions.store(0, Relaxed);
        let unbroken = make(&Tables::new()).unwrap();
        let work = ring.expansions.load(Relaxed);
        for threads in [1, 3] {
            ring.expansions.store(0, Relaxed);
            let (table, stops) = ring.through_stops(threads, make);
            assert!(table == unbroken && stops > 5, "{stops} stops");
            assert!(ring.expansions.load(Relaxed) < work + work / 4, "work was done again");
        }
    }
}

#[test]
fn a_stopped_load_goes_on() {
    let folder = tempfile::tempdir().unwrap();
    let ring = Ring { steps: &[0], ..Ring::new("large", 10_000_000) };
    Tables::new().cache_in(folder.path()).pattern_db(&ring).unwrap();
    let tables = Tables::new().cache_in(folder.path()).limits(Limits::new().time(Duration::ZERO));
    let attempts = [(); 3].map(|()| tables.pattern_db(&ring).err());
    assert_eq!(attempts, [Some(StopReason::Time), Some(StopReason::Time), None]);
}

#[test]
fn kept_work_gives_way_to_a_table_that_needs_its_memory() {
    let limits = Limits::new().memory(500_000);
    let stopped = Ring::new("stopped", 300_000);
    let cancel = stopped.cancel.lock().unwrap().clone();
    let tables = Tables::new().limits(limits.clone().cancelled_by(&cancel));
    assert_eq!(tables.pattern_db(&stopped).err(), Some(StopReason::Cancelled));
    tables.limits(limits).pattern_db(&Ring::new("next", 300_000)).unwrap();
}

/// The first word of each file's name.
fn names(folder: &Path) -> String {
    let name = |entry: fs::DirEntry| entry.file_name().into_string().unwrap();
    let mut names: Vec<_> = fs::read_dir(folder).unwrap().flatten().map(name).collect();
    names.sort();
    names.iter().map(|name| name.split('-').next().unwrap()).collect::<Vec<_>>().join(" ")
}

/// Makes every file an hour older, so that no test depends on how fine the file system's clock is.
fn let_time_pass(folder: &Path) {
    for entry in fs::read_dir(folder).unwrap().flatten() {
        let metadata = entry.metadata().unwrap();
        let earlier = |time: SystemTime| time - Duration::from_secs(3_600);
        let times = FileTimes::new()
            .set_accessed(earlier(metadata.accessed().unwrap()))
            .set_modified(earlier(metadata.modified().unwrap()));
        File::options().write(true).open(entry.path()).unwrap().set_times(times).unwrap();
    }
}

/// Gets a table of 1,000 bytes through the cache. It is in use until the result is dropped.
fn use_table(folder: &Path, name: &'static str, limit: u64) -> Tables {
    let tables = Tables::new().cache_in(folder).cache_limit(limit);
    tables.pattern_db(&Ring::new(name, 1_000)).unwrap();
    let_time_pass(folder);
    tables
}

#[test]
fn the_least_recently_used_table_goes_unless_it_is_in_use() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    for name in ["a", "b", "c", "a", "d"] {
        drop(use_table(folder, name, 3_500));
    }
    assert_eq!(names(folder), "a c d");

    let in_use = use_table(folder, "c", 3_500);
    for name in ["e", "f", "g"] {
        drop(use_table(folder, name, 3_500));
    }
    assert_eq!(names(folder), "c f g");

    // There is no room beside the table in use, so nothing is deleted to make some.
    let large = Tables::new().cache_in(folder).cache_limit(3_500);
    large.pattern_db(&Ring::new("large", 3_000)).unwrap();
    assert_eq!(names(folder), "c f g");

    drop(in_use);
    drop(use_table(folder, "f", 1_500));
    assert_eq!(names(folder), "f");
}

#[test]
fn only_our_own_abandoned_files_are_deleted() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    for name in
        [".tmpKilled.partial", ".tmpActive.partial", "my.partial", "my-0123456789abcdef.pdb"]
    {
        fs::write(folder.join(name), "x".repeat(if name.starts_with("my") { 9_000 } else { 9 }))
            .unwrap();
    }
    let writer = File::open(folder.join(".tmpActive.partial")).unwrap();
    fs4::FileExt::lock(&writer).unwrap();
    drop(use_table(folder, "a", 1_500));
    drop(use_table(folder, "b", 1_500));
    assert_eq!(names(folder), ".tmpActive.partial b my my.partial");
}

#[test]
fn a_table_from_before_an_edit_to_the_rules_is_rebuilt() {
    let folder = tempfile::tempdir().unwrap();
    let estimates = |steps| {
        let ring = Ring { steps, ..Ring::new("ring", 100) };
        let tables = Tables::new().cache_in(folder.path());
        let perimeter = tables.perimeter_of(&ring, 1 << 16).unwrap();
        [
            u64::from(tables.pattern_db(&ring).unwrap().distances()[10]),
            perimeter.estimate(&ring, &10).0,
        ]
    };
    assert_eq!(estimates(&[1]), [10, 10]);
    assert_eq!(estimates(&[1, 5]), [2, 2]);
}

#[test]
fn a_build_that_began_on_one_thread_may_go_on_with_several() {
    let ring = Ring::new("ring", 3_000_000);
    let unbroken = Tables::new().pattern_db(&ring).unwrap();
    let cancel = Cancel::new();
    *ring.cancel.lock().unwrap() = cancel.clone();
    let tables = Tables::new().limits(Limits::new().threads(1).cancelled_by(&cancel));
    assert_eq!(tables.pattern_db(&ring).err(), Some(StopReason::Cancelled));
    let resumed = tables.limits(Limits::new().threads(4)).pattern_db(&ring).unwrap();
    assert!(resumed.distances() == unbroken.distances());
}

#[test]
fn each_task_of_each_pass_is_done_once_however_often_the_build_is_stopped() {
    const ROWS: usize = 64;
    let ring = Ring::new("passes", 0);
    let key = "rows".to_owned();
    let spec = TableSpec { key, bytes: ROWS << 16, scratch: 0, work: 0, is_cached_on_disk: false };
    let build = |bytes: &mut [u8], passes: &mut Passes<'_>| {
        let rows = Vec::from_iter(bytes.chunks_mut(1 << 16).map(Mutex::new));
        for pass in 1..=3 {
            let total = passes.run(ROWS, &|row| {
                if row % 16 == 0 {
                    ring.cancel.lock().unwrap().cancel();
                }
                let byte = &mut rows[row].lock().unwrap()[0];
                *byte += 1;
                u64::from(*byte)
            })?;
            assert_eq!(total, (7 + pass) * ROWS as u64);
        }
        Ok(())
    };
    for threads in [1, 3] {
        let (table, stops) =
            ring.through_stops(threads, |tables| tables.own_table_in_passes(&spec, 7, &build));
        assert!(stops >= 3, "{stops} stops");
        assert!(table.chunks(1 << 16).all(|row| row[..2] == [10, 7]));
    }
}
