//! Input past a limit is refused, with little memory and little time.
#![cfg(target_os = "linux")]

use std::io::Write;
use std::process::Stdio;

use crate::support::*;

/// Runs with at most 1 GB of memory and 20 seconds of CPU.
fn capped(name: &str, content: impl AsRef<[u8]>, arguments: &str) -> Output {
    let sandbox = Sandbox::new();
    sandbox.write(name, content);
    Output::of(
        &mut sandbox.program(
            "bash",
            &format!("-c 'ulimit -d 1000000 -t 20; exec \"{RETECS}\" {arguments} --jobs 2'"),
        ),
        "",
    )
}

#[test]
fn sweep_files() {
    let sweep = |text: String| capped("s.yaml", text, "run s.yaml");
    let numbers = |count: usize| format!("{:?}", (1..=count).collect::<Vec<_>>());
    let base = "datasets: paintcontrol-synthetic\n";
    sweep(format!("{base}seeds: 1000000\nagents: [sort, weight]")).refused(&["limit of 1,000,000"]);
    sweep(format!(
        "{base}agents: {{type: window, failed: {0}, idle: {0}}}",
        numbers(20_000)
    ))
    .refused(&["limit of 100,000"]);
    sweep("[".repeat(500_000)).refused(&["nested deeper"]);
    sweep("- ".repeat(200_000)).refused(&["nested deeper"]);
    sweep("#".repeat(2 << 20)).refused(&["larger than the limit"]);
    sweep(format!(
        "a: &a {}\nb: [{}]",
        numbers(50_000),
        "*a,".repeat(50_000)
    ))
    .refused(&["aliases expand"]);
    let doubling: String = (1..25)
        .map(|level| format!("k{level}: &k{level} [*k{0}, *k{0}, *k{0}]\n", level - 1))
        .collect();
    sweep(format!("k0: &k0 x\n{doubling}")).refused(&["s.yaml", "limit"]);
}

#[test]
fn histories() {
    let packed = |filler: &[u8]| {
        let mut encoder = zstd::Encoder::new(Vec::new(), 1).unwrap();
        encoder.write_all(b"cycle,test,verdict\n1,a,0\n").unwrap();
        let block = filler.repeat((1 << 20) / filler.len());
        (0..200).for_each(|_| encoder.write_all(&block).unwrap());
        encoder.finish().unwrap()
    };
    capped("h.csv.zst", packed(b"x"), "data inspect h.csv.zst")
        .refused(&["line 3", "longer than the limit"]);
    capped("h.csv.zst", packed(b","), "data inspect h.csv.zst").refused(&["longer than the limit"]);
    capped("h.csv.zst", packed(b"\n"), "data inspect h.csv.zst")
        .refused(&["longer than the limit"]);
    capped("h.csv.zst", packed(b",,\n"), "data inspect h.csv.zst").refused(&["empty rows"]);
}

#[test]
fn reports() {
    let import = |xml: String| capped("r.xml", xml, "import r.xml --history h.csv --cycle 1");
    import("<testsuite>".repeat(1_000_000)).refused(&["nested deeper"]);
    let entities: String = (1..30)
        .map(|level| format!("<!ENTITY e{level} '&e{0};&e{0};'>", level - 1))
        .collect();
    import(format!(
        "<!DOCTYPE t [<!ENTITY e0 'x'>{entities}]><testsuite><testcase name='&e29;'/></testsuite>"
    ))
    .refused(&["r.xml, line 1", "e29"]);
}

#[test]
fn a_closed_pipe_is_no_error() {
    for arguments in [
        "agents",
        "completions bash",
        "data inspect paintcontrol-synthetic",
        "--help",
    ] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let sandbox = Sandbox::new();
        let status = sandbox
            .program(RETECS, arguments)
            .stdin(Stdio::null())
            .stderr(writer.try_clone().unwrap())
            .stdout(writer)
            .status()
            .unwrap();
        assert_eq!(status.code(), Some(0), "{arguments}");
    }
}
