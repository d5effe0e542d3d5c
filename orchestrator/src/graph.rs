//! Runs a graph of tasks, each as soon as those that it needs have ended.

use std::collections::HashMap;
use std::fmt::Debug;
use std::hash::Hash;

use petgraph::Direction::{Incoming, Outgoing};
use petgraph::algo::toposort;
use petgraph::graphmap::DiGraphMap;
use tokio::task::JoinSet;

/// An edge leads from a task to one that needs it.
pub(crate) type Graph<T> = DiGraphMap<T, ()>;

#[derive(Debug, PartialEq, thiserror::Error)]
#[error("the agents' graph, where {0:?} needs its own result")]
pub(crate) struct Cycle<T: Debug>(T);

/// Returns the tasks that panicked. Those that needed them still run, and find their result missing.
pub(crate) async fn run<T, F>(graph: &Graph<T>, start: impl Fn(T) -> F) -> Result<Vec<T>, Cycle<T>>
where
    T: Copy + Ord + Hash + Debug,
    F: Future<Output = ()> + Send + 'static,
{
    let order = toposort(graph, None).map_err(|cycle| Cycle(cycle.node_id()))?;
    let mut waiting: HashMap<T, usize> =
        order.iter().map(|&task| (task, graph.neighbors_directed(task, Incoming).count())).collect();
    let (mut running, mut tasks, mut panicked) = (JoinSet::new(), HashMap::new(), Vec::new());
    loop {
        for &task in &order {
            if waiting.get(&task) == Some(&0) {
                waiting.remove(&task);
                tasks.insert(running.spawn(start(task)).id(), task);
            }
        }
        let Some(ended) = running.join_next_with_id().await else { return Ok(panicked) };
        let id = ended.as_ref().map_or_else(|error| error.id(), |&(id, ())| id);
        if let Some(task) = tasks.remove(&id) {
            panicked.extend(ended.is_err().then_some(task));
            for next in graph.neighbors_directed(task, Outgoing) {
                waiting.entry(next).and_modify(|needs| *needs -= 1);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use std::sync::{Arc, Mutex};
    use std::time::Duration;

    use tokio::time::{Instant, sleep};

    use super::*;

    /// Each task takes as many seconds of paused time as its number, and 7 panics. Gives each one's start.
    async fn starts(edges: &[(u64, u64)]) -> Result<(Vec<(u64, u64)>, Vec<u64>), Cycle<u64>> {
        let (began, log) = (Instant::now(), Arc::new(Mutex::new(Vec::new())));
        let start = |task| {
            let log = log.clone();
            async move {
                log.lock().unwrap().push((task, began.elapsed().as_secs()));
                assert_ne!(task, 7, "a planned fault");
                sleep(Duration::from_secs(task)).await;
            }
        };
        let panicked = run(&Graph::from_edges(edges), start).await?;
        let mut log = log.lock().unwrap().clone();
        log.sort_unstable();
        Ok((log, panicked))
    }

    #[tokio::test(start_paused = true)]
    async fn a_task_starts_when_its_own_inputs_are_ready_and_no_later() {
        let (log, _) = starts(&[(1, 2), (10, 3), (2, 3)]).await.unwrap();
        assert_eq!(log, [(1, 0), (2, 1), (3, 10), (10, 0)]);
    }

    #[tokio::test(start_paused = true)]
    async fn a_panic_is_reported_and_the_rest_go_on() {
        assert_eq!(starts(&[(7, 2), (1, 2)]).await, Ok((vec![(1, 0), (2, 1), (7, 0)], vec![7])));
    }

    #[tokio::test(start_paused = true)]
    async fn a_cycle_is_an_error() {
        assert!(starts(&[(1, 2), (2, 3), (3, 2)]).await.is_err());
    }
}
