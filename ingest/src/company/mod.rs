//! `company.toml` into checked settings.

pub(crate) mod form;
mod ranges;
mod sheet;
mod terms;
mod written;

use toml::de::{DeTable, DeValue};
use wco_ledger::{
    Benchmark, Calendar, CompanyId, Currency, Date, Facility, Finding, FindingCode, Holidays, InventoryKind,
    Settings, Share,
};

pub use terms::TermsMap;
pub use written::{Day, Written, WrittenBenchmark};

use crate::Error;
use crate::schema::COMPANY;
use crate::sheet::Style;
use crate::text::{nearest, newlines, shown};
use written::{Holiday, WrittenFacility};

pub use sheet::{has_sheet, is_sheet, of_files};
pub use written::Interest;

pub const TEMPLATE: &str = include_str!("template.toml");

pub struct Company {
    pub settings: Settings,
    pub as_of: Option<Date>,
    pub interest: Option<written::Interest>,
    pub style: Style,
    pub control: crate::control::Control,
    /// As the last sync found them.
    pub unreconciled: Vec<crate::synced::Difference>,
    pub terms: TermsMap,
    pub findings: Vec<Finding>,
}

/// A setting that cannot be used.
pub struct Fault {
    /// Empty at the top of the file.
    pub section: &'static str,
    pub key: String,
    /// Reads on from the key.
    pub problem: String,
}

/// As [`read`], for settings that were typed into a form, whose user has seen no file.
pub(crate) fn read_as_form(text: &str) -> Result<Company, Error> {
    let Ok(written) = toml::from_str(text) else { return read(text) };
    checked(written).map_err(|faults| {
        let describe = |it: &Fault| {
            let key =
                if it.section.is_empty() { it.key.clone() } else { format!("{}/{}", it.section, it.key) };
            format!(
                "{} {}",
                form::label(&key),
                it.problem.split("; add a line").next().unwrap_or_default().replace('`', "")
            )
        };
        Error::Unusable {
            problems: faults.iter().map(describe).collect(),
            questions: Vec::new(),
            bad_rows: Vec::new(),
        }
    })
}

pub fn read(text: &str) -> Result<Company, Error> {
    let line = |offset: usize| newlines(text.as_bytes().get(..offset).unwrap_or_default()) + 1;
    let written: Written = toml::from_str(text).map_err(|error| {
        let place = error.span().filter(|span| !span.is_empty() || span.start > 0).map(|span| {
            let line = line(span.start);
            let source = text.lines().nth(line as usize - 1).unwrap_or_default();
            format!(" line {line}, `{}`", shown(source.trim()))
        });
        Error::unusable(format!("{COMPANY}{}: {}", place.unwrap_or_default(), explain(error.message())))
    })?;
    checked(written).map_err(|faults| {
        let describe = |fault: &Fault| {
            let place = offset_of(text, fault).map(|offset| format!(" line {}", line(offset)));
            format!("{COMPANY}{}: `{}` {}", place.unwrap_or_default(), shown(&fault.key), fault.problem)
        };
        Error::Unusable {
            problems: faults.iter().map(describe).collect(),
            questions: Vec::new(),
            bad_rows: Vec::new(),
        }
    })
}

pub fn checked(written: Written) -> Result<Company, Vec<Fault>> {
    let mut faults = ranges::faults(&written);
    let terms = TermsMap::new(&written.terms, &mut faults);
    let (Some(name), Some(currency), true) = (&written.name, written.currency, faults.is_empty()) else {
        return Err(faults);
    };
    let default = Settings::new(name.trim(), currency);
    let mut findings = Vec::new();
    if written.holidays.is_none() && Holidays::for_currency(currency).is_none() {
        let advice = "List them under holidays in the settings.";
        let message =
            format!("No bank holidays are built in for {currency}, so only weekends are closed. {advice}");
        findings.push(Finding::info(FindingCode::NoHolidays, message));
    }
    let settings = Settings {
        id: written.id.as_deref().map_or(default.id, CompanyId::new),
        objective: written.objective.filter(|objective| !objective.trim().is_empty()),
        minimum_cash: currency.round(written.minimum_cash),
        cost_of_capital: written.cost_of_capital.unwrap_or(default.cost_of_capital),
        carrying_cost_rate: written.carrying_cost_rate.unwrap_or(default.carrying_cost_rate),
        service_level: written.service_level.unwrap_or(default.service_level),
        sales_tax_rate: written.sales_tax_rate,
        purchase_tax_rate: written.purchase_tax_rate,
        calendar: written.holidays.map_or(default.calendar, |listed| calendar(&listed, currency)),
        benchmark: benchmark(written.benchmark, written.sector.benchmark()),
        collection: written.collection,
        assumptions: written.assumptions,
        facility: written.facility.map(|written| facility(&written, currency)),
        funding: written.funding,
        covenants: written.covenants,
        tolerance: written.tolerance,
        payment_runs: written.payment_runs,
        week_ends_on: written.week_ends_on,
        tax: written.tax,
        schedule_is_complete: written.schedule_is_complete,
        intercompany: written.intercompany,
        roadmap: written.roadmap,
        model: written.model,
        learning: written.learning,
        tracing: written.tracing,
        ..default
    };
    let style = Style { date_order: written.date_order, decimal_mark: written.decimal_mark };
    Ok(Company {
        settings,
        as_of: written.as_of.map(|day| day.0),
        interest: written.interest,
        style,
        control: written.control,
        unreconciled: written.unreconciled,
        terms,
        findings,
    })
}

/// Dates alone add to the currency's holidays. A name, or an empty list, replaces them.
fn calendar(listed: &[Holiday], currency: Currency) -> Calendar {
    let (mut built_in, mut days) = (Vec::new(), Vec::new());
    for holiday in listed {
        match *holiday {
            Holiday::Named(holidays) => built_in.extend(holidays),
            Holiday::Day(day) => days.push(day),
        }
    }
    if !days.is_empty() && days.len() == listed.len() {
        built_in.extend(Holidays::for_currency(currency));
    }
    Calendar::new(built_in, days)
}

fn benchmark(own: WrittenBenchmark, sector: Benchmark) -> Benchmark {
    let given = [own.dso, own.dio, own.dpo].iter().flatten().count();
    let source = match given {
        0 => return sector,
        3 => "the company's own figures".to_owned(),
        _ => format!("the company's own figures, and for the rest {}", sector.source),
    };
    let (dso, dio, dpo) =
        (own.dso.unwrap_or(sector.dso), own.dio.unwrap_or(sector.dio), own.dpo.unwrap_or(sector.dpo));
    let name = own.name.unwrap_or_else(|| "Industry".to_owned());
    Benchmark { name, source: own.source.unwrap_or(source), dso, dio, dpo, ccc: dso + dio - dpo }
}

fn facility(written: &WrittenFacility, currency: Currency) -> Facility {
    let own =
        [written.raw_material_advance, written.work_in_progress_advance, written.finished_goods_advance];
    Facility {
        limit: currency.round(written.limit),
        drawn: currency.round(written.drawn),
        receivables_advance: written.receivables_advance.unwrap_or(Share::percent(85)),
        inventory_advance: written.inventory_advance.unwrap_or(Share::percent(50)),
        kind_advances: InventoryKind::ALL
            .into_iter()
            .zip(own)
            .filter_map(|(kind, it)| Some((kind, it?)))
            .collect(),
        lends_on_dead_stock: written.lends_on_dead_stock,
        reserves: currency.round(written.reserves),
        ineligible_after_days: written.ineligible_after_days.unwrap_or(90),
        cross_age: written.cross_age.or(Some(Share::percent(25))),
        concentration: written.concentration,
        interest_rate: written.interest_rate,
        interest_scheduled: written.interest_scheduled,
        sweep: written.sweep,
    }
}

/// Puts the parser's message in the user's terms.
pub fn explain(message: &str) -> String {
    let mut names = message.split('`').skip(1).step_by(2);
    if message.starts_with("unknown field")
        && let Some(key) = names.next()
    {
        let known: Vec<_> = names.collect();
        return match nearest(key, known.iter().copied()) {
            Some(like) => format!("there is no such setting; did you mean `{like}`?"),
            None => format!(
                "there is no such setting here; use one of {}. General settings go above the first [section]",
                known.join(", ")
            ),
        };
    }
    let plainer = [
        ("unknown variant", "unknown choice"),
        ("missing field", "add the setting"),
        ("a Decimal type representing a fixed-point number", "a plain number, such as 500000 or 0.08"),
        ("expected u16", "expected a whole number of days"),
        ("expected u8", "expected a whole number"),
        ("expected u32", "expected a whole number"),
        ("expected u64", "expected a whole number"),
        ("expected f64", "expected a number"),
    ];
    plainer.iter().fold(message.to_owned(), |message, (theirs, ours)| message.replace(theirs, ours))
}

fn offset_of(text: &str, fault: &Fault) -> Option<usize> {
    let root = DeTable::parse(text).ok()?.into_inner();
    let table = match root.get(fault.section).map(|section| section.get_ref()) {
        Some(DeValue::Table(section)) => section,
        _ => &root,
    };
    table.get(fault.key.as_str()).map(|value| value.span().start)
}
