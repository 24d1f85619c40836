//! A model's dimensions, from `config.json` or from a GGUF file's metadata.

use std::f64::consts::TAU;

use candle_core::Device;
use ngari_transformer::Shape;
use serde::Deserialize;

use crate::Error;
use crate::gguf::Gguf;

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

/// Qwen3 is Llama with a norm on each head of the queries and keys.
fn has_head_norms(architecture: &str) -> Result<bool, Error> {
    match architecture {
        "llama" => Ok(false),
        "qwen3" => Ok(true),
        other => Err(Error::Unsupported(format!("the architecture {other}"))),
    }
}

fn frequencies(base: f64, head_size: usize) -> impl Iterator<Item = f64> {
    // `checked` refuses a larger head.
    (0..head_size.min(1024) / 2).map(move |pair| base.powf(-2.0 * pair as f64 / head_size as f64))
}

pub(crate) fn of_config(config: Config) -> Result<Shape, Error> {
    let heads = config.num_attention_heads;
    let head_size = config.head_dim.unwrap_or(config.hidden_size / heads.max(1));
    let rope = config.rope_parameters.or(config.rope_scaling).unwrap_or_default();
    let base = rope.rope_theta.or(config.rope_theta).unwrap_or(10_000.0);
    checked(Shape {
        head_norms: has_head_norms(&config.model_type)?,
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
    })
}

/// The architecture that a GGUF file's header names, if it is one that can run.
pub(crate) fn architecture(file: &Gguf) -> Result<&str, Error> {
    let name = file.text("general.architecture").unwrap_or("that it does not name");
    has_head_norms(name)?;
    if let Some(kind) =
        file.text(&format!("{name}.rope.scaling.type")).filter(|kind| *kind != "none")
    {
        return Err(Error::Unsupported(format!("RoPE scaling of the kind {kind}")));
    }
    let unknown = |tensor: &&String| tensor.ends_with(".bias") || tensor.contains("_exps");
    match file.content.tensor_infos.keys().find(unknown) {
        Some(tensor) => Err(Error::Unsupported(format!("the weights {tensor}"))),
        None => Ok(name),
    }
}

pub(crate) fn of_gguf(file: &Gguf) -> Result<Shape, Error> {
    let name = architecture(file)?;
    let head_norms = has_head_norms(name)?;
    let divisors: Vec<f32> = match file.has("rope_freqs.weight") {
        true => file.tensor("rope_freqs.weight")?.dequantize(&Device::Cpu)?.to_vec1()?,
        false => Vec::new(),
    };
    let count = |key: &str| file.count(&format!("{name}.{key}"));
    let float = |key: &str| file.value(&format!("{name}.{key}"))?.to_f32().ok();
    let heads = count("attention.head_count").unwrap_or(0);
    let width = count("embedding_length").unwrap_or(0);
    let head_size = count("attention.key_length").unwrap_or(width / heads.max(1));
    let base = float("rope.freq_base").unwrap_or(10_000.0).into();
    let divisors = divisors.into_iter().chain(std::iter::repeat(1.0));
    checked(Shape {
        head_norms,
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
        interleaved: !head_norms,
    })
}

fn checked(shape: Shape) -> Result<Shape, Error> {
    let counts = [shape.layers, shape.heads, shape.kv_heads, shape.head_size];
    if counts.iter().any(|count| !(1..=1024).contains(count))
        || !shape.heads.is_multiple_of(shape.kv_heads)
        || !shape.head_size.is_multiple_of(2)
    {
        let [layers, heads, kv_heads, size] = counts;
        let shape = format!("{layers} layers of {heads}/{kv_heads} heads of size {size}");
        return Err(Error::Unsupported(shape));
    }
    Ok(shape)
}
