//! Business that is not yet ordered: how much, with whom, and when it turns into cash.

mod estimate;
mod pattern;
mod stream;

use std::sync::Arc;

use wco_ledger::{Books, Side};

pub(crate) use estimate::{Estimate, Steady};
pub(crate) use pattern::Patterns;
pub use stream::Stream;
pub(crate) use stream::{ASSUMED_TERMS_DAYS, Deduction, usual_lag};

use crate::learned::Learned;
use crate::level::Lateness;
use crate::timing::Timing;
use crate::volume::Volume;
use crate::{Horizon, Profile};

/// Amounts include tax. Copies share what they have not changed.
#[derive(Clone, Debug)]
pub(crate) struct Business {
    pub streams: Arc<Vec<Stream>>,
    pub patterns: Arc<Patterns>,
    /// By invoice day, before any edit to what is bought.
    pub invoiced: Steady,
    pub buying: Buying,
    /// Its patterns come from the ledger's history, and not from its terms.
    pub is_learned: bool,
}

/// Edits to purchases. Each list holds the change in a day's amount from the day before, so that an edit over
/// any number of days takes two entries.
#[derive(Clone, Debug, Default)]
pub(crate) struct Buying {
    pub more: Vec<f64>,
    pub less: Vec<f64>,
    /// What a day has too few purchases to avoid waits for the next, but not past this one.
    pub last_day: usize,
}

impl Business {
    pub fn of(
        books: &Books,
        side: Side,
        volume: &Volume,
        profiles: &[Profile],
        learned: Option<&Learned>,
        lateness: Option<&Lateness>,
    ) -> Business {
        let mut invoiced = Steady { days: volume.estimate.to_vec(), thereafter: volume.daily };
        let learned = learned.filter(|learned| !learned.recent().is_empty());
        let (streams, patterns) = match learned {
            Some(learned) => {
                pattern::follow_weekdays(&mut invoiced.days, learned.recent(), &Horizon::of(books));
                pattern::learned(learned, profiles, books.as_of)
            }
            None if let Some(lateness) = lateness => stream::by_lateness(lateness, side, profiles),
            None => stream::by_terms(books, side, profiles, &Timing::new(&books.settings.collection)),
        };
        Business {
            streams: streams.into(),
            patterns: patterns.into(),
            invoiced,
            buying: Buying::default(),
            is_learned: learned.is_some(),
        }
    }

    /// The mean days from one of this stream's invoices to its cash.
    pub fn days_to_pay(&self, stream: &Stream) -> f64 {
        stream.timing.mean(self.patterns.get(stream.pattern).mean)
    }
}
