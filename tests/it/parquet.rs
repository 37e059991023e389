//! Histories in Parquet.

use polars::prelude::*;
use retecs::history::{Source, Unit};

use crate::histories::{CLEAN, content, load};
use crate::support::*;

#[test]
fn parquet_gives_the_same_result() {
    let sandbox = Sandbox::new();
    let mut frame = df! {
        "Cycle" => [1_i16, 1, 2, 2, 2],
        "test" => ["café", "b", "café", "007", "7"],
        "duration" => [Some(0.5_f32), Some(1234.5), None, Some(0.0), Some(2.0)],
        "verdict" => ["0", "1", "flaky", "ok", "error"],
    }
    .unwrap();
    ParquetWriter::new(std::fs::File::create(sandbox.path("h.parquet")).unwrap())
        .finish(&mut frame)
        .unwrap();
    let bytes = std::fs::read(sandbox.path("h.parquet")).unwrap();
    assert_eq!(load(&bytes), load(CLEAN));
    assert!(
        load(&bytes[..bytes.len() - 20])
            .unwrap_err()
            .contains("cannot read this Parquet file")
    );
}

#[test]
fn parquet_values_keep_their_types() {
    let sandbox = Sandbox::new();
    let milliseconds = Series::new("duration".into(), [1234_i64, 90_000]);
    let mut frame = df! {
        "cycle" => [u64::MAX, 7],
        "test" => [12_i32, 12],
        "verdict" => [true, false],
        "churn" => [Some(0.1_f32), None],
        "LastResults" => [Series::new("".into(), [0_i8]), Series::new("".into(), [1_i8, 0])],
    }
    .unwrap();
    let duration = milliseconds
        .cast(&DataType::Duration(TimeUnit::Milliseconds))
        .unwrap();
    frame.with_column(duration.into()).unwrap();
    let path = sandbox.path("h.parquet");
    ParquetWriter::new(std::fs::File::create(&path).unwrap())
        .finish(&mut frame)
        .unwrap();

    let source = Source {
        features: vec!["churn".into()],
        unit: Unit::Hours,
        ..Source::new(path)
    };
    let history = source.load().unwrap().history;
    let expected = load(format!(
        "cycle,test,duration,verdict\n7,12,90,0\n{},12,1.234,1\n",
        u64::MAX
    ));
    assert_eq!(Ok(content(&history)), expected);
    assert!(history.features().row(0)[0].is_nan());
    assert_eq!(history.features().row(1), [0.1]);
    sandbox
        .run("order --history h.parquet --agent sort --format json")
        .ok()
        .says(&["failed 2 of 4 runs"]);
}

#[test]
fn dates_uuids_half_floats_and_intervals_are_read() {
    let first_row = |name: &str| {
        let path = project(&format!("tests/fixtures/parquet/{name}.parquet"));
        let (cycle, _, duration, _) = content(&Source::new(path).load().unwrap().history).remove(0);
        (cycle, duration.unwrap())
    };
    assert_eq!(
        first_row("date-and-float16"),
        ("2024-01-01".to_owned(), 1.5)
    );
    let uuid = "c8000000-0000-0000-0000-0000000000ff".to_owned();
    assert_eq!(first_row("uuid-and-interval"), (uuid, 86_401.5));
}

#[test]
fn a_small_file_cannot_ask_for_a_vast_text() {
    let path = project("tests/fixtures/parquet/vast.parquet");
    let error = Source::new(path).load().unwrap_err().with_causes();
    assert!(error.contains("limit of 16 MiB"), "{error}");
}
