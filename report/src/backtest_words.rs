//! A backtest and a ledger's timing in words, the same in the terminal and on the page.

use wco_ledger::words;

use crate::{
    Backtest, ClosingBacktest, Errors, ExpectedDocument, LedgerBacktest, Method, MethodErrors, PaymentTiming,
    Service, StockBacktest,
};

impl Backtest {
    /// Those that could be tested, each with its title.
    pub fn ledgers(&self) -> impl Iterator<Item = (&'static str, &LedgerBacktest)> {
        let both = [("Receipts", &self.receipts), ("Supplier payments", &self.payments)];
        both.into_iter().filter_map(|(title, ledger)| Some((title, ledger.as_ref()?)))
    }

    pub fn stock_summary(stock: &StockBacktest) -> String {
        format!(
            "Reorder points set on {} covered {} of the {} that followed, against a target of {}. The textbook \
             formula covered {}.",
            words::count(stock.dates.len(), "past date"),
            words::percent(stock.ours.achieved),
            words::count(stock.lead_times, "lead time"),
            words::percent(stock.target),
            words::percent(stock.textbook.achieved),
        )
    }

    pub fn stock_methods(stock: &StockBacktest) -> [(&'static str, Service); 2] {
        [("These reorder points", stock.ours), ("Textbook formula", stock.textbook)]
    }
}

impl LedgerBacktest {
    pub fn summary(&self) -> String {
        let mut errors = self.open.iter().filter_map(|it| Some((it.method, it.horizons.first()?.error?)));
        let made = format!(
            "{}, each from only what was known that day ({}).",
            words::count(self.forecasts.len(), "past forecast"),
            self.level.label()
        );
        let Some(((_, ours), (simple, best))) = errors.next().zip(errors.min_by(|a, b| a.1.total_cmp(&b.1)))
        else {
            return made;
        };
        format!(
            "{made} A week’s cash from open documents was missed by {}. The best simple method, “{}”, missed by {}.",
            words::percent(ours),
            simple.label().to_lowercase(),
            words::percent(best)
        )
    }

    /// Those that there are, each with its title.
    pub fn comparisons(&self) -> impl Iterator<Item = (&'static str, &[MethodErrors])> {
        let both =
            [("From open documents", self.open.as_slice()), ("With later business", self.all.as_slice())];
        both.into_iter().filter(|(_, methods)| !methods.is_empty())
    }
}

impl ClosingBacktest {
    pub const MEANING: &str = "A miss is a share of what is paid out in 13 weeks. Draws, repayments, transfers and \
        one-offs are taken out of the bank’s balances, since no forecast repeats them. Without payment history, \
        past aging reports are not known, so trade is replayed from monthly sales and today’s payment habits.";

    pub fn summary(&self) -> String {
        let made = words::count(self.forecasts, "past forecast");
        let errors = self.horizons.first().and_then(|it| it.error.zip(it.recent_mean_error));
        errors.map_or(format!("{made}."), |(own, mean)| {
            format!(
                "Over {made}, a week’s closing cash was missed by {}. The last 13 weeks’ mean missed by {}.",
                words::percent(own),
                words::percent(mean)
            )
        })
    }
}

impl Errors {
    pub const MEANING: &str = "Error is the sum of each week’s miss, whichever way, over the cash that really moved. \
        Bias keeps the signs, so plus is a forecast that was too high. Both are shown by weeks ahead. Promises, \
        disputes, orders and the plan are left out, since the books do not say when they were made. The forecast \
        takes no early-payment discount, so one that was taken counts as a miss.";

    pub fn error_in_words(&self) -> Option<String> {
        self.error.map(|error| format!("{}%", words::tenths(100.0 * error)))
    }

    pub fn bias_in_words(&self) -> Option<String> {
        let percent = words::round(100.0 * self.bias?, 1);
        Some(format!("{}{}%", if percent > 0.0 { "+" } else { "" }, words::tenths(percent)))
    }
}

impl PaymentTiming {
    pub fn summary(&self) -> String {
        let level = match self.method {
            Method::AgingAndBank => "the aging report and the bank’s totals",
            _ => self.level.label(),
        };
        let Some(own) = self.errors.iter().find(|it| it.method == self.method) else {
            return format!("{}, from {level}.", self.method.label());
        };
        let is_simple = self.method != Method::Learned;
        format!(
            "{}, from {level}{}. Replayed on past weeks, this missed by {}.",
            self.method.label(),
            if is_simple { ", since the learned model did no better" } else { "" },
            words::percent(own.error)
        )
    }
}

impl ExpectedDocument {
    pub const MEANING: &str = "The expected date is the day by which payment is as likely as not, and “later” is past the 13 weeks.";
}
