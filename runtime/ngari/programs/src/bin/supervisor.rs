fn main() -> std::process::ExitCode {
    ngari_supervisor::main()
}
