//! Sizes a file up as it streams past, so that one over a limit is refused before any of it is held.

use std::io::{self, Read, Write};

/// What ends a stretch of text in XML.
pub const XML_BREAKS: [u8; 3] = *b"<<<";
/// What ends one in any other file. XML may be all on one line.
pub const LINE_BREAKS: [u8; 3] = *b"\n\r<";

#[derive(Default)]
pub struct Measure {
    pub bytes: u64,
    /// The longest stretch with no break in it.
    pub unbroken: usize,
    /// Opening tags, if it is XML.
    pub elements: usize,
    breaks: [u8; 3],
    since_break: usize,
    /// The last piece ended with the first byte of a tag.
    is_in_tag: bool,
}

impl Measure {
    /// Stops one byte past `most_bytes`.
    pub fn of(source: impl Read, breaks: [u8; 3], most_bytes: u64) -> io::Result<Measure> {
        let mut measure = Measure { breaks, ..Measure::default() };
        measure.bytes = io::copy(&mut source.take(most_bytes.saturating_add(1)), &mut measure)?;
        Ok(measure)
    }
}

impl Write for Measure {
    fn write(&mut self, piece: &[u8]) -> io::Result<usize> {
        let opens = |next: Option<&u8>| usize::from(next.is_some_and(|byte| !b"/?!".contains(byte)));
        if self.is_in_tag {
            self.elements += opens(piece.first());
        }
        let [one, two, three] = self.breaks;
        let mut start = 0;
        for at in memchr::memchr3_iter(one, two, three, piece) {
            self.unbroken = self.unbroken.max(self.since_break + at - start);
            self.since_break = 0;
            start = at + 1;
            if piece[at] == b'<' {
                self.elements += opens(piece.get(start));
            }
        }
        self.since_break += piece.len() - start;
        self.unbroken = self.unbroken.max(self.since_break);
        self.is_in_tag = piece.last() == Some(&b'<');
        Ok(piece.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
