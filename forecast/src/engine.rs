//! The forecast: the projection with the company's overrides and any scenario.

use std::sync::Arc;

use enum_map::{EnumMap, enum_map};
use wco_ledger::{Action, Books, DocumentId, Edit, Finding, FindingCode, Line, Money, Side, words};
use wco_report::Reconciliation;

use crate::projection::Projection;
use crate::spread::Spread;
use crate::{
    Daily, Evidence, Expected, Horizon, Outlook, Plan, Price, RunRate, YEAR_DAYS, bands, facility, tax,
};

#[derive(Debug)]
pub struct Engine {
    pub books: Arc<Books>,
    pub horizon: Horizon,
    pub run_rate: RunRate,
    pub(crate) projection: Projection,
    pub(crate) before_scenario: Projection,
    pub(crate) reconciliation: Reconciliation,
    /// A scenario does not change them.
    pub(crate) spreads: EnumMap<Side, Spread>,
    lines: EnumMap<Line, Daily>,
}

/// What comes of some edits that happen to the company, on top of the books' own scenario.
pub struct Outcome {
    /// All flows in the 13 weeks.
    pub net: Money,
    /// Empty without accounts.
    pub daily_cash: Vec<Money>,
    /// Of the scenario and the edits together, at today's volume of business.
    pub lasting: Price,
}

impl Engine {
    pub fn of(books: Arc<Books>) -> Engine {
        let evidence = Evidence::of(&books);
        let outlook = |side| Arc::new(Outlook::of(&books, &evidence, side));
        let (receivables, payables) = rayon::join(|| outlook(Side::Receivable), || outlook(Side::Payable));
        Engine::new(books, receivables, payables)
    }

    #[tracing::instrument(skip_all)]
    pub fn new(books: Arc<Books>, receivables: Arc<Outlook>, payables: Arc<Outlook>) -> Engine {
        let outlooks =
            enum_map! { Side::Receivable => receivables.clone(), Side::Payable => payables.clone() };
        let before_scenario = Projection::of(books.clone(), outlooks).with(&books.edits);
        let projection = before_scenario.with(&books.scenario_edits());
        let mut engine = Engine {
            reconciliation: Reconciliation::default(),
            horizon: projection.inputs.horizon.clone(),
            run_rate: projection.inputs.run_rate,
            lines: projection.lines(),
            spreads: enum_map! { side => projection.inputs.outlooks[side].spread_with(&before_scenario.trade[side].documents, &books) },
            books,
            projection,
            before_scenario,
        };
        engine.reconciliation = engine.reconcile();
        engine
    }

    pub fn evidence(&self) -> &Evidence {
        &self.outlook(Side::Receivable).evidence
    }

    pub fn outlook(&self, side: Side) -> &Outlook {
        &self.projection.inputs.outlooks[side]
    }

    /// In the order of the documents' ids.
    pub fn open(&self, side: Side) -> impl Iterator<Item = &Expected> + Clone {
        self.projection.trade[side].documents.all()
    }

    pub fn expected(&self, side: Side, document: DocumentId) -> Option<&Expected> {
        self.projection.trade[side].documents.get(document)
    }

    /// A mean day's future invoicing, tax included.
    pub fn daily_volume(&self, side: Side) -> f64 {
        self.projection.trade[side].business.invoiced.thereafter
    }

    pub fn line(&self, line: Line) -> &Daily {
        &self.lines[line]
    }

    /// Each day's closing cash; empty without accounts.
    pub fn balances(&self) -> Vec<Money> {
        self.projection.balances()
    }

    /// How far each day's P10 close is under the expected one.
    pub fn distance_to_p10(&self) -> Vec<Money> {
        bands::distance_to_p10(self)
    }

    /// The forecast, ready to have levers applied.
    pub fn plan(&self) -> Plan<'_> {
        Plan::of(self)
    }

    pub fn outcome(&self, edits: &[Edit]) -> Outcome {
        let projection = self.projection.in_total_with(edits);
        let scenario = self.books.scenario_edits();
        let is_lasting = |edit: &&Edit| match edit.action {
            Action::Business { .. } | Action::Documents { .. } => edit.lasting_side().is_some(),
            Action::Buy { .. } => true,
            Action::Orders { .. }
            | Action::Volume { .. }
            | Action::PayBill { .. }
            | Action::Sell { .. }
            | Action::Line(_)
            | Action::MovePayment { .. } => false,
        };
        let at_same_volume = self.before_scenario.with(scenario.iter().chain(edits).filter(is_lasting));
        Outcome {
            net: projection.daily().total(),
            daily_cash: projection.balances(),
            lasting: at_same_volume.price_over(&self.before_scenario),
        }
    }

    pub fn findings(&self) -> Vec<Finding> {
        let books = &self.books;
        let mut findings: Vec<_> =
            Side::BOTH.into_iter().flat_map(|side| self.ledger_findings(side)).collect();
        findings.extend(self.evidence().findings(books));
        findings.extend(self.reconciliation.unexplained.map(|gap| {
            let message = format!(
                "The forecast has {} {} cash than the profit and loss and the bank explain, and its band is wider for that. \
                 See the reconciliation, and check the schedule.",
                words::money(gap.abs(), books.currency()),
                if gap.is_positive() { "more" } else { "less" }
            );
            Finding::warning(FindingCode::ForecastUnexplained, message)
        }));
        findings.extend(crate::overrides::without_effect(self));
        findings.extend(tax::finding(books, self.evidence()));
        findings.extend(facility::interest_finding(books, &self.evidence().items));
        findings
    }
}

/// The cost of capital on an amount times the days that it is held: 36,500 at 8% is 8.
pub fn cost_of_capital(books: &Books, cash_days: f64) -> Money {
    books.currency().round_f64(cash_days * books.settings.cost_of_capital.to_f64() / f64::from(YEAR_DAYS))
}
