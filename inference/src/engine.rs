//! A loaded model: it reads a conversation and writes the answer.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use candle_core::{D, Device, Tensor};
use candle_nn::sampling::gumbel_softmax;
use llguidance::Matcher;

use crate::cache::Cache;
use crate::files::{self, Gguf};
use crate::grammar::Grammars;
use crate::network::Network;
use crate::shape::Shape;
use crate::vocabulary::Vocabulary;
use crate::{Error, Message, Role, prefix, quantise};

/// How many tokens go through the network together. It bounds the memory for attention.
const BATCH: usize = 256;

/// The slow steps of a start, for a progress bar.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    Quantising { done: usize, total: usize },
    Loading,
    ReadingPrefix { done: usize, total: usize },
}

pub struct Request<'a> {
    pub messages: &'a [Message],
    /// In llguidance's Lark syntax.
    pub grammar: &'a str,
    pub max_tokens: usize,
    /// 0 takes the likeliest token each time.
    pub temperature: f64,
}

#[derive(Debug)]
pub struct Generated {
    pub text: String,
    /// False if it ran out of tokens.
    pub finished: bool,
    /// How many of the prompt's tokens were in the cache already.
    pub reused: usize,
}

pub struct Engine {
    pub(crate) network: Network,
    pub(crate) cache: Cache,
    vocabulary: Arc<Vocabulary>,
    grammars: Grammars,
    prepared: PathBuf,
    fingerprint: String,
}

impl Engine {
    /// `model` is a GGUF file, or a folder with one of those or with safetensors. What is derived
    /// from it is kept in `prepared`.
    pub fn load(model: &Path, prepared: &Path, report: &dyn Fn(Stage)) -> Result<Self, Error> {
        let (shards, ggufs) = match model.is_dir() {
            true => (files::ending_in(model, "safetensors")?, files::ending_in(model, "gguf")?),
            false => (Vec::new(), vec![model.to_owned()]),
        };
        let (network, vocabulary, fingerprint) = match (&shards[..], &ggufs[..]) {
            ([], [path]) => {
                report(Stage::Loading);
                let mut file = Gguf::open(path)?;
                let (shape, vocabulary) =
                    (Shape::of_gguf(&mut file)?, Vocabulary::of_gguf(&mut file)?);
                (Network::load(&mut file, shape)?, vocabulary, files::fingerprint(&ggufs)?)
            }
            ([], _) => {
                return Err(Error::damaged(model)(
                    "it holds neither safetensors nor exactly one GGUF file",
                ));
            }
            _ => {
                let config = model.join("config.json");
                let shape = Shape::of_config(files::read_json(&config)?)?;
                let vocabulary = Vocabulary::of_folder(model)?;
                let fingerprint = files::fingerprint(&[&shards[..], &[config]].concat())?;
                let path = prepared.join(format!("{fingerprint}-q8_0.gguf"));
                quantise::once(&shards, &path, &|done, total| {
                    report(Stage::Quantising { done, total })
                })?;
                report(Stage::Loading);
                // A copy that does not load is made anew at the next start.
                let network =
                    Gguf::open(&path).and_then(|mut file| Network::load(&mut file, shape));
                (
                    network.inspect_err(|_| drop(std::fs::remove_file(&path)))?,
                    vocabulary,
                    fingerprint,
                )
            }
        };
        let vocabulary = Arc::new(vocabulary);
        Ok(Self {
            cache: Cache::new(&network.shape)?,
            grammars: Grammars::new(vocabulary.clone(), network.vocabulary_size)?,
            network,
            vocabulary,
            prepared: prepared.into(),
            fingerprint,
        })
    }

    /// The tokens of a conversation, up to where the answer starts.
    pub fn tokens(&self, messages: &[Message]) -> Result<Vec<u32>, Error> {
        self.vocabulary.conversation(messages)
    }

    /// The logits of the token after `tokens`. What the cache holds of their start is reused.
    pub fn logits(&mut self, tokens: &[u32]) -> Result<Vec<f32>, Error> {
        let kept = shared_start(&self.cache.tokens, tokens).min(tokens.len().saturating_sub(1));
        self.cache.tokens.truncate(kept);
        self.read(&tokens[kept..], &|_| {})
    }

    /// Puts into the cache the messages that every conversation will start with. Returns the
    /// reason if they could not be saved for the next start, which then only takes longer.
    pub fn warm(
        &mut self,
        preamble: &[Message],
        report: &dyn Fn(Stage),
    ) -> Result<Option<Error>, Error> {
        let followed_by = |text: &str| {
            self.tokens(&[preamble, &[Message { role: Role::User, content: text.into() }]].concat())
        };
        let (mut tokens, other) = (followed_by("a")?, followed_by("z")?);
        tokens.truncate(shared_start(&tokens, &other));
        let path = prefix::path(&self.prepared, &self.fingerprint, &tokens);
        if prefix::load(&path).is_some_and(|planes| self.cache.import(&tokens, &planes).is_ok()) {
            return Ok(None);
        }
        self.cache.tokens.clear();
        self.read(&tokens, &|done| report(Stage::ReadingPrefix { done, total: tokens.len() }))?;
        // Taken back as saved, so that a first start and a later one answer alike.
        let planes = self.cache.export()?;
        self.cache.import(&tokens, &planes)?;
        Ok(prefix::save(&path, &self.fingerprint, &planes).err())
    }

    pub fn generate(&mut self, request: &Request) -> Result<Generated, Error> {
        let mut matcher = self.grammars.matcher(request.grammar)?;
        let mut tokens = self.tokens(request.messages)?;
        let (start, reused) = (tokens.len(), shared_start(&self.cache.tokens, &tokens));
        let finished = loop {
            // What the grammar leaves no choice about is read in one pass, and not generated.
            tokens.extend(matcher.consume_ff_tokens());
            if let Some(error) = matcher.get_error() {
                return Err(Error::failed(error));
            }
            if matcher.is_stopped() || tokens.len() - start >= request.max_tokens {
                break matcher.is_stopped();
            }
            let token = choose(self.logits(&tokens)?, &mut matcher, request.temperature)?;
            if self.vocabulary.ends.contains(&token) {
                break true;
            }
            matcher.consume_token(token).map_err(Error::failed)?;
            tokens.push(token);
        };
        Ok(Generated { text: self.grammars.text(&tokens[start..]), finished, reused })
    }

    pub(crate) fn read(
        &mut self,
        tokens: &[u32],
        progress: &dyn Fn(usize),
    ) -> Result<Vec<f32>, Error> {
        let (needed, limit) = (self.cache.tokens.len() + tokens.len(), self.network.shape.context);
        if needed > limit {
            return Err(Error::TooLong { tokens: needed, limit });
        }
        let mut logits = Vec::new();
        for (number, batch) in tokens.chunks(BATCH).enumerate() {
            progress(number * BATCH);
            logits = self.network.forward(batch, &mut self.cache)?;
        }
        match logits.iter().all(|logit| logit.is_finite()) {
            true => Ok(logits),
            false => Err(Error::failed(
                "it computes values that are not numbers, so its weights are damaged",
            )),
        }
    }
}

fn shared_start(a: &[u32], b: &[u32]) -> usize {
    a.iter().zip(b).take_while(|(a, b)| a == b).count()
}

fn choose(mut logits: Vec<f32>, matcher: &mut Matcher, temperature: f64) -> Result<u32, Error> {
    let allowed = matcher.compute_mask().map_err(Error::failed)?;
    for (token, logit) in (0..).zip(&mut logits) {
        if !allowed.is_allowed(token) {
            *logit = f32::NEG_INFINITY;
        }
    }
    let logits = Tensor::new(logits, &Device::Cpu)?;
    Ok(gumbel_softmax(&logits, temperature, D::Minus1)?.to_scalar()?)
}
