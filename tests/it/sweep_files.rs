use retecs::agents::Registry;
use retecs::history::Catalog;
use retecs::sweep::Sweep;

use crate::histories::utf16;
use crate::support::*;

pub fn parse(text: &str, overrides: &[&str]) -> Result<Sweep, String> {
    let overrides: Vec<String> = overrides.iter().map(|text| text.to_string()).collect();
    Sweep::parse(
        text,
        "s.yaml".as_ref(),
        &overrides,
        &Registry::default(),
        &Catalog::new("", true),
    )
    .map_err(|error| error.with_causes())
}

pub const SWEEP: &str = "\
datasets: [paintcontrol, iofrol]
budget: [0.25, 50%]
agents:
  - sort
  - type: [tableau, network, weight]
    reward: [failcount, tcfail]
  - {type: network, reward: tcfail, history: [2, 4, 8]}
";

#[test]
fn lists_multiply_within_their_block_and_equal_runs_count_once() {
    let sweep = parse(SWEEP, &[]).unwrap();
    assert_eq!(
        (
            sweep.datasets.len(),
            sweep.settings.len(),
            sweep.agents.len(),
            sweep.seeds
        ),
        (2, 2, 8, 30)
    );
    let sweep = parse(
        SWEEP,
        &[
            "protocol=[paper, strict]",
            "feedback=[scheduled, all]",
            "budget=[0.5, 50%]",
        ],
    )
    .unwrap();
    assert_eq!(sweep.settings.len(), 3);
    assert_eq!(
        parse(
            SWEEP,
            &["agents={type: network, head: [classifier, regression], noise: [0.1, 0.2]}"]
        )
        .unwrap()
        .agents
        .len(),
        3
    );
}

#[test]
fn set_reaches_into_lists_and_blocks() {
    let sweep = parse(
        SWEEP,
        &["seeds=3", "agents.0.history=9", "agents[2].hidden=12x12"],
    )
    .unwrap();
    assert_eq!(
        (
            sweep.seeds,
            sweep.agents[0].params.get("history"),
            sweep.agents.last().unwrap().params.get("hidden")
        ),
        (3, Some("9"), Some("12x12"))
    );
    assert!(
        parse(SWEEP, &["seeds=many"])
            .unwrap_err()
            .starts_with("--set seeds=many: `seeds` must be a whole number")
    );
    assert!(
        parse(SWEEP, &["budget=0,1"])
            .unwrap_err()
            .contains("a comma is ambiguous")
    );
    assert!(
        parse(SWEEP, &["agents.7.history=2"])
            .unwrap_err()
            .contains("a list of 3")
    );
}

#[test]
fn a_fault_is_named_with_its_line() {
    let cases = [
        (
            "budget:",
            "budgt:",
            "line 2: unknown key `budgt`; the nearest is `budget`",
        ),
        (
            "- sort",
            "- sortt",
            "line 4: unknown agent `sortt`; the nearest is `sort`",
        ),
        (
            "iofrol",
            "iofroll",
            "line 1: unknown data set `iofroll`; the nearest is `iofrol`",
        ),
        ("iofrol", "none.csv", "line 1: cannot read none.csv"),
        ("failcount", "failcont", "line 6: unknown reward `failcont`"),
        (
            "history:",
            "histroy:",
            "line 7: unknown key `histroy`; the nearest is `history`",
        ),
        (
            "8]",
            "65]",
            "line 7: `history` must be a whole number from 1 to 64; got `65`",
        ),
        ("0.25", "25", "line 2: budget: a budget is a share above 0"),
        ("[0.25, 50%]", "[]", "line 2: `budget` is an empty list"),
        (
            "- sort",
            "- {type: sort, reward: tcfail}",
            "line 4: unknown key `reward`",
        ),
        ("- sort", "- external", "line 4: `external` needs `path`"),
        (
            "- sort",
            "- {type: network, hidden: 100000}",
            "line 4: `hidden` must be up to 4 layers",
        ),
        (
            "agents:",
            "seeds: 1\nseeds: 2\nagents:",
            "`seeds` stands twice",
        ),
        (
            "agents:",
            "protocol: paper\nrepeats: last\nagents:",
            "line 4: this has no effect",
        ),
        ("  - sort", "\t- sort", "spaces, not tabs"),
    ];
    for (old, new, message) in cases {
        let error = parse(&SWEEP.replacen(old, new, 1), &[]).unwrap_err();
        assert!(
            error.starts_with("s.yaml") && error.contains(message),
            "{error}"
        );
    }
}

#[test]
fn a_file_as_windows_saves_it_gives_the_same_runs() {
    let sandbox = Sandbox::new();
    let clean = "datasets: paintcontrol-synthetic\nbudget: 0.25\nagents: [sort]\n";
    let runs = |bytes: &[u8]| {
        sandbox.write("s.yaml", bytes);
        sandbox.run("run s.yaml --dry-run").ok().stdout
    };
    let typed = "\u{feff}Datasets: PaintControl-Synthetic\r\n\r\nBUDGET: 0,25\r\nAgents: Sort\r\n";
    assert_eq!(runs(clean.as_bytes()), runs(typed.as_bytes()));
    assert_eq!(runs(clean.as_bytes()), runs(&utf16(clean)));
    assert!(!sandbox.path("retecs-out").exists());
}

#[test]
fn the_projects_own_sweep_files_are_valid_and_the_schema_is_current() {
    let files = ["configs", "experiments"]
        .into_iter()
        .flat_map(|folder| walkdir::WalkDir::new(project(folder)))
        .map(Result::unwrap);
    let sweeps: Vec<_> = files
        .filter(|entry| {
            entry
                .path()
                .extension()
                .is_some_and(|ending| ending == "yaml")
        })
        .collect();
    assert!(sweeps.len() > 10);
    for entry in sweeps {
        Sweep::read(
            entry.path(),
            &[],
            &Registry::default(),
            &Catalog::new("", true),
        )
        .unwrap();
    }
    let committed = std::fs::read_to_string(project("configs/sweep.schema.json")).unwrap();
    assert!(
        Sandbox::new().run("schema").ok().stdout == committed,
        "run `retecs schema > configs/sweep.schema.json`"
    );
}
