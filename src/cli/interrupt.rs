//! Ctrl-C. During a search it cancels, so that what was proven is reported. At any other time,
//! such as while input is awaited, and the second time, it ends the process at once.

use std::{
    process,
    sync::{LazyLock, Mutex},
};

use super::{exit::Exit, output};
use crate::{Cancel, run::lock};

/// For the limits of every search.
pub(super) static CANCEL: LazyLock<Cancel> = LazyLock::new(Cancel::new);

struct Work {
    is_cancellable: bool,
    exit: Exit,
}

static WORK: Mutex<Work> = Mutex::new(Work { is_cancellable: false, exit: Exit::Stopped });

pub(super) fn listen() {
    // Without a handler Ctrl-C still ends the process, only with no report.
    let _ = ctrlc::set_handler(|| {
        let work = lock(&WORK);
        if !work.is_cancellable || CANCEL.is_cancelled() {
            output::remark("interrupted");
            process::exit(work.exit.code().into());
        }
        CANCEL.cancel();
    });
}

/// Runs work that heeds [`CANCEL`]. Check that afterwards, before starting any more.
pub(super) fn cancellable<T>(work: impl FnOnce() -> T) -> T {
    lock(&WORK).is_cancellable = true;
    let result = work();
    lock(&WORK).is_cancellable = false;
    result
}

/// Notes how the batch has gone, since an earlier failure outranks an interruption.
pub(super) fn exit_at_least(exit: Exit) {
    lock(&WORK).exit = exit.max(Exit::Stopped);
}
