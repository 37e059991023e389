//! A replay whose priorities come from its caller, one cycle at a time.

use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard};

use pyo3::prelude::*;
use retecs::agents::{AgentType, Factory};
use retecs::replay::{self, Agent, Prioritizer, Ranking, Replay, Rng, Settings};

use crate::agent::numbers;
use crate::error::{Error, raised};
use crate::feedback::Feedback;
use crate::history::load_one;
use crate::host::registry;
use crate::timeline::Timeline;
use crate::view::{Names, View};

/// The agent that the sweep text of an episode names.
const AGENT: &str = "caller";

/// Stands in for the caller within the prioritizer.
#[derive(Clone, Default)]
struct Proxy(Arc<Mutex<Exchange>>);

#[derive(Default)]
struct Exchange {
    priorities: Option<Vec<f64>>,
    feedback: Option<Feedback>,
}

impl Proxy {
    fn exchange(&self) -> MutexGuard<'_, Exchange> {
        self.0.lock().expect("nothing panics under this lock")
    }
}

impl Agent for Proxy {
    /// Without priorities the plan is made only for its view.
    fn rank(&mut self, view: &replay::View, _: &mut Rng) -> Ranking {
        match self.exchange().priorities.take() {
            Some(priorities) => Ranking::new(priorities),
            None => view.rank_by(|_| 0.0),
        }
    }

    fn learn(&mut self, _: &replay::View, feedback: &replay::Feedback, _: &mut Rng) {
        self.exchange().feedback = Some(Feedback::of(feedback));
    }
}

#[pyclass(unsendable, module = "retecs._native")]
pub(crate) struct Episode {
    /// The number of its cycles.
    length: usize,
    /// The size of its largest cycle.
    #[pyo3(get)]
    max_candidates: usize,
    #[pyo3(get)]
    feature_count: usize,
    timeline: Timeline,
    settings: Settings,
    factory: Factory,
    proxy: Proxy,
    names: Names,
    /// `None` before the first cycle and after the last.
    prioritizer: Option<Prioritizer>,
}

#[pymethods]
impl Episode {
    #[new]
    fn new(py: Python, sweep: &str, host: Py<PyAny>) -> PyResult<Self> {
        let proxy = Proxy::default();
        let shared = proxy.clone();
        let registry = registry(host)
            .with_agent(AgentType::new(AGENT, "", move |_| shared.clone()).rewarded());
        let (sweep, dataset) = load_one(sweep, "Environment", &registry)?;
        let factory = sweep
            .registry()
            .factory(&sweep.agents[0], None, Path::new(""));
        let settings = sweep.settings[0];
        let ids: Vec<&String> = dataset
            .history
            .cycles()
            .iter()
            .map(|cycle| &cycle.id)
            .collect();
        let length = settings.score.window(&ids).map_err(raised)?.end;
        let feature_count = dataset.history.features().width();
        let timeline = Timeline::of(dataset.history, &settings)?;
        let sizes = (0..length).map(|position| timeline.get().verdicts(position).len());
        Ok(Self {
            length,
            max_candidates: sizes.max().unwrap_or(0),
            feature_count,
            timeline,
            settings,
            factory: factory.map_err(raised)?,
            proxy,
            names: Names::new(py),
            prioritizer: None,
        })
    }

    fn reset(&mut self, py: Python, seed: u32) -> PyResult<Option<Py<View>>> {
        self.names = Names::new(py);
        self.prioritizer = Some(self.factory.prioritizer(seed));
        self.next_view(py)
    }

    fn step(
        &mut self,
        priorities: &Bound<PyAny>,
    ) -> PyResult<(f64, Option<Feedback>, Option<Py<View>>)> {
        let values = numbers(priorities, "the action")?;
        let Some(prioritizer) = self.prioritizer.take() else {
            return Err(Error::new_err("no episode is under way; call reset"));
        };
        self.proxy.exchange().priorities = Some(values);
        let mut replay = Replay::new(self.timeline.get(), self.settings, prioritizer);
        let plan = replay
            .plan()
            .map_err(raised)?
            .expect("the episode has a cycle left");
        let earliness = replay.score(&plan).earliness();
        replay.reveal(plan).map_err(raised)?;
        self.prioritizer = Some(replay.into_prioritizer());
        let feedback = self.proxy.exchange().feedback.take();
        Ok((earliness, feedback, self.next_view(priorities.py())?))
    }
}

impl Episode {
    fn next_view(&mut self, py: Python) -> PyResult<Option<Py<View>>> {
        let unfinished = self
            .prioritizer
            .take()
            .filter(|known| known.position() < self.length);
        let Some(prioritizer) = unfinished else {
            return Ok(None);
        };
        let mut replay = Replay::new(self.timeline.get(), self.settings, prioritizer);
        let plan = replay
            .plan()
            .map_err(raised)?
            .expect("the episode has a cycle left");
        let view = self.names.view(py, &replay.prioritizer().view(&plan))?;
        self.prioritizer = Some(replay.into_prioritizer());
        Ok(Some(view))
    }
}
