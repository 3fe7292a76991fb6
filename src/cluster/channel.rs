//! Records over a socket, encrypted and authenticated under the keys of a Noise handshake.
//!
//! A record is a header, with its kind and length, and then its bytes in chunks. Each of those is
//! one Noise message, so a length is checked before anything waits for that many bytes, and no
//! message can be dropped, repeated or moved unnoticed.

use std::{
    io::{self, BufReader, ErrorKind, Read, Write},
    net::TcpStream,
    sync::Arc,
    time::{Duration, Instant},
};

use snow::StatelessTransportState;

const TAG_BYTES: usize = 16;
/// The most that one Noise message holds.
const CHUNK_BYTES: usize = u16::MAX as usize - TAG_BYTES;
const HEADER_BYTES: usize = 5;

/// Both directions of a connection whose handshake is over.
pub(super) struct Channel {
    pub(super) socket: Arc<TcpStream>,
    pub(super) writer: RecordWriter,
    pub(super) reader: RecordReader,
}

pub(super) struct RecordWriter {
    socket: Arc<TcpStream>,
    keys: Arc<StatelessTransportState>,
    nonce: u64,
    sealed: Vec<u8>,
}

pub(super) struct RecordReader {
    socket: BufReader<SharedSocket>,
    keys: Arc<StatelessTransportState>,
    nonce: u64,
    sealed: Vec<u8>,
}

struct SharedSocket(Arc<TcpStream>);

impl Read for SharedSocket {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        (&*self.0).read(buffer)
    }
}

impl Channel {
    pub(super) fn new(socket: Arc<TcpStream>, keys: StatelessTransportState) -> Self {
        let keys = Arc::new(keys);
        let sealed = vec![0; HEADER_BYTES + CHUNK_BYTES + 2 * TAG_BYTES];
        let buffered = BufReader::new(SharedSocket(socket.clone()));
        let reader =
            RecordReader { socket: buffered, keys: keys.clone(), nonce: 0, sealed: sealed.clone() };
        let writer = RecordWriter { socket: socket.clone(), keys, nonce: 0, sealed };
        Self { socket, writer, reader }
    }
}

impl RecordWriter {
    pub(super) fn write(&mut self, kind: u8, bytes: &[u8]) -> io::Result<()> {
        let mut header = [kind; HEADER_BYTES];
        let len = u32::try_from(bytes.len()).map_err(io::Error::other)?;
        header[1..].copy_from_slice(&len.to_le_bytes());
        // The header shares a packet with the first chunk.
        let (first, rest) = bytes.split_at(bytes.len().min(CHUNK_BYTES));
        let mut end = self.seal(&header, 0)?;
        if !first.is_empty() {
            end = self.seal(first, end)?;
        }
        (&*self.socket).write_all(&self.sealed[..end])?;
        for chunk in rest.chunks(CHUNK_BYTES) {
            let end = self.seal(chunk, 0)?;
            (&*self.socket).write_all(&self.sealed[..end])?;
        }
        Ok(())
    }

    /// Encrypts `plain` into the buffer at `start`, and returns where it ends.
    fn seal(&mut self, plain: &[u8], start: usize) -> io::Result<usize> {
        let len = self.keys.write_message(self.nonce, plain, &mut self.sealed[start..]);
        self.nonce += 1;
        Ok(start + len.map_err(io::Error::other)?)
    }
}

impl RecordReader {
    /// Reads a record into the front of `buffer`, and returns its kind and length.
    pub(super) fn read(
        &mut self,
        buffer: &mut Vec<u8>,
        timeout: Duration,
    ) -> io::Result<(u8, usize)> {
        let mut header = [0; HEADER_BYTES];
        self.open(&mut header, timeout)?;
        let [kind, len @ ..] = header;
        let len = u32::from_le_bytes(len) as usize;
        if buffer.len() < len {
            buffer.try_reserve_exact(len - buffer.len())?;
            buffer.resize(len, 0);
        }
        buffer[..len].chunks_mut(CHUNK_BYTES).try_for_each(|chunk| self.open(chunk, timeout))?;
        Ok((kind, len))
    }

    /// Fills `plain` from the next message. The socket's own timeout is not enough: if bytes were
    /// lost, heartbeats would trickle in to make up the length.
    fn open(&mut self, plain: &mut [u8], timeout: Duration) -> io::Result<()> {
        let sealed = &mut self.sealed[..plain.len() + TAG_BYTES];
        let started = Instant::now();
        let mut filled = 0;
        while filled < sealed.len() {
            match self.socket.read(&mut sealed[filled..]) {
                Ok(0) => return Err(ErrorKind::UnexpectedEof.into()),
                Ok(read) => filled += read,
                Err(cause) if cause.kind() == ErrorKind::Interrupted => continue,
                Err(cause) => return Err(cause),
            }
            if filled < sealed.len() && started.elapsed() > timeout {
                return Err(ErrorKind::TimedOut.into());
            }
        }
        self.keys.read_message(self.nonce, sealed, plain).map_err(|_| damaged())?;
        self.nonce += 1;
        Ok(())
    }
}

pub(super) fn damaged() -> io::Error {
    io::Error::new(ErrorKind::InvalidData, "what it sent was damaged on the way")
}
