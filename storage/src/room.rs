//! Whether the store has room to grow. Reading, and a write that changes nothing, both work on a full disk.

use std::fs::{self, File};
use std::io::{self, Write};

use tokio::task::spawn_blocking;

use crate::database::sql;
use crate::{Problem, Store, StoreError};

/// More than a small run takes.
const FILE_PROBE_BYTES: usize = 1 << 20;
/// Several of PostgreSQL's pages. It is small, since each probe also goes into the database's log.
const ROW_PROBE_BYTES: usize = 16 << 10;

impl Store {
    /// Writes some bytes where the store keeps its own, and removes them.
    pub async fn check_room(&self) -> Result<(), StoreError> {
        if !self.is_file {
            let statements = noise(ROW_PROBE_BYTES).map_err(Problem::failed).map(|bytes| {
                let filler: String = bytes.iter().map(|byte| format!("{byte:02x}")).collect();
                vec![
                    sql!(
                        "INSERT INTO attempts (subject, attempt_id, created_at) VALUES ('', $1, $2)",
                        &filler[..32],
                        &filler
                    ),
                    sql!("DELETE FROM attempts WHERE subject = '' AND attempt_id = $1", &filler[..32]),
                ]
            });
            return self.write(statements).await;
        }
        // SQLite would put a probe into pages that it has already, and would wait for any save under way.
        let path = format!("{}.{}.probe", self.location, std::process::id());
        let probe = move || {
            let mut file = File::create(&path)?;
            let written =
                noise(FILE_PROBE_BYTES).and_then(|it| file.write_all(&it)).and_then(|()| file.sync_all());
            drop(file);
            written.and(fs::remove_file(&path))
        };
        let inaccessible = |error: io::Error| Problem::Inaccessible(error.to_string());
        self.located(async { spawn_blocking(probe).await.map_err(Problem::failed)?.map_err(inaccessible) })
            .await
    }
}

/// Random, so that nothing can compress it.
fn noise(length: usize) -> io::Result<Vec<u8>> {
    let mut bytes = vec![0; length];
    getrandom::fill(&mut bytes).map_err(|error| io::Error::other(error.to_string()))?;
    Ok(bytes)
}
