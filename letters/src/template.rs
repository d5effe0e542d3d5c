//! The templates, and filling one in. A value is put in once, so braces in a name stay as they are.

use std::sync::LazyLock;

use regex::{Captures, Regex};
use wco_ledger::words;
use wco_report::{Letter, LetterPart, LetterTable, LetterTemplate, OwnTemplate};

use crate::Writer;

const MOST_CHARS: usize = 10_000;
const TABLE: &str = "{table}";
const OF_A_STATEMENT: &str = "customer balance overdue days_overdue pay_by table";

static FIELD: LazyLock<Option<Regex>> = LazyLock::new(|| Regex::new(r"\{([^{}\n]*)\}").ok());

/// Each one's name, purpose, fields besides `company` and `date`, and wording.
const BUILT_IN: [(&str, &str, &str, &str); 8] = [
    (
        "statement",
        "A customer with nothing overdue",
        OF_A_STATEMENT,
        include_str!("../templates/statement.txt"),
    ),
    ("reminder", "Up to 30 days overdue", OF_A_STATEMENT, include_str!("../templates/reminder.txt")),
    (
        "second_reminder",
        "31 to 60 days overdue",
        OF_A_STATEMENT,
        include_str!("../templates/second_reminder.txt"),
    ),
    ("final_notice", "Over 60 days overdue", OF_A_STATEMENT, include_str!("../templates/final_notice.txt")),
    (
        "customer_terms",
        "New terms for a customer",
        "customer terms new_terms from",
        include_str!("../templates/customer_terms.txt"),
    ),
    (
        "supplier_terms",
        "New terms from a supplier",
        "supplier terms new_terms from",
        include_str!("../templates/supplier_terms.txt"),
    ),
    (
        "payments",
        "The week’s payment proposal",
        "total until table",
        include_str!("../templates/payments.txt"),
    ),
    ("orders", "Changes to a supplier’s orders", "supplier table", include_str!("../templates/orders.txt")),
];

/// `own` are the oldest first.
pub fn templates(own: &[OwnTemplate]) -> Vec<LetterTemplate> {
    let template = |(name, purpose, fields, text): (&'static str, &'static str, &'static str, &str)| {
        let own = own.iter().rfind(|it| it.name == name);
        LetterTemplate {
            name,
            purpose,
            fields: ["company", "date"].into_iter().chain(fields.split(' ')).collect(),
            text: own.map_or(text, |it| &it.text).to_owned(),
            changed_by: own.map(|it| it.by.clone()),
        }
    };
    BUILT_IN.map(template).into()
}

/// Says what is wrong with a company's own wording.
pub fn check(name: &str, text: &str) -> Result<(), String> {
    let all = templates(&[]);
    let names = || words::list(&all.iter().map(|it| it.name.to_owned()).collect::<Vec<_>>());
    let template =
        all.iter().find(|it| it.name == name).ok_or_else(|| format!("The templates are {}.", names()))?;
    if text.chars().count() > MOST_CHARS || !text.trim_start().starts_with("Subject:") {
        return Err(format!(
            "A template starts with a line such as “Subject: Your account”, and has at most {MOST_CHARS} characters."
        ));
    }
    let mut used = FIELD.iter().flat_map(|field| field.captures_iter(text));
    if let Some(unknown) = used.find(|it| !template.fields.contains(&&it[1])) {
        let known: Vec<_> = template.fields.iter().map(|it| format!("{{{it}}}")).collect();
        return Err(format!("This template has no field {}. It has {}.", &unknown[0], words::list(&known)));
    }
    match text.lines().any(|line| line.contains(TABLE) && line.trim() != TABLE) {
        true => Err("Put {table} on a line of its own.".to_owned()),
        false => Ok(()),
    }
}

pub(crate) struct Content {
    pub template: &'static str,
    pub to: Option<String>,
    pub values: Vec<(&'static str, String)>,
    pub table: LetterTable,
    pub cautions: Vec<String>,
}

impl Writer<'_> {
    pub(crate) fn write(&self, content: Content) -> Letter {
        let Content { template, to, mut values, table, mut cautions } = content;
        let from = self.books.settings.name.clone();
        values.extend([("company", from.clone()), ("date", words::date(self.books.as_of))]);
        let value = |found: &Captures| {
            let own = values.iter().find(|(name, _)| *name == &found[1]);
            own.map_or(&found[0], |(_, value)| value).replace(char::is_control, " ")
        };
        let fill = |line: &str| {
            FIELD.as_ref().map_or(line.into(), |field| field.replace_all(line, value)).into_owned()
        };
        let text = templates(self.own)
            .into_iter()
            .find(|it| it.name == template)
            .map(|it| it.text)
            .unwrap_or_default();
        let mut lines = text.trim().lines().map(str::trim);
        let subject = fill(lines.next().unwrap_or_default().trim_start_matches("Subject:").trim());
        let lines: Vec<_> = lines.collect();
        let is_prose = |line: &str| !line.is_empty() && line != TABLE;
        let part = |lines: &[&str]| match lines {
            [""] => None,
            [TABLE] => Some(LetterPart::Table(table.clone())),
            _ => Some(LetterPart::Paragraph(lines.iter().copied().map(fill).collect())),
        };
        let body = lines.chunk_by(|one, next| is_prose(one) && is_prose(next)).filter_map(part).collect();
        let age = self.today - self.books.as_of;
        cautions.extend(
            (age > 7).then(|| format!("The books are {age} days old, so some of this may have been paid.")),
        );
        Letter { template, from, to, date: self.today.max(self.books.as_of), subject, body, cautions }
    }
}
