//! When each company's runs are due, and its other preferences.

use std::path::PathBuf;

use croner::Cron;
use jiff::Timestamp;
use jiff::tz::TimeZone;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use wco_orchestrator::{Error, Fault, clock, zone};
use wco_report::{Channel, JobKind, Preferences};

use crate::Workspace;

const MOST_EMAILS: usize = 50;

/// What is left out stays as it is. An empty text turns a setting off.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct NewPreferences {
    pub time_zone: Option<String>,
    pub forecast: Option<String>,
    pub analysis: Option<String>,
    pub stale_after_days: Option<u16>,
    /// Days, as text.
    pub ccc_threshold: Option<String>,
    /// Separated by commas.
    pub emails: Option<String>,
    /// Only the server's owner may change this, since it reads the server's disk.
    pub folder: Option<String>,
    /// Whether to sync the folder, and to fetch rates, before each run. These are the owner's too.
    pub sync: Option<bool>,
    pub rates: Option<bool>,
    /// Only the server's owner may change this, since it reaches the server's network.
    pub webhook: Option<String>,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Upcoming {
    pub kind: JobKind,
    pub cron: String,
    /// In the company's time zone. None if it is off, or there are no books yet.
    pub next: Option<String>,
}

fn expression(preferences: &Preferences, kind: JobKind) -> &str {
    match kind {
        JobKind::Forecast => &preferences.forecast,
        JobKind::Analysis => &preferences.analysis,
    }
}

/// Only the latest time counts, so runs missed in downtime come to one.
pub(crate) fn due(preferences: &Preferences, kind: JobKind, now: Timestamp) -> Option<Timestamp> {
    let cron: Cron = expression(preferences, kind).parse().ok()?;
    let now = Timestamp::from_second(now.as_second()).ok()?.to_zoned_datetime(zone(preferences));
    let latest = cron.find_previous_occurrence(&now, true).ok()?.timestamp();
    (latest > preferences.since?).then_some(latest)
}

fn next(expression: &str, zone: TimeZone) -> Option<jiff::ZonedDateTime> {
    let cron: Cron = expression.parse().ok().filter(|_| expression.split_whitespace().count() == 5)?;
    cron.find_next_occurrence(&clock::now().to_zoned_datetime(zone), false).ok()
}

impl Workspace {
    pub async fn preferences(&self) -> Result<Preferences, Error> {
        Ok(self.store().preferences(self.company()).await?)
    }

    pub async fn upcoming(&self) -> Result<[Upcoming; 2], Error> {
        let preferences = self.preferences().await?;
        Ok(JobKind::BOTH.map(|kind| {
            let cron = expression(&preferences, kind);
            let next = preferences.since.and_then(|_| next(cron, zone(&preferences)));
            Upcoming {
                kind,
                cron: cron.to_owned(),
                next: next.map(|at| at.strftime("%a %-d %b %Y, %H:%M %Z").to_string()),
            }
        }))
    }

    pub async fn change_preferences(&self, changes: NewPreferences) -> Result<Preferences, Error> {
        let before = self.preferences().await?;
        let mut now = changed(before.clone(), changes).map_err(|why| Fault::Invalid.saying(why))?;
        let owned = |it: &Preferences| (it.folder.clone(), it.sync, it.rates, it.webhook.clone());
        if owned(&now) != owned(&before) && !self.member.is_owner {
            return Err(Fault::Forbidden
                .saying("Only the server's owner may change the watched folder or the webhook."));
        }
        if let Some(folder) = now.folder.as_ref().filter(|_| now.folder != before.folder) {
            self.check_not_demo().await?;
            if !folder.is_absolute() || !folder.exists() {
                return Err(Fault::Invalid
                    .saying("The server has no such folder. Give its whole path, from the root."));
            }
        }
        // A new schedule owes nothing for the past.
        let is_same = (&now.forecast, &now.analysis, &now.time_zone)
            == (&before.forecast, &before.analysis, &before.time_zone);
        let has_books = now.folder.is_some()
            || !self.uploads().await?.is_empty()
            || !self.history().runs(1).await?.is_empty();
        now.since = has_books.then(|| before.since.filter(|_| is_same).unwrap_or_else(clock::now));
        self.store().set_preferences(self.company(), &now).await?;
        let new = [
            (Channel::Webhook, now.webhook.is_some() && now.webhook != before.webhook),
            (Channel::Email, now.emails.iter().any(|it| !before.emails.contains(it))),
        ];
        let new: Vec<_> = new.into_iter().filter_map(|(channel, is_new)| is_new.then_some(channel)).collect();
        self.service.tell_standing(self.company(), &new).await?;
        Ok(now)
    }

    pub(crate) async fn start_schedule(&self) -> Result<(), Error> {
        if self.preferences().await?.since.is_none() {
            self.change_preferences(NewPreferences::default()).await?;
        }
        Ok(())
    }
}

fn changed(mut it: Preferences, changes: NewPreferences) -> Result<Preferences, String> {
    let filled = |text: String| Some(text.trim().to_owned()).filter(|text| !text.is_empty());
    if let Some(name) = changes.time_zone {
        let known = TimeZone::get(name.trim()).ok().and_then(|zone| zone.iana_name().map(str::to_owned));
        it.time_zone =
            known.ok_or_else(|| format!("`{name}` is not a time zone. Write it like Europe/London."))?;
    }
    for (kept, new) in [(&mut it.forecast, changes.forecast), (&mut it.analysis, changes.analysis)] {
        let Some(new) = new.map(|text| text.trim().to_owned()) else { continue };
        if !new.is_empty() && next(&new, TimeZone::UTC).is_none() {
            return Err(format!(
                "`{new}` never comes round. Give minute, hour, day, month and weekday, such as `0 7 * * MON`."
            ));
        }
        *kept = new;
    }
    it.stale_after_days = changes.stale_after_days.unwrap_or(it.stale_after_days);
    if let Some(text) = changes.ccc_threshold {
        let days = |text: String| {
            text.parse()
                .ok()
                .filter(|days: &f64| days.is_finite())
                .ok_or("The threshold is a number of days, such as 75.")
        };
        it.ccc_threshold = filled(text).map(days).transpose()?;
    }
    if let Some(text) = changes.emails {
        it.emails = text.split([',', ';', '\n']).filter_map(|it| filled(it.to_owned())).collect();
        if let Some(wrong) = it.emails.iter().find(|email| email.parse::<lettre::Address>().is_err()) {
            return Err(format!("`{wrong}` is not an email address. Separate addresses with commas."));
        }
        if it.emails.len() > MOST_EMAILS {
            return Err(format!("Alerts go to at most {MOST_EMAILS} addresses. Use a mailing list."));
        }
    }
    it.folder = changes.folder.map_or(it.folder, |text| filled(text).map(PathBuf::from));
    if it.folder.is_none() && [changes.sync, changes.rates].contains(&Some(true)) {
        return Err("A sync and rates are for a watched folder. Set one, or turn them off.".to_owned());
    }
    [it.sync, it.rates] = [changes.sync.unwrap_or(it.sync), changes.rates.unwrap_or(it.rates)]
        .map(|is_on| is_on && it.folder.is_some());
    it.webhook = changes.webhook.map_or(it.webhook, filled);
    let is_web =
        |url: &String| reqwest::Url::parse(url).is_ok_and(|url| ["http", "https"].contains(&url.scheme()));
    if it.webhook.as_ref().is_some_and(|url| !is_web(url)) {
        return Err("The webhook is a URL that starts with https:// or http://.".to_owned());
    }
    Ok(it)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_latest_time_is_due_and_it_follows_the_zone() {
        let at = |text: &str| format!("2026-{text}:00Z").parse::<Timestamp>().unwrap();
        let cases = [
            ("UTC", "0 7 * * MON", "01-01T00:00", "03-04T12:00", Some("03-02T07:00")),
            ("UTC", "0 7 * * MON", "01-01T00:00", "03-02T07:00", Some("03-02T07:00")),
            ("UTC", "0 7 * * MON", "03-02T08:00", "03-04T12:00", None),
            ("UTC", "", "01-01T00:00", "03-04T12:00", None),
            ("America/New_York", "0 7 * * MON", "01-01T00:00", "03-03T00:00", Some("03-02T12:00")),
            ("America/New_York", "0 7 * * MON", "01-01T00:00", "03-10T00:00", Some("03-09T11:00")),
            // The clocks go back, and 01:30 comes twice. Both see the first.
            ("America/New_York", "30 1 * * *", "01-01T00:00", "11-01T05:45", Some("11-01T05:30")),
            ("America/New_York", "30 1 * * *", "01-01T00:00", "11-01T06:45", Some("11-01T05:30")),
            // The clocks go forward, and 02:30 does not come.
            ("America/New_York", "30 2 * * *", "03-07T12:00", "03-08T12:00", Some("03-08T07:00")),
        ];
        for (zone, cron, since, now, wanted) in cases {
            let preferences = Preferences {
                time_zone: zone.into(),
                analysis: cron.into(),
                since: Some(at(since)),
                ..Preferences::default()
            };
            assert_eq!(due(&preferences, JobKind::Analysis, at(now)), wanted.map(at), "{zone} {cron} {now}");
        }
    }
}
