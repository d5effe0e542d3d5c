//! Money, currencies and shares of a whole.

use std::cmp::Ordering;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::iter::Sum;
use std::ops::{Add, AddAssign, Mul, Neg, Sub, SubAssign};
use std::str::FromStr;

use compact_str::CompactString;
use rust_decimal::prelude::ToPrimitive;
use rust_decimal::{Decimal, RoundingStrategy};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// A whole number of the company currency's smallest unit.
///
/// The currency is held once, by the books or the report, and foreign amounts are converted as they
/// are read. Multiplying gives a bare `Decimal`, which becomes money again only through
/// [`Currency::round`], so no figure carries a fraction of a cent.
///
/// It is one 96-bit number, whose lowest bits count the decimals. A large ledger holds millions, and adding two
/// is adding two whole numbers.
#[derive(Clone, Copy, Default)]
#[repr(C, packed(4))]
pub struct Money {
    low: u64,
    high: i32,
}

const DECIMALS_BITS: u32 = 5;
/// Over a million million times [`Money::LIMIT`] in whole units.
const MOST_UNITS: i128 = (1 << (95 - DECIMALS_BITS)) - 1;

impl Money {
    pub const ZERO: Money = Money { low: 0, high: 0 };

    /// No amount that is read may be larger, so that sums and products of amounts cannot overflow.
    pub const LIMIT: i64 = 1_000_000_000_000_000;

    #[inline]
    fn new(units: i128, decimals: u32) -> Money {
        let bits = units.clamp(-MOST_UNITS, MOST_UNITS) << DECIMALS_BITS | i128::from(decimals);
        Money { low: bits as u64, high: (bits >> u64::BITS) as i32 }
    }

    #[inline]
    pub(crate) fn as_stored(amount: Decimal) -> Money {
        Money::new(amount.mantissa(), amount.scale())
    }

    #[inline]
    pub(crate) fn units(self) -> i128 {
        (i128::from(self.high) << u64::BITS | i128::from(self.low)) >> DECIMALS_BITS
    }

    #[inline]
    pub(crate) fn decimals(self) -> u32 {
        (self.low % (1 << DECIMALS_BITS)) as u32
    }

    #[inline]
    pub fn decimal(self) -> Decimal {
        Decimal::try_from_i128_with_scale(self.units(), self.decimals()).unwrap_or_default()
    }

    /// For statistics and drawing only.
    #[inline]
    pub fn to_f64(self) -> f64 {
        to_f64(self.units(), self.decimals())
    }

    #[inline]
    pub fn abs(self) -> Money {
        if self.is_negative() { -self } else { self }
    }

    #[inline]
    pub fn is_zero(self) -> bool {
        self.units() == 0
    }

    #[inline]
    pub fn is_positive(self) -> bool {
        self.units() > 0
    }

    #[inline]
    pub fn is_negative(self) -> bool {
        self.high < 0
    }

    /// This amount as a fraction of `whole`; none if that is zero.
    pub fn share_of(self, whole: Money) -> Option<Decimal> {
        self.decimal().checked_div(whole.decimal())
    }
}

impl Serialize for Money {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        rust_decimal::serde::str::serialize(&self.decimal(), serializer)
    }
}

impl<'de> Deserialize<'de> for Money {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Money, D::Error> {
        rust_decimal::serde::str::deserialize(deserializer).map(Money::as_stored)
    }
}

impl fmt::Debug for Money {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Money({self})")
    }
}

impl Ord for Money {
    #[inline]
    fn cmp(&self, other: &Money) -> Ordering {
        // Nearly always true, and sorting a ledger by amount is several times quicker for it.
        if self.decimals() == other.decimals() || self.is_zero() || other.is_zero() {
            self.units().cmp(&other.units())
        } else {
            self.decimal().cmp(&other.decimal())
        }
    }
}

impl PartialOrd for Money {
    #[inline]
    fn partial_cmp(&self, other: &Money) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Money {
    #[inline]
    fn eq(&self, other: &Money) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Money {}

impl Hash for Money {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.decimal().hash(state);
    }
}

impl fmt::Display for Money {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(&self.decimal(), f)
    }
}

impl Add for Money {
    type Output = Money;
    #[inline(always)]
    fn add(self, other: Money) -> Money {
        if self.is_zero() {
            other
        } else if self.decimals() == other.decimals() || other.is_zero() {
            Money::new(self.units() + other.units(), self.decimals())
        } else {
            sum_of_unlike(self, other)
        }
    }
}

#[cold]
fn sum_of_unlike(one: Money, other: Money) -> Money {
    Money::as_stored(one.decimal().saturating_add(other.decimal()))
}

impl Sub for Money {
    type Output = Money;
    #[inline]
    fn sub(self, other: Money) -> Money {
        self + -other
    }
}

impl Neg for Money {
    type Output = Money;
    #[inline]
    fn neg(self) -> Money {
        Money::new(-self.units(), self.decimals())
    }
}

impl AddAssign for Money {
    #[inline]
    fn add_assign(&mut self, other: Money) {
        *self = *self + other;
    }
}

impl SubAssign for Money {
    #[inline]
    fn sub_assign(&mut self, other: Money) {
        *self = *self - other;
    }
}

impl Mul<Decimal> for Money {
    type Output = Decimal;
    fn mul(self, factor: Decimal) -> Decimal {
        self.decimal() * factor
    }
}

impl Mul<Share> for Money {
    type Output = Decimal;
    fn mul(self, share: Share) -> Decimal {
        self.decimal() * share.0
    }
}

impl Sum for Money {
    fn sum<I: Iterator<Item = Money>>(amounts: I) -> Money {
        amounts.fold(Money::ZERO, Add::add)
    }
}

/// An ISO 4217 currency.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Deserialize)]
#[serde(try_from = "CompactString")]
pub struct Currency(iso_currency::Currency);

#[derive(Debug, thiserror::Error)]
#[error("`{0}` is not a currency code; use three letters, such as USD or EUR")]
pub struct UnknownCurrency(String);

impl Currency {
    pub const USD: Currency = Currency(iso_currency::Currency::USD);

    pub fn code(self) -> &'static str {
        self.0.code()
    }

    /// Digits after the decimal point: 2 for dollars, 0 for yen.
    #[inline]
    pub fn decimals(self) -> u32 {
        self.0.exponent().map_or(2, u32::from)
    }

    /// Rounds to the smallest unit, halves away from zero, as invoices and spreadsheets do.
    #[inline]
    pub fn round(self, amount: Decimal) -> Money {
        let decimals = self.decimals();
        if amount.scale() == decimals && !amount.is_zero() {
            return Money::as_stored(amount);
        }
        let mut rounded = amount.round_dp_with_strategy(decimals, RoundingStrategy::MidpointAwayFromZero);
        if rounded.is_zero() {
            return Money::ZERO;
        }
        rounded.rescale(decimals);
        Money::as_stored(rounded)
    }

    /// How many of the smallest unit it is.
    #[inline]
    pub fn units(self, amount: Money) -> i128 {
        if amount.decimals() == self.decimals() { amount } else { self.round(amount.decimal()) }.units()
    }

    /// Rounds the result of a statistic. One that is not a finite number gives zero.
    #[inline]
    pub fn round_f64(self, amount: f64) -> Money {
        let decimals = self.decimals();
        let units = (amount * UNITS_IN_ONE.get(decimals as usize).unwrap_or(&1.0)).round();
        if units == 0.0 || !units.is_finite() || units.abs() > MOST_UNITS as f64 {
            return Money::ZERO;
        }
        // A float is slow to turn into a wide number.
        Money::new(
            if units.abs() < i64::MAX as f64 { (units as i64).into() } else { units as i128 },
            decimals,
        )
    }
}

impl FromStr for Currency {
    type Err = UnknownCurrency;
    fn from_str(code: &str) -> Result<Self, Self::Err> {
        let known = iso_currency::Currency::from_code(code)
            .or_else(|| iso_currency::Currency::from_code(&code.trim().to_ascii_uppercase()));
        known.map(Currency).ok_or_else(|| UnknownCurrency(code.to_owned()))
    }
}

impl TryFrom<CompactString> for Currency {
    type Error = UnknownCurrency;
    fn try_from(code: CompactString) -> Result<Self, Self::Error> {
        code.parse()
    }
}

impl Serialize for Currency {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.code())
    }
}

impl From<Currency> for String {
    fn from(currency: Currency) -> String {
        currency.code().to_owned()
    }
}

impl fmt::Display for Currency {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.code())
    }
}

/// A fraction from 0 to 1: a rate, a probability or a part of a whole.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(try_from = "Decimal")]
pub struct Share(Decimal);

impl Share {
    pub const NONE: Share = Share(Decimal::ZERO);
    pub const ALL: Share = Share(Decimal::ONE);

    pub fn percent(percent: u32) -> Share {
        Share(Decimal::new(percent.min(100).into(), 2))
    }

    pub fn decimal(self) -> Decimal {
        self.0
    }

    #[inline]
    pub fn to_f64(self) -> f64 {
        to_f64(self.0.mantissa(), self.0.scale())
    }

    pub fn half(self) -> Share {
        Share(self.0 / Decimal::TWO)
    }
}

impl Mul for Share {
    type Output = Share;
    fn mul(self, other: Share) -> Share {
        Share(self.0 * other.0)
    }
}

impl TryFrom<Decimal> for Share {
    type Error = String;
    fn try_from(value: Decimal) -> Result<Self, Self::Error> {
        if (Decimal::ZERO..=Decimal::ONE).contains(&value) {
            Ok(Share(value))
        } else {
            Err(format!(
                "{value} is not between 0 and 1; write a percentage as a fraction, such as 0.08 for 8%"
            ))
        }
    }
}

/// By the count of decimals. No currency has more.
const UNITS_IN_ONE: [f64; 5] = [1.0, 10.0, 100.0, 1_000.0, 10_000.0];

/// Far quicker than the decimal's own conversion, and as exact while its units fit a float.
#[inline]
fn to_f64(units: i128, decimals: u32) -> f64 {
    match (i64::try_from(units), UNITS_IN_ONE.get(decimals as usize)) {
        (Ok(units), Some(in_one)) if units.unsigned_abs() < 1 << f64::MANTISSA_DIGITS => {
            units as f64 / in_one
        }
        _ => Decimal::try_from_i128_with_scale(units, decimals)
            .ok()
            .and_then(|it| it.to_f64())
            .unwrap_or_default(),
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;
    use rust_decimal::dec;

    use super::*;

    fn decimal() -> impl Strategy<Value = Decimal> {
        let units = prop_oneof![-3..3_i64, -1_000_000..1_000_000_i64, -Money::LIMIT..Money::LIMIT];
        (units, 0..4_u32).prop_map(|(units, decimals)| Decimal::new(units, decimals))
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn the_short_cuts_agree_with_decimals(one in decimal(), other in decimal()) {
            let [first, second] = [one, other].map(Money::as_stored);
            prop_assert_eq!(first.cmp(&second), one.cmp(&other));
            prop_assert_eq!(Ok(first.to_f64()), one.to_string().parse());
            prop_assert_eq!((first + second).to_string(), (one + other).to_string());
            prop_assert_eq!((first - second).abs().decimal(), (one - other).abs());
        }
    }

    #[test]
    fn rounds_half_away_from_zero_in_the_currencys_own_unit() {
        for (code, amount, expected) in [
            ("USD", dec!(2.345), "2.35"),
            ("USD", dec!(-2.345), "-2.35"),
            ("usd", dec!(7), "7.00"),
            ("USD", dec!(-0.004), "0"),
            ("JPY", dec!(1234.5), "1235"),
            ("KWD", dec!(1.2345), "1.235"),
        ] {
            let currency: Currency = code.parse().unwrap();
            assert_eq!(currency.round(amount).to_string(), expected);
        }
    }

    #[test]
    fn statistics_become_whole_cents() {
        for (amount, expected) in [(0.1 + 0.2, "0.30"), (-12.006, "-12.01"), (-0.001, "0"), (f64::NAN, "0")] {
            assert_eq!(Currency::USD.round_f64(amount).to_string(), expected);
        }
    }

    #[test]
    fn zero_is_never_written_with_a_sign() {
        let five = Currency::USD.round(dec!(5));
        for zero in [-Money::ZERO, -five + five, -(five - five), -five - -five] {
            assert!(!serde_json::to_string(&zero).unwrap().contains('-'));
        }
    }
}
