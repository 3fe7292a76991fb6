//! The connection to one peer, as timely is allowed to see it.
//!
//! Timely waits for ever on a silent socket and panics on a broken one. So its bytes travel in
//! frames, among heartbeats that a thread sends however busy the search is. When the peer is lost,
//! the cause is recorded for the search, and timely is shown an orderly end.

use std::{
    io::{self, BufReader, BufWriter, ErrorKind, Read, Write},
    net::{Shutdown, TcpStream},
    sync::{Arc, Mutex, OnceLock},
    thread,
    time::Duration,
};

use timely::communication::allocator::zero_copy::stream::Stream;

use crate::{Error, run::lock};

const BEAT_EVERY: Duration = Duration::from_millis(200);

/// A frame is one of these bytes, a length in four, and that many more.
const DATA: u8 = 0;
const REFUSED: u8 = 1;
const FAILED: u8 = 2;

/// Timely's message header is six big-endian values. The fifth is the length, and zero ends a stream.
const HEADER_BYTES: usize = 48;
const LENGTH_AT: usize = 32;
const LONGEST_MESSAGE: u64 = 1 << 26;

/// The first thing that went wrong with any peer.
pub(super) type Fault = Arc<OnceLock<(u8, String)>>;

pub(super) fn error_of(fault: &Fault) -> Option<Error> {
    let (kind, text) = fault.get()?.clone();
    Some(if kind == REFUSED { Error::Refused(text) } else { Error::Failed(text) })
}

pub(super) struct Link {
    peer: String,
    socket: Arc<TcpStream>,
    timeout: Duration,
    /// Held while a frame is written.
    is_writable: Mutex<bool>,
    fault: Fault,
}

impl Link {
    pub(super) fn open(
        peer: String,
        socket: Arc<TcpStream>,
        timeout: Duration,
        fault: Fault,
    ) -> io::Result<Arc<Self>> {
        socket.set_read_timeout(Some(timeout))?;
        socket.set_write_timeout(None)?;
        let link = Arc::new(Self { peer, socket, timeout, is_writable: Mutex::new(true), fault });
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
        self.end_writing();
    }

    /// A failure is left for the reader to report, which may first read the reason for it.
    fn send(&self, kind: u8, bytes: &[u8]) -> bool {
        let write = || {
            let mut writer = BufWriter::new(&*self.socket);
            writer.write_all(&[kind])?;
            writer.write_all(&(bytes.len() as u32).to_le_bytes())?;
            writer.write_all(bytes)?;
            writer.flush()
        };
        let mut is_writable = lock(&self.is_writable);
        *is_writable = *is_writable && write().is_ok();
        *is_writable
    }

    fn end_writing(&self) {
        *lock(&self.is_writable) = false;
        _ = self.socket.shutdown(Shutdown::Write);
    }

    /// Closing the socket also frees a writer that waits for a frozen peer.
    fn lose(&self, cause: &io::Error) {
        let cause = match cause.kind() {
            ErrorKind::WouldBlock | ErrorKind::TimedOut => {
                format!("it was silent for {:?}", self.timeout)
            }
            ErrorKind::UnexpectedEof => "it closed the connection".to_owned(),
            _ => cause.to_string(),
        };
        self.fault.get_or_init(|| (FAILED, format!("lost {}: {cause}", self.peer)));
        _ = self.socket.shutdown(Shutdown::Both);
    }
}

/// A link's raw bytes.
struct Incoming(Arc<Link>);

impl Read for Incoming {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        (&*self.0.socket).read(buffer)
    }
}

/// What the data frames carry.
struct Payload {
    frames: BufReader<Incoming>,
    left_in_frame: usize,
}

impl Read for Payload {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while self.left_in_frame == 0 {
            let mut head = [0; 5];
            self.frames.read_exact(&mut head)?;
            let [kind, length @ ..] = head;
            let length = u32::from_le_bytes(length);
            if kind != DATA {
                let mut text = Vec::new();
                self.frames.by_ref().take(length.into()).read_to_end(&mut text)?;
                let text = String::from_utf8_lossy(&text).replace(char::is_control, " ");
                let link = &self.frames.get_ref().0;
                link.fault.get_or_init(|| (kind, format!("{} gave up: {text}", link.peer)));
                return Err(ErrorKind::ConnectionAborted.into());
            }
            self.left_in_frame = length as usize;
        }
        let wanted = buffer.len().min(self.left_in_frame);
        let read = self.frames.read(&mut buffer[..wanted])?;
        self.left_in_frame -= read;
        Ok(read)
    }
}

/// A stream that never fails. It gives out whole messages only, so it can end after any of them.
pub(super) struct Shield {
    link: Arc<Link>,
    payload: Payload,
    message: Vec<u8>,
    given: usize,
    has_ended: bool,
}

impl Shield {
    pub(super) fn new(link: Arc<Link>) -> Self {
        let payload =
            Payload { frames: BufReader::new(Incoming(Arc::clone(&link))), left_in_frame: 0 };
        Self { link, payload, message: Vec::new(), given: 0, has_ended: false }
    }

    fn next_message(&mut self) -> io::Result<()> {
        self.message.resize(HEADER_BYTES, 0);
        self.payload.read_exact(&mut self.message)?;
        let length = u64::from_be(bytemuck::pod_read_unaligned(&self.message[LENGTH_AT..][..8]));
        if length > LONGEST_MESSAGE {
            return Err(io::Error::new(ErrorKind::InvalidData, "it sent a garbled message"));
        }
        self.message.resize(HEADER_BYTES + length as usize, 0);
        self.payload.read_exact(&mut self.message[HEADER_BYTES..])
    }
}

impl Read for Shield {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.given == self.message.len() && !self.has_ended {
            if let Err(cause) = self.next_message() {
                self.link.lose(&cause);
                self.message = vec![0; HEADER_BYTES];
            }
            (self.given, self.has_ended) = (0, self.message.len() == HEADER_BYTES);
        }
        let read = (&self.message[self.given..]).read(buffer)?;
        self.given += read;
        Ok(read)
    }
}

impl Write for Shield {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.link.send(DATA, bytes);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Stream for Shield {
    fn try_clone(&self) -> io::Result<Self> {
        Ok(Self::new(Arc::clone(&self.link)))
    }

    /// Timely only ever asks for blocking, which the socket is.
    fn set_nonblocking(&self, _: bool) -> io::Result<()> {
        Ok(())
    }

    fn shutdown(&self, _: Shutdown) -> io::Result<()> {
        self.link.end_writing();
        Ok(())
    }
}
