//! A figure that, on the dashboard, opens to its formula and rows.

use askama::Template;
use askama::filters::HtmlSafe;
use wco_orchestrator::OpenRun;

#[derive(Template)]
#[template(path = "parts/traced.html")]
pub struct Traced {
    pub text: String,
    pub fact: Option<String>,
}

impl HtmlSafe for Traced {}

impl Traced {
    /// A page that is rendered with an [`OpenRun`] under this name links its figures.
    pub const RUN: &str = "run";

    pub fn plain(text: impl Into<String>) -> Traced {
        Traced { text: text.into(), fact: None }
    }

    fn address(&self, run: Option<&OpenRun>) -> Option<String> {
        let (report, fact) = (run?.report(), self.fact.as_deref()?);
        // Facts on parties and items are worked out when they are asked for.
        let is_known = report.facts.get(fact).is_some()
            || ["customer.", "supplier.", "item."].iter().any(|it| fact.starts_with(it));
        is_known
            .then(|| crate::server::address("/explain", &[("run", &report.run.to_string()), ("fact", fact)]))
    }
}
