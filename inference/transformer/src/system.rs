//! What the engine asks of the system about memory.

use std::fs::File;
use std::io;

use bytes::Bytes;

/// Maps a file that is only ever replaced, never changed in place.
pub fn map(file: &File) -> io::Result<Bytes> {
    // SAFETY: such a file keeps its bytes for as long as it is mapped.
    Ok(Bytes::from_owner(unsafe { memmap2::Mmap::map(file) }?))
}

/// Reading a tokenizer leaves tens of megabytes free among what stays, and glibc would keep them.
pub fn give_back_memory() {
    // SAFETY: it has no conditions.
    #[cfg(target_env = "gnu")]
    unsafe {
        libc::malloc_trim(0);
    }
}
