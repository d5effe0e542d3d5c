//! The forecast's flows with their sources, in the form in which a run keeps them.

use wco_ledger::{Category, Currency, Id, Ledger, Line, Origin, Recurrence, Side, words};
use wco_report::{ExpectedFlows, FlowList, FlowOrigin, ItemSource};

use crate::projection::Projection;
use crate::schedule::Place;
use crate::{DAYS, Engine, Expected, Flow, volume};

struct Records<'a> {
    engine: &'a Engine,
    /// Each side's open documents, and then its orders and estimate. The schedule follows the last side's.
    sides: [(Side, usize, Vec<ExpectedFlows>); 2],
}

impl FlowList for Records<'_> {
    fn count(&self) -> usize {
        self.sides.iter().map(|(_, documents, others)| documents + others.len()).sum()
    }

    fn record(&self, mut at: usize) -> Option<ExpectedFlows> {
        for &(side, documents, ref others) in &self.sides {
            if at < documents {
                let expected = self.engine.projection.trade[side].documents.at(at)?;
                return Some(self.engine.document_flows(side, self.engine.books.ledger(side)?, expected));
            }
            if let Some(record) = others.get(at - documents) {
                return Some(record.clone());
            }
            at -= documents + others.len();
        }
        None
    }
}

impl Engine {
    /// Every open document, and whatever else moves cash. Together they add up to the forecast.
    pub fn flow_list(&self) -> impl FlowList {
        let mut sides = Side::BOTH.map(|side| (side, self.outlook(side).open.len(), self.future_flows(side)));
        sides[1].2.extend(self.scheduled_flows());
        Records { engine: self, sides }
    }

    pub fn expected_flows(&self) -> Vec<ExpectedFlows> {
        self.flow_list().all()
    }

    /// Each order's, and then the estimate's.
    pub(crate) fn future_flows(&self, side: Side) -> Vec<ExpectedFlows> {
        let line = Line::future(side);
        let orders = self.projection.trade[side].orders.all.iter().map(|expected| {
            let order = &self.books.orders[expected.order.index()];
            let origin = FlowOrigin {
                number: Some(order.number.clone()),
                entity: order.entity.clone(),
                open: Some(order.open),
                ..self.origin(order.origin, order.currency)
            };
            ExpectedFlows {
                origin: Some(origin),
                ..self.record(line, &order.party, "open order", &expected.flows)
            }
        });
        let days = self.projection.estimated(side, DAYS).daily().0.into_iter().enumerate();
        let estimate: Vec<_> = days
            .filter(|(_, it)| !it.is_zero())
            .map(|(day, amount)| Flow { date: self.horizon.date(day), amount })
            .collect();
        let name = format!("Estimated {}", volume::noun(side));
        orders.chain([self.record(line, &name, "estimate", &estimate)]).collect()
    }

    /// The schedule, manual lines, tax returns and the facility's interest.
    pub(crate) fn scheduled_flows(&self) -> Vec<ExpectedFlows> {
        self.scheduled_flows_of(&self.projection)
    }

    pub(crate) fn scheduled_flows_of(&self, projection: &Projection) -> Vec<ExpectedFlows> {
        let books = &self.books;
        let inputs = &projection.inputs;
        let record = |name: &str, basis, category: Option<&str>, flows: &[Flow]| ExpectedFlows {
            category: category.map(str::to_owned),
            ..self.record(Line::Scheduled, name, basis, flows)
        };
        let items =
            self.evidence().items.iter().filter(|it| it.source == ItemSource::File || it.is_forecast());
        let schedule = items.map(|item| {
            let basis = match (item.source, &item.recurrence) {
                (ItemSource::File | ItemSource::Entered, _) => "schedule",
                (_, Recurrence::Spread) => ExpectedFlows::SPREAD,
                (ItemSource::Bank | ItemSource::ProfitAndLoss, _) => "its calendar at the bank",
            };
            let origin = |it: &Place| FlowOrigin {
                account: it.account.clone(),
                ..self.origin(it.origin, it.currency)
            };
            ExpectedFlows {
                origin: item.place.as_ref().map(origin),
                ..record(&item.name, basis, item.category.as_deref(), &item.flows)
            }
        });
        let manual = projection.manual_lines.iter().map(|(line, date)| ExpectedFlows {
            origin: Some(place(&line.source, line.line, books.currency())),
            ..record(
                &line.name,
                "schedule",
                line.category.as_deref(),
                &[Flow { date: *date, amount: line.amount }],
            )
        });
        let tax = projection.tax(DAYS).into_iter();
        let tax =
            tax.map(|it| record(&it.name(books), "the tax calendar", Some(Category::Tax.text()), &[it.flow]));
        let interest =
            books.settings.facility.iter().filter(|_| !inputs.interest.is_empty()).map(|facility| {
                let rate = words::percent(facility.interest_rate.to_f64());
                let basis =
                    format!("{rate} a year on the {} drawn", words::money(facility.drawn, books.currency()));
                ExpectedFlows {
                    basis,
                    ..record(
                        "Interest on the facility",
                        "",
                        Some(Category::FacilityInterest.text()),
                        &inputs.interest,
                    )
                }
            });
        schedule.chain(manual).chain(tax).chain(interest).collect()
    }

    pub(crate) fn document_flows(&self, side: Side, ledger: &Ledger, expected: &Expected) -> ExpectedFlows {
        let document = ledger.document(expected.document);
        let origin = FlowOrigin {
            number: Some(document.number.to_string()),
            entity: document.entity.map(|entity| ledger.entities.name(entity).to_owned()),
            due: Some(document.due),
            open: Some(document.open),
            ..self.origin(document.origin, document.currency)
        };
        let basis = self.outlook(side).why(document, expected.basis)
            + if expected.is_changed { ", then changed by the scenario" } else { "" };
        ExpectedFlows {
            origin: Some(origin),
            basis,
            expected_on: expected.day().filter(|&date| date <= self.horizon.last()),
            ..self.record(Line::open(side), ledger.parties.name(document.party), "", &expected.flows)
        }
    }

    fn origin(&self, origin: Origin, currency: Currency) -> FlowOrigin {
        place(self.books.file(origin), origin.line, currency)
    }

    fn record(&self, line: Line, name: &str, basis: &str, flows: &[Flow]) -> ExpectedFlows {
        let within = flows.iter().filter(|flow| self.horizon.day(flow.date).is_some());
        ExpectedFlows {
            line,
            name: name.to_owned(),
            origin: None,
            basis: basis.to_owned(),
            expected_on: None,
            category: None,
            flows: within.map(|flow| (flow.date, flow.amount)).collect(),
        }
    }
}

fn place(file: &str, line: u32, currency: Currency) -> FlowOrigin {
    let file = file.to_owned();
    FlowOrigin { file, line, currency, number: None, entity: None, account: None, due: None, open: None }
}
