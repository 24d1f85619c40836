//! The seccomp layer: the system calls that each ability allows. All others fail with EPERM.

use std::collections::BTreeMap;

use libc::*;
use seccompiler::{
    BackendError, BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition,
    SeccompFilter, SeccompRule,
};

use crate::{Ability, Error, during};

/// A call, and what its arguments must satisfy. Several rules for one call are alternatives.
type Rule = (c_long, Vec<Test>);

/// The low 32 bits of an argument, under a mask, equal a value.
#[derive(Clone, Copy)]
struct Test {
    argument: u8,
    mask: u32,
    value: u32,
}

fn is(argument: u8, value: c_int) -> Test {
    masked(argument, !0, value)
}

fn masked(argument: u8, mask: c_int, value: c_int) -> Test {
    Test { argument, mask: mask as u32, value: value as u32 }
}

fn any(calls: &[c_long]) -> Vec<Rule> {
    calls.iter().map(|call| (*call, Vec::new())).collect()
}

fn one_of(call: c_long, argument: u8, values: &[c_int]) -> Vec<Rule> {
    values.iter().map(|value| (call, vec![is(argument, *value)])).collect()
}

/// Calls that arm64 has only in their newer forms.
#[cfg(target_arch = "x86_64")]
mod older {
    use libc::*;
    pub(super) const WAITING: &[c_long] = &[SYS_epoll_wait, SYS_poll];
    pub(super) const FILES: &[c_long] =
        &[SYS_open, SYS_mkdir, SYS_rmdir, SYS_unlink, SYS_rename, SYS_renameat, SYS_readlink];
    pub(super) const GPU: &[c_long] = &[SYS_access, SYS_stat, SYS_lstat, SYS_pipe];
    pub(super) const PROGRAM: &[c_long] =
        &[SYS_access, SYS_stat, SYS_lstat, SYS_open, SYS_readlink, SYS_dup2, SYS_arch_prctl];
}

#[cfg(target_arch = "aarch64")]
mod older {
    use libc::c_long;
    pub(super) const WAITING: &[c_long] = &[];
    /// renameat, which the libc crate does not name on arm64.
    pub(super) const FILES: &[c_long] = &[38];
    pub(super) const GPU: &[c_long] = &[];
    pub(super) const PROGRAM: &[c_long] = &[];
}

/// The socket type, without the flags that share its argument.
const SOCKET_TYPE: c_int = 0xf;
/// The byte of an ioctl's number that says whose it is, and its value in `linux/gpio.h`.
const REQUEST_FAMILY: c_int = 0xff00;
const GPIO_REQUESTS: c_int = 0xb400;

fn everyone() -> Vec<Rule> {
    let pid = std::process::id() as c_int;
    [
        // Descriptors that it already holds.
        any(&[SYS_read, SYS_readv, SYS_pread64, SYS_write, SYS_writev, SYS_lseek, SYS_close]),
        any(&[SYS_fstat, SYS_newfstatat, SYS_statx]),
        // Not F_SETOWN, which aims signals at other processes.
        one_of(SYS_fcntl, 1, &[F_GETFD, F_SETFD, F_GETFL, F_SETFL, F_DUPFD_CLOEXEC]),
        // Memory, but none that can run as code.
        any(&[SYS_brk, SYS_munmap, SYS_mremap, SYS_madvise]),
        vec![
            (SYS_mmap, vec![masked(2, PROT_EXEC, 0)]),
            (SYS_mprotect, vec![masked(2, PROT_EXEC, 0)]),
        ],
        // Locks, clocks, and seeds for hash tables.
        any(&[SYS_futex, SYS_sched_yield, SYS_clock_gettime, SYS_gettimeofday, SYS_getrandom]),
        any(&[SYS_clock_nanosleep, SYS_nanosleep, SYS_restart_syscall, SYS_sched_getaffinity]),
        // Its own signals and its own end. `abort` signals the calling process.
        any(&[SYS_rt_sigaction, SYS_rt_sigprocmask, SYS_rt_sigreturn, SYS_sigaltstack]),
        any(&[SYS_getpid, SYS_gettid, SYS_exit, SYS_exit_group]),
        one_of(SYS_tgkill, 0, &[pid]),
    ]
    .concat()
}

fn rules(ability: Ability) -> Vec<Rule> {
    match ability {
        Ability::Serve => [
            // Threads, but no processes.
            vec![(SYS_clone, vec![masked(0, CLONE_THREAD, CLONE_THREAD)])],
            any(&[SYS_set_robust_list, SYS_rseq, SYS_getuid, SYS_geteuid]),
            one_of(SYS_prctl, 0, &[PR_SET_NAME, PR_GET_NAME]),
            one_of(SYS_prlimit64, 0, &[0]),
            // Answered with ENOSYS by the filter in `restrict`.
            any(&[SYS_clone3]),
            // The event loop. tokio wakes itself for signals through a stream pair; a datagram
            // pair could be aimed at another socket.
            any(&[SYS_epoll_create1, SYS_epoll_ctl, SYS_epoll_pwait, SYS_eventfd2, SYS_ppoll]),
            any(older::WAITING),
            vec![(SYS_socketpair, vec![is(0, AF_UNIX), masked(1, SOCKET_TYPE, SOCK_STREAM)])],
            one_of(SYS_ioctl, 1, &[FIONBIO as c_int]),
            // Channels. MSG_FASTOPEN would make a send connect.
            any(&[SYS_recvmsg, SYS_recvfrom, SYS_shutdown]),
            vec![(SYS_sendmsg, vec![masked(2, MSG_FASTOPEN, 0)])],
            vec![(SYS_sendto, vec![masked(3, MSG_FASTOPEN, 0)])],
        ]
        .concat(),
        // Not chmod, chown, utimes or xattrs, which Landlock does not govern.
        Ability::Files => [
            any(&[SYS_openat, SYS_getdents64, SYS_readlinkat, SYS_getcwd, SYS_fstatfs]),
            any(&[SYS_mkdirat, SYS_unlinkat, SYS_renameat2, SYS_linkat]),
            any(&[SYS_pwrite64, SYS_ftruncate, SYS_fsync, SYS_fdatasync, SYS_flock]),
            one_of(SYS_fcntl, 1, &[F_OFD_GETLK, F_OFD_SETLK, F_OFD_SETLKW]),
            any(older::FILES),
        ]
        .concat(),
        Ability::Accept => [
            any(&[SYS_accept4, SYS_getsockname, SYS_getsockopt]),
            vec![(SYS_setsockopt, vec![is(1, IPPROTO_TCP), is(2, TCP_NODELAY)])],
        ]
        .concat(),
        // With no capability, a routing socket can only read.
        Ability::Multicast => [
            [AF_INET, AF_INET6]
                .map(|family| (SYS_socket, vec![is(0, family), masked(1, SOCKET_TYPE, SOCK_DGRAM)]))
                .into(),
            vec![(SYS_socket, vec![is(0, AF_NETLINK), is(2, NETLINK_ROUTE)])],
            any(&[SYS_bind, SYS_getsockname, SYS_getsockopt, SYS_setsockopt]),
            one_of(SYS_ioctl, 1, &[SIOCGIFINDEX as c_int, SIOCGIFNAME as c_int]),
        ]
        .concat(),
        // No Unix sockets: one could reach the socket on which the owner approves.
        Ability::Connect => [
            [AF_INET, AF_INET6]
                .into_iter()
                .flat_map(|family| [SOCK_STREAM, SOCK_DGRAM].map(|kind| (family, kind)))
                .map(|(family, kind)| {
                    (SYS_socket, vec![is(0, family), masked(1, SOCKET_TYPE, kind)])
                })
                .collect(),
            any(&[SYS_connect, SYS_getsockopt, SYS_setsockopt, SYS_getsockname, SYS_getpeername]),
            // The C library's resolver.
            any(&[SYS_sendmmsg, SYS_uname]),
            one_of(SYS_ioctl, 1, &[FIONREAD as c_int]),
        ]
        .concat(),
        // Not TIOCSTI, which types into a terminal, nor any request of a disk's.
        Ability::Panel => [
            vec![(SYS_ioctl, vec![masked(1, REQUEST_FAMILY, GPIO_REQUESTS)])],
            one_of(SYS_ioctl, 1, &[TCGETS, TCSETS, TCGETS2, TCSETS2].map(|it| it as c_int)),
        ]
        .concat(),
        Ability::MemoryFiles => any(&[SYS_memfd_create]),
        Ability::AuditLog => any(&[SYS_fallocate, SYS_fadvise64]),
        Ability::Pipes => any(&[SYS_pipe2]),
        // With no path, the call applies to a descriptor.
        Ability::FileTimes => one_of(SYS_utimensat, 1, &[0]),
        // `open_by_handle_at`, which that capability also allows, stays forbidden.
        Ability::ReadOthersFiles => Vec::new(),
        Ability::Watch => any(&[SYS_inotify_init1, SYS_inotify_add_watch]),
        // Landlock says which program, and lets it only read its own files.
        Ability::Program => [
            any(&[
                SYS_execve,
                SYS_dup,
                SYS_dup3,
                SYS_set_tid_address,
                SYS_set_robust_list,
                SYS_rseq,
            ]),
            vec![
                (SYS_mmap, vec![masked(2, PROT_WRITE, 0)]),
                (SYS_mprotect, vec![masked(2, PROT_WRITE, 0)]),
            ],
            any(&[
                SYS_openat,
                SYS_getdents64,
                SYS_readlinkat,
                SYS_getcwd,
                SYS_faccessat,
                SYS_faccessat2,
            ]),
            any(&[
                SYS_getuid,
                SYS_geteuid,
                SYS_getgid,
                SYS_getegid,
                SYS_clock_getres,
                SYS_getrusage,
            ]),
            one_of(SYS_prlimit64, 0, &[0]),
            one_of(SYS_ioctl, 1, &[FIOCLEX as c_int, FIONCLEX as c_int]),
            any(older::PROGRAM),
        ]
        .concat(),
        Ability::Gpu => [
            // A library's code, but no memory that is writable too.
            vec![(SYS_mmap, vec![masked(2, PROT_WRITE, 0)])],
            // Its requests are undocumented. Landlock decides which devices there are to ask.
            any(&[SYS_ioctl]),
            // It listens for other CUDA processes. Without `connect`, that reaches nobody.
            vec![(SYS_socket, vec![is(0, AF_UNIX), masked(1, SOCKET_TYPE, SOCK_SEQPACKET)])],
            any(&[SYS_bind, SYS_listen, SYS_setsockopt, SYS_memfd_create, SYS_pipe2, SYS_dup]),
            any(&[SYS_uname, SYS_sysinfo, SYS_statfs, SYS_faccessat, SYS_faccessat2]),
            any(&[SYS_get_mempolicy, SYS_clock_getres, SYS_getgid, SYS_getegid]),
            any(&[SYS_sched_get_priority_max, SYS_sched_get_priority_min]),
            any(older::GPU),
        ]
        .concat(),
    }
}

pub(crate) fn restrict(abilities: &[Ability]) -> Result<(), Error> {
    let mut allowed = everyone();
    allowed.extend(abilities.iter().flat_map(|ability| rules(*ability)));
    // clone3 keeps its flags in memory, where seccomp cannot look. ENOSYS sends the C library
    // to clone, whose flags it can check.
    let filters = [
        compile(any(&[SYS_clone3]), SeccompAction::Errno(ENOSYS as u32), SeccompAction::Allow),
        compile(allowed, SeccompAction::Allow, SeccompAction::Errno(EPERM as u32)),
    ];
    for filter in filters {
        let filter = filter.map_err(during("build the seccomp filter"))?;
        seccompiler::apply_filter_all_threads(&filter).map_err(during("apply seccomp"))?;
    }
    Ok(())
}

fn compile(
    rules: Vec<Rule>,
    matched: SeccompAction,
    otherwise: SeccompAction,
) -> Result<BpfProgram, BackendError> {
    let mut by_call = BTreeMap::<i64, Vec<SeccompRule>>::new();
    // To seccompiler, a call with no alternatives is allowed, and one with some only as they say.
    let free = Vec::from_iter(rules.iter().filter(|it| it.1.is_empty()).map(|it| it.0));
    for (call, tests) in rules {
        let alternatives = by_call.entry(call).or_default();
        if !free.contains(&call) {
            let conditions = tests.into_iter().map(|Test { argument, mask, value }| {
                let equal = SeccompCmpOp::MaskedEq(mask.into());
                SeccompCondition::new(argument, SeccompCmpArgLen::Dword, equal, value.into())
            });
            alternatives.push(SeccompRule::new(conditions.collect::<Result<_, _>>()?)?);
        }
    }
    SeccompFilter::new(by_call, otherwise, matched, std::env::consts::ARCH.try_into()?)?.try_into()
}
