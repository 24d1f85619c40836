//! `ngari bench inference`.

use std::os::unix::process::CommandExt;
use std::process::Command;

use ngari_channel::{Fault, OrFault};
use ngari_inference::Engine;
use ngari_messages::ModelSource;
use ngari_model::{condition_of, explain};
use serde::Serialize;

use crate::arguments::{BenchInference, model_cache};
use crate::outcome::{Outcome, labelled};
use crate::progress::Meter;

/// candle takes its number of threads from here alone.
const THREADS: &str = "RAYON_NUM_THREADS";

#[derive(Serialize)]
struct Measured {
    model: String,
    device: &'static str,
    threads: usize,
    prompt: usize,
    generate: usize,
    prefill_tokens_per_s: f64,
    decode_tokens_per_s: f64,
}

pub(super) fn inference(options: BenchInference) -> Result<Outcome, Fault> {
    let (source, cache) = (options.model.source()?, model_cache()?);
    let threads = match options.threads {
        Some(threads) => threads.into(),
        None => std::thread::available_parallelism().cannot("count the processors")?.get(),
    };
    if std::env::var(THREADS) != Ok(threads.to_string()) {
        // Changing a running program's environment is not safe, so it starts anew.
        let mut anew = Command::new("/proc/self/exe");
        let error = anew.args(std::env::args_os().skip(1)).env(THREADS, threads.to_string()).exec();
        return Err(Fault::io("start the benchmark", &error));
    }

    let meter = Meter::default();
    let path = match &source {
        ModelSource::Path(path) => path.clone(),
        ModelSource::Hub(name) => ngari_courier::hub::fetch(&cache, name, &|now| meter.show(&now))?,
        ModelSource::None => {
            return Err(Fault::new("there is no model to measure", "Name one with --model."));
        }
    };
    let engine = Engine::load(&path, &cache.prepared(), &|stage| meter.show(&condition_of(stage)));
    let (prompt, generate) = (options.prompt.get(), options.generate.get());
    let rates = engine.and_then(|mut engine| engine.bench(prompt, generate)).map_err(explain)?;
    let text = labelled(&[
        ("Model", &format!("{source}, on the CPU, threads: {threads}")),
        ("Prefill", &format!("{:.1} tokens a second over {prompt}", rates.prefill)),
        ("Decode", &format!("{:.1} tokens a second over {generate}", rates.decode)),
    ]);
    let measured = Measured {
        model: source.to_string(),
        device: "cpu",
        threads,
        prompt,
        generate,
        prefill_tokens_per_s: rates.prefill,
        decode_tokens_per_s: rates.decode,
    };
    Ok(Outcome::new(measured, text))
}
