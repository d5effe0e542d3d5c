//! What a sync leaves in the books beside their tables.

use rust_decimal::Decimal;
use serde::Deserialize;
use toml_edit::{Array, DocumentMut, InlineTable, value};
use wco_ledger::{Currency, Finding, FindingCode, Money, Side, SourceFile, words};

use crate::upload::settings_text;
use crate::{Error, Rows};

pub const PROFIT_FILE: &str = "synced-profit-and-loss.csv";
pub const BANK_FILE: &str = "synced-bank-transactions.xml";
const KEY: &str = "unreconciled";

/// All that one sync writes.
pub struct Delivery {
    pub tables: Vec<Rows>,
    /// An empty one removes the file of its name.
    pub reports: Vec<SourceFile>,
    pub differences: Vec<Difference>,
}

/// A system's own account that its documents do not come to. What is owed is positive on either side.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Difference {
    pub side: Side,
    pub currency: Currency,
    pub balance: Decimal,
    pub documents: Decimal,
}

impl Difference {
    pub fn sentence(&self) -> String {
        let [balance, documents] = [self.balance, self.documents]
            .map(|it| self.currency.round(it.clamp((-Money::LIMIT).into(), Money::LIMIT.into())));
        let [difference, balance, documents] =
            [balance - documents, balance, documents].map(|it| words::exact_money(it, self.currency));
        format!(
            "Unreconciled by {difference}: the accounting system's balance of {} is {balance}, and its documents come to {documents}. Check for journals, deposits or cheques that were posted straight to that account.",
            self.side.table().name()
        )
    }

    pub(crate) fn finding(&self) -> Finding {
        Finding::error(FindingCode::Unreconciled, self.sentence())
    }
}

/// The settings with these differences in place of the last sync's.
pub(crate) fn noted(settings: SourceFile, differences: &[Difference]) -> Result<SourceFile, Error> {
    let mut document: DocumentMut =
        settings_text(&settings)?.parse().map_err(|_| Error::unusable("company.toml is not TOML"))?;
    let written = |it: &Difference| {
        InlineTable::from_iter([
            ("side", if it.side == Side::Receivable { "receivable" } else { "payable" }.to_owned()),
            ("currency", it.currency.to_string()),
            ("balance", it.balance.to_string()),
            ("documents", it.documents.to_string()),
        ])
    };
    match differences {
        [] => _ = document.remove(KEY),
        all => document[KEY] = value(all.iter().map(written).collect::<Array>()),
    }
    Ok(SourceFile { bytes: document.to_string().into_bytes(), ..settings })
}
