//! `cargo lungo`.

fn main() -> std::process::ExitCode {
    lungo_dump::command::main()
}
