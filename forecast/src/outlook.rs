//! What one ledger's own history says of its open documents, its orders and the business still to come.
//!
//! No override, scenario or lever reaches it. They edit the projection that starts from it.

use std::sync::Arc;

use wco_ledger::{Books, Bucket, CollectionOdds, Id, Money, PartyId, RunDay, Side};

use crate::future::{Business, Estimate};
use crate::learned::{Claim, Learned};
use crate::level::Lateness;
use crate::open::{Forecaster, chances};
use crate::placing::Placer;
use crate::projection::{Documents, Orders, Series};
use crate::spread::{Calibration, OpenAmount, OpenCash, Sampling, Scales, Spread};
use crate::timing::Timing;
use crate::volume::Volume;
use crate::{Basis, DAYS, Evidence, Expected, Horizon, Profile, Stream, WEEKS, YEAR_DAYS, profile};

#[derive(Debug)]
pub struct Outlook {
    pub side: Side,
    /// In the order of the parties' ids.
    pub profiles: Vec<Profile>,
    /// That side's own, in which suppliers are paid only in their runs.
    pub horizon: Horizon,
    /// In the order of the documents' ids.
    pub open: Vec<Expected>,
    pub(crate) orders: Arc<Orders>,
    pub(crate) business: Business,
    pub(crate) estimate: Arc<Estimate>,
    pub(crate) volume: Volume,
    /// None with too little history.
    pub(crate) learned: Option<Learned>,
    pub(crate) spread: Spread,
    pub(crate) timing: Timing,
    pub(crate) evidence: Arc<Evidence>,
}

impl Outlook {
    #[tracing::instrument(skip(books, evidence))]
    pub fn of(books: &Books, evidence: &Arc<Evidence>, side: Side) -> Outlook {
        let timing = Timing::new(&books.settings.collection);
        let ledger = books.ledger(side);
        let profiles = || ledger.map(|ledger| profile::profiles(ledger, books.as_of)).unwrap_or_default();
        let (learned, (mut profiles, volume)) =
            rayon::join(|| Learned::of(books, side), || (profiles(), Volume::of(books, evidence, side)));
        if let Some(invoices) = ledger.filter(|_| side == Side::Receivable) {
            crate::stopped::mark(&mut profiles, invoices, books.as_of);
            if learned.is_none() {
                profile::read_arrears(&mut profiles, invoices, volume.daily, books.as_of);
            }
        }
        // Times that were learned hold the wait for a run already.
        let level = evidence.levels[side].as_ref().filter(|it| learned.is_none() && it.lateness.is_some());
        let horizon = Horizon::with_runs(books, level.map_or(runs(books, side), |it| &it.runs));
        let lateness = fitted_lateness(evidence, learned.as_ref(), books, side);

        let placer = learned.as_ref().map(|learned| Placer::new(learned, side, &horizon, books.currency()));
        let mut forecaster = Forecaster {
            books,
            side,
            horizon: &horizon,
            timing: &timing,
            profiles: &profiles,
            placer,
            lateness,
            with_tax: evidence.with_tax(books, side),
        };
        let (mut business, (open, open_variances)) = rayon::join(
            || Business::of(books, side, &volume, &profiles, learned.as_ref(), lateness),
            || ledger.map(|ledger| forecaster.expect(ledger)).unwrap_or_default(),
        );
        for stream in Arc::make_mut(&mut business.streams) {
            if let Some(stop) = stream.party.and_then(|party| forecaster.stop(party)) {
                stream.timing = stream.timing.not_before(stream.terms + stop.days_overdue.min(YEAR_DAYS));
            }
        }
        let orders = Orders::of(forecaster.orders(&business.streams), &horizon).into();
        let estimate = Estimate::of(&business, side, &horizon).into();
        let spread = Spread::default();
        let mut outlook = Outlook {
            side,
            profiles,
            horizon,
            open,
            orders,
            business,
            estimate,
            volume,
            learned,
            spread,
            timing,
            evidence: evidence.clone(),
        };

        outlook.spread = outlook.spread_of(&open_variances, books);
        outlook
    }

    pub fn profile(&self, party: PartyId) -> &Profile {
        &self.profiles[party.index()]
    }

    pub fn parties(&self) -> impl Iterator<Item = (PartyId, &Profile)> + Clone {
        self.profiles.iter().enumerate().map(|(at, profile)| (PartyId::at(at), profile))
    }

    /// Business that is not yet ordered, by party and terms.
    pub fn streams(&self) -> &[Stream] {
        &self.business.streams
    }

    /// A mean day's future invoicing, tax included.
    pub fn daily_volume(&self) -> f64 {
        self.volume.daily
    }

    /// A year's future business with one party, net of tax: its recent share, at the forecast's rate.
    pub fn yearly_with(&self, party: PartyId, books: &Books) -> Money {
        let share: f64 = self.streams().iter().filter(|it| it.party == Some(party)).map(|it| it.share).sum();
        let yearly = self.volume.daily * f64::from(YEAR_DAYS) * share;
        books.currency().round_f64(yearly / (1.0 + books.settings.tax_rate(self.side).to_f64()))
    }

    /// The mean days from one of this stream's invoices to its cash.
    pub fn days_to_pay(&self, stream: &Stream) -> f64 {
        self.business.days_to_pay(stream)
    }

    /// The margins of error once overrides have replaced some documents' flows.
    pub(crate) fn spread_with(&self, documents: &Documents, books: &Books) -> Spread {
        let Some(ledger) = books.ledger(self.side).filter(|_| documents.are_edited()) else {
            return self.spread.clone();
        };
        let mut open: Vec<_> =
            documents.all().map(|expected| (ledger.document(expected.document), expected)).collect();
        open.sort_by_key(|(document, _)| document.party);
        let mut cash = OpenCash::default();
        for (document, expected) in open {
            let claim = Claim::of(ledger, self.side, document, expected.owed.to_f64());
            let chances = match self.learned.as_ref().filter(|_| expected.basis == Basis::History) {
                Some(learned) => learned.modelled(&claim),
                None => chances(&expected.flows, claim.amount, &self.horizon),
            };
            cash.add(OpenAmount { party: claim.party, amount: claim.amount, chances });
        }
        self.spread_of(&cash, books)
    }

    fn spread_of(&self, open: &OpenCash, books: &Books) -> Spread {
        let by_level =
            self.evidence.levels[self.side].as_ref().filter(|it| it.lateness.is_some()).map(|level| {
                Calibration { scales: Scales::of(&[]), sampling: Sampling::of_level(level.document_size) }
            });
        let learned = self.learned.as_ref().map(|learned| &learned.calibration);
        Spread::of(open, &self.later_by_week(books), learned.or(by_level.as_ref()))
    }

    pub(crate) fn lateness(&self, books: &Books) -> Option<&Lateness> {
        fitted_lateness(&self.evidence, self.learned.as_ref(), books, self.side)
    }

    /// Net of credits.
    pub(crate) fn balance(&self) -> Money {
        self.profiles.iter().map(|profile| profile.balance).sum()
    }

    /// Receipts or payments by week from business not yet invoiced, orders included. Not signed.
    pub(crate) fn later_by_week(&self, books: &Books) -> [f64; WEEKS] {
        (Series::of_estimate(&self.estimate, self.side, books, DAYS) + &self.orders.cash)
            .daily()
            .weekly_sizes()
    }
}

fn runs(books: &Books, side: Side) -> &[RunDay] {
    match side {
        Side::Receivable => &[],
        Side::Payable => &books.settings.payment_runs,
    }
}

/// The ledger's own history outranks it, and so do collection rates that the user has set.
fn fitted_lateness<'a>(
    evidence: &'a Evidence,
    learned: Option<&Learned>,
    books: &Books,
    side: Side,
) -> Option<&'a Lateness> {
    let usual = CollectionOdds::default();
    let is_set = Bucket::ALL
        .into_iter()
        .any(|it| books.settings.collection.curve(it).shares() != usual.curve(it).shares());
    evidence.levels[side]
        .as_ref()?
        .lateness
        .as_ref()
        .filter(|_| learned.is_none() && !(is_set && side == Side::Receivable))
}
