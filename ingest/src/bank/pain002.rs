//! ISO 20022's pain.002, a bank's report on payments that it was sent, in versions .03 and .10.

use wco_ledger::PaymentStatus;

use super::xml::{self, Node};
use super::{Fault, joined};

/// The most specific first: its element, our ids in it, and its status.
const LEVELS: [(&str, &[&str], &str); 3] = [
    ("TxInfAndSts", &["OrgnlEndToEndId", "OrgnlInstrId"], "TxSts"),
    ("OrgnlPmtInfAndSts", &["OrgnlPmtInfId"], "PmtInfSts"),
    ("OrgnlGrpInfAndSts", &["OrgnlMsgId"], "GrpSts"),
];

pub fn is_one(text: &str) -> bool {
    text.trim_start().starts_with('<') && text.contains("CstmrPmtStsRpt")
}

pub fn read(text: &str) -> Result<Vec<PaymentStatus>, Fault> {
    let (root, mut found) = (xml::parse(text, false)?, Vec::new());
    for (element, ids, status) in LEVELS {
        for node in root.all(&[element]).into_iter().filter(|it| !it.text_at(&[status]).is_empty()) {
            let (id, code) = (node.text_at(ids).to_owned(), node.text_at(&[status]).to_owned());
            found.push(PaymentStatus { id, code, reasons: reasons(node) });
        }
    }
    Ok(found)
}

fn reasons(node: &Node) -> Vec<String> {
    let parts = node.children("StsRsnInf").flat_map(|it| {
        [
            it.text_at(&["Rsn/Cd", "Rsn/Prtry"]).to_owned(),
            joined(it.children("AddtlInf").map(|it| it.text.as_str())),
        ]
    });
    parts.filter(|it| !it.is_empty()).collect()
}
