//! Published data sets by name: where each is, and whether its bytes are the right ones.

#[cfg(feature = "download")]
mod download;
mod entry;
mod lookup;

pub use entry::CatalogEntry;
pub use lookup::{Catalog, Whereabouts};
