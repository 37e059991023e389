//! Draws a figure with plotters, as SVG and as PNG. All lengths are in the SVG's pixels.

mod font;
mod image;
mod layout;
mod legend;
mod paint;
mod pen;
mod ranks;
mod scale;
