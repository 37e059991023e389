//! Runs what is missing, in parallel, and stores each run as it ends.

use std::collections::{HashMap, HashSet};
use std::str::FromStr;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, OnceLock};
use std::time::Instant;

use rayon::prelude::*;

use super::plan::Experiment;
use crate::error::catch_panic;
use crate::replay::{Flaky, Protocol, Repeats, Replay, Timeline, oracle};
use crate::store::{Folder, Run, RunKey, Runs};
use crate::text::counted;
use crate::{Error, Result, console};

/// Part `index` of `count`, from 1.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Shard {
    index: usize,
    count: usize,
}

impl Shard {
    pub const WHOLE: Self = Self { index: 1, count: 1 };
}

impl FromStr for Shard {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let numbers = text
            .split_once('/')
            .and_then(|(index, count)| Some((index.trim().parse().ok()?, count.trim().parse().ok()?)));
        let shard = numbers
            .map(|(index, count)| Self { index, count })
            .filter(|shard| (1..=shard.count).contains(&shard.index));
        shard.ok_or_else(|| "a shard is I/N with I from 1 to N, such as 2/8".to_owned())
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Outcome {
    pub already_done: usize,
    pub ran: usize,
    pub failed: usize,
}

/// A cell's position, and one of its runs.
type Task = (usize, RunKey);
type TimelineKey = (usize, Protocol, Repeats, Flaky);

impl Experiment {
    /// A shard's runs. They are dealt out like cards, so that each shard gets its share of every cell, slow or fast.
    fn tasks(&self, shard: Shard) -> Vec<Task> {
        let mut seen = HashSet::new();
        let mut cells: Vec<_> = self.manifest.cells.iter().enumerate().collect();
        // Alike agents stand together, so that cells of few seeds are spread evenly too.
        cells.sort_by_key(|(_, cell)| (cell.dataset, &cell.spec));
        let all = cells.into_iter().flat_map(|(position, cell)| cell.keys().map(move |key| (position, key)));
        all.filter(|(_, key)| seen.insert(*key)).skip(shard.index - 1).step_by(shard.count).collect()
    }

    /// For each cell, how many of the shard's runs it has, and how many of those are done.
    pub fn progress(&self, runs: &Runs, shard: Shard) -> Vec<(usize, usize)> {
        let mut counts = vec![(0, 0); self.manifest.cells.len()];
        for (cell, key) in self.tasks(shard) {
            counts[cell].0 += 1;
            counts[cell].1 += usize::from(runs.has(key));
        }
        counts
    }

    /// Runs the shard's missing runs into `folder`. A run that fails is reported at once, and stops no other.
    pub fn execute(&self, folder: &Folder, shard: Shard) -> Result<Outcome> {
        folder.claim(&self.manifest)?;
        let (stored, mut tasks) = (folder.runs()?, self.tasks(shard));
        let planned = tasks.len();
        tasks.retain(|(_, key)| !stored.has(*key));
        let already_done = planned - tasks.len();
        if tasks.is_empty() {
            return Ok(Outcome { already_done, ..Outcome::default() });
        }
        // Seed by seed, every stretch of the work is like the rest, which makes the time left a fair guess.
        tasks.sort_by_key(|(_, key)| key.seed);

        let (timelines, writer) = (self.timelines(&tasks)?, folder.writer()?);
        let bar = console::progress(
            tasks.len() as u64,
            "{wide_bar} {human_pos}/{human_len} runs, {elapsed} gone, {eta} left",
        );
        let (next, failed, unwritable) = (AtomicUsize::new(0), AtomicUsize::new(0), OnceLock::new());
        let reported = Mutex::new(HashSet::new());
        // Each thread takes the next run from one queue: no thread idles while a slow run waits.
        rayon::broadcast(|_| {
            while let Some(&(position, key)) =
                tasks.get(next.fetch_add(1, Ordering::Relaxed)).filter(|_| unwritable.get().is_none())
            {
                match self.run(position, key.seed, &timelines[&self.timeline_key(position)]) {
                    Ok(run) => drop(writer.append(key, &run).map_err(|error| unwritable.set(error))),
                    Err(message) => {
                        failed.fetch_add(1, Ordering::Relaxed);
                        // Once a cell: its other seeds would say the same.
                        if reported.lock().expect("nothing panics under this lock").insert(position) {
                            let cell = self.manifest.describe(&self.manifest.cells[position]);
                            bar.suspend(|| {
                                console::alert(format!("error: {cell}, seed {}, failed: {message}", key.seed))
                            });
                        }
                    }
                }
                bar.inc(1);
            }
        });
        bar.finish_and_clear();
        if let Some(error) = unwritable.into_inner() {
            return Err(Error::failure(format!(
                "{error}; the finished runs are kept, and the same command goes on from there"
            )));
        }
        writer.finish()?;
        let failed = failed.into_inner();
        Ok(Outcome { already_done, ran: tasks.len() - failed, failed })
    }

    /// Cells with the same key replay the same candidates.
    fn timeline_key(&self, position: usize) -> TimelineKey {
        let cell = &self.manifest.cells[position];
        (cell.dataset, cell.settings.protocol, cell.settings.repeats, cell.settings.flaky)
    }

    fn timelines(&self, tasks: &[Task]) -> Result<HashMap<TimelineKey, Timeline<'_>>> {
        let needed: HashMap<_, _> =
            tasks.iter().map(|&(position, _)| (self.timeline_key(position), &self.manifest.cells[position])).collect();
        needed
            .into_par_iter()
            .map(|(key, cell)| Ok((key, Timeline::new(&self.datasets[cell.dataset].history, &cell.settings)?)))
            .collect()
    }

    fn run(&self, position: usize, seed: u32, timeline: &Timeline) -> Result<Run, String> {
        let (start, settings) = (Instant::now(), self.manifest.cells[position].settings);
        let replay = || match &self.players[position] {
            Some(prepared) => {
                Replay::new(timeline, settings, prepared.player(seed)).run().map_err(|error| error.to_string())
            }
            None => Ok(oracle(timeline, settings.budget)),
        };
        let scores = catch_panic(replay).flatten()?;
        Ok(Run { seconds: start.elapsed().as_secs_f64(), scores })
    }
}

impl Outcome {
    pub(crate) fn announce(self) {
        console::notice(format!(
            "{} done now, {} already stored.",
            counted(self.ran, "run"),
            crate::text::grouped(self.already_done)
        ));
    }

    /// An error if any run failed.
    pub fn into_result(self) -> Result<()> {
        match self.failed {
            0 => Ok(()),
            failed => Err(Error::failure(format!("{} failed; the others are stored", counted(failed, "run")))),
        }
    }
}
