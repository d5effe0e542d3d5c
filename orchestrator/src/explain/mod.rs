//! Traces a stored figure to its formula, its inputs and their rows.

mod rows;

use std::sync::Arc;

use wco_agents::Analysis;
use wco_ledger::{Books, Fact, RowFilter, Source};
use wco_report::{Explanation, Report};

use crate::{Error, History};
use rows::Rows;

/// Nearer than this, by Jaro-Winkler similarity, an id is offered as what was meant.
const LIKELY_TYPO: f64 = 0.85;

impl History {
    /// Each set of rows shows at most `most_rows`.
    pub async fn explain(&self, report: &Report, id: &str, most_rows: usize) -> Result<Explanation, Error> {
        let books = self.books(&report.company_id, report.run).await?;
        let books = crate::earlier::recall(books, Some(&self.store), report.run).await;
        let fact = match report.facts.get(id) {
            Some(fact) => fact.clone(),
            None => of_subject(&books, id).ok_or_else(|| unknown(report, id))?,
        };
        let (inputs, filters) = sources(report, &fact);
        let flows = match filters.iter().any(|filter| matches!(filter, RowFilter::Flows { .. })) {
            true => self.store.flows(&report.company_id, report.run).await?,
            false => Vec::new(),
        };
        let rows = Rows { books: &books, report, flows: &flows, most: most_rows };
        let rows = filters.iter().flat_map(|filter| rows.matching(filter)).collect();
        Ok(Explanation { run: report.run, currency: report.currency, fact, inputs, rows })
    }
}

/// Every fact that it rests on, the nearest first, and their rows, each once.
fn sources(report: &Report, fact: &Fact) -> (Vec<Fact>, Vec<RowFilter>) {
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

/// A report keeps facts for only a few parties and items. Any other's, such as `item.SKU-7.reorder_point`,
/// is computed again from the run's books.
fn of_subject(books: &Arc<Books>, id: &str) -> Option<Fact> {
    let (noun, rest) =
        id.split_once('.').filter(|(noun, _)| ["customer", "supplier", "item"].contains(noun))?;
    let (name, figure) = rest.rsplit_once('.')?;
    let analysis = Analysis::of(books.clone());
    let facts = analysis.facts_of(analysis.aliases.find(noun, name)?);
    let fact = facts.into_iter().find(|fact| fact.id.as_str().rsplit('.').next() == Some(figure))?;
    Some(Fact { label: analysis.aliases.reveal(&fact.label), ..fact })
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
