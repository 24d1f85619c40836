//! Where everything lies in the one allocation.

use std::cell::Cell;

use ngari_transformer::{Error, LANES, Weights};

use crate::arguments::{self, Address, BATCH, Batch};
use crate::driver::Gpu;

#[derive(Clone, Copy)]
pub(crate) struct Matrix {
    pub(crate) packed: arguments::Matrix,
    pub(crate) width: u32,
}

/// Hands out addresses. Without a GPU it only counts.
pub(crate) struct Arena<'a> {
    pub(crate) gpu: Option<&'a Gpu>,
    pub(crate) next: Cell<Address>,
}

impl Arena<'_> {
    pub(crate) fn take(&self, bytes: usize) -> Address {
        self.next.replace(self.next.get() + bytes.next_multiple_of(256) as Address)
    }

    pub(crate) fn holding(&self, bytes: &[u8]) -> Result<Address, Error> {
        let address = self.take(bytes.len());
        self.gpu.map_or(Ok(()), |gpu| gpu.write(address, bytes)).map(|()| address)
    }

    pub(crate) fn matrix(&self, matrix: &ngari_transformer::Matrix) -> Result<Matrix, Error> {
        let (format, width) = (matrix.format(), matrix.width());
        let packed = arguments::Matrix {
            lines: self.holding(matrix.bytes())?,
            format: format as u32,
            panels: matrix.panels() as u32,
            panel_length: format.panel_lines(width) as u32,
            columns: width.next_multiple_of(format.step().0) as u32,
        };
        Ok(Matrix { packed, width: width as u32 })
    }
}

pub(crate) struct Memory {
    pub(crate) weights: Weights<Matrix, Address>,
    /// Where the weights start and end.
    pub(crate) of_weights: (Address, Address),
    pub(crate) turns: Address,
    pub(crate) cache: Address,
    pub(crate) batch: Address,
    pub(crate) stream: Address,
    /// Queries, keys and values, or the feed-forward's inner values.
    pub(crate) projected: Address,
    pub(crate) queries: Address,
    pub(crate) mixed: Address,
    pub(crate) encoded: Address,
    pub(crate) factors: Address,
    pub(crate) logits: Address,
    pub(crate) allowed: Address,
    pub(crate) chosen: Address,
}

impl Memory {
    pub(crate) fn new(gpu: &mut Gpu, weights: &Weights, pages: usize) -> Result<Self, Error> {
        let next = Cell::new(gpu.allocate(Self::bytes(weights, pages))?);
        Self::within(&Arena { gpu: Some(gpu), next }, weights, pages)
    }

    pub(crate) fn bytes(weights: &Weights, pages: usize) -> usize {
        let counting = Arena { gpu: None, next: Cell::new(0) };
        Self::within(&counting, weights, pages).map_or(0, |_| counting.next.get() as usize)
    }

    fn within(arena: &Arena, weights: &Weights, pages: usize) -> Result<Self, Error> {
        let (shape, widest, start) = (&weights.shape, weights.widest(), arena.next.get());
        let turns: Vec<_> = (0..shape.context).flat_map(|position| shape.turns(position)).collect();
        let floats = |each_token: usize| arena.take(BATCH * each_token * 4);
        let logits = weights.output().panels() * LANES;
        Ok(Self {
            weights: weights.convert(
                |matrix| arena.matrix(matrix),
                |vector| arena.holding(bytemuck::cast_slice(vector)),
            )?,
            of_weights: (start, arena.next.get()),
            turns: arena.holding(bytemuck::cast_slice(&turns))?,
            cache: arena.take(pages * shape.page_bytes()),
            batch: arena.take(size_of::<Batch>()),
            stream: floats(weights.embedding.width().next_multiple_of(LANES)),
            projected: floats(widest.max((shape.heads + 2 * shape.kv_heads) * shape.head_size)),
            queries: floats(shape.heads * shape.padded_head() / 2),
            mixed: floats(shape.heads * shape.head_size),
            encoded: floats(widest / 2),
            factors: floats(1),
            logits: arena.take(logits * 4),
            allowed: arena.take(logits.div_ceil(32) * 4),
            chosen: arena.take(4),
        })
    }
}
