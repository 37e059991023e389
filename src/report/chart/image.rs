//! A figure as a file.

use plotters::prelude::{BitMapBackend, DrawingBackend, IntoDrawingArea, SVGBackend};

use super::layout::ChartLayout;
use super::paint::paint;
use super::pen::{Pen, units};
use super::ranks::RankLayout;
use crate::error::{Error, Result};
use crate::report::figure::Figure;

const CHANNELS: usize = 3;

impl Figure {
    /// The figure as an SVG document.
    pub fn svg(&self) -> Result<String> {
        let layout = Layout::of(self);
        let (width, height) = layout.size_in_units();
        let mut svg = String::new();
        let area = SVGBackend::with_string(&mut svg, (width, height)).into_drawing_area();
        layout.paint(Pen {
            area,
            is_bitmap: false,
        })?;
        // The size is given in pixels, while the view box keeps the finer units.
        let in_units = format!(r#"width="{width}" height="{height}""#);
        let (width, height) = layout.size();
        let in_pixels = format!(r#"width="{width}" height="{height}""#);
        Ok(svg.replacen(&in_units, &in_pixels, 1))
    }

    /// The figure as a PNG file, at twice the SVG's size.
    pub fn png(&self) -> Result<Vec<u8>> {
        let layout = Layout::of(self);
        let (width, height) = layout.size_in_units();
        let mut pixels = vec![0; width as usize * height as usize * CHANNELS];
        let area = BitMapBackend::with_buffer(&mut pixels, (width, height)).into_drawing_area();
        layout.paint(Pen {
            area,
            is_bitmap: true,
        })?;
        // plotters does not smooth thick edges, so the picture is drawn larger and halved.
        let halved = halved(&pixels, width as usize);
        encode_png(&halved, width / 2, height / 2).map_err(Error::during("encode a chart"))
    }
}

enum Layout<'a> {
    Panels(&'a Figure, ChartLayout<'a>),
    Ranks(RankLayout<'a>),
}

impl<'a> Layout<'a> {
    fn of(figure: &'a Figure) -> Self {
        match &figure.ranks {
            Some(diagram) => Self::Ranks(RankLayout::of(diagram, &figure.title)),
            None => Self::Panels(figure, ChartLayout::of(figure)),
        }
    }

    fn size(&self) -> (f64, f64) {
        match self {
            Self::Panels(_, layout) => (layout.width, layout.height),
            Self::Ranks(layout) => (layout.width, layout.height),
        }
    }

    fn size_in_units(&self) -> (u32, u32) {
        let (width, height) = self.size();
        (units(width) as u32, units(height) as u32)
    }

    fn paint<B: DrawingBackend>(&self, pen: Pen<B>) -> Result<()> {
        pen.clear()?;
        match self {
            Self::Panels(figure, layout) => paint(&pen, figure, layout)?,
            Self::Ranks(layout) => layout.paint(&pen)?,
        }
        pen.finish()
    }
}

/// The mean of each square of four pixels.
fn halved(pixels: &[u8], width: usize) -> Vec<u8> {
    let mut halved = Vec::with_capacity(pixels.len() / 4);
    for two_rows in pixels.chunks_exact(2 * width * CHANNELS) {
        let (upper_row, lower_row) = two_rows.split_at(width * CHANNELS);
        let (upper_pairs, _) = upper_row.as_chunks::<{ 2 * CHANNELS }>();
        let (lower_pairs, _) = lower_row.as_chunks::<{ 2 * CHANNELS }>();
        for (upper, lower) in upper_pairs.iter().zip(lower_pairs) {
            let pixel: [u8; CHANNELS] = std::array::from_fn(|channel| {
                let next = channel + CHANNELS;
                let square = [upper[channel], upper[next], lower[channel], lower[next]];
                (square.into_iter().map(u16::from).sum::<u16>() / 4) as u8
            });
            halved.extend(pixel);
        }
    }
    halved
}

fn encode_png(pixels: &[u8], width: u32, height: u32) -> Result<Vec<u8>, png::EncodingError> {
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, width, height);
    encoder.set_color(png::ColorType::Rgb);
    encoder.set_filter(png::Filter::Up);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(pixels)?;
    writer.finish()?;
    Ok(file)
}
