//! The rows that a filter matches, as tables of text.

use wco_forecast::Evidence;
use wco_ledger::{Books, Date, Document, Line, Money, RowFilter, ScheduleId, Side, words};
use wco_report::{Decision, ExpectedFlows, Recommendation, Report, RowSet, StockItem, StockStatus};

pub(crate) struct Rows<'a> {
    pub books: &'a Books,
    pub report: &'a Report,
    pub flows: &'a [ExpectedFlows],
    /// Of each table.
    pub skip: usize,
    pub most: usize,
}

impl Rows<'_> {
    pub fn matching(&self, filter: &RowFilter) -> Vec<RowSet> {
        let as_of = self.books.as_of;
        match filter {
            RowFilter::Open { side, buckets, party } => {
                let is_match = |it: &Document| !it.open.is_zero() && buckets.contains(&it.bucket(as_of));
                self.documents(*side, party.as_deref(), "Open", is_match, |document| document.open)
            }
            RowFilter::Issued { side, since, party } => {
                let is_match =
                    |it: &Document| it.amount.is_positive() && (it.issued >= *since || it.open.is_positive());
                self.documents(*side, party.as_deref(), "Amount", is_match, |document| document.amount)
            }
            RowFilter::Months { count } => vec![self.months(*count)],
            RowFilter::Accounts => vec![self.accounts()],
            RowFilter::Stock { measure } => vec![self.stock(measure)],
            RowFilter::Discounts { decision } => vec![self.discounts(decision)],
            RowFilter::Item { sku } => self.item(sku),
            RowFilter::Flows { line, from, to } => vec![self.flows(*line, *from, *to)],
            RowFilter::Schedule { item } => self.behind_item(item),
            RowFilter::Worklist { lever, name } => self.worklist(lever, name.as_deref()),
        }
    }

    fn documents(
        &self,
        side: Side,
        party: Option<&str>,
        measure: &str,
        is_match: impl Fn(&Document) -> bool,
        amount: fn(&Document) -> Money,
    ) -> Vec<RowSet> {
        let Some(ledger) = self.books.ledger(side) else { return Vec::new() };
        let is_theirs =
            |document: &Document| party.is_none_or(|name| ledger.parties.name(document.party) == name);
        let documents =
            ledger.documents.iter().filter(|it| is_match(it) && is_theirs(it)).map(|it| (it, amount(it)));
        let (title, noun) = match side {
            Side::Receivable => ("Invoices", "Customer"),
            Side::Payable => ("Bills", "Supplier"),
        };
        vec![self.money_table(
            title,
            ["Where", "Number", noun, "Issued", "Due", "Paid"],
            measure,
            documents,
            |it| {
                let paid = it.paid_on.map(|date| date.to_string()).unwrap_or_default();
                let name = ledger.parties.name(it.party).to_owned();
                [
                    self.books.place(it.origin),
                    it.number.to_string(),
                    name,
                    it.issued.to_string(),
                    it.due.to_string(),
                    paid,
                ]
            },
        )]
    }

    fn months(&self, count: usize) -> RowSet {
        let months: Vec<_> = self.books.actual_months().take(count).collect();
        self.table(
            "Actual months",
            ["Where", "Month", "Revenue", "Cost of goods sold", "Purchases"],
            &months,
            |it| {
                let purchases = it.purchases.map(|amount| self.cents(amount)).unwrap_or_default();
                [
                    self.books.place(it.origin),
                    it.month.to_string(),
                    self.cents(it.revenue),
                    self.cents(it.cogs),
                    purchases,
                ]
            },
        )
    }

    fn accounts(&self) -> RowSet {
        let free =
            self.books.accounts.iter().filter(|account| !account.restricted).map(|it| (it, it.balance));
        self.money_table("Unrestricted accounts", ["Where", "Account"], "Balance", free, |it| {
            [self.books.place(it.origin), it.name.clone()]
        })
    }

    fn stock(&self, measure: &str) -> RowSet {
        let rows =
            self.books.stock.iter().flat_map(|stock| &stock.items).zip(self.report.inventory.items.iter());
        let amount = |record: &StockItem| match (measure, record.status) {
            ("value", _) | ("slow", StockStatus::Slow) | ("dead", StockStatus::Dead) => Some(record.value),
            ("excess", _) => record.excess,
            ("short", StockStatus::Short) => record.shortage,
            _ => None,
        };
        let counted = rows
            .filter_map(|(item, record)| Some(((item, record), amount(record).filter(|it| !it.is_zero())?)));
        self.money_table(
            "Stock items",
            ["Where", "SKU", "On hand", "Reorder point", "Unit cost"],
            "Amount",
            counted,
            |(item, record)| {
                let reorder = record.reorder_point.map(|units| units.to_string()).unwrap_or_default();
                [
                    self.books.place(item.origin),
                    item.sku.to_string(),
                    item.on_hand.to_string(),
                    reorder,
                    item.unit_cost.to_string(),
                ]
            },
        )
    }

    fn discounts(&self, decision: &str) -> RowSet {
        let wanted = [("take", Decision::Take), ("skip", Decision::Skip)]
            .into_iter()
            .find(|&(name, _)| name == decision);
        let wanted = wanted.map_or(Decision::Expired, |(_, decision)| decision);
        let choices = self
            .report
            .payables
            .discounts
            .iter()
            .filter(|it| it.decision == wanted)
            .map(|it| (it, it.saving));
        self.money_table(
            "Bills",
            ["Number", "Supplier", "Deadline", "Open", "Discount"],
            "Saving",
            choices,
            |it| {
                [
                    it.invoice.clone(),
                    it.supplier.clone(),
                    it.deadline.to_string(),
                    self.cents(it.open),
                    words::percent(it.rate),
                ]
            },
        )
    }

    fn item(&self, sku: &str) -> Vec<RowSet> {
        let Some(stock) = &self.books.stock else { return Vec::new() };
        let items: Vec<_> = stock.items.iter().filter(|item| item.sku == sku).collect();
        let mut usage: Vec<_> =
            stock.usage.iter().filter(|usage| stock.item(usage.item).sku == sku).collect();
        usage.sort_by_key(|usage| std::cmp::Reverse(usage.date));
        let stated = |figure: Option<f64>| figure.map(|figure| figure.to_string()).unwrap_or_default();
        let columns = ["Where", "SKU", "On hand", "Unit cost", "Lead days", "Monthly demand", "Its sd"];
        let mut tables = vec![self.table("The item", columns, &items, |it| {
            let [lead, demand, sd] =
                [it.lead_time_days.map(f64::from), it.monthly_demand, it.monthly_demand_sd].map(stated);
            [
                self.books.place(it.origin),
                sku.to_owned(),
                it.on_hand.to_string(),
                it.unit_cost.to_string(),
                lead,
                demand,
                sd,
            ]
        })];
        tables.extend((!usage.is_empty()).then(|| {
            self.table("Its usage", ["Where", "Date", "Quantity"], &usage, |it| {
                [self.books.place(it.origin), it.date.to_string(), it.quantity.to_string()]
            })
        }));
        tables
    }

    fn flows(&self, line: Option<Line>, from: Date, to: Date) -> RowSet {
        let within = |source: &ExpectedFlows| -> Money {
            source
                .flows
                .iter()
                .filter(|(date, _)| (from..=to).contains(date))
                .map(|&(_, amount)| amount)
                .sum()
        };
        let on_line = self.flows.iter().filter(|source| line.is_none_or(|line| source.line == line));
        let title = format!("Expected from {} to {}", words::date(from), words::date(to));
        let sources = on_line.map(|source| (source, within(source))).filter(|(_, amount)| !amount.is_zero());
        self.money_table(&title, ["Where", "Number", "Name", "Timed by"], "Cash", sources, |it| {
            let place = it.origin.as_ref().map(|origin| format!("{} line {}", origin.file, origin.line));
            let number = it.origin.as_ref().and_then(|origin| origin.number.clone());
            [place.unwrap_or_default(), number.unwrap_or_default(), it.name.clone(), it.basis.clone()]
        })
    }

    /// The bank's lines, the latest first, and those of the profit and loss.
    fn behind_item(&self, item: &ScheduleId) -> Vec<RowSet> {
        let evidence = Evidence::of(self.books);
        let mut rows = evidence.rows_of(item, self.books);
        rows.bank.sort_by_key(|line| std::cmp::Reverse(line.date));
        let bank = self.table("Bank lines", ["Date", "Account", "Text", "Amount"], &rows.bank, |line| {
            let account = self.books.accounts[line.account].name.clone();
            [line.date.to_string(), account, line.text.clone(), self.cents(line.amount)]
        });
        let columns = ["Where", "Line", "Month", "Amount"];
        let expenses =
            self.table("Profit and loss", columns, &rows.expenses, |&(origin, name, month, amount)| {
                [self.books.place(origin), name.to_owned(), month.to_string(), self.cents(amount)]
            });
        let tables = [
            RowSet { total: Some(rows.bank.iter().map(|line| line.amount).sum()), ..bank },
            RowSet { total: Some(rows.expenses.iter().map(|row| row.3).sum()), ..expenses },
        ];
        tables.into_iter().filter(|table| table.count > 0).collect()
    }

    fn worklist(&self, lever: &str, name: Option<&str>) -> Vec<RowSet> {
        let total = format!("lever.{lever}.total");
        let owners = self
            .report
            .recommendations
            .iter()
            .filter(|advice| advice.evidence.iter().any(|id| id.as_str() == total));
        let table = |advice: &Recommendation| {
            let list = &advice.worklist;
            let entries = list
                .items
                .iter()
                .filter(|item| name.is_none_or(|name| item.name == name))
                .map(|item| (item, item.amount));
            let table = self.money_table(
                &advice.title,
                ["Where", "Number", "Name", "Note"],
                &list.measure,
                entries,
                |it| {
                    [
                        it.place.clone().unwrap_or_default(),
                        it.document.clone().unwrap_or_default(),
                        it.name.clone(),
                        it.note.clone(),
                    ]
                },
            );
            if name.is_some() {
                table
            } else {
                RowSet { count: list.count, total: Some(list.total), ..table }
            }
        };
        owners.map(table).collect()
    }

    /// The largest amount first, whatever its sign.
    fn money_table<T, const N: usize>(
        &self,
        title: &str,
        columns: [&str; N],
        measure: &str,
        rows: impl Iterator<Item = (T, Money)>,
        cells: impl Fn(&T) -> [String; N],
    ) -> RowSet {
        let mut rows: Vec<_> = rows.collect();
        rows.sort_by_key(|&(_, amount)| -amount.abs());
        let mut table = self.table(title, columns, &rows, |(row, _)| cells(row));
        table.columns.push(measure.to_owned());
        table
            .rows
            .iter_mut()
            .zip(rows.iter().skip(self.skip))
            .for_each(|(cells, &(_, amount))| cells.push(self.cents(amount)));
        RowSet { total: Some(rows.iter().map(|&(_, amount)| amount).sum()), ..table }
    }

    fn table<T, const N: usize>(
        &self,
        title: &str,
        columns: [&str; N],
        rows: &[T],
        cells: impl Fn(&T) -> [String; N],
    ) -> RowSet {
        RowSet {
            title: title.to_owned(),
            columns: columns.map(str::to_owned).into(),
            rows: rows.iter().skip(self.skip).take(self.most).map(|row| cells(row).into()).collect(),
            count: rows.len(),
            total: None,
        }
    }

    fn cents(&self, amount: Money) -> String {
        words::cents(amount, self.report.currency)
    }
}
