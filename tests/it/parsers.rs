//! Seeded properties of each parser: what is written is read back, and no damaged input panics.

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use retecs::Word;
use retecs::ci::{Format, junit::parse, parse_changed, read_list};
use retecs::history::Verdict;
use retecs::replay::{Budget, Rng};

use crate::histories::load;
use crate::support::*;
use crate::sweep_files;

fn name(rng: &mut Rng) -> String {
    let pieces = [
        "a", "7", ",", ";", "\"", "\n", " ", "é", "試", "<", "&", "'", "\\", "::", "[", "#",
    ];
    format!(
        "n{}n",
        (0..rng.random_range(0..8))
            .map(|_| *pieces.choose(rng).unwrap())
            .collect::<String>()
    )
}

/// `text` with a few bytes replaced, repeated or cut.
fn damaged(text: &str, rng: &mut Rng) -> Vec<u8> {
    let mut bytes = text.as_bytes().to_vec();
    for _ in 0..rng.random_range(1..5) {
        let at = rng.random_range(0..=bytes.len());
        let span = at..bytes.len().min(at + rng.random_range(0..6));
        let new = match rng.random_range(0..3) {
            0 => Vec::new(),
            1 => bytes[span.clone()].repeat(3),
            _ => vec![*b"\"',;:.-[]{}<>&*/\n\r\0\xff e9".choose(rng).unwrap()],
        };
        bytes.splice(span, new);
    }
    bytes
}

#[test]
fn histories_round_trip_in_any_dialect() {
    let mut rng = Rng::seed_from_u64(1);
    for _ in 0..200 {
        let (delimiter, mark) = *[(b',', "."), (b';', ","), (b'\t', "."), (b',', ",")]
            .choose(&mut rng)
            .unwrap();
        let row = |cycle: usize| {
            (
                cycle.to_string(),
                name(&mut rng),
                Some(f64::from(rng.random_range(0..800_000)) / 4.0),
                *[Verdict::Pass, Verdict::Fail, Verdict::Flaky]
                    .choose(&mut rng)
                    .unwrap(),
            )
        };
        let rows: Vec<_> = (0..6).map(row).collect();
        let mut writer = csv::WriterBuilder::new()
            .delimiter(delimiter)
            .from_writer(Vec::new());
        writer
            .write_record(["verdict", "duration", "cycle", "test"])
            .unwrap();
        for (cycle, test, duration, verdict) in &rows {
            writer
                .write_record([
                    verdict.word(),
                    &duration.unwrap().to_string().replace('.', mark),
                    cycle,
                    test,
                ])
                .unwrap();
        }
        assert_eq!(load(writer.into_inner().unwrap()).unwrap(), rows);
    }
}

#[test]
fn a_damaged_history_is_read_or_refused_by_name() {
    let text = "Id;Name;Duration;LastRun;LastResults;Verdict;Cycle\n\
        1;a;1,002.5;2016-01-02 00:00:02;[0, 1];1;1\n\
        2;\"b\";0:01:02;1/2/16 3:04 PM;[];False;2\n";
    let mut rng = Rng::seed_from_u64(2);
    for _ in 0..1500 {
        match load(damaged(text, &mut rng)) {
            Ok(rows) => {
                assert!(rows.iter().all(|row| {
                    row.2
                        .is_none_or(|duration| duration >= 0.0 && duration.is_finite())
                }))
            }
            Err(message) => assert!(message.contains("h.csv"), "{message}"),
        }
    }
}

#[test]
fn reports_round_trip_and_no_part_of_one_passes_for_whole() {
    let mut rng = Rng::seed_from_u64(3);
    for _ in 0..200 {
        let cases: Vec<(String, f64, bool)> = (0..4)
            .map(|_| {
                (
                    name(&mut rng),
                    f64::from(rng.random_range(0..99_999)) / 1000.0,
                    rng.random(),
                )
            })
            .collect();
        let xml = junit(
            &cases
                .iter()
                .map(|case| (case.0.as_str(), case.1, case.2))
                .collect::<Vec<_>>(),
        );
        let read = parse(xml.as_bytes()).unwrap().into_iter().map(|case| {
            (
                case.name,
                case.duration.unwrap(),
                case.verdict == Verdict::Fail,
            )
        });
        assert_eq!(read.collect::<Vec<_>>(), cases);
        assert!(parse(&xml.as_bytes()[..rng.random_range(0..xml.len() - 1)]).is_err());
        for _ in 0..20 {
            assert!(
                parse(&damaged(&xml, &mut rng))
                    .iter()
                    .flatten()
                    .all(|case| !case.name.is_empty())
            );
        }
    }
}

#[test]
fn a_damaged_sweep_file_is_read_or_refused_by_name() {
    let mut rng = Rng::seed_from_u64(4);
    for _ in 0..2000 {
        match sweep_files::parse(
            &String::from_utf8_lossy(&damaged(sweep_files::SWEEP, &mut rng)),
            &[],
        ) {
            Ok(sweep) => assert!(!sweep.agents.is_empty() && !sweep.datasets.is_empty()),
            Err(message) => assert!(message.starts_with("s.yaml"), "{message}"),
        }
    }
}

#[test]
fn budgets_read_in_any_spelling_and_are_always_in_range() {
    let mut rng = Rng::seed_from_u64(5);
    for _ in 0..2000 {
        let count = rng.random_range(1..=100_u32);
        let (share, seconds) = (
            Budget::Share(f64::from(count) / 100.0),
            Budget::Seconds(f64::from(count * 60)),
        );
        let spellings = [
            (format!("{count} %"), share),
            (share.to_string().replace('.', ","), share),
            (format!("{count}M"), seconds),
            (format!("{}s", count * 60), seconds),
        ];
        for (text, expected) in spellings {
            assert_eq!(text.parse::<Budget>().unwrap(), expected);
            match String::from_utf8_lossy(&damaged(&text, &mut rng)).parse() {
                Ok(Budget::Share(share)) => assert!(share > 0.0 && share <= 1.0),
                Ok(Budget::Seconds(seconds)) => assert!(seconds > 0.0 && seconds.is_finite()),
                Err(error) => assert!(error.to_string().contains("a budget is")),
            }
        }
    }
}

#[test]
fn damaged_lists_of_tests_and_paths_give_no_empty_name() {
    let text = "t/a.py::C::t[x]\ncrate::bin tests::a\n  Test #1: é x\nTotal Tests: 1\nTestA\nok p \
        1s\na.B#c\n\"caf\\303\\251\\t\"\n";
    let mut rng = Rng::seed_from_u64(6);
    for _ in 0..500 {
        let list = String::from_utf8_lossy(&damaged(text, &mut rng)).into_owned();
        for format in Format::ALL {
            let tests = read_list(format.runner(), &list, "list".as_ref()).unwrap_or_default();
            assert!(tests.iter().all(|test| !test.id.is_empty()));
        }
        assert!(
            parse_changed(&list)
                .paths()
                .iter()
                .all(|path| !path.contains('\\'))
        );
    }
}
