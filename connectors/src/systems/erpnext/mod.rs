//! ERPNext's REST API.

mod reports;
mod schedule;

use std::collections::{BTreeMap, HashMap};
use std::ops::RangeInclusive;

use async_trait::async_trait;
use rust_decimal::Decimal;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use wco_ledger::{Currency, Date, Month, Side, words};

use super::{Accounting, MOST_PAGES, PAGE, Session, choose, settle};
use crate::cashbook::Cashbook;
use crate::oauth::OAuth;
use crate::profit::Profit;
use crate::snapshot::{Account, Document, Figure, Hold, Item, Ledgers, Settlement};
use crate::{Error, Organisation};

const INVOICE_FIELDS: &str = "posting_date due_date currency conversion_rate party_account_currency outstanding_amount \
    grand_total rounded_total base_grand_total base_rounded_total";
const INVOICES: [(Side, &str, &str); 2] = [
    (Side::Receivable, "Sales Invoice", "customer customer_name"),
    (Side::Payable, "Purchase Invoice", "supplier supplier_name bill_no on_hold release_date"),
];

/// What the books call each party, by its side and id.
type Names = HashMap<(Side, String), String>;

#[derive(Default)]
pub struct ErpNext {
    chart: Vec<Ledger>,
    names: Names,
}

#[derive(Deserialize)]
struct Invoice {
    name: String,
    #[serde(alias = "customer", alias = "supplier")]
    party: String,
    #[serde(alias = "customer_name", alias = "supplier_name")]
    party_name: Option<String>,
    posting_date: Date,
    due_date: Option<Date>,
    currency: Currency,
    /// The company's units for one of `currency`.
    conversion_rate: Figure,
    /// `outstanding_amount` and the payment ledger are in this, which is `currency` or the company's.
    party_account_currency: Option<Currency>,
    outstanding_amount: Figure,
    grand_total: Figure,
    base_grand_total: Figure,
    /// Zero where rounding is off.
    rounded_total: Option<Figure>,
    base_rounded_total: Option<Figure>,
    /// The supplier's own number.
    bill_no: Option<String>,
    on_hold: Option<u8>,
    /// The day on which the hold ends. It may be empty.
    release_date: Option<String>,
}

/// Of the payment ledger. On either side, what is owed is positive.
#[derive(Deserialize)]
struct Entry {
    posting_date: Date,
    account_type: String,
    account_currency: Currency,
    party_type: String,
    party: String,
    voucher_type: String,
    voucher_no: String,
    against_voucher_type: String,
    against_voucher_no: String,
    amount_in_account_currency: Figure,
}

#[derive(Deserialize)]
struct Ledger {
    name: String,
    root_type: Option<String>,
    account_type: Option<String>,
    account_currency: Option<Currency>,
    disabled: Option<u8>,
}

#[derive(Deserialize)]
struct Bin {
    item_code: String,
    warehouse: String,
    actual_qty: Figure,
    stock_value: Figure,
}

#[derive(Deserialize)]
struct Named {
    name: String,
    default_currency: Option<Currency>,
}

#[derive(Deserialize)]
struct Message<T> {
    message: T,
}

impl Session<'_> {
    async fn records<T: DeserializeOwned>(
        &mut self,
        doctype: &str,
        fields: &str,
        filters: &[Value],
    ) -> Result<Vec<T>, Error> {
        self.records_under(None, doctype, fields, filters).await
    }

    /// A child table is read by leave of its `parent`.
    ///
    /// Each page starts after the last name, so none slips. A site may cap a page, so only an empty one is the last.
    async fn records_under<T: DeserializeOwned>(
        &mut self,
        parent: Option<&str>,
        doctype: &str,
        fields: &str,
        filters: &[Value],
    ) -> Result<Vec<T>, Error> {
        #[derive(Deserialize)]
        struct Page {
            data: Vec<Value>,
        }
        let (fields, mut all, mut last) = (
            json!(Vec::from_iter(fields.split_whitespace().chain(["name"]))).to_string(),
            Vec::new(),
            Value::Null,
        );
        for _ in 0..MOST_PAGES {
            let after = (!last.is_null()).then(|| json!(["name", ">", last]));
            let filters = json!([filters, after.as_slice()].concat()).to_string();
            let query = [
                ("fields", &*fields),
                ("filters", &filters),
                ("order_by", "name asc"),
                ("limit_page_length", &PAGE.to_string()),
            ];
            let query = [&query[..], parent.map(|it| ("parent", it)).as_slice()].concat();
            let Page { data } = self.get(doctype, &["api", "resource", doctype], &query).await?;
            match data.last().map(|it| it["name"].clone()) {
                None => return Ok(all),
                Some(name) if name == last || name.is_null() => {
                    return Err(self.http.unreadable(doctype, "a page came twice"));
                }
                Some(name) => last = name,
            }
            all.extend(
                serde_json::from_value::<Vec<T>>(data.into())
                    .map_err(|error| self.http.unreadable(doctype, error))?,
            );
        }
        Err(self.endless(doctype))
    }

    async fn own_records<T: DeserializeOwned>(
        &mut self,
        doctype: &str,
        fields: &str,
        (field, value): (&str, u8),
    ) -> Result<Vec<T>, Error> {
        self.records(
            doctype,
            fields,
            &[json!(["company", "=", self.connection.company]), json!([field, "=", value])],
        )
        .await
    }
}

#[async_trait]
impl Accounting for ErpNext {
    fn oauth(&self) -> Option<&'static dyn OAuth> {
        None
    }

    async fn organisation(&mut self, session: &mut Session<'_>) -> Result<Organisation, Error> {
        let all = session.records::<Named>("Company", "default_currency", &[]).await?;
        let chosen =
            choose(all, Some(session.connection.company.as_str()).filter(|it| !it.is_empty()), |it| {
                &it.name
            })?;
        session.connection.company.clone_from(&chosen.name);
        let currency = chosen
            .default_currency
            .ok_or_else(|| session.http.unreadable("Company", "it has no currency"))?;
        Ok(Organisation { name: chosen.name, currency })
    }

    async fn ledgers(
        &mut self,
        session: &mut Session<'_>,
        home: Currency,
        today: Date,
    ) -> Result<Ledgers, Error> {
        let (mut documents, names) = invoices(session, today).await?;
        add_payments(session, &mut documents, &names).await?;
        let items = stock(session).await?;
        let fields = "root_type account_type account_currency disabled";
        (self.names, self.chart) = (names, session.own_records("Account", fields, ("is_group", 0)).await?);
        let (mut accounts, day) = (Vec::new(), today.to_string());
        let mut cash: Vec<_> = self.chart.iter().filter(|it| it.is_cash()).collect();
        // Flows that name no account go to the first, which must not be the till.
        cash.sort_by_key(|it| {
            (it.account_type.as_deref() != Some("Bank"), it.root_type.as_deref() == Some("Liability"))
        });
        for it in cash {
            let path = ["api", "method", "erpnext.accounts.utils.get_balance_on"];
            let query = [("account", &*it.name), ("date", &day)];
            let balance = session.get::<Message<Figure>>("a bank balance", &path, &query).await?.message.0;
            accounts.extend((it.disabled != Some(1) || !balance.is_zero()).then(|| Account {
                id: it.name.clone(),
                name: it.name.clone(),
                currency: it.account_currency.unwrap_or(home),
                balance,
                cashbook: None,
            }));
        }
        Ok(Ledgers { documents, items, accounts, differences: Vec::new() })
    }

    async fn profit(&mut self, session: &mut Session<'_>, month: Month) -> Result<Profit, Error> {
        reports::profit(session, &self.chart, month).await
    }

    async fn cashbooks(
        &mut self,
        session: &mut Session<'_>,
        accounts: &[Account],
        days: RangeInclusive<Date>,
    ) -> Result<HashMap<String, Cashbook>, Error> {
        let mut all = HashMap::new();
        for Account { id, .. } in accounts {
            let entries = reports::entries(session, id, &days, &self.names).await?;
            all.insert(id.clone(), Cashbook { opening: None, entries });
        }
        Ok(all)
    }
}

impl Ledger {
    /// An overdraft is a bank account among the liabilities. So is a card, which only its name tells apart.
    fn is_cash(&self) -> bool {
        let is_card = self.root_type.as_deref() == Some("Liability")
            && words::holds_one_of(&self.name, "card, cards, visa, mastercard, amex");
        matches!(self.account_type.as_deref(), Some("Bank" | "Cash")) && !is_card
    }
}

impl Invoice {
    fn document(
        self,
        side: Side,
        doctype: &str,
        party: String,
        terms: &[schedule::Term],
        today: Date,
    ) -> Document {
        let currency = self.party_account_currency.unwrap_or(self.currency);
        let (rounded, exact, to_account) = if currency == self.currency {
            (self.rounded_total, self.grand_total, Decimal::ONE)
        } else {
            (self.base_rounded_total, self.base_grand_total, self.conversion_rate.0)
        };
        let ends = self.release_date.and_then(|it| it.parse::<Date>().ok());
        let is_held = self.on_hold == Some(1) && ends.is_none_or(|day| day > today);
        let mut document = Document {
            side,
            id: format!("{doctype} {}", self.name),
            number: self.bill_no.filter(|it| !it.trim().is_empty()).unwrap_or(self.name),
            party,
            issued: self.posting_date,
            due: self.due_date,
            amount: rounded.filter(|it| !it.0.is_zero()).unwrap_or(exact).0,
            open: self.outstanding_amount.0,
            currency,
            rate: (currency == self.currency).then_some(self.conversion_rate.0),
            terms: String::new(),
            hold: is_held.then_some(Hold { ends }),
            settlements: Vec::new(),
            instalments: Vec::new(),
        };
        schedule::apply(&mut document, terms, to_account);
        document
    }
}

/// The books know a party by its name, so two that share one get their ids after it.
fn distinct_names(invoices: &[Invoice]) -> HashMap<String, String> {
    let mut names = HashMap::new();
    for it in invoices {
        names.entry(&it.party).or_insert(it.party_name.as_ref().unwrap_or(&it.party));
    }
    let plain = |name: &str| name.split_whitespace().collect::<Vec<_>>().join(" ").to_lowercase();
    let mut uses = HashMap::<_, usize>::new();
    names.values().for_each(|name| *uses.entry(plain(name)).or_default() += 1);
    let named = |(id, name): (&String, &String)| {
        let is_own = id == name || uses.get(&plain(name)) == Some(&1);
        (id.clone(), if is_own { name.clone() } else { format!("{name} ({id})") })
    };
    names.into_iter().map(named).collect()
}

async fn invoices(session: &mut Session<'_>, today: Date) -> Result<(Vec<Document>, Names), Error> {
    let (mut documents, mut names) = (Vec::new(), Names::new());
    for (side, doctype, fields) in INVOICES {
        let all: Vec<Invoice> =
            session.own_records(doctype, &format!("{INVOICE_FIELDS} {fields}"), ("docstatus", 1)).await?;
        let terms = schedule::terms(session, doctype).await;
        let terms =
            session.unless_refused(&format!("Each {doctype} falls due whole, with no discount"), terms)?;
        let own = distinct_names(&all);
        for it in all {
            let party = own.get(&it.party).unwrap_or(&it.party).clone();
            let terms = terms.get(&it.name).map_or(&[][..], Vec::as_slice);
            documents.push(it.document(side, doctype, party, terms, today));
        }
        names.extend(own.into_iter().map(|(id, name)| ((side, id), name)));
    }
    Ok((documents, names))
}

async fn add_payments(
    session: &mut Session<'_>,
    documents: &mut Vec<Document>,
    names: &Names,
) -> Result<(), Error> {
    let fields = "posting_date account_type account_currency party_type party voucher_type voucher_no \
                  against_voucher_type against_voucher_no amount_in_account_currency";
    let entries: Vec<Entry> = session.own_records("Payment Ledger Entry", fields, ("delinked", 0)).await?;
    let trade = entries.iter().filter(|it| ["Customer", "Supplier"].contains(&&*it.party_type));
    let (on_invoices, others): (Vec<_>, Vec<_>) =
        trade.partition(|it| it.against_voucher_type.ends_with(" Invoice"));
    let is_credit: HashMap<_, _> =
        documents.iter().map(|it| (it.id.clone(), it.amount.is_sign_negative())).collect();
    let settlement = |it: &&Entry| {
        let (id, amount) = (
            format!("{} {}", it.against_voucher_type, it.against_voucher_no),
            it.amount_in_account_currency.0,
        );
        let amount = if *is_credit.get(&id)? { amount } else { -amount };
        Some((id, Settlement { date: it.posting_date, amount, is_cash: it.voucher_type == "Payment Entry" }))
    };
    settle(
        documents,
        on_invoices.iter().filter(|it| it.voucher_no != it.against_voucher_no).filter_map(settlement),
    );
    documents.extend(unallocated(&others, names));
    Ok(())
}

/// What is left of each payment or journal that is set against no invoice.
fn unallocated(entries: &[&Entry], names: &Names) -> Vec<Document> {
    let mut left = BTreeMap::new();
    for it in entries {
        let side = if it.account_type == "Receivable" { Side::Receivable } else { Side::Payable };
        let document = left
            .entry((&it.against_voucher_no, &it.party, side, it.account_currency.code()))
            .or_insert_with(|| Document {
                side,
                id: it.against_voucher_no.clone(),
                number: it.against_voucher_no.clone(),
                party: names.get(&(side, it.party.clone())).unwrap_or(&it.party).clone(),
                issued: it.posting_date,
                due: None,
                amount: Decimal::ZERO,
                open: Decimal::ZERO,
                currency: it.account_currency,
                rate: None,
                terms: String::new(),
                hold: None,
                settlements: Vec::new(),
                instalments: Vec::new(),
            });
        document.amount += it.amount_in_account_currency.0;
        (document.open, document.issued) = (document.amount, document.issued.min(it.posting_date));
    }
    left.into_values().filter(|it| !it.amount.is_zero()).collect()
}

/// A bin has no company, but its warehouse has.
async fn stock(session: &mut Session<'_>) -> Result<Vec<Item>, Error> {
    let (own, mut items) =
        (session.own_records::<Named>("Warehouse", "", ("is_group", 0)).await?, BTreeMap::new());
    let bins = session.records::<Bin>("Bin", "item_code warehouse actual_qty stock_value", &[]).await?;
    for bin in bins.into_iter().filter(|bin| own.iter().any(|it| it.name == bin.warehouse)) {
        let [on_hand, value]: &mut [Decimal; 2] = items.entry(bin.item_code).or_default();
        (*on_hand, *value) = (*on_hand + bin.actual_qty.0, *value + bin.stock_value.0);
    }
    Ok(items
        .into_iter()
        .map(|(sku, [on_hand, value])| Item { sku, description: String::new(), on_hand, value })
        .collect())
}
