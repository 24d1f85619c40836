//! Measures the engine as llama.cpp's tools measure theirs.

use std::time::{Duration, Instant};

use ngari_transformer::Choice;

use crate::{Engine, Error};

#[derive(Clone, Copy, Debug)]
pub struct Rates {
    /// How fast the prompt is read, in tokens a second. `decode` has the same unit.
    pub prefill: f64,
    pub decode: f64,
    /// From the prompt's tokens until the first of the answer is chosen.
    pub first_token: Duration,
    /// The bytes a second that decoding reads, of weights and KV cache.
    pub reached: f64,
    /// The best of five passes that do nothing but read the weights.
    pub bandwidth: Option<f64>,
}

impl Engine {
    /// Arbitrary tokens, each rate from an empty context, with a token chosen after each step.
    pub fn bench(&mut self, prompt: usize, generate: usize) -> Result<Rates, Error> {
        self.admit(prompt.max(generate))?;
        // The first passes pay for waking threads and touching buffers.
        self.time(prompt.min(self.backend.batch()), prompt)?;
        self.time(1, 1)?;
        let (first_token, decoding) = (self.time(prompt, prompt)?, self.time(generate, 1)?);
        let passes = (0..5).map(|_| self.backend.bandwidth()).collect::<Result<Vec<_>, _>>()?;
        let ((weights, cached), decode) =
            (self.bytes_a_token, generate as f64 / decoding.as_secs_f64());
        Ok(Rates {
            prefill: prompt as f64 / first_token.as_secs_f64(),
            decode,
            first_token,
            reached: decode * (weights + cached * generate / 2) as f64,
            bandwidth: passes.into_iter().flatten().max_by(f64::total_cmp),
        })
    }

    fn time(&mut self, count: usize, at_a_time: usize) -> Result<Duration, Error> {
        let tokens: Vec<u32> = (0..count).map(|at| (at * 7919 % self.choices) as u32).collect();
        let allowed = &vec![!0; self.choices.div_ceil(32)];
        self.cache.turn_to("", &[]);
        let start = Instant::now();
        for first in (0..count).step_by(at_a_time.max(1)) {
            let row = self.read(&tokens[..count.min(first + at_a_time)], &mut |_| Ok(()))?;
            self.backend.choose(row, &Choice { allowed, temperature: 0.0, seed: 0 })?;
        }
        Ok(start.elapsed())
    }

    /// The text is cut into whole windows of tokens, and the second half of each is scored.
    /// Nothing, if it is shorter than one.
    pub fn perplexity(&mut self, text: &str, window: usize) -> Result<Option<f64>, Error> {
        let (tokens, batch, mut losses) =
            (self.vocabulary.text(text)?, self.backend.batch(), vec![]);
        for tokens in tokens.chunks_exact(window) {
            self.cache.turn_to("", &[]);
            for first in (0..window - 1).step_by(batch) {
                let end = (first + batch).min(window - 1);
                self.read(&tokens[..end], &mut |_| Ok(()))?;
                for position in first.max(window / 2)..end {
                    let logits = self.backend.logits(position - first)?;
                    let next = logits[tokens[position + 1] as usize];
                    losses
                        .push(logits.iter().map(|it| f64::from(it - next).exp()).sum::<f64>().ln());
                }
            }
        }
        Ok((!losses.is_empty()).then(|| (losses.iter().sum::<f64>() / losses.len() as f64).exp()))
    }
}
