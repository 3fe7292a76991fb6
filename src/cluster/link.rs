//! The connection to one peer, as timely sees it: a stream that never fails.
//!
//! Timely waits for ever on a silent socket and panics on a broken one. So each of its writes, which
//! hold whole messages, travels as one record, among heartbeats that a thread sends however busy the
//! search is. When the peer is lost, the cause is kept for the search, and timely sees a normal end.

use std::{
    io::{self, ErrorKind, Read, Write},
    net::{Shutdown, TcpStream},
    ops::Range,
    sync::{Arc, Mutex, OnceLock},
    thread,
    time::Duration,
};

use timely::communication::{allocator::zero_copy::stream::Stream, networking::MessageHeader};

use super::channel::{Channel, RecordReader, RecordWriter};
use crate::{Error, run::lock};

const BEAT_EVERY: Duration = Duration::from_millis(200);

/// The kinds of record. One of data with no bytes is a heartbeat; any other kind is the last.
const DATA: u8 = 0;
const REFUSED: u8 = 1;
const FAILED: u8 = 2;
const FINISHED: u8 = 3;

/// The first thing that went wrong with any peer.
#[derive(Clone, Default)]
pub(super) struct Fault(Arc<OnceLock<(u8, String)>>);

impl Fault {
    pub(super) fn check(&self) -> Result<(), Error> {
        match self.0.get().cloned() {
            None => Ok(()),
            Some((REFUSED, text)) => Err(Error::Refused(text)),
            Some((_, text)) => Err(Error::Failed(text)),
        }
    }
}

pub(super) struct Link {
    peer: String,
    socket: Arc<TcpStream>,
    timeout: Duration,
    /// `None` after the last record, or a failed one.
    writer: Mutex<Option<RecordWriter>>,
    reader: Mutex<RecordReader>,
    /// What ends a stream of timely's.
    end_marker: Vec<u8>,
    fault: Fault,
}

impl Link {
    pub(super) fn open(
        peer: String,
        Channel { socket, writer, reader }: Channel,
        timeout: Duration,
        fault: Fault,
    ) -> io::Result<Arc<Self>> {
        socket.set_read_timeout(Some(timeout))?;
        socket.set_write_timeout(None)?;
        let mut end_marker = Vec::new();
        MessageHeader {
            channel: 0,
            source: 0,
            target_lower: 0,
            target_upper: 0,
            length: 0,
            seqno: 0,
        }
        .write_to(&mut end_marker)?;
        let writer = Mutex::new(Some(writer));
        let reader = Mutex::new(reader);
        let link = Arc::new(Self { peer, socket, timeout, writer, reader, end_marker, fault });
        let beating = Arc::downgrade(&link);
        thread::Builder::new().spawn(move || {
            while beating.upgrade().is_some_and(|link| link.send(DATA, &[])) {
                thread::sleep(BEAT_EVERY);
            }
        })?;
        Ok(link)
    }

    /// Tells the peer why this process will say no more.
    pub(super) fn give_up(&self, error: &Error) {
        let kind = if matches!(error, Error::Refused(_)) { REFUSED } else { FAILED };
        self.send(kind, error.to_string().as_bytes());
    }

    /// Returns whether more can be sent. A failure is left for the reader to report, which may
    /// first read the reason for it.
    fn send(&self, kind: u8, bytes: &[u8]) -> bool {
        let mut writer = lock(&self.writer);
        writer.take_if(|writer| writer.write(kind, bytes).is_err() || kind != DATA);
        writer.is_some()
    }

    /// Reads the next data into `buffer` and returns its length, or `None` if no more will come.
    fn receive(&self, buffer: &mut Vec<u8>) -> Option<usize> {
        let fault = loop {
            match lock(&self.reader).read(buffer, self.timeout) {
                Ok((DATA, 0)) => {}
                Ok((DATA, len)) => return Some(len),
                Ok((FINISHED, _)) => return None,
                Ok((kind, len)) => {
                    let text =
                        String::from_utf8_lossy(&buffer[..len]).replace(char::is_control, " ");
                    break (kind, format!("{} gave up: {text}", self.peer));
                }
                Err(cause) => {
                    break (FAILED, format!("lost {}: {}", self.peer, self.explain(&cause)));
                }
            }
        };
        self.fault.0.get_or_init(|| fault);
        // This also frees a writer that waits for a frozen peer.
        _ = self.socket.shutdown(Shutdown::Both);
        None
    }

    fn explain(&self, cause: &io::Error) -> String {
        match cause.kind() {
            ErrorKind::WouldBlock | ErrorKind::TimedOut => {
                format!("it was silent for {:?}", self.timeout)
            }
            ErrorKind::UnexpectedEof => "it closed the connection".to_owned(),
            _ => cause.to_string(),
        }
    }
}

/// One of timely's handles on a link. It reads from one, and writes to another.
pub(super) struct LinkStream {
    link: Arc<Link>,
    record: Vec<u8>,
    unread: Range<usize>,
    has_ended: bool,
}

impl LinkStream {
    pub(super) fn new(link: Arc<Link>) -> Self {
        Self { link, record: Vec::new(), unread: 0..0, has_ended: false }
    }
}

impl Read for LinkStream {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.unread.is_empty() && !self.has_ended {
            let len = self.link.receive(&mut self.record).unwrap_or_else(|| {
                self.has_ended = true;
                self.record.clone_from(&self.link.end_marker);
                self.record.len()
            });
            self.unread = 0..len;
        }
        let read = (&self.record[self.unread.clone()]).read(buffer)?;
        self.unread.start += read;
        Ok(read)
    }
}

impl Write for LinkStream {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        // The reader makes the end marker itself, so there is just one however the stream ends.
        self.link.send(if bytes == self.link.end_marker { FINISHED } else { DATA }, bytes);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Stream for LinkStream {
    fn try_clone(&self) -> io::Result<Self> {
        Ok(Self::new(Arc::clone(&self.link)))
    }

    /// Timely only ever asks for blocking, which the socket is.
    fn set_nonblocking(&self, _: bool) -> io::Result<()> {
        Ok(())
    }

    /// The last record has already told the peer that no more will come.
    fn shutdown(&self, _: Shutdown) -> io::Result<()> {
        Ok(())
    }
}
