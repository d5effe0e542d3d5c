//! The weekly loop on a server, where each step rereads books and so runs apart from the pages.

use std::sync::Arc;

use wco_report::{Pack, Submission};

use super::{OpenRun, Workspace};
use crate::{Error, History, Sendable};

impl Workspace {
    /// `work` gets the company's history and the member's name.
    pub async fn with_history<T, F>(
        &self,
        work: impl FnOnce(History, String) -> F + Send + 'static,
    ) -> Result<T, Error>
    where
        T: Send + 'static,
        F: Future<Output = Result<T, Error>>,
    {
        let member = self.member.clone();
        let work = move |environment| async move {
            work(History::of(environment, member.company).await?, member.user.to_string()).await
        };
        self.service.apart(work).await
    }
}

impl OpenRun {
    pub async fn pack(&self) -> Result<Arc<Pack>, Error> {
        let (workspace, run) = (&self.workspace, self.clone());
        let key = (
            workspace.company().clone(),
            self.report().run,
            workspace.store().review_stamp(workspace.company()).await?,
        );
        let make = workspace
            .with_history(move |history, _| async move { history.pack(run.report()).await.map(Arc::new) });
        workspace.service.packs.get_or_insert_async(&key, make).await
    }

    pub async fn sendable(&self) -> Result<Sendable, Error> {
        let flows = self.workspace.store().flows(self.workspace.company(), self.report().run).await?;
        Ok(Sendable { flows, pack: Pack::clone(&*self.pack().await?) })
    }

    pub async fn submit(&self) -> Result<Submission, Error> {
        let run = self.clone();
        self.workspace
            .with_history(move |history, by| async move { history.submit(run.report(), &by).await })
            .await
    }
}
