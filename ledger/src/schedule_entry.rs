//! A person's word on one item of the schedule, which outranks the files.

use std::fmt;

use jiff::Timestamp;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Date, EntryId, Money, Recurrence};

/// The same from week to week. It holds no name, so it may be part of a fact's id.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(transparent)]
pub struct ScheduleId(String);

impl ScheduleId {
    /// By FNV-1a, since entries are stored under it and the standard library's hash may change.
    pub fn of(key: &str) -> ScheduleId {
        let hash = key
            .bytes()
            .fold(0x811c_9dc5_u32, |hash, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193));
        ScheduleId(format!("{hash:08x}"))
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl fmt::Display for ScheduleId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

/// What is none stays as the files or an earlier entry have it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct ScheduleEntry {
    pub id: EntryId,
    pub item: ScheduleId,
    pub name: Option<String>,
    pub category: Option<String>,
    /// In is positive.
    pub amount: Option<Money>,
    pub dates: Option<ItemDates>,
    /// Its last day.
    pub until: Option<Date>,
    #[serde(default)]
    pub movable: Option<bool>,
    /// An item that was added, confirmed or changed goes on like this, whatever later files show.
    pub kept: Option<KeptItem>,
    pub by: String,
    #[schemars(with = "String")]
    pub at: Timestamp,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct ItemDates {
    pub first: Date,
    pub recurrence: Recurrence,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct KeptItem {
    pub name: String,
    pub category: Option<String>,
    pub amount: Money,
    pub dates: ItemDates,
}
