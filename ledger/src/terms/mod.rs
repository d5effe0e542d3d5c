use crate::names::id;
use crate::{Date, Share};
id!(
    /// A place in a ledger's list of terms.
    TermsId
);
#[derive(Clone, Debug, PartialEq)]
pub struct Terms(i32);
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Discount {
    pub rate: Share,
    pub deadline: Date,
}
#[derive(Debug)]
pub enum TermsProblem {}
impl Terms {
    pub fn due(&self, issued: Date) -> Date {
        issued + self.0
    }
    pub fn discounts(&self, _issued: Date) -> impl Iterator<Item = Discount> {
        std::iter::empty()
    }
}
