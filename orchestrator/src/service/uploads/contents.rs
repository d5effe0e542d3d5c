//! What one file holds, read apart from the others, so that it can be checked before it replaces anything.

use std::collections::BTreeSet;

use wco_ingest::upload::{self, BasicSettings, Use, use_of};
use wco_ingest::{Answers, Mapping, Options};
use wco_ledger::{Books, Side, SourceFile, Statement};
use wco_report::Inspection;

use super::draft::{Draft, is_guide};
use crate::service::questions::MOST_ROUNDS;

pub struct Contents {
    pub condition: Condition,
    /// The tables in an export, or `statement`.
    pub kinds: BTreeSet<String>,
    pub books: Option<Books>,
    /// Those given, and the first choice for each question that is open.
    pub answers: Answers,
}

#[derive(PartialEq)]
pub enum Condition {
    Empty,
    Unreadable(String),
    /// It has headings, so its columns can be picked.
    Unrecognised,
    Good,
}

/// The settings, answers, rates and layouts to read `name` by. Of the mappings, only the one given.
pub fn guides(draft: &Draft, name: &str, mapping: Option<&Mapping>) -> Vec<SourceFile> {
    let is_wanted = |file: &&SourceFile| {
        is_guide(&file.name) && use_of(&file.name) != use_of(name) && Mapping::of(file).is_none()
    };
    let mut guides: Vec<_> = draft.loaded().filter(is_wanted).cloned().collect();
    if !upload::has_settings(&guides) {
        guides.push(draft.settings().clone());
    }
    guides.extend(mapping.map(|it| it.file_for(&[name.to_owned()])));
    guides
}

/// Rows that cannot be read are left out.
pub fn parse(draft: &Draft, files: &[SourceFile]) -> Result<Books, wco_ingest::Error> {
    wco_ingest::parse(files, &Options { as_of: None, today: draft.today, skip_bad_rows: true })
}

pub fn set_answers(files: &mut Vec<SourceFile>, answers: &Answers) {
    files.retain(|file| use_of(&file.name) != Some(Use::Answers));
    files.extend(answers.iter().next().map(|_| answers.file()));
}

impl Contents {
    pub fn of(draft: &Draft, file: &SourceFile, mapping: Option<&Mapping>) -> Contents {
        let alone = std::slice::from_ref(file);
        let fault = match use_of(&file.name) {
            _ if file.bytes.trim_ascii().is_empty() => return Contents::only(Condition::Empty),
            Some(Use::Settings) => upload::settings_with(Some(file), &BasicSettings::default()).err(),
            Some(Use::Answers) => Answers::of(alone).err(),
            Some(Use::Layout) => wco_ingest::inspect(file, alone).err(),
            Some(Use::WholeBooks) => return Contents::of_books(draft, alone.to_vec(), has_records),
            Some(Use::Table(_)) => return Contents::of_table(draft, file, mapping),
            None => return Contents::of_export(draft, file, mapping),
        };
        Contents::only(fault.map_or(Condition::Good, |it| Condition::Unreadable(it.to_string())))
    }

    fn only(condition: Condition) -> Contents {
        Contents { condition, kinds: BTreeSet::new(), books: None, answers: Answers::default() }
    }

    fn of_table(draft: &Draft, file: &SourceFile, mapping: Option<&Mapping>) -> Contents {
        let is_filled = |line: &&str| line.contains(char::is_alphanumeric);
        let lines = wco_ingest::decode(file).map_or(0, |it| it.split(['\n', '\r']).filter(is_filled).count());
        let mut files = guides(draft, &file.name, mapping);
        files.push(file.clone());
        Contents::of_books(draft, files, |books| lines > books.skipped_rows + 1)
    }

    fn of_export(draft: &Draft, file: &SourceFile, mapping: Option<&Mapping>) -> Contents {
        let mut files = guides(draft, &file.name, mapping);
        let (found, fault) = match wco_ingest::inspect(file, &files) {
            Ok(inspected) => inspected,
            Err(fault) => return Contents::only(Condition::Unreadable(fault.to_string())),
        };
        let asks =
            matches!(&fault, Some(wco_ingest::Error::Unusable { questions, .. }) if !questions.is_empty());
        let known = || found.iter().filter(|it| it.kind != Inspection::UNKNOWN);
        if known().next().is_none() {
            let noted = found.iter().flat_map(|it| &it.findings).map(|it| it.message.clone()).next();
            return Contents::only(match asks || found.iter().any(|it| it.headers.len() > 1) {
                true => Condition::Unrecognised,
                false => Condition::Unreadable(fault.map(|it| it.to_string()).or(noted).unwrap_or_default()),
            });
        }
        let has_rows =
            asks || known().any(|it| it.rows > 0 || it.statements.iter().any(|it| it.closing.is_some()));
        if upload::has_settings(std::slice::from_ref(file)) && !draft.has(upload::SETTINGS_FILE) {
            files.retain(|it| use_of(&it.name) != Some(Use::Settings));
        }
        files.push(file.clone());
        let kinds = known().map(|it| it.kind.clone()).collect();
        Contents { kinds, ..Contents::of_books(draft, files, |_| has_rows) }
    }

    fn of_books(draft: &Draft, mut files: Vec<SourceFile>, has_rows: impl Fn(&Books) -> bool) -> Contents {
        let mut answers = Answers::of(&files).unwrap_or_default();
        for _ in 0..MOST_ROUNDS {
            let questions = match parse(draft, &files) {
                Ok(books) => {
                    let condition = if has_rows(&books) { Condition::Good } else { Condition::Empty };
                    return Contents { books: Some(books), answers, ..Contents::only(condition) };
                }
                Err(wco_ingest::Error::Unusable { problems, questions, .. })
                    if problems.is_empty() && !questions.is_empty() =>
                {
                    questions
                }
                Err(fault) => return Contents::only(Condition::Unreadable(fault.to_string())),
            };
            for question in questions {
                answers.set(&question.id, question.choices.first().map(|it| it.answer.as_str()));
            }
            set_answers(&mut files, &answers);
        }
        Contents::only(Condition::Good)
    }

    /// Its parties, items, scheduled payments and accounts, which mostly stay from one week to the next.
    pub fn subjects(&self) -> BTreeSet<String> {
        let Some(books) = &self.books else { return BTreeSet::new() };
        let ledgers = Side::BOTH.into_iter().filter_map(|side| books.ledger(side));
        let accounts = books.accounts.iter().filter(|_| books.statements.is_empty());
        ledgers
            .flat_map(|ledger| ledger.parties.iter().map(|(_, name)| name))
            .chain(books.orders.iter().map(|it| it.party.as_str()))
            .chain(books.stock.iter().flat_map(|stock| &stock.items).map(|it| it.sku.as_str()))
            .chain(books.schedule.iter().map(|it| it.name.as_str()))
            .chain(accounts.map(|it| it.name.as_str()))
            .map(str::to_lowercase)
            .collect()
    }

    pub fn statements(&self) -> &[Statement] {
        self.books.as_ref().map_or(&[], |books| &books.statements)
    }
}

fn has_records(books: &Books) -> bool {
    Side::BOTH.into_iter().any(|side| books.all_documents(side).next().is_some())
        || books.stock.is_some()
        || !books.accounts.is_empty()
        || !books.financials.is_empty()
}
