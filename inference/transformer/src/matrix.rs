//! Weights as the kernels read them.
//!
//! The numbers are those of GGUF's formats, bit for bit. Only their order differs: sixteen rows
//! form a *panel*, and a *line* of a panel holds the same 32-bit word of each row. A vector's lanes
//! are then rows, so no product ends in a sum across lanes, and a line is also half of a fragment
//! of a tensor core's operand.

use bytes::Bytes;
use half::f16;
use serde::{Deserialize, Serialize};

/// The rows of a panel.
pub const LANES: usize = 16;

pub type Line = [u32; LANES];

/// A row is cut into *steps*, and filled up with zeros to a whole one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Format {
    /// 64 halves in 32 words.
    F16,
    /// Two of GGUF's blocks: a word with both scales, then 64 signed bytes.
    Q8_0,
    /// GGUF's block: two halves, twelve bytes of scales and minima, then 256 nibbles.
    Q4K,
    /// GGUF's block: 256 low nibbles, 256 high bit pairs, 16 signed scales and a half.
    Q6K,
}

impl Format {
    pub const ALL: [Self; 4] = [Self::F16, Self::Q8_0, Self::Q4K, Self::Q6K];

    /// The columns and the lines of a step.
    pub const fn step(self) -> (usize, usize) {
        match self {
            Self::F16 => (64, 32),
            Self::Q8_0 => (64, 17),
            Self::Q4K => (256, 36),
            Self::Q6K => (256, 53),
        }
    }

    /// The columns and the bytes of a block in a GGUF file.
    const fn block(self) -> (usize, usize) {
        match self {
            Self::F16 => (1, 2),
            Self::Q8_0 => (32, 34),
            Self::Q4K => (256, 144),
            Self::Q6K => (256, 210),
        }
    }

    pub fn panel_lines(self, width: usize) -> usize {
        let (columns, lines) = self.step();
        width.div_ceil(columns) * lines
    }

    pub fn packed_bytes(self, rows: usize, width: usize) -> usize {
        rows.div_ceil(LANES) * self.panel_lines(width) * size_of::<Line>()
    }

    /// Puts rows as GGUF has them into panels.
    pub fn pack(self, width: usize, rows: &[u8]) -> Vec<Line> {
        let ((columns, lines), (block, block_bytes)) = (self.step(), self.block());
        let (rows, length) = (rows.chunks(width / block * block_bytes), self.panel_lines(width));
        let mut packed = vec![[0; LANES]; rows.len().div_ceil(LANES) * length];
        for (number, row) in rows.enumerate() {
            let panel = packed[number / LANES * length..].chunks_mut(lines);
            for (stored, step) in row.chunks(columns / block * block_bytes).zip(panel) {
                let mut bytes = [0; 4 * 53];
                bytes[..stored.len()].copy_from_slice(stored);
                if self == Self::Q8_0 {
                    bytes[2..36].rotate_right(2);
                }
                for (line, word) in step.iter_mut().zip(bytes.as_chunks().0) {
                    line[number % LANES] = u32::from_le_bytes(*word);
                }
            }
        }
        packed
    }
}

#[derive(Clone)]
pub struct Matrix {
    format: Format,
    rows: usize,
    width: usize,
    bytes: Bytes,
}

impl Matrix {
    /// Nothing, unless the bytes are panels of that size.
    pub fn new(format: Format, rows: usize, width: usize, bytes: Bytes) -> Option<Self> {
        let whole = bytemuck::try_cast_slice::<u8, Line>(&bytes).is_ok();
        let fits = rows > 0 && width > 0 && bytes.len() == format.packed_bytes(rows, width);
        (whole && fits).then_some(Self { format, rows, width, bytes })
    }

    pub fn format(&self) -> Format {
        self.format
    }

    pub fn rows(&self) -> usize {
        self.rows
    }

    pub fn width(&self) -> usize {
        self.width
    }

    pub fn panels(&self) -> usize {
        self.rows.div_ceil(LANES)
    }

    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    pub fn panel(&self, number: usize) -> &[Line] {
        let length = self.format.panel_lines(self.width);
        &bytemuck::cast_slice(&self.bytes)[number * length..][..length]
    }

    /// A row's weights, one by one.
    pub fn row(&self, row: usize) -> impl Iterator<Item = f32> {
        let (panel, (columns, lines)) = (self.panel(row / LANES), self.format.step());
        (0..self.width).map(move |column| {
            let (step, at) = (&panel[column / columns * lines..], column % columns);
            let byte = |at: usize| step[at / 4][row % LANES].to_le_bytes()[at % 4];
            let half = |at: usize| f16::from_le_bytes([byte(at), byte(at + 1)]).to_f32();
            let (block, within) = (at / 32, at % 32);
            match self.format {
                Format::F16 => half(2 * at),
                Format::Q8_0 => half(2 * block) * f32::from(byte(4 + at) as i8),
                Format::Q4K => {
                    let six_bits = |first: usize, shift: usize| match block {
                        0..4 => byte(first + block) & 63,
                        _ => byte(8 + block) >> shift & 15 | byte(first + block - 4) >> 6 << 4,
                    };
                    let quant = byte(16 + block / 2 * 32 + within) >> (block % 2 * 4) & 15;
                    half(0) * f32::from(six_bits(4, 0)) * f32::from(quant)
                        - half(2) * f32::from(six_bits(8, 4))
                }
                Format::Q6K => {
                    let low = byte(block / 4 * 64 + block % 2 * 32 + within) >> (block % 4 / 2 * 4);
                    let high = byte(128 + block / 4 * 32 + within) >> (block % 4 * 2);
                    let quant = f32::from(low & 15 | (high & 3) << 4) - 32.0;
                    half(208) * f32::from(byte(192 + at / 16) as i8) * quant
                }
            }
        })
    }
}
