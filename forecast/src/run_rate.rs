//! A month's revenue and cost, which turn balances into days.

use rust_decimal::Decimal;
use rust_decimal::prelude::ToPrimitive;
use wco_ledger::{Books, Money, MonthFigures, Share, words};
use wco_report::Cycle;

/// Means of the latest actual months, unrounded. None without such a month.
#[derive(Clone, Copy, Debug)]
pub struct RunRate {
    pub revenue: Option<Decimal>,
    pub cogs: Option<Decimal>,
    /// None unless every one of those months states its purchases.
    pub purchases: Option<Decimal>,
    pub months: usize,
}

impl RunRate {
    pub fn of(books: &Books) -> RunRate {
        let months = books.recent_months().count();
        let mean = |figure: fn(&MonthFigures) -> Option<Money>| {
            let total: Money = books.recent_months().map(figure).sum::<Option<Money>>()?;
            total.decimal().checked_div(months.into())
        };
        RunRate {
            revenue: mean(|month| Some(month.revenue)),
            cogs: mean(|month| Some(month.cogs)),
            purchases: mean(|month| month.purchases),
            months,
        }
    }

    /// (Revenue − cost of goods sold) ÷ revenue, and never under zero. None without revenue.
    pub fn gross_margin(self) -> Option<Share> {
        let margin =
            (self.revenue? - self.cogs?).checked_div(self.revenue.filter(|it| *it > Decimal::ZERO)?)?;
        margin.clamp(Decimal::ZERO, Decimal::ONE).round_dp(4).try_into().ok()
    }

    /// CCC = DSO + DIO − DPO, in days, from the unrounded parts. The balances are receivables, stock and payables.
    pub fn cycle(self, books: &Books, [receivables, stock, payables]: [Option<Money>; 3]) -> Cycle {
        let settings = &books.settings;
        let dso = receivables.and_then(|owed| RunRate::days(owed, settings.sales_tax_rate, self.revenue));
        let dio = stock.and_then(|value| RunRate::days(value, Share::NONE, self.cogs));
        let dpo = payables.and_then(|owed| RunRate::days(owed, settings.purchase_tax_rate, self.cogs));
        let ccc = dso.zip(dio).zip(dpo).map(|((dso, dio), dpo)| dso + dio - dpo);
        let [dso, dio, dpo, ccc] = [dso, dio, dpo, ccc].map(|days| days.map(|days| words::round(days, 1)));
        Cycle { dso, dio, dpo, ccc }
    }

    /// Days = balance ÷ (1 + tax) ÷ monthly amount × 30. None unless the monthly amount is above zero.
    pub fn days(balance: Money, tax: Share, monthly: Option<Decimal>) -> Option<f64> {
        let monthly = monthly.filter(|monthly| *monthly > Decimal::ZERO)?;
        (balance * Decimal::from(30)).checked_div(monthly * (Decimal::ONE + tax.decimal()))?.to_f64()
    }
}

/// CEI = (opening + sales − closing) ÷ (opening + sales − closing not yet due), which is what was settled over that
/// and what is still overdue.
pub fn collection_effectiveness(settled: Money, overdue: Money) -> Option<f64> {
    let settled = settled.max(Money::ZERO);
    let overdue = overdue.max(Money::ZERO);
    Some(words::round(settled.share_of(settled + overdue)?.to_f64()?, 3))
}

#[cfg(test)]
mod tests {
    use rust_decimal::dec;
    use wco_ledger::Currency;

    use super::*;

    #[test]
    fn a_month_of_sales_with_tax_is_thirty_days() {
        let balance = Currency::USD.round(dec!(240000));
        assert_eq!(RunRate::days(balance, Share::percent(20), Some(dec!(200000))), Some(30.0));
        assert_eq!(RunRate::days(balance, Share::NONE, Some(dec!(200000))), Some(36.0));
        assert_eq!(RunRate::days(balance, Share::NONE, Some(dec!(0))), None);
    }
}
