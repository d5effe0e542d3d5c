//! A bank's statement of one account, whatever format it came in.

use rust_decimal::Decimal;
use serde::{Deserialize, Serialize};

use crate::{Account, Date};

/// Amounts are as the bank wrote them, in `currency`. Money in is positive, and an overdraft negative.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Statement {
    /// Empty if the file does not say.
    pub account: String,
    /// As written, since an old statement's may no longer exist. Empty if the file does not say.
    pub currency: String,
    pub opening: Option<Decimal>,
    pub closing: Option<Decimal>,
    pub closed_on: Option<Date>,
    /// Booked ones only.
    pub movements: Vec<Movement>,
    /// A card's balance is a debt, and not cash.
    pub is_card: bool,
    pub line: u32,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Movement {
    pub date: Date,
    pub amount: Decimal,
    /// The other party and what it was for, as far as the bank says.
    pub text: String,
    pub reference: String,
    /// The bank marks it as undoing an earlier one.
    pub is_return: bool,
    /// The payments in it, where the format lists them.
    pub details: Vec<PaymentDetail>,
}

/// One payment of a movement, which may be a batch. Amounts are not signed.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct PaymentDetail {
    /// Its ids and its remittance text.
    pub references: String,
    pub amount: Option<Decimal>,
    /// As it was ordered, before any fee or exchange, and that currency.
    pub instructed: Option<(Decimal, String)>,
}

/// What a bank sends back.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum BankFile {
    Statements(Vec<Statement>),
    /// Of a pain.002: those of payments, then of batches, then of whole files.
    Statuses(Vec<PaymentStatus>),
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct PaymentStatus {
    /// Our own id of the payment, batch or file.
    pub id: String,
    /// ISO 20022's, such as `RJCT`.
    pub code: String,
    /// Codes such as `AC01`, and the bank's own words.
    pub reasons: Vec<String>,
}

impl Movement {
    pub fn new(date: Date, amount: Decimal, text: String, reference: String) -> Movement {
        Movement { date, amount, text, reference, is_return: false, details: Vec::new() }
    }
}

impl Statement {
    /// By the account's name or its number, in its currency.
    pub fn is_of(&self, account: &Account) -> bool {
        let plain = |text: &str| {
            text.chars().filter(|it| it.is_alphanumeric()).flat_map(char::to_lowercase).collect::<String>()
        };
        account.currency.code().eq_ignore_ascii_case(&self.currency)
            && account.iban.iter().chain([&account.name]).any(|name| plain(name) == plain(&self.account))
    }

    pub fn net(&self) -> Decimal {
        self.movements.iter().map(|movement| movement.amount).sum()
    }

    /// Closing − opening − movements, which is zero if it adds up. None without both balances.
    pub fn difference(&self) -> Option<Decimal> {
        Some(self.closing? - self.opening? - self.net())
    }

    pub fn last_day(&self) -> Option<Date> {
        self.closed_on.or(self.movements.iter().map(|movement| movement.date).max())
    }

    pub fn first_day(&self) -> Option<Date> {
        self.movements.iter().map(|movement| movement.date).chain(self.closed_on).min()
    }

    /// At that day's close: the closing balance, less what moved later.
    pub fn balance_on(&self, day: Date) -> Option<Decimal> {
        let later = self.movements.iter().filter(|it| it.date > day && self.last_day() > Some(day));
        Some(
            self.closing.or(self.opening.map(|opening| opening + self.net()))?
                - later.map(|it| it.amount).sum::<Decimal>(),
        )
    }
}
