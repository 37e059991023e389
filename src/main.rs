fn main() -> std::process::ExitCode {
    retecs::cli::main(&retecs::agents::Registry::default())
}
