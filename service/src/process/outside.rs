//! The server's side of a run's process.

use std::io::{self, BufRead, BufReader, Write};
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::thread;

use tokio::sync::mpsc;
use wco_ledger::words;
use wco_orchestrator::{Error, Fault, Turn};

use super::{Message, Order, Outcome, Stage, WORK_COMMAND, Work};
use crate::{Service, Workspace};

/// Dropping it closes the process's input, which ends the process.
struct Process {
    input: mpsc::UnboundedSender<Vec<u8>>,
    /// The last is an error, which says how the process ended.
    messages: mpsc::UnboundedReceiver<Result<Message, String>>,
}

impl Workspace {
    /// For work that somebody is waiting for, which must not queue behind runs.
    pub(crate) async fn read_apart(&self, work: Work, posted: Vec<u8>) -> Result<Outcome, Error> {
        self.service.run_apart(work, posted, self.history().workers.turn().await, drop).await
    }
}

impl Service {
    pub(crate) async fn run_apart(
        &self,
        work: Work,
        posted: Vec<u8>,
        mut turn: Turn,
        on_stage: impl Fn(Stage),
    ) -> Result<Outcome, Error> {
        let order =
            Order { work, model: self.model.clone(), limits: self.limits, posted_bytes: posted.len() as u64 };
        let mut process = self.start(&order, posted).map_err(|error| {
            Fault::Unavailable
                .saying(format!("The server could not start the work ({error}). Try again shortly."))
        })?;
        loop {
            match process
                .messages
                .recv()
                .await
                .unwrap_or_else(|| Err("no status".to_owned()))
                .map_err(stopped)?
            {
                Message::Stage(stage) => on_stage(stage),
                Message::Log(line) => self.log(&line),
                Message::WaitBegun => turn.begin_wait(),
                Message::WaitEnded => {
                    turn.end_wait().await;
                    process.input.send(b"\n".to_vec()).ok();
                }
                Message::Done(outcome) => return Ok(outcome),
                Message::Failed { fault, message, details } => {
                    return Err(Error::Relayed { fault, message, details });
                }
                Message::StoreFailed(message) => return Err(Error::StoreFailed(message)),
                Message::OverBudget => return Err(over_budget(self.limits.memory_bytes)),
            }
        }
    }

    fn start(&self, order: &Order, posted: Vec<u8>) -> io::Result<Process> {
        let ((input, mut to_write), (said, messages)) =
            (mpsc::unbounded_channel(), mpsc::unbounded_channel());
        for bytes in [serde_json::to_vec(order)?, b"\n".to_vec(), posted] {
            input.send(bytes).ok();
        }
        let mut command = Command::new(own_program()?);
        #[cfg(unix)]
        std::os::unix::process::CommandExt::arg0(&mut command, "wco");
        command.arg(WORK_COMMAND).envs(self.environment.variables());
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
        #[cfg(unix)]
        put_behind_pages(&child);
        let mut pipe = child.stdin.take().ok_or(io::ErrorKind::BrokenPipe)?;
        thread::Builder::new().spawn(move || hear(child, &said))?;
        thread::Builder::new().spawn(move || {
            std::iter::from_fn(|| to_write.blocking_recv()).try_for_each(|bytes| pipe.write_all(&bytes))
        })?;
        Ok(Process { input, messages })
    }
}

/// A run takes every core that it is given, and somebody is waiting for each page. If this fails, pages are only slower.
#[cfg(unix)]
fn put_behind_pages(child: &Child) {
    const NICENESS: i32 = 15;
    rustix::process::setpriority_process(Some(rustix::process::Pid::from_child(child)), NICENESS).ok();
}

/// After an upgrade, the program's path holds another version. Linux still has this one.
fn own_program() -> io::Result<PathBuf> {
    let running = PathBuf::from("/proc/self/exe");
    if running.exists() { Ok(running) } else { std::env::current_exe() }
}

fn hear(mut child: Child, said: &mpsc::UnboundedSender<Result<Message, String>>) {
    let lines =
        child.stdout.take().into_iter().flat_map(|it| BufReader::new(it).lines()).map_while(Result::ok);
    for message in lines.map_while(|line| serde_json::from_str(&line).ok()) {
        said.send(Ok(message)).ok();
    }
    // It has ended, unless it said something that cannot be read.
    child.kill().ok();
    said.send(Err(child.wait().map_or_else(|error| error.to_string(), |status| status.to_string()))).ok();
}

fn over_budget(bytes: u64) -> Error {
    Fault::TooLarge.saying(format!(
        "These books need more than the {} MB of memory that one company may have, so the work was stopped. Leave out documents that \
         were settled long ago, or ask the server's owner to raise `--max-memory`.",
        words::number((bytes / 1_000_000) as f64, 0)
    ))
}

fn stopped(how: String) -> Error {
    Fault::Internal.saying(format!(
        "The work was stopped ({how}), as happens when the server's machine has too little memory. Ask the server's \
         owner to check its memory and its log, then try again."
    ))
}
