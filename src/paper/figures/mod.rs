//! Figures 3 to 6, and the two studies of the paper's text. Each has a table of its values.

mod against_baselines;
mod drawn;
mod per_cycle;
mod percent_of_best;
mod size_study;

pub(super) use against_baselines::figure_5;
pub(super) use drawn::FigureWithTable;
pub(super) use per_cycle::figure_4;
pub(super) use percent_of_best::{figure_3, figure_6};
pub(super) use size_study::size_study;
