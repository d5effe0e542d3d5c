//! Gathers what goes wrong while reading, so that the user hears of all of it at once.

use wco_ledger::{Finding, FindingCode, Level, words};
use wco_report::Question;

use crate::{BadRow, Error};

/// A finding names this many places and counts the rest.
const PLACES_SHOWN: usize = 5;

/// Something that many rows may have in common. It makes one finding for each file.
pub struct Kind {
    pub level: Level,
    pub code: FindingCode,
    /// Leads in to the list of places.
    pub what: &'static str,
    pub advice: &'static str,
}

const SKIPPED: Kind = Kind {
    level: Level::Error,
    code: FindingCode::SkippedRows,
    what: "The report is incomplete, because rows with these unreadable values were left out",
    advice: "Run without --skip-bad-rows to list them all.",
};

#[derive(Default)]
pub struct Log {
    pub problems: Vec<String>,
    pub questions: Vec<Question>,
    pub findings: Vec<Finding>,
    pub bad_rows: Vec<BadRow>,
    pub skipped_rows: usize,
    groups: Vec<Group>,
}

struct Group {
    kind: &'static Kind,
    file: String,
    /// The lowest lines, in order, each with its subject.
    places: Vec<(u32, String)>,
    count: usize,
}

impl Log {
    pub fn note(&mut self, kind: &'static Kind, file: &str, line: u32, subject: impl FnOnce() -> String) {
        let known = self.groups.iter().position(|group| group.kind.code == kind.code && group.file == file);
        let at = known.unwrap_or_else(|| {
            self.groups.push(Group { kind, file: file.to_owned(), places: Vec::new(), count: 0 });
            self.groups.len() - 1
        });
        let group = &mut self.groups[at];
        group.count += 1;
        let rank = group.places.partition_point(|(earlier, _)| *earlier <= line);
        if rank < PLACES_SHOWN {
            group.places.insert(rank, (line, subject()));
            group.places.truncate(PLACES_SHOWN);
        }
    }

    /// For a row that was read well, and proved unusable later.
    pub fn reject(&mut self, row: BadRow) {
        self.bad_rows.push(row);
        self.skipped_rows += 1;
    }

    /// Refuses the file, once for each cause: leaving rows out would not make the others any surer.
    pub fn unsettled(&mut self, row: BadRow) {
        if !self.problems.iter().any(|known| known.starts_with(&row.file) && known.ends_with(&row.problem)) {
            self.problems.push(row.to_string());
        }
    }

    pub fn problem(&mut self, problem: String) {
        if !self.problems.contains(&problem) {
            self.problems.push(problem);
        }
    }

    /// Runs two jobs in parallel, and keeps their logs in a fixed order.
    pub fn join<A: Send, B: Send>(
        &mut self,
        one: impl FnOnce(&mut Log) -> A + Send,
        other: impl FnOnce(&mut Log) -> B + Send,
    ) -> (A, B) {
        let (mut first, mut second) = (Log::default(), Log::default());
        let results = rayon::join(|| one(&mut first), || other(&mut second));
        [first, second].into_iter().for_each(|log| self.absorb(log));
        results
    }

    pub fn absorb(&mut self, log: Log) {
        log.problems.into_iter().for_each(|problem| self.problem(problem));
        self.questions.extend(log.questions);
        self.findings.extend(log.findings);
        self.bad_rows.extend(log.bad_rows);
        self.skipped_rows += log.skipped_rows;
        self.groups.extend(log.groups);
    }

    /// The findings, the gravest first, unless the books must be refused.
    pub fn close(mut self, skip_bad_rows: bool) -> Result<Vec<Finding>, Error> {
        let mut bad_rows = std::mem::take(&mut self.bad_rows);
        bad_rows.sort_by(|a, b| (&a.file, a.line).cmp(&(&b.file, b.line)));
        if skip_bad_rows {
            for row in bad_rows.drain(..) {
                self.note(&SKIPPED, &row.file, row.line, || format!("{} in {}", row.subject(), row.column));
            }
        }
        if !self.problems.is_empty() || !self.questions.is_empty() || !bad_rows.is_empty() {
            return Err(Error::Unusable { problems: self.problems, questions: self.questions, bad_rows });
        }
        self.findings.extend(self.groups.iter().map(Group::finding));
        self.findings.sort_by_key(|finding| finding.level);
        Ok(self.findings)
    }
}

impl Group {
    fn finding(&self) -> Finding {
        let Kind { level, code, what, advice } = *self.kind;
        let place = |(line, subject): &(u32, String)| format!("{subject} ({} line {line})", self.file);
        let mut places: Vec<_> = self.places.iter().map(place).collect();
        if self.count > places.len() {
            places.push(words::count(self.count - places.len(), "other"));
        }
        Finding { level, code, message: format!("{what}: {}. {advice}", words::list(&places)) }
    }
}
