//! The three specialists' results joined with the forecast: every figure that no model can change.

use std::sync::{Arc, OnceLock};

use wco_forecast::{Engine, Evidence, group, group_findings, liquidity_findings};
use wco_ledger::{Books, CashPath, Currency, Fact, Facts, Finding, Money, Side};
use wco_report::{
    Agent, Case, Cycle, ExpectedFlows, FacilityPosition, Forecast, Goal, Group, Liquidity, Query, Ruling,
};

use crate::adjusted::{self, Adjusted};
use crate::cycle::{self, Balances};
use crate::memory::Memory;
use crate::text::{Aliases, Brief, Subject, clip};
use crate::{forecast_facts, inventory, party, payables, receivables};

const OBJECTIVE_CHARS: usize = 600;
const USUAL_OBJECTIVE: &str = "Shorten the cash conversion cycle while cash stays above its minimum.";

#[derive(Debug)]
pub struct Analysis {
    pub engine: Engine,
    pub aliases: Aliases,
    pub cycle: Cycle,
    pub receivables: receivables::Study,
    pub payables: payables::Study,
    pub inventory: inventory::Study,
    pub forecast: Forecast,
    pub facility: Option<FacilityPosition>,
    pub liquidity: Option<Liquidity>,
    pub group: Option<Group>,
    /// Their labels may hold aliases.
    pub facts: Facts,
    pub findings: Vec<Finding>,
    /// The user's objective as a model may see it.
    objective: String,
    /// Worked out only if a model asks.
    flows: OnceLock<Vec<ExpectedFlows>>,
    pub(crate) balances: Balances,
    pub(crate) adjusted: Adjusted,
    pub(crate) memory: Memory,
    pub(crate) goal: Option<Goal>,
    /// The plan to keep, in a daily forecast.
    pub(crate) current: Option<Arc<wco_report::Report>>,
}

impl Analysis {
    #[tracing::instrument(name = "forecast", skip_all)]
    pub fn new(
        books: Arc<Books>,
        mut receivables: receivables::Study,
        mut payables: payables::Study,
        inventory: inventory::Study,
    ) -> Analysis {
        let engine = Engine::new(books.clone(), receivables.outlook.clone(), payables.outlook.clone());
        let forecast = engine.forecast();
        receivables.weigh_discount(&engine);
        payables.decide_discounts(&engine, &forecast);
        let stock = inventory.section.value;
        let balances =
            Balances { receivables: receivables.section.balance, stock, payables: payables.section.balance };
        let settled =
            if books.scenario.is_some() { balances.after(&engine.outcome(&[]).lasting) } else { balances };
        let cycle = cycle::cycle(&books, engine.run_rate, settled);
        let facility = engine.facility_position(inventory.kinds());
        let liquidity = engine.liquidity(&forecast, inventory.kinds());
        let group = group(&books);

        let mut facts = Facts::from(cycle::facts(&books, engine.run_rate, cycle));
        facts.extend([&receivables.facts, &payables.facts, &inventory.facts].into_iter().flatten().cloned());
        facts.extend(crate::rates::facts(&books));
        facts.extend(forecast_facts::all(&engine, &forecast, facility.as_ref()));
        let findings = [
            inventory.findings.clone(),
            receivables.findings(&books),
            adjusted::findings(&books),
            Vec::from_iter(payables.implausible.clone()),
            cycle::findings(&books, engine.run_rate, cycle),
            engine.findings(),
            liquidity_findings(&books, liquidity.as_ref()),
            group_findings(&books, group.as_ref()),
        ]
        .concat();

        let aliases = Aliases::with_schedule(books.clone(), &forecast);
        let objective = match &books.settings.objective {
            Some(objective) if books.settings.model.share_names => clip(objective, OBJECTIVE_CHARS),
            Some(objective) => clip(&aliases.mask_with_payments(objective), OBJECTIVE_CHARS),
            None => USUAL_OBJECTIVE.to_owned(),
        };
        Analysis {
            engine,
            aliases,
            cycle,
            receivables,
            payables,
            inventory,
            forecast,
            facility,
            liquidity,
            group,
            facts,
            findings,
            objective,
            flows: OnceLock::new(),
            balances,
            adjusted: Adjusted::of(&books),
            memory: Memory::default(),
            goal: None,
            current: None,
        }
    }

    /// All of the pure layer on one thread.
    pub fn of(books: Arc<Books>) -> Analysis {
        let evidence = Evidence::of(&books);
        let receivables = receivables::analyse(&books, &evidence);
        let payables = payables::analyse(&books, &evidence);
        let inventory = inventory::analyse(&books);
        Analysis::new(books, receivables, payables, inventory)
    }

    /// `cases` are each agent's newest first, and `rulings` the latest on each lever. They bear on advice,
    /// and on no figure.
    pub fn remember(&mut self, cases: &[Case], rulings: &[Ruling]) {
        self.memory = Memory::of(cases, rulings, &self.aliases, self.books().as_of);
    }

    pub fn books(&self) -> &Books {
        &self.engine.books
    }

    pub fn currency(&self) -> Currency {
        self.books().currency()
    }

    /// Daily cash on the path that the settings hold above the minimum.
    pub(crate) fn on_path(&self, mut expected: Vec<Money>) -> Vec<Money> {
        if self.books().settings.roadmap.path == CashPath::P10 {
            expected.iter_mut().zip(self.engine.distance_to_p10()).for_each(|(cash, fall)| *cash -= fall);
        }
        expected
    }

    /// The facts of one party or item, with ids such as `customer.C4821.overdue`.
    pub fn facts_of(&self, subject: Subject) -> Vec<Fact> {
        let books = self.books();
        let relative = match subject {
            Subject::Party(side, party) => party::facts(
                side,
                self.aliases.key(subject),
                self.engine.outlook(side).profile(party),
                books.as_of,
            ),
            Subject::Item(item) => self.inventory.item_facts(books, item),
            Subject::Payment(_) => Vec::new(),
        };
        crate::subjects::placed(&self.aliases, subject, relative)
    }

    /// The parties or items that matter most to an agent, the most first.
    pub(crate) fn subjects(&self, agent: Agent) -> Vec<Subject> {
        const MOST: usize = 8;
        let parties =
            |side, ranked: &[_]| ranked.iter().take(MOST).map(|&party| Subject::Party(side, party)).collect();
        match agent {
            Agent::Receivables | Agent::CashFlow => parties(Side::Receivable, &self.receivables.ranked),
            Agent::Payables => parties(Side::Payable, &self.payables.ranked),
            Agent::Inventory => self.inventory.ranked.iter().take(MOST).copied().map(Subject::Item).collect(),
        }
    }

    /// The objective, and the totals that bear on an agent's advice. It is as long for any size of ledger.
    pub fn brief(&self, agent: Agent) -> Brief {
        let own = if agent == Agent::CashFlow { "facility" } else { agent.key() };
        let is_relevant = |fact: &&Fact| {
            let (topic, rest) = fact.id.as_str().split_once('.').unwrap_or_default();
            ["ccc", "benchmark", "monthly", "rate", own].contains(&topic)
                || (topic == "forecast" && !rest.starts_with("week_"))
        };
        let mut brief = Brief::new(self.currency());
        brief.heading("The company");
        brief.quote("The CFO's objective", &self.objective);
        brief.heading("Facts");
        brief.facts(self.facts.iter().filter(is_relevant));
        brief
    }

    pub fn flows(&self) -> &[ExpectedFlows] {
        self.flows.get_or_init(|| self.engine.expected_flows())
    }

    /// A question from the menu as a model may see it, with how it was understood.
    pub fn look_up(&self, query: &Query) -> (String, String) {
        let view = wco_questions::View {
            books: self.books(),
            cycle: self.cycle,
            forecast: &self.forecast,
            flows: self.flows(),
            receivables: &self.receivables.section,
            payables: &self.payables.section,
            inventory: &self.inventory.section,
            facility: self.facility.as_ref(),
            liquidity: self.liquidity.as_ref(),
            report: None,
            review: None,
        };
        let found = wco_questions::answer(&view, query);
        let text = found.map_or_else(|it| it.why, |it| [vec![it.verdict], it.sentences].concat().join(" "));
        (wco_questions::restate(&view, query), self.aliases.mask_with_payments(&text))
    }

    /// The text of a finished brief.
    pub fn send(&self, brief: &Brief) -> String {
        let mut brief = brief.clone();
        if self.books().settings.model.share_names {
            brief.names(&self.aliases);
        }
        brief.text().to_owned()
    }
}
