//! The shared checks. They run on the simulator, unless `NGARI_GPU` is `real`.

#![allow(unsafe_code)]

use std::cell::Cell;
use std::ffi::CString;

use ngari_transformer::{Backend, LANES, Matrix, Weights, checks};

use crate::Gpu;
use crate::memory::Arena;
use crate::product::{Multiplier, Output};

fn gpu() -> Gpu {
    let real = std::env::var("NGARI_GPU").is_ok_and(|which| which == "real");
    if !real {
        // From target/PROFILE/deps. Once it is loaded, it answers to its name.
        let path =
            std::env::current_exe().unwrap().with_file_name("../../test-tools/gpu/libcuda.so");
        let path = CString::new(path.into_os_string().into_encoded_bytes()).unwrap();
        // SAFETY: the library is the project's own.
        let library = unsafe { libc::dlopen(path.as_ptr(), libc::RTLD_NOW) };
        assert!(!library.is_null(), "`tests/run setup` builds the simulator");
    }
    let gpu = Gpu::open().unwrap();
    assert_eq!(gpu.name != "Simulated GPU", real);
    gpu
}

fn make(weights: Weights, pages: usize) -> Box<dyn Backend> {
    gpu().backend(&weights, pages).unwrap()
}

fn product(matrix: &Matrix, rows: &[Vec<f32>]) -> Vec<Vec<f32>> {
    let (mut gpu, stride) = (gpu(), matrix.width().next_multiple_of(LANES));
    let arena = Arena { next: Cell::new(gpu.allocate(4 << 20).unwrap()), gpu: Some(&gpu) };
    let padded = rows.iter().flat_map(|row| row.iter().copied().chain([0.0; LANES]).take(stride));
    let inputs = arena.holding(bytemuck::cast_slice(&padded.collect::<Vec<_>>())).unwrap();
    let [encoded, factors, out] = [1 << 19; 3].map(|bytes| arena.take(bytes));
    let by = Multiplier { gpu: &gpu, tokens: rows.len() as u32, epsilon: 0.0, encoded, factors };
    by.multiply(&[arena.matrix(matrix).unwrap()], (inputs, 0), (Output::Set, out)).unwrap();
    let mut results = vec![0.0; rows.len() * matrix.panels() * LANES];
    gpu.read(out, &mut results).unwrap();
    results.chunks(matrix.panels() * LANES).map(|row| row[..matrix.rows()].to_vec()).collect()
}

/// The tensor cores take weights as halves, which have eleven bits.
#[test]
fn products_match_the_plain_ones() {
    checks::products(&product, 5e-3);
}

#[test]
fn the_forward_pass_matches_the_plain_one() {
    checks::forward_pass(&make);
}

#[test]
fn pages_carry_a_long_conversation() {
    checks::pages(&make);
}

#[test]
fn sampling_keeps_to_the_mask_and_notices_damage() {
    checks::sampling(&make);
}
