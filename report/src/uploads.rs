//! A company's uploaded files, and the changes that people have made to them.

use std::fmt;

use jiff::Timestamp;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::UserName;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct UploadedFile {
    pub name: String,
    pub bytes: u64,
    pub by: UserName,
    #[schemars(with = "String")]
    pub at: Timestamp,
    pub content: ContentId,
}

/// The same for files that hold the same bytes.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct ContentId(pub String);

/// A company's changes count from 1.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct ChangeNumber(pub u32);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct UploadChange {
    pub number: ChangeNumber,
    pub by: UserName,
    #[schemars(with = "String")]
    pub at: Timestamp,
    /// What was done, in a sentence or a few.
    pub summary: String,
    /// A file that was renamed is in both lists.
    pub added: Vec<UploadedFile>,
    pub set_aside: Vec<UploadedFile>,
}

impl UploadedFile {
    pub fn is_same(&self, other: &UploadedFile) -> bool {
        self.name == other.name && self.content == other.content
    }
}

impl ChangeNumber {
    pub fn next(self) -> ChangeNumber {
        ChangeNumber(self.0.saturating_add(1))
    }
}

impl fmt::Display for ChangeNumber {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl UploadChange {
    /// The first file that has changed again since, so that an undo would lose the later change.
    pub fn obstacle<'a>(&'a self, in_use: &[UploadedFile]) -> Option<&'a UploadedFile> {
        let is_gone = |file: &&UploadedFile| !in_use.iter().any(|it| it.is_same(file));
        let is_taken = |file: &&UploadedFile| {
            let has_name = |files: &[UploadedFile]| files.iter().any(|it| it.name == file.name);
            has_name(in_use) && !has_name(&self.added)
        };
        self.added.iter().find(is_gone).or_else(|| self.set_aside.iter().find(is_taken))
    }
}
