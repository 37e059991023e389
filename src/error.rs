//! What can go wrong.

use std::fmt::{self, Display};
use std::io;
use std::path::{Path, PathBuf};

use itertools::Itertools;

use crate::text::{counted, excerpt};

/// The result of anything in this crate.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// An error of an agent or of another library. Any error, or a string, converts into it with `?`
/// or `.into()`.
pub type Cause = Box<dyn std::error::Error + Send + Sync>;

/// An error's own message leaves its source out; [`Error::with_causes`] gives the whole.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The call asks for something that cannot be done.
    #[error("{0}")]
    Usage(String),

    /// A name of an agent, a data set, a key or a value is not known.
    #[error(transparent)]
    Unknown(#[from] UnknownName),

    /// An input breaks one of our rules.
    #[error("{location}: {problem}")]
    Invalid {
        /// Where it does.
        location: Location,
        /// What is wrong, and how to fix it.
        problem: String,
    },

    /// A parser refused an input.
    #[error("{location}")]
    Malformed {
        /// Where it did.
        location: Location,
        /// The parser's error.
        source: Cause,
    },

    /// An input cannot be opened or read.
    #[error("cannot read {}", path.display())]
    Read {
        /// The file or folder.
        path: PathBuf,
        /// The system's error.
        source: io::Error,
    },

    /// An output cannot be written.
    #[error("cannot write {}", path.display())]
    Write {
        /// The file or folder.
        path: PathBuf,
        /// The system's or the encoder's error.
        source: Cause,
    },

    /// Writing would replace a file that the results folder did not write.
    #[error(
        "{}: exists, and this results folder has no record of writing it; move it, or choose \
         another --out",
        .0.display()
    )]
    ForeignFile(PathBuf),

    /// A later release wrote this results folder.
    #[error("{}: format {format} is from a later release; upgrade retecs", path.display())]
    LaterFormat {
        /// The folder's manifest.
        path: PathBuf,
        /// The format that it states.
        format: u32,
    },

    /// The program was built without the Cargo feature that the task needs.
    #[error("{task} needs the Cargo feature `{feature}`, and this program was built without it")]
    MissingFeature {
        /// What was asked for.
        task: String,
        /// The feature's name.
        feature: &'static str,
    },

    /// No address of a data set gave the file.
    #[error(
        "cannot download {name}:{}",
        attempts.iter().map(|(url, cause)| format!("\n  {url}: {cause}")).join("")
    )]
    Download {
        /// The data set.
        name: String,
        /// Each address, and why it failed.
        attempts: Vec<(String, Cause)>,
    },

    /// Some reports cannot be read, each for its own reason.
    #[error(
        "{}\nNothing was imported. To import the good reports, give --keep-going",
        .0.iter().map(Error::with_causes).join("\n")
    )]
    BadReports(Vec<Error>),

    /// An agent or its reward failed, or gave an answer that cannot be used.
    #[error("the agent failed in cycle number {}", position + 1)]
    Agent {
        /// The cycle's position, from 0.
        position: usize,
        /// The agent's own error.
        source: Cause,
    },

    /// A run panicked, with this message.
    #[error("{0}")]
    Panic(String),

    /// A saved prioritizer is damaged, or is of another program, agent, seed or history.
    #[error("the saved prioritizer does not fit: {0}")]
    StaleSave(&'static str),

    /// A [`Host`](crate::agents::Host) could not do a run, for this reason.
    #[error("{0}")]
    Hosted(String),

    /// The caller's [`Observer`](crate::Observer) asked to stop.
    #[error("it was cancelled")]
    Cancelled,

    /// A sweep stopped, because it was cancelled or a run could not be stored.
    #[error("stopped (the finished runs are kept, and the same command goes on from there)")]
    SweepStopped(#[source] Box<Error>),

    /// Some runs of a sweep failed.
    #[error("{} failed (the others are stored); the first", counted(*count, "run"))]
    RunsFailed {
        /// How many did.
        count: usize,
        /// Why the first did.
        source: Box<Error>,
    },

    /// A step failed through no fault of the input.
    #[error("cannot {task}")]
    Internal {
        /// The step, such as `draw a chart`.
        task: &'static str,
        /// The underlying error.
        source: Cause,
    },
}

impl Error {
    /// The message, followed by that of each source.
    pub fn with_causes(&self) -> String {
        let own: &dyn std::error::Error = self;
        std::iter::successors(Some(own), |error| error.source()).join(": ")
    }

    /// 2 where the user can fix the call or its input, and otherwise 1.
    pub fn exit_code(&self) -> u8 {
        match self {
            Self::Usage(_)
            | Self::Unknown(_)
            | Self::Invalid { .. }
            | Self::Malformed { .. }
            | Self::Read { .. }
            | Self::BadReports(_)
            | Self::ForeignFile(_)
            | Self::LaterFormat { .. }
            | Self::MissingFeature { .. } => 2,
            Self::Write { .. }
            | Self::Download { .. }
            | Self::Agent { .. }
            | Self::Hosted(_)
            | Self::Cancelled
            | Self::Panic(_)
            | Self::StaleSave(_)
            | Self::SweepStopped(_)
            | Self::RunsFailed { .. }
            | Self::Internal { .. } => 1,
        }
    }

    pub(crate) fn usage(message: impl Display) -> Self {
        Self::Usage(message.to_string())
    }

    pub(crate) fn at(location: Location, problem: impl Display) -> Self {
        let problem = problem.to_string();
        Self::Invalid { location, problem }
    }

    pub(crate) fn in_file(path: &Path, problem: impl Display) -> Self {
        Self::at(Location::File(path.to_owned()), problem)
    }

    pub(crate) fn at_line(path: &Path, line: u64, problem: impl Display) -> Self {
        Self::at(Location::Line(path.to_owned(), line), problem)
    }

    /// For `map_err` on reading `path`.
    pub(crate) fn reading(path: &Path) -> impl Fn(io::Error) -> Self {
        move |source| Self::Read {
            path: path.to_owned(),
            source,
        }
    }

    /// For `map_err` on parsing `path`.
    pub(crate) fn parsing<E: Into<Cause>>(path: &Path) -> impl Fn(E) -> Self {
        move |source| Self::Malformed {
            location: Location::File(path.to_owned()),
            source: source.into(),
        }
    }

    /// For `map_err` on writing `path`.
    pub(crate) fn writing<E: Into<Cause>>(path: &Path) -> impl Fn(E) -> Self {
        move |source| Self::Write {
            path: path.to_owned(),
            source: source.into(),
        }
    }

    /// For `map_err` on a step that no input should make fail.
    pub(crate) fn during<E: Into<Cause>>(task: &'static str) -> impl Fn(E) -> Self {
        move |source| Self::Internal {
            task,
            source: source.into(),
        }
    }
}

/// Where in the user's input something is wrong.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Location {
    /// A file as a whole.
    File(PathBuf),
    /// A line of a text file, from 1.
    Line(PathBuf, u64),
    /// A row of a Parquet file, from 1.
    Row(PathBuf, u64),
    /// An option, as it was typed.
    Option(String),
}

impl Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::File(path) => write!(f, "{}", path.display()),
            Self::Line(path, line) => write!(f, "{}, line {line}", path.display()),
            Self::Row(path, row) => write!(f, "{}: row {row}", path.display()),
            Self::Option(text) => f.write_str(text),
        }
    }
}

/// A name that is none of the known ones. Its message suggests the nearest.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct UnknownName {
    /// What the name should be, such as `agent`.
    pub kind: String,
    /// The name, shortened for a message.
    pub name: String,
    /// The names that are known.
    pub known: Vec<String>,
}

impl UnknownName {
    pub(crate) fn new<'a>(
        kind: &str,
        name: &str,
        known: impl IntoIterator<Item = &'a str>,
    ) -> Self {
        Self {
            kind: kind.to_owned(),
            name: excerpt(name),
            known: known.into_iter().map(str::to_owned).collect(),
        }
    }

    fn nearest(&self) -> Option<&String> {
        let name = self.name.to_lowercase();
        self.known.iter().max_by(|a, b| {
            strsim::jaro_winkler(&name, a).total_cmp(&strsim::jaro_winkler(&name, b))
        })
    }
}

impl Display for UnknownName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "unknown {} `{}`; ", self.kind, self.name)?;
        match self.nearest() {
            Some(nearest) => {
                write!(
                    f,
                    "the nearest is `{nearest}` (known: {})",
                    self.known.join(", ")
                )
            }
            None => write!(f, "none is taken here"),
        }
    }
}

impl std::error::Error for UnknownName {}
