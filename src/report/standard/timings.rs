//! The time that each agent itself takes.

use itertools::iproduct;

use super::grid::Grid;
use super::tables::{row_of_setting, table_of_settings};
use crate::report::table::{Entry, Table};

pub(super) fn table(grid: &Grid) -> Table {
    let mut table = table_of_settings(
        grid,
        "timings",
        "Time to rank and to learn",
        "Milliseconds for one cycle, on average over all cycles and seeds, without the replay's own \
         work. They depend on the machine and on what else it ran.",
        &["Data set", "Agent", "Rank (ms)", "Learn (ms)"],
    );
    for (setting, &dataset, agent) in
        iproduct!(0..grid.settings.len(), &grid.datasets, &grid.agents)
    {
        let Some(result) = grid.get(setting, *agent, dataset) else {
            continue;
        };
        if let Some(time) = result.agent_time
            && !result.cell.implied
            && !agent.spec.is_oracle()
        {
            let cycles = result.seeds as usize * grid.results.dataset(result).cycle_ids.len();
            let mut row = row_of_setting(grid, setting);
            row.extend([
                Entry::text(grid.dataset_name(dataset)),
                Entry::text(agent.label),
            ]);
            for seconds in [time.rank, time.learn] {
                row.push(Entry::number(1000.0 * seconds / cycles as f64, 4));
            }
            table.push(row);
        }
    }
    table
}
