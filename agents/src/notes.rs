//! Shared context: what agents found in this run, and what earlier runs advised and people decided.

use bm25::{Document, Language, SearchEngineBuilder};
use serde::Serialize;
use wco_ledger::{Date, words};
use wco_report::{Case, Ruling};

use crate::text::{Aliases, clip};

const MOST_FOUND: usize = 6;
const NOTE_CHARS: usize = 500;

/// Its text holds aliases, not names.
#[derive(Clone, Debug, PartialEq)]
pub struct Note {
    /// Where it came from, such as `receivables.chase_overdue`.
    pub id: String,
    pub text: String,
}

#[derive(Debug, Serialize)]
pub(crate) struct Found<'a> {
    pub id: &'a str,
    pub content: &'a str,
    pub score: f32,
}

impl Note {
    pub(crate) fn new(id: String, text: &str) -> Note {
        Note { id, text: clip(text, NOTE_CHARS) }
    }

    /// The last time that each lever was recommended. `cases` are the newest first.
    pub(crate) fn of_cases(cases: &[Case], before: Date) -> Vec<Note> {
        let mut notes: Vec<Note> = Vec::new();
        for case in cases.iter().filter(|case| case.as_of < before) {
            for entry in &case.entries {
                let id = format!("recommended.{}", entry.key);
                if notes.iter().all(|note| note.id != id) {
                    let date = words::date(case.as_of);
                    let exhibit = &entry.exhibit;
                    notes.push(Note::new(
                        id,
                        &format!("Recommended on {date}: {}. {}", exhibit.title, exhibit.text),
                    ));
                }
            }
        }
        notes
    }

    pub(crate) fn of_ruling(ruling: &Ruling, aliases: &Aliases) -> Note {
        let why = if ruling.masked_reason.is_empty() {
            String::new()
        } else {
            format!(" The reason: {}", aliases.mask(&ruling.masked_reason))
        };
        let text = format!(
            "{} by a person on {}: {}.{why}",
            ruling.outcome.label(),
            words::date(ruling.day()),
            ruling.title
        );
        Note::new(format!("decided.{}", ruling.key), &text)
    }
}

/// The notes nearest to `query` by BM25, the best first. A note that shares no word is not found.
pub(crate) fn search<'a>(notes: &[&'a Note], query: &str) -> Vec<Found<'a>> {
    if notes.is_empty() {
        return Vec::new();
    }
    let documents = notes.iter().enumerate().map(|(at, note)| Document::new(at, note.text.as_str()));
    let engine = SearchEngineBuilder::<usize>::with_documents(Language::English, documents).build();
    let mut results = engine.search(query, notes.len());
    // Equal scores come back in any order, and the same books must give the same prompt.
    results.sort_by(|a, b| b.score.total_cmp(&a.score).then(a.document.id.cmp(&b.document.id)));
    let found = results.into_iter().take(MOST_FOUND).map(|result| (notes[result.document.id], result.score));
    found.map(|(note, score)| Found { id: &note.id, content: &note.text, score }).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rare_shared_words_rank_first_and_ties_keep_their_order() {
        let texts = [
            "Stock is high",
            "Chasing Customer C1111 failed",
            "Chase Customer C2222",
            "Chase Customer C3333",
        ];
        let notes = texts.map(|text| Note::new(text.to_owned(), text));
        for (query, expected) in
            [("chase C3333", &[texts[3], texts[2], texts[1]][..]), ("stocks", &[texts[0]]), ("payroll", &[])]
        {
            let found = search(&notes.each_ref(), query);
            assert_eq!(found.iter().map(|found| found.id).collect::<Vec<_>>(), expected, "{query}");
        }
    }
}
