//! How much cash must be found, and what each source could give and would charge.

use rust_decimal::Decimal;
use wco_forecast::{Collateral, YEAR_DAYS};
use wco_ledger::{Line, Money, Share};
use wco_report::{Funding, FundingBasis, FundingSource, SourceKind, StepCash};

use crate::advice::Advice;
use crate::analysis::Analysis;

/// None unless cash is short on the path that the settings name, as it is or with the accepted steps.
pub(super) fn size(analysis: &Analysis, steps: &[Advice]) -> Option<Funding> {
    let forecast = &analysis.forecast;
    let spare: Vec<_> = forecast.daily_cash.iter().map(|&cash| cash - forecast.minimum_cash).collect();
    let mut accepted = analysis.on_path(spare.clone());
    let is_short_now = accepted.iter().any(|it| it.is_negative());
    for lever in steps.iter().map(|it| &it.lever).filter(|it| it.acceptance().is_some()) {
        accepted.iter_mut().zip(lever.price.daily.balances(Money::ZERO)).for_each(|(day, more)| *day += more);
    }
    if !is_short_now && !accepted.iter().any(|it| it.is_negative()) {
        return None;
    }
    let mut collateral = Collateral::of(&analysis.engine, analysis.inventory.kinds());
    let cash = |Advice { lever, .. }: &Advice| {
        let liquidity = collateral.as_mut().map(|it| it.release(&lever.edits, &lever.price));
        StepCash {
            daily: lever.price.daily.balances(Money::ZERO),
            out_of_base: liquidity.map_or(Money::ZERO, |it| lever.price.cash_released - it),
            is_accepted: lever.acceptance().is_some(),
        }
    };
    let steps: Vec<_> = steps.iter().map(cash).collect();
    let spare_at_p10 =
        spare.iter().zip(analysis.engine.distance_to_p10()).map(|(&it, fall)| it - fall).collect();
    let sources = [revolver(analysis), factoring(analysis), supplier_finance(analysis)].into_iter().flatten();
    FundingBasis { as_of: analysis.books().as_of, spare, spare_at_p10, sources: sources.collect() }
        .size(&steps, analysis.currency())
}

fn source(kind: SourceKind, yearly_rate: Option<f64>, covers: Money) -> FundingSource {
    FundingSource { kind, yearly_rate, covers: covers.max(Money::ZERO), annual_cost: None }
}

/// Its room in its tightest week. The rate is on a year of 360 days.
fn revolver(analysis: &Analysis) -> Option<FundingSource> {
    let facility = analysis.books().settings.facility.as_ref()?;
    let weeks = &analysis.liquidity.as_ref()?.weeks;
    let room = weeks.iter().map(|week| week.availability + week.drawn).min()? - facility.drawn;
    let rate = Some(facility.interest_rate.to_f64() * f64::from(YEAR_DAYS) / 360.0).filter(|&it| it > 0.0);
    Some(source(SourceKind::Revolver, rate, room))
}

/// The advance on invoices that are not overdue. Those that a factor buys leave the borrowing base, which costs
/// nothing only while the base stays above the limit.
fn factoring(analysis: &Analysis) -> Option<FundingSource> {
    let settings = &analysis.books().settings;
    let rates = settings.funding;
    let section = &analysis.receivables.section;
    let pledged = settings.facility.as_ref().map_or(Share::NONE, |it| it.receivables_advance);
    let current = section.balance? - section.overdue?;
    let spare = analysis.facility.as_ref().and_then(|it| Some(it.borrowing_base? - it.limit));
    let spare = spare.unwrap_or(Money::ZERO).max(Money::ZERO).decimal();
    let free = spare.checked_div(pledged.decimal()).unwrap_or_default().min(current.decimal());
    let advance = rates.factoring_advance.decimal();
    let beyond = (advance - pledged.decimal()).max(Decimal::ZERO);
    let covers = analysis.currency().round(free * advance + (current.decimal() - free) * beyond);
    let days = analysis.cycle.dso.map(|dso| dso * rates.factoring_advance.to_f64());
    Some(source(SourceKind::Factoring, yearly_rate(rates.factoring_rate, rates.factoring_fee, days), covers))
}

/// What suppliers are paid in the financier's days of credit up to the low point.
fn supplier_finance(analysis: &Analysis) -> Option<FundingSource> {
    let rates = analysis.books().settings.funding;
    let engine = &analysis.engine;
    let low = engine.horizon.day(analysis.forecast.lowest?.date)? + 1;
    let days = low.saturating_sub(rates.supplier_finance_days.into())..low;
    let paid = [Line::OpenPayables, Line::FuturePurchases].map(|line| &engine.line(line).0[days.clone()]);
    let credit = Some(rates.supplier_finance_days.into());
    let rate = yearly_rate(rates.supplier_finance_rate, rates.supplier_finance_fee, credit);
    Some(source(SourceKind::SupplierFinance, rate, -paid.into_iter().flatten().copied().sum::<Money>()))
}

/// A share of the cash a year: the rate, plus a fee that is paid again each time that its `days` of credit run out.
fn yearly_rate(rate: Option<Share>, fee: Option<Share>, days: Option<f64>) -> Option<f64> {
    rate.or(fee)?;
    let fees = match fee {
        Some(fee) => fee.to_f64() * f64::from(YEAR_DAYS) / days.filter(|&it| it > 0.0)?,
        None => 0.0,
    };
    Some(rate.map_or(0.0, Share::to_f64) + fees)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_fee_of_one_percent_on_an_advance_of_four_fifths_for_fifty_days_adds_nine_points() {
        let rate = yearly_rate(Some(Share::percent(7)), Some(Share::percent(1)), Some(50.0 * 0.8));
        assert_eq!(rate.map(|it| wco_ledger::words::round(it, 5)), Some(0.16125));
        assert_eq!(yearly_rate(None, None, Some(40.0)), None);
    }
}
