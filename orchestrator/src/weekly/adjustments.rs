//! Entering, listing and taking back what a person knows of one customer, supplier or item.

use schemars::JsonSchema;
use serde::Deserialize;
use wco_ledger::{
    About, Adjusting, Adjustment, Books, Date, InventoryKind, OwnAssumptions, Share, Side, SupplierMark,
};

use super::{checked, checked_date, invalid, new_id};
use crate::{Error, History, clock};

const LONGEST_TERMS: u16 = 365;

/// With a `step` and no assumption, it is left out of that step. Without one, it needs a `mark` or a `kind`.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct NewAdjustment {
    /// A party's name, an item's SKU or, with a `kind`, a category.
    pub name: String,
    /// A recommendation's key.
    pub step: Option<String>,
    /// From 0 to 100.
    pub take_up_percent: Option<u8>,
    pub terms_days: Option<u16>,
    pub from: Option<Date>,
    pub mark: Option<SupplierMark>,
    pub kind: Option<InventoryKind>,
    pub reason: String,
}

impl History {
    /// The oldest first.
    pub async fn adjustments(&self) -> Result<Vec<Adjustment>, Error> {
        Ok(self.store.entries(self.only_company()?, None).await?)
    }

    /// It takes the place of an earlier one on the same thing, and keeps that one's other assumptions.
    pub async fn adjust(&self, new: &NewAdjustment, by: &str) -> Result<Adjustment, Error> {
        let books = self.latest_books().await?;
        let (abouts, change) = change(new, &books)?;
        let (about, name) = find(&books, abouts, &new.name)?;
        let reason = checked("The reason", &new.reason, 300)?;
        let mut adjustment =
            Adjustment { id: new_id(), about, name, change, reason, by: by.to_owned(), at: clock::now() };
        let mut replaced = self.adjustments().await?;
        replaced.retain(|it| it.is_like(&adjustment));
        if let (Adjusting::Assume { own, .. }, Some(Adjusting::Assume { own: earlier, .. })) =
            (&mut adjustment.change, replaced.last().map(|it| &it.change))
        {
            *own = own.or(*earlier);
        }
        self.store.add_entry(&books.settings.id, adjustment.id, &adjustment).await?;
        for earlier in replaced {
            self.store.withdraw(&books.settings.id, earlier.id, new_id(), by).await?;
        }
        Ok(adjustment)
    }

    pub async fn remove_adjustment(&self, id: &str, by: &str) -> Result<Adjustment, Error> {
        self.withdraw("adjustment", id, by, |it: &Adjustment| it.id).await
    }
}

/// With what it may be about.
fn change(new: &NewAdjustment, books: &Books) -> Result<(Vec<About>, Adjusting), Error> {
    if new.take_up_percent > Some(100) || new.terms_days > Some(LONGEST_TERMS) {
        return Err(invalid(format!(
            "A take-up is from 0 to 100%, and terms are at most {LONGEST_TERMS} days."
        )));
    }
    let own = OwnAssumptions {
        take_up: new.take_up_percent.map(|it| Share::percent(it.into())),
        terms_days: new.terms_days,
        from: new.from.map(|day| checked_date(Some(day), books)).transpose()?,
    };
    let has_own = own != OwnAssumptions::default();
    match (new.step.clone(), new.mark, new.kind) {
        (Some(step), None, None) => {
            let what = wco_agents::adjustable(&step).ok_or_else(|| {
                invalid(format!("No step “{step}” has a list of customers, suppliers or items to change."))
            })?;
            let limit = books.settings.assumptions.supplier_terms_limit_days;
            if what.about == About::Supplier && own.terms_days > Some(limit) {
                return Err(invalid(format!(
                    "The settings allow suppliers' terms of at most {limit} days. Raise that first."
                )));
            }
            if (has_own && !what.has_assumptions) || (own.terms_days.is_some() && !what.has_terms) {
                let allowed = if what.has_assumptions {
                    "a take-up and a date, but no terms"
                } else {
                    "only leaving one out"
                };
                return Err(invalid(format!("This step takes {allowed}.")));
            }
            Ok((
                vec![what.about],
                if has_own { Adjusting::Assume { step, own } } else { Adjusting::LeaveOut { step } },
            ))
        }
        (None, Some(mark), None) if !has_own => Ok((vec![About::Supplier], Adjusting::Mark { mark })),
        (None, None, Some(kind)) if !has_own => {
            Ok((vec![About::Item, About::Category], Adjusting::Kind { kind }))
        }
        _ => Err(invalid("Give one of a step, a supplier's mark and a kind of inventory.")),
    }
}

/// By its whole name in any case, or by a part that only one name has.
pub(super) fn find(books: &Books, abouts: Vec<About>, wanted: &str) -> Result<(About, String), Error> {
    let items = || books.stock.iter().flat_map(|stock| &stock.items);
    let parties = |side| {
        books.ledger(side).into_iter().flat_map(|it| it.parties.iter()).map(|(_, name)| name).collect()
    };
    let names = |about| -> Vec<&str> {
        match about {
            About::Customer => parties(Side::Receivable),
            About::Supplier => parties(Side::Payable),
            About::Item => items().map(|it| it.sku.as_str()).collect(),
            About::Category => items().map(|it| it.category.as_str()).collect(),
        }
    };
    let lower = checked("The name", wanted, 200)?.to_lowercase();
    let all = abouts.iter().flat_map(|&about| names(about).into_iter().map(move |name| (about, name)));
    let mut found: Vec<_> = all.filter(|(_, name)| name.to_lowercase().contains(&lower)).collect();
    found.sort_by_key(|&(_, name)| (name.to_lowercase() != lower, name));
    found.dedup();
    let noun = abouts.iter().map(|it| it.noun()).collect::<Vec<_>>().join(" or ");
    match found.as_slice() {
        [] => Err(invalid(format!("The latest books have no {noun} “{wanted}”. Check its spelling."))),
        [(_, one), (_, other), ..] if one.to_lowercase() != lower => {
            Err(invalid(format!("“{wanted}” could be {one} or {other}. Give the whole name.")))
        }
        [(about, name), ..] => Ok((*about, (*name).to_owned())),
    }
}
