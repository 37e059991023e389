//! The time that a group of tests pays once. Reports count it as part of the group's first test.

use itertools::Itertools;

use super::model::CostModel;
use super::recent::median;
use crate::history::TestId;

/// A smaller difference between two times is noise.
const MIN_SET_UP: f64 = 0.01;

/// What a group's set-up takes. Members are named by their index in the group.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct SetUp {
    /// Its time.
    pub seconds: f64,
    /// The members whose estimate holds it, since they have only run first.
    pub part_of: Vec<(usize, f64)>,
    /// Set where it is a guess: this member's extra time may also be its own. If it runs whenever
    /// the group does, the total is right either way.
    pub opener: Option<usize>,
}

impl CostModel {
    /// The set-up of the group of `members`: how much longer a test takes when it comes first.
    pub fn set_up(&self, members: impl IntoIterator<Item = TestId>) -> SetUp {
        let mut differences = Vec::new();
        let mut case_times = Vec::new();
        let mut only_first = Vec::new();
        for (member, test) in members.into_iter().enumerate() {
            match self.times_by_place(test) {
                (Some(alone), first) => {
                    case_times.push(alone / self.cases(test));
                    differences.extend(first.map(|first| first - alone));
                }
                (None, Some(first)) => only_first.push((member, test, first)),
                (None, None) => {}
            }
        }
        let mut opener = None;
        let seconds = median(differences).or_else(|| {
            let &(member, test, first) = only_first.first()?;
            opener = Some(member);
            Some(first - median(case_times)? * self.cases(test))
        });
        let Some(seconds) = seconds.filter(|&seconds| seconds >= MIN_SET_UP) else {
            return SetUp::default();
        };
        let shares = only_first
            .into_iter()
            .map(|(member, _, first)| (member, seconds.min(first)));
        SetUp {
            seconds,
            part_of: shares.collect_vec(),
            opener,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::super::model::Timing;
    use super::*;

    fn run(model: &mut CostModel, tests: &[(TestId, f64)]) {
        for (place, &(test, seconds)) in tests.iter().enumerate() {
            let timing = Timing {
                opened_group: place == 0,
                ..Timing::of(seconds)
            };
            model.record(test, timing, Some(false));
        }
    }

    #[test]
    fn it_is_a_guess_until_another_test_has_come_first() {
        let mut model = CostModel::default();
        run(&mut model, &[(0, 9.0), (1, 1.0), (2, 1.0)]);
        let guess = model.set_up(0..3);
        assert_eq!((guess.seconds, guess.opener), (8.0, Some(0)));

        run(&mut model, &[(2, 4.0)]);
        let measured = SetUp {
            seconds: 3.0,
            part_of: vec![(0, 3.0)],
            opener: None,
        };
        assert_eq!(model.set_up(0..3), measured);
    }

    #[test]
    fn a_lone_test_or_a_quick_first_one_shows_no_set_up() {
        let mut model = CostModel::default();
        run(&mut model, &[(0, 1.0), (1, 2.0)]);
        assert_eq!(model.set_up(0..2), SetUp::default());
        assert_eq!(model.set_up([0]), SetUp::default());
    }
}
