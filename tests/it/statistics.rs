use rand::{RngExt, SeedableRng};
use retecs::replay::Rng;
use retecs::report::stats::{Spread, compare, holm, trend};
use serde_json::Value;

use crate::support::*;

fn numbers(value: &Value) -> Vec<f64> {
    value.as_array().map_or_else(|| vec![value.as_f64().unwrap()], |items| items.iter().flat_map(numbers).collect())
}

#[test]
fn the_routines_give_scipys_values() {
    let scipy: Value = serde_json::from_str(include_str!("../fixtures/scipy-values.json")).unwrap();
    let check = |key: &str, ours: &[f64]| {
        assert_eq!(ours.len(), numbers(&scipy[key]).len(), "{key}");
        ours.iter().zip(numbers(&scipy[key])).for_each(|(ours, theirs)| assert_near(*ours, theirs, 1e-8));
    };
    let pair = |(a, b): (f64, f64)| [a, b];
    let first = numbers(&scipy["first"]);
    let found = compare(&first.iter().copied().zip(numbers(&scipy["second"])).collect::<Vec<_>>(), []).unwrap();
    check("interval", &pair(found.difference.interval.unwrap()));
    check("p_value", &[found.p_value]);
    check("a12", &[found.a12]);

    let seeds = [0, 1].map(|index| numbers(&scipy["seeds"][index]));
    let [a, b] = [0, 1].map(|index| Spread::of_independent(&seeds[index]).unwrap());
    check("seed_interval", &pair(a.interval(mean(&seeds[0]))));
    let both = a.plus([b]);
    check("welch", &[(mean(&seeds[0]) - mean(&seeds[1])) / both.variance.sqrt(), both.degrees as f64]);

    check("holm", &holm(&numbers(&scipy["p_values"])));
    check(
        "wilson",
        &[40.0, 31.0]
            .map(|caught| pair(Spread { variance: 0.0, degrees: 4 }.share_interval(caught / 40.0, 40)))
            .concat(),
    );
    check("trend", &pair(trend(&(0..).map(f64::from).zip(first).collect::<Vec<_>>()).unwrap()));
}

#[test]
fn intervals_cover_the_mean_of_cycles_that_depend_on_their_neighbours() {
    let mut rng = Rng::seed_from_u64(1);
    let (mut ours, mut naive) = (0, 0);
    for _ in 0..1000 {
        let mut value = 0.0;
        let mut next = |_| {
            value = 0.7 * value + rng.random_range(-1.0..1.0);
            value
        };
        let series: Vec<f64> = (0..250).map(&mut next).collect();
        let covers = |spread: Option<Spread>| {
            spread.map(|spread| spread.interval(mean(&series))).is_some_and(|(low, high)| low < 0.0 && high > 0.0)
        };
        ours += usize::from(covers(Spread::of_series(&series)));
        naive += usize::from(covers(Spread::of_independent(&series)));
    }
    assert!((920..=975).contains(&ours) && naive < 700, "{ours}, {naive}");
}

#[test]
fn a_few_equal_differences_are_not_significant() {
    let found = compare(&[(0.6, 0.5); 3], []).unwrap();
    assert_eq!((found.p_value, found.signs), (0.25, [3, 0, 0]));
}
