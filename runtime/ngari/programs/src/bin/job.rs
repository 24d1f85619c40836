fn main() -> std::process::ExitCode {
    ngari_programs::job()
}
