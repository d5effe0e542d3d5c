//! The company's legal entities, and which of its customers and suppliers they are.

use std::collections::BTreeMap;

use crate::{Books, EntityId, Names, PartyId, Side};

impl Books {
    /// All that any table or setting names.
    pub fn entities(&self) -> Names<EntityId> {
        let ledgers = Side::BOTH.into_iter().filter_map(|side| self.ledger(side));
        let named = (self.accounts.iter().filter_map(|it| it.entity.as_deref()))
            .chain(ledgers.flat_map(|it| it.entities.iter().map(|(_, name)| name)))
            .chain(self.financials.iter().flat_map(|it| &it.entities).map(|it| it.entity.as_str()))
            .chain(self.stock.iter().flat_map(|it| it.entities.iter().map(|(_, name)| name)));
        let mut entities = Names::default();
        named.for_each(|name| _ = entities.intern(name));
        entities
    }

    /// A party is one of [`Books::entities`] if it has that name, or if the settings say so.
    pub fn affiliates(&self, side: Side) -> BTreeMap<PartyId, EntityId> {
        let entities = self.entities();
        let Some(ledger) = self.ledger(side).filter(|_| entities.len() > 1) else { return BTreeMap::new() };
        let stated = self
            .settings
            .intercompany
            .iter()
            .filter_map(|(party, entity)| Some((entities.find(entity)?, party.as_str())));
        entities
            .iter()
            .chain(stated)
            .filter_map(|(entity, name)| Some((ledger.parties.find(name)?, entity)))
            .collect()
    }
}
