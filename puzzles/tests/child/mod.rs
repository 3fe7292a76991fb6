//! Every process that a test starts comes from here, so that none can hang the tests or fill a disk.
#![allow(dead_code, reason = "several test programs share this, and none uses all of it")]

use std::{
    ffi::OsStr,
    io::Write,
    process::{self, ChildStdin, ChildStdout, Command, Output, Stdio},
    sync::mpsc::{self, RecvTimeoutError, Sender},
    thread,
    time::Duration,
};

/// Far longer than any test's process takes, even on a busy machine.
const DEADLINE: Duration = Duration::from_secs(180);

/// A command whose process, and each that it starts, is bounded in processor time and file size.
/// Those bounds hold even if the tests themselves are killed.
#[cfg(unix)]
pub fn bounded(program: impl AsRef<OsStr>) -> Command {
    use std::os::unix::process::CommandExt;

    // 300 seconds, and 1 GiB in blocks of 512 bytes. A lower limit that is in force stays.
    const SCRIPT: &str = r#"{ ulimit -t 300; ulimit -f 2097152; } 2>/dev/null; exec "$0" "$@""#;
    stop_ignoring_signals();
    let mut command = Command::new("/bin/sh");
    // In a group of its own, so that it can be killed with all that it starts.
    command.args(["-c", SCRIPT]).arg(program).process_group(0);
    command
}

#[cfg(not(unix))]
pub fn bounded(program: impl AsRef<OsStr>) -> Command {
    Command::new(program)
}

/// A shell starts a background job with SIGINT ignored. Children inherit that, and a script then
/// cannot trap it. A signal that has a handler is reset in a child, so this installs one.
#[cfg(unix)]
fn stop_ignoring_signals() {
    use std::sync::{Arc, Once, atomic::AtomicBool};

    use signal_hook::consts::{SIGINT, SIGTERM};

    static DONE: Once = Once::new();
    DONE.call_once(|| {
        for signal in [SIGINT, SIGTERM] {
            let always = Arc::new(AtomicBool::new(true));
            signal_hook::flag::register_conditional_default(signal, always).unwrap();
        }
    });
}

/// Runs a [`bounded`] command to its end, with `input` on standard input.
pub fn output(command: &mut Command, input: &str) -> Output {
    let mut child = Child::piped(command.stdin(Stdio::piped()));
    let mut stdin = child.stdin().take().unwrap();
    thread::scope(|scope| {
        // The program may end without reading it all.
        scope.spawn(move || _ = stdin.write_all(input.as_bytes()));
        child.end()
    })
}

/// Runs a shell script with these arguments, from `$0` on. It must succeed.
#[cfg(unix)]
pub fn shell(script: &str, arguments: &[&dyn AsRef<OsStr>]) {
    let output = output(bounded("sh").args(["-c", script]).args(arguments), "");
    assert!(output.status.success(), "{script}: {output:?}");
}

/// A running process. It is killed, with all that it has started, at the deadline or when dropped.
pub struct Child {
    /// `None` once it has been waited for.
    process: Option<process::Child>,
    /// Dropping this calls off the deadline.
    _watch: Sender<()>,
}

impl Child {
    /// Starts a [`bounded`] command.
    pub fn spawn(command: &mut Command) -> Self {
        let process = command.spawn().unwrap();
        let id = process.id();
        let description = format!("{command:?}");
        let (watch, dropped) = mpsc::channel();
        thread::spawn(move || {
            if dropped.recv_timeout(DEADLINE) == Err(RecvTimeoutError::Timeout) {
                eprintln!("killed after {DEADLINE:?}: {description}");
                kill_all(id);
            }
        });
        Self { process: Some(process), _watch: watch }
    }

    /// As [`spawn`](Self::spawn), with its output captured.
    pub fn piped(command: &mut Command) -> Self {
        Self::spawn(command.stdout(Stdio::piped()).stderr(Stdio::piped()))
    }

    pub fn id(&self) -> u32 {
        self.process.as_ref().unwrap().id()
    }

    pub fn stdin(&mut self) -> &mut Option<ChildStdin> {
        &mut self.process.as_mut().unwrap().stdin
    }

    pub fn stdout(&mut self) -> &mut Option<ChildStdout> {
        &mut self.process.as_mut().unwrap().stdout
    }

    /// Sends a signal such as `INT` to this process alone.
    #[cfg(unix)]
    pub fn signal(&self, name: &str) {
        shell(r#"kill -s "$0" "$1""#, &[&name, &self.id().to_string()]);
    }

    /// Closes its input, and waits for it to end.
    pub fn end(mut self) -> Output {
        self.process.take().unwrap().wait_with_output().unwrap()
    }
}

impl Drop for Child {
    fn drop(&mut self) {
        if let Some(process) = &mut self.process {
            kill_all(process.id());
            _ = process.wait();
        }
    }
}

/// Kills a process that has not been waited for, and those that it has started.
fn kill_all(id: u32) {
    let id = id.to_string();
    _ = match cfg!(unix) {
        true => Command::new("/bin/sh").args(["-c", r#"kill -s KILL -- "-$0""#, &id]).output(),
        false => Command::new("taskkill").args(["/T", "/F", "/PID", &id]).output(),
    };
}
