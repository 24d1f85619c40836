//! Seals bytes to a TPM 2.0, and gets them back.

use std::io::{self, Read, Write};

use ngari_channel::Descriptor;
use ngari_notary_control::Tpm;
use ngari_supervisor_api::tpm::{self, Ending, Operation};
use tokio::runtime::Handle;
use zeroize::Zeroizing;

/// How this process gets `systemd-creds` to run. Each use blocks.
#[derive(Clone)]
pub enum TpmAccess {
    /// This process starts it itself. Commands do so, because they may start programs.
    Direct,
    /// A confined process asks for it over a channel. The handle is that of the channel's event
    /// loop.
    Through(tpm::Client, Handle),
}

pub(crate) struct Output {
    pub(crate) bytes: Zeroizing<Vec<u8>>,
    pub(crate) warning: Option<String>,
}

impl TpmAccess {
    /// The result has been unsealed once, so it is known to open. It comes with any warning.
    pub(crate) fn seal(&self, tpm: &Tpm, bytes: &[u8]) -> io::Result<(String, Option<String>)> {
        let output = self.run(Operation::Seal, tpm, bytes)?;
        let sealed = String::from_utf8_lossy(&output.bytes).split_whitespace().collect::<String>();
        match *self.unseal(tpm, &sealed)?.bytes == bytes {
            true => Ok((sealed, output.warning)),
            false => Err(io::Error::other("it gave back other bytes than were sealed")),
        }
    }

    pub(crate) fn unseal(&self, tpm: &Tpm, sealed: &str) -> io::Result<Output> {
        self.run(Operation::Unseal, tpm, sealed.as_bytes())
    }

    fn run(&self, operation: Operation, tpm: &Tpm, input: &[u8]) -> io::Result<Output> {
        let input = in_a_pipe(input)?;
        let (mut results, output) = io::pipe()?;
        let ending = match self {
            Self::Direct => ngari_tpm::run(operation, tpm, input.0, output.into()),
            Self::Through(client, event_loop) => {
                let call = client.run(operation, tpm.clone(), input, Descriptor(output.into()));
                event_loop.block_on(call).map_err(io::Error::other)?
            }
        };
        let warning = match ending {
            Ending::Done { warning } => warning,
            Ending::Failed { cause } => return Err(io::Error::other(cause)),
        };
        // Large enough never to be moved, which would leave a copy behind.
        let mut bytes = Zeroizing::new(Vec::with_capacity(16 << 10));
        results.read_to_end(&mut bytes)?;
        Ok(Output { bytes, warning })
    }
}

/// A pipe from which a program can read `secret`, without the process that starts it seeing it.
pub fn in_a_pipe(secret: &[u8]) -> io::Result<Descriptor> {
    // Linux gives a pipe at least one page, so this much never blocks.
    if secret.len() > 4096 {
        return Err(io::Error::other("it is too long"));
    }
    let (reader, mut writer) = io::pipe()?;
    writer.write_all(secret)?;
    Ok(Descriptor(reader.into()))
}
