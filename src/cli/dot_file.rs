//! `analyze --dot`: the graphs of a batch, one after another. The file holds only whole graphs, and
//! replaces an older one only if it holds any.

use std::{
    io::{self, BufWriter, Write},
    path::Path,
};

use super::{atomic_file::AtomicFile, exit::Failure};
use crate::{StopReason, plugin::GraphSummary, run::Monitor};

pub(super) struct DotFile<'a> {
    path: &'a Path,
    /// Opened for the first graph, and given up if a write fails.
    file: Option<AtomicFile>,
    /// The bytes of the whole graphs.
    length: u64,
}

impl<'a> DotFile<'a> {
    pub(super) fn new(path: &'a Path) -> Self {
        Self { path, file: None, length: 0 }
    }

    /// Adds a graph, or says what stopped that.
    pub(super) fn append(
        &mut self,
        graph: &GraphSummary<'_>,
        monitor: &Monitor<'_>,
    ) -> Result<Option<StopReason>, Failure> {
        self.try_append(graph, monitor).map_err(|error| {
            self.file = None;
            Failure::writing(self.path, &error)
        })
    }

    fn try_append(
        &mut self,
        graph: &GraphSummary<'_>,
        monitor: &Monitor<'_>,
    ) -> io::Result<Option<StopReason>> {
        let file = match &mut self.file {
            Some(file) => file,
            None => self.file.insert(AtomicFile::create(self.path)?),
        };
        // Drops the start of a graph that was stopped, or whose plugin panicked.
        file.truncate(self.length)?;
        let mut out = BufWriter::new(Limited { file, monitor, written: 0, stopped: None });
        let result = graph.write_dot(&mut out).and_then(|()| out.flush());
        let (Limited { written, stopped, .. }, _) = out.into_parts();
        if stopped.is_none() {
            result?;
            self.length += written;
        }
        Ok(stopped)
    }

    pub(super) fn finish(self) -> Result<(), Failure> {
        let Some(mut file) = self.file.filter(|_| self.length > 0) else { return Ok(()) };
        let committed = file.truncate(self.length).and_then(|()| file.commit());
        committed.map_err(|error| Failure::writing(self.path, &error))
    }
}

/// A writer that fails once the time limit is met, or the run is cancelled.
struct Limited<'a> {
    file: &'a mut AtomicFile,
    monitor: &'a Monitor<'a>,
    written: u64,
    stopped: Option<StopReason>,
}

impl Write for Limited<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.stopped = self.monitor.check().err();
        if let Some(reason) = self.stopped {
            return Err(io::Error::other(reason.to_string()));
        }
        self.file.write(bytes).inspect(|&count| self.written += count as u64)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}
