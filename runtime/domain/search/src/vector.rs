//! An embedding at eight bits.

use serde::{Deserialize, Serialize};

/// An empty one is close to nothing.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Vector {
    scale: f32,
    #[serde(with = "hex")]
    values: Vec<u8>,
}

impl Vector {
    /// `floats` has the length one.
    pub fn of(floats: &[f32]) -> Self {
        let scale = floats.iter().fold(f32::MIN_POSITIVE, |most, it| most.max(it.abs())) / 127.0;
        Self { scale, values: floats.iter().map(|it| (it / scale).round() as i8 as u8).collect() }
    }

    pub fn cosine(&self, other: &Self) -> f32 {
        let pairs = self.values.iter().zip(&other.values);
        let sum: i32 = pairs.map(|(a, b)| i32::from(*a as i8) * i32::from(*b as i8)).sum();
        sum as f32 * self.scale * other.scale
    }
}
