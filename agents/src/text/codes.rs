//! Short codes for a list of names, such as `C4821`.

use compact_str::CompactString;
use rayon::prelude::*;
use sha2::{Digest, Sha256};

const LEAST_DIGITS: usize = 4;
const MOST_DIGITS: usize = 30;

/// A code comes from a hash of the company and the name, so it lasts from week to week. It is as short
/// as it can be without meeting another's.
#[derive(Debug)]
pub(super) struct Codes {
    /// In order, each with its name's place in the list.
    sorted: Vec<(CompactString, usize)>,
    /// Each name's place in `sorted`.
    ranks: Vec<usize>,
}

impl Codes {
    pub fn of(company: &str, letter: char, names: &[&str]) -> Codes {
        let start = Sha256::new_with_prefix(format!("{company}\n{letter}\n"));
        let number = |name: &&str| {
            let hash = start.clone().chain_update(name).finalize();
            hash.iter().take(15).fold(0_u128, |number, &byte| number << 8 | u128::from(byte))
                % 10_u128.pow(MOST_DIGITS as u32)
        };
        let mut numbers: Vec<_> = names.par_iter().map(number).zip(0..names.len()).collect();
        numbers.par_sort_unstable();
        let code = |(rank, &(number, at)): (usize, &(u128, usize))| {
            let neighbours = [rank.checked_sub(1), Some(rank + 1)].map(|rank| Some(numbers.get(rank?)?.0));
            let is_own = |&length: &usize| {
                let own = Some(leading(number, length));
                neighbours.iter().all(|other| other.map(|other| leading(other, length)) != own)
            };
            let length = (LEAST_DIGITS..MOST_DIGITS).find(is_own).unwrap_or(MOST_DIGITS);
            (compact_str::format_compact!("{letter}{:0length$}", leading(number, length)), at)
        };
        let mut ranks = vec![0; names.len()];
        numbers.iter().enumerate().for_each(|(rank, &(_, at))| ranks[at] = rank);
        Codes { sorted: numbers.par_iter().enumerate().map(code).collect(), ranks }
    }

    pub fn len(&self) -> usize {
        self.ranks.len()
    }

    pub fn code(&self, place: usize) -> &str {
        &self.sorted[self.ranks[place]].0
    }

    pub fn place(&self, code: &str) -> Option<usize> {
        let rank = self.sorted.binary_search_by(|(known, _)| known.as_str().cmp(code)).ok()?;
        Some(self.sorted[rank].1)
    }
}

/// The first `length` digits of a number that is written with [`MOST_DIGITS`].
fn leading(number: u128, length: usize) -> u128 {
    number / 10_u128.pow((MOST_DIGITS - length) as u32)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_code_leads_back_to_its_own_name_and_none_starts_another() {
        let names: Vec<_> = (0..3_000).map(|number| format!("Customer {number}")).collect();
        let codes = Codes::of("acme", 'C', &names.iter().map(String::as_str).collect::<Vec<_>>());
        assert!((0..names.len()).all(|at| codes.place(codes.code(at)) == Some(at)));
        assert!(codes.sorted.windows(2).all(|pair| !pair[1].0.starts_with(pair[0].0.as_str())));
        assert_eq!(codes.sorted.iter().map(|(code, _)| code.len()).min(), Some(1 + LEAST_DIGITS));
        assert_eq!(codes.place("C123"), None);
    }
}
