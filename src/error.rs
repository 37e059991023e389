//! Errors, split by who can mend them.

use std::fmt::Display;
use std::io;
use std::path::Path;

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Debug, Clone, thiserror::Error)]
pub enum Error {
    /// A wrong call or input. Exit code 2.
    #[error("{0}")]
    Input(String),
    /// Anything else: the disk, the network, a run that failed. Exit code 1.
    #[error("{0}")]
    Failure(String),
}

impl Error {
    pub fn input(message: impl Display) -> Self {
        Self::Input(message.to_string())
    }

    pub fn failure(message: impl Display) -> Self {
        Self::Failure(message.to_string())
    }

    pub fn in_file(path: &Path, message: impl Display) -> Self {
        Self::Input(format!("{}: {message}", path.display()))
    }

    pub fn at_line(path: &Path, line: u64, message: impl Display) -> Self {
        Self::Input(format!("{}, line {line}: {message}", path.display()))
    }

    /// For `map_err` on reading a file that the user named.
    pub fn reading(path: &Path) -> impl Fn(io::Error) -> Self {
        move |error| Self::Input(format!("cannot read {}: {error}", path.display()))
    }

    /// For `map_err` on writing.
    pub fn writing<E: Display>(path: &Path) -> impl Fn(E) -> Self {
        move |error| Self::Failure(format!("cannot write {}: {error}", path.display()))
    }

    pub fn exit_code(&self) -> u8 {
        match self {
            Self::Input(_) => 2,
            Self::Failure(_) => 1,
        }
    }
}

/// Says that `name` is no known `kind`, and names the nearest that is.
pub(crate) fn unknown<'a>(kind: &str, name: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    let known: Vec<&str> = known.into_iter().collect();
    let shown = excerpt(name);
    let likeness = |other: &str| strsim::jaro_winkler(&shown.to_lowercase(), other);
    match known.iter().max_by(|a, b| likeness(a).total_cmp(&likeness(b))) {
        Some(nearest) => format!("unknown {kind} `{shown}`; the nearest is `{nearest}` (known: {})", known.join(", ")),
        None => format!("unknown {kind} `{shown}`; none is taken here"),
    }
}

/// A user's text, short and on one line, for a message.
pub(crate) fn excerpt(text: &str) -> String {
    const LONGEST: usize = 120;
    let mut shown = crate::text::one_line(&text.chars().take(LONGEST).collect::<String>());
    if text.chars().nth(LONGEST).is_some() {
        shown.push('…');
    }
    shown
}

thread_local! {
    static CATCHING: std::cell::Cell<bool> = const { std::cell::Cell::new(false) };
}

/// Runs code that is not ours, and turns its panic into the panic's message.
pub(crate) fn catch_panic<T>(work: impl FnOnce() -> T) -> Result<T, String> {
    let outer = CATCHING.replace(true);
    let outcome = std::panic::catch_unwind(std::panic::AssertUnwindSafe(work));
    CATCHING.set(outer);
    outcome.map_err(|payload| match payload.downcast::<String>() {
        Ok(message) => *message,
        Err(payload) => payload.downcast_ref::<&str>().unwrap_or(&"a panic").to_string(),
    })
}

/// Stops panics that [`catch_panic`] turns into errors from being printed as well.
pub(crate) fn silence_caught_panics() {
    let print = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |info| {
        if !CATCHING.get() {
            print(info);
        }
    }));
}
