fn main() -> std::process::ExitCode {
    muster::cli::main(std::env::args_os())
}
