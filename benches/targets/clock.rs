//! CPU time, which other programs on the machine disturb less than they do the wall clock.

use std::time::{Duration, Instant};

/// The CPU time of `work`, and of any programs that it runs. Work on several threads takes more of
/// that than passes, and is given the time that passes.
pub fn time_of(work: &mut dyn FnMut()) -> Duration {
    let started = Instant::now();
    let before = cpu_time();
    work();
    let elapsed = started.elapsed();
    cpu_time().zip(before).map_or(elapsed, |(after, before)| elapsed.min(after - before))
}

#[cfg(unix)]
fn cpu_time() -> Option<Duration> {
    use nix::sys::{
        resource::{UsageWho, getrusage},
        time::TimeValLike,
    };

    let mut micros = 0;
    for who in [UsageWho::RUSAGE_SELF, UsageWho::RUSAGE_CHILDREN] {
        let usage = getrusage(who).ok()?;
        micros += (usage.user_time() + usage.system_time()).num_microseconds();
    }
    Some(Duration::from_micros(micros.try_into().ok()?))
}

#[cfg(not(unix))]
fn cpu_time() -> Option<Duration> {
    None
}
