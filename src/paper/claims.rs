//! The paper's seven claims, each checked on the real data sets alone.

use super::lookup::{BASELINES, BEST_PAIRS, LEARNERS, NETWORK, REWARDS, Study, TABLEAU};
use crate::replay::Metric;
use crate::report::{CellResult, Entry, Results, Table, stats};
use crate::store::RANDOM;

const SIGNIFICANT: f64 = 0.05;

/// One case of a claim: whether it holds there, and its numbers.
type Check = (bool, String);

pub(super) fn table(results: &Results) -> Table {
    let study = |name: &str| Study::of(results, name);
    let grid = study("grid");
    let sizes =
        [no_gain(&study("actions"), TABLEAU, "actions", "25"), no_gain(&study("hidden"), NETWORK, "hidden", "12")]
            .concat();
    let claims = [
        ("network + tcfail is the best pair on every data set", on_each(&grid, best_pair)),
        ("tableau is at its best with timerank", on_each(&grid, tableau_with_timerank)),
        ("failcount suits neither agent", on_each(&grid, failcount)),
        (
            "after about 60 cycles RETECS matches or beats the baselines on Paint Control, and later on IOF/ROL",
            catches_up(&grid),
        ),
        (
            "a longer history does not help",
            BEST_PAIRS.iter().flat_map(|agent| no_gain(&study("history"), agent, "history", "4")).collect(),
        ),
        ("more actions or nodes do not help", sizes),
        ("a smaller budget costs less than proportionally", less_than_proportional(&study("budget"))),
    ];
    let caption = "NAPFD over failing cycles; synthetic data counts for nothing. Claims 1 to 3 and 7 compare \
        means; failcount suits an agent if it is its best reward. \
        Claim 4 fails where a baseline is significantly ahead, and 5 and 6 where a larger value is \
        significantly better than the paper's \
        (paired t-test that allows for seeds and neighbouring cycles, Holm-corrected, at 5%).";
    let mut table = Table::new("claims", "The paper's claims", caption, ["No.", "Claim", "Verdict", "Numbers"]);
    for (number, (claim, checks)) in (1..).zip(claims) {
        let verdict = match (checks.iter().any(|check| check.0), checks.iter().any(|check| !check.0)) {
            (false, false) => "not tested",
            (true, false) => "holds",
            (true, true) if number != 1 => "holds in part",
            _ => "does not hold",
        };
        let numbers: Vec<String> = checks
            .into_iter()
            .map(|(holds, numbers)| format!("{numbers} ({})", if holds { "yes" } else { "no" }))
            .collect();
        let numbers = if numbers.is_empty() { "no real data set was at hand".to_owned() } else { numbers.join("; ") };
        table.push([&number.to_string(), claim, verdict, &numbers].map(Entry::text));
    }
    table
}

/// A mean by its agent's label.
type Means<'a> = &'a dyn Fn(&str) -> Option<f64>;

fn on_each(grid: &Study, check: fn(Means) -> Option<Check>) -> Vec<Check> {
    let on = |dataset: usize, name: &str| {
        check(&|label| grid.get(dataset, label)?.mean(Metric::Napfd))
            .map(|(holds, numbers)| (holds, format!("{name}: {numbers}")))
    };
    grid.real_datasets().into_iter().filter_map(|(dataset, info)| on(dataset, &info.name)).collect()
}

/// The best of `agents` with any reward, but for `except`.
fn best_other(mean: Means, agents: &[&str], except: &str) -> Option<(String, f64)> {
    let labels = agents
        .iter()
        .flat_map(|agent| REWARDS.map(|reward| format!("{agent} + {reward}")))
        .filter(|label| label != except);
    labels
        .map(|label| Some((label.clone(), mean(&label)?)))
        .collect::<Option<Vec<_>>>()?
        .into_iter()
        .max_by(|a, b| a.1.total_cmp(&b.1))
}

fn leads(mean: Means, label: &str, agents: &[&str]) -> Option<Check> {
    let (own, (rival, theirs)) = (mean(label)?, best_other(mean, agents, label)?);
    Some((own > theirs, format!("{label} {own:.3} against {theirs:.3} for {rival}")))
}

fn best_pair(mean: Means) -> Option<Check> {
    leads(mean, NETWORK, &LEARNERS)
}

fn tableau_with_timerank(mean: Means) -> Option<Check> {
    leads(mean, TABLEAU, &["tableau"])
}

fn failcount(mean: Means) -> Option<Check> {
    let [network, tableau] = LEARNERS.map(|agent| leads(mean, &format!("{agent} + failcount"), &[agent]));
    let (network, tableau) = (network?, tableau?);
    Some((!network.0 && !tableau.0, format!("{}, {}, random {:.3}", network.1, tableau.1, mean(RANDOM)?)))
}

/// The rival that is furthest ahead of `base`, and whether none is significantly ahead.
fn none_ahead(base: &CellResult, rivals: &[(String, &CellResult)], from: u32) -> Option<Check> {
    let comparisons: Vec<_> =
        rivals.iter().map(|(_, rival)| rival.compare(base, Metric::Napfd, from)).collect::<Option<_>>()?;
    let corrected = stats::holm(&comparisons.iter().map(|comparison| comparison.p_value).collect::<Vec<_>>());
    let ahead = |index: usize| {
        (comparisons[index].difference.mean > 0.0 && corrected[index] < SIGNIFICANT, comparisons[index].difference.mean)
    };
    let first = (0..rivals.len()).max_by(|&a, &b| ahead(a).partial_cmp(&ahead(b)).expect("means are numbers"))?;
    let difference = Entry::estimate(Some(comparisons[first].difference), 3);
    Some((
        !ahead(first).0,
        format!("{} differs by {difference}, p {}", rivals[first].0, Entry::Chance(corrected[first])),
    ))
}

fn catches_up(grid: &Study) -> Vec<Check> {
    // The paper names no cycle for IOF/ROL; its last third stands for "later".
    let starts = [("paintcontrol", 60), ("iofrol", 213)];
    let check = |(name, from): (&str, u32)| {
        let (dataset, _) = grid.real_datasets().into_iter().find(|(_, info)| info.name == name)?;
        let baselines: Vec<_> = BASELINES
            .iter()
            .map(|agent| Some((agent.to_string(), grid.get(dataset, agent)?)))
            .collect::<Option<_>>()?;
        let (holds, numbers) = none_ahead(grid.get(dataset, NETWORK)?, &baselines, from)?;
        Some((
            holds,
            format!("{name} after cycle {from}: the best baseline, {}", numbers.replacen(" differs", ", differs", 1)),
        ))
    };
    starts.into_iter().filter_map(check).collect()
}

fn no_gain(study: &Study, agent: &str, param: &str, papers: &str) -> Vec<Check> {
    let check = |dataset: usize, name: &str| {
        let cells = study.swept(dataset, agent, param);
        let base = cells.iter().position(|(value, _)| value == papers)?;
        let (holds, numbers) = none_ahead(cells[base].1, &cells[base + 1..], 0)?;
        Some((holds, format!("{name}, {agent}: against {param} {papers}, {numbers}")))
    };
    study.real_datasets().into_iter().filter_map(|(dataset, info)| check(dataset, &info.name)).collect()
}

fn less_than_proportional(study: &Study) -> Vec<Check> {
    let check = |dataset: usize, name: &str, agent: &str| {
        let point = |result: &CellResult| Some((result.cell.settings.budget.number(), result.mean(Metric::Napfd)?));
        let points: Vec<(f64, f64)> =
            study.swept(dataset, agent, "budget").iter().map(|(_, result)| point(result)).collect::<Option<_>>()?;
        let ((most, best), smaller) = points.split_last()?;
        let (least, kept) = smaller.first()?;
        let holds = smaller.iter().all(|(budget, napfd)| napfd / best > budget / most);
        Some((
            holds,
            format!(
                "{name}, {agent}: budget {least} has {:.0}% of the time of {most} and {:.0}% of its NAPFD",
                100.0 * least / most,
                100.0 * kept / best
            ),
        ))
    };
    study
        .real_datasets()
        .into_iter()
        .flat_map(|(dataset, info)| BEST_PAIRS.iter().filter_map(move |agent| check(dataset, &info.name, agent)))
        .collect()
}
