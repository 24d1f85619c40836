//! A model's dimensions, from `config.json` or from a GGUF file's metadata.

use std::f64::consts::TAU;

use serde::Deserialize;

use crate::Error;
use crate::files::Gguf;

/// More than any request needs, and a bound on the memory of the KV cache.
const LONGEST_CONTEXT: usize = 8192;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Architecture {
    Llama,
    /// Llama with a norm on each head of the queries and keys.
    Qwen3,
}

#[derive(Debug)]
pub(crate) struct Shape {
    pub(crate) architecture: Architecture,
    pub(crate) layers: usize,
    pub(crate) heads: usize,
    pub(crate) kv_heads: usize,
    pub(crate) head_size: usize,
    pub(crate) context: usize,
    pub(crate) epsilon: f32,
    /// The angle by which each pair of a head turns from one position to the next.
    pub(crate) frequencies: Vec<f64>,
    /// A pair is two neighbours, and not one value from each half. llama.cpp reorders Llama's
    /// weights that way.
    pub(crate) interleaved: bool,
}

#[derive(Deserialize)]
pub(crate) struct Config {
    model_type: String,
    #[serde(default)]
    hidden_size: usize,
    #[serde(default)]
    num_hidden_layers: usize,
    #[serde(default)]
    num_attention_heads: usize,
    num_key_value_heads: Option<usize>,
    head_dim: Option<usize>,
    max_position_embeddings: Option<usize>,
    rms_norm_eps: Option<f32>,
    rope_theta: Option<f64>,
    rope_scaling: Option<Rope>,
    /// Where transformers 5 puts the two above.
    rope_parameters: Option<Rope>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Rope {
    rope_type: Option<String>,
    r#type: Option<String>,
    rope_theta: Option<f64>,
    factor: f64,
    low_freq_factor: f64,
    high_freq_factor: f64,
    original_max_position_embeddings: f64,
}

impl Rope {
    fn scale(&self, frequency: f64) -> Result<f64, Error> {
        match self.rope_type.as_deref().or(self.r#type.as_deref()) {
            None | Some("default") => Ok(frequency),
            Some("llama3") => {
                let turns = self.original_max_position_embeddings * frequency / TAU;
                let kept =
                    (turns - self.low_freq_factor) / (self.high_freq_factor - self.low_freq_factor);
                let kept = kept.clamp(0.0, 1.0);
                Ok(frequency * (kept + (1.0 - kept) / self.factor))
            }
            Some(other) => Err(Error::Unsupported(format!("RoPE scaling of the kind {other}"))),
        }
    }
}

fn architecture(name: &str) -> Result<Architecture, Error> {
    match name {
        "llama" => Ok(Architecture::Llama),
        "qwen3" => Ok(Architecture::Qwen3),
        other => Err(Error::Unsupported(format!("the architecture {other}"))),
    }
}

fn frequencies(base: f64, head_size: usize) -> impl Iterator<Item = f64> {
    // `checked` refuses a larger head.
    (0..head_size.min(1024) / 2).map(move |pair| base.powf(-2.0 * pair as f64 / head_size as f64))
}

impl Shape {
    pub(crate) fn of_config(config: Config) -> Result<Self, Error> {
        let heads = config.num_attention_heads;
        let head_size = config.head_dim.unwrap_or(config.hidden_size / heads.max(1));
        let rope = config.rope_parameters.or(config.rope_scaling).unwrap_or_default();
        let base = rope.rope_theta.or(config.rope_theta).unwrap_or(10_000.0);
        Self {
            architecture: architecture(&config.model_type)?,
            layers: config.num_hidden_layers,
            heads,
            kv_heads: config.num_key_value_heads.unwrap_or(heads),
            head_size,
            context: config.max_position_embeddings.unwrap_or(2048),
            epsilon: config.rms_norm_eps.unwrap_or(1e-6),
            frequencies: frequencies(base, head_size)
                .map(|f| rope.scale(f))
                .collect::<Result<_, _>>()?,
            interleaved: false,
        }
        .checked()
    }

    pub(crate) fn of_gguf(file: &mut Gguf) -> Result<Self, Error> {
        let name = file.text("general.architecture").unwrap_or("that it does not name").to_owned();
        let architecture = architecture(&name)?;
        let divisors: Vec<f32> = match file.has("rope_freqs.weight") {
            true => file.floats("rope_freqs.weight")?.to_vec1()?,
            false => Vec::new(),
        };
        if let Some(kind) =
            file.text(&format!("{name}.rope.scaling.type")).filter(|kind| *kind != "none")
        {
            return Err(Error::Unsupported(format!("RoPE scaling of the kind {kind}")));
        }
        let count = |key: &str| file.count(&format!("{name}.{key}"));
        let float = |key: &str| file.value(&format!("{name}.{key}"))?.to_f32().ok();
        let heads = count("attention.head_count").unwrap_or(0);
        let width = count("embedding_length").unwrap_or(0);
        let head_size = count("attention.key_length").unwrap_or(width / heads.max(1));
        let base = float("rope.freq_base").unwrap_or(10_000.0).into();
        let divisors = divisors.into_iter().chain(std::iter::repeat(1.0));
        Self {
            architecture,
            layers: count("block_count").unwrap_or(0),
            heads,
            kv_heads: count("attention.head_count_kv").unwrap_or(heads),
            head_size,
            context: count("context_length").unwrap_or(2048),
            epsilon: float("attention.layer_norm_rms_epsilon").unwrap_or(1e-6),
            frequencies: frequencies(base, head_size)
                .zip(divisors)
                .map(|(f, by)| f / f64::from(by))
                .collect(),
            interleaved: architecture == Architecture::Llama,
        }
        .checked()
    }

    fn checked(self) -> Result<Self, Error> {
        let counts = [self.layers, self.heads, self.kv_heads, self.head_size];
        if counts.iter().any(|count| !(1..=1024).contains(count))
            || !self.heads.is_multiple_of(self.kv_heads)
            || !self.head_size.is_multiple_of(2)
        {
            let [layers, heads, kv_heads, size] = counts;
            let shape = format!("{layers} layers of {heads}/{kv_heads} heads of size {size}");
            return Err(Error::Unsupported(shape));
        }
        Ok(Self { context: self.context.min(LONGEST_CONTEXT), ..self })
    }
}
