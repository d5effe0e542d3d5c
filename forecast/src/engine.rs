//! The base forecast: every expected flow, summed by line and day.

use std::sync::Arc;

use wco_ledger::{Books, Finding, FindingCode, Line, Money, Side};

use crate::{Daily, Flow, Horizon, Outlook, Plan, RunRate, YEAR_DAYS, bands, schedule, tax};

#[derive(Debug)]
pub struct Engine {
    pub books: Arc<Books>,
    pub horizon: Horizon,
    pub run_rate: RunRate,
    /// Receivables, then payables.
    outlooks: [Arc<Outlook>; 2],
    /// Each estimate as its streams would time it. A change is priced as its difference from this, which
    /// is then added to the forecast, however that was timed.
    pub(crate) by_streams: [Daily; 2],
    /// In the order of the books' schedule.
    pub(crate) scheduled: Vec<Vec<Flow>>,
    pub(crate) tax: Vec<tax::Remittance>,
    lines: [Daily; Line::ALL.len()],
}

impl Engine {
    #[tracing::instrument(skip_all)]
    pub fn new(books: Arc<Books>, receivables: Arc<Outlook>, payables: Arc<Outlook>) -> Engine {
        let horizon = Horizon::of(&books);
        let outlooks = [receivables, payables];
        let calendar = &books.settings.calendar;
        let scheduled: Vec<_> =
            books.schedule.iter().map(|item| schedule::flows(item, &horizon, calendar)).collect();

        let mut lines = Line::ALL.map(|_| Daily::ZERO);
        lines[Line::Scheduled as usize].add_flows(&horizon, scheduled.iter().flatten());
        let tax = tax::remittances(&books, &horizon, outlooks.each_ref().map(Arc::as_ref));
        lines[Line::Scheduled as usize].add_flows(&horizon, tax.iter().map(|it| &it.flow));
        for outlook in &outlooks {
            let open = outlook.open.iter().flat_map(|expected| &expected.flows);
            lines[Line::open(outlook.side) as usize].add_flows(&horizon, open);
            let future = &mut lines[Line::future(outlook.side) as usize];
            future.add_flows(&horizon, outlook.orders.iter().flat_map(|(_, flows)| flows));
            *future += &outlook.estimate;
        }
        let by_streams =
            outlooks.each_ref().map(|it| it.estimated_cash(&books, &it.volume.estimate, &it.streams));
        Engine { run_rate: RunRate::of(&books), books, horizon, outlooks, by_streams, scheduled, tax, lines }
    }

    pub fn outlook(&self, side: Side) -> &Outlook {
        &self.outlooks[side as usize]
    }

    pub fn line(&self, line: Line) -> &Daily {
        &self.lines[line as usize]
    }

    /// All lines together.
    pub fn net(&self) -> Daily {
        let mut net = Daily::ZERO;
        self.lines.iter().for_each(|line| net += line);
        net
    }

    /// Each day's closing cash after these flows; empty without accounts.
    pub(crate) fn balances(&self, net: &Daily) -> Vec<Money> {
        self.books.opening_cash().map(|opening| net.balances(opening)).unwrap_or_default()
    }

    /// How far each day's P10 close is under the expected one.
    pub fn distance_to_p10(&self) -> Vec<Money> {
        bands::distance_to_p10(self)
    }

    /// The cost of capital on an amount times the days that it is held: 36,500 at 8% is 8.
    pub fn interest(&self, cash_days: f64) -> Money {
        let yearly = cash_days * self.books.settings.cost_of_capital.to_f64();
        self.books.currency().round_f64(yearly / f64::from(YEAR_DAYS))
    }

    /// The base forecast, ready to have changes applied.
    pub fn plan(&self) -> Plan<'_> {
        Plan::new(self)
    }

    pub fn findings(&self) -> Vec<Finding> {
        let books = &self.books;
        let mut findings: Vec<_> = self.outlooks.iter().flat_map(|outlook| outlook.findings(books)).collect();
        if books.schedule.is_empty() && books.opening_cash().is_some() {
            let message = "The forecast holds no payroll, rent, tax or debt service, so it probably overstates cash. \
                           List them in schedule.csv.";
            findings.push(Finding::warning(FindingCode::NoSchedule, message));
        }
        findings.extend(tax::finding(books));
        findings
    }
}
