//! The settings of a sweep file: every combination of its protocols, budgets and so on.

use std::fmt::Display;
use std::hash::Hash;

use itertools::{Itertools, iproduct};

use super::limits::combinations;
use super::score::read_scorings;
use super::yaml::Mapping;
use crate::error::Result;
use crate::replay::{Budget, Flaky, Protocol, Repeats, Reveal, Settings};
use crate::word::Word;

pub(super) fn read_settings(root: &Mapping) -> Result<Vec<Settings>> {
    let protocols = list_or(
        root,
        "protocol",
        Protocol::from_word,
        &[Protocol::default()],
    )?;
    let feedbacks = list_or(root, "feedback", Reveal::from_word, &[Reveal::default()])?;
    let repeats = list_or(root, "repeats", Repeats::from_word, &[Repeats::default()])?;
    let flakies = list_or(root, "flaky", Flaky::from_word, &[Flaky::default()])?;
    let budgets = list_or(root, "budget", str::parse::<Budget>, &[Budget::default()])?;
    let scorings = read_scorings(root)?;

    if protocols == [Protocol::Paper] {
        let as_under_paper = [
            ("feedback", feedbacks == [Reveal::All]),
            ("repeats", repeats == [Repeats::Any]),
        ];
        for (key, agrees) in as_under_paper {
            if let Some(part) = root.get(key)
                && !agrees
            {
                return Err(part.error(
                    "this has no effect under `protocol: paper`, where every row is a candidate \
                     and every verdict is known",
                ));
            }
        }
    }
    let lengths = [
        protocols.len(),
        feedbacks.len(),
        repeats.len(),
        flakies.len(),
        budgets.len(),
        scorings.len(),
    ];
    combinations(lengths).map_err(|problem| root.error(problem))?;

    let all = iproduct!(protocols, feedbacks, repeats, flakies, budgets, scorings).map(
        |(protocol, feedback, repeats, flaky, budget, score)| Settings {
            protocol,
            feedback,
            repeats,
            flaky,
            budget,
            score,
        },
    );
    Ok(all.map(Settings::normalised).unique().collect())
}

/// The values under `key`, or `default` if it is absent.
pub(super) fn list_or<T: Clone + Eq + Hash, E: Display>(
    root: &Mapping,
    key: &str,
    parse: impl Fn(&str) -> Result<T, E>,
    default: &[T],
) -> Result<Vec<T>> {
    let values = root.list(key, |text| {
        parse(text).map_err(|problem| format!("{key}: {problem}"))
    })?;
    Ok(if values.is_empty() {
        default.to_vec()
    } else {
        values
    })
}
