//! `ngari accounts find` and `ngari accounts connect`.

use ngari_approval_api::connecting::{Connection, FoundAccount, Servers, Source};
use ngari_approval_api::owner::{self, Caller};
use ngari_error::{Fault, OrFault};
use ngari_terminal::input::next_line;
use ngari_terminal::outcome::{Outcome, labelled, remark};

use super::{approvals, settings};
use crate::arguments::Accounts;
use crate::client::Client;
use crate::pin::{at_hand, with_pin};

pub(super) async fn run(client: &Client, command: Accounts) -> Result<Outcome, Fault> {
    let node = client.owner()?;
    let (Accounts::Find { address } | Accounts::Connect { address, .. }) = &command;
    let found =
        with_pin(async |pin| node.find_account(Caller::Command { pin }, address.clone()).await)
            .await?;
    let Accounts::Connect { password, by_link, .. } = command else {
        return Ok(Outcome::new(&found, describe(&found)));
    };
    remark(&describe(&found));
    let prefers_password = password || found.with_sign_in.is_none();
    let connection = match found.with_password.filter(|_| prefers_password) {
        Some(servers) => {
            let password = settings::secret("password", "Password: ")?;
            Connection::Password { address: found.address, servers, password }
        }
        None => sign_in(&node, found.address, by_link).await?,
    };
    let approval = node.connect_account(owner(), connection).await?;
    let next = format!("Run `ngari approvals approve {}`, and then `ngari accounts`.", approval.id);
    Ok(Outcome::new(&approval, format!("{}\n\n{next}", approvals::describe(&approval))))
}

/// The lookup has asked for the PIN, if the node needs one.
fn owner() -> Caller {
    Caller::Command { pin: at_hand() }
}

async fn sign_in(
    node: &owner::Client,
    address: String,
    by_link: bool,
) -> Result<Connection, Fault> {
    let prompt = node.begin_sign_in(owner(), address, by_link).await?;
    let pasted = match &prompt.user_code {
        Some(code) => {
            remark(&format!("Open {} and type the code {code}", prompt.url));
            None
        }
        None => {
            remark(&format!(
                "Open this address and sign in:\n{}\n\
                 The browser ends on a page that does not load. Paste that page's address here.",
                prompt.url
            ));
            Some(next_line().cannot("read the address")?.unwrap_or_default())
        }
    };
    while !node.continue_sign_in(owner(), prompt.id.clone(), pasted.clone()).await? {}
    Ok(Connection::SignIn { id: prompt.id, calendar: true, contacts: true })
}

fn describe(found: &FoundAccount) -> String {
    let source = match found.source {
        Source::Table => "the built-in table",
        Source::Mx => "the domain's MX record",
        Source::Autoconfig => "the domain's autoconfig file",
        Source::Srv => "the domain's SRV records",
    };
    let provider = found.provider.as_ref().map(|name| format!(" at {name}")).unwrap_or_default();
    let mut parts = vec![format!("{}{provider}, from {source}.", found.address)];
    for (way, servers) in [("a sign-in", &found.with_sign_in), ("a password", &found.with_password)]
    {
        let Some(Servers { imap, smtp, calendar, contacts }) = servers else { continue };
        let [smtp, calendar, contacts] =
            [smtp, calendar, contacts].map(|url| url.as_deref().unwrap_or("none"));
        let rows = [
            ("Reading", &**imap),
            ("Sending", smtp),
            ("Calendar", calendar),
            ("Contacts", contacts),
        ];
        parts.push(format!("With {way}:\n{}", labelled(&rows)));
    }
    parts.extend(found.password_advice.iter().chain(&found.notes).cloned());
    parts.join("\n\n")
}
