//! The company's legal entities, and their business with each other, which brings the group no cash.

use std::collections::BTreeMap;

use enum_map::{EnumMap, enum_map};
use rust_decimal::Decimal;
use serde::{Deserialize, Serialize};

use crate::{
    Books, Document, DocumentId, EntityId, Finding, FindingCode, Id, Ledger, Money, Month, Names, Order,
    PartyId, Side, words,
};

/// What the books set aside, so that their ledgers, orders and months hold only outside business.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Intercompany {
    /// Their parties, entities and terms are those of the outside ledger.
    pub documents: EnumMap<Side, Vec<Document>>,
    /// Which of [`Books::entities`] each such party is. None for an entity that only the settings name.
    pub parties: EnumMap<Side, BTreeMap<PartyId, Option<EntityId>>>,
    pub orders: Vec<Order>,
    names: Names<PartyId>,
}

impl Intercompany {
    pub fn open(&self, side: Side) -> impl Iterator<Item = &Document> {
        self.documents[side].iter().filter(|document| !document.open.is_zero())
    }

    pub fn balance(&self, side: Side) -> Money {
        self.open(side).map(|document| document.open).sum()
    }

    /// Whether a customer or supplier of this name is one of the group's own entities.
    pub fn has(&self, name: &str) -> bool {
        !self.names.is_empty() && self.names.find(name).is_some()
    }
}

impl Books {
    /// All that any table names.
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

    /// One side's documents as its file has them, those within the group too.
    pub fn all_documents(&self, side: Side) -> impl Iterator<Item = &Document> {
        self.ledger(side).into_iter().flat_map(|it| &it.documents).chain(&self.intercompany.documents[side])
    }

    /// With those within the group, which move goods though no cash.
    pub fn all_orders(&self) -> impl Iterator<Item = &Order> {
        self.orders.iter().chain(&self.intercompany.orders)
    }

    /// Done once, as the books are read. A party is an entity if it has that name, or if the settings say so.
    pub fn set_aside_intercompany(&mut self) -> Option<Finding> {
        let entities = self.entities();
        let named = entities.iter().filter(|_| entities.len() > 1).map(|(entity, name)| (Some(entity), name));
        let stated =
            self.settings.intercompany.iter().map(|(party, entity)| (entities.find(entity), party.as_str()));
        let own = Some(named.chain(stated).collect::<Vec<_>>()).filter(|own| !own.is_empty())?;
        let mut group = Intercompany::default();
        own.iter().for_each(|(_, name)| _ = group.names.intern(name));
        for (side, ledger) in [(Side::Receivable, &mut self.receivables), (Side::Payable, &mut self.payables)]
        {
            if let Some(ledger) = ledger {
                let parties =
                    own.iter().filter_map(|&(entity, name)| Some((ledger.parties.find(name)?, entity)));
                group.parties[side] = parties.collect();
                group.documents[side] = ledger.take_documents_of(&group.parties[side]);
            }
        }
        group.orders = self.orders.extract_if(.., |order| group.names.find(&order.party).is_some()).collect();
        self.intercompany = group;
        self.consolidate_months();

        let [due_from, due_to] = Side::BOTH.map(|side| self.intercompany.balance(side));
        let money = |amount| words::exact_money(amount, self.currency());
        let message = format!(
            "The figures are the group's with outsiders. They leave out {} of receivables and {} of payables \
             between its own entities.",
            money(due_from),
            money(due_to)
        );
        (!due_from.is_zero() || !due_to.is_zero())
            .then(|| Finding::info(FindingCode::IntercompanyLeftOut, message))
    }

    /// A month that is the sum of its entities loses their business with each other. A ledger of open items
    /// shows that only for the latest months, so every other month loses the mean of those.
    fn consolidate_months(&mut self) {
        let mut recent: Vec<_> = self.recent_months().map(|row| row.month).collect();
        if recent.is_empty() {
            recent.extend((1..=3).map(|back| (self.as_of + 1).month() + -back));
        }
        let net_of_tax = |side: Side, month: Month| {
            let documents = self.intercompany.documents[side].iter().filter(|it| it.issued.month() == month);
            documents.map(|it| it.amount).sum::<Money>().decimal()
                / (Decimal::ONE + self.settings.tax_rate(side).decimal())
        };
        let known: BTreeMap<_, EnumMap<Side, _>> =
            recent.iter().map(|&month| (month, enum_map! { side => net_of_tax(side, month) })).collect();
        let mean = enum_map! { side => known.values().map(|it| it[side]).sum::<Decimal>() / Decimal::from(known.len()) };
        let currency = self.currency();
        for row in self.financials.iter_mut().filter(|row| row.is_summed) {
            let own = known.get(&row.month).unwrap_or(&mean).map(|_, amount| currency.round(amount));
            row.revenue -= own[Side::Receivable];
            // Either ledger may be the only one that shows this business.
            row.cogs -= own[Side::Receivable].max(own[Side::Payable]);
            row.purchases = row.purchases.map(|purchases| purchases - own[Side::Payable]);
        }
    }
}

impl Ledger {
    /// Their payments are dropped, and the other documents are numbered afresh.
    fn take_documents_of(&mut self, parties: &BTreeMap<PartyId, Option<EntityId>>) -> Vec<Document> {
        if parties.is_empty() {
            return Vec::new();
        }
        let is_taken = |document: &Document| parties.contains_key(&document.party);
        let mut ids = (0..).map(DocumentId::at);
        let new_ids: Vec<_> =
            self.documents.iter().map(|it| if is_taken(it) { None } else { ids.next() }).collect();
        self.payments.retain_mut(|payment| {
            new_ids[payment.document.index()].map(|id| payment.document = id).is_some()
        });
        self.documents.extract_if(.., |document| is_taken(document)).collect()
    }
}
