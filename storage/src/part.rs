//! Cuts bytes into the parts in which they are stored.
//!
//! The content decides where the cuts fall, so two blobs share every stretch that they have in common,
//! even if it has moved: last week's rows of a ledger, or the long lists of a report on unchanged books.

use std::io::{self, Write};
use std::sync::{Arc, mpsc};

use fastcdc::v2020::FastCDC;
use sha2::{Digest, Sha256};
use zstd::bulk::Compressor;

/// On average. Smaller parts share more, and compress less well.
pub const PART_BYTES: usize = 128 << 10;
const LONGEST_PART_BYTES: usize = PART_BYTES * 4;
const ZSTD_LEVEL: i32 = 1;

pub struct Part<'a> {
    pub hash: String,
    pub plain_bytes: usize,
    body: Body<'a>,
}

enum Body<'a> {
    /// Compressed only if it proves to be new.
    Plain(&'a [u8]),
    Packed(Arc<Vec<u8>>),
}

impl<'a> Part<'a> {
    pub fn new(bytes: &'a [u8]) -> Part<'a> {
        Part { hash: hash(bytes), plain_bytes: bytes.len(), body: Body::Plain(bytes) }
    }

    /// For bytes that are not kept.
    pub fn compressed(bytes: &[u8], compressor: &mut Compressor<'_>) -> io::Result<Part<'static>> {
        let part = Part::new(bytes);
        let body = Body::Packed(part.packed(compressor)?);
        Ok(Part { hash: part.hash, plain_bytes: part.plain_bytes, body })
    }

    /// As one zstd frame.
    pub fn packed(&self, compressor: &mut Compressor<'_>) -> io::Result<Arc<Vec<u8>>> {
        match &self.body {
            // The copy gives back the room that was kept for the worst case.
            Body::Plain(bytes) => Ok(compressor.compress(bytes)?.as_slice().to_vec().into()),
            Body::Packed(frame) => Ok(frame.clone()),
        }
    }
}

/// SHA-256, in lower-case hex.
pub fn hash(bytes: &[u8]) -> String {
    Sha256::digest(bytes).iter().map(|byte| format!("{byte:02x}")).collect()
}

pub fn compressor() -> io::Result<Compressor<'static>> {
    Compressor::new(ZSTD_LEVEL)
}

pub fn cut(bytes: &[u8]) -> impl Iterator<Item = &[u8]> {
    FastCDC::new(bytes, PART_BYTES * 3 / 4, PART_BYTES, LONGEST_PART_BYTES)
        .map(|cut| &bytes[cut.offset..][..cut.length])
}

/// Cuts and compresses on another thread what `write` writes, so that a long document is never held whole.
pub fn pack(write: impl FnOnce(&mut Feed) -> io::Result<()>) -> io::Result<Vec<Part<'static>>> {
    let (sender, chunks) = mpsc::sync_channel(2);
    std::thread::scope(|scope| {
        let packer = std::thread::Builder::new().spawn_scoped(scope, || pack_chunks(chunks))?;
        let mut feed = Feed { chunk: Vec::new(), sender };
        let written = write(&mut feed).and_then(|()| feed.flush());
        drop(feed);
        let parts = packer.join().map_err(|_| io::Error::other("compressing failed"))??;
        written.map(|()| parts)
    })
}

fn pack_chunks(chunks: mpsc::Receiver<Vec<u8>>) -> io::Result<Vec<Part<'static>>> {
    let (mut pending, mut parts, mut compressor) = (Vec::new(), Vec::new(), compressor()?);
    for chunk in chunks.into_iter().map(Some).chain([None]) {
        // A cut nearer the end than this could depend on what is still to come.
        let unsure = if chunk.is_some() { LONGEST_PART_BYTES } else { 0 };
        pending.append(&mut chunk.unwrap_or_default());
        let mut done = 0;
        for bytes in cut(&pending) {
            if pending.len() - done <= unsure {
                break;
            }
            parts.push(Part::compressed(bytes, &mut compressor)?);
            done += bytes.len();
        }
        pending.drain(..done);
    }
    Ok(parts)
}

pub struct Feed {
    chunk: Vec<u8>,
    sender: mpsc::SyncSender<Vec<u8>>,
}

impl Write for Feed {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.write_all(bytes).map(|()| bytes.len())
    }

    #[inline]
    fn write_all(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.chunk.extend_from_slice(bytes);
        if self.chunk.len() > 2 * LONGEST_PART_BYTES { self.flush() } else { Ok(()) }
    }

    fn flush(&mut self) -> io::Result<()> {
        let next = Vec::with_capacity(self.chunk.capacity());
        self.sender.send(std::mem::replace(&mut self.chunk, next)).map_err(io::Error::other)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stream_is_cut_where_the_whole_would_be() {
        let rows: Vec<_> = (0..400_000_u64).map(|row| format!("{row},{}\n", row * row % 999_983)).collect();
        let parts = pack(|feed| rows.iter().try_for_each(|row| feed.write_all(row.as_bytes()))).unwrap();
        let streamed: Vec<_> = parts.into_iter().map(|part| part.hash).collect();
        assert_eq!(streamed, cut(rows.concat().as_bytes()).map(hash).collect::<Vec<_>>());
    }
}
