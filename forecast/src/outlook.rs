//! One ledger's expected cash: its open documents, its orders and the business still to come.

use std::sync::Arc;

use wco_ledger::{Books, DocumentId, Id, Money, PartyId, Side};

use crate::learned::Learned;
use crate::open::Forecaster;
use crate::shocks::Drift;
use crate::spread::Spread;
use crate::timing::Timing;
use crate::volume::Volume;
use crate::{DAYS, Daily, Expected, Flow, Horizon, Profile, Stream, WEEKS, YEAR_DAYS, future, profile};

#[derive(Clone, Debug)]
pub struct Outlook {
    pub side: Side,
    /// In the order of the parties' ids.
    pub profiles: Vec<Profile>,
    /// In the order of the documents' ids.
    pub open: Vec<Expected>,
    pub streams: Vec<Stream>,
    pub(crate) drift: Drift,
    /// Each order's place in the books, and its flows.
    pub(crate) orders: Vec<(usize, Vec<Flow>)>,
    /// The cash from business that is on no order yet.
    pub(crate) estimate: Daily,
    pub(crate) volume: Volume,
    /// None with too little history.
    pub(crate) learned: Option<Arc<Learned>>,
    pub(crate) spread: Spread,
    pub(crate) horizon: Horizon,
    pub(crate) timing: Timing,
}

impl Outlook {
    #[tracing::instrument(skip(books))]
    pub fn of(books: &Books, side: Side) -> Outlook {
        let (horizon, timing) = (Horizon::of_side(books, side), Timing::new(&books.settings.collection));
        let (ledger, as_of) = (books.ledger(side), books.as_of);
        let survey = || {
            let profiles = ledger.map(|ledger| profile::profiles(ledger, as_of)).unwrap_or_default();
            let streams =
                ledger.map(|ledger| future::streams(ledger, side, &profiles, as_of)).unwrap_or_default();
            let streams = if streams.is_empty() { vec![Stream::assumed(side, as_of)] } else { streams };
            (profiles, streams, Volume::of(books, side, &horizon))
        };
        let (learned, (profiles, streams, volume)) =
            rayon::join(|| Learned::of(books, side).map(Arc::new), survey);

        let mut forecaster = Forecaster::new(books, side, &horizon, &timing, &profiles, learned.as_deref());
        let (open, open_variances) = ledger.map(|ledger| forecaster.expect(ledger)).unwrap_or_default();
        let orders = forecaster.orders(&streams);
        let paid = learned.as_ref().and_then(|learned| learned.unbilled(&volume.estimate));
        let has_runs = side == Side::Payable && !books.settings.payment_runs.is_empty();
        let paid = paid.map(|paid| if has_runs { horizon.settle_all(paid) } else { paid });
        let paid = paid.unwrap_or_else(|| future::paid_by_day(&volume.estimate, &streams, &horizon, &timing));
        let (estimate, spread) = (Daily::cash(side, &paid, books.currency()), Spread::default());
        let mut outlook = Outlook {
            side,
            profiles,
            open,
            drift: Drift::none(&streams, volume.daily),
            streams,
            orders,
            estimate,
            volume,
            learned,
            spread,
            horizon,
            timing,
        };

        let calibration = outlook.learned.as_ref().map(|learned| &learned.calibration);
        outlook.spread = Spread::of(&open_variances, &outlook.later_by_week(), calibration);
        books.shocks().iter().for_each(|shock| outlook.suppose(books, shock));
        outlook
    }

    pub fn profile(&self, party: PartyId) -> &Profile {
        &self.profiles[party.index()]
    }

    pub fn parties(&self) -> impl Iterator<Item = (PartyId, &Profile)> + Clone {
        self.profiles.iter().enumerate().map(|(at, profile)| (PartyId::at(at), profile))
    }

    pub fn expected(&self, document: DocumentId) -> Option<&Expected> {
        self.open.binary_search_by_key(&document, |expected| expected.document).ok().map(|at| &self.open[at])
    }

    /// A mean day's future invoicing, tax included.
    pub fn daily_volume(&self) -> f64 {
        self.volume.daily
    }

    /// A year's future business with one party, net of tax: its part of the last year's, at the forecast's rate.
    pub fn yearly_with(&self, party: PartyId, books: &Books) -> Money {
        let share: f64 = self.streams.iter().filter(|it| it.party == Some(party)).map(|it| it.share).sum();
        let yearly = self.volume.daily * f64::from(YEAR_DAYS) * share;
        books.currency().round_f64(yearly / (1.0 + books.settings.tax_rate(self.side).to_f64()))
    }

    /// The mean days from one of this stream's invoices to its cash.
    pub fn days_to_pay(&self, stream: &Stream) -> f64 {
        self.timing.mean_days(stream.lag)
    }

    /// The cash from `invoiced`, the estimate by invoice day, when it is paid as `streams` are.
    pub(crate) fn estimated_cash(&self, books: &Books, invoiced: &[f64; DAYS], streams: &[Stream]) -> Daily {
        let paid = future::paid_by_day(invoiced, streams, &self.horizon, &self.timing);
        Daily::cash(self.side, &paid, books.currency())
    }

    /// Net of credits.
    pub(crate) fn balance(&self) -> Money {
        self.profiles.iter().map(|profile| profile.balance).sum()
    }

    /// Receipts or payments by week from business not yet invoiced, orders included. Not signed.
    pub(crate) fn later_by_week(&self) -> [f64; WEEKS] {
        let mut later = self.estimate.clone();
        later.add_flows(&self.horizon, self.orders.iter().flat_map(|(_, flows)| flows));
        later.weekly_sizes()
    }
}
