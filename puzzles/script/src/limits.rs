//! The limits that a script runs under. Steps are counted, so a script meets those at the same
//! place on every machine. The clock is for what a count misses: slow calls into Lua's library.

use std::{
    sync::{
        Arc, Mutex, MutexGuard, PoisonError,
        mpsc::{self, RecvTimeoutError},
    },
    thread,
    time::{Duration, Instant},
};

use mlua::{HookTriggers, Lua, VmState};
use tremaux::{Cancel, Lease, StopReason, plugin::Budget};

use crate::fault::Fault;

/// Steps are instructions of Lua's virtual machine.
pub(crate) const STEPS_TO_LOAD: u64 = 200_000_000;
pub(crate) const STEPS_FOR_A_CALL: u64 = 10_000_000;
const STEPS_BETWEEN_CHECKS: u32 = 1000;

const TIME_FOR_A_CALL: Duration = Duration::from_secs(10);
/// For loading a script and tracing all its functions.
const TIME_TO_COMPILE: Duration = Duration::from_secs(20);
const TIME_BETWEEN_CHECKS: Duration = Duration::from_millis(20);

const MOST_BYTES: usize = 256 << 20;
const FEWEST_BYTES: usize = 512 << 10;
/// The allocator needs up to this many bytes for each that Lua counts.
const OVERHEAD: usize = 2;

/// Locks a mutex whose value is still sound after a panic.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Why a call was ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Stop {
    Steps(u64),
    Time,
}

impl Stop {
    pub(crate) fn cause(self) -> String {
        let limit = match self {
            Self::Steps(steps) => format!("{} million steps", steps / 1_000_000),
            Self::Time => format!("{} s", TIME_FOR_A_CALL.as_secs()),
        };
        format!("still running after {limit}: is a loop endless?")
    }
}

/// Counts the steps of one Lua state, and ends a call that takes too many.
#[derive(Clone, Default)]
pub(crate) struct Meter(Arc<Mutex<Usage>>);

#[derive(Default)]
struct Usage {
    total_steps: u64,
    call: Option<Call>,
    stop: Option<Stop>,
}

struct Call {
    steps: u64,
    most_steps: u64,
    /// From the first check, which most calls never reach.
    started: Option<Instant>,
}

impl Meter {
    /// Once `cancel` is triggered, every call of a script's function is ended.
    pub(crate) fn attach(lua: &Lua, cancel: &Cancel) -> mlua::Result<Self> {
        let meter = Self::default();
        let usage = Arc::clone(&meter.0);
        let cancel = cancel.clone();
        let triggers = HookTriggers::new().every_nth_instruction(STEPS_BETWEEN_CHECKS);
        lua.set_global_hook(triggers, move |_, _| match lock(&usage).check(&cancel) {
            Some(_) => Err(mlua::Error::runtime("stopped")),
            None => Ok(VmState::Continue),
        })?;
        Ok(meter)
    }

    pub(crate) fn begin_call(&self, most_steps: u64) {
        let mut usage = lock(&self.0);
        usage.call = Some(Call { steps: 0, most_steps, started: None });
        usage.stop = None;
    }

    /// What follows is the host's own code, which has no limits.
    pub(crate) fn end_call(&self) {
        lock(&self.0).call = None;
    }

    /// Why the latest call was ended, if it was.
    pub(crate) fn stop(&self) -> Option<Stop> {
        lock(&self.0).stop
    }

    pub(crate) fn total_steps(&self) -> u64 {
        lock(&self.0).total_steps
    }
}

impl Usage {
    fn check(&mut self, cancel: &Cancel) -> Option<Stop> {
        let call = self.call.as_mut()?;
        self.total_steps += u64::from(STEPS_BETWEEN_CHECKS);
        call.steps += u64::from(STEPS_BETWEEN_CHECKS);
        let elapsed = call.started.get_or_insert_with(Instant::now).elapsed();
        if elapsed > TIME_FOR_A_CALL || cancel.is_cancelled() {
            self.stop = Some(Stop::Time);
        } else if call.steps > call.most_steps {
            self.stop = Some(Stop::Steps(call.most_steps));
        }
        self.stop
    }
}

/// The memory that a Lua state may use, claimed from a budget.
pub(crate) struct Heap {
    lease: Lease,
    pub(crate) bytes: usize,
}

impl Heap {
    /// As much as the budget has, up to the limit for any script.
    pub(crate) fn claim(budget: &Budget) -> Result<Self, StopReason> {
        let mut lease = budget.lease();
        let mut bytes = MOST_BYTES;
        while let Err(reason) = lease.grow(bytes * OVERHEAD) {
            bytes /= 2;
            if bytes < FEWEST_BYTES {
                return Err(reason);
            }
        }
        Ok(Self { lease, bytes })
    }

    /// Leaves the rest to the search, but for room to work in beyond the `used` bytes.
    pub(crate) fn shrink(&mut self, used: usize) {
        let bytes = self.bytes.min(2 * used + self.bytes / 16);
        self.lease.shrink((self.bytes - bytes) * OVERHEAD);
        self.bytes = bytes;
    }
}

/// Runs `work` on a thread of its own, and gives up on it at a time limit. Nothing else can get
/// away from a library call that never returns, such as a pattern that backtracks.
pub(crate) fn with_deadline<T: Send + 'static>(
    budget: &Budget,
    work: impl FnOnce(&Cancel) -> Result<T, Fault> + Send + 'static,
) -> Result<T, Fault> {
    let (sender, receiver) = mpsc::channel();
    let cancel = Cancel::new();
    let trigger = cancel.clone();
    let spawned = thread::Builder::new().spawn(move || drop(sender.send(work(&cancel))));
    let worker = spawned.map_err(|error| Fault::new(format!("cannot start a thread: {error}")))?;
    let started = Instant::now();
    let fault = loop {
        match receiver.recv_timeout(TIME_BETWEEN_CHECKS) {
            Ok(result) => return result,
            Err(RecvTimeoutError::Disconnected) => {
                std::panic::resume_unwind(worker.join().expect_err("it sent nothing"))
            }
            Err(RecvTimeoutError::Timeout) => {}
        }
        if let Err(reason) = budget.check() {
            break reason.into();
        }
        if started.elapsed() > TIME_TO_COMPILE {
            break Fault::new(format!("still running after {} s", TIME_TO_COMPILE.as_secs()));
        }
    };
    trigger.cancel();
    Err(fault)
}
