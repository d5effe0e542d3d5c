//! Covenants, tested today and in each week, on the user's own EBITDA and fixed charges.

use rust_decimal::Decimal;
use wco_ledger::{Books, Finding, FindingCode, Money};
use wco_report::{Breach, Covenant, CovenantTest, LiquidityWeek};

pub(super) fn tests(books: &Books, weeks: &[LiquidityWeek]) -> Vec<CovenantTest> {
    let terms = &books.settings.covenants;
    let currency = books.currency();
    let facility = books.settings.facility.as_ref();
    let (drawn, rate) =
        facility.map_or((Money::ZERO, Decimal::ZERO), |it| (it.drawn, it.interest_rate.decimal()));
    // `measure` gives the week's figure, and the money by which it misses the limit.
    let test = |covenant, limit, measure: &dyn Fn(&LiquidityWeek) -> (Option<Decimal>, Decimal)| {
        let measured: Vec<_> =
            weeks.iter().map(measure).map(|(value, short)| (value, currency.round(short))).collect();
        let first = measured.iter().position(|(_, short)| short.is_positive());
        CovenantTest {
            covenant,
            limit,
            values: measured
                .iter()
                .map(|(value, _)| value.map(|it| it.round_dp(currency.decimals().max(2))))
                .collect(),
            headroom: -measured.iter().map(|&(_, short)| short).max().unwrap_or_default(),
            breach: first.map(|week| Breach { week, end: weeks[week].end, size: measured[week].1 }),
        }
    };
    let liquidity = terms.minimum_liquidity.map(|least| {
        test(Covenant::MinimumLiquidity, least, &|week| {
            let lowest = (week.lowest_cash + week.availability).decimal();
            (Some(lowest), least - lowest)
        })
    });
    let leverage = terms.maximum_leverage.zip(terms.ebitda).map(|(most, ebitda)| {
        test(Covenant::Leverage, most, &|week| {
            let cash = if terms.net_of_cash { week.cash } else { Money::ZERO };
            let debt = terms.other_debt + (week.drawn - cash).decimal();
            (
                debt.checked_div(ebitda).filter(|_| ebitda > Decimal::ZERO),
                debt - most * ebitda.max(Decimal::ZERO),
            )
        })
    });
    let cover = terms.minimum_fixed_charge_cover.zip(terms.ebitda).zip(terms.fixed_charges).map(
        |((least, ebitda), charges)| {
            test(Covenant::FixedChargeCover, least, &|week| {
                let earned = ebitda - terms.deductions;
                let charges = charges + (week.drawn - drawn).max(Money::ZERO) * rate;
                (earned.checked_div(charges), least * charges - earned)
            })
        },
    );
    [liquidity, leverage, cover].into_iter().flatten().collect()
}

pub(super) fn untested(books: &Books) -> Option<Finding> {
    let terms = &books.settings.covenants;
    let message = "The covenants are not tested. That needs bank balances and, with a facility, its borrowing base. \
                   Supply the tables that are missing.";
    let any = terms.minimum_liquidity.or(terms.maximum_leverage).or(terms.minimum_fixed_charge_cover);
    any.map(|_| Finding::warning(FindingCode::CovenantsUntested, message))
}
