//! The forecast's flows with their sources, in the form in which a run keeps them.

use wco_ledger::{Category, Currency, Ledger, Line, Origin, Side};
use wco_report::{ExpectedFlows, FlowOrigin};

use crate::{Engine, Expected, Flow, volume};

impl Engine {
    /// Every open document, and whatever else moves cash. Together they add up to the forecast.
    pub fn expected_flows(&self) -> Vec<ExpectedFlows> {
        let mut all = Vec::new();
        for side in Side::BOTH {
            if let Some(ledger) = self.books.ledger(side) {
                all.extend(
                    self.outlook(side)
                        .open
                        .iter()
                        .map(|expected| self.document_flows(side, ledger, expected)),
                );
            }
            for (at, flows) in &self.outlook(side).orders {
                let order = &self.books.orders[*at];
                let origin = FlowOrigin {
                    number: Some(order.number.clone()),
                    entity: order.entity.clone(),
                    open: Some(order.open),
                    ..self.origin(order.origin, order.currency)
                };
                all.push(self.record(
                    Line::future(side),
                    &order.party,
                    Some(origin),
                    "open order".into(),
                    flows,
                ));
            }
            let name = format!("Estimated {}", volume::noun(side));
            all.push(self.record(
                Line::future(side),
                &name,
                None,
                "estimate".into(),
                &self.estimated_flows(side),
            ));
        }
        for (item, flows) in self.books.schedule.iter().zip(&self.scheduled) {
            let origin =
                FlowOrigin { account: item.account.clone(), ..self.origin(item.origin, item.currency) };
            let record = self.record(Line::Scheduled, &item.name, Some(origin), "schedule".into(), flows);
            all.push(ExpectedFlows { category: item.category.clone(), ..record });
        }
        for remittance in &self.tax {
            let record = self.record(
                Line::Scheduled,
                &remittance.name,
                None,
                "the tax calendar".into(),
                &[remittance.flow],
            );
            all.push(ExpectedFlows { category: Some(Category::Tax.text().to_owned()), ..record });
        }
        all
    }

    pub(crate) fn estimated_flows(&self, side: Side) -> Vec<Flow> {
        let days = self.outlook(side).estimate.0.iter().enumerate().filter(|(_, amount)| !amount.is_zero());
        days.map(|(day, &amount)| Flow { date: self.horizon.date(day), amount }).collect()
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
        let (party, why) = (
            ledger.parties.name(document.party),
            self.outlook(side).why(document, expected.basis)
                + if expected.is_supposed { ", then changed by the scenario" } else { "" },
        );
        let record = self.record(Line::open(side), party, Some(origin), why, &expected.flows);
        ExpectedFlows { expected_on: expected.expected_on(&self.horizon), ..record }
    }

    fn origin(&self, origin: Origin, currency: Currency) -> FlowOrigin {
        let file = self.books.file(origin).to_owned();
        FlowOrigin {
            file,
            line: origin.line,
            currency,
            number: None,
            entity: None,
            account: None,
            due: None,
            open: None,
        }
    }

    fn record(
        &self,
        line: Line,
        name: &str,
        origin: Option<FlowOrigin>,
        basis: String,
        flows: &[Flow],
    ) -> ExpectedFlows {
        let within = flows.iter().filter(|flow| self.horizon.day(flow.date).is_some());
        let flows = within.map(|flow| (flow.date, flow.amount)).collect();
        ExpectedFlows { line, name: name.to_owned(), origin, basis, expected_on: None, category: None, flows }
    }
}
