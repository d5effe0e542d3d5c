//! Every route, and the least role that may use it.

use serde_json::Value;
use wco_ledger::{Overridden, Override};
use wco_orchestrator::{Changes, ItemChange, NewComment, NewItem, NewOverride, NewRule};
use wco_report::treasury::{
    Answer, AuditEntry, DeskState, Imported, Instruction, NewTransfer, Plan, Transfer, Verified,
};
use wco_report::{
    Alert, Assignment, Comment, Comparison, CyclePoint, Evaluation, Explanation, Job, Member, Preferences,
    PromptEvent, PromptVersion, Reading, Recommendation, Report, Review, Role, RuleUse, Ruling, RunSummary,
    Schedule, ScheduleItem, StoredScore, Submission, Token, Trace, UploadChange, UploadedFile,
};
use wco_service::{NewJob, NewPreferences, ServiceHealth, Upcoming, Welcome};

use super::api::{
    advice, books, jobs, letters, people, plan, prompts, runs, schedule, session, treasury, weekly,
};
use super::listing::Selection;
use super::paging::{Page, Paging};
use super::route::{Access, Route, delete, get, patch, post, put};
use super::{assets, openapi, pages};

const OPEN: Access = Access::Open;
const VIEWER: Access = Access::From(Role::Viewer);
const ANALYST: Access = Access::From(Role::Analyst);
const APPROVER: Access = Access::From(Role::Approver);
const ADMIN: Access = Access::From(Role::Admin);

pub fn all() -> Vec<Route> {
    let pages = for_browsers().into_iter().map(|route| route.gives_media("text/html"));
    let general = [
        get(
            "/api/health",
            OPEN,
            jobs::health,
            "The store, the model and the collector; 503 if the store is down",
        )
        .gives::<ServiceHealth>(),
        get("/api/openapi.json", VIEWER, openapi::document, "This description").gives::<Value>(),
        get("/assets/{name}", OPEN, assets::file, "A style sheet, script or icon").gives_media("*/*"),
    ];
    let api = [
        of_runs(),
        of_advice(),
        of_the_plan(),
        of_the_week(),
        of_the_desk(),
        of_transfers(),
        of_books(),
        of_jobs(),
        of_sessions(),
        of_people(),
    ];
    general.into_iter().chain(api.into_iter().flatten()).chain(pages).collect()
}

#[rustfmt::skip]
fn of_runs() -> Vec<Route> {
    vec![
        post("/api/analyze", ANALYST, runs::analyze, "Run one JSON document of books, and wait for the report")
            .takes_media("application/json").gives::<Report>(),
        get("/api/runs", VIEWER, runs::list, "Runs, the newest first")
            .query::<Paging>().gives::<Page<RunSummary>>(),
        get("/api/runs/{run}", VIEWER, runs::report, "A report as it was made; `latest` names the newest")
            .gives::<Report>(),
        get("/api/runs/{run}/report.html", VIEWER, runs::appendix, "The board pack's appendix, as one file")
            .gives_media("text/html"),
        get("/api/runs/{run}/board.html", VIEWER, runs::board, "The board pack's two pages, as one file")
            .gives_media("text/html"),
        get("/api/runs/{run}/scenarios.csv", VIEWER, runs::scenarios, "The base, the saved scenarios and the downside cases")
            .gives_media("text/csv"),
        get("/api/runs/{run}/changes", VIEWER, runs::changes, "What is different from a week before")
            .gives::<Option<Changes>>(),
        get("/api/runs/{run}/cycles", VIEWER, runs::cycles, "The cycle at each date up to the run's")
            .query::<Paging>().gives::<Page<CyclePoint>>(),
        get("/api/runs/{run}/facts/{fact}", VIEWER, runs::explain, "A figure's formula, inputs and rows")
            .query::<Paging>().gives::<Explanation>(),
        get("/api/runs/{run}/lists/{list}", VIEWER, runs::rows, "invoices, customers, bills, suppliers, discounts or items")
            .query::<Paging>().query::<Selection>().gives::<Page<Value>>(),
        get("/api/runs/{run}/lists/{list}/csv", VIEWER, runs::spreadsheet, "The same list, whole")
            .query::<Selection>().gives_media("text/csv"),
        get("/api/runs/{run}/trace", VIEWER, runs::trace, "The run's steps, times and tokens")
            .gives::<Trace>(),
        post("/api/runs/{run}/comparison", ANALYST, runs::compare, "Scenarios beside the base; nothing is stored")
            .takes::<runs::Scenarios>().gives::<Comparison>(),
        post("/api/runs/{run}/comparison.html", ANALYST, pages::scenarios::compared, "The same, as part of a page")
            .takes::<runs::Scenarios>().gives_media("text/html"),
    ]
}

#[rustfmt::skip]
fn of_advice() -> Vec<Route> {
    vec![
        get("/api/recommendations", VIEWER, advice::list, "A run's advice, as people have since left it")
            .query::<pages::Which>().query::<Paging>().gives::<Page<Recommendation>>(),
        get("/api/recommendations/{id}/worklist", VIEWER, advice::worklist, "A recommendation's whole worklist")
            .gives_media("text/csv"),
        post("/api/recommendations/{id}/accept", APPROVER, advice::accept, "Accept a recommendation")
            .takes::<advice::Reason>().gives::<Ruling>(),
        post("/api/recommendations/{id}/reject", APPROVER, advice::reject, "Reject one, with a reason")
            .takes::<advice::Reason>().gives::<Ruling>(),
        post("/api/recommendations/{id}/reopen", APPROVER, advice::reopen, "Take a rejection back")
            .gives::<Ruling>(),
        put("/api/recommendations/{id}/assignment", APPROVER, advice::assign, "Say who is to carry it out")
            .takes::<advice::Assignee>().gives::<Assignment>(),
        get("/api/assignments", VIEWER, advice::assignments, "Who has which lever")
            .query::<Paging>().gives::<Page<Assignment>>(),
        get("/api/evaluations", VIEWER, advice::scores, "The judge's scores, the newest first")
            .query::<Paging>().gives::<Page<StoredScore>>(),
        post("/api/evaluate", ANALYST, advice::evaluate, "Check and score a run, a recommendation or a text")
            .takes::<advice::ToJudge>().gives::<Vec<Evaluation>>(),
        get("/api/prompts/{agent}", VIEWER, prompts::list, "An agent's prompt versions, the base first")
            .query::<Paging>().gives::<Page<PromptVersion>>(),
        post("/api/prompts/{agent}/approve", APPROVER, prompts::approve, "Put the proposed amendment on trial")
            .gives::<Vec<PromptEvent>>(),
        post("/api/prompts/{agent}/rollback", APPROVER, prompts::roll_back, "Roll an amendment back")
            .takes::<prompts::Rollback>().gives::<Vec<PromptEvent>>(),
    ]
}

#[rustfmt::skip]
fn of_the_plan() -> Vec<Route> {
    vec![
        get("/api/target", VIEWER, plan::target, "The target that runs aim at; a job's `goal` sets it")
            .gives::<wco_report::StandingTarget>(),
        delete("/api/target", ANALYST, plan::clear_target, "Clear it"),
        get("/api/adjustments", VIEWER, plan::adjustments, "What people have said of single parties and items")
            .query::<Paging>().gives::<Page<wco_ledger::Adjustment>>(),
        post("/api/adjustments", ANALYST, plan::adjust, "Leave one out of a step, give it its own assumptions, or mark it")
            .takes::<wco_orchestrator::NewAdjustment>().gives::<wco_ledger::Adjustment>(),
        delete("/api/adjustments/{entry}", ANALYST, plan::remove_adjustment, "Take one back"),
        get("/api/scenarios", VIEWER, plan::scenarios, "The saved scenarios")
            .query::<Paging>().gives::<Page<wco_report::SavedScenario>>(),
        post("/api/scenarios", ANALYST, plan::save_scenario, "Save one, with a `name` and a list under `change`")
            .takes::<Value>().gives::<wco_report::SavedScenario>(),
        delete("/api/scenarios/{entry}", ANALYST, plan::remove_scenario, "Remove one"),
        get("/api/notes", VIEWER, plan::notes, "Notes on parties and items")
            .query::<Paging>().gives::<Page<wco_report::PartyNote>>(),
        post("/api/notes", ANALYST, plan::add_note, "Add one")
            .takes::<wco_orchestrator::NewNote>().gives::<wco_report::PartyNote>(),
        delete("/api/notes/{entry}", ANALYST, plan::remove_note, "Remove one"),
        get("/api/runs/{run}/letters", VIEWER, letters::list, "Letters of one kind. None is ever sent")
            .query::<letters::Wanted>().query::<Paging>().gives::<Page<wco_report::Letter>>(),
        get("/api/runs/{run}/letters.html", VIEWER, letters::printable, "The same, to print")
            .query::<letters::Wanted>().gives_media("text/html"),
        get("/api/runs/{run}/letter.eml", VIEWER, letters::draft, "The first of them, as a mail draft")
            .query::<letters::Wanted>().gives_media("message/rfc822"),
        get("/api/templates", VIEWER, letters::templates, "The letters' templates")
            .query::<Paging>().gives::<Page<wco_report::LetterTemplate>>(),
        put("/api/templates/{name}", ANALYST, letters::set_template, "Use the company's own wording")
            .takes::<letters::Wording>(),
        delete("/api/templates/{name}", ANALYST, letters::reset_template, "Go back to the built-in wording"),
    ]
}

#[rustfmt::skip]
fn of_the_week() -> Vec<Route> {
    vec![
        get("/api/runs/{run}/variance", VIEWER, weekly::variance, "The run against the forecast before it; null if there is none")
            .gives::<Option<Review>>(),
        get("/api/runs/{run}/workbook.xlsx", VIEWER, weekly::workbook, "The workbook, or the lender's version of it")
            .query::<weekly::For>().gives_media(weekly::XLSX),
        post("/api/runs/{run}/submit", APPROVER, weekly::submit, "Freeze the run as the forecast that was sent")
            .gives::<Submission>(),
        get("/api/submissions", VIEWER, weekly::submissions, "Submitted forecasts, the latest books first")
            .query::<Paging>().gives::<Page<Submission>>(),
        get("/api/overrides", VIEWER, weekly::overrides, "Overrides, as they stand against the latest books")
            .query::<Paging>().gives::<Page<Overridden>>(),
        post("/api/overrides", ANALYST, weekly::add_override, "Add a promise, dispute, expected date, hold or line")
            .takes::<NewOverride>().gives::<Override>(),
        delete("/api/overrides/{entry}", ANALYST, weekly::remove_override, "Remove an override"),
        get("/api/scheduled", VIEWER, schedule::list, "Cash outside the ledgers: what was found, and what was typed")
            .gives::<Option<Schedule>>(),
        post("/api/scheduled", ANALYST, schedule::add, "Add an item, repeating or not")
            .takes::<NewItem>().gives::<ScheduleItem>(),
        patch("/api/scheduled/{item}", ANALYST, schedule::change, "Confirm, rename, categorise, change or end one")
            .takes::<ItemChange>().gives::<ScheduleItem>(),
        delete("/api/scheduled/{item}", ANALYST, schedule::reset, "Take back all that was said of one"),
        get("/api/rules", VIEWER, weekly::rules, "The rules that sort bank lines")
            .query::<Paging>().gives::<Page<RuleUse>>(),
        post("/api/rules", ANALYST, weekly::add_rule, "Add one")
            .takes::<NewRule>().gives::<RuleUse>(),
        delete("/api/rules/{entry}", ANALYST, weekly::remove_rule, "Remove one"),
        post("/api/comments", ANALYST, weekly::add_comment, "Comment on a line of a variance")
            .takes::<NewComment>().gives::<Comment>(),
        delete("/api/comments/{entry}", ANALYST, weekly::remove_comment, "Remove a comment"),
    ]
}

#[rustfmt::skip]
fn of_the_desk() -> Vec<Route> {
    vec![
        get("/api/treasury", VIEWER, treasury::state, "The kill switch, the policy, the transfers and the loans")
            .gives::<DeskState>(),
        get("/api/treasury/plan", VIEWER, treasury::plan, "Positions, breaches and the transfers that cover them")
            .query::<treasury::Horizon>().gives::<Plan>(),
        post("/api/treasury/plan", ANALYST, treasury::try_policy, "The plan under a policy that is not in force")
            .query::<treasury::Horizon>().takes::<treasury::PolicyText>().gives::<Plan>(),
        post("/api/treasury/plan.html", ANALYST, pages::treasury::trial, "The same, as part of a page")
            .query::<treasury::Horizon>().takes::<treasury::PolicyText>().gives_media("text/html"),
        post("/api/treasury/plan/{step}/propose", ANALYST, treasury::propose_step, "Propose a step, and those that fund it")
            .query::<treasury::Horizon>().gives::<Vec<Transfer>>(),
        put("/api/treasury/policy", ADMIN, treasury::adopt, "Put a policy in force")
            .takes::<treasury::PolicyText>(),
        patch("/api/treasury/policy", ADMIN, treasury::amend, "Change its usual rules, as a new version")
            .takes::<treasury::PolicyValues>(),
        put("/api/treasury/documents/{name}", ADMIN, treasury::add_document, "Add or replace a policy document")
            .takes_media("text/plain"),
        delete("/api/treasury/documents/{name}", ADMIN, treasury::remove_document, "Remove one"),
        post("/api/treasury/stop", ANALYST, treasury::stop, "Set the kill switch")
            .takes::<treasury::Reason>(),
        post("/api/treasury/resume", APPROVER, treasury::resume, "Clear it")
            .takes::<treasury::Reason>(),
        put("/api/treasury/bank-files/{name}", ANALYST, treasury::import, "Import a statement or a pain.002")
            .takes_media("application/octet-stream").gives::<Imported>(),
        get("/api/audit", VIEWER, treasury::log, "The audit log, the newest first")
            .query::<Paging>().gives::<Page<AuditEntry>>(),
        get("/api/audit/verify", VIEWER, treasury::verify, "Check its chain of hashes")
            .gives::<Verified>(),
        post("/api/ask", VIEWER, treasury::ask, "Ask about the latest run. From an analyst, a request to transfer gives a proposal")
            .takes::<treasury::Question>().gives::<Answer>(),
    ]
}

#[rustfmt::skip]
fn of_transfers() -> Vec<Route> {
    vec![
        get("/api/transfers", VIEWER, treasury::transfers, "Transfers, the newest first")
            .query::<Paging>().gives::<Page<Transfer>>(),
        post("/api/transfers", ANALYST, treasury::propose, "Propose one")
            .takes::<NewTransfer>().gives::<Transfer>(),
        get("/api/transfers/{transfer}", VIEWER, treasury::transfer, "One transfer")
            .gives::<Transfer>(),
        post("/api/transfers/{transfer}/approve", APPROVER, treasury::approve, "Approve someone else's")
            .gives::<Transfer>(),
        post("/api/transfers/{transfer}/decline", APPROVER, treasury::decline, "Decline it")
            .takes::<treasury::Reason>().gives::<Transfer>(),
        post("/api/transfers/{transfer}/cancel", ANALYST, treasury::cancel, "Withdraw your own; an approver may cancel any")
            .takes::<treasury::Reason>().gives::<Transfer>(),
        post("/api/transfers/{transfer}/issue", ANALYST, treasury::issue, "Make its instruction. A retry gives the same")
            .gives::<Instruction>(),
        get("/api/transfers/{transfer}/instruction", ANALYST, treasury::instruction, "Its pain.001 or drawdown notice")
            .gives_media("*/*"),
        get("/api/transfers/{transfer}/journal.csv", ANALYST, treasury::journal, "Its journal")
            .gives_media("text/csv"),
        post("/api/transfers/{transfer}/confirm", APPROVER, treasury::confirm, "Take a suggested entry as its receipt")
            .takes::<treasury::SuggestedEntry>().gives::<Transfer>(),
        post("/api/transfers/{transfer}/posted", ANALYST, treasury::post, "Record its journal as posted")
            .takes::<treasury::LedgerReference>().gives::<Transfer>(),
    ]
}

#[rustfmt::skip]
fn of_books() -> Vec<Route> {
    vec![
        get("/api/books", VIEWER, books::reading, "How the company's files read, and what is wrong")
            .gives::<Reading>(),
        get("/api/books/files", VIEWER, books::files, "The uploaded files that are in use")
            .query::<Paging>().gives::<Page<UploadedFile>>(),
        put("/api/books/files/{name}", ANALYST, books::upload, "Add or replace a file, or those in a zip")
            .takes_media("application/octet-stream").gives::<Vec<UploadedFile>>(),
        get("/api/books/files/{name}", ANALYST, books::download, "A file that is in use, as it was uploaded")
            .gives_media("application/octet-stream"),
        delete("/api/books/files/{name}", ANALYST, books::remove, "Set an uploaded file aside"),
        get("/api/books/changes", VIEWER, books::changes, "Changes to the uploads, the newest first")
            .query::<Paging>().gives::<Page<UploadChange>>(),
        get("/api/books/changes/{change}/files/{name}", ANALYST, books::download_set_aside, "A file that a change set aside")
            .gives_media("application/octet-stream"),
        post("/api/books/changes/{change}/undo", ANALYST, books::undo, "Put back what a change set aside, and set aside what it added"),
        post("/api/books/layouts", ANALYST, books::add_layout, "Say which table a file is, and which columns are which")
            .takes::<books::NewLayout>(),
        put("/api/books/answers", ANALYST, books::answer, "Answer a question about the files, or change or forget an answer")
            .takes::<books::NewAnswer>(),
        get("/api/books/settings", ANALYST, books::settings, "The uploaded books' company.toml")
            .gives::<Option<String>>(),
        patch("/api/books/settings", ANALYST, books::change_settings, "Change the uploaded books' settings")
            .takes::<books::NewSettings>(),
    ]
}

#[rustfmt::skip]
fn of_jobs() -> Vec<Route> {
    vec![
        post("/api/jobs", ANALYST, jobs::start, "Start a run of the company's books, and answer at once")
            .takes::<NewJob>().gives::<Job>(),
        get("/api/jobs", VIEWER, jobs::list, "Jobs, the newest first")
            .query::<Paging>().gives::<Page<Job>>(),
        get("/api/jobs/{job}", VIEWER, jobs::one, "A job as it stands")
            .gives::<Job>(),
        get("/api/jobs/{job}/events", VIEWER, jobs::events, "The job as JSON at each change, until it ends")
            .gives_media("text/event-stream"),
        get("/api/schedule", VIEWER, jobs::schedule, "When the next runs are due")
            .gives::<Vec<Upcoming>>(),
        get("/api/alerts", VIEWER, jobs::alerts, "Alerts and their delivery, the newest first")
            .query::<Paging>().gives::<Page<Alert>>(),
        post("/api/alerts/test", ADMIN, jobs::test_alert, "Send a test by one channel, and wait for the outcome")
            .takes::<jobs::ToTest>(),
        get("/api/preferences", ADMIN, jobs::preferences, "The schedule, and where alerts go")
            .gives::<Preferences>(),
        patch("/api/preferences", ADMIN, jobs::change_preferences, "Change them")
            .takes::<NewPreferences>().gives::<Preferences>(),
    ]
}

#[rustfmt::skip]
fn of_sessions() -> Vec<Route> {
    vec![
        post("/api/session", OPEN, session::sign_in, "Sign in, for a cookie")
            .takes::<session::SignIn>().gives::<session::Caller>(),
        post("/api/welcome", OPEN, session::welcome, "Use a one-time link's code, for a cookie")
            .takes::<Welcome>().gives::<session::Caller>(),
        get("/api/session", VIEWER, session::current, "Who is calling, and in what role")
            .gives::<session::Caller>(),
        delete("/api/session", VIEWER, session::sign_out, "Sign out; not for tokens"),
        put("/api/session/company", VIEWER, session::switch, "Move to another of one's companies; not for tokens")
            .takes::<session::Switch>().gives::<session::Caller>(),
        put("/api/session/password", VIEWER, session::change_password, "Change one's password; not for tokens")
            .takes::<session::NewPassword>().gives::<session::Caller>(),
    ]
}

#[rustfmt::skip]
fn of_people() -> Vec<Route> {
    vec![
        get("/api/tokens", VIEWER, people::tokens, "One's own tokens, or for an admin the company's")
            .query::<Paging>().gives::<Page<Token>>(),
        post("/api/tokens", VIEWER, people::create_token, "Make a token, of at most one's own role; not for tokens")
            .takes::<people::NewRole>().gives::<people::ShownOnce>(),
        delete("/api/tokens/{token}", VIEWER, people::revoke_token, "Revoke a token, by its id"),
        get("/api/members", ADMIN, people::members, "The company's people")
            .query::<Paging>().gives::<Page<Member>>(),
        post("/api/invitations", ADMIN, people::invite, "Make a link by which to join, or set a new password")
            .takes::<people::Invitee>().gives::<people::ShownOnce>(),
        get("/api/invitations", ADMIN, people::invitations, "The links that still work")
            .query::<Paging>().gives::<Page<wco_report::OpenInvitation>>(),
        delete("/api/invitations/{user}", ADMIN, people::withdraw_invitation, "Withdraw one"),
        put("/api/members/{user}", ADMIN, people::change_role, "Change a member's role")
            .takes::<people::NewRole>(),
        delete("/api/members/{user}", ADMIN, people::remove, "Remove a member, with their tokens"),
        post("/api/companies", Access::Owner, people::add_company, "Make a company")
            .takes::<people::NewCompany>(),
        post("/api/companies/remove", Access::Owner, people::remove_company, "Remove another company, and all that is stored of it")
            .takes::<people::Named>(),
    ]
}

fn for_browsers() -> Vec<Route> {
    vec![
        get("/sign-in", OPEN, pages::entry::sign_in, "Sign in"),
        get("/welcome", OPEN, pages::entry::welcome, "Use a one-time link"),
        get("/", VIEWER, pages::overview::page, "Overview"),
        get("/roadmap", VIEWER, pages::roadmap::page, "Roadmap"),
        get("/forecast", VIEWER, pages::forecast::page, "Forecast"),
        get("/method", VIEWER, pages::forecast::method, "How the forecast was made, and the findings"),
        get("/cell", VIEWER, pages::forecast::cell, "The rows in a cell of the forecast"),
        get("/customer", VIEWER, pages::party::customer, "One customer"),
        get("/supplier", VIEWER, pages::party::supplier, "One supplier"),
        get("/item", VIEWER, pages::party::item, "One item"),
        get("/letters", VIEWER, pages::letters::page, "Letters"),
        get("/company", ANALYST, pages::company::page, "The books' settings"),
        get("/variance", VIEWER, pages::weekly::variance, "Variance"),
        get("/liquidity", VIEWER, pages::weekly::liquidity, "Liquidity"),
        get("/treasury", VIEWER, pages::treasury::page, "Treasury"),
        get("/schedule", VIEWER, pages::schedule::page, "Schedule"),
        get("/overrides", VIEWER, pages::weekly::overrides, "Overrides"),
        get("/results", VIEWER, pages::weekly::results, "Results"),
        get("/receivables", VIEWER, pages::ledgers::receivables, "Receivables"),
        get("/payables", VIEWER, pages::ledgers::payables, "Payables"),
        get("/inventory", VIEWER, pages::ledgers::inventory, "Inventory"),
        get("/explain", VIEWER, pages::explain::page, "A figure's formula and rows"),
        get("/scenarios", VIEWER, pages::scenarios::page, "Scenarios"),
        get("/agents", VIEWER, pages::agents::page, "Agents"),
        get("/data", VIEWER, pages::data::page, "Data"),
        get("/runs", VIEWER, pages::history::page, "Run history"),
        get("/account", VIEWER, pages::settings::account, "One's own account"),
        get("/settings", ADMIN, pages::settings::page, "Settings"),
    ]
}
