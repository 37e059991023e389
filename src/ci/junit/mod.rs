//! Test reports: JUnit XML in its many dialects, and Visual Studio's TRX.
//!
//! | File | Job |
//! |---|---|
//! | `document` | The XML itself: its root, its depth and its errors |
//! | `attributes` | Names and times, as writers really spell them |
//! | `suites` | JUnit's suites, and the cases in them |
//! | `element` | What a `testcase` says |
//! | `labels` | Which suite a case is in |
//! | `trx` | What TRX's elements mean |
//! | `case` | The result |

mod attributes;
mod case;
mod document;
mod element;
mod labels;
mod suites;
mod trx;

pub use case::{Case, TestReport};
pub(super) use document::starts_like_a_report;
pub use document::{ParseError, parse, parse_report};
