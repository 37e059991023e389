//! Results go to standard output; notices and progress go to standard error.

use std::fmt::Display;
use std::io::{self, Write};
use std::sync::atomic::{AtomicBool, Ordering};

use indicatif::{ProgressBar, ProgressStyle};

use crate::{Error, Result};

static QUIET: AtomicBool = AtomicBool::new(false);

pub(crate) fn set_quiet(quiet: bool) {
    QUIET.store(quiet, Ordering::Relaxed);
}

/// A reader that has closed the pipe has all it wants, so that is no error.
pub(crate) fn print(text: impl AsRef<[u8]>) -> Result<()> {
    let mut out = io::stdout().lock();
    match out.write_all(text.as_ref()).and_then(|()| out.flush()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(Error::failure(format!("cannot write to standard output: {error}")))
        }
        _ => Ok(()),
    }
}

/// Left out under `--quiet`.
pub(crate) fn notice(message: impl Display) {
    if !QUIET.load(Ordering::Relaxed) {
        alert(message);
    }
}

/// Shown even under `--quiet`: the result is not what the user would assume.
pub(crate) fn warn(message: impl Display) {
    alert(format_args!("warning: {message}"));
}

pub(crate) fn alert(message: impl Display) {
    // With standard error closed there is nowhere left to report to.
    let _ = writeln!(io::stderr(), "{message}");
}

/// A bar that draws only on a terminal.
pub(crate) fn progress(length: u64, template: &str) -> ProgressBar {
    if QUIET.load(Ordering::Relaxed) {
        return ProgressBar::hidden();
    }
    ProgressBar::new(length).with_style(ProgressStyle::with_template(template).expect("the templates are constants"))
}
