//! ISO 20022's camt.053, in versions .02 and .08.

use rust_decimal::Decimal;
use wco_ledger::{Date, Movement, PaymentDetail, Statement};

use super::xml::{self, Node};
use super::{Fault, amount, date, joined};

pub fn read(text: &str) -> Result<Vec<Statement>, Fault> {
    xml::parse(text, false)?.all(&["Stmt"]).into_iter().map(statement).collect()
}

fn statement(node: &Node) -> Result<Statement, Fault> {
    let of_kind =
        |code: &'static str| node.children("Bal").filter(move |it| it.text_at(&["Tp/CdOrPrtry/Cd"]) == code);
    let (opening, closing) = (of_kind("OPBD").chain(of_kind("PRCD")).next(), of_kind("CLBD").last());
    let closed_on = closing.and_then(|it| date(it.text_at(&["Dt/Dt", "Dt/DtTm"]), it.line).ok());
    let of_balance = node.children("Bal").find_map(|it| it.at("Amt")).map_or("", |it| &it.currency);
    let booked = node.children("Ntry").filter(|it| ["BOOK", ""].contains(&it.text_at(&["Sts/Cd", "Sts"])));
    Ok(Statement {
        account: node.text_at(&["Acct/Id/IBAN", "Acct/Id/Othr/Id"]).to_owned(),
        currency: Some(node.text_at(&["Acct/Ccy"]))
            .filter(|it| !it.is_empty())
            .unwrap_or(of_balance)
            .to_owned(),
        opening: opening.map(signed).transpose()?,
        closing: closing.map(signed).transpose()?,
        closed_on,
        movements: booked.map(|entry| movement(entry, closed_on)).collect::<Result<_, _>>()?,
        is_card: false,
        line: node.line,
    })
}

/// A reversal already has its own sign.
fn signed(node: &Node) -> Result<Decimal, Fault> {
    let size = amount(node.text_at(&["Amt"]), node.line)?;
    match node.text_at(&["CdtDbtInd"]) {
        "CRDT" => Ok(size),
        "DBIT" => Ok(Decimal::ZERO - size),
        _ => Err((node.line, "an amount is marked neither CRDT nor DBIT".to_owned())),
    }
}

fn movement(entry: &Node, closed_on: Option<Date>) -> Result<Movement, Fault> {
    let (amount, written) =
        (signed(entry)?, entry.text_at(&["BookgDt/Dt", "BookgDt/DtTm", "ValDt/Dt", "ValDt/DtTm"]));
    let parties = entry
        .all(&[if amount.is_sign_negative() { "Cdtr" } else { "Dbtr" }])
        .into_iter()
        .map(|it| it.text_at(&["Nm", "Pty/Nm"]));
    let texts = |names| entry.all(names).into_iter().map(|it| it.text.as_str());
    Ok(Movement {
        date: closed_on.filter(|_| written.is_empty()).map_or_else(|| date(written, entry.line), Ok)?,
        amount,
        text: joined(parties.chain(texts(&["Ustrd", "AddtlNtryInf"]))),
        reference: joined(texts(&["EndToEndId"]).filter(|it| *it != "NOTPROVIDED")),
        is_return: ["true", "1"].contains(&entry.text_at(&["RvslInd"]))
            || !entry.all(&["RtrInf"]).is_empty()
            || texts(&["SubFmlyCd"]).any(|it| ["RRTN", "ARET"].contains(&it)),
        details: details(entry),
    })
}

/// An entry of one payment, or of a batch that is not listed, is one detail for its whole amount.
fn details(entry: &Node) -> Vec<PaymentDetail> {
    let size = |node: &Node, paths: &[&str]| amount(node.text_at(paths), node.line).ok();
    let detail = |node: &Node, amount| {
        let ids = node.all(&["EndToEndId", "InstrId", "PmtInfId", "MsgId", "Ustrd", "AddtlNtryInf"]);
        let instructed = node
            .all(&["InstdAmt"])
            .pop()
            .and_then(|it| Some((size(it, &["Amt"])?, it.at("Amt")?.currency.clone())));
        PaymentDetail { references: joined(ids.iter().map(|it| it.text.as_str())), amount, instructed }
    };
    match &entry.all(&["TxDtls"])[..] {
        [] | [_] => vec![detail(entry, size(entry, &["Amt"]))],
        several => several.iter().map(|it| detail(it, size(it, &["Amt", "AmtDtls/TxAmt/Amt"]))).collect(),
    }
}
