//! The command line. A program with agents of its own gets all of it from [`main`].

mod app;
mod data;
mod options;
mod pipeline;
mod sweeps;

pub use app::main;
