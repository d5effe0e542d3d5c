//! Xero's Accounting API.

mod bank;
mod reports;

use std::collections::{HashMap, HashSet};
use std::ops::RangeInclusive;

use async_trait::async_trait;
use rust_decimal::Decimal;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;
use wco_ledger::{Currency, Date, Month, Side};

use super::{Accounting, MOST_PAGES, PAGE, Session, choose, settle};
use crate::cashbook::{CashEntry, Cashbook};
use crate::http::address;
use crate::oauth::{Endpoints, Grant, OAuth};
use crate::profit::Profit;
use crate::snapshot::{Account, Document, Figure, Item, Ledgers, Settlement};
use crate::{Error, Organisation};

const ENDPOINTS: Endpoints = Endpoints {
    api: "https://api.xero.com",
    consent: "https://login.xero.com/identity/connect/authorize",
    tokens: "https://identity.xero.com/connect/token",
    scopes: "offline_access accounting.invoices.read accounting.payments.read accounting.settings.read \
             accounting.banktransactions.read accounting.reports.profitandloss.read accounting.reports.banksummary.read",
    takes_pkce: true,
};
/// Each list of documents, with its records' id and their sign.
const LISTS: [(&str, &str, i8); 4] = [
    ("Invoices", "InvoiceID", 1),
    ("CreditNotes", "CreditNoteID", -1),
    ("Overpayments", "OverpaymentID", -1),
    ("Prepayments", "PrepaymentID", -1),
];

#[derive(Default)]
pub struct Xero {
    /// What payments of invoices have moved.
    paid: Vec<bank::Booked>,
    /// The ids of the accounts whose transactions are in another currency than the balance that Xero gives.
    foreign: HashSet<String>,
}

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
    /// In the currency of `account`.
    bank_amount: Option<Figure>,
    currency_rate: Option<Figure>,
    account: Option<bank::AccountLink>,
    #[serde(rename = "PaymentType")]
    kind: Option<String>,
    invoice: Option<Link>,
    #[serde(default)]
    is_deleted: bool,
}

#[derive(Deserialize)]
struct Link {
    #[serde(rename = "InvoiceID")]
    id: String,
    #[serde(rename = "Contact", default)]
    contact: Value,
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
#[serde(rename_all = "camelCase")]
struct Tenant {
    tenant_id: String,
    tenant_name: Option<String>,
}

struct Identity;

#[async_trait]
impl OAuth for Identity {
    fn endpoints(&self) -> Endpoints {
        ENDPOINTS
    }

    async fn company(&self, grant: Grant<'_>) -> Result<Option<String>, Error> {
        let Grant { http, api, token, wanted, .. } = grant;
        let url = address(api, &["Connections"], &[]);
        let reply =
            http.send("its organisations", |client| client.get(url.clone()).bearer_auth(&token.0)).await?;
        let all: Vec<Tenant> = http.read("its organisations", &reply)?;
        Ok(Some(choose(all, wanted, |it| it.tenant_name.as_deref().unwrap_or(&it.tenant_id))?.tenant_id))
    }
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
}

#[async_trait]
impl Accounting for Xero {
    fn oauth(&self) -> Option<&'static dyn OAuth> {
        Some(&Identity)
    }

    fn company_header(&self) -> Option<&'static str> {
        Some("xero-tenant-id")
    }

    async fn organisation(&mut self, session: &mut Session<'_>) -> Result<Organisation, Error> {
        match session.xero_list(&["Organisation"], "Organisations", &[]).await?.0.pop() {
            Some(Named { name, base_currency: Some(currency) }) => Ok(Organisation { name, currency }),
            _ => Err(session.http.unreadable("Organisation", "it has no currency")),
        }
    }

    async fn ledgers(
        &mut self,
        session: &mut Session<'_>,
        home: Currency,
        today: Date,
    ) -> Result<Ledgers, Error> {
        let mut documents = documents(session, home).await?;
        let payments = session.xero_pages::<Payment>("Payments", "PaymentID").await?;
        settle(
            &mut documents,
            payments
                .iter()
                .filter_map(|(_, it)| Some((it.invoice.as_ref()?.id.clone(), it.settlement(true)))),
        );
        self.paid = payments.iter().filter_map(|(_, it)| bank::paid(it)).collect();
        let items = session
            .xero_list(&["Items"], "Items", &[])
            .await?
            .0
            .into_iter()
            .filter_map(Stocked::item)
            .collect();
        let (chart, _) = session.xero_list::<Value>(&["Accounts"], "Accounts", &[]).await?;
        let foreign =
            chart.iter().filter(|it| it["CurrencyCode"].as_str().is_some_and(|it| it != home.code()));
        self.foreign = foreign.filter_map(|it| Some(it["AccountID"].as_str()?.to_owned())).collect();
        // A card is a debt, and no cash.
        let is_card =
            |id: &str| chart.iter().any(|it| it["AccountID"] == id && it["BankAccountType"] == "CREDITCARD");
        let accounts =
            reports::bank_balances(session, today).await?.into_iter().filter(|it| !is_card(&it.id));
        let accounts = accounts.map(|it| Account {
            id: it.id,
            name: it.name,
            currency: home,
            balance: it.amount,
            cashbook: None,
        });
        Ok(Ledgers { documents, items, accounts: accounts.collect(), differences: Vec::new() })
    }

    async fn profit(&mut self, session: &mut Session<'_>, month: Month) -> Result<Profit, Error> {
        reports::profit(session, month).await
    }

    /// No one list holds all that moves an account, so each is given its opening balance to be checked against.
    async fn cashbooks(
        &mut self,
        session: &mut Session<'_>,
        accounts: &[Account],
        days: RangeInclusive<Date>,
    ) -> Result<HashMap<String, Cashbook>, Error> {
        let spent = bank::transactions(session).await?;
        let before = reports::bank_balances(session, *days.start() - 1).await?;
        let mut all = HashMap::new();
        for Account { id, .. } in accounts {
            let opening = before.iter().find(|it| it.id == *id).map_or(Decimal::ZERO, |it| it.amount);
            // A foreign account's balance moves with its rate too, so its entries do not lead from one to the next.
            let opening = Some(opening).filter(|_| !self.foreign.contains(id));
            all.insert(id.clone(), Cashbook { opening, entries: Vec::new() });
        }
        for it in self.paid.drain(..).chain(spent).filter(|it| days.contains(&it.entry.date)) {
            let Some(account) = accounts.iter().find(|own| own.id == it.account) else { continue };
            let amount = if self.foreign.contains(&account.id) { it.at_home } else { Some(it.entry.amount) };
            match (all.get_mut(&account.id), amount) {
                (Some(book), Some(amount)) => book
                    .entries
                    .push(CashEntry { amount: account.currency.round(amount).decimal(), ..it.entry }),
                (Some(_), None) => {
                    all.remove(&account.id);
                    session.notes.push(format!(
                        "The transactions of {} are left out, since one has no exchange rate.",
                        account.name
                    ));
                }
                (None, _) => {}
            }
        }
        Ok(all)
    }
}

impl Payment {
    fn settlement(&self, is_cash: bool) -> Settlement {
        Settlement { date: self.date.0, amount: self.amount.0, is_cash }
    }
}

impl Stocked {
    /// None for one that is not tracked.
    fn item(self) -> Option<Item> {
        Some(Item {
            on_hand: self.quantity_on_hand?.0,
            value: self.total_cost_pool?.0,
            sku: self.code,
            description: self.name.unwrap_or_default(),
        })
    }
}

/// With their credits set against them, and no payment yet.
async fn documents(session: &mut Session<'_>, home: Currency) -> Result<Vec<Document>, Error> {
    let (mut documents, mut settlements) = (Vec::new(), Vec::new());
    for (list, id, sign) in LISTS {
        for (id, it) in session.xero_pages::<Record>(list, id).await? {
            for part in it.allocations.iter().filter(|it| !it.is_deleted) {
                let both = part.invoice.iter().map(|it| it.id.clone()).chain([id.clone()]);
                settlements.extend(both.map(|id| (id, part.settlement(false))));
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
                hold: None,
                settlements: Vec::new(),
                instalments: Vec::new(),
            });
        }
    }
    settle(&mut documents, settlements);
    Ok(documents)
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
