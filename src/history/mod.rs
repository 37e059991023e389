//! Test histories: what one is, and the three places that one comes from.
//!
//! | Part | Job |
//! |---|---|
//! | `model` | A [`History`] in memory |
//! | `table` | Rows and cells of CSV and Parquet files, whatever they hold |
//! | `file` | From a [`Source`] file to a [`Dataset`] |
//! | `catalog` | Published data sets by name, and their downloads |
//! | `synthetic` | Generated histories |
//! | `inspect` | What in a history would mislead a study |

mod catalog;
pub(crate) mod file;
mod inspect;
mod model;
mod origin;
mod synthetic;
pub(crate) mod table;

pub use catalog::{Catalog, CatalogEntry, Whereabouts};
pub use file::Source;
pub use inspect::Inspection;
pub use model::{
    Change, Counts, Cycle, Dataset, Features, History, HistoryBuilder, Row, TestId, Unit, Verdict,
};
pub(crate) use model::{plain_spelling, without_suite};
pub use origin::DatasetOrigin;
pub use synthetic::{Form, Preset};
pub use table::ColumnNames;
