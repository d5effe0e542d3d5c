//! SWIFT's MT940, with the liberties that banks take.

use rust_decimal::Decimal;
use wco_ledger::{Date, Movement, Statement};

use super::{Fault, amount, date, joined};
use crate::text::quoted;

pub fn read(text: &str) -> Result<Vec<Statement>, Fault> {
    let (mut statements, mut last_tag) = (Vec::<Statement>::new(), "");
    for (text, line) in text.lines().zip(1..) {
        let text = text.trim_matches(char::is_control);
        let text = text.rsplit_once("{4:").map_or(text, |(_, rest)| rest);
        let is_tag = |(tag, _): &(&str, &str)| {
            *tag == "NS"
                || ((2..=3).contains(&tag.len()) && tag.bytes().take(2).all(|it| it.is_ascii_digit()))
        };
        let field = text.strip_prefix(':').and_then(|rest| rest.split_once(':')).filter(is_tag);
        let (tag, value) = field.unwrap_or((
            if last_tag == "86" && !text.starts_with("-}") && text != "-" { "86" } else { "" },
            text,
        ));
        last_tag = tag;
        if tag == "20" {
            statements.push(Statement { line, ..Statement::default() });
        }
        let Some(statement) = statements.last_mut() else { continue };
        match tag {
            "25" => statement.account = value.trim().to_owned(),
            "60F" | "60M" => {
                (statement.opening, statement.currency) =
                    balance(value, line).map(|(amount, _, currency)| (Some(amount), currency))?
            }
            "62F" | "62M" => {
                (statement.closing, statement.closed_on) =
                    balance(value, line).map(|(amount, day, _)| (Some(amount), Some(day)))?
            }
            "61" => statement.movements.push(movement(value, line)?),
            // Lines wrap in mid-word, so they are joined with nothing between.
            "86" if statement.closing.is_none() => {
                statement.movements.last_mut().into_iter().for_each(|it| it.text += value)
            }
            _ => {}
        }
    }
    match statements.iter().find(|it| it.closing.is_none()) {
        Some(short) => Err((short.line, "this statement is cut short, with no closing balance".to_owned())),
        None => Ok(statements),
    }
}

fn balance(text: &str, line: u32) -> Result<(Decimal, Date, String), Fault> {
    let parts = || {
        Some((
            text.get(..1).filter(|mark| ["C", "D"].contains(mark))?,
            text.get(1..7)?,
            text.get(7..10)?,
            text.get(10..)?,
        ))
    };
    let (mark, day, currency, size) =
        parts().ok_or_else(|| (line, format!("{} is not a balance", quoted(text))))?;
    let size = amount(size, line)?;
    Ok((if mark == "D" { Decimal::ZERO - size } else { size }, date(day, line)?, currency.to_owned()))
}

fn movement(text: &str, line: u32) -> Result<Movement, Fault> {
    let unreadable = || (line, format!("{} is not an entry", quoted(text)));
    let (valued, rest) = text.split_at_checked(6).ok_or_else(unreadable)?;
    let (booked, rest) = rest.split_at(rest.find(char::is_alphabetic).ok_or_else(unreadable)?);
    // RC undoes a credit. CR is a credit, with a letter for its funds.
    let marks = [("RC", false), ("RD", true), ("C", true), ("D", false)];
    let is_return = rest.starts_with('R');
    let (rest, is_in) = marks
        .into_iter()
        .find_map(|(mark, is_in)| Some((rest.strip_prefix(mark)?, is_in)))
        .ok_or_else(unreadable)?;
    let rest = rest.strip_prefix(char::is_alphabetic).unwrap_or(rest);
    let (size, rest) =
        rest.split_at(rest.find(|it: char| !it.is_ascii_digit() && it != ',').unwrap_or(rest.len()));
    let (size, valued) = (amount(size, line)?, date(valued, line)?);
    // The booking day has no year, and may be across New Year from the value date.
    let years = (-1..=1).filter(|_| booked.trim().len() == 4).map(|step| valued.month().year() + step);
    let booked = years
        .filter_map(|year| date(&format!("{year}{booked}"), line).ok())
        .min_by_key(|day| (*day - valued).abs());
    Ok(Movement {
        date: booked.unwrap_or(valued),
        amount: if is_in { size } else { Decimal::ZERO - size },
        text: String::new(),
        is_return,
        details: Vec::new(),
        reference: joined(
            rest.get(4..).and_then(|it| it.split("//").next()).filter(|it| it.trim() != "NONREF"),
        ),
    })
}
