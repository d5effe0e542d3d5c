//! What is different from a week before.

use schemars::JsonSchema;
use serde::Serialize;
use wco_ledger::{Currency, Date, Value, words};
use wco_report::{Report, RunId};

use crate::{Error, OpenRun};

const WEEK_DAYS: i32 = 7;

/// Each fact, its label, and whether more of it is better.
const WATCHED: [(&str, &str, bool); 6] = [
    ("forecast.opening_cash", "Cash", true),
    ("forecast.lowest_cash", "Low point", true),
    ("ccc.ccc", "Cash conversion cycle", false),
    ("receivables.overdue", "Overdue invoices", false),
    ("payables.overdue", "Overdue bills", false),
    ("inventory.value", "Inventory", false),
];

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Changes {
    /// The run compared with: the latest whose books are a week older or more, or else the oldest.
    pub run: RunId,
    pub since: Date,
    /// Those that moved.
    pub figures: Vec<Change>,
    /// About weeks at risk and the roadmap's steps.
    pub notes: Vec<String>,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Change {
    pub fact: &'static str,
    pub label: &'static str,
    pub before: Value,
    pub now: Value,
    /// Its size, with no sign.
    pub by: Value,
    pub is_up: bool,
    pub is_better: bool,
}

impl Change {
    pub fn words(&self, currency: Currency) -> String {
        let way = if self.is_up { "up" } else { "down" };
        format!("{}: {}, {way} {}", self.label, self.now.words(currency), self.by.words(currency))
    }
}

impl OpenRun {
    /// None if the company has no earlier books.
    pub async fn changes(&self) -> Result<Option<Changes>, Error> {
        let (now, points) = (self.report(), self.cycles(WEEK_DAYS as usize + 1).await?);
        let mut earlier = points.iter().filter(|it| it.as_of < now.as_of);
        let Some(point) =
            earlier.clone().find(|it| now.as_of - it.as_of >= WEEK_DAYS).or(earlier.next_back())
        else {
            return Ok(None);
        };
        let before = self.history.load(self.company(), point.run).await?;
        let figures =
            WATCHED.into_iter().filter_map(|watched| change(watched, before.report(), now)).collect();
        Ok(Some(Changes { run: point.run, since: point.as_of, figures, notes: notes(before.report(), now) }))
    }
}

fn change(
    (fact, label, more_is_better): (&'static str, &'static str, bool),
    before: &Report,
    now: &Report,
) -> Option<Change> {
    let (before, now) = (before.facts.get(fact)?.value, now.facts.get(fact)?.value);
    let (by, is_up) = match (before, now) {
        (Value::Money(before), Value::Money(now)) if before != now => {
            (Value::Money((now - before).abs()), now > before)
        }
        (Value::Days(before), Value::Days(now)) if before != now => {
            (Value::days((now - before).abs()), now > before)
        }
        _ => return None,
    };
    Some(Change { fact, label, before, now, by, is_up, is_better: is_up == more_is_better })
}

fn notes(before: &Report, now: &Report) -> Vec<String> {
    let [then, today] = [before, now].map(|report| report.forecast.risk_weeks.len());
    let risk =
        (then != today).then(|| format!("{} at risk, against {then} before.", words::count(today, "week")));
    let is_new = |key: &str| before.steps().all(|(_, old)| old.key != key);
    let new = now
        .steps()
        .filter(|(_, advice)| is_new(&advice.key))
        .map(|(_, advice)| format!("New step: {}.", advice.title));
    risk.into_iter().chain(new).collect()
}
