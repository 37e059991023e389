//! The reproduction of the RETECS paper: Spieker, Gotlieb, Marijan and Mossige, ISSTA 2017.

mod agreement;
mod cases;
mod claims;
mod compose;
mod evidence;
mod exhibit;
mod figures;
mod method;
mod reference;
mod reproduce;
mod study;
mod tables;

pub use agreement::{Agreement, agreements};
pub use compose::report;
pub use exhibit::Exhibit;
pub use reproduce::Reproduction;
