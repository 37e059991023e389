#![no_main]

use retecs::history::{Inspection, Source};

const HEADER: &[u8] = b"cycle;test;duration;verdict;LastRun;LastResults\n";

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let file = tempfile::NamedTempFile::new().unwrap();
    // Most inputs get a header, so that they reach the cells.
    let content = data
        .strip_prefix(b"!")
        .map_or_else(|| [HEADER, data].concat(), <[u8]>::to_vec);
    std::fs::write(&file, content).unwrap();
    if let Ok(dataset) = Source::new(file.path()).load() {
        let durations = dataset
            .history
            .cycles()
            .iter()
            .flat_map(|cycle| dataset.history.rows(cycle));
        assert!(
            durations
                .filter_map(|row| row.duration)
                .all(|duration| duration.is_finite() && duration >= 0.0)
        );
        assert!(!Inspection::of(&dataset).to_string().is_empty());
    }
});
