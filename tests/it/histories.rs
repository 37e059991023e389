use std::io::Write;

use retecs::Word;
use retecs::history::{Counts, Form, History, Preset, Row, Source, Unit, Verdict};

use crate::support::*;

pub const CLEAN: &str = "cycle,test,duration,verdict\n1,café,0.5,pass\n1,b,1234.5,fail\n\
    2,café,,flaky\n2,007,0,pass\n2,7,2,fail\n";

type Content = Vec<(String, String, Option<f64>, Verdict)>;

pub fn content(history: &History) -> Content {
    let mut content = Vec::new();
    for cycle in history.cycles() {
        for Row {
            test,
            duration,
            verdict,
        } in history.rows(cycle)
        {
            content.push((
                cycle.id.clone(),
                history.names()[test as usize].clone(),
                duration,
                verdict,
            ));
        }
    }
    content
}

pub fn load(bytes: impl AsRef<[u8]>) -> Result<Content, String> {
    let sandbox = Sandbox::new();
    Source::new(sandbox.write("h.csv", bytes))
        .load()
        .map(|dataset| content(&dataset.history))
        .map_err(|error| error.with_causes())
}

pub fn utf16(text: &str) -> Vec<u8> {
    "\u{feff}"
        .encode_utf16()
        .chain(text.encode_utf16())
        .flat_map(u16::to_le_bytes)
        .collect()
}

#[test]
fn the_clean_file_reads_as_written() {
    let expected = [
        ("1", "café", Some(0.5), Verdict::Pass),
        ("1", "b", Some(1234.5), Verdict::Fail),
        ("2", "café", None, Verdict::Flaky),
        ("2", "007", Some(0.0), Verdict::Pass),
        ("2", "7", Some(2.0), Verdict::Fail),
    ];
    assert_eq!(
        load(CLEAN).unwrap(),
        expected.map(|(cycle, test, duration, verdict)| (
            cycle.to_owned(),
            test.to_owned(),
            duration,
            verdict
        ))
    );
}

#[test]
fn files_as_people_save_them_give_the_clean_result() {
    let mut gzip = flate2::write::GzEncoder::new(Vec::new(), Default::default());
    gzip.write_all(CLEAN.as_bytes()).unwrap();
    let semicolons = CLEAN.replace(',', ";");
    let texts = [
        format!("\u{feff}{CLEAN}"),
        CLEAN.replace('\n', "\r\n"),
        CLEAN.replace('\n', "\r"),
        CLEAN.trim_end().to_owned(),
        CLEAN.replace(',', "\t"),
        format!("sep=;\n{}", semicolons.replace('.', ",")),
        semicolons
            .replace("0.5", "0,5")
            .replace("1234.5", "1.234,5"),
        semicolons.replace("1234.5", "1,234.5"),
        CLEAN.replace("1234.5", "\"1 234.5\""),
        CLEAN
            .replace("1234.5", "0:20:34.5")
            .replace("0.5,", "500ms,"),
        CLEAN.replace(',', " , "),
        CLEAN.replace(",b,", ", \"b\" ,"),
        CLEAN
            .replace("verdict", "verdict,report")
            .replace(",b,", ", b ,"),
        CLEAN
            .replace("duration", "Duration (ms)")
            .replace("0.5", "500")
            .replace("1234.5", "1234500")
            .replace(",2,f", ",2000,f"),
        CLEAN.replace(
            "cycle,test,duration,verdict",
            " BuildId ,NAME,Duration,Status",
        ),
        CLEAN
            .replace("pass", "PASSED")
            .replace("fail", "True")
            .replace(",,", ",N/A,"),
        format!("Nightly results, March\n\n,,,\n{CLEAN}"),
        CLEAN.replace("\n2,", "\n\n,,,\n \n2,") + "\n\n",
        CLEAN.replace(
            "\n2,007",
            "\ncycle,test,duration,verdict\n2,gone,1,skipped\n2.0,007",
        ),
        CLEAN.replace("1,b,1234.5,fail\n", "") + "1,b,1234.5,fail\n",
    ];
    let encoded = [
        utf16(CLEAN),
        encoding_rs::WINDOWS_1252.encode(CLEAN).0.into_owned(),
        gzip.finish().unwrap(),
        zstd::encode_all(CLEAN.as_bytes(), 0).unwrap(),
    ];
    for bytes in texts.into_iter().map(String::into_bytes).chain(encoded) {
        assert_eq!(
            load(&bytes),
            load(CLEAN),
            "{}",
            String::from_utf8_lossy(&bytes)
        );
    }
}

#[test]
fn a_bad_or_ambiguous_row_is_refused_with_its_line() {
    let cases = [
        (
            "1,a,1,pass\r\n\r\n1,b,1,maybe\r\n",
            "line 4: `maybe` is no verdict",
        ),
        (
            "1,\"two\nlines\",1,pass\n1,b,soon,pass\n",
            "line 4: `soon` is no duration",
        ),
        ("1,a,-1,pass\n", "line 2: the duration `-1` is not between"),
        ("1,a,0,5,pass\n", "line 2: 5 cells where the header has 4"),
        ("1,a,1\n", "line 2: the verdict is empty"),
        ("1,,1,pass\n", "line 2: the test's name is empty"),
        (
            "1,a,1,pass\n1,\"b,1,pass\n1,c,1,pass\n",
            "line 3: a quote is opened and never closed",
        ),
        (
            "1,a,12,pass\n1,b,\"1,234\",pass\n",
            "line 3: `1,234` is ambiguous",
        ),
        ("1,a,1,skipped\n", "no row holds a test that ran"),
    ];
    for (rows, message) in cases {
        let error = load(format!("cycle,test,duration,verdict\n{rows}")).unwrap_err();
        assert!(
            error.contains("h.csv") && error.contains(message),
            "{error}"
        );
    }
    assert!(
        load("cycle,thing,verdict\n1,a,0\n")
            .unwrap_err()
            .contains("line 1: no `test` column")
    );
    assert!(
        load("cycle;test;duration;verdict\n1;a;1.200;0\n1;b;950;0\n")
            .unwrap_err()
            .contains("line 2: `1.200` is ambiguous")
    );
    assert!(
        load("cycle,test,Test,verdict\n1,a,b,0\n")
            .unwrap_err()
            .contains("two columns")
    );
}

#[test]
fn whole_cycle_numbers_sort_by_value_and_other_ids_by_appearance() {
    let cycles = |ids: [&str; 3]| {
        load(format!(
            "cycle,test,verdict\n{}",
            ids.map(|id| format!("{id},a,0\n")).concat()
        ))
        .unwrap()
        .into_iter()
        .map(|row| row.0)
        .collect::<Vec<_>>()
    };
    assert_eq!(cycles(["100", "9", "20"]), ["9", "20", "100"]);
    assert_eq!(
        cycles(["\"1,001\"", "\"1,000\"", "999"]),
        ["999", "1000", "1001"]
    );
    let sandbox = Sandbox::new();
    sandbox.write("h.csv", "cycle,test,verdict\n3,a,0\n2,a,0\n3-retry,a,0\n");
    sandbox
        .run("order --history h.csv -q")
        .ok()
        .says(&["`3-retry` is no whole number"]);
    assert_eq!(cycles(["100", "9", "abc"]), ["100", "9", "abc"]);
    assert_eq!(
        load("Cycle,BuildId,Name,Verdict\n1,5,a,0\n").unwrap()[0].0,
        "5"
    );
}

#[test]
fn start_times_read_alike_in_any_spelling_and_matter_only_under_paper() {
    let sandbox = Sandbox::new();
    let run = |protocol: &str, [early, late]: [&str; 2]| {
        sandbox.write(
            "h.csv",
            format!("cycle;test;verdict;LastRun\n1;a;1;{early}\n1;b;0;{late}\n"),
        );
        sandbox.write(
            "s.yaml",
            format!("{{datasets: h.csv, protocol: {protocol}, seeds: 1, agents: sort}}"),
        );
        sandbox.run("run s.yaml --out out")
    };
    let spellings = [
        ["2024-01-13 09:00:00", "2024-02-01 08:00:00"],
        ["2024-01-13T09:00:00+02:00", "2024-01-13T08:00:00Z"],
        ["13.01.2024 09:00", "01.02.2024 08:00"],
        ["13/01/2024 09:00", "01/02/2024 08:00"],
        ["1/13/24 9:00 AM", "1/13/24 1:00 PM"],
        ["13 Jan 2024", "February 1, 2024"],
        ["45304,375", "45323,3"],
    ];
    for times in spellings {
        run("paper", times).ok();
        // Only its being older puts `a` ahead of the later row.
        assert_eq!(
            sandbox.table("out/summary.csv")[1]["napfd"],
            "0.75",
            "{times:?}"
        );
    }
    run("paper", ["01/02/2024", "02/01/2024"]).refused(&["line 2", "day or month may come first"]);
    run("strict", ["01/02/2024", "some day"]).ok();
}

#[test]
fn last_results_count_on_a_tests_first_row_whatever_the_order_of_rows() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "h.csv",
        "Name;LastResults;Verdict;Cycle\na;[0, 0, 0, 0];0;2\n\
         a;[True, True, False];0;1\nb;[False];0;1\n",
    );
    sandbox
        .run("order --history h.csv --agent sort --format json")
        .ok()
        .says(&["failed 2 of 5 runs", "failed 0 of 2 runs"]);
}

#[test]
fn inspect_shows_counts_columns_and_oddities() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "h.csv",
        "run,scenario,ms,result,owner\n1,a,0,fail,x\n1,a,1500,pass,x\n2,b,500,pass,y\n",
    );
    sandbox.write("h.changes.csv", "run,path\n1,a.c\n9,b.c\n");
    let shown = [
        "rows 3",
        "failing cycles 1",
        "total duration 2.000 s",
        "test scenario",
        "not used owner",
        "Repeats",
        "Tiny cycles",
        "Few failures",
        "Zero durations",
        "the cycle of 1 row",
    ];
    sandbox
        .run(
            "data inspect h.csv --column cycle=run --column test=scenario \
             --column duration=ms --unit ms",
        )
        .ok()
        .says(&shown);
    sandbox
        .run("data inspect missing.csv")
        .refused(&["cannot read missing.csv"]);
}

#[test]
fn the_generator_is_seeded_shaped_and_read_back_from_either_form() {
    let sandbox = Sandbox::new();
    for (preset, scale, unit) in [
        (Preset::PaintControl, 1.0, Unit::Seconds),
        (Preset::Gsdtsr, 0.01, Unit::Milliseconds),
    ] {
        let history = preset.generate(1, scale);
        assert_eq!(content(&history), content(&preset.generate(1, scale)));
        assert_ne!(content(&history), content(&preset.generate(2, scale)));
        for (form, unit) in [(Form::Simple, Unit::Seconds), (Form::Retecs, unit)] {
            let mut bytes = Vec::new();
            preset.write(&history, form, &mut bytes).unwrap();
            let read = Source {
                unit,
                ..Source::new(sandbox.write("renamed.csv", bytes))
            }
            .load()
            .unwrap();
            assert_eq!(content(&read.history), content(&history));
            assert_eq!(read.name, "renamed-synthetic");
        }
    }
    let catalog = retecs::history::Catalog::new("", true);
    for preset in Preset::ALL {
        let (ours, real) = (
            Counts::of(&preset.dataset().history),
            catalog
                .entry(preset.word().trim_end_matches("-synthetic"))
                .unwrap()
                .counts
                .unwrap(),
        );
        for figure in [
            |c: Counts| c.rows,
            |c: Counts| c.cycles,
            |c: Counts| c.failing_cycles,
            |c: Counts| c.tests,
            |c: Counts| c.failed_rows,
        ] {
            assert_near(figure(ours) as f64 / figure(real) as f64, 1.0, 0.15);
        }
    }
}

#[test]
fn a_large_file_is_parsed_once_and_an_edit_is_never_missed() {
    let sandbox = Sandbox::new();
    let rows = format!("1,{},1,0\n", "t".repeat(1000)).repeat(9000);
    sandbox.write(
        "h.csv",
        format!("cycle,test,duration,verdict\n{rows}2,a,1,0\n"),
    );
    let first = sandbox.run("data inspect h.csv").ok().stdout;
    let entry = std::fs::read_dir(sandbox.path("cache/parsed"))
        .unwrap()
        .next()
        .unwrap()
        .unwrap()
        .path();
    let written = entry.metadata().unwrap().modified().unwrap();
    assert_eq!(sandbox.run("data inspect h.csv").ok().stdout, first);
    assert_eq!(entry.metadata().unwrap().modified().unwrap(), written);
    std::fs::write(&entry, &std::fs::read(&entry).unwrap()[..5000]).unwrap();
    assert_eq!(sandbox.run("data inspect h.csv").ok().stdout, first);
    sandbox.write(
        "h.csv",
        format!("cycle,test,duration,verdict\n{rows}2,a,1,1\n"),
    );
    sandbox
        .run("data inspect h.csv")
        .ok()
        .says(&["failed rows 1 "]);
}

#[test]
fn features_are_read_as_people_write_numbers_and_are_never_an_outcome() {
    let sandbox = Sandbox::new();
    let features = |rows: &str, names: &[&str]| {
        let path = sandbox.write(
            "h.csv",
            format!("cycle;test;duration;verdict;Lines changed;new\n{rows}"),
        );
        let features = names.iter().map(ToString::to_string).collect();
        let loaded = Source {
            features,
            ..Source::new(path)
        }
        .load();
        loaded
            .map(|data| format!("{:?}", data.history.features().values()))
            .map_err(|error| error.with_causes())
    };
    let rows = "2;a;1;0;1.200;TRUE\n1;a;1;0;-0,5;false\n1;b;1;skipped;7;1\n1;c;1;1;N/A;\n";
    assert_eq!(
        features(rows, &["new", "lines_changed"]).unwrap(),
        "[0.0, -0.5, NaN, NaN, 1.0, 1200.0]"
    );
    assert_eq!(features(rows, &[]).unwrap(), "[]");
    let refusals = [
        (
            "1;a;1;0;many;1\n",
            "lines changed",
            "line 2: the feature `lines changed` is `many`",
        ),
        (rows, "owner", "no column `owner`"),
        (rows, "Verdict", "not known before the test runs"),
        (rows, "duration", "not known before the test runs"),
    ];
    for (rows, name, message) in refusals {
        let error = features(rows, &[name]).unwrap_err();
        assert!(error.contains(message), "{error}");
    }
}
