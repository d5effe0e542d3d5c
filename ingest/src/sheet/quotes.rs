//! Finds quotation marks that were never meant to open a cell, and would swallow the rows below.

use std::iter;
use std::ops::Range;

use memchr::{memchr, memchr_iter, memrchr};

/// Each from its mark to where a reader would take its cell to end. Rows have `width` cells.
pub fn strays(text: &[u8], delimiter: u8, width: usize) -> impl Iterator<Item = Range<usize>> {
    let is_edge = move |byte: Option<&u8>| byte.is_none_or(|it| [delimiter, b'\n', b'\r'].contains(it));
    let mut from = 0;
    iter::from_fn(move || {
        loop {
            let open = from + memchr(b'"', text.get(from..)?)?;
            from = open + 1;
            if !is_edge(text[..open].last()) {
                continue;
            }
            let Some(close) = closing(text, from) else { return Some(open..text.len()) };
            let inside = &text[from..close];
            let is_closed_well = || is_edge(text[close + 1..].iter().find(|byte| **byte != b' '));
            // An address may hold as many commas as a row, but its first and last lines are then no whole rows.
            let is_in_a_row = |at: usize| {
                let start = memrchr(b'\n', &text[..at]).map_or(0, |before| before + 1);
                let end = memchr(b'\n', &text[at..]).map_or(text.len(), |after| at + after);
                memchr_iter(delimiter, &text[start..end]).count() + 1 >= width.max(2)
            };
            let holds_a_row = || is_in_a_row(open) && is_in_a_row(close);
            if memchr(b'\n', inside).is_some() && (!is_closed_well() || holds_a_row()) {
                return Some(open..close);
            }
            from = close + 1;
        }
    })
}

/// Two marks together stand for one in the text.
fn closing(text: &[u8], mut from: usize) -> Option<usize> {
    loop {
        let at = from + memchr(b'"', text.get(from..)?)?;
        if text.get(at + 1) != Some(&b'"') {
            return Some(at);
        }
        from = at + 2;
    }
}
