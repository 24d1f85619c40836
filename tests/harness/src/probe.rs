//! Makes a running process issue a system call, as code that had taken it over would.
//!
//! So a sandbox is tested on the real child, and the product needs no hook for it.

use std::fs::{self, File};
use std::os::unix::fs::FileExt;

use libc::{c_long, user_regs_struct};
use nix::errno::Errno;
use nix::sys::ptrace;
use nix::sys::wait::{WaitPidFlag, waitpid};
use nix::unistd::Pid;

/// Below the stack pointer, and past the part that a function may use without moving it.
const SCRATCH: u64 = 1024;

#[derive(Clone, Copy)]
pub enum Argument<'a> {
    Number(i64),
    /// A pointer to these bytes and a zero.
    Bytes(&'a [u8]),
}

/// The process stands still until this is dropped.
pub struct Probe {
    pid: Pid,
    saved: user_regs_struct,
    memory: File,
    instruction: u64,
}

impl Probe {
    pub fn attach(pid: u32) -> Self {
        let memory = File::options().read(true).write(true).open(format!("/proc/{pid}/mem"));
        let (memory, pid) = (memory.unwrap(), Pid::from_raw(pid as i32));
        ptrace::seize(pid, ptrace::Options::empty()).unwrap();
        ptrace::interrupt(pid).unwrap();
        waitpid(pid, Some(WaitPidFlag::__WALL)).unwrap();
        let instruction = find_instruction(pid, &memory);
        Self { pid, saved: ptrace::getregs(pid).unwrap(), memory, instruction }
    }

    pub fn call(&self, number: c_long, arguments: &[Argument]) -> Result<i64, Errno> {
        let mut values = [0; 6];
        let mut free = machine::stack(&self.saved) - SCRATCH;
        for (value, argument) in values.iter_mut().zip(arguments) {
            *value = match argument {
                Argument::Number(number) => *number as u64,
                Argument::Bytes(bytes) => {
                    free -= (bytes.len() as u64 + 1).next_multiple_of(16);
                    self.memory.write_all_at(&[*bytes, &[0]].concat(), free).unwrap();
                    free
                }
            };
        }
        let registers = machine::calling(self.saved, self.instruction, number as u64, values);
        ptrace::setregs(self.pid, registers).unwrap();
        // The first step may only finish the call in which the process was stopped.
        loop {
            ptrace::step(self.pid, None).unwrap();
            waitpid(self.pid, Some(WaitPidFlag::__WALL)).unwrap();
            match machine::result(&ptrace::getregs(self.pid).unwrap(), self.instruction) {
                Some(error @ -4095..0) => return Err(Errno::from_raw(-error as i32)),
                Some(value) => return Ok(value),
                None => {}
            }
        }
    }
}

impl Drop for Probe {
    fn drop(&mut self) {
        let _ = ptrace::setregs(self.pid, self.saved);
        let _ = ptrace::detach(self.pid, None);
    }
}

/// Some place in the C library where the instruction for a system call stands.
fn find_instruction(pid: Pid, memory: &File) -> u64 {
    let maps = fs::read_to_string(format!("/proc/{pid}/maps")).unwrap();
    let code = maps.lines().find(|line| line.contains(" r-xp ") && line.contains("/libc"));
    let (start, end) = code.unwrap().split(' ').next().unwrap().split_once('-').unwrap();
    let [start, end] = [start, end].map(|address| u64::from_str_radix(address, 16).unwrap());
    let mut code = vec![0; (end - start) as usize];
    memory.read_exact_at(&mut code, start).unwrap();
    start
        + code.chunks(machine::CALL.len()).position(|bytes| bytes == machine::CALL).unwrap() as u64
            * machine::CALL.len() as u64
}

#[cfg(target_arch = "x86_64")]
mod machine {
    use libc::user_regs_struct as Registers;

    pub(super) const CALL: &[u8] = &[0x0f, 0x05];

    pub(super) fn stack(registers: &Registers) -> u64 {
        registers.rsp
    }

    pub(super) fn calling(rest: Registers, rip: u64, rax: u64, values: [u64; 6]) -> Registers {
        let [rdi, rsi, rdx, r10, r8, r9] = values;
        // With no call number there, the kernel does not restart the interrupted call.
        Registers { rip, rax, rdi, rsi, rdx, r10, r8, r9, orig_rax: u64::MAX, ..rest }
    }

    pub(super) fn result(registers: &Registers, call: u64) -> Option<i64> {
        (registers.rip != call).then_some(registers.rax as i64)
    }
}

#[cfg(target_arch = "aarch64")]
mod machine {
    use libc::user_regs_struct as Registers;

    pub(super) const CALL: &[u8] = &[0x01, 0x00, 0x00, 0xd4];

    pub(super) fn stack(registers: &Registers) -> u64 {
        registers.sp
    }

    pub(super) fn calling(mut rest: Registers, pc: u64, call: u64, values: [u64; 6]) -> Registers {
        rest.regs[..6].copy_from_slice(&values);
        rest.regs[8] = call;
        Registers { pc, ..rest }
    }

    pub(super) fn result(registers: &Registers, call: u64) -> Option<i64> {
        (registers.pc != call).then_some(registers.regs[0] as i64)
    }
}
