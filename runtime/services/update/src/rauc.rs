//! RAUC's installer, over D-Bus.

use std::collections::HashMap;
use std::os::unix::net::UnixStream;
use std::path::Path;
use std::time::Duration;

use ngari_error::Fault;
use tokio::sync::{Mutex, OnceCell};
use zbus::proxy::CacheProperties;
use zbus::zvariant::{OwnedValue, Value};

use crate::errors::UpdateError;
use crate::verity::Tree;

const POLL_INTERVAL: Duration = Duration::from_millis(250);

type Dictionary = HashMap<String, OwnedValue>;

#[zbus::proxy(
    interface = "de.pengutronix.rauc.Installer",
    default_service = "de.pengutronix.rauc",
    default_path = "/"
)]
trait Installer {
    fn inspect_bundle(&self, source: &str, args: Dictionary) -> zbus::Result<Dictionary>;
    fn install_bundle(&self, source: &str, args: Dictionary) -> zbus::Result<()>;
    fn get_slot_status(&self) -> zbus::Result<Vec<(String, Dictionary)>>;
    fn mark(&self, state: &str, slot: &str) -> zbus::Result<(String, String)>;
    #[zbus(property)]
    fn operation(&self) -> zbus::Result<String>;
    #[zbus(property)]
    fn progress(&self) -> zbus::Result<(i32, String, i32)>;
    #[zbus(property)]
    fn last_error(&self) -> zbus::Result<String>;
    #[zbus(property)]
    fn compatible(&self) -> zbus::Result<String>;
}

/// What a bundle's signature covers.
pub(crate) struct Manifest {
    pub(crate) compatible: String,
    pub(crate) version: String,
    pub(crate) tree: Tree,
}

pub(crate) struct Rauc {
    socket: Mutex<Option<UnixStream>>,
    installer: OnceCell<InstallerProxy<'static>>,
    /// The booted slot is cached, because RAUC does not list its slots while it installs.
    slot: OnceCell<String>,
}

fn failed(error: zbus::Error) -> Fault {
    if let zbus::Error::InputOutput(error) = error {
        // Only a new process can connect again, and the supervisor starts one.
        tracing::error!("the system bus is gone: {error}");
        std::process::exit(1);
    }
    UpdateError::RaucFailed { cause: words(error) }.into()
}

fn words(error: zbus::Error) -> String {
    ngari_rendering::one_line(&match error {
        zbus::Error::MethodError(_, Some(words), _) => words,
        other => other.to_string(),
    })
}

fn field<T: TryFrom<Value<'static>>>(info: &Dictionary, group: &str, name: &str) -> Option<T> {
    let Value::Dict(group) = unwrapped(info.get(group)?) else { return None };
    let (_, value) = group.iter().find(|(key, _)| **key == Value::from(name))?;
    T::try_from(unwrapped(value).try_to_owned().ok()?.into()).ok()
}

/// Unwraps the nested variants that RAUC sends.
fn unwrapped<'a>(value: &'a Value<'a>) -> &'a Value<'a> {
    match value {
        Value::Value(inner) => unwrapped(inner),
        plain => plain,
    }
}

impl Rauc {
    pub(crate) fn over(socket: Option<UnixStream>) -> Self {
        Self { socket: Mutex::new(socket), installer: OnceCell::new(), slot: OnceCell::new() }
    }

    async fn installer(&self) -> Result<&InstallerProxy<'static>, Fault> {
        let connect = async || {
            let socket = self.socket.lock().await.take();
            let socket = socket.ok_or_else(|| std::io::Error::other("there is no socket"))?;
            socket.set_nonblocking(true)?;
            let bus = zbus::connection::Builder::unix_stream(socket.try_into()?).build().await?;
            InstallerProxy::builder(&bus).cache_properties(CacheProperties::No).build().await
        };
        self.installer.get_or_try_init(connect).await.map_err(failed)
    }

    pub(crate) async fn board(&self) -> Result<String, Fault> {
        self.installer().await?.compatible().await.map_err(failed)
    }

    /// The slot's boot name. RAUC's property `BootSlot` is not used, because it is a device path
    /// that may change between boots.
    pub(crate) async fn booted_slot(&self) -> Result<String, Fault> {
        let find = async || {
            let slots = self.installer().await?.get_slot_status().await.map_err(failed)?;
            let text = |slot: &Dictionary, name: &str| String::try_from(&**slot.get(name)?).ok();
            let booted = slots.iter().find(|it| text(&it.1, "state").as_deref() == Some("booted"));
            let name = booted.and_then(|(_, slot)| text(slot, "bootname"));
            name.ok_or_else(|| failed(zbus::Error::Failure("it knows no booted slot".into())))
        };
        self.slot.get_or_try_init(find).await.cloned()
    }

    /// The inner error is why RAUC does not trust the bundle.
    pub(crate) async fn inspect(&self, bundle: &Path) -> Result<Result<Manifest, String>, Fault> {
        let (installer, path) = (self.installer().await?, bundle.to_string_lossy());
        let info = match installer.inspect_bundle(&path, Dictionary::new()).await {
            Ok(info) => info,
            Err(refusal @ zbus::Error::MethodError(..)) => return Ok(Err(words(refusal))),
            Err(other) => return Err(failed(other)),
        };
        let bytes = |name| hex::decode(field::<String>(&info, "bundle", name)?).ok();
        let manifest = || {
            let size = field(&info, "bundle", "verity-size")?;
            Some(Manifest {
                compatible: field(&info, "update", "compatible")?,
                version: field(&info, "update", "version").unwrap_or_default(),
                tree: Tree { salt: bytes("verity-salt")?, root: bytes("verity-hash")?, size },
            })
        };
        Ok(manifest().ok_or_else(|| "it is not in the verity format".into()))
    }

    /// Returns once the other slot is written, and is the one that boots next.
    pub(crate) async fn install(&self, bundle: &Path, percent: impl Fn(u8)) -> Result<(), Fault> {
        let (installer, path) = (self.installer().await?, bundle.to_string_lossy());
        installer.install_bundle(&path, Dictionary::new()).await.map_err(failed)?;
        let done = self.until_idle(percent).await?;
        match installer.last_error().await.map_err(failed)? {
            // A RAUC that has crashed restarts idle and with no error, but its progress is 0.
            none if none.is_empty() && done == 100 => Ok(()),
            none if none.is_empty() => Err(failed(zbus::Error::Failure("it stopped".into()))),
            error => Err(failed(zbus::Error::Failure(error))),
        }
    }

    /// Waits until RAUC is idle, and returns its last percentage.
    pub(crate) async fn until_idle(&self, percent: impl Fn(u8)) -> Result<u8, Fault> {
        let installer = self.installer().await?;
        loop {
            let idle = installer.operation().await.map_err(failed)? == "idle";
            let done = installer.progress().await.map_err(failed)?.0.clamp(0, 100) as u8;
            if idle {
                return Ok(done);
            }
            percent(done);
            tokio::time::sleep(POLL_INTERVAL).await;
        }
    }

    pub(crate) async fn mark_booted_slot_good(&self) -> Result<(), Fault> {
        self.installer().await?.mark("good", "booted").await.map(drop).map_err(failed)
    }

    /// Marks the other slot as bad, so that the running slot boots next.
    pub(crate) async fn mark_other_slot_bad(&self) -> Result<(), Fault> {
        self.installer().await?.mark("bad", "other").await.map(drop).map_err(failed)
    }
}
