//! The runners by name.

use regex::Regex;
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
    /// The runner whose reports most of these names look like. Only those are told apart that
    /// select or group tests in a way of their own.
    pub(in crate::ci) fn suggested_by(names: &[String]) -> Self {
        let shapes = [
            (
                Self::Pytest,
                r"^([\w-]+\.)*(test_\w*|\w*_test)(\.[A-Z]\w*)*::test",
            ),
            (Self::Surefire, r"^([a-z_]\w*\.)+[A-Z][\w$]*::"),
            (Self::Go, r"^[^:]+::(Test|Example|Fuzz)\w*(/|$)"),
        ];
        let suggested = shapes.into_iter().find(|(_, shape)| {
            let shape = Regex::new(shape).expect("a constant expression");
            2 * names.iter().filter(|name| shape.is_match(name)).count() > names.len()
        });
        suggested.map_or(Self::Plain, |(format, _)| format)
    }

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
