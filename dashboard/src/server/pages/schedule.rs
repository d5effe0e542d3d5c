//! Cash outside the ledgers, for the controller to confirm or change.

use askama::Template;
use wco_ledger::{Date, Recurrence, words};
use wco_report::{CheckedAgainst, ItemSource, ItemState, Report, Role, Schedule, ScheduleItem};

use super::{Frame, Shown, Which, address};
use crate::server::guard::Visitor;

#[derive(Template)]
#[template(path = "app/schedule.html")]
struct Page<'a> {
    schedule: &'a Schedule,
    report: &'a Report,
    /// Each with its title. An item is in the first that fits it.
    groups: Vec<(&'static str, Vec<&'a ScheduleItem>)>,
    may_change: bool,
    /// Only uploaded settings can be changed here.
    may_vouch: bool,
}

pub async fn page(visitor: Visitor) -> Shown {
    let Some(run) = Which::default().open(&visitor).await? else {
        return Frame::empty("Schedule", &visitor).await;
    };
    let schedule = visitor.workspace.with_history(async |history, _| history.schedule().await).await?;
    let group = |it: &ScheduleItem| match it.state {
        _ if it.question.is_some() => 0,
        ItemState::Forecast => 1,
        ItemState::Replaced
        | ItemState::LeftOut
        | ItemState::Stopped
        | ItemState::Ended
        | ItemState::OneOff => 2,
    };
    let groups = ["Needs your word", "In the forecast", "Not in the forecast"].into_iter().zip(0..);
    let groups =
        groups.map(|(title, at)| (title, Vec::from_iter(schedule.items.iter().filter(|it| group(it) == at))));
    let may_change = visitor.workspace.member.role >= Role::Analyst;
    let page = Page {
        schedule: &schedule,
        report: run.report(),
        groups: groups.filter(|(_, items)| !items.is_empty()).collect(),
        may_change,
        may_vouch: may_change
            && visitor.workspace.preferences().await?.folder.is_none()
            && !run.report().demo,
    };
    Frame::plain("Schedule", &visitor, &page).await
}

impl Page<'_> {
    fn suggested(&self, item: &ScheduleItem) -> Option<&str> {
        let suggestion = self.report.second_look.as_ref()?.categories.iter().find(|it| it.item == item.id)?;
        item.category.is_none().then_some(&suggestion.category)
    }

    /// The latest run did not have these very items.
    fn is_pending(&self) -> bool {
        self.schedule.items != self.report.forecast.schedule
    }

    fn first_day(&self) -> Date {
        self.schedule.as_of + 1
    }

    /// None for an item that the latest run did not have.
    fn rows_link(&self, item: &ScheduleItem) -> Option<String> {
        let fact = self.report.facts.get(&item.fact()).filter(|_| !item.source.is_typed())?;
        Some(address("/explain", &[("run", &self.report.run.to_string()), ("fact", fact.id.as_str())]))
    }

    /// A one-off is most likely to come again a year later.
    fn next_day(&self, item: &ScheduleItem) -> Option<Date> {
        match (item.state, &item.recurrence) {
            (ItemState::OneOff, Recurrence::Once { on }) => {
                Some((on.month() + 12).day(on.day()).max(self.first_day()))
            }
            _ => item.next,
        }
    }

    fn confirm_words(item: &ScheduleItem) -> Option<&'static str> {
        match item.state {
            ItemState::OneOff => item.question.as_ref().map(|_| "Not again"),
            ItemState::Stopped | ItemState::LeftOut => Some("It goes on"),
            ItemState::Forecast if item.changed_by.is_none() && !item.source.is_typed() => Some("Confirm"),
            ItemState::Forecast | ItemState::Replaced | ItemState::Ended => None,
        }
    }
}
