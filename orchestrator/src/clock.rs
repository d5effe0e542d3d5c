//! The only place that reads the time.
#![expect(clippy::disallowed_methods, reason = "this is the edge")]

use jiff::{Timestamp, ZonedDateTime};
use wco_ledger::Date;

pub fn now() -> Timestamp {
    Timestamp::now()
}

/// In the machine's own time zone.
pub(crate) fn today() -> Date {
    Date::from_civil(ZonedDateTime::now().date())
}
