//! One run of the program: its times and its peak memory.

use std::ffi::OsString;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;

#[derive(Debug, Clone, Copy)]
pub struct Cost {
    pub wall: f64,
    pub cpu: f64,
    pub megabytes: f64,
}

pub fn program() -> OsString {
    std::env::var_os("RETECS_BENCH_PROGRAM").unwrap_or(env!("CARGO_BIN_EXE_retecs").into())
}

/// Runs `retecs` in `folder`, with a cache there.
#[expect(
    clippy::zombie_processes,
    reason = "wait4 reaps it, and gives its own usage"
)]
pub fn measure(folder: &Path, arguments: &str) -> Cost {
    let start = Instant::now();
    let mut command = Command::new(program());
    command
        .args(arguments.split(' '))
        .arg("--quiet")
        .current_dir(folder)
        .env("RETECS_CACHE_DIR", "cache");
    let child = command
        .stdout(Stdio::null())
        .spawn()
        .expect("the program is built");
    let mut status = 0;
    // SAFETY: all zeros is a valid rusage, and both pointers are to locals that outlive the call.
    let usage = unsafe {
        let mut usage: libc::rusage = std::mem::zeroed();
        libc::wait4(child.id() as libc::pid_t, &mut status, 0, &mut usage);
        usage
    };
    assert_eq!(status, 0, "retecs {arguments} failed");
    let seconds = |time: libc::timeval| time.tv_sec as f64 + time.tv_usec as f64 / 1e6;
    let bytes_a_unit = if cfg!(target_os = "macos") { 1 } else { 1024 };
    let bytes = (usage.ru_maxrss * bytes_a_unit) as f64;
    Cost {
        wall: start.elapsed().as_secs_f64(),
        cpu: seconds(usage.ru_utime) + seconds(usage.ru_stime),
        megabytes: bytes / 1e6,
    }
}

/// The middle one by wall time.
pub fn median(times: usize, run: impl FnMut(usize) -> Cost) -> Cost {
    let mut costs: Vec<Cost> = (0..times).map(run).collect();
    costs.sort_by(|a, b| a.wall.total_cmp(&b.wall));
    costs[times / 2]
}
