//! Choosing the next token. The noise depends on the seed and the token alone, so that every
//! backend makes the same choice, in any order.

use crate::Error;

pub struct Choice<'a> {
    /// A bit for each token, lowest first. At least one is set.
    pub allowed: &'a [u32],
    /// 0 takes the likeliest token, and the first of equals.
    pub temperature: f32,
    pub seed: u32,
}

/// MurmurHash3's finaliser.
fn scramble(mut bits: u32) -> u32 {
    bits = (bits ^ bits >> 16).wrapping_mul(0x85eb_ca6b);
    bits = (bits ^ bits >> 13).wrapping_mul(0xc2b2_ae35);
    bits ^ bits >> 16
}

impl Choice<'_> {
    /// The highest logit after Gumbel noise is a sample of their softmax.
    fn score(&self, token: u32, logit: f32) -> f32 {
        if self.temperature == 0.0 {
            return logit;
        }
        let uniform = ((scramble(scramble(self.seed) ^ token) >> 9) as f32 + 0.5) / 8_388_608.0;
        logit - self.temperature * (-uniform.ln()).ln()
    }

    pub fn among(&self, logits: &[f32]) -> Result<u32, Error> {
        let mut best = (f32::NEG_INFINITY, None);
        for (token, &logit) in (0u32..).zip(logits) {
            if !logit.is_finite() {
                return Err(Error::NotANumber);
            }
            if self.allowed[token as usize / 32] >> (token % 32) & 1 == 1 {
                let score = self.score(token, logit);
                if score > best.0 {
                    best = (score, Some(token));
                }
            }
        }
        best.1.ok_or(Error::NotANumber)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn allowed_tokens_are_drawn_as_often_as_their_softmax_says() {
        let logits = [1.0f32, 900.0, 4.0, 25.0].map(f32::ln);
        let mut counts = [0u32; 4];
        for seed in 0..80_000 {
            let choice = Choice { allowed: &[0b1101], temperature: 2.0, seed };
            counts[choice.among(&logits).unwrap() as usize] += 1;
        }
        assert_eq!(counts.map(|count| (count + 500) / 1000), [10, 0, 20, 50]);
    }
}
