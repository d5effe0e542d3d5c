//! The company by entity and currency.

use wco_ledger::words;
use wco_report::{EntityTotal, Group, Report};

use crate::parts::{Block, Emphasis, Section, Table};

pub fn section(report: &Report) -> Option<Section> {
    let (group, currency) = (report.group.as_ref()?, report.currency);
    let positions = Table::of("By entity and currency", &group.positions)
        .text("Entity", |it| it.entity.as_str())
        .figure("Cash as held", |it| words::money(it.cash_in_currency, it.currency))
        .label("In", |it| it.currency.code())
        .figure("Cash", |it| words::whole(it.cash))
        .figure("Receivables", |it| words::whole(it.receivables))
        .figure("Payables", |it| words::whole(it.payables))
        .figure("Of DSO", |it| it.dso.map(words::tenths))
        .figure("Of DPO", |it| it.dpo.map(words::tenths))
        .note(format!(
            "Other amounts are in {currency}. The days are each row's part of the whole company's."
        ));
    let mismatches = Table::of("Intercompany balances that disagree", &group.mismatches)
        .label("Owed to", |it| it.creditor.as_str())
        .label("By", |it| it.debtor.as_str())
        .text("Documents that differ", |it| it.documents.join(", "))
        .figure("Receivable", |it| words::cents(it.receivable, currency))
        .figure("Payable", |it| words::cents(it.payable, currency))
        .figure("Difference", |it| words::cents(it.receivable - it.payable, currency));
    Some(Section::new(
        "group",
        "Entities and currencies",
        entities(group, report).into_iter().chain([positions.block(), mismatches.block()]),
    ))
}

fn entities(group: &Group, report: &Report) -> Option<Block> {
    let rows: Vec<&EntityTotal> = group.entities.iter().chain([&group.consolidated]).collect();
    let [from, to] =
        [group.eliminated_receivables, group.eliminated_payables].map(|it| words::money(it, report.currency));
    let table = Table::of("By entity", &rows)
        .text("Entity", |it| it.entity.as_str())
        .figure("Cash", |it| it.cash.map(words::whole))
        .figure("Receivables", |it| it.receivables.map(words::whole))
        .figure("Inventory", |it| it.stock.map(words::whole))
        .figure("Payables", |it| it.payables.map(words::whole))
        .figure("DSO", |it| it.ccc.dso.map(words::tenths))
        .figure("DIO", |it| it.ccc.dio.map(words::tenths))
        .figure("DPO", |it| it.ccc.dpo.map(words::tenths))
        .figure("CCC", |it| it.ccc.ccc.map(words::tenths))
        .emphasis(|it| if std::ptr::eq(*it, &group.consolidated) { Emphasis::Total } else { Emphasis::None })
        .note(format!("The last row leaves out {from} of receivables and {to} of payables within the group."))
        .dash("the table behind it is missing, or does not name entities");
    (!group.entities.is_empty()).then(|| table.block())
}
