//! A server on a bad day: a full disk, a slow model, a run that is too large, and a death in the middle of a job.

use std::process::Command;

use super::{Caller, Server};
use crate::user::User;

/// A limit on the size of files stands in for the full disk: reading works, and nothing can grow.
#[cfg(unix)]
#[test]
fn health_fails_when_the_store_has_no_room() {
    let user = User::with_books(&[]);
    assert_eq!(Server::start(&user, &[]).get(&Caller::default(), "/api/health").json()["store"], "ok");
    let viewer = Caller::with_token(&user, "viewer", "One");
    let mut limited = Command::new("/bin/sh");
    limited.args([
        "-c",
        "trap '' XFSZ; ulimit -f 512; exec \"$0\" serve --port 0",
        env!("CARGO_BIN_EXE_wco"),
    ]);
    limited.env_clear().env("WCO_DB", user.path("wco.db")).env("WCO_SPOOL", user.path("spool"));
    let server = Server::of(limited);
    server.get(&viewer, "/api/runs").json();
    let health = server.get(&Caller::default(), "/api/health");
    assert!(health.status == 503 && health.text.contains(r#""store":"failed""#), "{}", health.text);
}
