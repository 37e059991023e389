//! Priorities from a `cycle,test,priority` file, so that the same replay scores a model in any
//! language.

use std::path::Path;
use std::sync::Arc;

use foldhash::HashMap;

use super::agent_type::{AgentType, MakeAgent};
use crate::error::{Error, Result};
use crate::history::file::CycleFinder;
use crate::history::table::{DecimalMarks, Field, LineProblem, read_table};
use crate::history::{Counts, Dataset, History, TestId};
use crate::replay::{Agent, Ranking, Rng, View};
use crate::text::{counted, excerpt};

const FIELDS: [Field; 3] = [
    Field::CYCLE,
    Field::required("test", &["test", "name"]),
    Field::required("priority", &["priority"]),
];

/// A cycle's position, and a test. In a replay a test has its history's id.
type Key = (usize, TestId);
type Priorities = HashMap<Key, f64>;

pub(super) fn agent() -> AgentType {
    AgentType::from_file(
        "external",
        "priorities from a file; not checked for leaks",
        "a table with the columns cycle, test and priority",
        prepare,
    )
}

struct External(Arc<Priorities>);

impl Agent for External {
    fn rank(&mut self, view: &View, _: &mut Rng) -> Ranking {
        view.rank_by(|candidate| {
            let priority = self.0.get(&(view.position, candidate.test));
            priority.copied().unwrap_or(f64::NEG_INFINITY)
        })
    }
}

fn prepare(path: &Path, dataset: &Dataset, warnings: &mut Vec<String>) -> Result<MakeAgent> {
    let Dataset { name, history, .. } = dataset;
    let priorities = Arc::new(read_priorities(path, history)?);
    let missing = rows_without_priority(history, &priorities);
    if missing == Counts::of(history).rows {
        return Err(Error::in_file(
            path,
            format!("no row names a cycle and a test of {name}"),
        ));
    }
    if missing > 0 {
        let rows = counted(missing, "row");
        warnings.push(format!(
            "{}: no priority for {rows} of {name}; they go last",
            path.display()
        ));
    }
    Ok(Arc::new(move |_, _| Box::new(External(priorities.clone()))))
}

fn read_priorities(path: &Path, history: &History) -> Result<Priorities> {
    let cycles = CycleFinder::new(history);
    let tests: HashMap<&str, TestId> = history
        .names()
        .iter()
        .map(String::as_str)
        .zip(0..)
        .collect();
    // For each row its line, and its key if the history has that cycle and test.
    let mut rows: Vec<(u64, Option<Key>)> = Vec::new();
    let mut values = Vec::new();
    let mut marks = DecimalMarks::default();
    let layout = read_table(path, &FIELDS, &mut |row| {
        let [cycle, test, priority] = [0, 1, 2].map(|field| row.cell(field));
        let Some((value, spelling)) = priority.number() else {
            let text = excerpt(&priority.text());
            return Err(format!("the priority `{text}` is not a finite number"));
        };
        values.push(value);
        marks.push(spelling, row.line(), || priority.text().into_owned());
        let test = tests.get(test.text().as_ref()).copied();
        rows.push((row.line(), cycles.position(&cycle.text()).zip(test)));
        Ok(())
    })?;
    marks
        .settle(&mut values, layout.delimiter)
        .map_err(|LineProblem { line, problem }| Error::at_line(path, line, problem))?;

    let mut priorities = Priorities::default();
    for ((line, key), value) in rows.into_iter().zip(values) {
        let earlier = key.and_then(|key| priorities.insert(key, value));
        if earlier.is_some_and(|earlier| earlier != value) {
            let problem = "this test already has another priority in this cycle";
            return Err(Error::at_line(path, line, problem));
        }
    }
    Ok(priorities)
}

fn rows_without_priority(history: &History, priorities: &Priorities) -> usize {
    let cycles = history.cycles().iter().enumerate();
    let keys = cycles
        .flat_map(|(position, cycle)| history.rows(cycle).map(move |row| (position, row.test)));
    keys.filter(|key| !priorities.contains_key(key)).count()
}
