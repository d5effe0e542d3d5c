//! A run's process: it takes its order, watches its own memory, and tells the server how it goes.

use std::io::{self, BufRead, BufWriter, Read, Write};
use std::thread;
use std::time::Duration;

use tokio::sync::mpsc;
use tokio::task::block_in_place;
use wco_orchestrator::{Environment, Wait, Waits};

use super::{Message, Order, tasks};

const MEMORY_READ_EVERY: Duration = Duration::from_millis(10);

/// Does the work that a server orders on standard input. The work's own failure is told to the server.
pub async fn take_order(environment: &Environment) -> io::Result<()> {
    // If the machine's memory runs out first, Linux is to end this process and not the server.
    #[cfg(target_os = "linux")]
    std::fs::write("/proc/self/oom_score_adj", "1000").ok();
    let (order, posted) = block_in_place(read_order)?;
    let (waits, told) = Waits::channel();
    tokio::spawn(relay(told, listen()?));
    tell(&match tasks::work(&environment.telling(waits.clone()), &waits, order, posted).await {
        Ok(outcome) => Message::Done(outcome),
        Err(error) if error.is_of_the_store() => Message::StoreFailed(error.to_string()),
        Err(error) => Message::Failed {
            fault: error.fault(),
            message: error.remote_message(),
            details: error.details(),
        },
    });
    Ok(())
}

fn read_order() -> io::Result<(Order, Vec<u8>)> {
    let (mut line, mut posted) = (String::new(), Vec::new());
    io::stdin().read_line(&mut line)?;
    let order: Order = serde_json::from_str(&line)?;
    thread::Builder::new().spawn(move || watch_memory(order.limits.memory_bytes))?;
    io::stdin().take(order.posted_bytes).read_to_end(&mut posted)?;
    Ok((order, posted))
}

fn watch_memory(most_bytes: u64) {
    while memory_stats::memory_stats().is_none_or(|it| it.physical_mem as u64 <= most_bytes) {
        thread::sleep(MEMORY_READ_EVERY);
    }
    tell(&Message::OverBudget);
    std::process::exit(1);
}

/// Gives each leave to go on. With no server to hear of it, the work must stop, since another will take it over.
fn listen() -> io::Result<mpsc::UnboundedReceiver<()>> {
    let (give, leaves) = mpsc::unbounded_channel();
    thread::Builder::new().spawn(move || {
        for _ in io::stdin().lock().lines().map_while(Result::ok) {
            give.send(()).ok();
        }
        std::process::exit(1);
    })?;
    Ok(leaves)
}

async fn relay(mut told: mpsc::UnboundedReceiver<Wait>, mut leaves: mpsc::UnboundedReceiver<()>) {
    while let Some(wait) = told.recv().await {
        match wait {
            Wait::Begun => tell(&Message::WaitBegun),
            Wait::Ended(leave) => {
                tell(&Message::WaitEnded);
                leaves.recv().await;
                drop(leave);
            }
        }
    }
}

/// It fails only once the server has gone, and then the process is ending.
pub(super) fn tell(message: &Message) {
    let mut out = BufWriter::new(io::stdout().lock());
    let written = serde_json::to_writer(&mut out, message).map_err(io::Error::from);
    written.and_then(|()| writeln!(out)).and_then(|()| out.flush()).ok();
}
