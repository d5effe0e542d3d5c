//! How the long lists of the books are stored: as rows, which do not repeat each field's name.
//!
//! A row's columns never change their order. A new one goes last, with a default.

use compact_str::CompactString;
use rust_decimal::Decimal;
use serde::de::{self, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::{
    Currency, Date, Document, DocumentId, EntityId, FileId, ItemId, Money, Origin, PartyId, Payment,
    PaymentKind, TermsId, Usage,
};

/// Days from 1 January 1970.
#[derive(Serialize, Deserialize)]
pub struct Day(i32);

impl From<Date> for Day {
    #[inline]
    fn from(date: Date) -> Day {
        Day(date - Date::EPOCH)
    }
}

impl From<Day> for Date {
    #[inline]
    fn from(Day(days): Day) -> Date {
        Date::EPOCH + days
    }
}

/// One whole number, whose last digit is the count of decimals: 10.50 is 10502. What does not fit is text.
pub struct Amount(pub Money);

impl Serialize for Amount {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (units, decimals) = (self.0.units(), self.0.decimals());
        let last_digit = if units < 0 { -i128::from(decimals) } else { i128::from(decimals) };
        match i64::try_from(10 * units + last_digit) {
            Ok(number) if decimals < 10 => serializer.serialize_i64(number),
            _ => self.0.serialize(serializer),
        }
    }
}

impl<'de> Deserialize<'de> for Amount {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Amount, D::Error> {
        deserializer.deserialize_any(AmountVisitor).map(|it| Amount(Money::as_stored(it)))
    }
}

struct AmountVisitor;

impl Visitor<'_> for AmountVisitor {
    type Value = Decimal;

    fn expecting(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str("an amount")
    }

    fn visit_i64<E: de::Error>(self, number: i64) -> Result<Decimal, E> {
        Ok(Decimal::new(number / 10, (number % 10).unsigned_abs() as u32))
    }

    fn visit_u64<E: de::Error>(self, number: u64) -> Result<Decimal, E> {
        self.visit_i64(i64::try_from(number).map_err(E::custom)?)
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Decimal, E> {
        text.parse().map_err(E::custom)
    }
}

#[derive(Serialize, Deserialize)]
pub(crate) struct DocumentRow(
    CompactString,
    PartyId,
    Option<EntityId>,
    Day,
    Day,
    Amount,
    Amount,
    Option<Day>,
    Option<Day>,
    Option<TermsId>,
    Currency,
    bool,
    bool,
    bool,
    FileId,
    u32,
    #[serde(default)] Option<u8>,
    #[serde(default)] Option<Day>,
);

impl From<Document> for DocumentRow {
    fn from(document: Document) -> DocumentRow {
        // Naming every field makes a new one an error here, so that it cannot go unstored.
        let Document {
            number,
            party,
            entity,
            issued,
            due,
            amount,
            open,
            paid_on,
            promised_on,
            terms,
            currency,
            disputed,
            hold,
            hold_ends,
            critical,
            days_to_invoice,
            origin,
        } = document;
        DocumentRow(
            number,
            party,
            entity,
            issued.into(),
            due.into(),
            Amount(amount),
            Amount(open),
            paid_on.map(Day::from),
            promised_on.map(Day::from),
            terms,
            currency,
            disputed,
            hold,
            critical,
            origin.file,
            origin.line,
            days_to_invoice,
            hold_ends.map(Day::from),
        )
    }
}

impl From<DocumentRow> for Document {
    fn from(row: DocumentRow) -> Document {
        let DocumentRow(
            number,
            party,
            entity,
            issued,
            due,
            Amount(amount),
            Amount(open),
            paid_on,
            promised_on,
            terms,
            currency,
            disputed,
            hold,
            critical,
            file,
            line,
            days_to_invoice,
            hold_ends,
        ) = row;
        Document {
            number,
            party,
            entity,
            issued: issued.into(),
            due: due.into(),
            amount,
            open,
            paid_on: paid_on.map(Date::from),
            promised_on: promised_on.map(Date::from),
            terms,
            currency,
            disputed,
            hold,
            hold_ends: hold_ends.map(Date::from),
            critical,
            days_to_invoice,
            origin: Origin { file, line },
        }
    }
}

#[derive(Serialize, Deserialize)]
pub(crate) struct PaymentRow(DocumentId, Day, Amount, PaymentKind, FileId, u32);

impl From<Payment> for PaymentRow {
    fn from(Payment { document, date, amount, kind, origin }: Payment) -> PaymentRow {
        PaymentRow(document, date.into(), Amount(amount), kind, origin.file, origin.line)
    }
}

impl From<PaymentRow> for Payment {
    fn from(PaymentRow(document, date, Amount(amount), kind, file, line): PaymentRow) -> Payment {
        Payment { document, date: date.into(), amount, kind, origin: Origin { file, line } }
    }
}

#[derive(Serialize, Deserialize)]
pub(crate) struct UsageRow(ItemId, Day, f64, FileId, u32);

impl From<Usage> for UsageRow {
    fn from(Usage { item, date, quantity, origin }: Usage) -> UsageRow {
        UsageRow(item, date.into(), quantity, origin.file, origin.line)
    }
}

impl From<UsageRow> for Usage {
    fn from(UsageRow(item, date, quantity, file, line): UsageRow) -> Usage {
        Usage { item, date: date.into(), quantity, origin: Origin { file, line } }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_amount_reads_back_with_its_decimals() {
        let cases = [
            ("10.50", "10502"),
            ("-0.05", "-52"),
            ("0", "0"),
            ("7", "70"),
            ("1000000000000000.000", r#""1000000000000000.000""#),
        ];
        for (amount, stored) in cases {
            let money = Money::as_stored(amount.parse().unwrap());
            assert_eq!(serde_json::to_string(&Amount(money)).unwrap(), stored);
            assert_eq!(serde_json::from_str::<Amount>(stored).unwrap().0.to_string(), amount);
        }
    }
}
