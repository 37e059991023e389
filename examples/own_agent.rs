//! An agent and a reward defined outside the crate, swept beside the built-in ones:
//!
//!     cargo run --release --example own_agent -- run examples/own_agent.yaml

use retecs::agents::{AgentType, Param, PerTest, Registry, RewardType};
use retecs::replay::{Agent, Execution, Feedback, Ranking, Rng, View};

/// Ranks each test by its moving mean reward, and lets that grow while the test waits.
struct Hopeful {
    hope: f64,
    values: PerTest<f64>,
}

impl Agent for Hopeful {
    fn rank(&mut self, view: &View, _: &mut Rng) -> Ranking {
        view.rank_by(|candidate| match candidate.past.last_run() {
            Some(then) => {
                *self.values.at(candidate.test) + self.hope * (view.position - then) as f64
            }
            None => f64::INFINITY,
        })
    }

    fn learn(&mut self, view: &View, feedback: &Feedback, _: &mut Rng) {
        for &index in feedback.schedule {
            let value = self.values.at(view.candidates[index].test);
            *value += 0.5 * (feedback.rewards[index] - *value);
        }
    }
}

/// A failure is worth more the fewer others there were.
fn lone_failure(execution: &Execution) -> f64 {
    if execution.detected {
        1.0 / (execution.failures as f64).sqrt()
    } else {
        0.0
    }
}

fn main() -> std::process::ExitCode {
    let hopeful = AgentType::new(
        "hopeful",
        "moving mean reward, plus a bonus for waiting",
        |params| Hopeful {
            hope: params.value("hope"),
            values: PerTest::default(),
        },
    );
    let registry = Registry::default()
        .with_agent(
            hopeful
                .param(Param::number(
                    "hope",
                    0.01,
                    0.0..=1.0,
                    "the bonus for each idle cycle",
                ))
                .rewarded(),
        )
        .with_reward(RewardType::new(
            "lone",
            "a failure, by how few others there were",
            lone_failure,
        ));
    retecs::cli::main(&registry)
}
