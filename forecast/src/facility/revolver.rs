//! Draws, repayments and the interest that they change, a week at a time. The workbook's formulas are the same arithmetic.

use wco_ledger::{Books, Date, Facility, Finding, FindingCode, Money};
use wco_report::{Certificate, FacilityTerms, Forecast, LiquidityWeek};

use super::base::Base;
use super::interest::accrued;

/// Today, and then each week's end.
pub(super) fn weeks(
    books: &Books,
    forecast: &Forecast,
    base: Option<&Base<'_>>,
) -> Option<(Option<FacilityTerms>, Vec<LiquidityWeek>)> {
    let terms = base.map(|base| terms(base.facility));
    let certify =
        |day: Date| base.map_or(Some(None), |base| base.on(day).map(|(certificate, _)| Some(certificate)));
    let ceiling = |it: Option<Certificate>| {
        it.zip(terms).map_or(Money::ZERO, |(it, terms)| it.borrowing_base.min(terms.limit))
    };
    let cash = forecast.opening_cash?;
    let certificate = certify(books.as_of)?;
    let rules = terms.unwrap_or_default();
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
        let certificate = certify(week.end)?;
        let dip = week.closing_cash? - week.lowest_cash?;
        let charge =
            |drawn: Money, days| accrued(books, drawn - rules.scheduled_balance, rules.interest_rate, days);
        // The old month is paid for to its last day, on the balance before this week's draw.
        let (interest, carried, days) = match week.has_first_of_month() {
            true => {
                (last.accrued + charge(last.drawn, week.days() - week.end.day()), Money::ZERO, week.end.day())
            }
            false => (Money::ZERO, last.accrued, week.days()),
        };
        let cash = last.cash + week.net - interest;
        let ceiling = ceiling(certificate);
        let kept = if rules.sweep { Money::ZERO } else { rules.drawn.min(ceiling) };
        let need = forecast.minimum_cash - (cash - dip);
        let draw =
            need.min((ceiling - last.drawn).max(Money::ZERO)).max(-(last.drawn - kept).max(Money::ZERO));
        let drawn = last.drawn + draw;
        let cash = cash + draw;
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

/// The forecast pays the interest on what is drawn today, so only a change in the balance is charged here.
fn terms(facility: &Facility) -> FacilityTerms {
    FacilityTerms {
        limit: facility.limit,
        drawn: facility.drawn,
        receivables_advance: facility.receivables_advance.decimal(),
        inventory_advance: facility.inventory_advance.decimal(),
        interest_rate: facility.interest_rate.decimal(),
        scheduled_balance: facility.drawn,
        accrued: Money::ZERO,
        sweep: facility.sweep,
    }
}

/// With nothing drawn today, only the draws show that the rate is missing.
pub(super) fn interest_finding(books: &Books, weeks: &[LiquidityWeek]) -> Option<Finding> {
    let facility = books.settings.facility.as_ref().filter(|it| it.interest_rate.decimal().is_zero())?;
    let is_told = facility.drawn.is_positive() && !facility.interest_scheduled;
    let message = "No interest is charged on draws on the facility. Give its interest rate in the settings.";
    (!is_told && weeks.iter().any(|it| it.draw.is_positive()))
        .then(|| Finding::info(FindingCode::NoInterestRate, message))
}
