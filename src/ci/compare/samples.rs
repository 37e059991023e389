//! The builds that are planned. Planning costs far more than learning, so of a large history only
//! an even sample is.

use super::incidents::IncidentBuild;
use crate::history::History;

/// Of a history with more rows only the latest are used, as long as they hold `MIN_INCIDENTS`.
const MAX_ROWS: usize = 3_000_000;
const MIN_INCIDENTS: usize = 90;

/// As many builds as have `rows` together, within these bounds.
struct Size {
    rows: usize,
    min_builds: usize,
    max_builds: usize,
}

const FOR_CHOOSING: Size = Size {
    rows: 200_000,
    min_builds: 10,
    max_builds: 500,
};
const FOR_JUDGING: Size = Size {
    rows: 1_000_000,
    min_builds: 45,
    max_builds: 3000,
};
const FOR_TIMING: Size = Size {
    rows: 200_000,
    min_builds: 8,
    max_builds: 50,
};

pub(super) struct Sample<'a> {
    pub incident_builds: Vec<&'a IncidentBuild>,
    /// The positions of the builds in which the time used is measured, whether red or green.
    pub timed: Vec<usize>,
}

/// In the first sixth of the incidents an agent only learns. The second sixth chooses the advice,
/// and the rest judges it.
pub(super) struct Samples<'a> {
    /// The position of the first cycle that is used.
    pub start: usize,
    pub choosing: Sample<'a>,
    pub judging: Sample<'a>,
}

impl<'a> Samples<'a> {
    pub(super) fn of(builds: &'a [IncidentBuild], history: &History) -> Self {
        let start = start(builds, history);
        let builds = &builds[builds.partition_point(|build| build.position <= start)..];
        let (earlier, later) = builds.split_at(builds.len() / 3);
        let rows_a_build = history.tests.len() / history.cycles().len().max(1);
        let evenly = |length: usize, size: Size| {
            let count = (size.rows / rows_a_build.max(1))
                .clamp(size.min_builds, size.max_builds)
                .min(length);
            (0..count).map(move |step| step * length / count)
        };
        let sampled = |builds: &'a [IncidentBuild], size| {
            evenly(builds.len(), size)
                .map(|index| &builds[index])
                .collect()
        };

        let first_later = earlier.last().map_or(start, |build| build.position) + 1;
        let later_cycles = history.cycles().len().saturating_sub(first_later);
        Self {
            start,
            choosing: Sample {
                incident_builds: sampled(&earlier[earlier.len() / 2..], FOR_CHOOSING),
                timed: Vec::new(),
            },
            judging: Sample {
                incident_builds: sampled(later, FOR_JUDGING),
                timed: evenly(later_cycles, FOR_TIMING)
                    .map(|index| first_later + index)
                    .collect(),
            },
        }
    }
}

pub(super) fn is_large(history: &History) -> bool {
    history.tests.len() > MAX_ROWS
}

fn start(builds: &[IncidentBuild], history: &History) -> usize {
    let first_row = history.tests.len().saturating_sub(MAX_ROWS);
    let by_rows = history
        .cycles()
        .partition_point(|cycle| cycle.rows.start < first_row);
    let before_enough = builds.iter().nth_back(MIN_INCIDENTS);
    by_rows.min(before_enough.map_or(0, |build| build.position))
}
