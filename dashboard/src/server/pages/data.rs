//! Files in, how they were read, and the button that runs them.

use askama::Template;
use axum::extract::{Query, State};
use serde::Deserialize;
use wco_ledger::{Level, Money, Slot, SlotKind, Table, words};
use wco_orchestrator::Pickable;
use wco_report::{
    Answered, BooksOrigin, Choice, FileReading, Question, Reading, Role, UploadChange, UploadedFile,
};

use super::pager::{Pager, Position, ROWS};
use super::{Frame, Shown, time};
use crate::server::App;
use crate::server::guard::Visitor;

/// Of each slot's files in use, and of those that they replaced. The list of files has the rest.
const NAMES_SHOWN: usize = 2;

#[derive(Deserialize)]
pub struct Remap {
    /// A file whose columns are to be picked, though it is recognised.
    remap: Option<String>,
}

#[derive(Template)]
#[template(path = "app/data.html")]
struct Data<'a> {
    reading: &'a Reading,
    uploads: Vec<UploadedFile>,
    changes: Vec<UploadChange>,
    pager: Pager,
    is_paged: bool,
    remap: Option<String>,
    zone: String,
    may_run: bool,
    most_bytes: u64,
    is_first_day: bool,
}

pub async fn page(
    State(app): State<App>,
    visitor: Visitor,
    Query(Remap { remap }): Query<Remap>,
    Query(position): Query<Position>,
) -> Shown {
    let workspace = &visitor.workspace;
    let reading = workspace.reading().await?;
    let may_run = workspace.member.role >= Role::Analyst;
    let changes = workspace.upload_changes(position.skip() + ROWS + 1).await?;
    let page = Data {
        reading: &reading,
        uploads: workspace.uploads().await?,
        pager: position.pager(changes.len(), false, "/data", &[]),
        is_paged: position.skip() > 0,
        changes: changes.into_iter().skip(position.skip()).take(ROWS).collect(),
        remap,
        zone: workspace.preferences().await?.time_zone,
        may_run,
        most_bytes: app.service.limits.upload_bytes,
        is_first_day: reading.source == BooksOrigin::Upload && !workspace.is_set_up().await?,
    };
    Frame::plain("Data", &visitor, &page).await
}

impl Data<'_> {
    fn takes_uploads(&self) -> bool {
        self.may_run && !matches!(self.reading.source, BooksOrigin::Folder | BooksOrigin::Demo)
    }

    fn edits_uploads(&self) -> bool {
        self.may_run && self.reading.source == BooksOrigin::Upload
    }

    fn can_map(file: &FileReading) -> bool {
        file.headers.len() > 1 || !file.labels.is_empty()
    }

    fn to_map(&self) -> impl Iterator<Item = &FileReading> {
        let is_wanted =
            |file: &&FileReading| file.read_as.is_none() || self.remap.as_ref() == Some(&file.name);
        self.reading.files.iter().filter(|file| self.edits_uploads() && Self::can_map(file)).filter(is_wanted)
    }

    fn options<'f>(pick: &Pickable, file: &'f FileReading) -> &'f [String] {
        if pick.picks_lines() { &file.labels } else { &file.headers }
    }

    /// A table's or a field's name, in words.
    fn label(name: &str) -> String {
        match name {
            "cogs" => "cost of goods sold".to_owned(),
            "financials" => "monthly figures".to_owned(),
            "statement" => "bank statement".to_owned(),
            "accounts" => "bank accounts".to_owned(),
            "rates" => "exchange rates".to_owned(),
            _ => name.replace('_', " "),
        }
    }

    /// Those that are in use come first.
    fn files(&self) -> Vec<&FileReading> {
        let mut files: Vec<_> = self.reading.files.iter().collect();
        files.sort_by_key(|file| self.is_history(file));
        files
    }

    fn is_history(&self, file: &FileReading) -> bool {
        let slots = || self.reading.slots.iter();
        slots().flat_map(|slot| &slot.replaced).any(|it| it.name == file.name)
            && !slots().any(|slot| slot.files.contains(&file.name))
    }

    fn needs_attention(&self) -> bool {
        self.reading.slots.is_empty() || self.reading.files.iter().any(|file| file.read_as.is_none())
    }

    /// The account, or what the total is of where the kind does not say.
    fn detail(slot: &Slot) -> Option<&str> {
        match slot.kind {
            SlotKind::ProfitAndLoss | SlotKind::Table(Table::Financials) => Some("Revenue"),
            SlotKind::BalanceSheet => Some("Debt"),
            _ => slot.account.as_deref(),
        }
    }

    fn in_use(slot: &Slot) -> String {
        some_of(slot.files.clone())
    }

    fn replaced(slot: &Slot) -> String {
        let dated = slot.replaced.iter().map(|it| match it.as_of {
            Some(date) => format!("{} ({})", it.name, words::date(date)),
            None => it.name.clone(),
        });
        some_of(dated.collect())
    }

    fn money(&self, amount: Option<Money>) -> String {
        let both = amount.zip(self.reading.currency);
        both.map(|(amount, currency)| words::cents(amount, currency)).unwrap_or_default()
    }

    /// In the file's own currency, which may be none of ours.
    fn stake(question: &Question) -> Option<String> {
        question.amount.map(|amount| words::cents(amount, wco_ledger::Currency::USD))
    }

    fn is_chosen(answered: &Answered, choice: &Choice) -> bool {
        answered.answer == choice.answer
    }

    fn answer_line(question: &Question, choice: &Choice) -> String {
        wco_orchestrator::answer_line(&question.id, &choice.answer)
    }

    fn made(&self, change: &UploadChange) -> String {
        format!("{}, {}", change.by, time(change.at, &self.zone))
    }

    fn can_undo(&self, change: &UploadChange) -> bool {
        self.takes_uploads() && change.obstacle(&self.uploads).is_none()
    }

    fn upload(&self, file: &FileReading) -> Option<String> {
        let upload = self
            .uploads
            .iter()
            .find(|it| it.name == file.name && self.reading.source == BooksOrigin::Upload)?;
        Some(format!("{}, {}", upload.by, time(upload.at, &self.zone)))
    }

    fn count(rows: Option<usize>) -> String {
        rows.map(|rows| words::number(rows as f64, 0)).unwrap_or_default()
    }

    fn total(&self, file: &FileReading) -> String {
        let total = self.money(file.total);
        let is_own_accounts = file.read_as.as_deref() == Some("accounts") && file.layout.is_none();
        if is_own_accounts && !total.is_empty() { total + " unrestricted" } else { total }
    }
}

fn some_of(mut names: Vec<String>) -> String {
    let more = names.len().saturating_sub(NAMES_SHOWN);
    names.truncate(NAMES_SHOWN);
    names.extend((more > 0).then(|| format!("{more} more")));
    words::list(&names)
}
