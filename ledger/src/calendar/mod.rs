use crate::{Currency, Date};
#[derive(Clone, Debug)]
pub struct Calendar;
pub enum Holidays {}
impl Calendar {
    pub fn for_currency(_: Currency) -> Calendar {
        Calendar
    }
    pub fn is_open(&self, _date: Date) -> bool {
        true
    }
    pub fn on_or_after(&self, date: Date) -> Date {
        date
    }
    pub fn on_or_before(&self, date: Date) -> Date {
        date
    }
}
