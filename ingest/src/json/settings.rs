//! The document's settings, held to the same limits as `company.toml`'s.

use serde::de::DeserializeOwned;
use wco_ledger::Currency;

use super::Document;
use crate::Error;
use crate::company::{self, Company, Fault, Written, WrittenBenchmark};
use crate::text::quoted;

pub const KEYS: [&str; 11] = [
    "company",
    "currency",
    "as_of",
    "problem_description",
    "min_cash_threshold",
    "cost_of_capital",
    "carrying_cost_rate",
    "target_service_level",
    "industry_dso_benchmark",
    "industry_dio_benchmark",
    "industry_dpo_benchmark",
];

const FRACTION: &str = "a fraction from 0 to 1, such as 0.08 for 8%";

struct Reader<'a> {
    document: &'a Document<'a>,
    problems: Vec<String>,
}

impl Reader<'_> {
    fn value<T: DeserializeOwned>(&mut self, key: &str, expected: &str) -> Option<T> {
        let text = self.document.root.cell(key)?;
        let value = serde_json::from_str(self.document.root.0.get(key)?.get());
        // A number may be in quotation marks.
        let value = value.or_else(|_| serde_json::from_str(&text)).ok();
        if value.is_none() {
            self.refuse(key, &format!("is {}; use {expected}", quoted(&text)));
        }
        value
    }

    fn refuse(&mut self, key: &str, problem: &str) {
        self.problems.push(format!(
            "{} line {}: `{key}` {problem}",
            self.document.file,
            self.document.line(key)
        ));
    }
}

pub(super) fn read(document: &Document<'_>) -> Result<Company, Error> {
    let mut reader = Reader { document, problems: Vec::new() };
    let stem = document.file.rsplit_once('.').map(|(stem, _)| stem.trim()).filter(|stem| !stem.is_empty());
    let [dso, dio, dpo] = ["dso", "dio", "dpo"]
        .map(|days| reader.value(&format!("industry_{days}_benchmark"), "a number of days"));
    let written = Written {
        name: reader.value("company", "a name").or(Some(stem.unwrap_or("Company").to_owned())),
        currency: reader.value("currency", "three letters, such as USD").or(Some(Currency::USD)),
        as_of: reader.value("as_of", "a date like 2026-03-31"),
        objective: reader.value("problem_description", "text"),
        minimum_cash: reader.value("min_cash_threshold", "a number").unwrap_or_default(),
        cost_of_capital: reader.value("cost_of_capital", FRACTION),
        carrying_cost_rate: reader.value("carrying_cost_rate", FRACTION),
        service_level: reader.value("target_service_level", FRACTION),
        benchmark: WrittenBenchmark { dso, dio, dpo, ..WrittenBenchmark::default() },
        ..Written::default()
    };
    match company::checked(written) {
        Ok(company) if reader.problems.is_empty() => return Ok(company),
        Ok(_) => {}
        Err(faults) => faults.iter().for_each(|fault| reader.refuse(&key_of(fault), &fault.problem)),
    }
    Err(Error::Unusable { problems: reader.problems, questions: Vec::new(), bad_rows: Vec::new() })
}

fn key_of(fault: &Fault) -> String {
    match (fault.section, fault.key.as_str()) {
        ("benchmark", days) => format!("industry_{days}_benchmark"),
        (_, "minimum_cash") => "min_cash_threshold".to_owned(),
        (_, "service_level") => "target_service_level".to_owned(),
        (_, key) => key.to_owned(),
    }
}
