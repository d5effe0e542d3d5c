//! What one file holds, read apart from the others, so that it can be checked before it replaces anything.

use std::collections::BTreeSet;

use wco_ingest::upload::{self, BasicSettings, Use, use_of};
use wco_ingest::{Answers, Mapping, Options};
use wco_ledger::{Books, Date, Side, SourceFile, Statement};
use wco_report::{Inspection, Question};

use super::draft::{Draft, is_guide};
use super::history;
use crate::questions::MOST_ROUNDS;

pub struct Contents {
    pub condition: Condition,
    /// The tables in an export, or `statement`.
    pub kinds: BTreeSet<String>,
    /// Whether each of its statements says whose it is.
    pub names_accounts: bool,
    pub title: String,
    /// The day that it says it is of.
    pub as_of: Option<Date>,
    /// None if it needs another file, such as one of rates.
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
            Some(Use::WholeBooks) => match parse(draft, alone) {
                Ok(books) if !has_records(&books) => return Contents::only(Condition::Empty),
                read => read.err(),
            },
            Some(Use::Table(_)) | None => return Contents::of_rows(draft, file, mapping),
        };
        Contents::only(fault.map_or(Condition::Good, |it| Condition::Unreadable(it.to_string())))
    }

    fn only(condition: Condition) -> Contents {
        Contents {
            condition,
            kinds: BTreeSet::new(),
            names_accounts: false,
            title: String::new(),
            as_of: None,
            books: None,
            answers: Answers::default(),
        }
    }

    fn of_rows(draft: &Draft, file: &SourceFile, mapping: Option<&Mapping>) -> Contents {
        let mut files = guides(draft, &file.name, mapping);
        let (found, fault) = wco_ingest::inspect(file, &files).unwrap_or_else(|it| (Vec::new(), Some(it)));
        let mut contents = Contents::only(condition(&found, fault));
        // Such a table replaces its namesake whatever it holds, and is too large to be history.
        let is_enough = use_of(&file.name).is_some() && file.bytes.len() as u64 > history::MOST_BYTES;
        if contents.condition != Condition::Good || is_enough {
            return contents;
        }
        contents.names_accounts = found.iter().flat_map(|it| &it.statements).all(|it| !it.account.is_empty());
        contents.title = found.iter().map(|it| it.title.as_str()).collect::<Vec<_>>().join(" ");
        contents.as_of = found.iter().filter_map(|it| it.as_of).max();
        contents.kinds = found.into_iter().map(|it| it.kind).filter(|it| it != Inspection::UNKNOWN).collect();
        if upload::has_settings(std::slice::from_ref(file)) && !draft.has(upload::SETTINGS_FILE) {
            files.retain(|it| use_of(&it.name) != Some(Use::Settings));
        }
        files.push(file.clone());
        contents.answers = Answers::of(&files).unwrap_or_default();
        for _ in 0..MOST_ROUNDS {
            match parse(draft, &files) {
                Err(wco_ingest::Error::Unusable { questions, .. }) if !questions.is_empty() => {
                    for Question { id, choices, .. } in questions {
                        contents.answers.set(&id, choices.first().map(|it| it.answer.as_str()));
                    }
                    set_answers(&mut files, &contents.answers);
                }
                read => return Contents { books: read.ok(), ..contents },
            }
        }
        contents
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

    pub fn is_statement(&self) -> bool {
        self.kinds.contains("statement")
    }

    pub fn statements(&self) -> &[Statement] {
        self.books.as_ref().map_or(&[], |books| &books.statements)
    }
}

/// Some bad rows, or an open question, do not make a file unreadable: the Data page shows them.
fn condition(found: &[Inspection], fault: Option<wco_ingest::Error>) -> Condition {
    let mut asks = false;
    if let Some(wco_ingest::Error::Unusable { problems, questions, .. }) = fault {
        if let Some(problem) = problems.into_iter().next() {
            return Condition::Unreadable(problem);
        }
        asks = !questions.is_empty();
    }
    let known: Vec<_> = found.iter().filter(|it| it.kind != Inspection::UNKNOWN).collect();
    let has_rows = |it: &&Inspection| it.rows > 0 || it.statements.iter().any(|it| it.closing.is_some());
    match known[..] {
        [] if found.iter().any(|it| it.headers.len() > 1) => Condition::Unrecognised,
        [] => Condition::Unreadable(
            found.iter().flat_map(|it| &it.findings).take(1).map(|it| it.message.as_str()).collect(),
        ),
        _ if asks || known.iter().any(has_rows) => Condition::Good,
        _ => Condition::Empty,
    }
}

fn has_records(books: &Books) -> bool {
    Side::BOTH.into_iter().any(|side| books.all_documents(side).next().is_some())
        || books.stock.is_some()
        || !books.accounts.is_empty()
        || !books.financials.is_empty()
}
