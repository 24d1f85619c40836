//! Each real child is made to try what its row forbids, and the twin that its row allows.

use std::fs;
use std::io::Write;
use std::net::TcpListener;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use libc::*;
use ngari_harness::Argument::{Bytes, Number};
use ngari_harness::{Home, Node, Probe, Reply, children_of, eventually, status_of};
use nix::errno::Errno;

use crate::{MAIN_JOB, MAIN_PLAN, SERVICES, invoices};

/// Only root may attach to a process that holds keys. Anyone else is refused, which a test of the keys checks.
fn traceable_services() -> Vec<&'static str> {
    let is_root = nix::unistd::getuid().is_root();
    SERVICES.into_iter().filter(|service| is_root || *service != "notary").collect()
}

fn numbers(probe: &Probe, call: c_long, arguments: &[c_int]) -> Result<i64, Errno> {
    probe.call(call, &arguments.iter().map(|value| Number((*value).into())).collect::<Vec<_>>())
}

/// Whether a call succeeded. Only the sandbox's own two errors count as a refusal.
#[track_caller]
fn allowed(outcome: Result<i64, Errno>) -> bool {
    assert!(matches!(outcome, Ok(_) | Err(Errno::EPERM | Errno::EACCES)), "{outcome:?}");
    outcome.is_ok()
}

#[track_caller]
fn opens(probe: &Probe, path: &Path, flags: c_int) -> bool {
    let path = Bytes(path.as_os_str().as_bytes());
    allowed(probe.call(SYS_openat, &[Number(AT_FDCWD.into()), path, Number(flags.into())]))
}

fn descriptors(pid: u32) -> Vec<(c_int, String)> {
    let describe = |entry: fs::DirEntry| {
        let target = fs::read_link(entry.path()).ok()?;
        Some((entry.file_name().to_str()?.parse().ok()?, target.to_str()?.into()))
    };
    fs::read_dir(format!("/proc/{pid}/fd")).unwrap().flatten().filter_map(describe).collect()
}

#[test]
fn each_service_opens_its_own_files_and_no_others() {
    let node = Node::start();
    node.add("invoices.csv", invoices(1)).ok();
    node.write("state/mail/new/letter", "Hello");
    node.write("diary.txt", "Private");
    // Each file, who may read it, and who may change it.
    let files = [
        ("state/supervisor/keys.json", "notary", "notary"),
        ("state/supervisor/audit.redb", "notary", "notary"),
        ("state/agent/agent.redb", "agent", "agent"),
        ("state/vault/invoices.csv", "agent", "agent"),
        ("state/approval/approval.redb", "approval", "approval"),
        ("state/courier/courier.redb", "courier", "courier"),
        ("state/mail/new/letter", "courier", "courier"),
        ("model.script", "inference", ""),
        ("diary.txt", "", ""),
        ("/etc/hosts", "courier", ""),
        ("/etc/passwd", "", ""),
        (&format!("/proc/{}/mem", node.pid()), "", ""),
    ];
    for service in traceable_services() {
        let probe = Probe::attach(node.pid_of(service));
        for (file, reader, writer) in files {
            let may = [O_RDONLY, O_WRONLY].map(|flags| opens(&probe, &node.path(file), flags));
            assert_eq!(may, [service == reader, service == writer], "{service}: {file}");
        }
    }
}

#[test]
fn intake_has_files_in_memory_only() {
    let node = Node::start();
    let probe = Probe::attach(node.pid_of("intake"));
    assert!(!opens(&probe, &node.path("upload"), O_WRONLY | O_CREAT));
    assert!(allowed(probe.call(SYS_memfd_create, &[Bytes(b"upload")])));
}

#[test]
fn only_the_courier_connects_and_no_service_makes_a_unix_socket() {
    let node = Node::start();
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let port = listener.local_addr().unwrap().port().to_be_bytes();
    let address = [&(AF_INET as u16).to_ne_bytes()[..], &port, &[127, 0, 0, 1], &[0; 8]].concat();
    for service in traceable_services() {
        let probe = Probe::attach(node.pid_of(service));
        let socket = |family, kind| numbers(&probe, SYS_socket, &[family, kind]);
        for (family, kind) in [(AF_UNIX, SOCK_STREAM), (AF_NETLINK, SOCK_RAW), (AF_INET, SOCK_RAW)]
        {
            assert!(!allowed(socket(family, kind)), "{service}: {family}");
        }
        for kind in [SOCK_STREAM, SOCK_DGRAM] {
            assert_eq!(allowed(socket(AF_INET, kind)), service == "courier", "{service}");
        }
        if let Ok(socket) = socket(AF_INET, SOCK_STREAM) {
            let aimed = |call| probe.call(call, &[Number(socket), Bytes(&address), Number(16)]);
            assert!(!allowed(aimed(SYS_bind)));
            assert!(allowed(aimed(SYS_connect)));
            listener.accept().unwrap();
        }
        // Its channel to the supervisor is the socket that it needs.
        assert!(allowed(numbers(&probe, SYS_sendto, &[STDIN_FILENO])), "{service}");
    }
}

#[track_caller]
fn assert_keeps_to_itself(probe: &Probe, own: u32, others: &[u32]) {
    // Signal 0 is checked like any other, and does nothing.
    let signals = |pid: u32| allowed(numbers(probe, SYS_tgkill, &[pid as c_int, pid as c_int, 0]));
    assert!(signals(own));
    for other in others.iter().filter(|other| **other != own) {
        assert!(!signals(*other));
        assert!(!allowed(numbers(probe, SYS_kill, &[*other as c_int, 0])));
        assert!(!allowed(numbers(probe, SYS_pidfd_open, &[*other as c_int])));
        assert!(!allowed(numbers(probe, SYS_ptrace, &[PTRACE_SEIZE as c_int, *other as c_int])));
    }
    assert!(!allowed(numbers(probe, SYS_clone, &[SIGCHLD])));
    assert!(!allowed(probe.call(SYS_execve, &[Bytes(b"/bin/true")])));
    assert!(!allowed(numbers(probe, SYS_unshare, &[CLONE_NEWUSER])));
    assert!(!allowed(numbers(probe, SYS_io_uring_setup, &[1])));
    let maps = |rights| numbers(probe, SYS_mmap, &[0, 4096, rights, MAP_PRIVATE | MAP_ANONYMOUS]);
    assert!(!allowed(maps(PROT_READ | PROT_EXEC)));
}

#[test]
fn a_service_signals_only_itself_and_starts_no_program() {
    let node = Node::start();
    let mut pids = SERVICES.map(|service| node.pid_of(service)).to_vec();
    pids.push(node.pid());
    for pid in traceable_services().into_iter().map(|service| node.pid_of(service)) {
        assert_keeps_to_itself(&Probe::attach(pid), pid, &pids);
    }
}

#[track_caller]
pub(crate) fn assert_every_thread_is_confined(pid: u32) -> usize {
    let threads = fs::read_dir(format!("/proc/{pid}/task")).unwrap().flatten();
    let ids = threads.map(|thread| thread.file_name().to_str().unwrap().parse().unwrap());
    let layers = |id| ["Seccomp", "NoNewPrivs", "CapEff", "CapPrm"].map(|key| status_of(id, key));
    let none = "0000000000000000";
    // A thread may end while it is looked at.
    let seen: Vec<_> = ids.map(layers).filter(|all| all.iter().all(Option::is_some)).collect();
    for thread in &seen {
        assert_eq!(thread.clone().map(Option::unwrap), ["2", "1", none, none]);
    }
    seen.len()
}

#[test]
fn every_thread_is_confined_and_status_shows_the_layers() {
    let node = Node::start();
    node.add("invoices.csv", invoices(1)).ok();
    node.script(MAIN_PLAN);
    node.run(&["ask", MAIN_JOB]).ok();
    for service in SERVICES {
        assert!(assert_every_thread_is_confined(node.pid_of(service)) >= 1);
        let layers = node.service(service)["sandbox"].clone();
        for layer in ["landlock", "seccomp", "no_new_privs", "no_capabilities"] {
            assert_eq!(layers[layer], true, "{service}: {layer}");
        }
    }
}

#[test]
fn a_service_inherits_no_secret_and_holds_no_file_of_another() {
    let node = Home::default().with("SOME_TOKEN", "hunter2").start();
    for service in traceable_services() {
        let pid = node.pid_of(service);
        let environment = fs::read_to_string(format!("/proc/{pid}/environ")).unwrap();
        assert!(!environment.contains("hunter2"), "{service}");
        let own = node.path("state").join(if service == "notary" { "supervisor" } else { service });
        for (_, target) in descriptors(pid).iter().filter(|(_, target)| target.starts_with('/')) {
            let is_the_lock = service == "notary" && Path::new(target) == node.path("state");
            let is_its_own = Path::new(target).starts_with(&own);
            assert!(target == "/dev/null" || is_the_lock || is_its_own, "{target}");
        }
    }
}

#[test]
fn a_job_reads_its_input_and_reaches_nothing_else() {
    let node = Node::start();
    let file = node.write("many.csv", invoices(20_000));
    // A job is short, so it may take more than one try to catch one.
    let (probe, job, adding) = eventually("a job is caught at work", || {
        node.run(&["config", "set", "owner.business", &jiff::Timestamp::now().to_string()]).ok();
        let mut adding = match node.path("state/vault/many.csv").exists() {
            true => node.begin(&["tool", "invoice_summary", r#"{"period": "today"}"#]),
            false => node.begin(&["documents", "add", &file]),
        };
        while adding.try_wait().unwrap().is_none() {
            let children = children_of(node.pid());
            let job = children.iter().find(|(_, words)| words.contains("confined job"));
            if let Some((job, _)) = job
                && status_of(*job, "Seccomp_filters")
                    == status_of(node.pid_of("agent"), "Seccomp_filters")
            {
                return Some((Probe::attach(*job), *job, adding));
            }
        }
        None
    });

    assert_eq!(assert_every_thread_is_confined(job), 1);
    assert_eq!(descriptors(job).len(), 3);
    assert!(!opens(&probe, &node.path("state/vault/many.csv"), O_RDONLY));
    let first_bytes = [Number(STDIN_FILENO.into()), Bytes(&[0; 4]), Number(4), Number(0)];
    assert_eq!(probe.call(SYS_pread64, &first_bytes), Ok(4));
    for family in [AF_UNIX, AF_INET] {
        assert!(!allowed(numbers(&probe, SYS_socket, &[family, SOCK_STREAM])));
    }
    assert_keeps_to_itself(&probe, job, &[node.pid()]);
    drop(probe);
    Reply::of(adding.wait_with_output().unwrap()).ok();
}

#[test]
fn the_backup_helper_writes_only_to_the_folder_that_it_unpacks_into() {
    let node = Node::start();
    let code = node.recovery_code();
    node.write("state/vault/large", vec![0; 2 << 20]);
    let (backup, home) = (crate::backup::back_up(&node), Home::default());
    home.write("diary.txt", "Private");
    nix::unistd::mkfifo(&home.path("pipe"), nix::sys::stat::Mode::S_IRWXU).unwrap();
    let mut restoring = home.begin(&["restore", "pipe"]);
    restoring.stdin.take().unwrap().write_all(code.as_bytes()).unwrap();
    let mut pipe = fs::File::create(home.path("pipe")).unwrap();
    let (most, rest) = backup.split_at(backup.len() - (1 << 20));
    pipe.write_all(most).unwrap();

    let [(helper, words)] = &children_of(restoring.id())[..] else { panic!("not one child") };
    assert!(words.contains("confined backup") && assert_every_thread_is_confined(*helper) > 1);
    if nix::unistd::getuid().is_root() {
        let probe = Probe::attach(*helper);
        assert!(opens(&probe, &home.path("state/.restoring/supervisor/keys.json"), O_RDWR));
        assert!(!opens(&probe, &home.path("state/beside"), O_WRONLY | O_CREAT));
        assert!(!opens(&probe, &home.path("diary.txt"), O_RDONLY));
        assert!(!opens(&probe, &node.path("state/supervisor/keys.json"), O_RDONLY));
        for family in [AF_UNIX, AF_INET] {
            assert!(!allowed(numbers(&probe, SYS_socket, &[family, SOCK_STREAM])));
        }
        assert_keeps_to_itself(&probe, *helper, &[restoring.id()]);
    } else {
        assert!(fs::File::open(format!("/proc/{helper}/mem")).is_err());
    }
    pipe.write_all(rest).unwrap();
    drop(pipe);
    Reply::of(restoring.wait_with_output().unwrap()).ok();
}
