//! A YAML document as a tree of text. It is read under limits, takes `--set`, and can name the
//! line of any of its parts.

mod document;
mod locate;
mod mapping;
mod node;
mod part;

pub(super) use document::Document;
pub(super) use mapping::Mapping;
pub(super) use part::Part;
