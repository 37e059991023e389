//! Priorities from a `cycle,test,priority` file, so that a model in any language is scored by the same replay.

use std::path::Path;
use std::sync::Arc;

use foldhash::HashMap;

use super::AgentType;
use crate::error::excerpt;
use crate::history::cells::{self, DecimalMarks};
use crate::history::{ColumnNames, Dataset, Field, TestId, read_table};
use crate::replay::{Agent, Ranking, Rng, View};
use crate::text::{counted, decode};
use crate::{Error, Result, console};

const FIELDS: [Field; 3] = [
    Field::CYCLE,
    Field { name: "test", headings: &["test", "name"], required: true },
    Field { name: "priority", headings: &["priority"], required: true },
];

/// By the cycle's position and the test.
type Priorities = HashMap<(usize, TestId), f64>;

pub(super) fn agent() -> AgentType {
    let summary = "priorities from a file; not checked for leaks";
    AgentType::from_file("external", summary, "a table with the columns cycle, test and priority", |path, dataset| {
        let priorities = Arc::new(read(path, dataset)?);
        Ok(Box::new(move || Box::new(External(priorities.clone()))))
    })
}

fn read(path: &Path, dataset: &Dataset) -> Result<Priorities> {
    let history = &dataset.history;
    let position_of = history.cycle_finder();
    let (mut keys, mut values, mut marks) = (Vec::new(), Vec::new(), DecimalMarks::default());
    let layout = read_table(path, &FIELDS, &ColumnNames::new(), &mut |line, [cycle, test, priority]| {
        let cell = decode(priority);
        let (value, spelling) =
            cells::number(&cell).ok_or_else(|| format!("the priority `{}` is not a finite number", excerpt(&cell)))?;
        marks.push(spelling, line, &cell);
        keys.push((line, position_of(&decode(cycle)).zip(history.test_named(&decode(test)))));
        values.push(value);
        Ok(())
    })?;
    marks.settle(&mut values, layout.delimiter).map_err(|(line, message)| Error::at_line(path, line, message))?;

    let mut priorities = Priorities::default();
    for ((line, key), value) in keys.into_iter().zip(values) {
        if key.and_then(|key| priorities.insert(key, value)).is_some_and(|earlier| earlier != value) {
            return Err(Error::at_line(path, line, "this test already has another priority in this cycle"));
        }
    }
    let rows = history
        .cycles()
        .iter()
        .enumerate()
        .flat_map(|(position, cycle)| history.rows(cycle).map(move |(test, ..)| (position, test)));
    let missing = rows.filter(|key| !priorities.contains_key(key)).count();
    if missing == history.tests.len() {
        return Err(Error::in_file(path, format!("no row names a cycle and a test of {}", dataset.name)));
    }
    if missing > 0 {
        console::warn(format!(
            "{}: no priority for {} of {}; they go last",
            path.display(),
            counted(missing, "row"),
            dataset.name
        ));
    }
    Ok(priorities)
}

struct External(Arc<Priorities>);

impl Agent for External {
    fn rank(&mut self, view: &View, _: &mut Rng) -> Ranking {
        view.rank_by(|candidate| self.0.get(&(view.position, candidate.test)).copied().unwrap_or(f64::NEG_INFINITY))
    }
}
