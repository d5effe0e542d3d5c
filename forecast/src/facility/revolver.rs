//! Draws, repayments and interest, a week at a time. The workbook's formulas are the same arithmetic.

use rust_decimal::Decimal;
use wco_ledger::{Books, Date, Facility, Finding, FindingCode, Money};
use wco_report::{Certificate, FacilityTerms, Forecast, LiquidityWeek};

use super::base::Base;

/// Today, and then each week's end.
pub(super) fn weeks(
    books: &Books,
    forecast: &Forecast,
    base: Option<&Base<'_>>,
) -> Option<(Option<FacilityTerms>, Vec<LiquidityWeek>)> {
    let terms = base.map(|base| terms(books, base.facility));
    let certify =
        |day: Date| base.map_or(Some(None), |base| base.on(day).map(|(certificate, _)| Some(certificate)));
    let ceiling = |it: Option<Certificate>| {
        it.zip(terms).map_or(Money::ZERO, |(it, terms)| it.borrowing_base.min(terms.limit))
    };
    let (cash, certificate, rules) =
        (forecast.opening_cash?, certify(books.as_of)?, terms.unwrap_or_default());
    let availability = ceiling(certificate) - rules.drawn;
    let mut last = LiquidityWeek {
        end: books.as_of,
        certificate,
        interest: Money::ZERO,
        accrued: rules.accrued,
        draw: Money::ZERO,
        drawn: rules.drawn,
        cash,
        lowest_cash: cash,
        availability,
        liquidity: cash + availability,
    };
    let mut weeks = vec![last];
    for week in &forecast.weeks {
        let (certificate, dip) = (certify(week.end)?, week.closing_cash? - week.lowest_cash?);
        let charge = |drawn: Money, days| {
            interest_on(books, drawn - rules.scheduled_balance, rules.interest_rate, days)
        };
        // The old month is paid for to its last day, on the balance before this week's draw.
        let (interest, carried, days) = match week.has_first_of_month() {
            true => (last.accrued + charge(last.drawn, 7 - week.end.day()), Money::ZERO, week.end.day()),
            false => (Money::ZERO, last.accrued, 7),
        };
        let (cash, ceiling) = (last.cash + week.net - interest, ceiling(certificate));
        let kept = if rules.sweep { Money::ZERO } else { rules.drawn.min(ceiling) };
        let need = forecast.minimum_cash - (cash - dip);
        let draw =
            need.min((ceiling - last.drawn).max(Money::ZERO)).max(-(last.drawn - kept).max(Money::ZERO));
        let (drawn, cash) = (last.drawn + draw, cash + draw);
        last = LiquidityWeek {
            end: week.end,
            certificate,
            interest: -interest,
            accrued: carried + charge(drawn, days),
            draw,
            drawn,
            cash,
            lowest_cash: cash - dip,
            availability: ceiling - drawn,
            liquidity: cash + ceiling - drawn,
        };
        weeks.push(last);
    }
    Some((terms, weeks))
}

fn terms(books: &Books, facility: &Facility) -> FacilityTerms {
    let scheduled_balance = if facility.interest_scheduled { facility.drawn } else { Money::ZERO };
    let interest_rate = facility.interest_rate.decimal();
    FacilityTerms {
        limit: facility.limit,
        drawn: facility.drawn,
        receivables_advance: facility.receivables_advance.decimal(),
        inventory_advance: facility.inventory_advance.decimal(),
        interest_rate,
        scheduled_balance,
        accrued: interest_on(books, facility.drawn - scheduled_balance, interest_rate, books.as_of.day()),
        sweep: facility.sweep,
    }
}

/// Balance × yearly rate × days ÷ 360: 36,000 at 10% for 7 days is 70.
fn interest_on(books: &Books, balance: Money, rate: Decimal, days: i32) -> Money {
    books.currency().round(balance * rate * Decimal::from(days) / Decimal::from(360))
}

pub(super) fn interest_finding(books: &Books, weeks: &[LiquidityWeek]) -> Option<Finding> {
    let facility = books.settings.facility.as_ref()?;
    if facility.interest_rate.decimal().is_zero() {
        let message =
            "No interest is charged on draws on the facility. Set `interest_rate` under [facility].";
        return weeks
            .iter()
            .any(|it| it.draw.is_positive())
            .then(|| Finding::info(FindingCode::NoInterestRate, message));
    }
    let is_its_interest = |name: String| {
        name.contains("interest") && ["revolver", "facility", "abl"].iter().any(|it| name.contains(it))
    };
    let item = books
        .schedule
        .iter()
        .find(|it| !facility.interest_scheduled && is_its_interest(it.name.to_lowercase()))?;
    let message = format!(
        "The facility's interest is worked out from its rate, and perhaps paid again by {} ({}). Remove that row, or set \
         `interest_scheduled = true` under [facility].",
        item.name,
        books.place(item.origin)
    );
    Some(Finding::warning(FindingCode::InterestPaidTwice, message))
}
