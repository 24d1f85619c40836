//! The shared checks, on every set of instructions that this processor has.

#![allow(clippy::unwrap_used, unsafe_code)]

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

use ngari_cpu::Instructions;
use ngari_transformer::{Choice, checks};

fn on_each(check: fn(checks::Make)) {
    let sets = Instructions::available();
    // Under emulation, so that a processor without them cannot pass for one with.
    if let Ok(name) = std::env::var("NGARI_INSTRUCTIONS") {
        assert_eq!(Instructions::best().name(), name);
    }
    for set in sets {
        println!("{}", set.name());
        check(&|weights, pages| set.backend(weights, pages, 2).unwrap());
    }
}

#[test]
fn the_forward_pass_matches_the_plain_one() {
    on_each(checks::forward_pass);
}

#[test]
fn pages_carry_a_long_conversation() {
    on_each(checks::pages);
}

#[test]
fn sampling_keeps_to_the_mask_and_notices_damage() {
    on_each(checks::sampling);
}

thread_local!(static ALLOCATIONS: Cell<usize> = const { Cell::new(0) });

struct Counting;

// SAFETY: it passes everything on to the system's.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        // SAFETY: the caller's promises hold for it too.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        // SAFETY: as above.
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

#[test]
fn a_token_allocates_nothing() {
    let mut backend = Instructions::best().backend(checks::QUANTISED.weights(), 2, 1).unwrap();
    let before = ALLOCATIONS.get();
    for position in 0..70 {
        backend.read(&[3], position, &[1, 0]).unwrap();
        backend.choose(0, &Choice { allowed: &[!0; 4], temperature: 1.0, seed: 1 }).unwrap();
    }
    assert!(before > 0 && ALLOCATIONS.get() == before);
}
