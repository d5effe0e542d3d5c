//! One company's checked data at the close of one day.

use std::sync::Arc;

use enum_map::EnumMap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::names::id;
use crate::{
    Account, Currency, Date, Finding, Id, Ledger, Money, MonthFigures, MonthKind, Order, Rate, Scenario,
    ScheduledItem, Settings, Side, Stock,
};

/// A table that was not supplied is `None` or empty, and the figures that need it are missing too.
///
/// Books are stored through these types, so a field may be added with a default but never renamed.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Books {
    pub settings: Settings,
    pub as_of: Date,
    pub receivables: Option<Ledger>,
    pub payables: Option<Ledger>,
    pub stock: Option<Stock>,
    /// In month order. A month has at most one actual and one plan row; an unfinished actual month is left out.
    pub financials: Vec<MonthFigures>,
    /// In month order. Empty without a profit and loss.
    pub profit_and_loss: Vec<crate::ProfitMonth>,
    pub balance_sheet: Option<crate::BalanceSheet>,
    pub accounts: Vec<Account>,
    /// By account, the oldest first, with each movement once.
    pub statements: Vec<crate::Statement>,
    pub schedule: Vec<ScheduledItem>,
    pub orders: Vec<Order>,
    pub rates: Vec<Rate>,
    /// The names of the files that rows came from.
    pub files: Vec<String>,
    /// Which files are in use for each kind of data, and which they replaced.
    pub slots: Vec<crate::Slot>,
    /// What was noticed while reading.
    pub findings: Vec<Finding>,
    /// How many unreadable rows the user chose to leave out.
    pub skipped_rows: usize,
    /// The company's earlier books, the oldest first, where these hold no payment history of their own.
    pub earlier: Vec<Arc<Snapshot>>,
    /// If they are a what-if, and not the company as it is.
    #[serde(skip)]
    pub scenario: Option<Scenario>,
    /// What people know, once it has been set against these books.
    #[serde(skip)]
    pub overrides: Vec<crate::Overridden>,
    /// What those in force do to the forecast. They change no document, so nothing is learned from them.
    #[serde(skip)]
    pub edits: Vec<crate::Edit>,
    /// What people have said of bank lines and of the schedule, the oldest first.
    #[serde(skip)]
    pub rules: Vec<crate::BankRule>,
    #[serde(skip)]
    pub schedule_entries: Vec<crate::ScheduleEntry>,
    #[serde(skip)]
    pub adjustments: Vec<crate::Adjustment>,
    /// By what share a scenario's exchange rates have changed each side's business. The bank's past is as it was.
    #[serde(skip)]
    pub revalued: EnumMap<Side, f64>,
    /// The group's business with itself, which is in none of the tables above.
    pub intercompany: crate::Intercompany,
}

/// What was open at the close of an earlier day.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Snapshot {
    pub as_of: Date,
    ledgers: EnumMap<Side, Option<Ledger>>,
}

impl Snapshot {
    /// Across a longer gap, the week of a payment is a guess, and a replay would be scored against guesses.
    pub const LONGEST_GAP_DAYS: i32 = 17;

    pub fn of_ledger(as_of: Date, side: Side, ledger: Ledger) -> Snapshot {
        let mut ledgers = EnumMap::default();
        ledgers[side] = Some(open_only(ledger));
        Snapshot { as_of, ledgers }
    }

    /// The receivables, and then the payables.
    pub fn of_ledgers(as_of: Date, ledgers: [Option<Ledger>; 2]) -> Snapshot {
        Snapshot { as_of, ledgers: EnumMap::from_array(ledgers.map(|it| it.map(open_only))) }
    }

    pub fn of(books: Books) -> Snapshot {
        Snapshot::of_ledgers(books.as_of, [books.receivables, books.payables])
    }

    /// Less its documents with the entities of these books' own group.
    pub fn with_outsiders(mut self, books: &Books) -> Snapshot {
        for Ledger { documents, parties, .. } in self.ledgers.values_mut().flatten() {
            documents.retain(|document| !books.intercompany.has(parties.name(document.party)));
        }
        self
    }

    pub fn ledger(&self, side: Side) -> Option<&Ledger> {
        self.ledgers[side].as_ref()
    }
}

fn open_only(mut ledger: Ledger) -> Ledger {
    ledger.documents.retain(|document| !document.open.is_zero());
    ledger.documents.shrink_to_fit();
    Ledger { payments: Vec::new(), ..ledger }
}

/// "Monthly" revenue and cost are the mean of this many of the latest actual months.
const RUN_RATE_MONTHS: usize = 3;

impl Books {
    pub fn currency(&self) -> Currency {
        self.settings.currency
    }

    pub fn ledger(&self, side: Side) -> Option<&Ledger> {
        match side {
            Side::Receivable => self.receivables.as_ref(),
            Side::Payable => self.payables.as_ref(),
        }
    }

    /// Joins these to the earlier books. Where two are of one day, a ledger that is already here stays.
    pub fn add_earlier(&mut self, snapshots: impl IntoIterator<Item = Arc<Snapshot>>) {
        for new in snapshots {
            match self.earlier.binary_search_by_key(&new.as_of, |it| it.as_of) {
                Err(at) => self.earlier.insert(at, new),
                Ok(at) => {
                    for side in Side::BOTH {
                        if self.earlier[at].ledgers[side].is_none() && new.ledgers[side].is_some() {
                            Arc::make_mut(&mut self.earlier[at]).ledgers[side].clone_from(&new.ledgers[side]);
                        }
                    }
                }
            }
        }
    }

    /// Those of `earlier`, each under the name that these books' statements give its account. An accounting system
    /// names an account otherwise than the bank, and under two names each payment would count twice.
    pub fn joinable_statements(&self, earlier: &[crate::Statement]) -> Vec<crate::Statement> {
        let renamed = |old: &crate::Statement| {
            let own =
                self.account_of(old).and_then(|account| self.statements.iter().find(|it| it.is_of(account)));
            crate::Statement { account: own.unwrap_or(old).account.clone(), ..old.clone() }
        };
        earlier.iter().map(renamed).collect()
    }

    /// The latest first.
    pub fn actual_months(&self) -> impl Iterator<Item = &MonthFigures> {
        self.financials.iter().rev().filter(|figures| figures.kind == MonthKind::Actual)
    }

    /// The months that set the run rate, the latest first.
    pub fn recent_months(&self) -> impl Iterator<Item = &MonthFigures> {
        self.actual_months().take(RUN_RATE_MONTHS)
    }

    /// Cash that is free to spend; none without accounts.
    pub fn opening_cash(&self) -> Option<Money> {
        let free = self.accounts.iter().filter(|account| !account.restricted);
        (!self.accounts.is_empty()).then(|| free.map(|account| account.balance).sum())
    }

    /// Company currency for one unit of `currency`, at the latest rate on or before `day`, or else the earliest.
    pub fn rate(&self, currency: Currency, day: Date) -> Option<rust_decimal::Decimal> {
        let mut rates = self.rates.iter().filter(|it| it.currency == currency);
        let found = rates.clone().rfind(|it| it.date <= day).or(rates.next()).map(|it| it.rate);
        if currency == self.currency() { Some(1.into()) } else { found }
    }

    /// The latest of each foreign currency in which anything is open, held, scheduled or ordered.
    pub fn rates_in_use(&self) -> Vec<&Rate> {
        if self.rates.is_empty() {
            return Vec::new();
        }
        let open = Side::BOTH
            .into_iter()
            .flat_map(|side| self.all_documents(side))
            .filter(|it| !it.open.is_zero())
            .map(|it| it.currency);
        let others =
            self.accounts.iter().map(|it| it.currency).chain(self.schedule.iter().map(|it| it.currency));
        let foreign = open
            .chain(others)
            .chain(self.orders.iter().map(|it| it.currency))
            .filter(|it| *it != self.currency());
        let codes: std::collections::BTreeSet<_> = foreign.map(String::from).collect();
        codes.iter().filter_map(|code| self.rates.iter().rfind(|it| it.currency.code() == code)).collect()
    }

    /// An order's customer or supplier, if its ledger holds that name.
    pub fn party_of(&self, order: crate::OrderId) -> Option<crate::PartyId> {
        let order = &self.orders[order.index()];
        self.ledger(order.side)?.parties.find(&order.party)
    }

    /// One side's open orders, with one party or else with all.
    pub fn orders_with(
        &self,
        side: Side,
        party: Option<crate::PartyId>,
    ) -> impl Iterator<Item = crate::OrderId> {
        let own = self.orders.iter().enumerate().filter(move |(_, order)| order.side == side);
        own.map(|(at, _)| Id::at(at)).filter(move |&id| party.is_none() || self.party_of(id) == party)
    }

    /// The account that a statement is of.
    pub fn account_of(&self, statement: &crate::Statement) -> Option<&Account> {
        self.accounts.iter().find(|it| statement.is_of(it))
    }

    pub fn file(&self, origin: Origin) -> &str {
        &self.files[origin.file.index()]
    }

    /// Such as `receivables.csv line 12`.
    pub fn place(&self, origin: Origin) -> String {
        format!("{} line {}", self.file(origin), origin.line)
    }
}

id!(
    /// A place in [`Books::files`].
    FileId
);

/// Where a row came from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Origin {
    pub file: FileId,
    /// From 1, as an editor counts.
    pub line: u32,
}

/// A file as the user gave it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SourceFile {
    /// Without any folder.
    pub name: String,
    pub bytes: Vec<u8>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Table {
    Receivables,
    Payables,
    Payments,
    Inventory,
    Usage,
    Financials,
    Accounts,
    Schedule,
    Orders,
    Rates,
    BenchmarkRates,
}

impl Table {
    pub fn name(self) -> &'static str {
        match self {
            Table::Receivables => "receivables",
            Table::Payables => "payables",
            Table::Payments => "payments",
            Table::Inventory => "inventory",
            Table::Usage => "usage",
            Table::Financials => "financials",
            Table::Accounts => "accounts",
            Table::Schedule => "schedule",
            Table::Orders => "orders",
            Table::Rates => "rates",
            Table::BenchmarkRates => "benchmark_rates",
        }
    }
}
