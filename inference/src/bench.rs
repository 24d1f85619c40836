//! Measures the engine as llama-bench does: arbitrary tokens, no sampling, an empty context.

use std::time::Instant;

use crate::{Engine, Error};

/// In tokens a second.
#[derive(Clone, Copy, Debug)]
pub struct Rates {
    pub prefill: f64,
    pub decode: f64,
}

impl Engine {
    pub fn bench(&mut self, prompt: usize, generate: usize) -> Result<Rates, Error> {
        let (tokens, limit) = (prompt.max(generate), self.network.shape.context);
        if tokens > limit {
            return Err(Error::TooLong { tokens, limit });
        }
        // The first pass pays for threads and for repacking the weights.
        self.rate(2, 2)?;
        self.rate(1, 1)?;
        Ok(Rates { prefill: self.rate(prompt, prompt)?, decode: self.rate(generate, 1)? })
    }

    fn rate(&mut self, count: usize, at_a_time: usize) -> Result<f64, Error> {
        let size = self.network.vocabulary_size;
        let tokens: Vec<u32> = (0..count).map(|index| (index * 7919 % size) as u32).collect();
        self.cache.tokens.clear();
        let start = Instant::now();
        for tokens in tokens.chunks(at_a_time.max(1)) {
            self.read(tokens, &|_| {})?;
        }
        Ok(count as f64 / start.elapsed().as_secs_f64())
    }
}
