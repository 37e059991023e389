//! Tables, statistics, charts and the page, from stored results only.
//!
//! | Part | Job |
//! |---|---|
//! | `results` | The stored runs, summed up cell by cell, as CSV and as data frames |
//! | [`stats`] | Intervals and tests |
//! | `table`, `figure` | One model of each, for every format |
//! | `chart` | Draws a figure |
//! | `standard` | The tables, figures and findings of any sweep |
//! | `explanation` | One cycle of one run, as a table |
//! | `content`, `page`, `publish` | A report, its web page, and how it is written into a folder |

#[cfg(feature = "charts")]
mod chart;
mod content;
mod explanation;
mod figure;
mod page;
mod publish;
mod results;
mod standard;
pub mod stats;
mod table;

pub use content::Report;
pub use figure::{Axis, Figure, Mark, Panel, Point, RankDiagram, Series, Style};
pub use publish::{Rebuild, publish, publish_sweep};
pub(crate) use results::Leader;
pub use results::{CellResult, CycleValue, Pair, Results};
pub(crate) use standard::{INTERVAL_METHOD, block_differences, swept_series};
pub use table::{Entry, Table};
