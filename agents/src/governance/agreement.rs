//! Each specialist's check of another's lever against its own domain.

use foldhash::HashSet;
use wco_ledger::{Id, ItemId, Side, SupplierMark, words};
use wco_report::{Agent, StockStatus};

use crate::analysis::Analysis;
use crate::lever::{Impact, Lever};
use crate::text::Subject;

const NAMED: usize = 3;

pub(super) struct Objection {
    pub subjects: Vec<Subject>,
    /// Who they are, and what is wrong with touching them.
    pub words: String,
}

pub(super) fn check(analysis: &Analysis, agent: Agent, lever: &Lever) -> Option<Objection> {
    let (mut guarded, why) = guarded(analysis, agent, lever.kind.impact)?;
    let subjects: Vec<_> = lever.entries().map(|it| it.subject).filter(|it| guarded.remove(it)).collect();
    let mut names: Vec<_> = subjects.iter().take(NAMED).map(|&it| analysis.aliases.alias(it)).collect();
    names.extend((subjects.len() > NAMED).then(|| words::count(subjects.len() - NAMED, "other")));
    let each = if subjects.len() > 1 { "each of which" } else { "which" };
    (!subjects.is_empty())
        .then(|| Objection { words: format!("{}, {each} {why}", words::list(&names)), subjects })
}

pub(super) fn unaffected(agent: Agent) -> &'static str {
    match agent {
        Agent::Receivables => "It puts no customer's payment or order at risk.",
        Agent::Payables => {
            "It changes no order with a critical supplier, and no terms of one that buys from us."
        }
        Agent::Inventory | Agent::CashFlow => "It delays no supplier of an item that is short.",
    }
}

/// All that any specialist would object to in a lever of this impact.
pub(crate) fn objected_to(analysis: &Analysis, impact: Impact) -> HashSet<Subject> {
    Agent::SPECIALISTS
        .into_iter()
        .filter_map(|agent| guarded(analysis, agent, impact))
        .flat_map(|(all, _)| all)
        .collect()
}

fn guarded(analysis: &Analysis, agent: Agent, impact: Impact) -> Option<(HashSet<Subject>, &'static str)> {
    let books = analysis.books();
    let party = |side, name| Some(Subject::Party(side, books.ledger(side)?.parties.find(name)?));
    let suppliers = analysis.payables.outlook.parties().map(|(party, _)| party);
    let critical = || suppliers.filter(|&it| analysis.payables.mark(it) == SupplierMark::Critical);
    Some(match (agent, impact) {
        (Agent::Inventory, Impact::Stretches) => {
            let stock = books.stock.as_ref()?;
            let items = stock.items.iter().zip(analysis.inventory.section.items.iter());
            let short =
                items.filter(|(_, it)| it.status == StockStatus::Short).filter_map(|(item, _)| item.supplier);
            (
                short.filter_map(|it| party(Side::Payable, stock.suppliers.name(it))).collect(),
                "supplies an item that is short",
            )
        }
        (Agent::Receivables, Impact::Stretches) => {
            let owing = analysis.receivables.section.customers.iter().filter(|it| it.balance.is_positive());
            (
                owing.filter_map(|it| party(Side::Payable, &it.name)).collect(),
                "also owes us, and could hold back in turn",
            )
        }
        (Agent::Receivables, Impact::CutsStock) => {
            let sold = books.all_orders().filter(|order| order.side == Side::Receivable);
            let sold: HashSet<_> = sold.filter_map(|order| order.sku.as_deref()).collect();
            let items = books
                .stock
                .as_ref()?
                .items
                .iter()
                .enumerate()
                .filter(|(_, it)| sold.contains(it.sku.as_str()));
            (items.map(|(at, _)| Subject::Item(ItemId::at(at))).collect(), "is on an open sales order")
        }
        (Agent::Payables, Impact::Tightens) => {
            let suppliers = &books.payables.as_ref()?.parties;
            (
                critical().filter_map(|it| party(Side::Receivable, suppliers.name(it))).collect(),
                "is also a critical supplier",
            )
        }
        (Agent::Payables, Impact::CutsStock) => {
            (critical().map(|it| Subject::Party(Side::Payable, it)).collect(), "is a critical supplier")
        }
        _ => return None,
    })
}
