//! QuickBooks Online's Accounting API.

mod reports;

use std::collections::{BTreeMap, HashMap, HashSet};
use std::ops::RangeInclusive;

use async_trait::async_trait;
use rust_decimal::Decimal;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};
use wco_ingest::synced::Difference;
use wco_ledger::{Currency, Date, Month, Side};

use super::{Accounting, MOST_PAGES, PAGE, Session, settle};
use crate::cashbook::Cashbook;
use crate::oauth::{Endpoints, Grant, OAuth, field};
use crate::profit::Profit;
use crate::snapshot::{Account, Document, Figure, Item, Ledgers, Settlement};
use crate::{Error, Organisation};

const ENDPOINTS: Endpoints = Endpoints {
    api: "https://quickbooks.api.intuit.com",
    consent: "https://appcenter.intuit.com/connect/oauth2",
    tokens: "https://oauth.platform.intuit.com/oauth2/v1/tokens/bearer",
    scopes: "com.intuit.quickbooks.accounting",
    takes_pkce: false,
};
/// Each side's documents, credits and payments.
const ENTITIES: [(Side, [&str; 3]); 2] = [
    (Side::Receivable, ["Invoice", "CreditMemo", "Payment"]),
    (Side::Payable, ["Bill", "VendorCredit", "BillPayment"]),
];
const INACTIVE_TOO: &str = " WHERE Active IN (true, false)";

#[derive(Default)]
pub struct QuickBooks {
    /// The ids of the bank accounts in the company's currency, which is that of the general ledger.
    home_banks: HashSet<String>,
}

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
    account_sub_type: Option<String>,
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

    async fn quickbooks_report(
        &mut self,
        name: &str,
        days: &RangeInclusive<Date>,
        filters: &[(&str, &str)],
    ) -> Result<Value, Error> {
        let [first, last] = [days.start(), days.end()].map(Date::to_string);
        let query = [("start_date", &*first), ("end_date", &last), ("accounting_method", "Accrual")];
        self.quickbooks(name, &["reports", name], &[&query[..], filters].concat()).await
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
        let (mut all, mut seen) = (Vec::new(), HashSet::new());
        for page in 0..MOST_PAGES {
            let query = format!(
                "SELECT * FROM {entity}{filter} ORDERBY MetaData.CreateTime STARTPOSITION {} MAXRESULTS {PAGE}",
                all.len() + 1
            );
            let list = self.answer(entity, &query).await?.remove(entity).unwrap_or(Value::Array(Vec::new()));
            // Records that were made in one second have no order, so one may come twice in place of another.
            if !list.as_array().into_iter().flatten().all(|it| seen.insert(it["Id"].to_string())) {
                return Err(self.slipped(&format!("{entity} records")));
            }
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

struct Intuit;

#[async_trait]
impl OAuth for Intuit {
    fn endpoints(&self) -> Endpoints {
        ENDPOINTS
    }

    async fn company(&self, grant: Grant<'_>) -> Result<Option<String>, Error> {
        Ok(field(grant.landed, "realmId"))
    }
}

#[async_trait]
impl Accounting for QuickBooks {
    fn oauth(&self) -> Option<&'static dyn OAuth> {
        Some(&Intuit)
    }

    async fn organisation(&mut self, session: &mut Session<'_>) -> Result<Organisation, Error> {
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

    async fn ledgers(
        &mut self,
        session: &mut Session<'_>,
        home: Currency,
        _: Date,
    ) -> Result<Ledgers, Error> {
        let documents = documents(session, home).await?;
        let chart = session.select::<Ledger>("Account", INACTIVE_TOO).await?;
        let items = stock(session.select("Item", INACTIVE_TOO).await?, &chart);
        let home_banks = chart.iter().filter(|it| it.is_bank() && it.currency(home) == home);
        self.home_banks = home_banks.map(|it| it.id.clone()).collect();
        // Flows that name no account go to the first, which must be a bank's.
        let (banks, others): (Vec<_>, Vec<_>) = chart.iter().partition(|it| it.is_bank());
        let accounts = banks.into_iter().chain(others).filter_map(|it| it.cash(home)).collect();
        Ok(Ledgers { differences: differences(&documents, &chart, home), documents, items, accounts })
    }

    async fn profit(&mut self, session: &mut Session<'_>, month: Month) -> Result<Profit, Error> {
        let report =
            session.quickbooks_report("ProfitAndLoss", &(month.first_day()..=month.last_day()), &[]).await?;
        reports::profit(&report).map_err(|why| session.http.unreadable("ProfitAndLoss", why))
    }

    async fn cashbooks(
        &mut self,
        session: &mut Session<'_>,
        accounts: &[Account],
        days: RangeInclusive<Date>,
    ) -> Result<HashMap<String, Cashbook>, Error> {
        let mut all = HashMap::new();
        for Account { id, .. } in accounts.iter().filter(|it| self.home_banks.contains(&it.id)) {
            let report = session.quickbooks_report("GeneralLedger", &days, &[("account", id)]).await?;
            let entries =
                reports::entries(&report, id).map_err(|why| session.http.unreadable("GeneralLedger", why))?;
            all.insert(id.clone(), Cashbook { opening: None, entries });
        }
        Ok(all)
    }
}

impl Ledger {
    fn is_bank(&self) -> bool {
        self.account_type == "Bank"
    }

    fn currency(&self, home: Currency) -> Currency {
        self.currency_ref.as_ref().map_or(home, |it| it.value)
    }

    /// A receipt in Undeposited Funds has left the receivables, and is in no bank account yet.
    fn cash(&self, home: Currency) -> Option<Account> {
        let is_cash = self.is_bank() || self.account_sub_type.as_deref() == Some("UndepositedFunds");
        (is_cash && (self.active != Some(false) || !self.current_balance.0.is_zero())).then(|| Account {
            id: self.id.clone(),
            name: self.fully_qualified_name.as_ref().unwrap_or(&self.name).clone(),
            currency: self.currency(home),
            balance: self.current_balance.0,
            cashbook: None,
        })
    }
}

/// Each currency has accounts of its own, so no rate comes into it.
fn differences(documents: &[Document], chart: &[Ledger], home: Currency) -> Vec<Difference> {
    let balances = chart.iter().filter_map(|it| match &*it.account_type {
        "Accounts Receivable" => {
            Some((Side::Receivable, it.currency(home), it.current_balance.0, Decimal::ZERO))
        }
        // What the company owes is a negative balance.
        "Accounts Payable" => Some((Side::Payable, it.currency(home), -it.current_balance.0, Decimal::ZERO)),
        _ => None,
    });
    let open = documents.iter().map(|it| (it.side, it.currency, Decimal::ZERO, it.open));
    let mut sums = BTreeMap::new();
    for (side, currency, balance, open) in balances.chain(open) {
        let blank = Difference { side, currency, balance: Decimal::ZERO, documents: Decimal::ZERO };
        let sum = sums.entry((side, currency.to_string())).or_insert(blank);
        (sum.balance, sum.documents) = (sum.balance + balance, sum.documents + open);
    }
    sums.into_values().filter(|it| !it.currency.round(it.balance - it.documents).is_zero()).collect()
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
                    hold: None,
                    settlements: Vec::new(),
                    instalments: Vec::new(),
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
