//! What a scheduled item is, read from the category that the user wrote.

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Category {
    Payroll,
    Tax,
    /// Interest and fees on the revolving facility.
    FacilityInterest,
    /// Principal and interest on other borrowing.
    DebtService,
    CapitalSpending,
    /// The settlement of a currency trade.
    Fx,
    Other,
}

impl Category {
    /// Whole words count, in any case, and the first rule that fits wins: "payroll tax" is tax, and "taxi" is not.
    pub fn of(text: Option<&str>) -> Category {
        let words: Vec<_> = text
            .unwrap_or_default()
            .split(|it: char| !it.is_alphabetic())
            .filter(|it| !it.is_empty())
            .collect();
        let has =
            |names: &[&str]| words.iter().any(|word| names.iter().any(|it| it.eq_ignore_ascii_case(word)));
        // Beside another word, "facility" may be a building.
        let is_facility = has(&["facility", "revolver", "overdraft"])
            && (words.len() == 1 || has(&["interest", "fee", "fees"]));
        let is_interest_paid = has(&["interest"]) && !has(&["income", "received", "earned"]);
        let rules = [
            (Category::Tax, has(&["tax", "taxes", "taxation", "vat", "gst", "hst"])),
            (Category::Payroll, has(&["payroll", "wage", "wages", "salary", "salaries"])),
            (Category::FacilityInterest, is_facility),
            (Category::DebtService, has(&["debt", "loan", "loans", "mortgage"]) || is_interest_paid),
            (Category::CapitalSpending, has(&["capex", "capital"])),
            (Category::Fx, has(&["fx"])),
        ];
        rules.into_iter().find(|&(_, fits)| fits).map_or(Category::Other, |(category, _)| category)
    }

    /// The text for flows that wco adds itself. [`Category::of`] reads it back.
    pub fn text(self) -> &'static str {
        match self {
            Category::Payroll => "payroll",
            Category::Tax => "tax",
            Category::FacilityInterest => "facility interest",
            Category::DebtService => "debt service",
            Category::CapitalSpending => "capital spending",
            Category::Fx => "fx",
            Category::Other => "other",
        }
    }
}

const COST_WORDS: &str = "payroll wages salary salaries bonus pension pensions rent lease leases mortgage utilities \
                          electricity insurance tax taxes vat repayment capex";
const RECEIPT_WORDS: &str = "refund rebate reclaim credit income received receipt receipts claim grant subsidy sublet \
                             proceeds drawdown";

/// By its name and its category.
pub fn reads_as_cost(texts: [&str; 2]) -> bool {
    let holds_one_of = |list: &str| {
        let mut words = texts.iter().flat_map(|text| text.split(|c: char| !c.is_alphanumeric()));
        words.any(|word| list.split(' ').any(|listed| listed.eq_ignore_ascii_case(word)))
    };
    holds_one_of(COST_WORDS) && !holds_one_of(RECEIPT_WORDS)
}

#[cfg(test)]
mod tests {
    use super::Category::{self, *};

    #[test]
    fn a_category_is_read_by_its_whole_words() {
        let cases: [(Category, &[&str]); 7] = [
            (Payroll, &["Payroll", "payroll (US)", "weekly_payroll", "wages", "Salaries"]),
            (Tax, &["payroll tax", "VAT", "vat-q1", "Taxes", "capital gains tax", "GST/HST"]),
            (FacilityInterest, &["facility", "Revolver interest", "overdraft fees"]),
            (DebtService, &["debt", "loan interest", "interest", "working capital loan"]),
            (CapitalSpending, &["capex", "Capital expenditure"]),
            (Fx, &["FX", "fx forward"]),
            (Other, &["", "taxi", "syntax", "renovation", "private", "facility rent", "interest income"]),
        ];
        for (category, texts) in cases {
            for text in texts.iter().copied().chain([category.text()]) {
                assert_eq!(Category::of(Some(text)), category, "{text}");
            }
        }
        assert_eq!(Category::of(None), Other);
    }
}
