//! QuickBooks Online's Accounting API.

use std::collections::HashMap;

use rust_decimal::Decimal;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};
use wco_ledger::{Currency, Date, Side};

use super::{MOST_PAGES, PAGE, Session, months, settle};
use crate::oauth::Endpoints;
use crate::snapshot::{Account, Document, Figure, Item, Settlement};
use crate::{Error, Organisation, Snapshot};

pub(crate) const ENDPOINTS: Endpoints = Endpoints {
    api: "https://quickbooks.api.intuit.com",
    consent: "https://appcenter.intuit.com/connect/oauth2",
    tokens: "https://oauth.platform.intuit.com/oauth2/v1/tokens/bearer",
    scopes: "com.intuit.quickbooks.accounting",
};
/// Each side's documents, credits and payments.
const ENTITIES: [(Side, [&str; 3]); 2] = [
    (Side::Receivable, ["Invoice", "CreditMemo", "Payment"]),
    (Side::Payable, ["Bill", "VendorCredit", "BillPayment"]),
];
const INACTIVE_TOO: &str = " WHERE Active IN (true, false)";

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Transaction {
    id: String,
    doc_number: Option<String>,
    customer_ref: Option<Reference<String>>,
    vendor_ref: Option<Reference<String>>,
    txn_date: Date,
    due_date: Option<Date>,
    total_amt: Figure,
    balance: Option<Figure>,
    remaining_credit: Option<Figure>,
    unapplied_amt: Option<Figure>,
    currency_ref: Option<Reference<Currency>>,
    /// The company's units for one foreign.
    exchange_rate: Option<Figure>,
    sales_term_ref: Option<Reference<String>>,
    #[serde(default)]
    line: Vec<Line>,
}

#[derive(Deserialize)]
struct Reference<T> {
    value: T,
    name: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Line {
    #[serde(default)]
    amount: Figure,
    #[serde(default)]
    linked_txn: Vec<Link>,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Link {
    txn_id: String,
    txn_type: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Term {
    id: String,
    due_days: Option<u16>,
    discount_days: Option<u16>,
    discount_percent: Option<Figure>,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Stocked {
    id: String,
    name: String,
    sku: Option<String>,
    #[serde(default)]
    track_qty_on_hand: bool,
    #[serde(default)]
    qty_on_hand: Figure,
    #[serde(default)]
    purchase_cost: Figure,
    asset_account_ref: Option<Reference<String>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Ledger {
    id: String,
    name: String,
    fully_qualified_name: Option<String>,
    account_type: String,
    active: Option<bool>,
    #[serde(default)]
    current_balance: Figure,
    currency_ref: Option<Reference<Currency>>,
}

impl Session<'_> {
    async fn quickbooks<T: DeserializeOwned>(
        &mut self,
        what: &str,
        path: &[&str],
        query: &[(&str, &str)],
    ) -> Result<T, Error> {
        let realm = self.connection.company.clone();
        self.get(
            what,
            &[&["v3", "company", &realm], path].concat(),
            &[query, &[("minorversion", "75")]].concat(),
        )
        .await
    }

    /// With no record, the answer has no list at all.
    async fn answer(&mut self, entity: &str, query: &str) -> Result<Map<String, Value>, Error> {
        #[derive(Deserialize)]
        #[serde(rename_all = "PascalCase")]
        struct Answer {
            query_response: Map<String, Value>,
        }
        Ok(self.quickbooks::<Answer>(entity, &["query"], &[("query", query)]).await?.query_response)
    }

    async fn select<T: DeserializeOwned>(&mut self, entity: &str, filter: &str) -> Result<Vec<T>, Error> {
        let mut all = Vec::new();
        for page in 0..MOST_PAGES {
            let query = format!(
                "SELECT * FROM {entity}{filter} ORDERBY Id STARTPOSITION {} MAXRESULTS {PAGE}",
                all.len() + 1
            );
            let list = self.answer(entity, &query).await?.remove(entity).unwrap_or(Value::Array(Vec::new()));
            let records: Vec<T> =
                serde_json::from_value(list).map_err(|error| self.http.unreadable(entity, error))?;
            let is_last = records.len() < PAGE;
            all.extend(records);
            if is_last && page == 0 {
                return Ok(all);
            } else if is_last {
                let count = self
                    .answer(entity, &format!("SELECT COUNT(*) FROM {entity}{filter}"))
                    .await?
                    .remove("totalCount");
                return if count == Some(all.len().into()) {
                    Ok(all)
                } else {
                    Err(self.slipped(&format!("{entity} records")))
                };
            }
        }
        Err(self.endless(entity))
    }
}

pub(super) async fn organisation(session: &mut Session<'_>) -> Result<Organisation, Error> {
    let mut read = Vec::new();
    for (entity, field) in
        [("CompanyInfo", "/0/CompanyName"), ("Preferences", "/0/CurrencyPrefs/HomeCurrency/value")]
    {
        let answer = session.answer(entity, &format!("SELECT * FROM {entity}")).await?;
        read.extend(answer.get(entity).and_then(|it| it.pointer(field)?.as_str()).map(str::to_owned));
    }
    let found = <[String; 2]>::try_from(read)
        .ok()
        .and_then(|[name, code]| Some(Organisation { name, currency: code.parse().ok()? }));
    found.ok_or_else(|| session.http.unreadable("the company", "it has no name or no currency"))
}

pub(super) async fn pull(
    session: &mut Session<'_>,
    organisation: Organisation,
    today: Date,
) -> Result<Snapshot, Error> {
    let (documents, chart) = (
        documents(session, organisation.currency).await?,
        session.select::<Ledger>("Account", INACTIVE_TOO).await?,
    );
    let items = stock(session.select("Item", INACTIVE_TOO).await?, &chart);
    let banks = chart.into_iter().filter(|it| {
        it.account_type == "Bank" && (it.active != Some(false) || !it.current_balance.0.is_zero())
    });
    let account = |it: Ledger| Account {
        name: it.fully_qualified_name.unwrap_or(it.name),
        currency: it.currency_ref.map_or(organisation.currency, |it| it.value),
        balance: it.current_balance.0,
    };
    let (accounts, mut figures) = (banks.map(account).collect(), Vec::new());
    for (month, [first, last]) in months(today) {
        let query = [("start_date", &*first), ("end_date", &last), ("accounting_method", "Accrual")];
        let report: Value =
            session.quickbooks("ProfitAndLoss", &["reports", "ProfitAndLoss"], &query).await?;
        figures.push((month, totals(&report).map_err(|why| session.http.unreadable("ProfitAndLoss", why))?));
    }
    Ok(Snapshot { organisation, documents, items, accounts, months: figures })
}

/// A month with no trade has no such group, or one with no figure.
fn totals(report: &Value) -> Result<[Decimal; 2], &'static str> {
    if report["Header"]["ReportBasis"] != "Accrual" {
        return Err("it is not on the accrual basis");
    }
    let [revenue, cogs] = ["Income", "COGS"].map(|group| {
        let row = report["Rows"]["Row"].as_array().into_iter().flatten().find(|it| it["group"] == group);
        match row.and_then(|it| it.pointer("/Summary/ColData/1/value")).filter(|it| *it != "") {
            Some(figure) => Figure::deserialize(figure).map(|it| it.0).map_err(|_| "a total is no number"),
            None => Ok(Decimal::ZERO),
        }
    });
    Ok([revenue?, cogs?])
}

async fn documents(session: &mut Session<'_>, home: Currency) -> Result<Vec<Document>, Error> {
    let terms = session.select::<Term>("Term", INACTIVE_TOO).await?;
    let terms: HashMap<_, _> = terms.iter().filter_map(|it| Some((&it.id, it.words()?))).collect();
    let (mut documents, mut settlements, mut unstated) = (Vec::<Document>::new(), Vec::new(), Vec::new());
    for (side, [debt, credit, payment]) in ENTITIES {
        for entity in [debt, credit, payment] {
            for it in session.select::<Transaction>(entity, "").await? {
                let figures = match entity {
                    _ if entity == debt => it.balance.map(|open| [it.total_amt.0, open.0]),
                    _ if entity == credit => {
                        let open = it.remaining_credit.or(it.balance);
                        unstated.extend(
                            open.is_none().then_some(documents.len()).filter(|_| !it.total_amt.0.is_zero()),
                        );
                        Some([-it.total_amt.0, -open.unwrap_or_default().0])
                    }
                    _ => {
                        settlements.extend(it.settlements());
                        Some([-it.unapplied([debt, credit]); 2])
                    }
                };
                let party = it
                    .customer_ref
                    .as_ref()
                    .or(it.vendor_ref.as_ref())
                    .map(|it| it.name.clone().unwrap_or(it.value.clone()));
                let (Some([amount, open]), Some(party)) = (figures, party) else {
                    return Err(session
                        .http
                        .unreadable(entity, format!("{} has no balance or no party", it.id)));
                };
                documents.extend((!amount.is_zero()).then(|| Document {
                    side,
                    id: format!("{entity}-{}", it.id),
                    number: it.doc_number.filter(|_| entity != payment).unwrap_or_default(),
                    party,
                    issued: it.txn_date,
                    due: it.due_date,
                    amount,
                    open,
                    currency: it.currency_ref.map_or(home, |it| it.value),
                    rate: it.exchange_rate.map(|it| it.0),
                    terms: it.sales_term_ref.and_then(|it| terms.get(&it.value).cloned()).unwrap_or_default(),
                    is_held: false,
                    settlements: Vec::new(),
                }));
            }
        }
    }
    settle(&mut documents, settlements);
    // A credit need not say what is left of it.
    for at in unstated {
        let it = &mut documents[at];
        it.open = it.amount - it.settlements.iter().map(|it| it.amount).sum::<Decimal>();
    }
    Ok(documents)
}

impl Term {
    /// None for those that go by the day of the month, whose documents' due dates say enough.
    fn words(&self) -> Option<String> {
        let offer = self.discount_percent.filter(|it| it.0 > Decimal::ZERO).zip(self.discount_days);
        let offer = offer.map(|(percent, days)| format!("{}/{days} ", percent.0.normalize()));
        Some(format!("{}Net {}", offer.unwrap_or_default(), self.due_days?))
    }
}

impl Transaction {
    fn links(&self) -> impl Iterator<Item = (&Link, Decimal)> {
        self.line.iter().filter_map(|line| Some((line.linked_txn.first()?, line.amount.0)))
    }

    /// A credit is set against an invoice by a payment too. Its own total is cash, and the rest of its lines is credit.
    fn settlements(&self) -> Vec<(String, Settlement)> {
        let (mut left, mut all) = (self.total_amt.0, Vec::new());
        for (link, amount) in self.links() {
            let cash = if link.txn_type.contains("Credit") { Decimal::ZERO } else { amount.min(left) };
            left -= cash;
            for (amount, is_cash) in
                [(cash, true), (amount - cash, false)].into_iter().filter(|it| !it.0.is_zero())
            {
                all.push((
                    format!("{}-{}", link.txn_type, link.txn_id),
                    Settlement { date: self.txn_date, amount, is_cash },
                ));
            }
        }
        all
    }

    /// A bill's payment does not say. It is worked out unless a line is of a kind whose sign is not known.
    fn unapplied(&self, [debt, credit]: [&str; 2]) -> Decimal {
        let signed = |(link, amount): (&Link, Decimal)| {
            [(debt, amount), (credit, -amount)].into_iter().find(|it| it.0 == link.txn_type).map(|it| it.1)
        };
        let left = || Some(self.total_amt.0 - self.links().map(signed).sum::<Option<Decimal>>()?);
        self.unapplied_amt.map(|it| it.0).or_else(left).unwrap_or_default().max(Decimal::ZERO)
    }
}

/// An item has only a buying price, so the balance of its asset account is shared out by quantity × that price.
/// It cannot be if any of the account's items has no price, or less than none in stock.
fn stock(mut items: Vec<Stocked>, chart: &[Ledger]) -> Vec<Item> {
    items.retain(|it| it.track_qty_on_hand);
    let bought = |it: &Stocked| {
        let value = it.qty_on_hand.0.checked_mul(it.purchase_cost.0);
        value.and_then(|it| Figure::try_from(it).ok()).unwrap_or_default().0
    };
    let account = |it: &Stocked| it.asset_account_ref.as_ref().map(|it| it.value.clone()).unwrap_or_default();
    let (mut sums, mut uses) = (HashMap::<_, Decimal>::new(), HashMap::<_, usize>::new());
    let sku = |it: &Stocked| it.sku.clone().filter(|it| !it.trim().is_empty()).unwrap_or(it.name.clone());
    for it in &items {
        *sums.entry(account(it)).or_default() += bought(it);
        *uses.entry(sku(it)).or_default() += 1;
    }
    let is_odd = |it: &&Stocked| !it.qty_on_hand.0.is_zero() && bought(it) <= Decimal::ZERO;
    items.iter().filter(is_odd).for_each(|it| _ = sums.insert(account(it), Decimal::ZERO));
    let item = |it: &Stocked| {
        let balance = chart.iter().find(|ledger| ledger.id == account(it)).map(|it| it.current_balance.0);
        let share = balance
            .filter(|it| *it > Decimal::ZERO)
            .and_then(|balance| bought(it).checked_div(sums[&account(it)])?.checked_mul(balance));
        let sku = if uses[&sku(it)] > 1 { format!("{} #{}", sku(it), it.id) } else { sku(it) };
        Item {
            sku,
            description: it.name.clone(),
            on_hand: it.qty_on_hand.0,
            value: share.unwrap_or(bought(it)),
        }
    };
    items.iter().map(item).collect()
}
