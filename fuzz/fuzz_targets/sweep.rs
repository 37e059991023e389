#![no_main]

use std::sync::LazyLock;

use retecs::agents::Registry;
use retecs::history::Catalog;
use retecs::sweep::Sweep;

static KNOWN: LazyLock<(Registry, Catalog)> =
    LazyLock::new(|| (Registry::default(), Catalog::new("", true)));

// What follows a NUL is a `--set`.
libfuzzer_sys::fuzz_target!(|data: &str| {
    let (text, overrides) = data
        .split_once('\0')
        .map_or((data, Vec::new()), |(text, set)| (text, vec![set.into()]));
    if let Ok(sweep) = Sweep::parse(text, "fuzz.yaml".as_ref(), &overrides, &KNOWN.0, &KNOWN.1) {
        assert!(
            sweep.seeds > 0
                && !sweep.agents.is_empty()
                && !sweep.settings.is_empty()
                && !sweep.metrics.is_empty()
        );
    }
});
