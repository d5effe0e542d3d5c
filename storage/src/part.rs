//! Cuts bytes into the parts in which they are stored.
//!
//! The content decides where the cuts fall, so two blobs share every stretch that they have in common,
//! even if it has moved: last week's rows of a ledger, or the long lists of a report on unchanged books.

use std::io::{self, Write};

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
    Packed(Vec<u8>),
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
    pub fn packed(&self, compressor: &mut Compressor<'_>) -> io::Result<Vec<u8>> {
        match &self.body {
            // The copy gives back the room that was kept for the worst case.
            Body::Plain(bytes) => Ok(compressor.compress(bytes)?.as_slice().to_vec()),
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

/// Cuts and compresses as it is written to, so that a long document is never held whole.
pub struct Packer {
    pending: Vec<u8>,
    compressor: Compressor<'static>,
    parts: Vec<Part<'static>>,
}

impl Packer {
    pub fn new() -> io::Result<Packer> {
        Ok(Packer { pending: Vec::new(), compressor: compressor()?, parts: Vec::new() })
    }

    pub fn finish(mut self) -> io::Result<Vec<Part<'static>>> {
        self.pack_until(0)?;
        Ok(self.parts)
    }

    fn pack_until(&mut self, bytes_left: usize) -> io::Result<()> {
        let mut done = 0;
        for bytes in cut(&self.pending) {
            if self.pending.len() - done <= bytes_left {
                break;
            }
            self.parts.push(Part::compressed(bytes, &mut self.compressor)?);
            done += bytes.len();
        }
        self.pending.drain(..done);
        Ok(())
    }
}

impl Write for Packer {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.write_all(bytes).map(|()| bytes.len())
    }

    #[inline]
    fn write_all(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.pending.extend_from_slice(bytes);
        // A cut nearer the end than this could depend on what is still to come.
        if self.pending.len() > LONGEST_PART_BYTES * 4 { self.pack_until(LONGEST_PART_BYTES) } else { Ok(()) }
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stream_is_cut_where_the_whole_would_be() {
        let rows: Vec<_> = (0..400_000_u64).map(|row| format!("{row},{}\n", row * row % 999_983)).collect();
        let mut packer = Packer::new().unwrap();
        rows.iter().for_each(|row| packer.write_all(row.as_bytes()).unwrap());
        let streamed: Vec<_> = packer.finish().unwrap().into_iter().map(|part| part.hash).collect();
        assert_eq!(streamed, cut(rows.concat().as_bytes()).map(hash).collect::<Vec<_>>());
    }
}
