//! The runners by name.

use strum::{Display, IntoStaticStr, VariantArray, VariantNames};

use super::ctest::Ctest;
use super::go::Go;
use super::json::Json;
use super::nextest::Nextest;
use super::plain::Plain;
use super::pytest::Pytest;
use super::runner::Runner;
use super::surefire::Surefire;

/// A built-in [`Runner`].
#[derive(
    Debug, Clone, Copy, Default, PartialEq, Eq, Display, IntoStaticStr, VariantArray, VariantNames,
)]
#[strum(serialize_all = "lowercase")]
pub enum Format {
    /// A name on each line.
    #[default]
    Plain,
    /// Each test with its probability, duration and reason.
    Json,
    /// pytest.
    Pytest,
    /// cargo-nextest.
    Nextest,
    /// CMake's ctest.
    Ctest,
    /// Maven's Surefire.
    Surefire,
    /// `go test`.
    Go,
}

impl Format {
    /// The runner itself.
    pub fn runner(self) -> &'static dyn Runner {
        match self {
            Self::Plain => &Plain,
            Self::Json => &Json,
            Self::Pytest => &Pytest,
            Self::Nextest => &Nextest,
            Self::Ctest => &Ctest,
            Self::Surefire => &Surefire,
            Self::Go => &Go,
        }
    }
}
