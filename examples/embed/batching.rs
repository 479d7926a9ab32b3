//! One thread runs the model. Texts that arrive while it is busy share its next call.

use std::thread;

use tokio::sync::{mpsc, oneshot};

use crate::model::Model;

/// Requests wait when this many texts do, which also keeps a long request from holding up others.
const QUEUED_TEXTS: usize = 64;

type Answer = Result<Vec<f32>, String>;

struct Job {
    tokens: Vec<u32>,
    answer: oneshot::Sender<Answer>,
}

pub struct Queue(mpsc::Sender<Job>);

impl Queue {
    /// The thread ends when the queue is dropped.
    pub fn start(model: Model) -> Self {
        let (sender, jobs) = mpsc::channel(QUEUED_TEXTS);
        thread::spawn(move || work(&model, jobs));
        Self(sender)
    }

    /// No text may be longer than the model's capacity.
    pub async fn vectors(&self, texts: Vec<Vec<u32>>) -> Result<Vec<Vec<f32>>, String> {
        const STOPPED: &str = "the model has stopped";
        let (mut pending, mut vectors) = (Vec::new(), Vec::new());
        for tokens in texts {
            let (answer, receiver) = oneshot::channel();
            self.0.send(Job { tokens, answer }).await.map_err(|_| STOPPED)?;
            pending.push(receiver);
        }
        for receiver in pending {
            vectors.push(receiver.await.map_err(|_| STOPPED)??);
        }
        Ok(vectors)
    }
}

fn work(model: &Model, mut jobs: mpsc::Receiver<Job>) {
    let mut left_over = None;
    while let Some(first) = left_over.take().or_else(|| jobs.blocking_recv()) {
        let (mut room, mut batch) = (model.capacity - first.tokens.len(), vec![first]);
        while let Ok(job) = jobs.try_recv() {
            if job.tokens.len() > room {
                left_over = Some(job);
                break;
            }
            room -= job.tokens.len();
            batch.push(job);
        }
        let texts: Vec<_> = batch.iter().map(|job| &job.tokens[..]).collect();
        let answers = match model.vectors(&texts) {
            Ok(vectors) => vectors.into_iter().map(Ok).collect(),
            Err(error) => vec![Err(error.to_string()); batch.len()],
        };
        for (job, answer) in batch.into_iter().zip(answers) {
            // The client may have left.
            let _ = job.answer.send(answer);
        }
    }
}
