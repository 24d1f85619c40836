fn main() -> std::process::ExitCode {
    ngari_programs::a2a()
}
