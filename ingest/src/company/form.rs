//! The settings as forms: what each field holds now, and writing what was typed into the file.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use rust_decimal::Decimal;
use serde::Deserialize;
use toml_edit::{DocumentMut, Item, Table, value};
use wco_ledger::{Currency, words};
use wco_report::{FieldKind, FormField, FormGroup};

use crate::Error;

#[derive(Default, Deserialize)]
struct Groups {
    group: Vec<Group>,
}

#[derive(Deserialize)]
struct Group {
    title: String,
    fields: Vec<[String; 4]>,
}

static GROUPS: LazyLock<Groups> =
    LazyLock::new(|| toml::from_str(include_str!("form.toml")).unwrap_or_default());

/// A section means nothing without these.
const NEEDED: [(&str, &[&str]); 2] = [("facility", &["limit"]), ("tax", &["period", "days_to_pay"])];

fn kind(text: &str) -> FieldKind {
    match text {
        "text" | "weekdays" => FieldKind::Text,
        "date" => FieldKind::Date,
        "amount" => FieldKind::Amount,
        "percent" => FieldKind::Percent,
        "days" => FieldKind::Days,
        "whole" => FieldKind::Whole,
        "pairs" => FieldKind::Lines,
        "flag" => FieldKind::Choice(vec!["yes".to_owned(), "no".to_owned()]),
        choices => FieldKind::Choice(choices.split(' ').map(str::to_owned).collect()),
    }
}

/// Empty for a file that is not TOML.
pub fn groups(text: &str) -> Vec<FormGroup> {
    let Ok(document) = text.parse::<DocumentMut>() else { return Vec::new() };
    let field = |[key, label, written, hint]: &[String; 4]| FormField {
        key: key.clone(),
        label: label.clone(),
        kind: kind(written),
        hint: hint.clone(),
        value: shown(&document, key, written),
    };
    GROUPS
        .group
        .iter()
        .map(|it| FormGroup { title: it.title.clone(), fields: it.fields.iter().map(field).collect() })
        .collect()
}

fn shown(document: &DocumentMut, key: &str, kind: &str) -> String {
    let Some(item) = key.split('/').try_fold(document.as_item(), |item, part| item.get(part)) else {
        return String::new();
    };
    let plain = |it: &toml_edit::Value| {
        it.as_str().map_or_else(|| it.clone().decorated("", "").to_string().replace('_', ""), str::to_owned)
    };
    match (kind, item.as_value()) {
        ("pairs", _) => {
            let pairs = item.as_table_like().into_iter().flat_map(|it| it.iter());
            pairs.filter_map(|(code, it)| Some(format!("{code} = {}\n", it.as_str()?))).collect()
        }
        ("weekdays", Some(days)) => {
            days.as_array().into_iter().flatten().map(plain).collect::<Vec<_>>().join(", ")
        }
        ("flag", Some(flag)) => if flag.as_bool() == Some(true) { "yes" } else { "no" }.to_owned(),
        ("percent", Some(share)) => {
            let share =
                plain(share).parse::<Decimal>().ok().and_then(|it| it.checked_mul(Decimal::ONE_HUNDRED));
            share.map(|it| it.normalize().to_string()).unwrap_or_default()
        }
        (choices, Some(one)) if choices.contains(' ') => plain(one).to_lowercase(),
        (_, one) => one.map(plain).unwrap_or_default(),
    }
}

/// An empty value clears its setting. A fault is told by the field's label.
pub(crate) fn write(document: &mut DocumentMut, values: &BTreeMap<String, String>) -> Result<(), Error> {
    for (key, typed) in values.iter().map(|(key, typed)| (key, typed.trim())) {
        let [_, label, written, _] =
            field(key).ok_or_else(|| Error::unusable(format!("No form has a setting “{key}”.")))?;
        if typed == shown(document, key, written).trim() {
            continue;
        }
        let item = (!typed.is_empty()).then(|| item(key, typed, written)).transpose();
        let item = item.map_err(|wanted| Error::unusable(format!("{label}: write {wanted}.")))?;
        let (table, name) = match key.split_once('/') {
            Some((section, name)) => {
                (document.entry(section).or_insert(toml_edit::table()).as_table_like_mut(), name)
            }
            None => (document.as_item_mut().as_table_like_mut(), key.as_str()),
        };
        let Some(table) = table else { continue };
        match item {
            Some(item) => table.insert(name, item),
            None => table.remove(name),
        };
    }
    for (section, needed) in NEEDED {
        let Some(table) = document.get(section).and_then(Item::as_table_like) else { continue };
        match needed.iter().find(|key| !table.contains_key(key)) {
            Some(_) if table.is_empty() => _ = document.remove(section),
            Some(key) => {
                let label = label(&format!("{section}/{key}"));
                return Err(Error::unusable(format!(
                    "{label}: fill it in, or clear all the fields that go with it."
                )));
            }
            None => {}
        }
    }
    Ok(())
}

fn field(key: &str) -> Option<&'static [String; 4]> {
    GROUPS.group.iter().flat_map(|it| &it.fields).find(|it| it[0] == key)
}

pub(super) fn label(key: &str) -> String {
    field(key).map_or_else(|| words::capitalised(&key.replace(['_', '/'], " ")), |it| it[1].clone())
}

/// Or else what should have been typed.
fn item(key: &str, typed: &str, written: &str) -> Result<Item, &'static str> {
    let number = || typed.parse::<Decimal>().ok();
    let checked = |is_right: bool, wanted| is_right.then(|| value(typed)).ok_or(wanted);
    match (written, kind(written)) {
        _ if key == "currency" => {
            checked(typed.parse::<Currency>().is_ok(), "a currency’s code, such as USD")
        }
        ("weekdays", _) => {
            let days: Vec<_> =
                typed.split([',', ' ']).filter(|it| !it.is_empty()).map(str::to_lowercase).collect();
            let is_known = days
                .iter()
                .all(|day| toml::Value::from(day.as_str()).try_into::<wco_ledger::RunDay>().is_ok());
            is_known
                .then(|| value(days.iter().collect::<toml_edit::Array>()))
                .ok_or("days from Monday to Friday, with commas between")
        }
        ("flag", _) => {
            ["no", "yes"].iter().position(|&it| it == typed).map(|at| value(at == 1)).ok_or("yes or no")
        }
        (_, FieldKind::Text) => Ok(value(typed)),
        (_, FieldKind::Date) => {
            checked(crate::sheet::plain_date(typed).is_some(), "a date between 1900 and 2199")
        }
        (_, FieldKind::Amount) => checked(number().is_some(), "a plain number, such as 250000"),
        (_, FieldKind::Percent) => {
            let percent = number().filter(|it| (Decimal::ZERO..=Decimal::ONE_HUNDRED).contains(it));
            percent
                .map(|it| value((it / Decimal::ONE_HUNDRED).normalize().to_string()))
                .ok_or("a number from 0 to 100")
        }
        (_, FieldKind::Days) => {
            typed.parse::<u16>().map(|it| value(i64::from(it))).map_err(|_| "a whole number of days")
        }
        (_, FieldKind::Whole) => {
            typed.parse::<u8>().map(|it| value(i64::from(it))).map_err(|_| "a small whole number")
        }
        (_, FieldKind::Choice(choices)) => {
            checked(choices.iter().any(|it| it == typed), "one of its choices")
        }
        (_, FieldKind::Lines) => {
            let lines = typed.lines().filter(|it| !it.trim().is_empty());
            let pairs = lines
                .map(|line| line.split_once('=').map(|(code, means)| (code.trim(), value(means.trim()))));
            pairs
                .collect::<Option<Table>>()
                .map(Item::Table)
                .ok_or("each line as a code, then =, then its meaning")
        }
    }
}
