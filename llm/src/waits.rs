//! Tells whoever shares out the processors when a caller only waits.

use tokio::sync::{mpsc, oneshot};

#[derive(Debug)]
pub enum Wait {
    Begun,
    /// The caller goes on once this is dropped.
    Ended(oneshot::Sender<()>),
}

/// By default it tells nobody.
#[derive(Clone, Debug, Default)]
pub struct Waits(Option<mpsc::UnboundedSender<Wait>>);

impl Waits {
    pub fn channel() -> (Waits, mpsc::UnboundedReceiver<Wait>) {
        let (sender, receiver) = mpsc::unbounded_channel();
        (Waits(Some(sender)), receiver)
    }

    pub async fn during<T>(&self, wait: impl Future<Output = T>) -> T {
        let Some(listener) = &self.0 else { return wait.await };
        listener.send(Wait::Begun).ok();
        let outcome = wait.await;
        let (leave, given) = oneshot::channel();
        listener.send(Wait::Ended(leave)).ok();
        given.await.ok();
        outcome
    }
}
