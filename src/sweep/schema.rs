//! The JSON Schema of sweep files, for editors.

use std::collections::BTreeMap;

use itertools::Itertools;
use serde_json::{Map, Value, json};

use super::limits::MAX_RUNS;
use super::score::WITHOUT;
use crate::agents::{HOSTED_TYPE, Kind, Param, Registry};
use crate::history::file::HISTORY_FIELDS;
use crate::history::{Catalog, Unit};
use crate::replay::{Failures, Flaky, Metric, Protocol, Repeats, Reveal};
use crate::word::Word;

/// The schema of sweep files. It is made from `registry`, so it knows a caller's own agents.
pub fn json_schema(registry: &Registry, catalog: &Catalog) -> Value {
    let agent = json!({"$ref": "#/definitions/agent"});
    let budget = json!({"anyOf": [
        {"type": "number", "exclusiveMinimum": 0, "maximum": 1},
        {"type": "string", "pattern": "^[0-9]"},
    ]});
    let properties = json!({
        "name": text("The sweep's name; by default the file's"),
        "description": text("Shown at the top of the report"),
        "datasets": one_or_list(dataset_schema(catalog), "Catalog names, or histories of your own"),
        "columns": columns_schema(),
        "protocol": words::<Protocol>(
            "strict (default) has no leaks; paper replays as the RETECS code does"
        ),
        "feedback": words::<Reveal>("Whose verdicts an agent learns; scheduled by default"),
        "repeats": words::<Repeats>(
            "Which verdict counts when a test repeats in a cycle; any by default"
        ),
        "flaky": words::<Flaky>("What a flaky row counts as; pass by default"),
        "budget": one_or_list(
            budget,
            "A share of each cycle's time (0.5 by default), or a duration such as 10m"
        ),
        "score": one_or_list(score_schema(), "What counts in the scores; by default all"),
        "seeds": {
            "type": "integer",
            "minimum": 1,
            "maximum": MAX_RUNS,
            "description": "Repetitions of each cell; 30 by default",
        },
        "agents": one_or_list(agent.clone(), "Names, or blocks whose lists multiply"),
        "metrics": words::<Metric>("The metrics that get tables; the first leads the report"),
        "baseline": {"anyOf": [agent, text("An agent's label")]},
    });
    json!({
        "$schema": "http://json-schema.org/draft-07/schema#",
        "title": "retecs sweep",
        "type": "object",
        "required": ["datasets", "agents"],
        "additionalProperties": false,
        "properties": properties,
        "definitions": {"agent": agent_schema(registry)},
    })
}

fn text(description: &str) -> Value {
    json!({"type": "string", "description": description})
}

fn words<T: Word>(description: &str) -> Value {
    one_or_list(json!({"enum": T::WORDS}), description)
}

fn one_or_list(one: Value, description: &str) -> Value {
    let list = json!({"type": "array", "minItems": 1, "items": one});
    json!({"description": description, "anyOf": [one, list]})
}

fn score_schema() -> Value {
    let bound =
        |description: &str| json!({"type": ["number", "string"], "description": description});
    let block = json!({"type": "object", "additionalProperties": false, "properties": {
        "from": bound("The first cycle that counts, or the share of the history before it"),
        "to": bound("The last cycle that counts, or the share of the history up to it"),
        "min_tests": {"type": "integer", "minimum": 0, "description": "Smaller cycles do not count"},
        "failures": {"enum": Failures::WORDS, "description": "The other failures count as passes"},
        "without": one_or_list(json!({"enum": WITHOUT}), "Tests that take no rank and no time"),
    }});
    json!({"anyOf": [{"const": "all"}, block]})
}

fn columns_schema() -> Value {
    let headings = HISTORY_FIELDS.map(|field| (field.name.to_owned(), json!({"type": "string"})));
    json!({
        "type": "object",
        "description": "Your own headings, by our names",
        "properties": Map::from_iter(headings),
        "additionalProperties": false,
    })
}

fn dataset_schema(catalog: &Catalog) -> Value {
    let features = one_or_list(
        json!({"type": "string"}),
        "Headings of columns with numbers that are known before each test runs",
    );
    json!({"anyOf": [
        {"enum": catalog.names().collect_vec()},
        {"type": "string", "pattern": "[./*?]"},
        {"type": "object", "additionalProperties": false, "properties": {
            "name": text("The name in reports; without a path, a catalog name"),
            "path": text("A history or a glob, relative to this file"),
            "changes": text("A table of changed files, relative to this file"),
            "columns": columns_schema(),
            "features": features,
            "unit": {"enum": Unit::WORDS, "description": "The unit of the durations"},
        }},
    ]})
}

fn agent_schema(registry: &Registry) -> Value {
    let agents = registry
        .agents()
        .iter()
        .map(|agent| (agent.name, &agent.params));
    let rewards = registry
        .rewards()
        .iter()
        .map(|reward| (reward.name, &reward.params));
    let agent_names = json!({"enum": agents.clone().map(|(name, _)| name).collect_vec()});
    let reward_names = json!({"enum": rewards.clone().map(|(name, _)| name).collect_vec()});

    // Several agents may take a parameter of one name, each with its own range.
    let mut uses: BTreeMap<&str, Vec<(&str, &Param)>> = BTreeMap::new();
    for (owner, params) in agents.chain(rewards) {
        for param in params {
            uses.entry(param.name).or_default().push((owner, param));
        }
    }
    let mut properties = Map::new();
    for (name, uses) in uses {
        let schemas = uses
            .iter()
            .map(|(_, param)| value_schema(param))
            .unique()
            .collect_vec();
        let description = uses
            .iter()
            .map(|(owner, param)| describe(owner, param))
            .join("\n");
        properties.insert(
            name.to_owned(),
            one_or_list(json!({"anyOf": schemas}), &description),
        );
    }
    properties.insert("type".into(), one_or_list(agent_names.clone(), "The agent"));
    properties.insert("label".into(), text("The agent's name in reports"));
    let reference = json!({"type": "string", "pattern": ":"});
    let reward = one_or_list(
        json!({"anyOf": [reward_names, reference]}),
        "For agents that learn from one; tcfail by default",
    );
    properties.insert("reward".into(), reward);

    let block = json!({
        "type": "object",
        "required": ["type"],
        "additionalProperties": false,
        "properties": properties,
    });
    // Its other keys are the parameters of its class.
    let hosted = json!({"type": "object", "required": ["type", "class"], "properties": {
        "type": {"const": HOSTED_TYPE},
        "class": one_or_list(reference.clone(), "A subclass of retecs.Agent, such as mine.py:Mine"),
    }});
    json!({"anyOf": [agent_names, reference, block, hosted]})
}

fn describe(owner: &str, param: &Param) -> String {
    match &param.default {
        Some(default) => format!("{owner}: {} (default {default})", param.help),
        None => format!("{owner}: {}", param.help),
    }
}

fn value_schema(param: &Param) -> Value {
    match param.kind {
        Kind::Whole { min, max } => json!({"type": "integer", "minimum": min, "maximum": max}),
        Kind::Number { min, max } => json!({"type": "number", "minimum": min, "maximum": max}),
        Kind::NumberOrNone => json!({"type": ["number", "string"]}),
        Kind::Flag => json!({"type": "boolean"}),
        Kind::Word(words) => json!({"enum": words}),
        Kind::Layers => {
            json!({"type": ["integer", "string"], "minimum": 1, "pattern": "^[0-9]+(x[0-9]+)*$"})
        }
        Kind::Text | Kind::File => json!({"type": "string"}),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sweep::file::KEYS;

    #[test]
    fn it_has_exactly_the_keys_that_a_sweep_file_takes() {
        let schema = json_schema(&Registry::default(), &Catalog::new("", true));
        let keys = schema["properties"].as_object().unwrap().keys();
        assert!(keys.sorted().eq(KEYS.into_iter().sorted()));
    }
}
