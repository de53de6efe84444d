//! The tools for people.

fn main() -> std::process::ExitCode {
    kaya::tools::tools_main()
}
