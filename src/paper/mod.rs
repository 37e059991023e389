//! The reproduction of the RETECS paper: Spieker, Gotlieb, Marijan and Mossige, ISSTA 2017.

mod claims;
mod figures;
mod lookup;
mod reference;
mod reproduce;
mod tables;

pub use reproduce::{Item, Reproduction, report};
