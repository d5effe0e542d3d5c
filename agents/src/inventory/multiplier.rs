//! The standard deviations of cover that a service level takes.

use statrs::distribution::{ContinuousCDF, Normal};

/// The textbook's multiplier counts for as much as this many lead times.
const PRIOR_LEAD_TIMES: f64 = 10.0;

/// If demand is normal: 1.645 for 95%.
pub(super) fn textbook(service_level: f64) -> f64 {
    Normal::standard().inverse_cdf(service_level)
}

/// The cover that one finished lead time turned out to need.
#[derive(Clone, Copy, Debug)]
pub(super) struct Need {
    pub deviations: f64,
    /// How much of a separate lead time it is.
    pub share: f64,
    /// Its expected use, at cost.
    pub value: f64,
}

#[derive(Clone, Debug)]
pub(super) struct Multiplier {
    /// The least first.
    needs: Vec<Need>,
    /// How many separate ones they amount to.
    pub lead_times: f64,
    /// The same if weighted by value, where a few dear items may be nearly all.
    lead_times_by_value: f64,
}

impl Multiplier {
    pub fn of(mut needs: Vec<Need>) -> Multiplier {
        needs.sort_by(|one, other| one.deviations.total_cmp(&other.deviations));
        let sum = |part: fn(&Need) -> f64| needs.iter().map(part).sum::<f64>();
        let lead_times_by_value =
            (sum(|it| it.value).powi(2) / sum(|it| it.value.powi(2) / it.share)).max(0.0);
        Multiplier { lead_times: sum(|it| it.share), lead_times_by_value, needs }
    }

    /// What would have covered this share of the lead times, by count and also by value.
    pub fn at(&self, service_level: f64) -> f64 {
        let shrunk = |found: f64, lead_times: f64, prior: f64| {
            prior + (found - prior) * lead_times / (lead_times + PRIOR_LEAD_TIMES)
        };
        // Past the rarest miss that so many lead times can show, the normal curve's tail is added on.
        let shown = service_level.min(self.lead_times / (self.lead_times + 1.0));
        let beyond = textbook(service_level) - textbook(shown);
        let by_count = shrunk(self.quantile(shown, |_| 1.0), self.lead_times, textbook(shown));
        let by_value = shrunk(self.quantile(shown, |it| it.value), self.lead_times_by_value, by_count);
        by_count.max(by_value) + beyond
    }

    fn quantile(&self, level: f64, weight: fn(&Need) -> f64) -> f64 {
        let mut to_cover = level * self.needs.iter().map(weight).sum::<f64>();
        let reached = self.needs.iter().find(|need| {
            to_cover -= weight(need);
            to_cover <= 0.0
        });
        reached.or(self.needs.last()).map_or(0.0, |need| need.deviations)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn covers_by_count_and_by_value_and_leans_on_the_textbook() {
        // 90 lead times needed 0.1, 0.2 and so on to 9. The 86th is the first to cover 95%.
        let needs = |value: fn(f64) -> f64| {
            let need = |rank: i32| Need {
                deviations: f64::from(rank) / 10.0,
                share: 1.0,
                value: value(rank.into()),
            };
            Multiplier::of((1..=90).map(need).collect())
        };
        // 0.9 × 8.6 + 0.1 × 1.645.
        assert!((needs(|_| 0.0).at(0.95) - 7.9045).abs() < 1e-4);
        // The last ten hold all the value, and take it half the way from there to 9.
        assert!((needs(|rank| f64::from(rank > 80.0)).at(0.95) - 8.4522).abs() < 1e-4);
        assert!(
            [0.5, 0.9, 0.99, 0.999, 0.999999]
                .map(|level| needs(|_| 1.0).at(level))
                .is_sorted_by(|a, b| a < b)
        );
    }
}
