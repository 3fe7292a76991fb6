//! How a command ends: an exit code for each kind of ending, and a message for each failure.

use std::{
    fmt::Display,
    io,
    panic::{self, AssertUnwindSafe},
    path::Path,
};

use crate::{Error, plugin::InputError};

/// How a command ends. A later variant outranks an earlier one as the ending of a batch.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Exit {
    Done,
    No,
    Stopped,
    BadInput,
    Failed,
}

impl Exit {
    pub(super) fn code(self) -> u8 {
        match self {
            Self::Done => 0,
            Self::No => 1,
            Self::BadInput => 2,
            Self::Stopped => 3,
            Self::Failed => 4,
        }
    }
}

/// Why there is no result.
#[derive(Debug)]
pub(super) struct Failure {
    pub(super) exit: Exit,
    /// Empty if there is nothing to say, or it has been said.
    pub(super) message: String,
    /// Whether the instances that follow would fare no better.
    pub(super) ends_batch: bool,
}

impl Failure {
    /// The command line asks for something that cannot be done.
    pub(super) fn usage(message: impl Display) -> Self {
        Self { exit: Exit::BadInput, message: message.to_string(), ends_batch: true }
    }

    /// A failure of the system, and not of the input or the options.
    pub(super) fn system(message: impl Display) -> Self {
        Self { exit: Exit::Failed, ..Self::usage(message) }
    }

    pub(super) fn quiet(exit: Exit) -> Self {
        Self { exit, ..Self::usage("") }
    }

    pub(super) fn reading(path: &Path, error: &io::Error) -> Self {
        Self::usage(format!("cannot read {}: {error}", path.display()))
    }

    pub(super) fn writing(path: &Path, error: &io::Error) -> Self {
        Self::system(format!("cannot write {}: {error}", path.display()))
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        let exit = if matches!(error, Error::Refused(_) | Error::Definition(_)) {
            Exit::BadInput
        } else {
            Exit::Failed
        };
        Self { exit, message: error.to_string(), ends_batch: false }
    }
}

impl From<InputError> for Failure {
    fn from(error: InputError) -> Self {
        let exit = if error.stop_reason().is_some() { Exit::Stopped } else { Exit::BadInput };
        Self { exit, message: error.to_string(), ends_batch: false }
    }
}

/// Makes a plugin's panic a failed run. Its own message has been printed by then.
pub(super) fn without_panic(work: impl FnOnce() -> Result<Exit, Failure>) -> Result<Exit, Failure> {
    panic::catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|cause| {
        if let Ok(raised) = cause.downcast::<InputError>() {
            return Err((*raised).into());
        }
        Err(Error::Failed("the run crashed; `check` may find the cause".to_owned()).into())
    })
}
