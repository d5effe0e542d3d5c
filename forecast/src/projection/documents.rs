//! Open invoices and bills, with the edits made to them.

use std::borrow::Cow;
use std::sync::Arc;

use foldhash::HashMap;
use rayon::prelude::*;
use wco_ledger::{Books, Date, DocumentId, Edit, Id, Ledger, Money, OnDocument, Share};

use super::Series;
use super::document_edit::DocumentEdit;
use crate::{Expected, Flow, Outlook};

/// A lever that moves more documents than this is priced on their sums.
const MOST_MOVED_SINGLY: usize = 5_000;
const POOLED_AT_ONCE: usize = 50_000;

/// Whether each document's own flows will be read afterwards.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Detail {
    Documents,
    Totals,
}

#[derive(Clone, Debug)]
pub(crate) struct Documents {
    outlook: Arc<Outlook>,
    /// The latest last. A copy adds a layer of its own, and never copies the others.
    edited: Vec<Arc<HashMap<DocumentId, Expected>>>,
    /// Moves that are in `cash` but in no document's flows, each with how many layers came before it.
    pooled: Vec<(usize, Arc<Pooled>)>,
    pub cash: Series,
    /// Discounts taken on bills and credits given on invoices, which settle them without cash. Not signed.
    pub waived: Series,
}

#[derive(Debug)]
struct Pooled {
    /// Sorted.
    documents: Vec<DocumentId>,
    effect: OnDocument,
    share: Share,
    from: Date,
}

impl Documents {
    pub fn of(outlook: Arc<Outlook>) -> Documents {
        let mut cash = Series::default();
        cash.add_flows(&outlook.horizon, outlook.open.iter().flat_map(|expected| &expected.flows));
        Documents { outlook, edited: Vec::new(), pooled: Vec::new(), cash, waived: Series::default() }
    }

    /// In the order of their ids.
    pub fn all(&self) -> impl Iterator<Item = &Expected> + Clone {
        self.outlook.open.iter().map(|usual| self.as_edited(usual.document).unwrap_or(usual))
    }

    /// By its place in [`Documents::all`].
    pub fn at(&self, place: usize) -> Option<&Expected> {
        self.outlook.open.get(place).map(|usual| self.as_edited(usual.document).unwrap_or(usual))
    }

    pub fn get(&self, id: DocumentId) -> Option<&Expected> {
        self.as_edited(id).or_else(|| {
            // Ids rise, so only the settled documents keep one from its own place.
            let open = &self.outlook.open;
            let settled = open.last()?.document.index() + 1 - open.len();
            let near = open.get(id.index().saturating_sub(settled)..open.len().min(id.index() + 1))?;
            near.get(near.binary_search_by_key(&id, |expected| expected.document).ok()?)
        })
    }

    pub fn are_edited(&self) -> bool {
        !self.edited.is_empty()
    }

    fn as_edited(&self, id: DocumentId) -> Option<&Expected> {
        self.edited.iter().rev().find_map(|layer| layer.get(&id))
    }

    /// With the pooled moves since it was last edited.
    fn current(&self, books: &Books, id: DocumentId) -> Option<Cow<'_, Expected>> {
        let layer = self.edited.iter().rposition(|layer| layer.contains_key(&id));
        let since = self.pooled.iter().filter(|(layers, _)| layer.is_none_or(|at| at < *layers));
        let mut expected = Cow::Borrowed(self.get(id)?);
        for (_, pooled) in since.filter(|(_, it)| it.documents.binary_search(&id).is_ok()) {
            let document = books.ledger(self.outlook.side)?.document(id);
            let edit = DocumentEdit::new(&self.outlook, books, pooled.share, pooled.from);
            if let Some((new, _)) = edit.make(pooled.effect, document, &expected) {
                expected = Cow::Owned(new);
            }
        }
        Some(expected)
    }

    pub fn edit(
        &mut self,
        books: &Books,
        ids: &[DocumentId],
        effect: OnDocument,
        edit: &Edit,
        detail: Detail,
    ) {
        let outlook = self.outlook.clone();
        let Some(ledger) = books.ledger(outlook.side) else { return };
        let edit = DocumentEdit::new(&outlook, books, edit.share, edit.from);
        let is_move = matches!(
            effect,
            OnDocument::Chase { .. } | OnDocument::PayWhenDue { .. } | OnDocument::Delay { .. }
        );
        if detail == Detail::Totals && is_move && ids.len() > MOST_MOVED_SINGLY {
            return self.pool(books, ledger, ids, effect, &edit);
        }
        for &id in ids {
            self.change(books, id, |old| edit.make(effect, ledger.document(id), old));
        }
    }

    /// Documents that move to the same day move as one sum, which differs from moving each only by its rounding.
    fn pool(
        &mut self,
        books: &Books,
        ledger: &Ledger,
        ids: &[DocumentId],
        effect: OnDocument,
        edit: &DocumentEdit,
    ) {
        let horizon = &edit.outlook.horizon;
        let sums = |ids: &[DocumentId]| {
            let mut sums = HashMap::<Date, Series>::default();
            for &id in ids {
                if let Some((day, old)) = edit.day(effect, ledger.document(id)).zip(self.current(books, id)) {
                    sums.entry(day).or_default().add_flows(horizon, &old.flows);
                }
            }
            sums
        };
        let sums = ids.par_chunks(POOLED_AT_ONCE).map(sums).reduce(HashMap::default, |mut all, more| {
            for (day, sum) in more {
                let so_far = all.entry(day).or_default();
                *so_far = std::mem::take(so_far) + &sum;
            }
            all
        });
        for (day, sum) in sums {
            let old: Vec<_> =
                (0..sum.days()).map(|at| Flow { date: horizon.date(at), amount: sum.on(at) }).collect();
            if let Some(new) = edit.moved(effect, day, &old) {
                self.cash.replace(horizon, &old, &new);
            }
        }
        let mut documents = ids.to_vec();
        documents.sort_unstable();
        let pooled = Pooled { documents, effect, share: edit.share, from: edit.from };
        self.pooled.push((self.edited.len(), Arc::new(pooled)));
        // Later changes must come after it.
        self.edited.push(Arc::default());
    }

    pub fn pay(&mut self, books: &Books, bill: DocumentId, date: Date, discount: Money) {
        self.change(books, bill, |old| {
            let new = old.changed_to(vec![Flow { date, amount: discount - old.owed }]);
            Some((new, Some(Flow { date, amount: discount })))
        });
    }

    /// `make` gives the document's new flows, and what is waived on it.
    fn change(
        &mut self,
        books: &Books,
        id: DocumentId,
        make: impl FnOnce(&Expected) -> Option<(Expected, Option<Flow>)>,
    ) {
        let mut cash = std::mem::take(&mut self.cash);
        let made = self.current(books, id).and_then(|old| {
            make(&old).inspect(|(new, _)| cash.replace(&self.outlook.horizon, &old.flows, &new.flows))
        });
        self.cash = cash;
        let Some((new, waived)) = made else { return };
        self.waived.add_flows(&self.outlook.horizon, &waived);
        match self.edited.last_mut().and_then(Arc::get_mut) {
            Some(own) => _ = own.insert(new.document, new),
            None => self.edited.push(Arc::new(HashMap::from_iter([(new.document, new)]))),
        }
    }
}
