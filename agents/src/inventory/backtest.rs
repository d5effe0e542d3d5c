//! How the reorder points would have served, had they been set on past dates.

use rayon::prelude::*;
use rust_decimal::prelude::ToPrimitive;
use wco_ledger::{Books, Date, Finding, FindingCode, Item, Stock, words};
use wco_report::{Service, StockBacktest};

use super::demand::Demand;
use super::history::{History, Known};
use super::periods::{Grid, YEAR_DAYS};
use super::policy::{Multipliers, Outlook, Policy, whole};
use super::replay;
use super::series::Series;

/// Enough for a year to have one in each month.
const MOST_DATES: i32 = 13;
/// Of more items than this, an even sample is judged.
const MOST_ITEMS: usize = 5_000;
/// The usage that the first date must have behind it.
const LEAST_DAYS: i32 = 90;

/// One item's reorder points on a past date.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct PastPoints {
    pub ours: f64,
    textbook: f64,
    /// A month's usage at cost.
    value: f64,
}

struct LeadTime {
    points: PastPoints,
    used: f64,
    unit_cost: f64,
}

/// The finding says what to supply if no past reorder point can be judged.
#[tracing::instrument(name = "inventory.backtest", skip_all)]
pub fn backtest(books: &Books) -> Result<StockBacktest, Finding> {
    let lacking = |need: &str| {
        Finding::info(
            FindingCode::NoStockBacktest,
            format!("Reorder points cannot be replayed. Supply {need}."),
        )
    };
    let stock = books.stock.as_ref().ok_or_else(|| lacking("the inventory and its usage"))?;
    let history = History::of(stock);
    let known = history.on(books.as_of);
    let (_, last) = known.span.ok_or_else(|| lacking("the usage, with each item's past use"))?;
    // Time after the file ends would read as lead times without demand, which any reorder point covers.
    let ends = match known.grid {
        Some(Grid::Months { .. }) => last.month().last_day().min(books.as_of),
        _ => last,
    };
    let now = history.on(ends);
    let target = books.settings.service_level.to_f64();
    let items = replay::replayable(stock, now);
    let lead = median_lead(&items).ok_or_else(|| lacking("lead times for the items in use"))?;
    let sample: Vec<_> = items.iter().copied().step_by(items.len().div_ceil(MOST_ITEMS)).collect();
    let outcomes: Vec<_> = sample.par_iter().map(|&(at, _)| Series::of(at, now)).collect();
    // Totals show only whole periods. A part of one, rounded up, would count a miss that never happened.
    let measurable = |(&(at, item), series): (&(usize, &Item), &Option<Series>)| {
        let days = item.lead_time_days.zip(series.as_ref()).map(|(days, it)| it.measurable(days.into()));
        (at, Item { lead_time_days: days.and_then(|it| it.try_into().ok()), ..item.clone() })
    };
    let sample: Vec<_> = sample.iter().zip(&outcomes).map(measurable).collect();
    let sample: Vec<_> = sample.iter().map(|(at, item)| (*at, item)).collect();
    let lead = median_lead(&sample).unwrap_or(lead);

    let mut dates = Vec::new();
    let mut ours = Tally::default();
    let mut textbook = Tally::default();
    for date in past_dates(now, lead) {
        let points = points_on(stock, &sample, history.on(date), target);
        let judged = sample.iter().zip(points).zip(&outcomes).filter_map(|((&(_, item), points), series)| {
            let used = series.as_ref()?.used_after(date, item.lead_time_days?.into())?;
            Some(LeadTime { points: points?, used, unit_cost: item.unit_cost.to_f64()?.max(0.0) })
        });
        let before = ours.lead_times;
        for lead_time in judged {
            ours.add(lead_time.points.ours, &lead_time);
            textbook.add(lead_time.points.textbook, &lead_time);
        }
        dates.extend((ours.lead_times > before).then_some(date));
    }
    if dates.is_empty() {
        let days = words::count((LEAST_DAYS + lead) as usize, "day");
        return Err(lacking(&format!("more than {days} of usage")));
    }
    let service = |tally: &Tally| tally.service(books, dates.len());
    let lead_times = ours.lead_times;
    let ours = service(&ours);
    let textbook = service(&textbook);
    Ok(StockBacktest { target, dates, items: sample.len(), lead_times, ours, textbook })
}

/// None for an item not yet used, since the stock list states today's demand and not that day's.
pub(super) fn points_on(
    stock: &Stock,
    items: &[(usize, &Item)],
    known: Known,
    service_level: f64,
) -> Vec<Option<PastPoints>> {
    let lesson = replay::lesson(stock, known, service_level);
    let multipliers = Multipliers::at(service_level, lesson.as_ref());
    let points = |&(at, item): &(usize, &Item)| {
        let item = &Item { monthly_demand: None, monthly_demand_sd: None, ..item.clone() };
        let plain = Demand::of(item, at, known).filter(|_| !known.rows(at).is_empty())?;
        Some(PastPoints {
            ours: Outlook::of(item, at, known, lesson.as_ref()).policy(item, &multipliers)?.reorder_point,
            textbook: Policy::of(item, plain, multipliers.textbook)?.reorder_point,
            value: plain.monthly * item.unit_cost.to_f64()?.max(0.0),
        })
    };
    items.par_iter().map(points).collect()
}

/// In days.
fn median_lead(items: &[(usize, &Item)]) -> Option<i32> {
    let mut leads: Vec<_> = items.iter().filter_map(|(_, item)| item.lead_time_days).collect();
    leads.sort_unstable();
    leads.get(leads.len() / 2).map(|&days| days.into())
}

/// The oldest first, spread over the later half of the history and at most a year. They end periods if the
/// rows are totals, and else fall on each weekday in turn.
fn past_dates(now: Known, lead: i32) -> Vec<Date> {
    let grid = now.grid.unwrap_or(Grid::Days { end: now.as_of, days: 1 });
    let latest = (lead + grid.days() - 1) / grid.days();
    let oldest = ((now.days() + lead) / 2).min(now.days() - LEAST_DAYS).min(lead + YEAR_DAYS) / grid.days();
    let step = (oldest - latest).max(0) / MOST_DATES + 1;
    let step = step + i32::from(now.grid.is_none() && step % 7 == 0);
    let mut dates: Vec<_> = (latest..=oldest).step_by(step as usize).map(|ago| grid.last_day(ago)).collect();
    dates.reverse();
    dates
}

#[derive(Default)]
struct Tally {
    lead_times: usize,
    covered: usize,
    value: f64,
    value_covered: f64,
    left: f64,
}

impl Tally {
    fn add(&mut self, reorder_point: f64, lead_time: &LeadTime) {
        self.lead_times += 1;
        self.value += lead_time.points.value;
        if reorder_point >= whole(lead_time.used) {
            self.covered += 1;
            self.value_covered += lead_time.points.value;
            self.left += (reorder_point - lead_time.used) * lead_time.unit_cost;
        }
    }

    fn service(&self, books: &Books, dates: usize) -> Service {
        let achieved = self.covered as f64 / self.lead_times as f64;
        let by_value = if self.value > 0.0 { self.value_covered / self.value } else { achieved };
        Service {
            achieved: words::round(achieved, 4),
            by_value: words::round(by_value, 4),
            stock_left: books.currency().round_f64(self.left / dates as f64),
        }
    }
}
