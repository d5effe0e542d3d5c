//! When a stored run expected each open document to be paid, and why.

use wco_ledger::Side;
use wco_report::{ExpectedDocument, Report};

use crate::{Error, History};

impl History {
    /// The largest first. `party` is any part of a name, in either case.
    pub async fn expected(
        &self,
        report: &Report,
        side: Option<Side>,
        party: &str,
    ) -> Result<Vec<ExpectedDocument>, Error> {
        let (flows, party) =
            (self.store.flows(&report.company_id, report.run).await?, party.trim().to_lowercase());
        let is_wanted = |it: &ExpectedDocument| {
            side.is_none_or(|side| it.side == side) && it.party.to_lowercase().contains(&party)
        };
        let mut documents: Vec<_> =
            flows.into_iter().filter_map(ExpectedDocument::of).filter(is_wanted).collect();
        documents.sort_by_key(|document| std::cmp::Reverse(document.open));
        Ok(documents)
    }
}
