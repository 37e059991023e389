//! The statistics that each preset follows.

/// Points of a distribution: a share of the population, and the value that it stays below.
pub(super) type Quantiles = &'static [(f64, f64)];

pub(super) struct Shape {
    pub tests: usize,
    pub cycles: usize,
    /// The share of rows that fail.
    pub failed_share: f64,
    /// The share of cycles in which nothing fails.
    pub calm_share: f64,
    /// The size of a cycle that may fail, and of a calm one.
    pub rows: Quantiles,
    pub calm_rows: Quantiles,
    /// The share of tests that can fail, and how readily those break.
    pub fragile_share: f64,
    pub fragility: Quantiles,
    /// The mean duration of a test that never fails, and of a fragile one.
    pub durations: Quantiles,
    pub fragile_durations: Quantiles,
    /// The standard deviation of the logarithm of a test's duration from run to run.
    pub duration_sigma: f64,
    /// The same for how often each test is in a cycle.
    pub popularity_sigma: f64,
    /// The same for the factor on a cycle's rates of breaking.
    pub trouble_sigma: f64,
    /// The probability that a broken test fails again.
    pub stays_broken: f64,
    /// The probability that a failed run is repeated at once. `None` where a cycle is a stretch of
    /// time, in which any test may recur.
    pub retry: Option<f64>,
    /// The published form holds durations as whole numbers of these ticks.
    pub ticks_a_second: f64,
    /// How the published form spells verdicts.
    pub pass_word: &'static str,
    pub fail_word: &'static str,
}

const PAINT_CONTROL_ROWS: Quantiles = &[
    (0.0, 1.0),
    (0.1, 26.0),
    (0.25, 57.0),
    (0.5, 76.0),
    (0.9, 80.0),
    (1.0, 85.0),
];
const PAINT_CONTROL_DURATIONS: Quantiles = &[
    (0.0, 1e3),
    (0.1, 6.3e3),
    (0.25, 11.3e3),
    (0.5, 28.8e3),
    (0.75, 41.9e3),
    (0.95, 48e3),
    (1.0, 476e3),
];

pub(super) const PAINT_CONTROL: Shape = Shape {
    tests: 89,
    cycles: 352,
    failed_share: 0.194,
    calm_share: 0.2,
    rows: PAINT_CONTROL_ROWS,
    calm_rows: PAINT_CONTROL_ROWS,
    fragile_share: 0.97,
    fragility: &[(0.0, 0.08), (0.5, 0.16), (0.9, 0.29), (1.0, 1.0)],
    durations: PAINT_CONTROL_DURATIONS,
    fragile_durations: PAINT_CONTROL_DURATIONS,
    duration_sigma: 0.0,
    popularity_sigma: 1.0,
    trouble_sigma: 1.6,
    stays_broken: 0.6,
    retry: Some(0.35),
    ticks_a_second: 1.0,
    pass_word: "0",
    fail_word: "1",
};

const IOFROL_DURATIONS: Quantiles = &[
    (0.0, 2.5e3),
    (0.1, 55e3),
    (0.5, 58e3),
    (0.75, 74e3),
    (0.9, 112e3),
    (1.0, 861e3),
];

pub(super) const IOFROL: Shape = Shape {
    tests: 1941,
    cycles: 320,
    failed_share: 0.288,
    calm_share: 0.02,
    rows: &[
        (0.0, 1.0),
        (0.25, 1.0),
        (0.5, 18.0),
        (0.75, 72.0),
        (0.9, 293.0),
        (1.0, 1058.0),
    ],
    calm_rows: &[(0.0, 1.0), (1.0, 4.0)],
    fragile_share: 0.85,
    fragility: &[(0.0, 0.04), (0.5, 0.24), (0.9, 0.75), (1.0, 1.0)],
    durations: IOFROL_DURATIONS,
    fragile_durations: IOFROL_DURATIONS,
    duration_sigma: 0.0,
    popularity_sigma: 0.6,
    trouble_sigma: 0.6,
    stays_broken: 0.35,
    retry: Some(0.48),
    ticks_a_second: 1.0,
    pass_word: "0",
    fail_word: "1",
};

pub(super) const GSDTSR: Shape = Shape {
    tests: 5555,
    cycles: 336,
    failed_share: 0.00255,
    calm_share: 52.0 / 336.0,
    rows: &[
        (0.0, 26.0),
        (0.03, 500.0),
        (0.25, 1730.0),
        (0.5, 3844.0),
        (0.75, 6375.0),
        (0.97, 10800.0),
        (1.0, 15745.0),
    ],
    calm_rows: &[(0.0, 20.0), (0.5, 150.0), (1.0, 600.0)],
    fragile_share: 0.07,
    fragility: &[
        (0.0, 0.002),
        (0.25, 0.003),
        (0.5, 0.004),
        (0.75, 0.011),
        (0.9, 0.05),
        (1.0, 1.0),
    ],
    durations: &[
        (0.0, 0.05),
        (0.25, 0.39),
        (0.5, 0.68),
        (0.75, 3.8),
        (0.99, 480.0),
        (1.0, 2000.0),
    ],
    fragile_durations: &[
        (0.0, 0.4),
        (0.25, 12.0),
        (0.5, 69.0),
        (0.75, 163.0),
        (1.0, 1500.0),
    ],
    duration_sigma: 0.25,
    popularity_sigma: 0.8,
    trouble_sigma: 0.8,
    stays_broken: 0.4,
    retry: None,
    ticks_a_second: 1000.0,
    pass_word: "False",
    fail_word: "True",
};
