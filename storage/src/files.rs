//! A run's source files, compressed as soon as they are read, so that a run does not hold them whole.

use std::io;

use wco_ledger::SourceFile;

use crate::blob::Blob;
use crate::part::{self, Part};

/// Each with its name.
pub struct PackedFiles(pub(crate) Vec<(String, Blob<'static>)>);

impl PackedFiles {
    pub fn of(files: &[SourceFile]) -> io::Result<PackedFiles> {
        let mut compressor = part::compressor()?;
        let pack = |file: &SourceFile| {
            let parts = part::cut(&file.bytes).map(|bytes| Part::compressed(bytes, &mut compressor));
            Ok((file.name.clone(), Blob::of_parts(parts.collect::<io::Result<_>>()?)))
        };
        files.iter().map(pack).collect::<io::Result<_>>().map(PackedFiles)
    }

    pub fn names(&self) -> Vec<String> {
        self.0.iter().map(|(name, _)| name.clone()).collect()
    }

    /// Each file's bytes, in the order of [`PackedFiles::names`].
    pub fn contents(&self) -> impl Iterator<Item = io::Result<Vec<u8>>> {
        self.0.iter().map(|(_, blob)| {
            let mut frames = Vec::new();
            blob.write(&mut frames)?;
            if frames.is_empty() { Ok(frames) } else { zstd::decode_all(frames.as_slice()) }
        })
    }
}
