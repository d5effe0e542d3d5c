//! Interned names, so that a ledger row holds a number and not a string.

use std::hash::Hash;

use compact_str::CompactString;
use foldhash::HashMap;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// A typed position in one of the books' lists.
pub trait Id: Copy + Eq + Hash {
    fn at(index: usize) -> Self;
    fn index(self) -> usize;
}

macro_rules! id {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize, serde::Deserialize)]
        #[serde(from = "u32", into = "u32")]
        // One more than its place, so that a missing id takes no more room.
        pub struct $name(std::num::NonZeroU32);

        impl From<u32> for $name {
            #[inline]
            fn from(place: u32) -> Self {
                Self(std::num::NonZeroU32::MIN.saturating_add(place))
            }
        }

        impl From<$name> for u32 {
            #[inline]
            fn from(id: $name) -> u32 {
                id.0.get() - 1
            }
        }

        impl $crate::names::Id for $name {
            #[inline]
            fn at(index: usize) -> Self {
                // The limit on rows in a file keeps every list far below 2^32.
                Self::from(index as u32)
            }

            #[inline]
            fn index(self) -> usize {
                u32::from(self) as usize
            }
        }
    };
}
pub(crate) use id;

id!(
    /// A customer in the receivables ledger, or a supplier in the payables ledger.
    PartyId
);
id!(
    /// A legal entity of the company, within one ledger.
    EntityId
);
id!(
    /// A supplier as the stock list names it.
    SupplierId
);

/// Distinct names in the order first met. Those that differ only in case or spacing are one, spelt as it first was.
#[derive(Clone, Debug)]
pub struct Names<I> {
    names: Vec<CompactString>,
    /// Every spelling met, so that most rows are found without folding their name.
    spellings: HashMap<CompactString, I>,
    folded: HashMap<CompactString, I>,
}

impl<I: Id> Names<I> {
    pub fn intern(&mut self, name: &str) -> I {
        if let Some(&id) = self.spellings.get(name) {
            return id;
        }
        let id = *self.folded.entry(fold(name)).or_insert_with(|| {
            self.names.push(name.into());
            I::at(self.names.len() - 1)
        });
        self.spellings.insert(name.into(), id);
        id
    }

    pub fn find(&self, name: &str) -> Option<I> {
        self.spellings.get(name).or_else(|| self.folded.get(&fold(name))).copied()
    }

    pub fn name(&self, id: I) -> &str {
        &self.names[id.index()]
    }

    pub fn len(&self) -> usize {
        self.names.len()
    }

    pub fn is_empty(&self) -> bool {
        self.names.is_empty()
    }

    pub fn iter(&self) -> impl Iterator<Item = (I, &str)> {
        self.names.iter().enumerate().map(|(index, name)| (I::at(index), name.as_str()))
    }
}

impl<I> Default for Names<I> {
    fn default() -> Self {
        Names { names: Vec::new(), spellings: HashMap::default(), folded: HashMap::default() }
    }
}

impl<I> Serialize for Names<I> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.names.serialize(serializer)
    }
}

impl<'de, I: Id> Deserialize<'de> for Names<I> {
    /// Each name keeps its place, even if names are folded differently by then.
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let names = Vec::<CompactString>::deserialize(deserializer)?;
        let ids = || names.iter().enumerate().map(|(at, name)| (name, I::at(at)));
        let spellings = ids().map(|(name, id)| (name.clone(), id)).collect();
        let folded = ids().map(|(name, id)| (fold(name), id)).collect();
        Ok(Names { names, spellings, folded })
    }
}

fn fold(name: &str) -> CompactString {
    if name.is_ascii() {
        let mut folded = CompactString::default();
        name.split_whitespace().for_each(|word| folded.push_str(word));
        folded.make_ascii_uppercase();
        return folded;
    }
    // By way of capitals, so that ß meets SS.
    name.chars().filter(|letter| !letter.is_whitespace()).flat_map(char::to_uppercase).collect()
}
