//! Payment terms, with the company's own meanings for texts that need one.

use std::collections::BTreeMap;

use wco_ledger::{FindingCode, Level, Side, Terms};

use super::Fault;
use crate::log::Kind;
use crate::sheet::Row;
use crate::text::quoted;

const UNKNOWN_TERMS: Kind = Kind {
    level: Level::Warning,
    code: FindingCode::UnknownTerms,
    what: "These payment terms give no due date or discount, wherever they appear",
    advice: "Say what each means under terms in the settings, like \"ZB01\" = \"2/10 Net 30\".",
};

#[derive(Default)]
pub struct TermsMap(BTreeMap<String, Terms>);

impl TermsMap {
    pub fn new(written: &BTreeMap<String, String>, faults: &mut Vec<Fault>) -> TermsMap {
        let mut known = BTreeMap::new();
        for (text, meaning) in written {
            match meaning.parse() {
                Ok(terms) => drop(known.insert(key(text), terms)),
                Err(problem) => {
                    let problem = format!(
                        "stands for {}, which {problem}; write it like `2/10 Net 30`",
                        quoted(meaning)
                    );
                    faults.push(Fault { section: "terms", key: text.clone(), problem });
                }
            }
        }
        TermsMap(known)
    }

    /// For a document that gives no due date and no terms.
    pub fn usual(&self, side: Side) -> Option<&Terms> {
        self.0.get(side.table().name())
    }

    /// None, with a finding, for a text that cannot be read.
    pub fn read(&self, text: &str, row: &mut Row<'_>) -> Option<Terms> {
        let terms = self.0.get(&key(text)).cloned().map_or_else(|| text.parse(), Ok);
        terms.map_err(|problem| row.note(&UNKNOWN_TERMS, || format!("{} {problem}", quoted(text)))).ok()
    }
}

fn key(text: &str) -> String {
    text.to_lowercase().split_whitespace().collect::<Vec<_>>().join(" ")
}
