//! The one scheduler of iterative deepening, for threads, checkpoints and clusters alike.
//!
//! An iteration is a list of ranges of paths. The scheduler hands out the earliest range to a free
//! thread, which searches it for a short time and gives back the rest, in parts. So no subtree is
//! too large, a slow thread delays nobody, and the list is at any moment a checkpoint. Nothing here
//! knows the puzzle or the heuristic.

mod local;
mod pending;
mod queue;
mod scheduler;
mod tasks;

use std::time::Duration;

pub(crate) use self::{
    local::LocalTasks,
    pending::Pending,
    queue::TaskQueue,
    scheduler::{Scheduler, TimeSlices},
    tasks::{Conclusion, Excluded, PathRange, Report, Task, TaskMessage, Tasks},
};

/// How long a thread that waits for a task can miss a limit.
const CHECK_EVERY: Duration = Duration::from_millis(10);
