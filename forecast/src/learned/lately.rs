//! How late each party had lately been paying, as known when any week began. It lets a model follow a
//! customer that is sliding, whose older habits say that every overdue invoice is about to be paid.

use super::Weeks;
use super::record::Record;

/// The weight that is left to earlier payments after each week in which the party pays.
const KEPT: f64 = 0.75;

/// For each party, by week: the first week that could know it, and the mean days late.
#[derive(Clone, Debug)]
pub(super) struct Lately(Vec<Vec<(i32, i32)>>);

impl Lately {
    pub fn of(record: &Record, weeks: &Weeks) -> Lately {
        let mut parties = vec![Vec::new(); record.parties()];
        for pieces in record.pieces.chunk_by(|a, b| a.claim.party == b.claim.party) {
            let paid = pieces
                .iter()
                .filter_map(|piece| piece.paid_on().map(|day| (weeks.of(day), day - piece.claim.due)));
            parties[pieces[0].claim.party as usize] = running_means(paid.collect());
        }
        Lately(parties)
    }

    /// None before the party's first payment.
    pub fn days_late(&self, party: u32, week: i32) -> Option<i32> {
        let means = self.0.get(party as usize)?;
        means[..means.partition_point(|&(from, _)| from <= week)].last().map(|&(_, late)| late)
    }
}

/// `paid` holds each payment's week and its days late.
fn running_means(mut paid: Vec<(i32, i32)>) -> Vec<(i32, i32)> {
    paid.sort_unstable();
    let (mut sum, mut count) = (0.0, 0.0);
    let after = |week: &[(i32, i32)]| {
        sum = KEPT * sum + week.iter().map(|&(_, late)| f64::from(late)).sum::<f64>();
        count = KEPT * count + week.len() as f64;
        (week[0].0 + 1, (sum / count).round() as i32)
    };
    paid.chunk_by(|a, b| a.0 == b.0).map(after).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_payment_counts_from_the_next_week_and_for_more_than_older_ones() {
        // (0.75 × (0 + 4) + 22) ÷ (0.75 × 2 + 1) = 10
        let lately = Lately(vec![running_means(vec![(-2, 22), (-9, 0), (-9, 4)])]);
        assert_eq!(
            [-9, -8, -2, -1].map(|week| lately.days_late(0, week)),
            [None, Some(2), Some(2), Some(10)]
        );
    }
}
