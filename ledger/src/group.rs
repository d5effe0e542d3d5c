//! The company's legal entities, and which of its customers and suppliers they are.

use std::collections::BTreeMap;

use crate::{Books, EntityId, Names, Order, PartyId, Side};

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
        let Some(ledger) = self.ledger(side) else { return BTreeMap::new() };
        let names = self.affiliate_names().into_iter();
        names.filter_map(|(name, entity)| Some((ledger.parties.find(&name)?, entity))).collect()
    }

    /// Those with parties outside the group, each with its place.
    pub fn outside_orders(&self, side: Side) -> impl Iterator<Item = (usize, &Order)> {
        let mut own = Names::<PartyId>::default();
        self.affiliate_names().iter().for_each(|(name, _)| _ = own.intern(name));
        self.orders.iter().enumerate().filter(move |(_, it)| it.side == side && own.find(&it.party).is_none())
    }

    fn affiliate_names(&self) -> Vec<(String, EntityId)> {
        let entities = self.entities();
        let stated = self.settings.intercompany.iter();
        let stated = stated.filter_map(|(party, entity)| Some((entities.find(entity)?, party.as_str())));
        let all = entities.iter().chain(stated).filter(|_| entities.len() > 1);
        all.map(|(entity, name)| (name.to_owned(), entity)).collect()
    }
}
