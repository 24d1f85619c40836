//! One-time codes, with which someone who has no PIN or passkey shows that they stand at the box.

use std::fs::File;
use std::io::{self, Write};
use std::os::unix::fs::OpenOptionsExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Instant;

use ngari_approval_api::actions::{Action, Permission};
use ngari_approval_api::pin::PinState;
use ngari_approvals::Approval;
use ngari_error::{Fault, OrFault};
use ngari_rate_limit::Allowance;
use ngari_service::Setup;
use tokio::sync::Mutex;

use crate::errors::ProofError;
use crate::owner::Asker;
use crate::proofs::Proofs;
use crate::queue::Queue;
use crate::settings::Settings;
use crate::volatile::Code;

const CODES_A_MINUTE: u32 = 6;

fn write_private(path: &Path, code: &str) -> io::Result<()> {
    let mut file =
        File::options().write(true).create(true).truncate(true).mode(0o600).open(path)?;
    writeln!(file, "{code}")
}

pub(crate) struct PresenceCodes {
    queue: Arc<Queue>,
    proofs: Arc<Proofs>,
    settings: Settings,
    has_terminal: bool,
    /// Where a code is written if the node has no terminal.
    code_file: PathBuf,
    codes_for_strangers: Mutex<Allowance>,
    codes_for_logins: Mutex<Allowance>,
}

impl PresenceCodes {
    pub(crate) fn new(
        queue: Arc<Queue>,
        proofs: Arc<Proofs>,
        settings: Settings,
        setup: &Setup,
    ) -> Self {
        let allowance = || Mutex::new(Allowance::new(CODES_A_MINUTE, Instant::now()));
        Self {
            queue,
            proofs,
            settings,
            has_terminal: setup.has_terminal,
            code_file: setup.state.presence_code(),
            codes_for_strangers: allowance(),
            codes_for_logins: allowance(),
        }
    }

    /// Queues the action, with a one-time code if presence at the box may approve it.
    pub(crate) async fn enqueue(&self, asker: Asker, action: Action) -> Result<Approval, Fault> {
        let mut volatile = asker.volatile(Vec::new());
        let allowance = match &action {
            Action::Permit(Permission::Claim | Permission::ResetPassword) => {
                Some(&self.codes_for_strangers)
            }
            Action::Enrol(_) => Some(&self.codes_for_logins),
            _ => None,
        };
        if let Some(allowance) = allowance {
            allowance
                .lock()
                .await
                .ask(Instant::now(), true)
                .map_err(|wait| ProofError::TooManyCodes { wait_seconds: wait.as_secs() + 1 })?;
            volatile.code = (!self.settings.is_button_only()?).then(Code::draw).transpose()?;
            volatile.is_not_for_the_button =
                volatile.code.is_some() && matches!(action, Action::Enrol(_));
        }
        if let Action::Permit(Permission::Claim | Permission::ResetPassword) = action {
            self.queue.withdraw(&action).await?;
        }
        let code = volatile.code.as_ref().map(Code::shown);
        let place = if asker.is_command() { "at the command line" } else { "in the browser" };
        let approval = self.queue.enqueue_with(asker.origin()?, action, volatile).await?;
        if let Some(code) = code {
            let request = format!("{}. If it is yours, type", approval.subject);
            if self.has_terminal || self.proofs.current_pin_state().await? == PinState::NotSet {
                tracing::warn!("{request} this code {place}: {code}");
            } else {
                // The code replaces the PIN, and other accounts can often read a journal.
                let path = &self.code_file;
                write_private(path, &code).cannot(format!("write {}", path.display()))?;
                tracing::warn!("{request} the code from {} {place}.", path.display());
            }
        }
        Ok(approval)
    }
}
