//! Runs what is missing, in parallel, and stores each run as it ends.

use std::collections::{BTreeMap, HashMap};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, OnceLock};
use std::time::Instant;

use itertools::Itertools;
use rayon::prelude::*;

use super::experiment::Experiment;
use super::shard::Shard;
use crate::agents::Job;
use crate::error::{Error, Result};
use crate::observer::{Event, Observer, Silent};
use crate::panics;
use crate::replay::{Replay, Replayed, Settings, Timeline, oracle};
use crate::store::{Cell, Folder, Run, RunKey, RunWriter, Runs};

/// What executing a sweep did.
#[derive(Debug, Default)]
pub struct Outcome {
    /// Runs that were stored before.
    pub already_done: usize,
    /// Runs that were done and stored now.
    pub ran: usize,
    /// Runs that failed.
    pub failed: usize,
    /// The first failure of each cell that had one.
    pub failures: Vec<FailedRun>,
}

/// A run that failed.
#[derive(Debug)]
pub struct FailedRun {
    /// An index into the manifest's cells.
    pub cell: usize,
    /// The run's seed.
    pub seed: u32,
    /// Why it failed.
    pub error: Error,
}

impl Outcome {
    /// An error if any run failed.
    pub fn into_result(self) -> Result<()> {
        match self.failures.into_iter().next() {
            Some(first) => Err(Error::RunsFailed {
                count: self.failed,
                source: first.error.into(),
            }),
            None => Ok(()),
        }
    }
}

/// How far a shard has come with one cell.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Progress {
    /// The cell's runs in this shard.
    pub runs: usize,
    /// Those of them that are stored.
    pub done: usize,
}

#[derive(Clone, Copy)]
struct Task {
    /// An index into the manifest's cells.
    cell: usize,
    key: RunKey,
}

/// Cells with the same key replay the same candidates.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct TimelineKey {
    dataset: usize,
    settings: Settings,
}

impl TimelineKey {
    fn of(cell: &Cell) -> Self {
        Self {
            dataset: cell.dataset,
            settings: cell.settings.of_timeline(),
        }
    }
}

impl Experiment {
    /// The shard's progress with each of the manifest's cells.
    pub fn progress(&self, runs: &Runs, shard: Shard) -> Vec<Progress> {
        let mut progress = vec![Progress::default(); self.manifest.cells.len()];
        for task in self.tasks(shard) {
            progress[task.cell].runs += 1;
            progress[task.cell].done += usize::from(runs.has(task.key));
        }
        progress
    }

    /// Runs the shard's missing runs into `folder`, on rayon's threads. A run that fails stops no
    /// other.
    pub fn execute(&self, folder: &Folder, shard: Shard) -> Result<Outcome> {
        self.execute_observed(folder, shard, &Silent)
    }

    /// As [`Experiment::execute`], and tells `observer` of each run as it ends.
    pub fn execute_observed(
        &self,
        folder: &Folder,
        shard: Shard,
        observer: &dyn Observer,
    ) -> Result<Outcome> {
        folder.claim(&self.manifest)?;
        let stored = folder.runs()?;
        let mut tasks = self.tasks(shard);
        let planned = tasks.len();
        tasks.retain(|task| !stored.has(task.key));
        let already_done = planned - tasks.len();
        if tasks.is_empty() {
            return Ok(Outcome {
                already_done,
                ..Outcome::default()
            });
        }
        // Seed by seed, each stretch of the work is like the rest, so the time left can be guessed.
        tasks.sort_by_key(|task| task.key.seed);

        let queue = Queue {
            experiment: self,
            timelines: self.timelines(&tasks)?,
            folder,
            writer: folder.run_writer()?,
            observer,
            tasks: &tasks,
            next: AtomicUsize::new(0),
            failed: AtomicUsize::new(0),
            failures: Mutex::default(),
            write_error: OnceLock::new(),
        };
        observer.notify(Event::SweepStarted { runs: tasks.len() });
        // All threads take from one queue, so none idles while a slow run waits.
        rayon::broadcast(|_| queue.work());
        observer.notify(Event::SweepEnded);

        if let Some(error) = queue.write_error.into_inner() {
            return Err(Error::SweepStopped(error.into()));
        }
        queue.writer.finish()?;
        if observer.is_cancelled() {
            return Err(Error::SweepStopped(Error::Cancelled.into()));
        }
        let failed = queue.failed.into_inner();
        let failures = queue
            .failures
            .into_inner()
            .expect("nothing panics under this lock");
        Ok(Outcome {
            already_done,
            ran: tasks.len() - failed,
            failed,
            failures: failures.into_values().collect(),
        })
    }

    /// The runs are dealt out like cards, so each shard gets its share of every cell, slow or fast.
    fn tasks(&self, shard: Shard) -> Vec<Task> {
        // Like agents stand together, so that cells of few seeds are spread evenly too.
        let cells = self
            .manifest
            .cells
            .iter()
            .enumerate()
            .sorted_by_key(|(_, cell)| (cell.dataset, &cell.spec));
        let tasks =
            cells.flat_map(|(index, cell)| cell.keys().map(move |key| Task { cell: index, key }));
        // Two data sets that are the same file share their runs.
        shard.share_of(tasks.unique_by(|task| task.key)).collect()
    }

    fn timelines(&self, tasks: &[Task]) -> Result<HashMap<TimelineKey, Timeline<'_>>> {
        let cells = tasks.iter().map(|task| &self.manifest.cells[task.cell]);
        let one_of_each = cells.unique_by(|cell| TimelineKey::of(cell)).collect_vec();
        let timelines = one_of_each.into_par_iter().map(|cell| {
            let timeline = Timeline::new(&self.datasets[cell.dataset].history, &cell.settings)?;
            Ok((TimelineKey::of(cell), timeline))
        });
        timelines.collect()
    }
}

/// What the threads of a sweep share.
struct Queue<'a> {
    experiment: &'a Experiment,
    timelines: HashMap<TimelineKey, Timeline<'a>>,
    folder: &'a Folder,
    writer: RunWriter,
    observer: &'a dyn Observer,
    tasks: &'a [Task],
    next: AtomicUsize,
    failed: AtomicUsize,
    /// By cell.
    failures: Mutex<BTreeMap<usize, FailedRun>>,
    /// Once a run cannot be stored, no further one starts.
    write_error: OnceLock<Error>,
}

impl Queue<'_> {
    fn work(&self) {
        while self.write_error.get().is_none() && !self.observer.is_cancelled() {
            let Some(&task) = self.tasks.get(self.next.fetch_add(1, Ordering::Relaxed)) else {
                return;
            };
            let start = Instant::now();
            match panics::catch(|| self.run(task))
                .map_err(Error::Panic)
                .flatten()
            {
                Ok(replayed) => {
                    let stored = self.store(task, replayed, start.elapsed().as_secs_f64());
                    if let Err(error) = stored {
                        self.write_error.get_or_init(|| error);
                    }
                }
                Err(error) => self.note_failure(task, error),
            }
            self.observer.notify(Event::RunEnded);
        }
    }

    fn run(&self, task: Task) -> Result<Replayed> {
        let Experiment {
            manifest,
            datasets,
            entrants,
            host,
            ..
        } = self.experiment;
        let cell = &manifest.cells[task.cell];
        let timeline = &self.timelines[&TimelineKey::of(cell)];
        let seed = task.key.seed;
        let Some(factory) = entrants[task.cell].factory(seed) else {
            return Ok(Replayed {
                scores: oracle(timeline, cell.settings.budget),
                ..Replayed::default()
            });
        };
        match host {
            Some(host) if !cell.code.is_empty() => host.replay(&Job {
                dataset: &datasets[cell.dataset],
                settings: cell.settings,
                spec: &cell.spec,
                code: &cell.code,
                seed,
                keeps_priorities: !cell.code.can_be_loaded(),
            }),
            _ => Replay::new(timeline, cell.settings, factory.prioritizer(seed)).run_whole(false),
        }
    }

    fn store(&self, task: Task, replayed: Replayed, seconds: f64) -> Result<()> {
        if !replayed.priorities.is_empty() {
            self.folder
                .write_priorities(task.key, &replayed.priorities)?;
        }
        let run = Run {
            seconds,
            agent_time: Some(replayed.agent_time),
            scores: replayed.scores,
        };
        self.writer.append(task.key, &run)
    }

    fn note_failure(&self, task: Task, error: Error) {
        self.failed.fetch_add(1, Ordering::Relaxed);
        let mut failures = self
            .failures
            .lock()
            .expect("nothing panics under this lock");
        failures.entry(task.cell).or_insert_with(|| {
            let manifest = &self.experiment.manifest;
            let description = manifest.describe(&manifest.cells[task.cell]);
            let seed = task.key.seed;
            self.observer.notify(Event::RunFailed {
                cell: &description,
                seed,
                error: &error,
            });
            FailedRun {
                cell: task.cell,
                seed,
                error,
            }
        });
    }
}
