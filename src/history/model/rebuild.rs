//! The same cycles with other rows.

use foldhash::HashMap;

use super::builder::number_tests;
use super::history::{Cycle, History, Row, TestId};

impl History {
    /// A history whose cycles have the rows that `rows_of` gives. Their tests are indices into
    /// `names`, in which a name may repeat. It has no features, start times or variants.
    pub(crate) fn rebuilt(
        &self,
        names: &[&str],
        mut rows_of: impl FnMut(&Cycle) -> Vec<Row>,
    ) -> Self {
        let mut rebuilt = Self::default();
        let mut id_of_name: HashMap<&str, TestId> = HashMap::default();
        let mut id_of_index = vec![None; names.len()];
        for cycle in &self.cycles {
            let start = rebuilt.tests.len();
            for row in rows_of(cycle) {
                let name = names[row.test as usize];
                let test = *id_of_index[row.test as usize].get_or_insert_with(|| {
                    *id_of_name.entry(name).or_insert_with(|| {
                        let earlier = self
                            .test_named(name)
                            .map(|test| &self.earlier[test as usize]);
                        rebuilt.earlier.push(earlier.cloned().unwrap_or_default());
                        rebuilt.names.push(name.to_owned());
                        rebuilt.names.len() as TestId - 1
                    })
                });
                rebuilt.tests.push(test);
                rebuilt.verdicts.push(row.verdict);
                rebuilt.durations.push(row.duration.unwrap_or(f64::NAN));
            }
            rebuilt.cycles.push(Cycle {
                rows: start..rebuilt.tests.len(),
                ..cycle.clone()
            });
        }
        number_tests(&mut rebuilt);
        rebuilt
    }
}
