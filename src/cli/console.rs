//! Results go to standard output. Notices, warnings and progress go to standard error.

use std::collections::HashMap;
use std::fmt::Display;
use std::io::{self, Write};
use std::path::Path;
use std::sync::{Mutex, MutexGuard};

use indicatif::{DecimalBytes, MultiProgress, ProgressBar, ProgressDrawTarget, ProgressStyle};

use crate::ci::MAX_LIST_BYTES;
use crate::error::{Error, Result};
use crate::files;
use crate::observer::{Event, Observer};

const DOWNLOAD_BAR: &str = "{wide_bar} {decimal_bytes}/{decimal_total_bytes}, {eta} left";
const SWEEP_BAR: &str = "{wide_bar} {human_pos}/{human_len} runs, {elapsed} gone, {eta} left";

/// What a progress bar is about.
#[derive(PartialEq, Eq, Hash)]
enum Activity {
    Sweep,
    Download(String),
}

pub(super) struct Console {
    quiet: bool,
    /// It draws only on a terminal.
    progress: MultiProgress,
    bars: Mutex<HashMap<Activity, ProgressBar>>,
}

impl Console {
    pub(super) fn new(quiet: bool) -> Self {
        let target = if quiet {
            ProgressDrawTarget::hidden()
        } else {
            ProgressDrawTarget::stderr()
        };
        Self {
            quiet,
            progress: MultiProgress::with_draw_target(target),
            bars: Mutex::default(),
        }
    }

    pub(super) fn print(&self, text: impl AsRef<[u8]>) -> Result<()> {
        let mut out = io::stdout().lock();
        match out.write_all(text.as_ref()).and_then(|()| out.flush()) {
            // A reader that has closed the pipe has all that it wants.
            Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
            written => written.map_err(Error::during("write to standard output")),
        }
    }

    /// Left out under `--quiet`.
    pub(super) fn notice(&self, message: impl Display) {
        if !self.quiet {
            self.write_line(message);
        }
    }

    /// Shown even under `--quiet`, since the result is not what the user would assume.
    pub(super) fn warn(&self, message: impl Display) {
        self.write_line(format_args!("warning: {message}"));
    }

    pub(super) fn warn_all(&self, warnings: &[String]) {
        for warning in warnings {
            self.warn(warning);
        }
    }

    pub(super) fn error(&self, message: impl Display) {
        self.write_line(format_args!("error: {message}"));
    }

    fn write_line(&self, message: impl Display) {
        // With standard error closed, there is nowhere left to report to.
        let _ = self
            .progress
            .suspend(|| writeln!(io::stderr(), "{message}"));
    }

    fn bars(&self) -> MutexGuard<'_, HashMap<Activity, ProgressBar>> {
        self.bars.lock().expect("nothing panics under this lock")
    }

    fn start_bar(&self, activity: Activity, length: u64, template: &str) {
        let style = ProgressStyle::with_template(template).expect("the templates are constants");
        self.bars().insert(
            activity,
            self.progress
                .add(ProgressBar::new(length).with_style(style)),
        );
    }

    fn advance_bar(&self, activity: &Activity, steps: u64) {
        if let Some(bar) = self.bars().get(activity) {
            bar.inc(steps);
        }
    }

    fn end_bar(&self, activity: &Activity) {
        if let Some(bar) = self.bars().remove(activity) {
            bar.finish_and_clear();
            self.progress.remove(&bar);
        }
    }
}

impl Observer for Console {
    fn notify(&self, event: Event<'_>) {
        match event {
            Event::DownloadStarted { name, url, bytes } => {
                self.notice(format_args!(
                    "Downloading {name} ({}) from {url}",
                    DecimalBytes(bytes)
                ));
                self.start_bar(Activity::Download(name.to_owned()), bytes, DOWNLOAD_BAR);
            }
            Event::DownloadAdvanced { name, bytes } => {
                self.advance_bar(&Activity::Download(name.to_owned()), bytes)
            }
            Event::DownloadEnded { name } => self.end_bar(&Activity::Download(name.to_owned())),
            Event::SweepStarted { runs } => self.start_bar(Activity::Sweep, runs as u64, SWEEP_BAR),
            Event::RunEnded => self.advance_bar(&Activity::Sweep, 1),
            Event::RunFailed { cell, seed, error } => {
                self.error(format_args!(
                    "{cell}, seed {seed}, failed: {}",
                    error.with_causes()
                ));
            }
            Event::SweepEnded => self.end_bar(&Activity::Sweep),
        }
    }
}

/// Whether `path` stands for standard input or output.
pub(super) fn is_dash(path: &Path) -> bool {
    path == Path::new("-")
}

/// The text of a list of tests or paths: from a file, or from standard input for `-`.
pub(super) fn read_list_text(path: &Path) -> Result<String> {
    if is_dash(path) {
        files::read_stream(io::stdin(), path, MAX_LIST_BYTES)
    } else {
        files::read_text(path, MAX_LIST_BYTES)
    }
}
