//! The transformer's forward pass.

use candle_core::quantized::QMatMul;
use candle_core::{Device, Module, Tensor};
use candle_nn::ops::{rms_norm, silu, softmax_last_dim};
use candle_nn::rotary_emb::{rope, rope_i};

use crate::Error;
use crate::cache::Cache;
use crate::files::Gguf;
use crate::shape::{Architecture, Shape};

type Computed<T = Tensor> = candle_core::Result<T>;

pub(crate) struct Network {
    pub(crate) shape: Shape,
    pub(crate) vocabulary_size: usize,
    embedding: QMatMul,
    layers: Vec<Layer>,
    output_norm: Tensor,
    output: Matrix,
}

struct Layer {
    attention_norm: Tensor,
    query: Matrix,
    key: Matrix,
    value: Matrix,
    query_norm: Option<Tensor>,
    key_norm: Option<Tensor>,
    attention_output: Matrix,
    feed_norm: Tensor,
    gate: Matrix,
    up: Matrix,
    down: Matrix,
}

/// What every layer needs to know about where the new tokens stand.
struct Positions {
    cos: Tensor,
    sin: Tensor,
    /// Keeps a token from seeing those after it.
    mask: Tensor,
}

/// From this many tokens on, it is faster to expand a matrix and multiply floats.
const MANY_TOKENS: usize = 48;

struct Matrix(QMatMul);

impl Matrix {
    fn forward(&self, x: &Tensor) -> Computed {
        match &self.0 {
            QMatMul::QTensor(weights) if x.dim(0)? >= MANY_TOKENS => {
                x.matmul(&weights.dequantize(&Device::Cpu)?.t()?)
            }
            weights => weights.forward(x),
        }
    }
}

fn matrix(file: &mut Gguf, name: &str) -> Result<Matrix, Error> {
    Ok(Matrix(QMatMul::from_qtensor(file.tensor(&format!("{name}.weight"))?)?))
}

impl Layer {
    fn load(file: &mut Gguf, number: usize, shape: &Shape) -> Result<Self, Error> {
        let name = |part: &str| format!("blk.{number}.{part}");
        let norm = |file: &mut Gguf, part: &str| file.floats(&(name(part) + ".weight"));
        let per_head = shape.architecture == Architecture::Qwen3;
        Ok(Self {
            attention_norm: norm(file, "attn_norm")?,
            query: matrix(file, &name("attn_q"))?,
            key: matrix(file, &name("attn_k"))?,
            value: matrix(file, &name("attn_v"))?,
            query_norm: per_head.then(|| norm(file, "attn_q_norm")).transpose()?,
            key_norm: per_head.then(|| norm(file, "attn_k_norm")).transpose()?,
            attention_output: matrix(file, &name("attn_output"))?,
            feed_norm: norm(file, "ffn_norm")?,
            gate: matrix(file, &name("ffn_gate"))?,
            up: matrix(file, &name("ffn_up"))?,
            down: matrix(file, &name("ffn_down"))?,
        })
    }
}

impl Network {
    pub(crate) fn load(file: &mut Gguf, shape: Shape) -> Result<Self, Error> {
        let names = file.content.tensor_infos.keys();
        if let Some(name) =
            names.into_iter().find(|name| name.ends_with(".bias") || name.contains("_exps"))
        {
            return Err(Error::Unsupported(format!("the weights {name}")));
        }
        let embedding = file.tensor("token_embd.weight")?;
        let vocabulary_size = embedding.shape().dims2()?.0;
        let embedding = QMatMul::from_qtensor(embedding)?;
        Ok(Self {
            layers: (0..shape.layers)
                .map(|n| Layer::load(file, n, &shape))
                .collect::<Result<_, _>>()?,
            output_norm: file.floats("output_norm.weight")?,
            output: if file.has("output.weight") {
                matrix(file, "output")?
            } else {
                Matrix(embedding.clone())
            },
            embedding,
            vocabulary_size,
            shape,
        })
    }

    /// Reads `tokens` after those in the cache, and returns the logits of the next one.
    pub(crate) fn forward(&self, tokens: &[u32], cache: &mut Cache) -> Computed<Vec<f32>> {
        let epsilon = self.shape.epsilon;
        let positions = self.positions(cache.tokens.len(), tokens.len())?;
        let mut x = self.embedding.embedding(&Tensor::new(tokens, &Device::Cpu)?)?;
        for (number, layer) in self.layers.iter().enumerate() {
            let normed = rms_norm(&x, &layer.attention_norm, epsilon)?;
            x = (x + self.attend(number, &normed, &positions, cache)?)?;
            let normed = rms_norm(&x, &layer.feed_norm, epsilon)?;
            let gated = (silu(&layer.gate.forward(&normed)?)? * layer.up.forward(&normed)?)?;
            x = (x + layer.down.forward(&gated)?)?;
        }
        cache.tokens.extend(tokens);
        let last = rms_norm(&x.narrow(0, tokens.len() - 1, 1)?, &self.output_norm, epsilon)?;
        self.output.forward(&last)?.flatten_all()?.to_vec1()
    }

    fn positions(&self, start: usize, count: usize) -> Computed<Positions> {
        let (end, frequencies) = (start + count, &self.shape.frequencies);
        let table = |function: fn(f64) -> f64| {
            let row = |at: usize| frequencies.iter().map(move |f| function(at as f64 * f) as f32);
            Tensor::from_iter((start..end).flat_map(row), &Device::Cpu)?.reshape((count, ()))
        };
        let sees = |at: usize| {
            (0..end).map(move |other| if other <= at { 0.0 } else { f32::NEG_INFINITY })
        };
        let mask = Tensor::from_iter((start..end).flat_map(sees), &Device::Cpu)?;
        Ok(Positions {
            cos: table(f64::cos)?,
            sin: table(f64::sin)?,
            mask: mask.reshape((count, end))?,
        })
    }

    fn attend(&self, number: usize, x: &Tensor, at: &Positions, cache: &mut Cache) -> Computed {
        let (layer, count) = (&self.layers[number], x.dim(0)?);
        let Shape { heads, kv_heads, head_size, epsilon, interleaved, .. } = self.shape;
        let by_head = |weights: &Matrix| {
            weights.forward(x)?.reshape((count, (), head_size))?.transpose(0, 1)?.contiguous()
        };
        let turned = |weights: &Matrix, norm: &Option<Tensor>| {
            let values = match norm {
                Some(norm) => rms_norm(&by_head(weights)?, norm, epsilon)?,
                None => by_head(weights)?,
            };
            let turn = if interleaved { rope_i } else { rope };
            turn(&values.unsqueeze(0)?, &at.cos, &at.sin)?.squeeze(0)
        };
        let queries = (turned(&layer.query, &layer.query_norm)? / (head_size as f64).sqrt())?;
        let keys = cache.extend(2 * number, &turned(&layer.key, &layer.key_norm)?)?;
        let values = cache.extend(2 * number + 1, &by_head(&layer.value)?)?;

        // The heads that share keys are stacked, so the cache is never copied out for each.
        let stacked = heads / kv_heads * count;
        let scores = queries.reshape((kv_heads, stacked, head_size))?.matmul(&keys.t()?)?;
        let scores = scores.reshape((heads, count, ()))?.broadcast_add(&at.mask)?;
        let mixed = softmax_last_dim(&scores)?.reshape((kv_heads, stacked, ()))?.matmul(&values)?;
        let mixed =
            mixed.reshape((heads, count, head_size))?.transpose(0, 1)?.reshape((count, ()))?;
        layer.attention_output.forward(&mixed)
    }
}
