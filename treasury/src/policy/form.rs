//! The usual rules of a policy as a form. The rest of its text stays as it is.

use std::collections::BTreeMap;

use rust_decimal::Decimal;
use toml_edit::{ArrayOfTables, DocumentMut, InlineTable, Item, Table, Value, value};
use wco_ledger::{Currency, Date};
use wco_report::{FieldKind, FormField};

use crate::Error;

/// Each one's rule, the part of it that the field holds, its other parts, its label and its claim's wording.
const FIELDS: [(&str, &str, &str, &str, &str); 7] = [
    ("minimum_cash", "amount", "", "Minimum cash", "Cash is at least #."),
    (
        "liquidity_coverage",
        "ratio",
        "",
        "Cover of the next 30 days’ payments, times",
        "Cash, credit and receipts cover payments # times.",
    ),
    ("bank_share", "", "", "Most at one bank", "No bank holds over #% of cash."),
    ("transfer_limit", "", "", "Largest transfer", "No transfer is over #."),
    ("period_limit", "amount", "hours 24", "Most moved in a day", "No more than # is moved in the period."),
    (
        "approval",
        "above",
        "approvers 2",
        "More approvers are needed above",
        "A transfer of over # needs more than one approver.",
    ),
    (
        "destinations",
        "",
        "",
        "Money may go to: a name, a comma and an account number on each line",
        "Money goes only to these accounts.",
    ),
];

fn plain(it: &Value) -> String {
    it.as_str().map_or_else(|| it.clone().decorated("", "").to_string().replace('_', ""), str::to_owned)
}

/// Of the first claim with that rule.
fn shown(document: &DocumentMut, rule: &str, part: &str) -> Option<String> {
    let item = document.get("claim")?.as_array_of_tables()?.iter().find_map(|claim| claim.get(rule))?;
    let found = if part.is_empty() { item } else { item.get(part)? }.as_value()?;
    let line = |it: &Value| {
        Some(format!(
            "{}, {}",
            plain(it.as_inline_table()?.get("name")?),
            plain(it.as_inline_table()?.get("number")?)
        ))
    };
    Some(match rule {
        "destinations" => found.as_array()?.iter().filter_map(line).collect::<Vec<_>>().join("\n"),
        "bank_share" => {
            plain(found).parse::<Decimal>().ok()?.checked_mul(Decimal::ONE_HUNDRED)?.normalize().to_string()
        }
        _ => plain(found),
    })
}

pub fn policy_form(policy: Option<&str>) -> Vec<FormField> {
    let document = policy.and_then(|text| text.parse().ok()).unwrap_or_default();
    let field = |(rule, part, _, label, _): (&str, &str, &str, &str, &str)| FormField {
        key: rule.to_owned(),
        label: label.to_owned(),
        kind: match rule {
            "destinations" => FieldKind::Lines,
            "bank_share" => FieldKind::Percent,
            _ => FieldKind::Amount,
        },
        hint: "No rule".to_owned(),
        value: shown(&document, rule, part).unwrap_or_default(),
    };
    FIELDS.map(field).into()
}

/// The next version of `policy`. An empty value takes its claim out.
pub fn policy_with(
    policy: Option<&str>,
    values: &BTreeMap<String, String>,
    currency: Currency,
    from: Date,
) -> Result<String, Error> {
    let mut document: DocumentMut = policy.and_then(|text| text.parse().ok()).unwrap_or_default();
    let version = document.get("version").and_then(Item::as_integer).unwrap_or(0) + 1;
    document["version"] = value(version);
    document.entry("currency").or_insert(value(currency.code()));
    for (number, (rule, part, others, label, wording)) in (1..).zip(FIELDS) {
        let typed = values.get(rule).map(|it| it.trim());
        let Some(typed) = typed.filter(|&it| it != shown(&document, rule, part).unwrap_or_default()) else {
            continue;
        };
        let Some(claims) =
            document.entry("claim").or_insert(ArrayOfTables::new().into()).as_array_of_tables_mut()
        else {
            continue;
        };
        let at = claims.iter().position(|claim| claim.contains_key(rule));
        if typed.is_empty() {
            at.into_iter().for_each(|at| _ = claims.remove(at));
            continue;
        }
        if at.is_none() {
            let mut own = InlineTable::new();
            own.extend(
                others.split_once(' ').and_then(|(key, number)| Some((key, number.parse::<i64>().ok()?))),
            );
            let named = [
                ("id", format!("RULE-{version}-{number}")),
                ("source", "The policy form".to_owned()),
                ("effective", from.to_string()),
            ];
            claims.push(
                named
                    .into_iter()
                    .map(|(key, text)| (key, value(text)))
                    .chain([(rule, value(own))])
                    .collect::<Table>(),
            );
        }
        let Some(claim) = claims.get_mut(at.unwrap_or(claims.len() - 1)) else { continue };
        let new = typed_value(rule, typed, &claim[rule]).ok_or_else(|| {
            Error::Invalid(format!("{label}: “{typed}” cannot be read. Write it as the label says."))
        })?;
        claim["text"] = value(wording.replace('#', typed));
        *if part.is_empty() { &mut claim[rule] } else { &mut claim[rule][part] } = value(new);
    }
    Ok(document.to_string())
}

/// A destination that stays keeps what the form does not show of it.
fn typed_value(rule: &str, typed: &str, old: &Item) -> Option<Value> {
    let destination = |line: &str| {
        let (name, number) = line.rsplit_once(',').map(|(name, number)| (name.trim(), number.trim()))?;
        let mut known = old.as_array().into_iter().flatten().filter_map(Value::as_inline_table);
        let mut own = known
            .find(|it| it.get("number").is_some_and(|it| plain(it) == number))
            .cloned()
            .unwrap_or_default();
        own.extend([("name", name), ("number", number)]);
        Some(own)
    };
    Some(match rule {
        "destinations" => typed
            .lines()
            .filter(|it| !it.trim().is_empty())
            .map(destination)
            .collect::<Option<toml_edit::Array>>()?
            .into(),
        "bank_share" => (typed.parse::<Decimal>().ok()? / Decimal::ONE_HUNDRED).to_string().into(),
        _ => typed.parse::<Decimal>().ok()?.to_string().into(),
    })
}
