//! The JSON Schema of sweep files, for editors. It is made from the registry, so it knows a caller's own agents.

use std::collections::BTreeMap;

use serde_json::{Map, Value, json};

use super::file::{KEYS, MOST_RUNS};
use crate::agents::{Kind, Param, Registry};
use crate::history::{Catalog, HISTORY_FIELDS, Unit};
use crate::replay::{Flaky, Metric, Protocol, Repeats, Reveal};

pub fn json_schema(registry: &Registry, catalog: &Catalog) -> Value {
    let text = |description: &str| json!({"type": "string", "description": description});
    let words = |words: &[&str], description: &str| one_or_list(json!({"enum": words}), description);
    let headings: Map<String, Value> =
        HISTORY_FIELDS.iter().map(|field| (field.name.to_owned(), json!({"type": "string"}))).collect();
    let columns = json!({"type": "object", "description": "Your own headings, by our \
        names", "properties": headings, "additionalProperties": false});
    let dataset = json!({"anyOf": [
        {"enum": catalog.names().collect::<Vec<_>>()},
        {"type": "string", "pattern": "[./]"},
        {"type": "object", "additionalProperties": false, "properties": {
            "name": text("The name in reports; without a path, a catalog name"),
            "path": text("A history, relative to this file"),
            "changes": text("A table of changed files, relative to this file"),
            "columns": columns,
            "unit": {"enum": Unit::WORDS, "description": "The unit of the durations"},
        }},
    ]});
    let budget = json!({"anyOf": [{"type": "number", "exclusiveMinimum": 0, "maximum": 1}, {"type": "string", "pattern": "^[0-9]"}]});
    let agent = json!({"$ref": "#/definitions/agent"});
    // In the order of `KEYS`.
    let properties: [Value; KEYS.len()] = [
        text("The sweep's name; by default the file's"),
        text("Shown at the top of the report"),
        one_or_list(dataset, "Catalog names, or histories of your own"),
        columns,
        words(Protocol::WORDS, "strict (default) has no leaks; paper replays as the RETECS code does"),
        words(Reveal::WORDS, "Whose verdicts an agent learns; scheduled by default"),
        words(Repeats::WORDS, "Which verdict counts when a test repeats in a cycle; any by default"),
        words(Flaky::WORDS, "What a flaky row counts as; pass by default"),
        one_or_list(budget, "A share of each cycle's time (0.5 by default), or a duration such as 10m"),
        json!({"type": "integer", "minimum": 1, "maximum": MOST_RUNS, "description": "Repetitions of each cell; \
            30 by default"}),
        one_or_list(agent.clone(), "Names, or blocks whose lists multiply"),
        words(Metric::WORDS, "The metrics that get tables; the first leads the report"),
        agent,
    ];
    json!({
        "$schema": "http://json-schema.org/draft-07/schema#",
        "title": "retecs sweep",
        "type": "object",
        "required": ["datasets", "agents"],
        "additionalProperties": false,
        "properties": KEYS.iter().map(|key| key.to_string()).zip(properties).collect::<Map<_, _>>(),
        "definitions": {"agent": agent_schema(registry)},
    })
}

fn one_or_list(one: Value, description: &str) -> Value {
    json!({"description": description, "anyOf": [one, {"type": "array", "minItems": 1, "items": one}]})
}

fn agent_schema(registry: &Registry) -> Value {
    let agents = json!({"enum": registry.agents().iter().map(|agent| agent.name).collect::<Vec<_>>()});
    let rewards = json!({"enum": registry.rewards().iter().map(|reward| reward.name).collect::<Vec<_>>()});
    let owners = registry
        .agents()
        .iter()
        .map(|agent| (agent.name, &agent.params))
        .chain(registry.rewards().iter().map(|reward| (reward.name, &reward.params)));
    // Several agents may take a parameter of one name, each with its own range.
    let mut uses: BTreeMap<&str, (Vec<Value>, Vec<String>)> = BTreeMap::new();
    for (owner, param) in owners.flat_map(|(owner, params)| params.iter().map(move |param| (owner, param))) {
        let (schemas, notes) = uses.entry(param.name).or_default();
        schemas.extend(Some(value_schema(param)).filter(|schema| !schemas.contains(schema)));
        notes.push(format!(
            "{owner}: {}{}",
            param.help,
            param.default.as_ref().map(|default| format!(" (default {default})")).unwrap_or_default()
        ));
    }
    let mut properties: Map<String, Value> = uses
        .into_iter()
        .map(|(name, (schemas, notes))| (name.to_owned(), one_or_list(json!({"anyOf": schemas}), &notes.join("\n"))))
        .collect();
    properties.insert("type".into(), one_or_list(agents.clone(), "The agent"));
    properties.insert("reward".into(), one_or_list(rewards, "For agents that learn from one; tcfail by default"));
    json!({"anyOf": [agents, {"type": "object", "required": ["type"], "additionalProperties": false, "properties": properties}]})
}

fn value_schema(param: &Param) -> Value {
    match param.kind {
        Kind::Whole { min, max } => json!({"type": "integer", "minimum": min, "maximum": max}),
        Kind::Number { min, max } => json!({"type": "number", "minimum": min, "maximum": max}),
        Kind::Flag => json!({"type": "boolean"}),
        Kind::Word(words) => json!({"enum": words}),
        Kind::Layers => json!({"type": ["integer", "string"], "minimum": 1, "pattern": "^[0-9]+(x[0-9]+)*$"}),
        Kind::File => json!({"type": "string"}),
    }
}
