//! The flags that give the roadmap a target.

use wco_ledger::{Date, Money};
use wco_report::Goal;

const LONGEST_CYCLE_DAYS: f64 = 10_000.0;

#[derive(clap::Args)]
#[command(next_help_heading = "Target")]
pub struct TargetArgs {
    /// Find the least disruptive roadmap that frees this much cash, on top of the forecast
    #[arg(long, value_name = "AMOUNT", group = "target", value_parser = amount, allow_negative_numbers = true)]
    target_cash: Option<Money>,
    /// Find the least disruptive roadmap that brings the cycle down to this
    #[arg(long, value_name = "DAYS", group = "target", value_parser = days, allow_negative_numbers = true)]
    target_ccc: Option<f64>,
    /// The target's day, within a year [default: for cash, the end of week 13; for the cycle, once ramped up]
    #[arg(long, value_name = "YYYY-MM-DD", requires = "target")]
    by: Option<Date>,
    /// Clear the target, which otherwise lasts from run to run
    #[arg(long, conflicts_with = "target")]
    pub no_target: bool,
}

impl TargetArgs {
    pub fn goal(&self) -> Option<Goal> {
        let cash = self.target_cash.map(|amount| Goal::Cash { amount, by: self.by });
        cash.or(self.target_ccc.map(|days| Goal::Ccc { days, by: self.by }))
    }
}

fn amount(text: &str) -> Result<Money, &'static str> {
    let amount = serde_json::from_value::<Money>(text.into()).ok();
    let is_usable = |amount: &Money| amount.is_positive() && amount.decimal() <= Money::LIMIT.into();
    amount.filter(is_usable).ok_or("write a plain amount above zero, such as 2000000")
}

fn days(text: &str) -> Result<f64, &'static str> {
    let days = text.parse::<f64>().ok().filter(|days| days.abs() <= LONGEST_CYCLE_DAYS);
    days.ok_or("write a number of days, such as 55")
}
