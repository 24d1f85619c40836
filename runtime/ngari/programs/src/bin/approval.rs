fn main() -> std::process::ExitCode {
    ngari_service::service_main(ngari_approval::Approvals::start)
}
