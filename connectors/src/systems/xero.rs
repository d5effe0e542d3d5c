//! Xero's Accounting API.

use std::collections::HashSet;

use rust_decimal::Decimal;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;
use url::Url;
use wco_ledger::{Currency, Date, Side};

use super::{MOST_PAGES, PAGE, Session, choose, months, settle};
use crate::http::{Http, address};
use crate::oauth::Endpoints;
use crate::snapshot::{Account, Document, Figure, Item, Settlement};
use crate::{Error, Organisation, Secret, Snapshot};

pub(crate) const ENDPOINTS: Endpoints = Endpoints {
    api: "https://api.xero.com",
    consent: "https://login.xero.com/identity/connect/authorize",
    tokens: "https://identity.xero.com/connect/token",
    scopes: "offline_access accounting.invoices.read accounting.payments.read accounting.settings.read \
             accounting.reports.profitandloss.read accounting.reports.banksummary.read",
};
/// Each list of documents, with its records' id and their sign.
const LISTS: [(&str, &str, i8); 4] = [
    ("Invoices", "InvoiceID", 1),
    ("CreditNotes", "CreditNoteID", -1),
    ("Overpayments", "OverpaymentID", -1),
    ("Prepayments", "PrepaymentID", -1),
];
/// A profit and loss report's totals of revenue and of cost, as Xero's regions name them.
const TOTALS: [&[&str]; 2] = [
    &["total income", "total revenue", "total trading income", "total turnover", "total sales"],
    &["total cost of sales", "total cost of goods sold", "total direct costs"],
];

/// Written `/Date(1539993600000+0000)/`: milliseconds, to the midnight in UTC that starts the day.
#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "String")]
struct Day(Date);

impl TryFrom<String> for Day {
    type Error = String;
    fn try_from(text: String) -> Result<Day, String> {
        let from_epoch = |rest: &str| {
            let end = rest.char_indices().skip(1).find(|(_, it)| !it.is_ascii_digit())?.0;
            Some(jiff::Timestamp::from_millisecond(rest[..end].parse().ok()?).ok()?.to_string())
        };
        let written = text.strip_prefix("/Date(").map_or(Some(text.clone()), from_epoch);
        written.and_then(|it| it.get(..10)?.parse().ok()).map(Day).ok_or(format!("`{text}` is not a date"))
    }
}

/// An invoice, a bill, a credit note, an overpayment or a prepayment.
#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Record {
    r#type: String,
    invoice_number: Option<String>,
    credit_note_number: Option<String>,
    contact: Named,
    date: Day,
    due_date: Option<Day>,
    total: Figure,
    #[serde(alias = "RemainingCredit")]
    amount_due: Figure,
    currency_code: Option<Currency>,
    /// Foreign units for one of the company's.
    currency_rate: Option<Figure>,
    #[serde(default)]
    allocations: Vec<Payment>,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Named {
    name: String,
    base_currency: Option<Currency>,
}

/// Or the part of a credit that is set against an invoice.
#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Payment {
    date: Day,
    amount: Figure,
    invoice: Option<Link>,
    #[serde(default)]
    is_deleted: bool,
}

#[derive(Deserialize)]
struct Link {
    #[serde(rename = "InvoiceID")]
    id: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Stocked {
    code: String,
    name: Option<String>,
    quantity_on_hand: Option<Figure>,
    total_cost_pool: Option<Figure>,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Row {
    #[serde(default)]
    row_type: String,
    #[serde(default)]
    cells: Vec<Cell>,
    #[serde(default)]
    rows: Vec<Row>,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Cell {
    #[serde(default)]
    value: String,
    #[serde(default)]
    attributes: Vec<Cell>,
}

pub(crate) async fn tenant(
    http: &Http,
    api: &Url,
    token: &Secret,
    wanted: Option<&str>,
) -> Result<String, Error> {
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct Tenant {
        tenant_id: String,
        tenant_name: Option<String>,
    }
    let url = address(api, &["Connections"], &[]);
    let reply =
        http.send("its organisations", |client| client.get(url.clone()).bearer_auth(&token.0)).await?;
    let all: Vec<Tenant> = http.read("its organisations", &reply)?;
    Ok(choose(all, wanted, |it| it.tenant_name.as_deref().unwrap_or(&it.tenant_id))?.tenant_id)
}

impl Session<'_> {
    /// The list under `key`, which is there even when it is empty, and the count of all its pages' records.
    async fn xero_list<T: DeserializeOwned>(
        &mut self,
        path: &[&str],
        key: &str,
        query: &[(&str, &str)],
    ) -> Result<(Vec<T>, Option<u64>), Error> {
        let what = path.join("/");
        let mut reply: Value = self.get(&what, &[&["api.xro", "2.0"], path].concat(), query).await?;
        let list = reply
            .get_mut(key)
            .map(Value::take)
            .ok_or_else(|| self.http.unreadable(&what, format!("it has no {key}")))?;
        let list = serde_json::from_value(list).map_err(|error| self.http.unreadable(&what, error))?;
        Ok((list, reply.pointer("/pagination/itemCount").and_then(Value::as_u64)))
    }

    /// Those that count, each with its id. A draft may lack any field.
    async fn xero_pages<T: DeserializeOwned>(
        &mut self,
        list: &str,
        id: &str,
    ) -> Result<Vec<(String, T)>, Error> {
        let (mut all, mut seen) = (Vec::new(), HashSet::new());
        for page in 1..=MOST_PAGES {
            let query = [("page", &*page.to_string()), ("pageSize", &PAGE.to_string())];
            let (records, count) = self.xero_list::<Value>(&[list], list, &query).await?;
            let is_last = records.is_empty();
            for record in records {
                let own = record[id]
                    .as_str()
                    .ok_or_else(|| self.http.unreadable(list, format!("one has no {id}")))?
                    .to_owned();
                if !seen.insert(own.clone()) {
                    return Err(self.slipped(list));
                } else if ["AUTHORISED", "PAID"].map(Value::from).contains(&record["Status"]) {
                    let read = serde_json::from_value(record)
                        .map_err(|error| self.http.unreadable(list, format!("in {own}, {error}")));
                    all.push((own, read?));
                }
            }
            match count.map(|count| (seen.len() as u64).cmp(&count)) {
                Some(std::cmp::Ordering::Equal) => return Ok(all),
                None if is_last => return Ok(all),
                Some(order) if is_last || order.is_gt() => return Err(self.slipped(list)),
                _ => {}
            }
        }
        Err(self.endless(list))
    }

    /// Its rows, those of its sections included.
    async fn xero_report(&mut self, name: &str, query: &[(&str, &str)]) -> Result<Vec<Row>, Error> {
        let report = self.xero_list::<Row>(&["Reports", name], "Reports", query).await?.0.pop();
        let sections = report.ok_or_else(|| self.http.unreadable(name, "it is empty"))?.rows;
        Ok(sections
            .into_iter()
            .flat_map(|mut it| std::mem::take(&mut it.rows).into_iter().chain([it]))
            .collect())
    }

    fn xero_figure(&self, what: &str, cell: Option<&Cell>) -> Result<Decimal, Error> {
        let figure = cell.and_then(|it| Figure::try_from(it.value.parse::<Decimal>().ok()?).ok());
        figure.map(|it| it.0).ok_or_else(|| self.http.unreadable(what, "a figure is no number"))
    }
}

pub(super) async fn organisation(session: &mut Session<'_>) -> Result<Organisation, Error> {
    match session.xero_list(&["Organisation"], "Organisations", &[]).await?.0.pop() {
        Some(Named { name, base_currency: Some(currency) }) => Ok(Organisation { name, currency }),
        _ => Err(session.http.unreadable("Organisation", "it has no currency")),
    }
}

pub(super) async fn pull(
    session: &mut Session<'_>,
    organisation: Organisation,
    today: Date,
) -> Result<Snapshot, Error> {
    let documents = documents(session, organisation.currency).await?;
    let item = |it: Stocked| {
        Some(Item {
            on_hand: it.quantity_on_hand?.0,
            value: it.total_cost_pool?.0,
            sku: it.code,
            description: it.name.unwrap_or_default(),
        })
    };
    let items = session.xero_list(&["Items"], "Items", &[]).await?.0.into_iter().filter_map(item).collect();
    let (accounts, mut figures) = (accounts(session, organisation.currency, today).await?, Vec::new());
    for (month, [first, last]) in months(today) {
        let rows = session
            .xero_report(
                "ProfitAndLoss",
                &[("fromDate", &first), ("toDate", &last), ("standardLayout", "true")],
            )
            .await?;
        let [revenue, cogs] = TOTALS.map(|labels| {
            let is_total =
                |it: &&Row| it.cells.first().is_some_and(|it| labels.contains(&&*it.value.to_lowercase()));
            let total = rows.iter().filter(|it| it.row_type == "SummaryRow").find(is_total);
            total.map_or(Ok(Decimal::ZERO), |it| session.xero_figure("ProfitAndLoss", it.cells.get(1)))
        });
        let [revenue, cogs] = [revenue?, cogs?];
        // A total under a name that is not known must not pass for none.
        let gross = rows
            .iter()
            .find(|it| it.cells.first().is_some_and(|it| it.value.eq_ignore_ascii_case("gross profit")));
        if gross
            .map(|it| session.xero_figure("ProfitAndLoss", it.cells.get(1)))
            .transpose()?
            .is_some_and(|it| it != revenue - cogs)
        {
            return Err(session.http.unreadable(
                "ProfitAndLoss",
                format!("the totals of {month} do not come to its gross profit"),
            ));
        }
        figures.push((month, [revenue, cogs]));
    }
    Ok(Snapshot { organisation, documents, items, accounts, months: figures })
}

async fn documents(session: &mut Session<'_>, home: Currency) -> Result<Vec<Document>, Error> {
    let (mut documents, mut settlements) = (Vec::new(), Vec::new());
    let settlement = |it: &Payment, is_cash| Settlement { date: it.date.0, amount: it.amount.0, is_cash };
    for (list, id, sign) in LISTS {
        for (id, it) in session.xero_pages::<Record>(list, id).await? {
            for part in it.allocations.iter().filter(|it| !it.is_deleted) {
                let both = part.invoice.iter().map(|it| it.id.clone()).chain([id.clone()]);
                settlements.extend(both.map(|id| (id, settlement(part, false))));
            }
            let is_sale = it.r#type.starts_with("ACCREC") || it.r#type.starts_with("RECEIVE");
            documents.push(Document {
                side: if is_sale { Side::Receivable } else { Side::Payable },
                id,
                number: it.credit_note_number.or(it.invoice_number).unwrap_or_default(),
                party: it.contact.name,
                issued: it.date.0,
                due: it.due_date.map(|it| it.0),
                amount: it.total.0 * Decimal::from(sign),
                open: it.amount_due.0 * Decimal::from(sign),
                currency: it.currency_code.unwrap_or(home),
                rate: it.currency_rate.and_then(|it| Decimal::ONE.checked_div(it.0)),
                terms: String::new(),
                is_held: false,
                settlements: Vec::new(),
            });
        }
    }
    let payments = session.xero_pages::<Payment>("Payments", "PaymentID").await?;
    settlements.extend(
        payments.iter().filter_map(|(_, it)| Some((it.invoice.as_ref()?.id.clone(), settlement(it, true)))),
    );
    settle(&mut documents, settlements);
    Ok(documents)
}

/// The report is in the company's currency, whatever the account's. Cards are debts, and are left out.
async fn accounts(session: &mut Session<'_>, home: Currency, today: Date) -> Result<Vec<Account>, Error> {
    let (chart, _) = session.xero_list::<Value>(&["Accounts"], "Accounts", &[]).await?;
    let is_card = |id: &Cell| {
        chart.iter().any(|it| it["AccountID"] == id.value && it["BankAccountType"] == "CREDITCARD")
    };
    let day = today.to_string();
    let rows = session.xero_report("BankSummary", &[("fromDate", &day), ("toDate", &day)]).await?;
    let closing = rows.iter().find_map(|row| row.cells.iter().position(|it| it.value == "Closing Balance"));
    let named =
        rows.iter().filter(|it| it.row_type == "Row").filter_map(|row| Some((row.cells.first()?, row)));
    let account = |(name, row): (&Cell, &Row)| {
        let balance = session.xero_figure("BankSummary", closing.and_then(|at| row.cells.get(at)))?;
        Ok(Account { name: name.value.clone(), currency: home, balance })
    };
    named.filter(|(name, _)| !name.attributes.iter().any(is_card)).map(account).collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_date_has_several_spellings() {
        for (text, day) in [
            ("/Date(1539993600000+0000)/", Some("2018-10-20")),
            ("/Date(1552326816230)/", Some("2019-03-11")),
            ("/Date(-86400000+1300)/", Some("1969-12-31")),
            ("2018-10-20T00:00:00", Some("2018-10-20")),
            ("/Date(99999999999999999)/", None),
            ("/Date(é)/", None),
        ] {
            assert_eq!(
                super::Day::try_from(text.to_owned()).ok().map(|it| it.0.to_string()).as_deref(),
                day,
                "{text}"
            );
        }
    }
}
