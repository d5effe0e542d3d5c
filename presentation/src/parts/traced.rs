//! Text that, on the dashboard, opens to what lies under it.

use std::sync::Arc;

use askama::Template;
use askama::filters::HtmlSafe;
use wco_report::Report;

#[derive(Template)]
#[template(path = "parts/traced.html")]
pub struct Traced {
    pub text: String,
    to: Option<Target>,
}

enum Target {
    Fact(String),
    /// A path, and its parameters besides the run.
    Page(&'static str, Vec<(&'static str, String)>),
}

impl HtmlSafe for Traced {}

impl Traced {
    /// A page that is rendered with an `Arc<Report>` under this name links its figures.
    pub const RUN: &str = "run";

    pub fn plain(text: impl Into<String>) -> Traced {
        Traced { text: text.into(), to: None }
    }

    pub fn fact(text: String, fact: Option<String>) -> Traced {
        Traced { text, to: fact.map(Target::Fact) }
    }

    pub fn page(text: String, path: &'static str, parameters: Vec<(&'static str, String)>) -> Traced {
        Traced { text, to: Some(Target::Page(path, parameters)) }
    }

    /// `path` is that of a customer's, a supplier's or an item's page.
    pub fn party(path: &'static str, name: &str) -> Traced {
        Traced::page(name.to_owned(), path, vec![("name", name.to_owned())])
    }

    fn address(&self, report: Option<&Arc<Report>>) -> Option<String> {
        let report = report?;
        let run = report.run.to_string();
        match self.to.as_ref()? {
            Target::Fact(fact) => {
                // Facts on parties and items are worked out when they are asked for.
                let is_known = report.facts.get(fact).is_some()
                    || ["customer.", "supplier.", "item."].iter().any(|it| fact.starts_with(it));
                is_known.then(|| address("/explain", &[("run", &run), ("fact", fact)]))
            }
            Target::Page(path, parameters) => {
                let parameters = parameters.iter().map(|(name, value)| (*name, value.as_str()));
                // A party's page is where things are entered, so it shows the latest run.
                let run = Some(("run", run.as_str())).filter(|_| parameters.clone().all(|it| it.0 != "name"));
                Some(address(path, &Vec::from_iter(run.into_iter().chain(parameters))))
            }
        }
    }
}

/// Leaves out parameters that are empty.
pub fn address(path: &str, parameters: &[(&str, &str)]) -> String {
    let filled = parameters.iter().filter(|(_, value)| !value.is_empty());
    let query = form_urlencoded::Serializer::new(String::new()).extend_pairs(filled).finish();
    if query.is_empty() { path.to_owned() } else { format!("{path}?{query}") }
}
