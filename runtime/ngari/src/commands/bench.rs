//! `ngari bench inference`.

use std::num::NonZeroUsize;
use std::path::Path;

use indicatif::HumanBytes;
use ngari_error::Fault;
use ngari_inference::{Engine, Options};
use ngari_inference_service::{condition_of, explain, options_of};
use ngari_service::{ModelSource, StateFolder};
use ngari_terminal::outcome::{Outcome, labelled};
use serde::Serialize;

use crate::arguments::{BenchInference, model_cache};
use crate::command_errors::BenchError;
use crate::files;
use crate::progress::Meter;

/// As llama.cpp's.
const PERPLEXITY_WINDOW: usize = 512;

#[derive(Serialize)]
struct Measured {
    model: String,
    sha256: String,
    device: &'static str,
    /// The instructions or the GPU, and why no other.
    placement: String,
    threads: usize,
    prompt: usize,
    generate: usize,
    prefill_tokens_per_s: f64,
    decode_tokens_per_s: f64,
    first_token_s: f64,
    /// Of the process, mapped weights included.
    peak_memory_bytes: Option<usize>,
    gpu_memory_bytes: Option<usize>,
    bandwidth_bytes_per_s: Option<f64>,
    /// Of that bandwidth, while decoding.
    bandwidth_share: Option<f64>,
    perplexity: Option<f64>,
}

fn text_to_score(path: &Path) -> Result<String, Fault> {
    const LARGEST: u64 = 16 << 20;
    let bytes = files::start_of(path, LARGEST)?;
    if bytes.len() as u64 > LARGEST {
        return Err(BenchError::TextTooLarge { path: path.into(), limit_mib: LARGEST >> 20 }.into());
    }

    String::from_utf8(bytes).map_err(|_| BenchError::NotText { path: path.into() }.into())
}

pub(super) fn inference(state: &StateFolder, given: BenchInference) -> Result<Outcome, Fault> {
    let (source, cache, meter) = (given.model.source(state)?, model_cache()?, Meter::default());
    let text = given.perplexity.as_deref().map(text_to_score).transpose()?;
    let path = match &source {
        ModelSource::Path(path) => path.clone(),
        ModelSource::Hub(name) => ngari_courier::hub::fetch(
            &cache,
            name,
            None,
            ngari_inference_service::check_description,
            &|now| meter.show(&now),
        )?,
        ModelSource::None => {
            return Err(BenchError::NoModel.into());
        }
    };
    let usual = options_of(given.model.running());
    let threads =
        given.threads.and_then(|it| NonZeroUsize::new(it.into())).unwrap_or(usual.threads);
    let report = |stage| meter.show(&condition_of(stage));
    let engine =
        Engine::load_with(&path, &cache.prepared(), &Options { threads, ..usual }, &report);
    let (mut engine, prompt, generate) =
        (engine.map_err(explain)?, given.prompt.get(), given.generate.get());
    let perplexity = text.map(|text| {
        engine
            .perplexity(&text, PERPLEXITY_WINDOW)
            .map_err(explain)?
            .ok_or_else(|| Fault::from(BenchError::TextTooShort { tokens: PERPLEXITY_WINDOW }))
    });
    let (perplexity, rates) =
        (perplexity.transpose()?, engine.bench(prompt, generate).map_err(explain)?);
    let measured = Measured {
        model: source.to_string(),
        sha256: engine.sha256().into(),
        device: engine.placement().device,
        placement: engine.placement().to_string(),
        threads: threads.get(),
        prompt,
        generate,
        prefill_tokens_per_s: rates.prefill,
        decode_tokens_per_s: rates.decode,
        first_token_s: rates.first_token.as_secs_f64(),
        peak_memory_bytes: ngari_inference::peak_memory(),
        gpu_memory_bytes: engine.placement().gpu_bytes,
        bandwidth_bytes_per_s: rates.bandwidth,
        bandwidth_share: rates.bandwidth.map(|all| rates.reached / all),
        perplexity,
    };
    Ok(Outcome::new(&measured, measured.describe()))
}

impl Measured {
    fn describe(&self) -> String {
        let rate = |rate: f64, over: usize| Some(format!("{rate:.1} tokens a second over {over}"));
        let size = |bytes: usize| HumanBytes(bytes as u64).to_string();
        let bandwidth = self.bandwidth_share.zip(self.bandwidth_bytes_per_s).map(|(share, all)| {
            format!("decoding reaches {:.0}% of {:.1} GB a second", 100.0 * share, all / 1e9)
        });
        let rows = [
            ("Model", Some(self.model.clone())),
            ("Device", Some(self.placement.clone())),
            ("Threads", (self.device == "cpu").then(|| self.threads.to_string())),
            ("Prefill", rate(self.prefill_tokens_per_s, self.prompt)),
            ("Decode", rate(self.decode_tokens_per_s, self.generate)),
            ("First token", Some(format!("after {:.3} s", self.first_token_s))),
            ("Peak memory", self.peak_memory_bytes.map(size)),
            ("On the GPU", self.gpu_memory_bytes.map(size)),
            ("Bandwidth", bandwidth),
            ("Perplexity", self.perplexity.map(|perplexity| format!("{perplexity:.3}"))),
        ];
        let known = rows.iter().filter_map(|(name, value)| Some((*name, value.as_deref()?)));
        labelled(&known.collect::<Vec<_>>())
    }
}
