//! ERPNext's REST API.

use std::collections::{BTreeMap, HashMap};

use rust_decimal::Decimal;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use wco_ledger::{Currency, Date, Side};

use super::{MOST_PAGES, PAGE, Session, choose, months, settle};
use crate::snapshot::{Account, Document, Figure, Item, Settlement};
use crate::{Error, Organisation, Snapshot};

const INVOICE_FIELDS: &str = "posting_date due_date currency conversion_rate party_account_currency outstanding_amount \
    grand_total rounded_total base_grand_total base_rounded_total";
const INVOICES: [(Side, &str, &str); 2] = [
    (Side::Receivable, "Sales Invoice", "customer customer_name"),
    (Side::Payable, "Purchase Invoice", "supplier supplier_name bill_no on_hold"),
];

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
    /// Each page starts after the last name, so none slips. A site may cap a page, so only an empty one is the last.
    async fn records<T: DeserializeOwned>(
        &mut self,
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

pub(super) async fn organisation(session: &mut Session<'_>) -> Result<Organisation, Error> {
    let all = session.records::<Named>("Company", "default_currency", &[]).await?;
    let chosen =
        choose(all, Some(session.connection.company.as_str()).filter(|it| !it.is_empty()), |it| &it.name)?;
    session.connection.company.clone_from(&chosen.name);
    let currency =
        chosen.default_currency.ok_or_else(|| session.http.unreadable("Company", "it has no currency"))?;
    Ok(Organisation { name: chosen.name, currency })
}

pub(super) async fn pull(
    session: &mut Session<'_>,
    organisation: Organisation,
    today: Date,
) -> Result<Snapshot, Error> {
    let (documents, items) = (documents(session).await?, stock(session).await?);
    let chart: Vec<Ledger> = session
        .own_records("Account", "root_type account_type account_currency disabled", ("is_group", 0))
        .await?;
    let (mut accounts, mut figures) = (Vec::new(), Vec::new());
    for it in chart.iter().filter(|it| {
        it.account_type.as_deref() == Some("Bank")
            && it.root_type.as_deref() == Some("Asset")
            && it.disabled != Some(1)
    }) {
        let (path, query) = (
            ["api", "method", "erpnext.accounts.utils.get_balance_on"],
            [("account", &*it.name), ("date", &today.to_string())],
        );
        let balance = session.get::<Message<Figure>>("a bank balance", &path, &query).await?.message.0;
        accounts.push(Account {
            name: it.name.clone(),
            currency: it.account_currency.unwrap_or(organisation.currency),
            balance,
        });
    }
    for (month, days) in months(today) {
        match totals(session, &chart, days).await {
            // The month is before the site's first fiscal year.
            Err(Error::Service { why, .. }) if why.contains("FiscalYearError") => {}
            totals => figures.push((month, totals?)),
        }
    }
    Ok(Snapshot { organisation, documents, items, accounts, months: figures })
}

/// The report has no total for cost of goods sold, so both are summed from their accounts.
async fn totals(
    session: &mut Session<'_>,
    chart: &[Ledger],
    [first, last]: [String; 2],
) -> Result<[Decimal; 2], Error> {
    #[derive(Deserialize)]
    struct Report {
        result: Vec<Value>,
    }
    const NAME: &str = "Profit and Loss Statement";
    let filters = json!({
        "company": session.connection.company, "filter_based_on": "Date Range", "periodicity": "Monthly",
        "period_start_date": first, "period_end_date": last,
    });
    let query = [("report_name", NAME), ("filters", &filters.to_string()), ("ignore_prepared_report", "1")];
    let report: Message<Report> =
        session.get(NAME, &["api", "method", "frappe.desk.query_report.run"], &query).await?;
    let mut totals = [Decimal::ZERO; 2];
    for (row, it) in report
        .message
        .result
        .iter()
        .filter_map(|row| Some((row, chart.iter().find(|it| row["account"] == it.name)?)))
    {
        let kinds = [
            it.root_type.as_deref() == Some("Income"),
            it.account_type.as_deref() == Some("Cost of Goods Sold"),
        ];
        if let Some(at) = kinds.iter().position(|it| *it) {
            totals[at] +=
                Figure::deserialize(&row["total"]).map_err(|error| session.http.unreadable(NAME, error))?.0;
        }
    }
    Ok(totals)
}

async fn documents(session: &mut Session<'_>) -> Result<Vec<Document>, Error> {
    let (mut documents, mut names) = (Vec::new(), HashMap::new());
    for (side, doctype, fields) in INVOICES {
        for it in session
            .own_records::<Invoice>(doctype, &format!("{INVOICE_FIELDS} {fields}"), ("docstatus", 1))
            .await?
        {
            let currency = it.party_account_currency.unwrap_or(it.currency);
            let (rounded, exact) = if currency == it.currency {
                (it.rounded_total, it.grand_total)
            } else {
                (it.base_rounded_total, it.base_grand_total)
            };
            documents.push(Document {
                side,
                id: format!("{doctype} {}", it.name),
                number: it.bill_no.filter(|it| !it.trim().is_empty()).unwrap_or(it.name),
                party: names
                    .entry((side, it.party.clone()))
                    .or_insert(it.party_name.unwrap_or(it.party))
                    .clone(),
                issued: it.posting_date,
                due: it.due_date,
                amount: rounded.filter(|it| !it.0.is_zero()).unwrap_or(exact).0,
                open: it.outstanding_amount.0,
                currency,
                rate: (currency == it.currency).then_some(it.conversion_rate.0),
                terms: String::new(),
                is_held: it.on_hold == Some(1),
                settlements: Vec::new(),
            });
        }
    }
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
        &mut documents,
        on_invoices.iter().filter(|it| it.voucher_no != it.against_voucher_no).filter_map(settlement),
    );
    documents.extend(unallocated(&others, &names));
    Ok(documents)
}

/// What is left of each payment or journal that is set against no invoice.
fn unallocated(entries: &[&Entry], names: &HashMap<(Side, String), String>) -> Vec<Document> {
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
                is_held: false,
                settlements: Vec::new(),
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
