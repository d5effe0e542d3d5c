//! The devil's advocate: a lever priced again as things might go.

use rayon::prelude::*;
use wco_forecast::Plan;
use wco_ledger::{Action, Edit, Money, Share, Side, words};
use wco_report::{Stress, StressResult};

use crate::analysis::Analysis;
use crate::lever::{Impact, Lever, MONTH_DAYS, Tuning};

/// What a stress does to a lever.
struct Case {
    words: String,
    edits: Vec<Edit>,
    delay: i32,
    /// What it costs beyond the edits' own price.
    loss: Money,
    chance: Option<Share>,
}

pub(super) fn results(analysis: &Analysis, base: &Plan, lever: &Lever) -> Vec<StressResult> {
    let result = |stress| {
        let Case { words, edits, delay, loss, chance } = case(analysis, lever, stress)?;
        let price = base.price(&edits);
        let value = lever.value_at(&price, delay) - loss;
        Some(StressResult {
            stress,
            case: words,
            cash_released: price.cash_released,
            cash_in_horizon: price.daily.total(),
            value,
            chance: chance.map(Share::to_f64),
            survived: survives(lever.value(), value, chance.unwrap_or(Share::ALL)),
        })
    };
    Stress::ALL.into_par_iter().filter(|_| !lever.edits.is_empty()).filter_map(result).collect()
}

/// Weighed by its chance, the stress must leave the lever no loss. One that is taken at a loss, for its cash,
/// may lose up to twice as much.
fn survives(planned: Money, stressed: Money, chance: Share) -> bool {
    planned.decimal() + (stressed - planned) * chance >= (planned + planned).min(Money::ZERO).decimal()
}

pub(super) fn objection(analysis: &Analysis, lever: &Lever, failed: &StressResult) -> String {
    let money = |amount| words::money(amount, analysis.currency());
    let odds = failed
        .chance
        .map(|chance| format!(" That is too much to risk at a chance of {}.", words::percent(chance)));
    let planned = money(lever.value());
    let stressed = money(failed.value);
    format!(
        "{}: its first year's value goes from {planned} to {stressed}.{}",
        failed.case,
        odds.unwrap_or_default()
    )
}

/// None if the stress has no bearing on the lever.
fn case(analysis: &Analysis, lever: &Lever, stress: Stress) -> Option<Case> {
    let books = analysis.books();
    let impact = lever.kind.impact;
    let settings = &books.settings.roadmap;
    let currency = books.currency();
    let all = || lever.edits.iter().cloned();
    let plain = |words: String, edits| Case { words, edits, delay: 0, loss: Money::ZERO, chance: None };
    let largest = lever.named.first().and_then(|&it| Some((it.party()?, analysis.aliases.alias(it))));
    let without = |party| all().filter_map(|edit| edit.without(party, books)).collect();
    let yearly = |side, party| analysis.engine.outlook(side).yearly_with(party, books);
    Some(match (stress, impact) {
        (Stress::HalfTakeUp, _) if lever.kind.tunings.contains(&Tuning::HalfTakeUp) => {
            plain("Only half comes off".to_owned(), all().map(|it| it.scaled(Share::ALL.half())).collect())
        }
        (Stress::MonthLate, _) => {
            let edits = all().filter_map(|edit| edit.delayed(MONTH_DAYS, books)).collect();
            Case { delay: MONTH_DAYS, ..plain("It starts a month late".to_owned(), edits) }
        }
        (Stress::CustomerLeaves, Impact::Collects | Impact::Tightens) => {
            let ((customer, name), is_driven) = (largest?, impact == Impact::Tightens);
            let margin = analysis.engine.run_rate.gross_margin().filter(|_| is_driven).unwrap_or_default();
            let loss = currency.round(yearly(Side::Receivable, customer) * margin);
            let chance = is_driven.then_some(settings.customer_loss_chance);
            Case { loss, chance, ..plain(format!("{name} leaves"), without(customer)) }
        }
        (Stress::DiscountDropped, Impact::TakesDiscounts) => {
            largest.map(|(supplier, name)| plain(format!("{name} drops its discount"), without(supplier)))?
        }
        (Stress::DiscountDropped, Impact::Stretches) => {
            let (supplier, name) = largest?;
            let own = lever.entries().filter(|it| it.subject.party() == Some(supplier)).map(|it| it.amount);
            let billed = if lever.is_timing() { own.sum() } else { yearly(Side::Payable, supplier) };
            let words =
                format!("{name} drops a discount of {}", words::percent(settings.supplier_discount.to_f64()));
            let loss = currency.round(billed * settings.supplier_discount);
            let chance = settings.supplier_reaction_chance;
            Case { loss, chance: Some(chance), ..plain(words, all().collect()) }
        }
        (Stress::DemandJumps, Impact::CutsStock) => {
            let rebought =
                Action::Buy { cost: lever.exposure, days: MONTH_DAYS }.starting(lever.start + MONTH_DAYS);
            let words = format!("Demand jumps by {}", words::percent(settings.demand_jump.to_f64()));
            Case {
                loss: currency.round(lever.exposure * settings.rush_premium),
                ..plain(words, all().chain([rebought]).collect())
            }
        }
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use wco_ledger::Currency;

    use super::*;

    #[test]
    fn a_stress_may_take_all_of_a_gain_or_double_a_cost() {
        for (planned, stressed, percent, expected) in [
            (100, 0, 100, true),
            (100, -1, 100, false),
            (100, -9_900, 1, true),
            (100, -9_901, 1, false),
            (-100, -200, 100, true),
            (-100, -201, 100, false),
        ] {
            let [planned, stressed] = [planned, stressed].map(|it| Currency::USD.round(it.into()));
            assert_eq!(
                survives(planned, stressed, Share::percent(percent)),
                expected,
                "{planned} to {stressed}"
            );
        }
    }
}
