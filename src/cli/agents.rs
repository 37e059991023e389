//! `agents`.

use crate::agents::{Param, Registry};

pub(super) fn list_agents(registry: &Registry) -> String {
    let mut text = String::from("Agents\n");
    for agent in registry.agents() {
        let reward_note = if agent.takes_reward {
            "; takes a reward"
        } else {
            ""
        };
        text += &format!("  {}: {}{reward_note}\n", agent.name, agent.summary);
        text.extend(agent.params.iter().map(param_line));
    }
    text += "  python: the subclass of retecs.Agent that `class` names; needs the Python package\n";
    text += "\nRewards\n";
    for reward in registry.rewards() {
        text += &format!("  {}: {}\n", reward.name, reward.summary);
        text.extend(reward.params.iter().map(param_line));
    }
    text
}

fn param_line(param: &Param) -> String {
    let Param {
        name, help, kind, ..
    } = param;
    match &param.default {
        Some(default) => format!("      {name}: {help} ({kind}; default {default})\n"),
        None => format!("      {name}: {help} ({kind})\n"),
    }
}
