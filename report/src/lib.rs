//! Plain records of a run, which are also the wire format. Nothing here forecasts or prices; it only adds up.
//!
//! Stored reports are read back through these types: a field may be added, with a default, but never
//! renamed or removed.

mod access;
mod advice;
mod backtest;
mod backtest_words;
mod benchmark;
mod benefits;
mod case;
mod evaluation;
mod experiment;
mod explanation;
mod flows;
mod forecast;
mod form;
mod funding;
mod governance;
mod grid;
mod group;
mod inspection;
mod inventory;
mod ledgers;
mod letter;
mod liquidity;
mod model;
mod notebook;
mod plan;
mod prompt;
mod query;
mod question;
mod reading;
mod reconciliation;
mod report;
mod review;
mod roadmap;
mod ruling;
mod scenario;
mod schedule;
mod schedule_item;
mod score;
mod second_look;
mod stock_backtest;
mod timing;
mod trace;
pub mod treasury;
mod uploads;
mod variance;

pub use access::{Invitation, Member, OpenInvitation, Role, Token, UserName};
pub use advice::{
    Agent, Author, Confidence, Disruption, EarlierAdvice, Hold, Inquiry, Recommendation, RecommendationId,
    StepForm, WorkItem, Worklist,
};
pub use backtest::{
    Backtest, ClosingBacktest, ClosingErrors, Coverage, Errors, Horizon, LedgerBacktest, Measure, Method,
    MethodErrors, PastForecast,
};
pub use benchmark::{AdviserScore, Benchmark, CompanyScore};
pub use case::{Case, CaseEntry, Exhibit, Extent};
pub use evaluation::{Calibration, Check, DamageResult, Evaluation, Tally};
pub use experiment::{Conclusion, Experiment, LeftOut, PairedCase, Replay};
pub use explanation::{Explanation, RowSet};
pub use flows::{ExpectedFlows, FlowList, FlowOrigin, flows_by_document};
pub use forecast::{
    Band, Bands, CashBySource, Cause, CheckedAgainst, CollectionOdds, DayBalance, Forecast, Lines, RiskWeek,
    Week,
};
pub use form::{FieldKind, FormField, FormGroup};
pub use funding::{Funding, FundingBasis, FundingSource, SourceKind, StepCash};
pub use governance::{Actor, Agreement, Move, State, Stress, StressResult, Transition};
pub use grid::{GridPart, GridRow, PastWeek, RowName};
pub use group::{EntityCurrency, EntityTotal, Group, Mismatch};
pub use inspection::{Inspection, RowTally, StatementSummary};
pub use inventory::{
    AbcClass, ClassTotal, DemandClassTotal, Inventory, KindTotal, ServicePoint, StockItem, StockStatus,
    XyzClass,
};
pub use ledgers::{
    Aging, Customer, Decision, DiscountChoice, DiscountOffer, DuplicateBill, Payables, Receivables, Segment,
    Supplier, Trend,
};
pub use letter::{Letter, LetterKind, LetterPart, LetterTable, LetterTemplate, OwnTemplate};
pub use liquidity::{
    Breach, Certificate, Covenant, CovenantTest, FacilityTerms, InventoryAdvance, Liquidity, LiquidityWeek,
};
pub use model::{Attempt, ModelCall, ModelUse, Tokens};
pub use notebook::{Comment, Pack, PartyNote, RuleUse, SavedScenario, Sendable, StandingTarget, Submission};
pub use prompt::{
    Amendment, Conduct, Evidence, Example, PromptEvent, PromptStatus, PromptVersion, Sample, Version,
    Yardstick,
};
pub use query::{Direction, Exchange, Link, Query, Ranking, Ratio, Total};
pub use question::{Choice, Question};
pub use reading::{Answered, BooksOrigin, FileReading, MappingOffer, Reading};
pub use reconciliation::{CategoryCash, Reconciliation};
pub use report::{Cycle, FacilityPosition, MonthCycle, Report, RunId, RunSummary};
pub use review::{Bridge, BridgeStep, CycleCause, CycleChange, Realised, Review, StepResult};
pub use roadmap::{
    Goal, GoalResult, IdleStep, Milestone, RejectedStep, Repriced, Roadmap, Solo, Solver, Step,
};
pub use ruling::{Outcome, Ruling};
pub use scenario::{Comparison, ScenarioOutcome};
pub use schedule::{
    Activity, Alert, Assignment, Channel, CyclePoint, Job, JobId, JobKind, JobState, Preferences, StoredScore,
};
pub use schedule_item::{ItemSource, ItemState, Schedule, ScheduleItem};
pub use score::{Dimension, Gain, Means, Reasons, Score};
pub use second_look::{Concern, ConcernKind, SecondLook, SuggestedCategory};
pub use stock_backtest::{Service, StockBacktest};
pub use timing::{ExpectedDocument, HistoryLevel, MethodError, PaymentTiming};
pub use trace::{Attribute, Span, SpanId, SpanKind, Trace, TraceId};
pub use uploads::{ChangeNumber, ContentId, UploadChange, UploadedFile};
pub use variance::{
    Accuracy, LineVariance, Split, ToleranceTest, Variance, VarianceItem, VarianceLine, WeekVariance,
};
