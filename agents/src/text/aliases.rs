//! Stand-ins for names, such as `Customer C4821`, so that a model sees none.

use std::sync::{Arc, LazyLock};

use regex::{Captures, Regex};
use wco_ledger::{Books, Id, ItemId, Ledger, PartyId, Side};

use super::codes::Codes;
use super::draft::pattern;

pub(super) static ALIAS: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"\b(?:(?i:customer|supplier|item|payment) )?(?<code>[CSIP][0-9]{4,})\b"));

/// A customer, a supplier, an item of inventory or a scheduled payment.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Subject {
    Party(Side, PartyId),
    Item(ItemId),
    /// Its place in the schedule.
    Payment(usize),
}

impl Subject {
    pub fn party(self) -> Option<PartyId> {
        match self {
            Subject::Party(_, party) => Some(party),
            Subject::Item(_) | Subject::Payment(_) => None,
        }
    }

    /// The first part of its facts' ids.
    pub fn noun(self) -> &'static str {
        ["customer", "supplier", "item", "payment"][self.list()]
    }

    fn at(list: usize, index: usize) -> Subject {
        match Side::BOTH.get(list) {
            Some(&side) => Subject::Party(side, PartyId::at(index)),
            None if list == 2 => Subject::Item(ItemId::at(index)),
            None => Subject::Payment(index),
        }
    }

    fn list(self) -> usize {
        match self {
            Subject::Party(side, _) => side as usize,
            Subject::Item(_) => 2,
            Subject::Payment(_) => 3,
        }
    }

    fn index(self) -> usize {
        match self {
            Subject::Party(_, party) => party.index(),
            Subject::Item(item) => item.index(),
            Subject::Payment(at) => at,
        }
    }
}

#[derive(Debug)]
pub struct Aliases {
    books: Arc<Books>,
    payments: Vec<String>,
    /// Customers', suppliers', items' and payments'.
    codes: [Codes; 4],
}

impl Aliases {
    pub fn of(books: Arc<Books>) -> Aliases {
        Aliases::with_payments(books, Vec::new())
    }

    pub fn with_schedule(books: Arc<Books>, forecast: &wco_report::Forecast) -> Aliases {
        let mut names: Vec<_> = forecast.schedule.iter().map(|it| it.name.clone()).collect();
        for it in &books.overrides {
            if let wco_ledger::Knowledge::Line { name, .. } = &it.entry.knowledge
                && !names.contains(name)
            {
                names.push(name.clone());
            }
        }
        Aliases::with_payments(books, names)
    }

    /// The first of that name.
    pub fn payment(&self, name: &str) -> Option<Subject> {
        self.payments.iter().position(|it| it == name).map(Subject::Payment)
    }

    fn with_payments(books: Arc<Books>, payments: Vec<String>) -> Aliases {
        let company = books.settings.id.as_str();
        let parties = |side| books.ledger(side).into_iter().flat_map(|ledger: &Ledger| ledger.parties.iter());
        let items = books.stock.iter().flat_map(|stock| &stock.items);
        let lists: [(char, Vec<&str>); 4] = [
            ('C', parties(Side::Receivable).map(|(_, name)| name).collect()),
            ('S', parties(Side::Payable).map(|(_, name)| name).collect()),
            ('I', items.map(|item| item.sku.as_str()).collect()),
            ('P', payments.iter().map(String::as_str).collect()),
        ];
        let codes = lists.map(|(letter, names)| Codes::of(company, letter, &names));
        Aliases { books, payments, codes }
    }

    /// Such as `C4821`.
    pub fn code(&self, subject: Subject) -> &str {
        self.codes[subject.list()].code(subject.index())
    }

    /// Such as `Customer C4821`.
    pub fn alias(&self, subject: Subject) -> String {
        format!("{} {}", ["Customer", "Supplier", "Item", "Payment"][subject.list()], self.code(subject))
    }

    pub fn subject(&self, code: &str) -> Option<Subject> {
        self.codes.iter().enumerate().find_map(|(list, codes)| Some(Subject::at(list, codes.place(code)?)))
    }

    /// The customer, supplier or item, as `noun` says, that has this code or this name in its file.
    pub fn find(&self, noun: &str, name: &str) -> Option<Subject> {
        let mut of_kind = self.all().filter(|subject| subject.noun() == noun);
        of_kind.find(|&subject| self.code(subject) == name || self.key(subject).eq_ignore_ascii_case(name))
    }

    /// A party's name or an item's SKU, as its file has it.
    pub fn key(&self, subject: Subject) -> &str {
        let key = match subject {
            Subject::Party(side, party) => self.books.ledger(side).map(|ledger| ledger.parties.name(party)),
            Subject::Item(item) => self.books.stock.as_ref().map(|stock| stock.item(item).sku.as_str()),
            Subject::Payment(at) => self.payments.get(at).map(String::as_str),
        };
        key.unwrap_or_default()
    }

    /// As it reads in a sentence.
    pub fn name(&self, subject: Subject) -> String {
        match (subject, self.description(subject)) {
            (Subject::Party(..) | Subject::Payment(_), _)
                if self.key(subject).contains(char::is_alphabetic) =>
            {
                self.key(subject).to_owned()
            }
            (_, "") => format!("{} {}", subject.noun(), self.key(subject)),
            (_, description) => format!("{description} [{}]", self.key(subject)),
        }
    }

    /// The subjects whose aliases are in `text`.
    pub fn mentioned<'a>(&'a self, text: &'a str) -> impl Iterator<Item = Subject> + 'a {
        ALIAS.captures_iter(text).filter_map(|found| self.subject(&found["code"]))
    }

    /// Puts the names back.
    pub fn reveal(&self, text: &str) -> String {
        let name = |found: &Captures| match self.subject(&found["code"]) {
            Some(subject) => self.name(subject),
            None => found[0].to_owned(),
        };
        ALIAS.replace_all(text, name).into_owned()
    }

    pub(super) fn payments(&self) -> impl Iterator<Item = (Subject, &str)> {
        self.payments.iter().enumerate().map(|(at, name)| (Subject::Payment(at), name.as_str()))
    }

    pub(super) fn company(&self) -> &str {
        &self.books.settings.name
    }

    /// Without payments, whose names are ordinary words such as "Dividend".
    pub(super) fn all(&self) -> impl Iterator<Item = Subject> {
        let lists = self.codes.iter().enumerate().take(3);
        lists.flat_map(|(list, codes)| (0..codes.len()).map(move |index| Subject::at(list, index)))
    }

    pub(super) fn description(&self, subject: Subject) -> &str {
        match (subject, &self.books.stock) {
            (Subject::Item(item), Some(stock)) => &stock.item(item).description,
            _ => "",
        }
    }
}
