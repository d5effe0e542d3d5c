//! What each edit does to business that is not yet ordered.

use std::sync::Arc;

use foldhash::HashSet;
use rust_decimal::Decimal;
use rust_decimal::prelude::ToPrimitive;
use wco_ledger::{OnBusiness, PartyId, Share, Side};

use crate::future::{Business, Deduction};
use crate::{LONGEST_DAYS, Outlook, Stream, YEAR_DAYS};

impl Business {
    /// From the day `from` on, `share` of each stream that the effect bears on becomes a stream of its own.
    pub(super) fn edit(
        &mut self,
        outlook: &Outlook,
        parties: Option<&[PartyId]>,
        effect: &OnBusiness,
        share: Share,
        from: usize,
    ) {
        let parties: Option<HashSet<_>> = parties.map(|parties| parties.iter().copied().map(Some).collect());
        let mut streams = Vec::with_capacity(self.streams.len());
        for &stream in self.streams.iter() {
            let is_meant = parties.as_ref().is_none_or(|parties| parties.contains(&stream.party))
                && stream.until.is_none_or(|until| until > from);
            let edited = is_meant.then(|| self.edited(outlook, stream, effect, share)).flatten();
            let Some(new) = edited.filter(|new| new.share > 0.0) else {
                streams.push(stream);
                continue;
            };
            let before =
                Some(Stream { share: new.share, until: Some(from), ..stream }).filter(|it| it.from < from);
            let rest = Some(Stream { share: stream.share - new.share, ..stream }).filter(|it| it.share > 0.0);
            streams.extend(
                [before, rest, Some(Stream { from: from.max(stream.from), ..new })].into_iter().flatten(),
            );
        }
        self.streams = Arc::new(streams);
    }

    /// The part of a stream that changes, as it then is.
    fn edited(&self, outlook: &Outlook, stream: Stream, effect: &OnBusiness, share: Share) -> Option<Stream> {
        let Stream { terms, timing, .. } = stream;
        let part = Stream { share: stream.share * share.to_f64(), ..stream };
        Some(match *effect {
            OnBusiness::Delay { days } => Stream { timing: timing.later(days), ..part },
            // What is paid for a discount, or on delivery, is paid then whatever else is agreed.
            _ if stream.deduction != Deduction::None => return None,
            OnBusiness::Terms { ref now, days } => now.contains(&terms).then(|| Stream {
                terms: days,
                timing: timing.later(days - terms),
                ..part
            })?,
            OnBusiness::Discount { rate, days } => {
                let is_prompt =
                    outlook.side == Side::Receivable && self.days_to_pay(&stream) <= f64::from(days);
                let taker =
                    if is_prompt { stream } else { Stream { timing: timing.not_after(days), ..part } };
                Stream { deduction: Deduction::Discount(rate), ..taker }
            }
            OnBusiness::PayOnDelivery { lost_margin } => Stream {
                terms: 0,
                timing: timing.not_after(0),
                deduction: Deduction::LostMargin(lost_margin),
                ..part
            },
            OnBusiness::Chase { days } => Stream { timing: timing.not_after(terms + days), ..part },
            OnBusiness::PayWhenDue { limit_days } => {
                // A bill is made ready early enough for a payment run to take it by its due date.
                let longest_wait =
                    outlook.horizon.waits_for_a_run().iter().max().map_or(0, |&days| days as i32);
                Stream { timing: timing.not_before(terms.min(limit_days) - longest_wait), ..part }
            }
        })
    }

    pub(super) fn scale(&mut self, party: Option<PartyId>, factor: Decimal, share: Share) {
        let factor = 1.0 + (factor.to_f64().unwrap_or(1.0) - 1.0) * share.to_f64();
        let weight =
            |it: &Stream| if party.is_none() || party == it.party { it.share * factor } else { it.share };
        let total: f64 = self.streams.iter().filter(|it| it.until.is_none()).map(weight).sum();
        // The shares must still add up to one, so the amount invoiced takes the change.
        self.invoiced.scale(total);
        if total > 0.0 {
            Arc::make_mut(&mut self.streams).iter_mut().for_each(|it| it.share = weight(it) / total);
        }
    }

    /// `amount` includes tax. Purchases that cannot be avoided in their own days may be within a year.
    pub(super) fn buy(&mut self, amount: f64, from: usize, days: i32) {
        let days = days.max(1).unsigned_abs() as usize;
        // Its bill must be paid before the projection ends.
        let from = from.min(LONGEST_DAYS - 2 * YEAR_DAYS as usize);
        let until = (from + days).min(LONGEST_DAYS);
        let changes = if amount > 0.0 { &mut self.buying.more } else { &mut self.buying.less };
        changes.resize(changes.len().max(until + 1), 0.0);
        changes[from] += amount.abs() / days as f64;
        changes[until] -= amount.abs() / days as f64;
        if amount < 0.0 {
            self.buying.last_day = self.buying.last_day.max(from + YEAR_DAYS as usize - 1);
        }
    }
}
