//! The key `score` of a sweep file.

use itertools::Itertools;

use super::yaml::{Mapping, Part};
use crate::agents::Param;
use crate::error::Result;
use crate::replay::{Failures, Scoring};
use crate::word::Word;

const KEYS: [&str; 5] = ["from", "to", "min_tests", "failures", "without"];
pub(super) const WITHOUT: [&str; 2] = [FLAKY, ALWAYS_FAILING];
const FLAKY: &str = "flaky";
const ALWAYS_FAILING: &str = "always_failing";

pub(super) fn read_scorings(root: &Mapping) -> Result<Vec<Scoring>> {
    match root.get("score") {
        Some(part) => part.items()?.iter().map(read_scoring).try_collect(),
        None => Ok(vec![Scoring::default()]),
    }
}

fn read_scoring(part: &Part) -> Result<Scoring> {
    if part
        .text()
        .is_ok_and(|text| text.eq_ignore_ascii_case("all"))
    {
        return Ok(Scoring::default());
    }
    let block = Mapping::of(part)?.only(&KEYS)?;
    let mut scoring = Scoring::default();
    if let Some(part) = block.get("from") {
        scoring.from = Some(part.read(str::parse)?);
    }
    if let Some(part) = block.get("to") {
        scoring.to = Some(part.read(str::parse)?);
    }
    if let Some(part) = block.get("min_tests") {
        let param = Param::whole("min_tests", 0, 0..=u32::MAX.into(), "");
        let number = part.read(|text| param.check(text))?;
        scoring.min_tests = number.parse().expect("it was checked to be in range");
    }
    if let Some(part) = block.get("failures") {
        scoring.failures = part.read(Failures::from_word)?;
    }
    let param = Param::word("without", &WITHOUT, "");
    let without = block.list("without", |text| {
        param.check(&text.replace(['-', ' '], "_"))
    })?;
    scoring.without_flaky = without.iter().any(|word| word == FLAKY);
    scoring.without_always_failing = without.iter().any(|word| word == ALWAYS_FAILING);
    Ok(scoring)
}
