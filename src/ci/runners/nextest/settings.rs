//! A project's default filter for a platform beats any in a tool's config file.

use std::{env, fs};

use toml::{Table, Value};

/// Whether a profile of the workspace around the current folder has such a filter.
pub(super) fn has_platform_filter() -> bool {
    let here = env::current_dir().unwrap_or_default();
    let files = here
        .ancestors()
        .map(|folder| folder.join(".config/nextest.toml"));
    let mut configs = files.filter_map(|file| fs::read_to_string(file).ok()?.parse().ok());
    configs.any(|config| overrides_default_filter(&config))
}

fn overrides_default_filter(config: &Table) -> bool {
    let profiles = config.get("profile").and_then(Value::as_table);
    let profiles = profiles.into_iter().flat_map(Table::values);
    let overrides = profiles.filter_map(|profile| profile.get("overrides")?.as_array());
    overrides
        .flatten()
        .any(|settings| settings.get("default-filter").is_some())
}
