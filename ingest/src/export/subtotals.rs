//! A financial report's accounts, told apart from its headings and subtotals.

use rust_decimal::Decimal;
use wco_ledger::ProfitSection;

use super::words::{after, folded, total_of};

/// A subtotal with no heading adds up no more accounts than this.
const MOST_ADDED: usize = 500;
/// Reports round each line, so a subtotal may be out by one part in this many.
const ROUNDING_ONE_IN: i64 = 10_000;

#[derive(Clone)]
pub struct Row {
    pub line: u32,
    pub label: String,
    /// The outermost first.
    pub headings: Vec<String>,
    /// One for each column. Empty in a heading.
    pub amounts: Vec<Decimal>,
    pub role: Role,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Heading,
    Account,
    /// Worked out from all the rows above, as gross profit is.
    Result,
}

impl Row {
    fn sum(&self) -> Decimal {
        self.amounts.iter().sum()
    }
}

struct Group {
    name: String,
    /// Its first row, among those that are kept.
    start: usize,
    has_total: bool,
}

struct Walk<'a> {
    kept: Vec<Row>,
    open: Vec<Group>,
    /// The first row that no total has taken in.
    loose: usize,
    section_of: &'a dyn Fn(&str) -> Option<ProfitSection>,
}

/// The rows without their subtotals, each account with its headings. Where a section's accounts do not come to
/// its total, the rest is one more account.
pub fn without_subtotals(rows: &[Row], section_of: &dyn Fn(&str) -> Option<ProfitSection>) -> Vec<Row> {
    let mut walk = Walk { kept: Vec::new(), open: Vec::new(), loose: 0, section_of };
    let last_totals: foldhash::HashMap<_, _> =
        rows.iter().enumerate().filter_map(|(at, row)| Some((key(subject(&row.label)?), at))).collect();
    for (at, row) in rows.iter().enumerate() {
        let has_total = last_totals.get(&key(&row.label)) > Some(&at);
        let is_section = section_of(&row.label).is_some();
        match (row.role, subject(&row.label)) {
            (Role::Result, _) => walk.result(row),
            (_, Some(subject)) if walk.close(row, subject) => {}
            (Role::Heading, Some(_)) => {}
            (Role::Heading, None) => walk.heading(row, has_total),
            (_, Some(subject)) => walk.total(row, subject),
            _ if (is_section || row.label.is_empty())
                && walk.added_up_from(row).is_some_and(|it| it + 1 < walk.kept.len()) =>
            {
                walk.total(row, &row.label)
            }
            _ if is_section && leads(row, &rows[at + 1..]) => walk.heading(row, has_total),
            _ if row.label.is_empty() => {}
            // An account with accounts under it may have an amount of its own.
            _ if has_total && !is_section => {
                walk.heading(row, true);
                walk.account(row.clone());
            }
            _ => walk.account(row.clone()),
        }
    }
    walk.kept
}

impl Walk<'_> {
    fn heading(&mut self, row: &Row, has_total: bool) {
        self.open.pop_if(|group| !group.has_total);
        self.kept.push(Row { role: Role::Heading, amounts: Vec::new(), ..row.clone() });
        // Inside a section, a label with no amounts and no total is an unused account.
        if has_total || self.open.is_empty() {
            self.open.push(Group { name: row.label.clone(), start: self.kept.len(), has_total });
        }
    }

    fn account(&mut self, mut row: Row) {
        row.headings.splice(..0, self.open.iter().map(|group| group.name.clone()));
        self.kept.push(row);
    }

    fn result(&mut self, row: &Row) {
        self.open.pop_if(|group| !group.has_total);
        self.kept.push(row.clone());
        self.loose = self.kept.len();
    }

    /// Returns whether it is the total of an open heading.
    fn close(&mut self, total: &Row, subject: &str) -> bool {
        let is_its = |group: &Group| subject.is_empty() || key(&group.name) == key(subject);
        let Some(depth) = self.open.iter().rposition(is_its) else { return false };
        self.open.truncate(depth + 1);
        self.add_rest(total, self.open[depth].start, &self.open[depth].name.clone());
        self.open.pop();
        self.loose = self.kept.len();
        true
    }

    /// One with no heading. It may be an account whose name starts with the word.
    fn total(&mut self, total: &Row, subject: &str) {
        let section = (self.section_of)(subject).or((self.section_of)(&total.label));
        let is_elsewhere = |row: &Row| {
            let own = row.headings.iter().chain([&row.label]).find_map(|it| (self.section_of)(it));
            own.is_some() && own != section
        };
        let start = match self.added_up_from(total) {
            Some(start) if section.is_none() || !self.kept[start..].iter().all(is_elsewhere) => start,
            _ if section.is_none() && !total.sum().is_zero() => return self.account(total.clone()),
            _ => {
                let start = self.kept.iter().rposition(is_elsewhere).map_or(0, |at| at + 1).max(self.loose);
                self.add_rest(total, start, subject);
                start
            }
        };
        let name =
            if (self.section_of)(subject).is_some() || section.is_none() { subject } else { &total.label };
        if start >= self.loose && !name.is_empty() {
            self.kept[start..].iter_mut().for_each(|row| row.headings.push(name.to_owned()));
        }
        self.open.pop_if(|group| !group.has_total);
        self.loose = self.kept.len();
    }

    /// The first of the last accounts, if they come to this row.
    fn added_up_from(&self, total: &Row) -> Option<usize> {
        let wanted = Some(total.sum()).filter(|it| !it.is_zero())?;
        let mut sum = Decimal::ZERO;
        let accounts = self.kept.iter().enumerate().rev().filter(|(_, row)| row.role == Role::Account);
        accounts.take(MOST_ADDED).find_map(|(at, row)| {
            sum += row.sum();
            is_near(sum, wanted).then_some(at)
        })
    }

    /// A total that is zero may be a formula that was never worked out.
    fn add_rest(&mut self, total: &Row, start: usize, subject: &str) {
        let accounts: Vec<_> = self.kept[start..].iter().filter(|row| row.role == Role::Account).collect();
        let rest = |(column, amount): (usize, &Decimal)| match amount.is_zero() {
            true => Decimal::ZERO,
            false => amount - accounts.iter().filter_map(|row| row.amounts.get(column)).sum::<Decimal>(),
        };
        let amounts: Vec<_> = total.amounts.iter().enumerate().map(rest).collect();
        if amounts.iter().any(|it| !it.round_dp(2).is_zero()) {
            let label =
                if accounts.is_empty() { subject.to_owned() } else { format!("{subject}, not itemised") };
            self.account(Row { label, amounts, ..total.clone() });
        }
    }
}

/// Whether it stands above the accounts that it adds up.
fn leads(row: &Row, below: &[Row]) -> bool {
    let accounts = below.iter().take_while(|it| it.role == Role::Account && subject(&it.label).is_none());
    let mut sum = Decimal::ZERO;
    let added = accounts.take(MOST_ADDED).position(|it| {
        sum += it.sum();
        is_near(sum, row.sum())
    });
    // One equal row may be chance, unless it is numbered as an account is.
    let is_numbered =
        || below.first().is_some_and(|it| it.label.starts_with(|first: char| first.is_ascii_digit()));
    !row.sum().is_zero() && added.is_some_and(|last| last > 0 || is_numbered())
}

fn is_near(sum: Decimal, total: Decimal) -> bool {
    (sum - total).abs() * Decimal::from(ROUNDING_ONE_IN) <= total.abs()
}

/// What a row is the total of, if it is one.
fn subject(label: &str) -> Option<&str> {
    let is_net = ["netsales", "netrevenue", "netrevenues"].contains(&folded(label).as_str());
    total_of(label).or(is_net.then_some(label))
}

/// `Less Cost of Sales` is closed by `Total Cost of Sales`.
pub fn key(label: &str) -> String {
    folded(["less", "plus", "add"].iter().find_map(|word| after(label, word)).unwrap_or(label))
}
