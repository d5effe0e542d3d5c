//! Which files are in use for each kind of data, and what they come to.

use wco_ledger::{Books, Date, FileId, Money, MonthKind, ReplacedFile, Side, Slot, SlotKind, Table};

use crate::bank::accounts::Downloads;
use crate::export::Report;
use crate::schema::TABLES;
use crate::source::Source;
use crate::versions::{self, Chosen, Known};

/// Their rows and totals are filled in once the books are whole.
pub fn of_tables(chosen: &Chosen<'_>, known: Known<'_>) -> Vec<Slot> {
    let of = |table: Table| {
        let in_use = chosen.in_use().filter(|it| it.table == table).map(|it| known.source(it.id));
        let mut slot = slot(SlotKind::Table(table), in_use)?;
        let replaced = chosen.replaced.iter().filter(|it| it.sheet.table == table);
        slot.replaced = latest_first(replaced.map(|it| known.source(it.sheet.id)));
        slot.as_of = slot.as_of.filter(|_| versions::is_snapshot(table));
        Some(slot)
    };
    TABLES.into_iter().filter(|table| *table != Table::Financials).filter_map(of).collect()
}

/// One for tables of monthly figures, and one for the profit and loss.
pub fn of_months(books: &Books, chosen: &Chosen<'_>, replaced: &[FileId], known: Known<'_>) -> Vec<Slot> {
    let of = |kind: SlotKind| {
        let sources =
            chosen.in_use().filter(|it| it.table == Table::Financials).map(|it| known.source(it.id));
        let sources = sources.filter(|it| it.report.is_some() == (kind == SlotKind::ProfitAndLoss));
        let (old, in_use): (Vec<_>, Vec<_>) = sources.partition(|it| replaced.contains(&it.id));
        let own = books.financials.iter().filter(|row| in_use.iter().any(|it| it.id == row.origin.file));
        let months: Vec<_> = match kind {
            SlotKind::ProfitAndLoss if !books.profit_and_loss.is_empty() => books
                .profit_and_loss
                .iter()
                .map(|it| (it.month, it.total(wco_ledger::ProfitSection::Revenue)))
                .collect(),
            _ => own.filter(|it| it.kind == MonthKind::Actual).map(|it| (it.month, it.revenue)).collect(),
        };
        Some(Slot {
            as_of: months.last().map(|(month, _)| month.last_day()),
            rows: months.len(),
            total: Some(months.iter().map(|(_, revenue)| *revenue).sum()),
            replaced: latest_first(old.into_iter()),
            ..slot(kind, in_use.into_iter())?
        })
    };
    [SlotKind::Table(Table::Financials), SlotKind::ProfitAndLoss].into_iter().filter_map(of).collect()
}

/// Its total is its debt.
pub fn of_balance_sheet(books: &Books, in_use: &[&Source], known: Known<'_>) -> Option<Slot> {
    let sheet = books.balance_sheet.as_ref()?;
    let all = known.sources.iter().filter(|it| matches!(it.report, Some(Report::BalanceSheet(_))));
    let balances = [sheet.receivables, sheet.payables, sheet.inventory, sheet.cash];
    Some(Slot {
        rows: balances.iter().flatten().count() + sheet.debt.len(),
        total: Some(sheet.total_debt()),
        replaced: latest_first(all.filter(|source| in_use.iter().all(|it| it.id != source.id))),
        ..slot(SlotKind::BalanceSheet, in_use.iter().copied())?
    })
}

/// `balance` is what the bank gives at the books' date. Downloads join, so none replaces another.
pub fn of_account(account: &Downloads, balance: Option<Money>, known: Known<'_>) -> Option<Slot> {
    Some(Slot {
        account: Some(account.name().to_owned()),
        as_of: account.last_day(),
        total: balance,
        ..slot(SlotKind::Statements, account.files().map(|it| known.source(it.file)))?
    })
}

/// Gives the slot of a table or an account the figures that the books hold.
pub fn count(slot: &mut Slot, books: &Books) {
    let SlotKind::Table(table) = slot.kind else {
        let own = books.statements.iter().filter(|it| Some(&it.account) == slot.account.as_ref());
        slot.rows = own.map(|it| it.movements.len()).sum();
        return;
    };
    let ledgers = Side::BOTH.into_iter().filter_map(|side| books.ledger(side));
    let amounts = |amounts: Vec<Money>| (amounts.len(), Some(amounts.into_iter().sum()));
    let documents = |side| books.ledger(side).map_or(0, |it| it.documents.len());
    (slot.rows, slot.total) = match table {
        Table::Receivables => {
            (documents(Side::Receivable), Some(crate::control::owed(books, Side::Receivable)))
        }
        Table::Payables => (documents(Side::Payable), Some(crate::control::owed(books, Side::Payable))),
        Table::Inventory => {
            (books.stock.iter().map(|it| it.items.len()).sum(), Some(crate::control::inventory(books)))
        }
        Table::Accounts => (books.accounts.len(), books.opening_cash()),
        Table::Orders => amounts(books.orders.iter().map(|it| it.open).collect()),
        Table::Payments => (ledgers.map(|it| it.payments.len()).sum(), None),
        Table::Usage => (books.stock.iter().map(|it| it.usage.len()).sum(), None),
        Table::Schedule => (books.schedule.len(), None),
        Table::Rates => (books.rates.len(), None),
        Table::BenchmarkRates => (usize::from(books.settings.benchmark_rate.is_some()), None),
        Table::Financials => return,
    };
}

/// None without a file.
fn slot<'a>(kind: SlotKind, sources: impl Iterator<Item = &'a Source>) -> Option<Slot> {
    let mut files = Vec::new();
    let mut as_of: Option<Date> = None;
    for source in sources {
        files.extend((!files.contains(&source.file)).then(|| source.file.clone()));
        as_of = as_of.max(source.date());
    }
    (!files.is_empty()).then_some(Slot {
        kind,
        account: None,
        files,
        as_of,
        rows: 0,
        total: None,
        replaced: Vec::new(),
    })
}

fn latest_first<'a>(sources: impl Iterator<Item = &'a Source>) -> Vec<ReplacedFile> {
    let mut files: Vec<_> =
        sources.map(|it| ReplacedFile { name: it.file.clone(), as_of: it.date() }).collect();
    files.sort_by_key(|it| std::cmp::Reverse(it.as_of));
    files
}
