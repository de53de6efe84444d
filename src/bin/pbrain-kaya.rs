//! The brain: the Gomocup protocol on stdin and stdout.

fn main() -> std::process::ExitCode {
    kaya::tools::brain_main()
}
