//! What the tools that write a mail have in common: its body in the form for its recipient, its
//! attachment, and the warnings that its approval shows.

use std::io::Read;

use ngari_approval_api::proposals::Draft;
use ngari_correspondence::Concerns;
use ngari_error::{Fault, OrFault};
use ngari_rendering::{Block, File};

use super::{Content, ToolContext};
use crate::correspondence::Snapshot;
use crate::coverage::unread_warning;
use crate::errors::{MailError, ToolError};
use crate::grants::GrantScope;
use crate::library::vault_path;

/// Adds a file of the vault to `content`, as an attachment.
pub(super) fn attach(
    content: &mut Content,
    path: &str,
    context: &ToolContext,
    scope: &GrantScope,
) -> Result<(), Fault> {
    let (path, mut bytes) = (vault_path(path)?, Vec::new());
    if !scope.files.opens(path.as_str()) {
        return Err(ToolError::AttachmentOutsideGrant { path: path.to_string() }.into());
    }
    // Read a little more than `approval` accepts, so that `approval` reports a file that is too
    // large.
    let read =
        context.library.open(&path).and_then(|file| file.take(11 << 20).read_to_end(&mut bytes));
    read.cannot(format!("attach {path}"))?;
    let file = Block::File(File::new(path.as_str().rsplit('/').next().unwrap_or_default(), &bytes));
    content.for_owner.push(file.clone());
    content.for_others.document.push(file);
    content.for_others.concerns.files.insert(path.to_string());
    Ok(())
}

/// A draft with its recipient, body and warnings. `to` is an address or `me`. `snapshot` is that of
/// `scope`, if the caller has one already.
pub(super) async fn draft_for(
    to: String,
    content: Content,
    snapshot: Option<Snapshot>,
    context: &ToolContext,
    scope: &GrantScope,
) -> Result<Draft, Fault> {
    // `approval` refuses what is no address, and says why.
    let address = ngari_mail::Address::parse(&to).map(|it| it.as_str().to_lowercase());
    let own_addresses = context.correspondence.own_addresses().await?;
    let Some(address) = address.ok().filter(|address| !own_addresses.contains(address)) else {
        return Ok(Draft { to, body: content.for_owner, ..Draft::default() });
    };
    let mut content = content.for_others;
    if content.is_empty {
        return Err(MailError::NothingFound { to: address }.into());
    }
    let Snapshot { inbox, directory, unread } = match snapshot {
        Some(snapshot) => snapshot,
        None => context.correspondence.fresh_snapshot(scope).await?,
    };
    let mut warnings = directory.warnings_on_sending(&address, &content.concerns, inbox.mails());
    if content.concerns != Concerns::default() {
        content.notes.extend(unread_warning(unread));
    }
    for note in content.notes {
        if !warnings.iter().any(|warning| warning.contains(&note)) {
            warnings.push(note);
        }
    }
    Ok(Draft { to, body: content.document, warnings, ..Draft::default() })
}
