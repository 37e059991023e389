//! Times every command and every agent as users call them, and prints Markdown tables.
//!
//!     cargo bench                      # all parts
//!     cargo bench -- agents pipeline   # some of those in `PARTS`
//!
//! It needs the real data sets, about 4 GB of disk, and Linux or macOS. To time another build
//! beside this one, give its absolute path in `RETECS_BENCH_PROGRAM`. The part `pytest` needs
//! pytest, and also runs the projects whose folders `RETECS_BENCH_PYTEST` lists, as `PATH` does.

mod agents;
mod commands;
mod inputs;
mod measure;
mod pytest;

type Part = (&'static str, fn(&inputs::Inputs) -> retecs::report::Table);

const PARTS: [Part; 8] = [
    ("released", agents::against_released_code),
    ("agents", agents::every_agent),
    ("commands", commands::every_command),
    ("sweeps", commands::sweeps),
    ("pipeline", commands::pipeline),
    ("compare", commands::compare),
    ("pytest", pytest::ordered_runs),
    ("reproduce", commands::reproduce),
];

fn main() {
    let wanted: Vec<String> = std::env::args()
        .skip(1)
        .filter(|argument| !argument.starts_with('-'))
        .collect();
    let inputs = inputs::Inputs::new();
    for (name, part) in PARTS {
        if wanted.is_empty() || wanted.iter().any(|wanted| wanted == name) {
            println!("{}", part(&inputs).markdown());
        }
    }
}
