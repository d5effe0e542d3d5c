//! The policy's own wording, searched for the passage to quote.

use std::collections::BTreeMap;

use bm25::{Document, Language, SearchEngine, SearchEngineBuilder};
use wco_report::treasury::Citation;

use super::Claim;

/// A longer paragraph is cut after a sentence.
const PASSAGE_WORDS: usize = 80;

pub(crate) struct Library<'a> {
    /// Each with its document's name.
    passages: Vec<(&'a str, String)>,
    index: SearchEngine<usize>,
}

impl<'a> Library<'a> {
    pub fn of(documents: &'a BTreeMap<String, String>) -> Library<'a> {
        let passages = documents
            .iter()
            .flat_map(|(name, text)| passages(text).into_iter().map(move |it| (name.as_str(), it)));
        let passages: Vec<_> = passages.collect();
        let indexed = passages.iter().enumerate().map(|(at, (_, text))| Document::new(at, text.clone()));
        Library { index: SearchEngineBuilder::with_documents(Language::English, indexed).build(), passages }
    }

    /// The best by BM25 and, of equals, the first.
    pub fn find(&self, query: &str) -> Option<&(&'a str, String)> {
        let found = self.index.search(query, self.passages.len()).into_iter();
        let best =
            found.min_by(|a, b| b.score.total_cmp(&a.score).then(a.document.id.cmp(&b.document.id)))?;
        self.passages.get(best.document.id)
    }

    pub fn citation(&self, claim: &Claim) -> Citation {
        let (document, passage) =
            self.find(&claim.text).map(|(name, text)| ((*name).to_owned(), text.clone())).unzip();
        let Claim { id, text, source, effective, .. } = claim.clone();
        Citation { id, text, source, effective, passage, document }
    }
}

fn passages(text: &str) -> Vec<String> {
    let (mut passages, mut words) = (Vec::new(), Vec::new());
    for line in text.lines().chain([""]) {
        for word in line.split_whitespace() {
            words.push(word);
            if words.len() >= PASSAGE_WORDS * if word.ends_with('.') { 1 } else { 2 } {
                passages.push(std::mem::take(&mut words).join(" "));
            }
        }
        // A heading stays with the paragraph under it.
        if line.trim().is_empty() && words.last().is_some_and(|last| last.ends_with('.') || words.len() > 8) {
            passages.push(std::mem::take(&mut words).join(" "));
        }
    }
    passages.extend((!words.is_empty()).then(|| words.join(" ")));
    passages
}
