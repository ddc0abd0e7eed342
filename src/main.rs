fn main() -> std::process::ExitCode {
    roadtest::cli::main()
}
