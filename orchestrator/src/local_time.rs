//! A company's own time zone, and the age of its books there.

use jiff::Timestamp;
use jiff::tz::TimeZone;
use wco_ledger::Date;
use wco_report::Preferences;

use crate::{Error, OpenRun, clock};

pub fn zone(preferences: &Preferences) -> TimeZone {
    TimeZone::get(&preferences.time_zone).unwrap_or(TimeZone::UTC)
}

pub fn day_of(preferences: &Preferences, at: Timestamp) -> Date {
    Date::from_civil(at.to_zoned_datetime(zone(preferences)).date())
}

impl OpenRun {
    /// How many days old its books are today, if that is more than the company allows.
    pub async fn stale_days(&self) -> Result<Option<i32>, Error> {
        let preferences = self.history.store.preferences(self.company()).await?;
        let days = day_of(&preferences, clock::now()) - self.report().as_of;
        Ok((days > preferences.stale_after_days.into() && !self.report().demo).then_some(days))
    }
}
