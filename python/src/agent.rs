//! A Python agent or reward behind the crate's traits. `code` is a `retecs._code.Code` throughout.

use std::cell::OnceCell;
use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use numpy::{PyArray1, PyArrayMethods};
use pyo3::intern;
use pyo3::prelude::*;
use retecs::Cause;
use retecs::agents::{AgentType, Code, Kind, Param, Params, RewardType};
use retecs::replay::{self, CycleReward, Execution, Ranking, Rng, TryAgent};

use crate::error::in_python;
use crate::feedback::{Executions, Feedback};
use crate::view::{Names, View};

/// The fields of a `Code` that a registry needs.
#[derive(FromPyObject)]
struct Declaration {
    name: String,
    checksum: String,
    source: Option<(String, PathBuf)>,
    /// The key, the kind and the default of each.
    params: Vec<(String, String, Option<String>)>,
}

impl Declaration {
    fn into_parts(self) -> (&'static str, Code, Vec<Param>) {
        let params = self.params.into_iter().map(|(key, kind, default)| {
            let kind = match kind.as_str() {
                "bool" => Kind::Flag,
                "int" | "float" => Kind::NumberOrNone,
                _ => Kind::Text,
            };
            let declared = Param::optional(interned(&key), kind, "");
            Param {
                default: default.and_then(|text| declared.check(&text).ok()),
                ..declared
            }
        });
        let code = Code {
            checksum: self.checksum,
            source: self.source,
        };
        (interned(&self.name), code, params.collect())
    }
}

/// A registry's names live as long as the program, so each is kept only once.
pub(crate) fn interned(name: &str) -> &'static str {
    static NAMES: Mutex<BTreeSet<&str>> = Mutex::new(BTreeSet::new());
    let mut names = NAMES.lock().expect("nothing panics under this lock");
    names.get(name).copied().unwrap_or_else(|| {
        let kept = name.to_owned().leak();
        names.insert(kept);
        kept
    })
}

pub(crate) fn agent_type(code: &Bound<PyAny>) -> PyResult<AgentType> {
    let (name, identity, params) = code.extract::<Declaration>()?.into_parts();
    let code = Arc::new(code.clone().unbind());
    Ok(AgentType::hosted(
        name,
        identity,
        params,
        move |params, seed| PythonAgent {
            recipe: Recipe::new(&code, params),
            seed,
            names: Python::attach(Names::new),
            latest_view: None,
        },
    ))
}

pub(crate) fn reward_type(code: &Bound<PyAny>) -> PyResult<RewardType> {
    let (name, identity, params) = code.extract::<Declaration>()?.into_parts();
    let code = Arc::new(code.clone().unbind());
    let mut reward = RewardType::with_params(name, "", params, move |params| {
        PythonReward(Recipe::new(&code, params))
    });
    reward.code = Some(identity);
    Ok(reward)
}

/// An object that is made on its first use, where an exception can fail the run.
struct Recipe {
    code: Arc<Py<PyAny>>,
    params: BTreeMap<String, String>,
    object: OnceCell<Py<PyAny>>,
}

impl Recipe {
    fn new(code: &Arc<Py<PyAny>>, params: &Params) -> Self {
        let owned = params
            .iter()
            .map(|(key, value)| (key.to_owned(), value.to_owned()));
        Self {
            code: code.clone(),
            params: owned.collect(),
            object: OnceCell::new(),
        }
    }

    /// An agent has a seed, and a reward has none.
    fn object(&self, py: Python, seed: Option<u32>) -> PyResult<&Py<PyAny>> {
        if let Some(object) = self.object.get() {
            return Ok(object);
        }
        let object = match seed {
            Some(seed) => self
                .code
                .call_method1(py, "new_agent", (&self.params, seed))?,
            None => self.code.call_method1(py, "new_reward", (&self.params,))?,
        };
        Ok(self.object.get_or_init(|| object))
    }
}

struct PythonAgent {
    recipe: Recipe,
    seed: u32,
    names: Names,
    latest_view: Option<Py<View>>,
}

impl TryAgent for PythonAgent {
    fn try_rank(&mut self, view: &replay::View, _: &mut Rng) -> Result<Ranking, Cause> {
        Ok(in_python(|py| {
            let agent = self.recipe.object(py, Some(self.seed))?;
            let view = &*self.latest_view.insert(self.names.view(py, view)?);
            let answer = agent.bind(py).call_method1(intern!(py, "rank"), (view,))?;
            Ok(Ranking::new(numbers(&answer, "rank")?))
        })?)
    }

    fn try_learn(
        &mut self,
        _: &replay::View,
        feedback: &replay::Feedback,
        _: &mut Rng,
    ) -> Result<(), Cause> {
        in_python(|py| {
            let agent = self.recipe.object(py, Some(self.seed))?;
            let arguments = (&self.latest_view, Feedback::of(feedback));
            agent.call_method1(py, intern!(py, "learn"), arguments)
        })?;
        Ok(())
    }

    fn reason(&self, _: &replay::View, candidate: usize) -> Option<String> {
        let reason = Python::attach(|py| {
            let agent = self.recipe.object(py, Some(self.seed))?.bind(py);
            agent
                .call_method1("explain", (&self.latest_view, candidate))?
                .extract()
        });
        reason.unwrap_or_else(|error: PyErr| Some(format!("explain failed: {error}")))
    }
}

struct PythonReward(Recipe);

impl CycleReward for PythonReward {
    fn rewards(&self, executions: &mut dyn Iterator<Item = Execution>) -> Result<Vec<f64>, Cause> {
        Ok(in_python(|py| {
            let answer = self
                .0
                .object(py, None)?
                .bind(py)
                .call1((Executions::of(executions),))?;
            numbers(&answer, "a reward")
        })?)
    }
}

/// What the function called `source` answered, as a number for each candidate.
pub(crate) fn numbers(answer: &Bound<PyAny>, source: &str) -> PyResult<Vec<f64>> {
    if let Ok(array) = answer.cast::<PyArray1<f64>>()
        && let Ok(values) = array.to_vec()
    {
        return Ok(values);
    }
    let module = answer.py().import(intern!(answer.py(), "retecs._agent"))?;
    let converted = module.call_method1("as_numbers", (answer, source))?;
    Ok(converted.cast::<PyArray1<f64>>()?.to_vec()?)
}
