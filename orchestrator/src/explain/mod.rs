//! Traces a stored figure to its formula, its inputs and their rows.

mod rows;

use std::sync::Arc;

use wco_agents::Subjects;
use wco_ledger::{Fact, FindingCode, RowFilter, Source};
use wco_report::{Explanation, Report};

use crate::Error;
pub(crate) use rows::Rows;

/// Nearer than this, by Jaro-Winkler similarity, an id is offered as what was meant.
const LIKELY_TYPO: f64 = 0.85;

/// A report keeps facts for only a few parties and items. Any other's, such as `item.SKU-7.reorder_point`,
/// is computed again from the run's books.
pub(crate) async fn fact<F: Future<Output = Result<Arc<Subjects>, Error>>>(
    report: &Report,
    id: &str,
    subjects: impl FnOnce() -> F,
) -> Result<Fact, Error> {
    if let Some(fact) = report.facts.get(id) {
        return Ok(fact.clone());
    }
    let subject = id.split_once('.').filter(|(noun, _)| ["customer", "supplier", "item"].contains(noun));
    let (noun, rest) = subject.ok_or_else(|| unknown(report, id))?;
    let subjects = subjects().await?;
    tokio::task::block_in_place(|| of_subject(&subjects, noun, rest)).ok_or_else(|| unknown(report, id))
}

impl Rows<'_> {
    pub fn explain(&self, mut fact: Fact) -> Explanation {
        if let Some(finding) = self.books.findings.iter().find(|it| it.code == FindingCode::ReadDifferently) {
            fact.method = format!("{}. {}", fact.method, finding.message.trim_end_matches('.'));
        }
        let (inputs, filters) = sources(self.report, &fact);
        let rows = filters.iter().flat_map(|filter| self.matching(filter)).collect();
        Explanation { run: self.report.run, currency: self.report.currency, fact, inputs, rows }
    }
}

/// Every fact that it rests on, the nearest first, and their rows, each once.
pub(crate) fn sources(report: &Report, fact: &Fact) -> (Vec<Fact>, Vec<RowFilter>) {
    let (mut facts, mut filters, mut next) = (vec![fact], Vec::new(), 0);
    while let Some(&fact) = facts.get(next) {
        for source in &fact.sources {
            match source {
                Source::Fact(id) => {
                    facts.extend(report.facts.get(id.as_str()).filter(|input| !facts.contains(input)))
                }
                Source::Rows(filter) if !filters.contains(filter) => filters.push(filter.clone()),
                Source::Rows(_) => {}
            }
        }
        next += 1;
    }
    (facts.into_iter().skip(1).cloned().collect(), filters)
}

fn of_subject(subjects: &Subjects, noun: &str, rest: &str) -> Option<Fact> {
    let (name, figure) = rest.rsplit_once('.')?;
    subjects.find(noun, name)?.1.into_iter().find(|fact| fact.id.as_str().rsplit('.').next() == Some(figure))
}

fn unknown(report: &Report, id: &str) -> Error {
    let likeness = |fact: &Fact| match fact.id.as_str().rsplit('.').next() == Some(&id.to_lowercase()) {
        true if !fact.id.as_str().starts_with("benchmark") => 1.0,
        _ => strsim::jaro_winkler(id, fact.id.as_str()),
    };
    let nearest = report
        .facts
        .iter()
        .max_by(|a, b| likeness(a).total_cmp(&likeness(b)))
        .filter(|fact| likeness(fact) > LIKELY_TYPO);
    let hint = nearest.map(|fact| format!("Did you mean `{}`? ", fact.id)).unwrap_or_default();
    Error::NoSuchFact { run: report.run.short(), id: id.to_owned(), hint }
}
