//! Downloads a model from the Hugging Face hub. A download resumes, is checked against the hub's
//! digests, and appears in the cache whole or not at all.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::io::{self, Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use ngari_channel::{Fault, OrFault};
use ngari_messages::ModelCache;
use ngari_messages::control::{Condition, Progress, Unit};
use serde::Deserialize;
use sha2::{Digest, Sha256};
use ureq::Agent;
use ureq::tls::{Certificate, RootCerts, TlsConfig};

const HUB: &str = "https://huggingface.co";
const NEEDED: [&str; 3] = ["config.json", "tokenizer.json", "tokenizer_config.json"];
const OPTIONAL: [&str; 2] = ["generation_config.json", "chat_template.jinja"];
const WEIGHTS: &str = "model.safetensors";
const INDEX: &str = "model.safetensors.index.json";
/// A body is asked for anew, from where it stands, after this long. That also ends a stall.
const BODY_TIME: Duration = Duration::from_secs(120);

/// Returns the model's folder, at once if the cache has it. `model` is `owner/name` or
/// `owner/name:file.gguf`.
pub fn fetch(
    cache: &ModelCache,
    model: &str,
    report: &dyn Fn(Condition),
) -> Result<PathBuf, Fault> {
    let folder = cache.download_of(model);
    if folder.exists() {
        return Ok(folder);
    }
    let partial = folder.with_added_extension("partial");
    let writing = format!("write to {}", partial.display());
    fs::create_dir_all(&partial).cannot(&writing)?;
    let lock = File::open(&partial).cannot(&writing)?;
    report(Condition::starting("downloading the model"));
    lock.lock().cannot(&writing)?;
    // Another node may have been fetching it.
    if folder.exists() {
        return Ok(folder);
    }

    let (repository, gguf) = model.split_once(':').map_or((model, None), |(r, f)| (r, Some(f)));
    let hub = Hub::new(repository);
    let files = match gguf {
        Some(name) => vec![hub.needed(name)?],
        None => hub.model_files(&partial)?,
    };
    let total = files.iter().filter_map(|file| file.size).sum();
    let mut before = 0;
    for file in &files {
        hub.download(file, &partial, &|bytes| {
            let progress = Progress { done: (before + bytes).min(total), total, unit: Unit::Bytes };
            let doing = format!("downloading {repository}");
            report(Condition::Starting { doing, progress: Some(progress) });
        })?;
        before += file.size.unwrap_or(0);
    }
    fs::rename(&partial, &folder).cannot(&writing)?;
    Ok(folder)
}

struct Hub<'a> {
    agent: Agent,
    endpoint: String,
    repository: &'a str,
}

struct Remote {
    name: String,
    size: Option<u64>,
    /// The hub gives it for large files.
    sha256: Option<String>,
}

#[derive(Deserialize)]
struct Index {
    weight_map: BTreeMap<String, String>,
}

impl<'a> Hub<'a> {
    fn new(repository: &'a str) -> Self {
        let roots = rustls_native_certs::load_native_certs().certs;
        let roots: Vec<_> = roots.iter().map(|der| Certificate::from_der(der).to_owned()).collect();
        let tls = TlsConfig::builder().root_certs(RootCerts::new_with_certs(&roots));
        // ureq takes the process's provider. An error here means that it has one already.
        #[allow(
            deprecated,
            reason = "ring lacks post-quantum key exchange; these files are public"
        )]
        let _ = rustls::crypto::ring::default_provider().install_default();
        let config = Agent::config_builder()
            .tls_config(tls.build())
            .http_status_as_error(false)
            .timeout_resolve(Some(Duration::from_secs(15)))
            .timeout_connect(Some(Duration::from_secs(15)))
            .timeout_recv_response(Some(BODY_TIME))
            .timeout_recv_body(Some(BODY_TIME));
        let endpoint = std::env::var("HF_ENDPOINT").unwrap_or_else(|_| HUB.into());
        let endpoint = endpoint.trim_end_matches('/').to_owned();
        Self { agent: config.build().into(), endpoint, repository }
    }

    fn url(&self, name: &str) -> String {
        format!("{}/{}/resolve/main/{name}", self.endpoint, self.repository)
    }

    fn model_files(&self, folder: &Path) -> Result<Vec<Remote>, Fault> {
        let mut files =
            NEEDED.iter().map(|name| self.needed(name)).collect::<Result<Vec<_>, _>>()?;
        for name in OPTIONAL {
            files.extend(self.describe(name)?);
        }
        if let Some(weights) = self.describe(WEIGHTS)? {
            files.push(weights);
            return Ok(files);
        }
        let index = self.describe(INDEX)?.ok_or_else(|| self.lacks(WEIGHTS))?;
        self.download(&index, folder, &|_| {})?;
        let index = fs::read(folder.join(INDEX)).cannot("read the model's index")?;
        let index: Index = serde_json::from_slice(&index).cannot("read the model's index")?;
        for name in index.weight_map.into_values().collect::<BTreeSet<_>>() {
            if name.contains('/') || !name.ends_with(".safetensors") {
                return Err(self.lacks("a usable index of its weights"));
            }
            files.push(self.needed(&name)?);
        }
        Ok(files)
    }

    fn needed(&self, name: &str) -> Result<Remote, Fault> {
        self.describe(name)?.ok_or_else(|| self.lacks(name))
    }

    /// The digest is on the hub's own answer, not on that of the server that it redirects to.
    fn describe(&self, name: &str) -> Result<Option<Remote>, Fault> {
        let request = self.agent.head(self.url(name)).config().max_redirects(0).build();
        let response = request.call().map_err(|error| self.unreachable(error))?;
        let header = |name| response.headers().get(name).and_then(|value| value.to_str().ok());
        let (size, tag) = match response.status().as_u16() {
            200 => (header("content-length"), header("x-linked-etag").or(header("etag"))),
            300..=399 => (header("x-linked-size"), header("x-linked-etag")),
            401 | 403 | 404 => return Ok(None),
            status => return Err(self.unreachable(format!("HTTP status {status}"))),
        };
        let sha256 = tag.map(|tag| tag.trim_matches('"').to_owned()).filter(|tag| tag.len() == 64);
        Ok(Some(Remote {
            name: name.into(),
            size: size.and_then(|size| size.parse().ok()),
            sha256,
        }))
    }

    fn download(&self, remote: &Remote, folder: &Path, report: &dyn Fn(u64)) -> Result<(), Fault> {
        let path = folder.join(&remote.name);
        let writing = format!("write {}", path.display());
        let mut file =
            File::options().create(true).read(true).append(true).open(&path).cannot(&writing)?;
        // Only a file that can be checked afterwards is safe to resume.
        if remote.sha256.is_none() {
            file.set_len(0).cannot(&writing)?;
        }
        loop {
            let had = file.metadata().cannot(&writing)?.len();
            if remote.size.is_some_and(|size| had >= size) {
                break;
            }
            let cut = self.append(remote, &mut file, had, report).cannot(&writing)?;
            let has = file.metadata().cannot(&writing)?.len();
            match cut {
                None => break,
                Some(_) if has > had => {}
                Some(cause) => return Err(self.unreachable(cause)),
            }
        }
        file.sync_all().cannot(&writing)?;
        if !is_whole(&mut file, remote).cannot(&writing)? {
            fs::remove_file(&path).cannot(&writing)?;
            return Err(self.unreachable(format!("{} arrived damaged", remote.name)));
        }
        Ok(())
    }

    /// The error is the disk's. What the network did wrong, if anything, is the value.
    fn append(
        &self,
        remote: &Remote,
        file: &mut File,
        mut length: u64,
        report: &dyn Fn(u64),
    ) -> io::Result<Option<String>> {
        let mut request = self.agent.get(self.url(&remote.name));
        if length > 0 {
            request = request.header("range", format!("bytes={length}-"));
        }
        let response = match request.call() {
            Ok(response) => response,
            Err(error) => return Ok(Some(error.to_string())),
        };
        match response.status().as_u16() {
            206 => {}
            200 => {
                file.set_len(0)?;
                length = 0;
            }
            status => return Ok(Some(format!("HTTP status {status}"))),
        }
        let mut body = response.into_body().into_reader();
        let mut buffer = vec![0; 1 << 20];
        loop {
            match body.read(&mut buffer) {
                Ok(0) => return Ok(None),
                Ok(count) => {
                    file.write_all(&buffer[..count])?;
                    length += count as u64;
                    report(length);
                }
                Err(error) => return Ok(Some(error.to_string())),
            }
        }
    }

    fn lacks(&self, what: &str) -> Fault {
        Fault::new(
            format!("{} gives no {what} for {}", self.endpoint, self.repository),
            "Check the name given to --model. For a model that needs a login, download it \
             yourself and give --model its folder.",
        )
    }

    fn unreachable(&self, cause: impl std::fmt::Display) -> Fault {
        Fault::new(
            format!("cannot download {} from {}: {cause}", self.repository, self.endpoint),
            "Check the network; the download goes on from where it stopped. Without a network, \
             give --model a folder, or none.",
        )
    }
}

fn is_whole(file: &mut File, remote: &Remote) -> io::Result<bool> {
    file.rewind()?;
    let mut digest = Sha256::new();
    let size = io::copy(&mut io::BufReader::with_capacity(1 << 20, file), &mut digest)?;
    let digest = hex::encode(digest.finalize());
    Ok(remote.size.is_none_or(|s| s == size) && remote.sha256.as_ref().is_none_or(|s| *s == digest))
}
