#![no_main]

use retecs::replay::Budget;

libfuzzer_sys::fuzz_target!(|text: &str| {
    if let Ok(budget) = text.parse::<Budget>() {
        assert!(budget.number() > 0.0 && budget.number().is_finite());
    }
});
