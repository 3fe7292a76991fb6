//! What one process sends another in a round: blocks of keys, and a note on how its work stands.
//! It crosses timely as plain bytes, which spares each key a trip through a serializer.

use std::io::Write;

use timely::{Accountable, bytes::arc::Bytes, dataflow::channels::ContainerBytes};

use crate::{StopReason, external::peers::Values};

/// The reasons for which a census can stop. A note has one's place here, counted from 1.
const REASONS: [StopReason; 4] =
    [StopReason::Cancelled, StopReason::Time, StopReason::Memory, StopReason::Nodes];

/// How a process's work in a phase stands.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Note {
    /// A limit that it has met, which should stop the others too.
    pub(super) alarm: Option<StopReason>,
    /// How its work ended, once every block of it has been sent.
    pub(super) ending: Option<Result<Values, StopReason>>,
}

/// Adds a block to a parcel: its bucket and its length, then its keys.
pub(super) fn add_block(parcel: &mut Vec<u8>, bucket: usize, keys: &[u8]) {
    parcel.extend([bucket, keys.len()].map(|number| (number as u32).to_le_bytes()).as_flattened());
    parcel.extend_from_slice(keys);
}

/// Takes the first block off the front of `blocks`.
pub(super) fn next_block<'a>(blocks: &mut &'a [u8]) -> Option<(usize, &'a [u8])> {
    let mut number = || Some(u32::from_le_bytes(blocks.split_off(..4)?.try_into().ok()?) as usize);
    let (bucket, len) = (number()?, number()?);
    Some((bucket, blocks.split_off(..len)?))
}

/// Ends a parcel with the sender's note, to be read from the back.
pub(super) fn sign(parcel: &mut Vec<u8>, rank: usize, note: &Note) {
    let code = |reason| REASONS.iter().position(|&known| known == reason).unwrap_or(0) as u64 + 1;
    let (values, stop) = match &note.ending {
        Some(Ok(values)) => (&values[..], 0),
        Some(Err(reason)) => (&[][..], code(*reason)),
        None => (&[][..], 0),
    };
    let alarm = note.alarm.map_or(0, code);
    let last = [values.len() as u64, stop, note.ending.is_some().into(), alarm, rank as u64];
    parcel.extend(values.iter().rev().chain(&last).flat_map(|word| word.to_le_bytes()));
}

/// A signed parcel's sender, note and blocks.
pub(super) fn open(mut parcel: &[u8]) -> Option<(usize, Note, &[u8])> {
    let mut word = || {
        let (rest, last) = parcel.split_last_chunk()?;
        parcel = rest;
        Some(u64::from_le_bytes(*last))
    };
    let reason = |code: u64| REASONS.get(code.checked_sub(1)? as usize).copied();
    let (rank, alarm, has_ended, stop) = (word()?, reason(word()?), word()? != 0, reason(word()?));
    let values = (0..word()?).map(|_| word()).collect::<Option<_>>()?;
    let ending = has_ended.then(|| stop.map_or(Ok(values), Err));
    Some((rank as usize, Note { alarm, ending }, parcel))
}

/// A parcel as a timely container of one record.
#[derive(Clone, Default)]
pub(super) enum Envelope {
    #[default]
    Empty,
    /// On its way to the rank.
    To(usize, Vec<u8>),
    Arrived(Bytes),
}

impl Envelope {
    pub(super) fn parcel(&self) -> &[u8] {
        match self {
            Self::Empty => &[],
            Self::To(_, parcel) => parcel,
            Self::Arrived(parcel) => parcel,
        }
    }
}

impl Accountable for Envelope {
    fn record_count(&self) -> i64 {
        (!matches!(self, Self::Empty)).into()
    }
}

impl ContainerBytes for Envelope {
    fn from_bytes(bytes: Bytes) -> Self {
        Self::Arrived(bytes)
    }

    fn length_in_bytes(&self) -> usize {
        self.parcel().len()
    }

    fn into_bytes<W: Write>(&self, writer: &mut W) {
        writer.write_all(self.parcel()).expect("timely reserves the length");
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_parcel_reads_as_it_was_written() {
        let stops = REASONS.map(|reason| Some(Err(reason)));
        for ending in
            [None, Some(Ok(vec![])), Some(Ok(vec![7, u64::MAX, 0]))].into_iter().chain(stops)
        {
            for alarm in REASONS.map(Some).into_iter().chain([None]) {
                let (note, mut parcel) = (Note { alarm, ending: ending.clone() }, Vec::new());
                add_block(&mut parcel, 9, b"four");
                add_block(&mut parcel, 65_535, b"and twelve..");
                sign(&mut parcel, 3, &note);
                let (rank, read, mut blocks) = open(&parcel).unwrap();
                assert_eq!((rank, read), (3, note));
                let blocks: Vec<_> = std::iter::from_fn(|| next_block(&mut blocks)).collect();
                assert_eq!(blocks, [(9, &b"four"[..]), (65_535, b"and twelve..")]);
            }
        }
    }
}
