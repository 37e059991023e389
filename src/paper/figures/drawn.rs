//! What the paper's figures share.

use crate::paper::method::Method;
use crate::report::{Figure, Mark, Point, Series, Style, Table};

pub(in crate::paper) struct FigureWithTable {
    pub figure: Figure,
    pub table: Table,
}

/// An empty figure with the id, title and caption of `table`.
pub(super) fn figure_of(table: &Table) -> Figure {
    Figure {
        id: table.id.clone(),
        title: table.title.clone(),
        caption: table.caption.clone(),
        ..Figure::default()
    }
}

/// A method's bars, with a mark on each where the paper has a value.
#[derive(Default)]
pub(super) struct BarsBesidePaper {
    ours: Vec<Point>,
    papers: Vec<Point>,
}

impl BarsBesidePaper {
    pub(super) fn push(&mut self, at: f64, ours: f64, papers: Option<f64>) {
        self.ours.push(Point::new(at, ours));
        self.papers
            .extend(papers.map(|value| Point::new(at, value)));
    }

    pub(super) fn into_series(self, method: Method) -> [Series; 2] {
        let papers_style = Style {
            dashed: false,
            ..Style::ceiling("the paper's value")
        };
        [
            Series {
                style: method.style(&method.to_string()),
                mark: Mark::Bars,
                points: self.ours,
            },
            Series {
                style: papers_style,
                mark: Mark::Ticks,
                points: self.papers,
            },
        ]
    }
}
