//! Plain values: money, dates, terms, documents, books, facts and edits. No I/O.

mod adjustment;
mod balance_sheet;
mod bank_rule;
mod books;
mod calendar;
mod category;
mod date;
mod document;
mod document_key;
mod edit;
mod fact;
mod finding;
mod finding_code;
mod group;
mod inventory_kind;
mod money;
mod names;
mod overrides;
mod profit;
mod recurrence;
pub mod rows;
mod scenario;
mod schedule_entry;
mod schema;
mod settings;
mod slot;
mod statement;
mod stock;
mod tables;
mod terms;
pub mod words;

pub use adjustment::{About, Adjusting, Adjustment, OwnAssumptions, SupplierMark};
pub use balance_sheet::{BalanceSheet, Debt, DebtKind};
pub use bank_rule::{BankRule, Sort};
pub use books::{Books, FileId, Origin, Snapshot, SourceFile, Table};
pub use calendar::{Calendar, Holidays};
pub use category::{Category, reads_as_cost};
pub use date::{Date, DateError, Month};
pub use document::{Bucket, Document, DocumentId, Ledger, Payment, PaymentKind, Side};
pub use document_key::DocumentKey;
pub use edit::{Action, Edit, ManualLine, OnBusiness, OnDocument, OnOrder};
pub use fact::{Fact, FactId, Facts, Line, RowFilter, Source, Value};
pub use finding::{Finding, Level};
pub use finding_code::FindingCode;
pub use group::Intercompany;
pub use inventory_kind::InventoryKind;
pub use money::{Currency, Money, Share, UnknownCurrency};
pub use names::{EntityId, Id, Names, PartyId, SupplierId};
pub use overrides::{DocumentName, EntryId, Knowledge, Overridden, Override, Standing};
pub use profit::{ProfitLine, ProfitMonth, ProfitSection};
pub use recurrence::Recurrence;
pub use scenario::{Items, Scenario, Shock};
pub use schedule_entry::{ItemDates, KeptItem, ScheduleEntry, ScheduleId};
pub use settings::{
    Assumptions, Benchmark, CashPath, CollectionCurve, CollectionOdds, CompanyId, Covenants, Facility,
    FundingRates, Learning, ModelSettings, Provider, RoadmapSettings, RunDay, Sector, Settings, TaxCalendar,
    TaxPeriod, Tolerance, Tracing, WeekEnd,
};
pub use slot::{ReplacedFile, Slot, SlotKind};
pub use statement::{BankFile, Movement, PaymentDetail, PaymentStatus, Statement};
pub use stock::{Item, ItemId, Stock, Usage};
pub use tables::{
    Account, BenchmarkRate, EntityMonth, FRESH_RATE_DAYS, MonthFigures, MonthKind, Order, OrderId, Rate,
    Repeat, ScheduledItem,
};
pub use terms::{Discount, Terms, TermsId, TermsProblem};
