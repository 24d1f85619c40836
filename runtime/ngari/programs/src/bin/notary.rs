fn main() -> std::process::ExitCode {
    ngari_notary::main()
}
