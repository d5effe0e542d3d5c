//! The figures of one customer, supplier or item, which need no forecast.

use std::sync::{Arc, OnceLock};

use enum_map::EnumMap;
use wco_forecast::{Profile, profiles};
use wco_ledger::{Books, Fact, Id, Side};

use crate::text::{Aliases, Subject};
use crate::{inventory, party};

/// Each part is worked out when it is first asked for.
pub struct Subjects {
    books: Arc<Books>,
    aliases: Aliases,
    profiles: EnumMap<Side, OnceLock<Vec<Profile>>>,
    inventory: OnceLock<inventory::Study>,
}

impl Subjects {
    pub fn of(books: Arc<Books>) -> Subjects {
        Subjects {
            aliases: Aliases::of(books.clone()),
            books,
            profiles: EnumMap::default(),
            inventory: OnceLock::new(),
        }
    }

    /// A `customer`, `supplier` or `item`: its name as the books spell it, and its figures.
    pub fn find(&self, noun: &str, name: &str) -> Option<(String, Vec<Fact>)> {
        let Subjects { books, aliases, .. } = self;
        let subject = aliases.find(noun, name.trim())?;
        let relative = match subject {
            Subject::Party(side, id) => {
                let ledger = books.ledger(side)?;
                let all = self.profiles[side].get_or_init(|| profiles(ledger, books.as_of));
                party::facts(side, aliases.key(subject), all.get(id.index())?, books.as_of)
            }
            Subject::Item(item) => {
                self.inventory.get_or_init(|| inventory::analyse(books)).item_facts(books, item)
            }
            Subject::Payment(_) => return None,
        };
        let named = |fact: Fact| Fact { label: aliases.reveal(&fact.label), ..fact };
        Some((
            aliases.key(subject).to_owned(),
            placed(aliases, subject, relative).into_iter().map(named).collect(),
        ))
    }
}

/// Gives facts that are relative to `subject` their whole ids and labels.
pub(crate) fn placed(aliases: &Aliases, subject: Subject, relative: Vec<Fact>) -> Vec<Fact> {
    let (code, alias) = (aliases.code(subject), aliases.alias(subject));
    let place = |fact: Fact| Fact {
        id: format!("{}.{code}.{}", subject.noun(), fact.id).into(),
        label: format!("{alias}: {}", fact.label),
        ..fact
    };
    relative.into_iter().map(place).collect()
}
