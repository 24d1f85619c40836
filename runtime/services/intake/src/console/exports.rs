//! Offers an export of the books for download. A pack gets its audit receipt here, since the agent
//! cannot read the log.

use std::fs::File;
use std::io::{self, Seek, Write};

use ngari_agent_api::console_calls::Export;
use ngari_approval_api::console_requests::Login;
use ngari_channel::Descriptor;
use ngari_error::{Fault, OrFault};
use serde::Serialize;
use zip::write::SimpleFileOptions;

use super::transfers::keep_for_download;
use crate::Node;

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(super) struct Download {
    id: String,
    name: String,
}

pub(super) async fn offer(node: Node, login: Login, export: Export) -> Result<Download, Fault> {
    let Export { name, mut file, logged_as } = export;
    if let Some(id) = logged_as {
        let receipt =
            serde_json::to_vec(&node.log_reading.receipt(id).await?).cannot("write the receipt")?;
        file = Descriptor(with_receipt(file.0.into(), &receipt).cannot("add the receipt")?.into());
    }
    Ok(Download { id: keep_for_download(node, login, file)?, name })
}

fn with_receipt(pack: File, receipt: &[u8]) -> io::Result<File> {
    let mut archive = zip::ZipWriter::new_append(pack)?;
    archive.start_file("audit-receipt.json", SimpleFileOptions::default())?;
    archive.write_all(receipt)?;
    let mut pack = archive.finish()?;
    pack.rewind().map(|()| pack)
}
