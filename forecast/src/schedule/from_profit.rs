//! Items from the profit and loss, for the costs that neither the bank, the payables ledger nor a typed item bears.

use wco_ledger::{Books, Category, Date, Recurrence, ScheduleId, words};
use wco_report::{ItemSource, ItemState};

use super::{Expense, Expenses, Item, MONTH_DAYS, Nature};
use crate::bank::{Bank, BankLine, Kind, text, vocabulary};
use crate::{DAYS, YEAR_DAYS, flow};

/// A line under this share of all costs is listed with the other small ones.
const SMALL: f64 = 0.005;
/// What typed items leave of a line, if it is under this share, is only rounding.
const LEFTOVER: f64 = 0.05;
/// The statements may fall short of the costs by this share, as payables rise and fall.
const USUAL_SHORTFALL: f64 = 0.12;
/// Payroll may be this much under the profit and loss's, which holds accruals and benefits that suppliers bill.
const PAYROLL_SHORTFALL: f64 = 0.25;
/// A premium or an instalment changes by less than this from one to the next.
const STEADY: f64 = 0.05;
/// A cost is paid on one day of its month, and which is not known.
const VARIABILITY: f64 = 1.5;

fn payments(items: &[Item]) -> impl Iterator<Item = &Item> {
    items.iter().filter(|it| it.state != ItemState::OneOff && it.amount.is_negative())
}

/// Whether a payment at the bank, or a typed one, is this expense by its words or its kind.
pub(super) fn is_borne_by_name(place: usize, expense: &Expense, items: &[Item]) -> bool {
    payments(items).any(|item| {
        let is_of_its_kind = expense.nature == Nature::IncomeTax && item.category() == Category::Tax;
        item.expenses.contains(&place)
            || (item.sales_tax.is_none() && (is_of_its_kind || text::is_named_in(&expense.name, &item.text)))
    })
}

/// By a steady payment of its size whose words name nothing else.
pub(super) fn is_borne_by_size(expense: &Expense, items: &[Item]) -> bool {
    let is_open_to_it =
        |it: &&Item| it.recurrence != Recurrence::Spread && it.category.is_none() && it.variability < STEADY;
    let is_its_size = |item: &Item| item.monthly().is_some_and(|it| (-it / expense.mean()).ln().abs() < 0.12);
    expense.nature != Nature::Payroll && payments(items).filter(is_open_to_it).any(is_its_size)
}

/// Expenses that are paid once a quarter or a year, where the statements are too short to show them.
pub(crate) fn unseen(
    books: &Books,
    today: Date,
    expenses: &Expenses,
    bank: &Bank,
    items: &[Item],
) -> Vec<Item> {
    let is_short = bank.main_coverage().days() < YEAR_DAYS - 21;
    let is_unseen = |(place, it): &(usize, &Expense)| {
        let is_on_a_line =
            bank.lines.iter().any(|line| line.amount.is_negative() && text::is_named_in(&it.name, &line.key));
        vocabulary::is_paid_now_and_then(&it.name)
            && it.mean() > 0.0
            && !is_borne_by_name(*place, it, items)
            && !is_borne_by_size(it, items)
            && !is_on_a_line
    };
    let unseen = expenses.in_cash().filter(|_| is_short).filter(is_unseen);
    unseen.map(|(place, it)| of_line(books, today, expenses, place, it.monthly())).collect()
}

/// Costs that the statements fall well short of, as where payroll is paid from an account that has none.
/// Tax that receipts hold leaves again, to suppliers or to the tax office, so it counts as a cost.
pub(crate) fn beyond_statements(
    books: &Books,
    expenses: &Expenses,
    bank: &Bank,
    tax_rate: f64,
) -> Option<Item> {
    let coverage = bank.main_coverage();
    let [mut costs, mut paid, mut months, mut payroll, mut payroll_paid] = [0.0; 5];
    for (at, month) in
        expenses.months.iter().enumerate().filter(|(_, it)| coverage.holds_all(it.first_day(), it.last_day()))
    {
        costs +=
            expenses.in_cash().map(|(_, it)| it.amounts[at]).sum::<f64>() + tax_rate * expenses.revenue[at];
        let own = bank.lines.iter().filter(|it| it.date.month() == *month && it.amount.is_negative());
        paid += own.clone().filter(|it| it.is_operating()).map(BankLine::size).sum::<f64>();
        payroll += expenses
            .lines
            .iter()
            .filter(|it| it.nature == Nature::Payroll)
            .map(|it| it.amounts[at])
            .sum::<f64>();
        payroll_paid += own.filter(|it| may_be_payroll(it)).map(BankLine::size).sum::<f64>();
        months += 1.0;
    }
    let of_payroll = payroll - payroll_paid;
    let (what, costs, paid) = match () {
        () if months < 2.0 => return None,
        () if costs - paid > USUAL_SHORTFALL * costs => ("cash costs", costs, paid),
        () if of_payroll > PAYROLL_SHORTFALL * payroll && costs - paid > of_payroll / 2.0 => {
            ("payroll", payroll, payroll_paid)
        }
        () => return None,
    };
    let shortfall = costs - paid;
    let name = "Costs that the statements do not show";
    let amount = books.currency().round_f64(-shortfall / months);
    let [costs, paid] =
        [costs, paid].map(|it| words::money(books.currency().round_f64(it.round()), books.currency()));
    Some(Item {
        variability: VARIABILITY,
        expenses: expenses.in_cash().map(|it| it.0).collect(),
        basis: format!(
            "Over {months} months the profit and loss has {costs} of {what}, and the statements {paid}"
        ),
        ..Item::new(
            ScheduleId::of(name),
            name,
            ItemSource::ProfitAndLoss,
            amount,
            Recurrence::Spread,
            books.as_of + 1,
        )
    })
}

fn may_be_payroll(line: &BankLine) -> bool {
    let category = vocabulary::category(&line.key);
    let is_outside = line.is_operating() && !matches!(line.kind, Kind::Trade(_));
    is_outside && category.is_none_or(|it| Category::of(Some(it)) == Category::Payroll)
}

/// What is left of each line for a month, once `items` and the facility's `interest` have borne their parts.
pub(crate) fn unborne(expenses: &Expenses, items: &[Item], interest: f64) -> Vec<f64> {
    let whole = |it: &Expense| if it.nature == Nature::NotCash { 0.0 } else { it.monthly() };
    let mut left: Vec<_> = expenses.lines.iter().map(whole).collect();
    let mut bear = |mut amount: f64, rank: &dyn Fn(&Expense) -> Option<u8>| {
        let mut places: Vec<_> = expenses.in_cash().filter_map(|(at, it)| Some((rank(it)?, at))).collect();
        places.sort_unstable();
        for (_, at) in places {
            let part = amount.min(left[at]).max(0.0);
            amount -= part;
            left[at] -= part;
        }
    };
    bear(interest, &|it| (it.nature == Nature::Interest).then_some(0));
    for item in
        items.iter().filter(|it| it.is_forecast() && it.amount.is_negative() && it.sales_tax.is_none())
    {
        let once = || flow::total(&item.flows).to_f64() * MONTH_DAYS / DAYS as f64;
        let is_to_come = item.until.is_none() || !item.flows.is_empty();
        let monthly = -item.monthly().filter(|_| is_to_come).unwrap_or_else(once);
        let words = format!("{} {}", item.text, item.category.as_deref().unwrap_or_default());
        bear(monthly, &|expense| rank(item, &words, monthly, expense));
    }
    let rounding =
        |(left, it): (f64, &Expense)| if left.abs() < LEFTOVER * whole(it).abs() { 0.0 } else { left };
    left.into_iter().zip(&expenses.lines).map(rounding).collect()
}

/// How surely an item pays for an expense, the surest least. None if it does not.
fn rank(item: &Item, words: &str, monthly: f64, expense: &Expense) -> Option<u8> {
    let kind = Category::of(vocabulary::category(words));
    let is_of_its_kind = match expense.nature {
        Nature::Payroll => kind == Category::Payroll,
        Nature::Interest => vocabulary::is_interest(words) || item.category() == Category::FacilityInterest,
        Nature::IncomeTax => kind == Category::Tax && !vocabulary::is_sales_tax(words),
        Nature::NotCash | Nature::Materials | Nature::Overhead => false,
    };
    let may_be = match kind {
        Category::Payroll => expense.nature == Nature::Payroll,
        _ if item.category() == Category::CapitalSpending => false,
        _ => is_of_its_kind || expense.nature == Nature::Overhead,
    };
    // A loan's principal is no expense, whatever its size.
    let is_same_size = item.monthly().is_some()
        && (is_of_its_kind || item.category() != Category::DebtService)
        && (monthly / expense.monthly() - 1.0).abs() < 0.02;
    match () {
        () if may_be && text::share_a_word(words, &expense.name) => Some(0),
        () if may_be && is_same_size => Some(1),
        // A bonus that is typed for one day is not the month's wages.
        () if is_of_its_kind && (item.monthly().is_some() || expense.nature == Nature::IncomeTax) => {
            Some(2 + u8::from(vocabulary::is_production(words) != vocabulary::is_production(&expense.name)))
        }
        // Where the cost of sales is one line, it holds the plant's wages.
        () => (kind == Category::Payroll
            && expense.nature == Nature::Materials
            && vocabulary::is_production(words))
        .then_some(4),
    }
}

/// Takes a month's purchases off the lines that may be billed: the cost of sales first, and the rest pro rata.
pub(crate) fn take_off_purchases(expenses: &Expenses, left: &mut [f64], purchases: f64) {
    let mut rest = purchases;
    for nature in [Nature::Materials, Nature::Overhead] {
        let own = || (0..expenses.lines.len()).filter(|&at| expenses.lines[at].nature == nature);
        let total: f64 = own().map(|at| left[at]).sum();
        let share = if total > 0.0 { (rest / total).min(1.0) } else { 1.0 };
        // Purchases that are a little under the cost of sales are a fall in inventory, and no further cash.
        let share = if nature == Nature::Materials && share > 0.8 { 1.0 } else { share };
        own().for_each(|at| left[at] *= 1.0 - share);
        rest = (rest - total).max(0.0);
    }
}

/// An item for what is left of each line.
pub(crate) fn items(books: &Books, expenses: &Expenses, left: &[f64]) -> Vec<Item> {
    let least = SMALL * expenses.in_cash().map(|(_, it)| it.monthly()).sum::<f64>();
    let places = (0..left.len()).filter(|&at| left[at] != 0.0);
    let (large, small): (Vec<_>, Vec<_>) = places.partition(|&at| left[at] >= least);
    let mut items: Vec<_> =
        large.into_iter().map(|at| of_line(books, books.as_of, expenses, at, left[at])).collect();
    let name = "Smaller expenses";
    let amount = books.currency().round_f64(-small.iter().map(|&at| left[at]).sum::<f64>());
    items.extend((!amount.is_zero()).then(|| Item {
        basis: format!("{} of the profit and loss", words::count(small.len(), "line")),
        expenses: small,
        ..Item::new(
            ScheduleId::of(name),
            name,
            ItemSource::ProfitAndLoss,
            amount,
            Recurrence::Spread,
            books.as_of + 1,
        )
    }));
    items
}

/// One that is booked only in some months falls in the same months again, if a year of them is known.
fn of_line(books: &Books, today: Date, expenses: &Expenses, place: usize, monthly: f64) -> Item {
    let expense = &expenses.lines[place];
    let is_dated = !expense.is_regular() && expenses.months.len() == 12 && expense.mean() > 0.0;
    let again =
        expenses.months.iter().zip(&expense.amounts).map(|(month, it)| (*month + 12, it / expense.mean()));
    let whole = if expense.is_regular() { "the last three months’ mean" } else { "its mean" };
    let part =
        if monthly < expense.monthly() * 0.99 { ", less what is typed or billed by suppliers" } else { "" };
    let id = ScheduleId::of(&format!("expense {} {:?}", expense.name.to_lowercase(), expense.section));
    let amount = books.currency().round_f64(-monthly);
    Item {
        category: expense.category().map(str::to_owned),
        drift: again.filter(|_| is_dated).collect(),
        variability: VARIABILITY,
        expenses: vec![place],
        basis: format!(
            "{}: {}{part}",
            books.place(expense.origin),
            if is_dated { "as last year" } else { whole }
        ),
        ..Item::new(id, &expense.name, ItemSource::ProfitAndLoss, amount, Recurrence::Spread, today + 1)
    }
}
