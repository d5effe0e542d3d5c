//! Items from the bank's sorted lines: routine payments with their drift, one-offs, and a rate for the rest.

use std::collections::BTreeMap;

use wco_ledger::{Books, Category, Date, Money, Month, Recurrence, ScheduleId, words};
use wco_report::{ItemSource, ItemState};

use super::{Expenses, Item, MONTH_DAYS, Place, SalesTax, from_profit};
use crate::bank::{Bank, BankLine, Kind, Routine, median, text, vocabulary};
use crate::level::Pace;
use crate::{DAYS, YEAR_DAYS};

/// A monthly payment that is this much overdue has stopped, and until then it is late.
const LATE_DAYS: i32 = 10;
/// Other lines are averaged over this many days.
const RATE_DAYS: i32 = 182;
/// A slope counts once it is this many standard errors from none.
const SURE_SLOPE: f64 = 3.0;
const MOST_ONE_OFFS: usize = 20;
/// Amounts are worked out for this many months to come.
const MONTHS_AHEAD: i32 = 4;

pub(crate) struct Finder<'a> {
    pub books: &'a Books,
    pub bank: &'a Bank,
    pub today: Date,
    pub sales: Option<&'a Pace>,
    /// What receipts hold beyond revenue, as a share of it.
    pub tax_rate: f64,
    pub expenses: Option<&'a Expenses>,
}

impl Finder<'_> {
    pub fn items(&self) -> Vec<Item> {
        let taxes = self.bank.routines.iter().map(|it| SalesTax::of(it, self.sales?, self.tax_rate));
        let mut taxes: Vec<_> = taxes.collect();
        // By size alone, only the largest can be the tax, and none if words name another.
        let is_worded = |at: usize| vocabulary::is_sales_tax(&self.bank.routines[at].key);
        let rank = |at: &usize| (is_worded(*at), taxes[*at].map(|it| (it.share * 1e6) as i64));
        let first = (0..taxes.len()).filter(|&at| taxes[at].is_some()).max_by_key(rank);
        (0..taxes.len()).filter(|&at| Some(at) != first && !is_worded(at)).for_each(|at| taxes[at] = None);

        let mut items: Vec<_> =
            self.bank.routines.iter().zip(taxes).map(|(it, tax)| self.routine(it, tax)).collect();
        self.resume_paused(&mut items);
        let one_offs = (0..self.bank.lines.len()).filter(|&at| self.bank.lines[at].kind == Kind::OneOff);
        let mut one_offs: Vec<_> = one_offs.collect();
        one_offs.sort_by_key(|&at| -self.bank.lines[at].amount.abs());
        for at in one_offs.into_iter().take(MOST_ONE_OFFS) {
            items.push(self.one_off(at, &items));
        }
        items
    }

    fn routine(&self, routine: &Routine, sales_tax: Option<SalesTax>) -> Item {
        let currency = self.books.currency();
        let (last_due, _) = routine.payments[routine.payments.len() - 1];
        let name = if routine.is_named {
            routine.key.clone()
        } else {
            text::name_of(&routine.key, routine.is_receipt)
        };
        let (size, drift, follows) = match sales_tax.zip(self.sales) {
            Some((tax, sales)) => {
                let usual = tax.due_in(self.today.month(), sales);
                (
                    usual,
                    self.by_month(|month| tax.due_in(month, sales) / usual),
                    ", and it follows the sales that it is on",
                )
            }
            None => self.amounts(routine),
        };
        let amount = currency.round_f64(if routine.is_receipt { size } else { -size });
        let category =
            if sales_tax.is_some() { Some(Category::Tax.text()) } else { vocabulary::category(&routine.key) };
        let last_paid = routine.lines.last().map_or(last_due, |&at| self.bank.lines[at].date);
        let mut item = Item {
            category: category.filter(|_| !routine.is_receipt).map(str::to_owned),
            drift,
            variability: routine.variability(),
            moves_back: Some(routine.moves_back),
            sales_tax,
            place: Some(self.place(routine.account)),
            text: routine.key.clone(),
            lines: routine.lines.clone(),
            basis: format!(
                "{} on the statements, the last on {}{follows}",
                words::count(routine.payments.len(), if routine.is_receipt { "receipt" } else { "payment" }),
                words::date(last_paid)
            ),
            ..Item::new(
                self.id(routine),
                &name,
                ItemSource::Bank,
                amount,
                routine.recurrence.clone(),
                last_due + 1,
            )
        };
        self.note_missed(&mut item, routine);
        item
    }

    /// Those of one text are told apart by their size.
    fn id(&self, routine: &Routine) -> ScheduleId {
        let size = |it: &Routine| median(it.payments.iter().map(|it| it.1));
        let alike = self
            .bank
            .routines
            .iter()
            .filter(|it| it.key == routine.key && it.is_receipt == routine.is_receipt);
        let rank = alike.filter(|it| size(it) > size(routine)).count();
        let day = if rank > 0 { routine.recurrence.times_a_year().unwrap_or_default() } else { 0.0 };
        ScheduleId::of(&format!("bank {} {} {rank} {day:.0}", routine.key, routine.is_receipt))
    }

    /// Its size today, a factor for each month to come, and what that follows.
    fn amounts(&self, routine: &Routine) -> (f64, BTreeMap<Month, f64>, &'static str) {
        let all = &routine.payments;
        let count = all.len();
        if all[count - 1].1 == all[count - 2].1 {
            return (all[count - 1].1, BTreeMap::new(), "");
        }
        let times = routine.recurrence.times_a_year().unwrap_or(12.0);
        let most = (times / 6.0).max(3.0) * if routine.variability() > 0.1 { 2.0 } else { 1.0 };
        let recent = &all[count.saturating_sub(most as usize)..];
        // A bonus that is paid with the wages is not every week's.
        let usual = median(recent.iter().map(|it| it.1));
        let recent: Vec<_> =
            recent.iter().filter(|it| it.1 <= 1.6 * usual || routine.variability() > 0.2).collect();
        let by_sales = |month: Month| self.sales.map_or(0.0, |sales| sales.usual(month).max(1e-9).ln());
        let by_time = |month: Month| f64::from(month - self.today.month()) / 12.0;
        let drivers: [(&dyn Fn(Month) -> f64, _, _); 2] = [
            (&by_sales, 0.0..=1.3, ", and it follows sales"),
            (&by_time, -0.5..=0.5, ", and its drift goes on"),
        ];
        let fitted = drivers.into_iter().filter_map(|(driver, likely, follows)| {
            let points: Vec<_> = all.iter().map(|(due, paid)| (driver(due.month()), paid.ln())).collect();
            let (slope, sureness) =
                slope(&points).filter(|it| it.1 >= SURE_SLOPE && likely.contains(&it.0))?;
            Some((sureness, slope, driver, follows))
        });
        let Some((_, slope, driver, follows)) = fitted.max_by(|a, b| a.0.total_cmp(&b.0)) else {
            return (recent.iter().map(|it| it.1).sum::<f64>() / recent.len() as f64, BTreeMap::new(), "");
        };
        let factor = |month: Month| (slope * (driver(month) - driver(self.today.month()))).exp();
        let size =
            recent.iter().map(|(due, paid)| paid / factor(due.month())).sum::<f64>() / recent.len() as f64;
        (size, self.by_month(factor), follows)
    }

    fn by_month(&self, factor: impl Fn(Month) -> f64) -> BTreeMap<Month, f64> {
        let months = (-1..=MONTHS_AHEAD).map(|later| self.today.month() + later);
        months.map(|month| (month, factor(month))).filter(|it| it.1.is_finite()).collect()
    }

    /// Only the days that the statements cover can have been missed.
    fn note_missed(&self, item: &mut Item, routine: &Routine) {
        let calendar = &self.books.settings.calendar;
        let coverage = &self.bank.coverage[routine.account];
        let paid = item.dues(item.first, self.today).into_iter().map(|due| item.paid_on(due, calendar));
        let missed: Vec<_> = paid.filter(|&day| coverage.holds(day)).collect();
        let Some((&first, end)) = missed.first().zip(coverage.last()) else { return };
        let times = routine.recurrence.times_a_year().unwrap_or_default();
        let has_stopped =
            if times > 14.0 { missed.len() > 1 + usize::from(times > 30.0) } else { end - first > LATE_DAYS };
        if has_stopped {
            item.state = ItemState::Stopped;
            item.basis = format!("{}. None has come since {}", item.basis, words::date(first));
        } else if times <= 14.0 && !routine.is_receipt && self.today - first <= LATE_DAYS {
            item.overdue = Some(item.amount);
        }
    }

    /// A payment that leaves out some months has not stopped while the profit and loss still bears its cost.
    fn resume_paused(&self, items: &mut [Item]) {
        let lines = self.expenses.into_iter().flat_map(Expenses::in_cash).map(|(_, it)| it);
        for expense in lines.filter(|it| it.amounts.last().is_some_and(|it| *it > 0.0)) {
            let mut own = items.iter_mut().filter(|it| text::is_named_in(&expense.name, &it.text));
            let Some(item) = own.next().filter(|it| it.state == ItemState::Stopped && own.next().is_none())
            else {
                continue;
            };
            let missed: Vec<_> =
                item.dues(item.first, self.today).iter().map(|it| it.month().number()).collect();
            let is_borne =
                self.expenses.and_then(|it| it.months.last()).is_some_and(|it| *it > item.first.month());
            if let Recurrence::Months { months, .. } = &mut item.recurrence
                && is_borne
                && missed.len() <= 3
                && months.len() == 12
            {
                months.retain(|month| !missed.contains(month));
                item.state = ItemState::Forecast;
            }
        }
    }

    fn one_off(&self, at: usize, others: &[Item]) -> Item {
        let line = &self.bank.lines[at];
        let id = ScheduleId::of(&format!("once {} {}", line.date, line.held));
        let name = text::name_of(&line.key, line.amount.is_positive());
        let mut item = Item {
            category: vocabulary::category(&line.key).map(str::to_owned),
            state: ItemState::OneOff,
            place: Some(self.place(line.account)),
            text: line.key.clone(),
            lines: vec![at],
            basis: format!("Seen once, on {}", words::date(line.date)),
            ..Item::new(
                id,
                &name,
                ItemSource::Bank,
                line.amount,
                Recurrence::Once { on: line.date },
                line.date + 1,
            )
        };
        if let Some((months, place, expense)) = self.accrued_for(line, others) {
            item.state = ItemState::Forecast;
            item.recurrence = Recurrence::every(months, line.date, vec![line.date.day()]);
            item.variability = 0.2;
            item.category = item.category.or(expense.category().map(str::to_owned));
            item.expenses = vec![place];
            item.basis = format!("{}, and the profit and loss accrues it as {}", item.basis, expense.name);
        } else if (1..=DAYS as i32).contains(&(line.date + YEAR_DAYS - self.today)) {
            item.question = Some("It is a year ago in these 13 weeks. Will it come again?".to_owned());
        }
        item
    }

    /// The expense of which a payment is a year's, a half's or a quarter's, if no other payment bears it.
    fn accrued_for(&self, line: &BankLine, others: &[Item]) -> Option<(i32, usize, &super::Expense)> {
        let coverage = &self.bank.coverage[line.account];
        let is_unseen = |months: &i32| {
            [-months, *months]
                .iter()
                .all(|it| !coverage.holds((line.date.month() + *it).day(line.date.day())))
        };
        let expenses = self.expenses.filter(|_| line.amount.is_negative())?.in_cash();
        let fits = expenses.flat_map(|(place, expense)| {
            let is_named = text::share_a_word(&expense.name, &line.key);
            let allowed = match (is_named, vocabulary::is_paid_now_and_then(&expense.name)) {
                _ if from_profit::is_borne_by_name(place, expense, others) => 0.0,
                (false, _) if from_profit::is_borne_by_size(expense, others) => 0.0,
                (true, true) => 0.5,
                (true, false) if expense.is_regular() => 0.25,
                (false, true) => 0.2,
                (false, false) if vocabulary::category(&line.key).is_some() && expense.is_regular() => 0.05,
                _ => 0.0,
            };
            [12, 6, 3].into_iter().filter(is_unseen).filter_map(move |months| {
                let miss = (line.size() / (expense.mean() * f64::from(months))).ln().abs();
                (miss < allowed).then_some((miss, (months, place, expense)))
            })
        });
        fits.min_by(|a, b| a.0.total_cmp(&b.0)).map(|it| it.1)
    }

    /// Lines that are no trade and belong to no item, at their mean of the last 26 weeks.
    pub fn other_rates(&self, is_typed: impl Fn(&str) -> bool) -> Vec<Item> {
        let windows: Vec<_> = self.bank.coverage.iter().map(|it| it.latest(RATE_DAYS)).collect();
        let is_other = |line: &BankLine| match &line.kind {
            Kind::Other => true,
            Kind::Item(name) => !is_typed(name),
            Kind::Trade(side) => self.books.ledger(*side).is_none(),
            Kind::Routine | Kind::Financing | Kind::Transfer | Kind::OneOff => false,
        };
        let rate = |(name, is_receipt): (&str, bool)| {
            let is_own = |it: &BankLine| {
                is_other(it) && it.amount.is_positive() == is_receipt && windows[it.account].holds(it.date)
            };
            let lines: Vec<_> =
                (0..self.bank.lines.len()).filter(|&at| is_own(&self.bank.lines[at])).collect();
            let per_day = |of: fn(Money) -> f64| -> f64 {
                let own = lines.iter().map(|&at| &self.bank.lines[at]);
                own.map(|it| {
                    of(it.amount) / f64::from(windows[it.account].days().max(crate::bank::LEAST_DAYS))
                })
                .sum()
            };
            let daily = Some(per_day(Money::to_f64)).filter(|it| *it != 0.0)?;
            let amount = self.books.currency().round_f64(daily * MONTH_DAYS);
            Some(Item {
                // Lines that come at random have a variance of the sum of their squares.
                variability: (per_day(|it| it.to_f64().powi(2)) * 5.0 / 7.0).sqrt() / daily.abs(),
                basis: format!("The mean of {} that keep to no calendar", words::count(lines.len(), "line")),
                lines,
                ..Item::new(
                    ScheduleId::of(name),
                    name,
                    ItemSource::Bank,
                    amount,
                    Recurrence::Spread,
                    self.today + 1,
                )
            })
        };
        [("Other receipts", true), ("Other payments", false)].into_iter().filter_map(rate).collect()
    }

    fn place(&self, account: usize) -> Place {
        let account = &self.books.accounts[account];
        Place { origin: account.origin, account: Some(account.name.clone()), currency: account.currency }
    }
}

/// By least squares, with how many standard errors it is from none.
fn slope(points: &[(f64, f64)]) -> Option<(f64, f64)> {
    let count = Some(points.len() as f64).filter(|it| *it >= 6.0)?;
    let mean = |of: fn(&(f64, f64)) -> f64| points.iter().map(of).sum::<f64>() / count;
    let [x, y] = [mean(|it| it.0), mean(|it| it.1)];
    let spread = Some(points.iter().map(|it| (it.0 - x).powi(2)).sum::<f64>()).filter(|it| *it > 1e-9)?;
    let slope = points.iter().map(|it| (it.0 - x) * (it.1 - y)).sum::<f64>() / spread;
    let rest: f64 = points.iter().map(|it| (it.1 - y - slope * (it.0 - x)).powi(2)).sum();
    Some((slope, slope.abs() / (rest / (count - 2.0) / spread).sqrt().max(1e-12)))
}
