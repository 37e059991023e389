//! LinUCB: Li, Chu, Langford and Schapire, WWW 2010.
//!
//! One ridge regression of the reward serves all tests. Its inputs are a constant, RETECS's
//! continuous state, and the data set's features.

use nalgebra::{DMatrix, DVector};
use serde::{Deserialize, Serialize};

use super::agent_type::AgentType;
use super::feature_scales::FeatureScales;
use super::params::Param;
use super::state::{continuous_states, history_param};
use crate::error::Cause;
use crate::replay::{Feedback, Ranking, Rng, TryAgent, View};

pub(super) fn agent() -> AgentType {
    AgentType::saveable(
        "linucb",
        "a contextual bandit: a linear model plus a bonus for doubt",
        |params| LinUcb {
            alpha: params.value("alpha"),
            history: params.value("history"),
            ..LinUcb::default()
        },
    )
    .param(Param::number(
        "alpha",
        0.5,
        0.0..=1000.0,
        "the weight of the bonus",
    ))
    .param(history_param())
    .rewarded()
}

#[derive(Default, Serialize, Deserialize)]
struct LinUcb {
    alpha: f64,
    history: u32,
    feature_scales: FeatureScales,
    /// I + Σ x·xᵀ over the tests that ran.
    a: DMatrix<f64>,
    /// Σ reward·x over them.
    b: DVector<f64>,
    /// A column for each candidate of the latest ranking.
    #[serde(skip)]
    contexts: DMatrix<f64>,
}

impl LinUcb {
    fn describe(&self, view: &View) -> DMatrix<f64> {
        let states = continuous_states(view.candidates, view.budget, self.history);
        let features = self.feature_scales.standardise(view.features);
        let state_width = 2 + self.history as usize;
        let width = 1 + state_width + features.len();
        DMatrix::from_fn(
            width,
            view.candidates.len(),
            |input, candidate| match input {
                0 => 1.0,
                _ if input <= state_width => states[candidate * state_width + input - 1].into(),
                _ => features[input - 1 - state_width][candidate].into(),
            },
        )
    }
}

impl TryAgent for LinUcb {
    /// θ·x + α·√(xᵀA⁻¹x), where θ = A⁻¹b.
    fn try_rank(&mut self, view: &View, _: &mut Rng) -> Result<Ranking, Cause> {
        self.contexts = self.describe(view);
        let width = self.contexts.nrows();
        if self.b.len() != width {
            self.a = DMatrix::identity(width, width);
            self.b = DVector::zeros(width);
        }
        let cholesky = self
            .a
            .clone()
            .cholesky()
            .ok_or("its regression has no solution")?;
        let theta = cholesky.solve(&self.b);
        let mut whitened = self.contexts.clone();
        cholesky.l_dirty().solve_lower_triangular_mut(&mut whitened);
        let columns = self.contexts.column_iter().zip(whitened.column_iter());
        let priorities =
            columns.map(|(context, whitened)| theta.dot(&context) + self.alpha * whitened.norm());
        Ok(Ranking::new(priorities.collect()))
    }

    fn try_learn(&mut self, view: &View, feedback: &Feedback, _: &mut Rng) -> Result<(), Cause> {
        for &candidate in feedback.schedule {
            let context = self.contexts.column(candidate);
            self.a.ger(1.0, &context, &context, 1.0);
            self.b.axpy(feedback.rewards[candidate], &context, 1.0);
        }
        self.feature_scales.add(view.features);
        Ok(())
    }
}
