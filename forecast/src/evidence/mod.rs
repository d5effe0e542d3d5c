//! What the bank's statements and the profit and loss show beyond the ledgers, with each cost counted once.

mod findings;
mod rows;

use std::sync::Arc;

use enum_map::{EnumMap, enum_map};
use rust_decimal::Decimal;
use rust_decimal::prelude::ToPrimitive;
use wco_ledger::{Action, BankRule, Books, Side, Statement};
use wco_report::{CheckedAgainst, ItemSource, ItemState};

pub use rows::{ItemRows, MovablePayment};

use crate::bank::{Bank, BankLine, Clues, Kind};
use crate::closing::Replay;
use crate::history::Invoicing;
use crate::level::{LIKELY_FACTOR, Level, Pace, PaceSource};
use crate::schedule::found::Finder;
use crate::schedule::{self, Expenses, Item, MONTH_DAYS, Nature, entries, from_profit, replace};
use crate::{RunRate, YEAR_DAYS, facility};

/// Statements that end longer before the books' date than this may miss a new payment.
const STALE_DAYS: i32 = 35;
/// Without the bank, seasons are followed only with a year of months.
const MONTHS_FOR_SEASONS: usize = 12;

#[derive(Debug, Default)]
pub struct Evidence {
    pub checked_against: Option<CheckedAgainst>,
    pub(crate) bank: Bank,
    /// Why the statements do not show the whole company, if they are long enough and do not.
    pub(crate) bank_lacks: Option<&'static str>,
    pub(crate) expenses: Option<Expenses>,
    /// Where the bank or the profit and loss gives a side's business.
    pub(crate) levels: EnumMap<Side, Option<Level>>,
    /// Sides with no ledger, whose cash the items hold.
    pub(crate) is_in_items: EnumMap<Side, bool>,
    pub(crate) items: Vec<Item>,
    pub(crate) replay: Replay,
}

impl Evidence {
    #[tracing::instrument(name = "evidence", skip_all)]
    pub fn of(books: &Books) -> Arc<Evidence> {
        let clues = if books.statements.is_empty() { Clues::default() } else { Clues::of(books) };
        let mut evidence = Evidence::from(books, &books.statements, &books.rules, clues);
        evidence.replay = Replay::of(books, &evidence);
        Arc::new(evidence)
    }

    /// The lines of these statements, each routine one under the name of the item that the forecast has for it.
    pub fn sorted_lines(
        books: &Books,
        statements: &[Statement],
        rules: &[BankRule],
        clues: Clues,
    ) -> Vec<BankLine> {
        let Evidence { mut bank, items, .. } = Evidence::from(books, statements, rules, clues);
        let (typed, found): (Vec<_>, Vec<_>) = items.iter().partition(|it| it.source.is_typed());
        for item in found.into_iter().chain(typed).filter(|it| it.state != ItemState::OneOff) {
            for &at in &item.lines {
                if !matches!(bank.lines[at].kind, Kind::Item(_)) {
                    bank.lines[at].kind = Kind::Item(item.name.clone());
                }
            }
        }
        bank.lines
    }

    fn from(books: &Books, statements: &[Statement], rules: &[BankRule], mut clues: Clues) -> Evidence {
        let mut evidence = Evidence {
            bank: Bank::read(books, statements),
            expenses: Expenses::of(books, books.as_of),
            items: schedule::typed(books),
            ..Evidence::default()
        };
        for item in evidence
            .items
            .iter()
            .filter(|it| !evidence.bank.lines.is_empty() && !clues.has_item(&it.name))
            .collect::<Vec<_>>()
        {
            let past = item.recurrence.days(books.as_of - 2 * YEAR_DAYS, books.as_of + 7);
            clues.item(&item.name, past.into_iter().map(|day| (day, item.amount)).collect());
        }
        evidence.bank.sort(books, rules, &mut clues);
        let is_bank_whole = evidence.bank.has_history() && evidence.read_bank(books);
        evidence.count_once(books, is_bank_whole);
        evidence.checked_against = match () {
            () if books.settings.schedule_is_complete => Some(CheckedAgainst::User),
            () if is_bank_whole => Some(CheckedAgainst::Bank),
            () => evidence.expenses.as_ref().map(|_| CheckedAgainst::ProfitAndLoss),
        };
        evidence
    }

    /// Adds what recurs, and each side's level. Returns whether the statements show the whole company.
    fn read_bank(&mut self, books: &Books) -> bool {
        let bank = &self.bank;
        let levels =
            enum_map! { side => Level::at_bank(books, side, bank).filter(|_| bank.shows_trade(books, side)) };
        self.bank_lacks = self.lack(books, &levels);
        if self.bank_lacks.is_none() {
            self.levels = levels;
            self.is_in_items = enum_map! { side => books.ledger(side).is_none() };
        }
        let sales = self.sales(books);
        let finder = Finder {
            books,
            bank: &self.bank,
            today: books.as_of,
            sales: sales.as_ref(),
            tax_rate: self.tax_rate(books),
            expenses: self.expenses.as_ref(),
        };
        let is_typed = |name: &str| self.items.iter().any(|it| it.name.eq_ignore_ascii_case(name));
        let others = if self.bank_lacks.is_none() { finder.other_rates(is_typed) } else { Vec::new() };
        self.items.extend([finder.items(), others].concat());
        self.bank_lacks.is_none()
    }

    fn lack(&self, books: &Books, levels: &EnumMap<Side, Option<Level>>) -> Option<&'static str> {
        let bank = &self.bank;
        let is_missing = |side: Side| {
            let is_low = |it: &Level| it.source == PaceSource::Stated && it.factor < *LIKELY_FACTOR.start();
            books.ledger(side).is_some_and(|it| it.open().next().is_some())
                && levels[side].as_ref().is_none_or(is_low)
        };
        let recent = bank.main_coverage().latest(YEAR_DAYS);
        let receipts = bank
            .lines
            .iter()
            .filter(|it| it.amount.is_positive() && it.is_operating() && recent.holds(it.date));
        let monthly = receipts.map(BankLine::size).sum::<f64>() * MONTH_DAYS / f64::from(recent.days());
        let revenue = RunRate::of(books).revenue.and_then(|it| it.to_f64()).unwrap_or_default();
        let mut free = books.accounts.iter().zip(&bank.coverage).filter(|(it, _)| !it.restricted);
        match () {
            () if recent.last().is_none_or(|last| books.as_of - last > STALE_DAYS) => {
                Some("they end over five weeks ago")
            }
            () if is_missing(Side::Receivable)
                || (books.receivables.is_none() && monthly < revenue / 3.0) =>
            {
                Some("they show far less from customers than the books imply")
            }
            () if is_missing(Side::Payable) => {
                Some("they show far less to suppliers than the ledger implies")
            }
            () if self.expenses.is_none() && free.any(|(_, it)| it.days() == 0) => {
                Some("an account has none")
            }
            () => None,
        }
    }

    /// Revenue by the day, net of tax where the monthly figures give it.
    pub(crate) fn sales(&self, books: &Books) -> Option<Pace> {
        self.levels[Side::Receivable]
            .as_ref()
            .map(|it| it.pace.clone())
            .or_else(|| self.sales_by_figures(books))
    }

    pub(crate) fn sales_by_figures(&self, books: &Books) -> Option<Pace> {
        PaceSource::Stated.pace(books, Side::Receivable, &self.bank, books.as_of, true)
    }

    /// What receipts hold beyond revenue, as a share of it.
    pub(crate) fn tax_rate(&self, books: &Books) -> f64 {
        let level = self.levels[Side::Receivable].as_ref().filter(|it| it.source == PaceSource::Stated);
        level.map_or(books.settings.sales_tax_rate.to_f64(), |it| (it.factor - 1.0).max(0.0))
    }

    /// What is invoiced for each unit of net business. The bank shows the tax, less credits and bad debts, whether or
    /// not a setting states it.
    pub(crate) fn with_tax(&self, books: &Books, side: Side) -> Decimal {
        let level =
            self.levels[side].as_ref().filter(|it| it.source == PaceSource::Stated && it.lateness.is_some());
        let shown = level.and_then(|it| Decimal::try_from(it.factor).ok()).map(|it| it.round_dp(4));
        shown.unwrap_or(Decimal::ONE + books.settings.tax_rate(side).decimal())
    }

    fn count_once(&mut self, books: &Books, is_bank_whole: bool) {
        entries::apply(&mut self.items, books, &self.bank);
        entries::carry_unpaid(&mut self.items, books);
        let is_of_expenses = |id: &wco_ledger::ScheduleId| {
            let all = self
                .expenses
                .iter()
                .flat_map(|it| from_profit::items(books, it, &from_profit::unborne(it, &[], 0.0)));
            !is_bank_whole && all.into_iter().any(|it| it.id == *id)
        };
        let kept = entries::kept(books, &self.bank, |id| {
            self.items.iter().any(|it| it.id == *id) || is_of_expenses(id)
        });
        self.items.extend(kept);
        replace::by_typed(&mut self.items, books);
        for edit in &books.edits {
            if let Action::Line(line) = &edit.action {
                replace::by_one_payment(&mut self.items, &line.name, line.amount.to_f64(), edit.from);
            }
        }
        for item in self.items.iter_mut().filter(|it| it.source == ItemSource::Bank && it.is_forecast()) {
            if books.settings.tax.is_some() && item.sales_tax.is_some() {
                item.state = ItemState::Replaced;
                item.basis += ". The tax calendar in the settings stands for it";
            }
        }
        entries::carry_unseen(&mut self.items, books);
        self.items.iter_mut().for_each(|it| it.date(books.as_of, books));
        let mut costs =
            if is_bank_whole { self.costs_beyond_bank(books) } else { self.costs_by_profit(books) };
        costs.retain(|it| self.items.iter().all(|other| other.id != it.id));
        entries::apply(&mut costs, books, &self.bank);
        self.items.extend(costs);
        let has_both_ledgers = !self.is_in_items.values().any(|it| *it);
        for item in &mut self.items {
            let is_unlisted = item.is_forecast() && !item.source.is_typed() && item.changed_by.is_none();
            // Without a ledger, the bank's rates are the trade, which no schedule lists.
            let is_trade =
                item.source == ItemSource::Bank && item.recurrence == wco_ledger::Recurrence::Spread;
            if books.settings.schedule_is_complete && is_unlisted && (has_both_ledgers || !is_trade) {
                item.state = ItemState::LeftOut;
            }
            item.date(books.as_of, books);
        }
    }

    fn costs_beyond_bank(&self, books: &Books) -> Vec<Item> {
        let Some(expenses) = &self.expenses else { return Vec::new() };
        let Some(mut gap) = from_profit::beyond_statements(books, expenses, &self.bank, self.tax_rate(books))
        else {
            return from_profit::unseen(books, books.as_of, expenses, &self.bank, &self.items);
        };
        // What is typed, and is not at the bank, is a part of that gap.
        let typed =
            self.items.iter().filter(|it| it.source.is_typed() && it.is_forecast() && it.lines.is_empty());
        let typed: f64 = typed.filter_map(Item::monthly).filter(|it| *it < 0.0).sum();
        let rest = gap.amount.to_f64() - typed;
        let is_material = rest < gap.amount.to_f64() / 4.0;
        gap.amount = books.currency().round_f64(rest);
        Vec::from_iter(is_material.then_some(gap))
    }

    /// Also sets the levels, since purchases are the part of the costs that comes through the ledger.
    fn costs_by_profit(&mut self, books: &Books) -> Vec<Item> {
        let Some(expenses) = &self.expenses else { return Vec::new() };
        let mut left =
            from_profit::unborne(expenses, &self.items, facility::monthly_interest(books, &self.items));
        let with_tax = |side: Side| 1.0 + books.settings.tax_rate(side).to_f64();
        let by_history = || {
            Some(Invoicing::in_books(books, Side::Payable)?.daily() * MONTH_DAYS / with_tax(Side::Payable))
        };
        let known = RunRate::of(books).purchases.and_then(|it| it.to_f64()).or_else(by_history);
        let left_of = |is_wanted: fn(&schedule::Expense) -> bool| -> f64 {
            expenses.lines.iter().zip(&left).filter(|(it, _)| is_wanted(it)).map(|(_, left)| left).sum()
        };
        let materials = left_of(|it| it.nature == Nature::Materials);
        let by_bills = crate::bank::ledger_rate(books, Side::Payable) * MONTH_DAYS / with_tax(Side::Payable);
        // Without a ledger no bills are open, so to give new ones terms would leave out a month's payments.
        let estimated = books
            .payables
            .as_ref()
            .map_or(0.0, |_| by_bills.min(left_of(|it| it.may_be_billed())).max(materials));
        from_profit::take_off_purchases(expenses, &mut left, known.unwrap_or(estimated));

        let months = books.actual_months().count();
        let sales =
            self.sales(books).filter(|_| months >= MONTHS_FOR_SEASONS && expenses.monthly_revenue() > 0.0);
        let level = |pace: Pace, source, factor| Level {
            pace,
            source,
            factor,
            lateness: None,
            runs: Vec::new(),
            document_size: 0.0,
        };
        self.levels[Side::Receivable] =
            sales.clone().map(|it| level(it, PaceSource::Stated, with_tax(Side::Receivable)));
        let flat =
            || Pace::of(&[(books.as_of.month() + -1, 1.0)], &[], books.as_of, &books.settings.calendar);
        let purchases = sales.map(|it| (it, expenses.monthly_revenue())).or_else(|| Some((flat()?, 1.0)));
        self.levels[Side::Payable] =
            purchases.filter(|_| known.is_none() && estimated > 0.0).map(|(pace, usual)| {
                level(pace, PaceSource::Revenue, estimated * with_tax(Side::Payable) / usual)
            });
        self.is_in_items[Side::Payable] = known.is_none() && estimated <= 0.0;
        from_profit::items(books, expenses, &left)
    }
}
