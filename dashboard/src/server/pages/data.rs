//! Files in, how they were read, and the button that runs them.

use askama::Template;
use axum::extract::State;
use wco_ledger::{Level, words};
use wco_report::{BooksOrigin, FileReading, Reading, Role, UploadedFile};

use super::{Frame, Shown, time};
use crate::server::App;
use crate::server::guard::Visitor;

#[derive(Template)]
#[template(path = "app/data.html")]
struct Data<'a> {
    reading: &'a Reading,
    uploads: Vec<UploadedFile>,
    zone: String,
    may_run: bool,
    most_bytes: u64,
    settings: Option<String>,
}

pub async fn page(State(app): State<App>, visitor: Visitor) -> Shown {
    let workspace = &visitor.workspace;
    let (reading, may_run) = (workspace.reading().await?, workspace.member.role >= Role::Analyst);
    let page = Data {
        reading: &reading,
        uploads: workspace.uploads().await?,
        zone: workspace.preferences().await?.time_zone,
        may_run,
        most_bytes: app.service.limits.upload_bytes,
        // Settings that cannot be read are among the reading's problems.
        settings: workspace.settings_text().await.ok().flatten().filter(|_| may_run),
    };
    Frame::plain("Data", &visitor, &page).await
}

impl Data<'_> {
    fn takes_uploads(&self) -> bool {
        self.may_run && !matches!(self.reading.source, BooksOrigin::Folder | BooksOrigin::Demo)
    }

    fn upload(&self, file: &FileReading) -> Option<String> {
        let upload = self
            .uploads
            .iter()
            .find(|it| it.name == file.name && self.reading.source == BooksOrigin::Upload)?;
        Some(format!("{}, {}", upload.by, time(upload.at, &self.zone)))
    }

    fn rows(file: &FileReading) -> String {
        file.rows.map(|rows| words::number(rows as f64, 0)).unwrap_or_default()
    }

    fn total(&self, file: &FileReading) -> String {
        let note = if file.read_as.as_deref() == Some("accounts") && file.layout.is_none() {
            " unrestricted"
        } else {
            ""
        };
        file.total
            .zip(self.reading.currency)
            .map(|(total, currency)| words::cents(total, currency) + note)
            .unwrap_or_default()
    }
}
