//! Cash outside the ledgers: what was found in the files, and what people typed.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use wco_ledger::{Currency, Date, Money, Recurrence, ScheduleId};

use crate::CheckedAgainst;

/// On the latest books, with all that has been entered since their run.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct Schedule {
    pub as_of: Date,
    pub currency: Currency,
    pub checked_against: Option<CheckedAgainst>,
    pub items: Vec<ScheduleItem>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct ScheduleItem {
    pub id: ScheduleId,
    pub name: String,
    pub category: Option<String>,
    pub source: ItemSource,
    pub state: ItemState,
    /// Of its next payment, or of a month if it is spread. In is positive.
    pub amount: Money,
    /// The files show the same amount each time.
    pub is_fixed: bool,
    pub recurrence: Recurrence,
    /// Before any move to a business day. It may be past the 13 weeks.
    pub next: Option<Date>,
    /// What the 13 weeks hold of it.
    pub in_forecast: Money,
    /// The roadmap may propose to pay it later.
    #[serde(default)]
    pub movable: bool,
    /// What it rests on, or why it is left out.
    pub basis: String,
    /// Who last confirmed or changed it.
    pub changed_by: Option<String>,
    /// What the bank shows against a person's word, or what a person should be asked.
    pub question: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum ItemSource {
    Bank,
    ProfitAndLoss,
    /// A row of the schedule's table.
    File,
    /// Added on the Schedule page, or by its command.
    Entered,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum ItemState {
    Forecast,
    /// A typed item stands for it.
    Replaced,
    /// The user vouches for a schedule that lacks it.
    LeftOut,
    /// The bank no longer shows it.
    Stopped,
    Ended,
    OneOff,
}

impl ItemSource {
    pub fn label(self) -> &'static str {
        match self {
            ItemSource::Bank => "Bank",
            ItemSource::ProfitAndLoss => "Profit and loss",
            ItemSource::File => "Schedule file",
            ItemSource::Entered => "Entered",
        }
    }

    pub fn is_typed(self) -> bool {
        matches!(self, ItemSource::File | ItemSource::Entered)
    }
}

impl ItemState {
    pub fn label(self) -> &'static str {
        match self {
            ItemState::Forecast => "In the forecast",
            ItemState::Replaced => "Replaced",
            ItemState::LeftOut => "Left out",
            ItemState::Stopped => "Stopped",
            ItemState::Ended => "Ended",
            ItemState::OneOff => "One-off",
        }
    }
}

impl ScheduleItem {
    pub fn fact(&self) -> String {
        format!("schedule.{}", self.id)
    }
}
