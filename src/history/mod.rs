//! Files in; one immutable, compact, interned [`History`] out.

mod append;
mod builder;
mod cache;
mod catalog;
pub(crate) mod cells;
mod changes;
mod columns;
mod dates;
mod delimited;
mod download;
mod inspect;
mod load;
mod model;
mod parquet;
mod synthetic;
mod table;

pub(crate) use append::{Appender, Block};
pub use builder::HistoryBuilder;
pub use catalog::{Catalog, Entry, Place};
pub(crate) use changes::{CHANGE_FIELDS, changes_beside, normalise_path};
pub use columns::ColumnNames;
pub(crate) use columns::{Field, Layout, PADDED_NAME};
pub use inspect::{Counts, Inspection};
pub use load::{Dataset, Source, Unit};
pub(crate) use load::{HISTORY_FIELDS, dataset_name};
pub use model::{Cycle, History, PathId, TestId, Verdict};
pub use synthetic::{Form, Preset};
pub(crate) use table::read_table;
