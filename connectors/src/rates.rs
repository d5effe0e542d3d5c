//! Reference rates: the ECB's for currencies, and FRED's for interest.

use rust_decimal::Decimal;
use serde::Deserialize;
use url::Url;
use wco_ingest::Rows;
use wco_ledger::{Currency, Date, FRESH_RATE_DAYS, Table, words};

use crate::connection::private;
use crate::http::{Http, address};
use crate::snapshot::{Figure, rate};
use crate::{Error, Secret};

pub const ECB: &str = "https://www.ecb.europa.eu/stats/eurofxref";
pub const FRED: &str = "https://api.stlouisfed.org/fred";
/// The short history has 90 days. The whole is a hundred times its size.
const SHORT_HISTORY_DAYS: i32 = 90 - FRESH_RATE_DAYS;

/// The envelope and its three levels of cube are all this.
#[derive(Deserialize)]
struct Cube {
    #[serde(rename = "@time")]
    time: Option<Date>,
    #[serde(rename = "@currency")]
    currency: Option<String>,
    /// Units of the currency for one euro.
    #[serde(rename = "@rate")]
    rate: Option<String>,
    #[serde(rename = "Cube", default)]
    cubes: Vec<Cube>,
}

fn too_old(http: &Http, what: &str, day: Date) -> Error {
    http.fault(format!(
        "has no rate for {what} in the {FRESH_RATE_DAYS} days to {}; enter one yourself",
        words::date(day)
    ))
}

/// Every currency's on the last day up to `day`, as `home` for one unit: at 1.25 dollars and 0.80 pounds to the euro,
/// a pound is 1.25 ÷ 0.80 = 1.5625 dollars. None if the ECB does not list `home`.
pub async fn exchange(
    base: &Url,
    home: Currency,
    day: Date,
    today: Date,
) -> Result<Option<(Date, Rows)>, Error> {
    let (http, what) = (Http::new("The ECB")?, "its rates");
    let url = address(
        base,
        &[if today - day > SHORT_HISTORY_DAYS { "eurofxref-hist.xml" } else { "eurofxref-hist-90d.xml" }],
        &[],
    );
    let reply = http.send(what, |client| client.get(url.clone())).await?;
    if !reply.status.is_success() {
        return Err(http.refusal(what, &reply));
    }
    let envelope: Cube =
        quick_xml::de::from_str(&reply.text).map_err(|error| http.unreadable(what, error))?;
    let days = envelope.cubes.iter().flat_map(|it| &it.cubes).filter_map(|it| Some((it.time?, &it.cubes)));
    let latest =
        days.filter(|(date, _)| (0..=FRESH_RATE_DAYS).contains(&(day - *date))).max_by_key(|(date, _)| *date);
    let (date, listed) = latest.ok_or_else(|| too_old(&http, "any currency", day))?;
    let quote = |it: &Cube| {
        let per_euro = Figure::try_from(it.rate.as_ref()?.parse::<Decimal>().ok()?).ok()?.0;
        Some((it.currency.as_ref()?.parse::<Currency>().ok()?, per_euro)).filter(|it| it.1 > Decimal::ZERO)
    };
    let quotes: Vec<_> =
        listed.iter().filter_map(quote).chain("EUR".parse().map(|euro| (euro, Decimal::ONE))).collect();
    let Some(&(_, own)) = quotes.iter().find(|it| it.0 == home) else { return Ok(None) };
    let row = |(currency, per_euro): &(Currency, Decimal)| {
        Some(vec![
            date.to_string(),
            currency.to_string(),
            rate(own.checked_div(*per_euro)?),
            "ECB".to_owned(),
        ])
    };
    Ok(Some((
        date,
        Rows::new(
            Table::Rates,
            "date currency rate source",
            quotes.iter().filter(|it| it.0 != home).filter_map(row),
        ),
    )))
}

/// A series' last value up to `day`. FRED gives percent, and the books take a fraction: 4.31 is 0.0431.
pub async fn interest(base: &Url, key: &Secret, series: &str, day: Date) -> Result<(Date, Rows), Error> {
    #[derive(Deserialize)]
    struct Series {
        observations: Vec<Observation>,
    }
    #[derive(Deserialize)]
    struct Observation {
        date: Date,
        /// A point on a day with none.
        value: String,
    }
    let http = Http { secrets: vec![key.0.clone()], ..Http::new("FRED")? };
    let [first, last] = [day - FRESH_RATE_DAYS, day].map(|it| it.to_string());
    let query = [
        ("series_id", series),
        ("api_key", &key.0),
        ("file_type", "json"),
        ("observation_start", &first),
        ("observation_end", &last),
    ];
    let url = address(&private(base.clone())?, &["series", "observations"], &query);
    let Series { observations } =
        http.read(series, &http.send(series, |client| client.get(url.clone())).await?)?;
    let known = observations.iter().filter_map(|it| Some((it.date, it.value.parse::<Decimal>().ok()?)));
    let (date, percent) = known
        .filter(|it| (0..=FRESH_RATE_DAYS).contains(&(day - it.0)))
        .max()
        .ok_or_else(|| too_old(&http, series, day))?;
    if percent.abs() > Decimal::ONE_HUNDRED {
        return Err(http.fault(format!(
            "gives {percent} for {series}, which is no rate of interest; choose a series such as SOFR"
        )));
    }
    let row = vec![date.to_string(), series.to_owned(), rate(percent / Decimal::ONE_HUNDRED)];
    Ok((date, Rows::new(Table::BenchmarkRates, "date series rate", [row])))
}
