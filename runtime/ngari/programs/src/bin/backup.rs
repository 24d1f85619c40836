fn main() -> std::process::ExitCode {
    ngari_backup::main()
}
