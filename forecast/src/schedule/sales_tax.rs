//! The routine payment that is sales tax, which follows the sales that it is on.

use wco_ledger::{Category, Date, Month, Recurrence, TaxCalendar, TaxPeriod};

use crate::bank::{Routine, vocabulary};
use crate::level::Pace;

/// Receipts must pass revenue by this share to show that they hold tax.
const LEAST_RATE: f64 = 0.025;
/// The share is taken over this many of the latest returns.
const RETURNS: usize = 6;
/// A return that is due earlier in a month than this is for the month before last.
const EARLY_DAY: i32 = 10;

#[derive(Clone, Copy, Debug)]
pub(crate) struct SalesTax {
    /// What is paid over, net of any tax on purchases, for each unit of revenue.
    pub share: f64,
    pub calendar: TaxCalendar,
    /// From a period's last month to that of its payment.
    lag: i32,
}

impl SalesTax {
    /// By its words, or else because it varies, and is of the size of the tax that receipts hold. `rate` is that tax.
    pub(super) fn of(routine: &Routine, sales: &Pace, rate: f64) -> Option<SalesTax> {
        let Recurrence::Months { days, months } = &routine.recurrence else { return None };
        let period = match (days.len(), months.len()) {
            _ if routine.is_receipt => return None,
            (1, 12) => TaxPeriod::Monthly,
            (1, 4) => TaxPeriod::Quarterly,
            _ => return None,
        };
        let last = routine.payments.last()?.0;
        let with_lag = |lag: i32| {
            let ended = last.month() + -lag;
            let days_to_pay = u16::try_from(last - ended.last_day()).unwrap_or_default();
            let calendar =
                TaxCalendar { period, days_to_pay, ends_in_month: ended.number() as u8, owed: None };
            let mut tax = SalesTax { share: 0.0, calendar, lag };
            let recent = || routine.payments.iter().rev().take(RETURNS);
            tax.share = recent().map(|it| it.1).sum::<f64>()
                / recent().map(|it| tax.base(it.0.month(), sales)).sum::<f64>();
            let miss: f64 =
                recent().map(|(due, paid)| (tax.due_in(due.month(), sales) / paid).ln().abs()).sum();
            (tax, miss)
        };
        let is_early = days[0] < EARLY_DAY;
        let [usual, other] = if is_early { [2, 1] } else { [1, 2] }.map(with_lag);
        let tax = if routine.payments.len() > 3 && other.1 < usual.1 / 2.0 { other.0 } else { usual.0 };
        let may_be =
            matches!(Category::of(vocabulary::category(&routine.key)), Category::Tax | Category::Other);
        let is_of_its_size = rate >= LEAST_RATE && (rate / 4.0..=rate + LEAST_RATE).contains(&tax.share);
        let is_tax = vocabulary::is_sales_tax(&routine.key)
            || (may_be && is_of_its_size && routine.variability() > 0.01);
        (is_tax && tax.share.is_finite()).then_some(tax)
    }

    /// Share × the revenue of the period that is paid for in that month: 6% of 50,000 is 3,000.
    pub(super) fn due_in(&self, month: Month, sales: &Pace) -> f64 {
        self.share * self.base(month, sales)
    }

    fn base(&self, paid_in: Month, sales: &Pace) -> f64 {
        let last = paid_in + -self.lag;
        let first: Date = (last + (1 - self.calendar.months())).first_day();
        sales.total(first, last.last_day())
    }
}
