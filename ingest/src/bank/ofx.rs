//! OFX, in version 1's SGML and version 2's XML. It gives no opening balance.

use wco_ledger::{Movement, Statement};

use super::xml::{self, Node};
use super::{Fault, amount, date, joined};

pub fn read(text: &str) -> Result<Vec<Statement>, Fault> {
    xml::parse(text, true)?.all(&["STMTRS", "CCSTMTRS"]).into_iter().map(statement).collect()
}

/// At any depth, since an empty element that is never closed swallows those after it.
fn field<'a>(node: &'a Node, name: &str) -> &'a str {
    node.all(&[name]).first().map_or("", |it| it.text.trim())
}

fn statement(node: &Node) -> Result<Statement, Fault> {
    let balance = node.all(&["LEDGERBAL"]).pop().filter(|it| !field(it, "BALAMT").is_empty());
    let movement = |it: &Node| {
        Ok(Movement::new(
            date(field(it, "DTPOSTED"), it.line)?,
            amount(field(it, "TRNAMT"), it.line)?,
            joined([field(it, "NAME"), field(it, "MEMO")]),
            field(it, "FITID").to_owned(),
        ))
    };
    Ok(Statement {
        account: field(node, "ACCTID").to_owned(),
        currency: field(node, "CURDEF").to_owned(),
        opening: None,
        closing: balance.map(|it| amount(field(it, "BALAMT"), it.line)).transpose()?,
        closed_on: balance.and_then(|it| date(field(it, "DTASOF"), it.line).ok()),
        movements: node.all(&["STMTTRN"]).into_iter().map(movement).collect::<Result<_, _>>()?,
        is_card: node.name == "CCSTMTRS",
        line: node.line,
    })
}
