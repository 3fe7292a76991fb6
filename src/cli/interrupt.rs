//! Ctrl-C and SIGTERM, which mean the same. During a search either cancels, so that what was proven
//! is reported. At any other time, such as while input is awaited, and the second time, it ends the
//! process at once. SIGHUP is left as it was inherited, which `nohup` relies on.

use std::{
    process,
    sync::{LazyLock, Mutex},
    time::{Duration, Instant},
};

use super::{atomic_file, exit::Exit, output};
use crate::{Cancel, run::lock};

/// For the limits of every search.
pub(super) static CANCEL: LazyLock<Cancel> = LazyLock::new(Cancel::new);

/// Signals this close together are one request: `timeout` signals its child, and then its group.
const SAME_REQUEST: Duration = Duration::from_millis(250);

struct Work {
    is_cancellable: bool,
    cancelled_at: Option<Instant>,
    exit: Exit,
}

static WORK: Mutex<Work> =
    Mutex::new(Work { is_cancellable: false, cancelled_at: None, exit: Exit::Stopped });

/// Without a handler a signal still ends the process, only with no report, so this cannot fail.
#[cfg(unix)]
pub(super) fn listen() {
    use signal_hook::{
        consts::{SIGINT, SIGTERM, SIGXFSZ},
        iterator::Signals,
    };

    // Once SIGXFSZ is caught, a write past the file-size limit fails like any other.
    let Ok(mut signals) = Signals::new([SIGXFSZ]) else { return };
    let handle = signals.handle();
    let relay = move || signals.forever().filter(|&it| it != SIGXFSZ).for_each(|_| on_signal());
    if std::thread::Builder::new().spawn(relay).is_ok() {
        let _ = handle.add_signal(SIGINT).and(handle.add_signal(SIGTERM));
    }
}

#[cfg(not(unix))]
pub(super) fn listen() {
    let _ = ctrlc::set_handler(on_signal);
}

fn on_signal() {
    let mut work = lock(&WORK);
    match work.cancelled_at {
        Some(first) if first.elapsed() < SAME_REQUEST => {}
        None if work.is_cancellable => {
            work.cancelled_at = Some(Instant::now());
            CANCEL.cancel();
        }
        _ => exit_now(work.exit),
    }
}

fn exit_now(exit: Exit) -> ! {
    atomic_file::remove_unfinished();
    output::remark("interrupted");
    process::exit(exit.code().into())
}

/// Runs work that heeds [`CANCEL`]. Check that afterwards, before starting any more.
pub(super) fn cancellable<T>(work: impl FnOnce() -> T) -> T {
    with_cancellable(true, work)
}

/// Runs work that has no partial result, so that a signal ends the process.
pub(super) fn uncancellable<T>(work: impl FnOnce() -> T) -> T {
    with_cancellable(false, || {
        if CANCEL.is_cancelled() {
            exit_now(lock(&WORK).exit);
        }
        work()
    })
}

fn with_cancellable<T>(is_cancellable: bool, work: impl FnOnce() -> T) -> T {
    let before = std::mem::replace(&mut lock(&WORK).is_cancellable, is_cancellable);
    let result = work();
    lock(&WORK).is_cancellable = before;
    result
}

/// Notes how the batch has gone, since an earlier failure outranks an interruption.
pub(super) fn exit_at_least(exit: Exit) {
    lock(&WORK).exit = exit.max(Exit::Stopped);
}
