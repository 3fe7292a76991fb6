//! Criterion times each case; this keeps the medians, so that cases can be compared. A case's
//! memory is the peak resident size of a fresh process that runs nothing else.

use std::{
    env, fs,
    process::{self, Command, ExitCode},
    time::Duration,
};

use criterion::{Criterion, SamplingMode};
use indexmap::IndexMap;

/// Tells a child process which case to run.
const PEAK_OF: &str = "TREMAUX_BENCH_PEAK_OF";

/// A machine's speed varies, so the sides of a job take this many turns, and each keeps its best time.
const TURNS: usize = 3;
/// A job that takes more seconds than this has only one turn, which is long enough to even that out.
const LONG_JOB: f64 = 20.0;

/// Runs some work, and returns how long it took.
pub type Clock = fn(&mut dyn FnMut()) -> Duration;

pub struct Suite {
    clock: Clock,
    criterion: Criterion,
    /// By what is compared.
    rows: IndexMap<String, Row>,
    /// From 1.
    turn: usize,
    /// The seconds that each job's cases took together in the first turn.
    job_seconds: IndexMap<String, f64>,
    /// By case.
    best_seconds: IndexMap<String, f64>,
}

struct Row {
    is_miss: bool,
    text: String,
}

/// A timed case. Functions take an `Option` of it, which is `None` if the case was not picked.
pub struct Run {
    pub name: String,
    pub answer: u64,
    pub seconds: f64,
}

impl Suite {
    /// Runs `cases`, prints the table, and fails if a ratio is under its floor.
    pub fn run(clock: Clock, cases: impl Fn(&mut Self)) -> ExitCode {
        let criterion = Criterion::default()
            .sample_size(10)
            .warm_up_time(Duration::from_millis(300))
            .measurement_time(Duration::from_secs(2))
            .configure_from_args();
        let mut suite = Self {
            clock,
            criterion,
            rows: IndexMap::new(),
            turn: 1,
            job_seconds: IndexMap::new(),
            best_seconds: IndexMap::new(),
        };
        for turn in 1..=TURNS {
            suite.turn = turn;
            cases(&mut suite);
        }
        println!("\n         ratio   floor");
        suite.rows.values().for_each(|row| println!("{}", row.text));
        let has_miss = suite.rows.values().any(|row| row.is_miss);
        if has_miss { ExitCode::FAILURE } else { ExitCode::SUCCESS }
    }

    /// Times `work`, which returns its answer so that rivals can be checked against each other.
    pub fn time(&mut self, job: &str, by: &str, mut work: impl FnMut() -> u64) -> Option<Run> {
        let name = format!("{job}/{by}");
        if let Ok(wanted) = env::var(PEAK_OF) {
            if wanted == name {
                work();
                print!("{}", fs::read_to_string("/proc/self/status").unwrap_or_default());
                process::exit(0);
            }
            return None;
        }
        if self.turn > 1 && self.job_seconds.get(job).is_none_or(|&seconds| seconds > LONG_JOB) {
            return None;
        }
        let clock = self.clock;
        let mut answer = 0;
        let mut samples = Vec::new();
        let mut group = self.criterion.benchmark_group(job);
        group.sampling_mode(SamplingMode::Flat).bench_function(by, |bencher| {
            bencher.iter_custom(|repeats| {
                let elapsed =
                    clock(&mut || (0..repeats).for_each(|_| answer = std::hint::black_box(work())));
                samples.push(elapsed.as_secs_f64() / repeats as f64);
                elapsed
            });
        });
        group.finish();
        samples.sort_by(f64::total_cmp);
        let median = *samples.get(samples.len().checked_sub(1)? / 2)?;
        if self.turn == 1 {
            *self.job_seconds.entry(job.to_owned()).or_default() += median;
        }
        let best = self.best_seconds.entry(name.clone()).or_insert(median);
        *best = best.min(median);
        Some(Run { name, answer, seconds: *best })
    }

    /// Expects the same answer, at least `floor` times as fast.
    pub fn faster(&mut self, ours: &Option<Run>, rival: &Option<Run>, floor: f64) {
        if let Some((name, ratio, figures)) = speed_ratio(ours, rival) {
            self.at_least(name, ratio, floor, &figures);
        }
    }

    /// Expects the same answer, at any speed.
    pub fn compare(&mut self, ours: &Option<Run>, rival: &Option<Run>) {
        if let Some((name, ratio, figures)) = speed_ratio(ours, rival) {
            self.report(name, ratio, &figures);
        }
    }

    /// Expects the rival to need at least `floor` times the memory.
    pub fn leaner(&mut self, ours: &Option<Run>, rival: &Option<Run>, floor: f64) {
        let (Some(ours), Some(rival)) = (ours, rival) else { return };
        let (Some(less), Some(more)) = (peak_mib(ours), peak_mib(rival)) else { return };
        let figures = format!("{less:.0} MiB against {more:.0} MiB");
        self.at_least(&format!("{}: memory", ours.name), more / less, floor, &figures);
    }

    /// Expects a peak below `most_mib`.
    pub fn within(&mut self, ours: &Option<Run>, most_mib: f64) {
        let Some((ours, mib)) = ours.as_ref().and_then(|run| Some((run, peak_mib(run)?))) else {
            return;
        };
        let figures = format!("{mib:.0} MiB of {most_mib} MiB, in {:.1} s", ours.seconds);
        self.at_least(&format!("{}: memory", ours.name), most_mib / mib, 1.0, &figures);
    }

    /// Expects a time below `most_seconds`.
    pub fn sooner_than(&mut self, ours: &Option<Run>, most_seconds: f64) {
        let Some(ours) = ours else { return };
        let figures = format!("{:.3} s of {most_seconds} s", ours.seconds);
        self.at_least(&ours.name, most_seconds / ours.seconds, 1.0, &figures);
    }

    /// A ratio with no floor.
    pub fn report(&mut self, what: &str, ratio: f64, figures: &str) {
        let text = format!("     {ratio:8.2}x {:7}  {what:52} {figures}", "");
        self.rows.insert(what.to_owned(), Row { is_miss: false, text });
    }

    fn at_least(&mut self, what: &str, ratio: f64, floor: f64, figures: &str) {
        let is_miss = ratio < floor;
        let verdict = if is_miss { "MISS" } else { "ok" };
        let text = format!("{verdict:4} {ratio:8.2}x {floor:6}x  {what:52} {figures}");

        self.rows.insert(what.to_owned(), Row { is_miss, text });
    }
}

fn speed_ratio<'a>(ours: &'a Option<Run>, rival: &Option<Run>) -> Option<(&'a str, f64, String)> {
    let ours = ours.as_ref()?;
    let rival = rival.as_ref()?;
    assert_eq!(ours.answer, rival.answer, "{} and {} disagree", ours.name, rival.name);
    let (_, by) = rival.name.rsplit_once('/').expect("names have two parts");
    let figures = format!("{:.3} ms, {by} {:.3} ms", ours.seconds * 1e3, rival.seconds * 1e3);
    Some((&ours.name, rival.seconds / ours.seconds, figures))
}

/// `None` where the system does not report it.
fn peak_mib(run: &Run) -> Option<f64> {
    let child = Command::new(env::current_exe().ok()?).env(PEAK_OF, &run.name).output().ok()?;
    let status = String::from_utf8_lossy(&child.stdout);
    let kib = status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.strip_suffix("kB"));
    if kib.is_none() {
        eprintln!("the memory of {} could not be measured", run.name);
    }
    Some(kib?.trim().parse::<f64>().ok()? / 1024.0)
}
