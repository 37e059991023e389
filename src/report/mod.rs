//! Tables, statistics, charts and the page, from stored results only.

mod charts;
mod cycles;
mod draw;
mod figure;
mod findings;
mod grid;
mod html;
mod layout;
mod publish;
mod render;
mod results;
pub mod stats;
mod summary;
mod table;
mod tables;

pub(crate) use charts::{block_differences, swept_series};
pub use figure::{Axis, Figure, Mark, Panel, Point, Series, Style};
pub(crate) use grid::Grid;
pub use publish::{Rebuild, Report, publish};
pub use results::{CellResult, Results};
pub use table::{Entry, Table};
pub(crate) use tables::INTERVAL_METHOD;
