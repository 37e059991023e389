#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    for case in retecs::ci::junit::parse(data).unwrap_or_default() {
        assert!(
            !case.name.is_empty()
                && case
                    .duration
                    .is_none_or(|duration| duration.is_finite() && duration >= 0.0)
        );
    }
});
