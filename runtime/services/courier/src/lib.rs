//! The courier: the one process that can reach the network. It sends what `approval` releases,
//! reads the owner's accounts, keeps their secrets, and downloads the models.

mod accounts;
mod background;
mod caldav;
mod calendar_writes;
mod calendars;
mod carddav;
mod credentials;
mod dav;
mod errors;
mod hosts;
pub mod hub;
mod imap;
mod lookup;
mod mailbox;
mod maildir;
mod market;
mod message;
mod multistatus;
mod oauth;
mod peers;
mod providers;
mod refusals;
mod sent_copy;
mod setbacks;
mod sign_in;
mod smtp;
mod watch_list;

use std::io;
use std::os::fd::OwnedFd;
use std::sync::Arc;
use std::time::Duration;

use ngari_approval_api::actions::Action;
use ngari_approvals::peers::Returned;
use ngari_approvals::{Delivery, Frozen};
use ngari_audit::{Entry, Hash, PublicKey, Value};
use ngari_channel::Answer;
use ngari_courier_api::accounts::{Accounts, Secret};
use ngari_courier_api::connecting::{FoundAccount, SignInPrompt, SignedIn};
use ngari_courier_api::{downloads, release};
use ngari_discovery_api::neighbours;
use ngari_error::{Fault, OrFault};
use ngari_events::AuditEvent;
use ngari_mail::{Address, Mail, Route, Server};
use ngari_notary_api::{log, secrets};
use ngari_service::control::Condition;
use ngari_service::{Link, ModelSource, Service, ServiceName, Setup};
use ngari_store::{Store, Table};
use serde::{Deserialize, Serialize};
use tokio::sync::watch;
use tokio::task::spawn_blocking;

use crate::credentials::{Credential, Credentials};
use crate::errors::SendError;
use crate::sent_copy::files_its_own_copy;

const ACCOUNTS: Table<Account> = Table::new("accounts");
const SMTP: &str = "smtp";

/// The SMTP account. Its password is used only with the server that it was given for.
#[derive(Serialize, Deserialize)]
struct Account {
    server: Server,
    /// It is encrypted under a key that only the notary has.
    encrypted_password: String,
}

pub struct Courier {
    setup: Setup,
    check_model: hub::Check,
    store: Arc<Store>,
    log: log::Client,
    secrets: secrets::Client,
    credentials: Arc<Credentials>,
    sign_in: sign_in::SignInAttempt,
    /// Counts the changes to the settings of the contacts.
    contacts_changes: watch::Sender<u64>,
    neighbours: neighbours::Client,
    download: watch::Sender<Condition>,
    mailbox: mailbox::MailboxConnection,
    caches: std::sync::Mutex<accounts::Caches>,
}

impl Courier {
    pub fn start(setup: Setup, check_model: hub::Check) -> Result<Arc<Self>, Fault> {
        let store = Arc::new(Store::open_for(ServiceName::Courier, &setup, &[])?);
        setbacks::forget_changed_accounts(&store, &setup)?;
        let secrets = secrets::Client::default();
        let courier = Arc::new(Self {
            credentials: Arc::new(Credentials::new(store.clone(), secrets.clone())),
            sign_in: Default::default(),
            contacts_changes: Default::default(),
            store,
            log: log::Client::default(),
            secrets,
            download: watch::Sender::new(Condition::starting("downloading the model")),
            neighbours: Default::default(),
            mailbox: Default::default(),
            caches: Default::default(),
            setup,
            check_model,
        });
        tokio::spawn(courier.clone().fetch_model());
        Ok(courier)
    }

    /// Keeps trying, so that a node that started before its network needs no restart.
    async fn fetch_model(self: Arc<Self>) {
        for (source, check) in
            [(&self.setup.model, self.check_model), (&self.setup.embedder, hub::UNCHECKED)]
        {
            let mut pause = Duration::from_secs(5);
            while let Err(error) = self.fetch_once(source, check).await {
                self.download.send_replace(Condition::Failed { error });
                tokio::time::sleep(pause).await;
                pause = (pause * 2).min(Duration::from_secs(600));
            }
        }
        self.download.send_replace(Condition::Ready);
    }

    async fn fetch_once(
        self: &Arc<Self>,
        source: &ModelSource,
        check: hub::Check,
    ) -> Result<(), Fault> {
        let ModelSource::Hub(repository) = source.clone() else { return Ok(()) };
        if self.setup.cache.download_of(&repository).exists() {
            return Ok(());
        }
        self.log
            .append(AuditEvent::ModelDownload.entry().with("model", Value::public(&repository)))
            .await?;
        let courier = self.clone();
        let fetch = move || {
            let report = |condition| drop(courier.download.send_replace(condition));
            hub::fetch(&courier.setup.cache, &repository, None, check, &report).map(drop)
        };
        spawn_blocking(fetch).await.cannot("download the model")?
    }

    async fn smtp_credential(&self, server: &Server) -> Result<Option<Credential>, Fault> {
        let password = match self.store.get(&ACCOUNTS, SMTP)?.filter(|it| it.server == *server) {
            Some(account) => Some(self.secrets.decrypt(account.encrypted_password).await?),
            None => None,
        };
        self.credentials.for_host(&self.accounts()?, &server.host, password)
    }

    /// Sends an approved mail. `entry` builds the log entries of this send.
    async fn mail(
        &self,
        approval: &str,
        mail: Mail,
        entry: impl Fn(AuditEvent) -> Entry,
    ) -> Answer<Delivery> {
        let (credential, route) = match &mail.route {
            Route::Smtp(server) => (self.smtp_credential(server).await?, server.to_string()),
            Route::Maildir => (None, "maildir".into()),
        };
        self.log.append(entry(AuditEvent::SendStarted).with("route", Value::public(route))).await?;
        // The checkpoint is taken after the entry above, so that the recipient holds proof of this
        // send.
        let checkpoint = self.log.checkpoint().await.map_err(Fault::from);
        let message = match checkpoint.and_then(|it| message::compose(&mail, approval, &it)) {
            Ok(message) => message,
            Err(fault) => return Ok(Delivery::Failed(fault)),
        };

        let is_filed_anyway = matches!(&mail.route, Route::Smtp(it) if files_its_own_copy(it));
        let copy = mail.copy_in.clone().filter(|_| !is_filed_anyway);
        let copy = copy.map(|server| (server, message.formatted()));
        let (maildir, name) = (self.setup.state.maildir(), approval.to_owned());
        let deliver = move || match &mail.route {
            Route::Smtp(server) => smtp::deliver(server, credential, &message),
            Route::Maildir => maildir::deliver(&maildir, &name, &mail.recipients(), &message),
        };
        Ok(match (spawn_blocking(deliver).await, copy) {
            (Ok(Delivery::Done(sent)), Some((server, bytes))) => {
                let id = message::own_part_of_id(approval);
                Delivery::Done(format!("{sent} {}", self.keep_copy(&server, &id, &bytes).await))
            }
            (Ok(delivery), _) => delivery,
            (Err(_), _) => Delivery::Unknown(SendError::Interrupted.into()),
        })
    }
}

impl release::Serve for Courier {
    async fn release(&self, approval: String, digest: Hash, action: Frozen) -> Answer<Delivery> {
        let action = action.thaw(digest)?;
        let tool = match &action {
            Action::Delegate(_) => "delegate",
            Action::WriteCalendar(write) => write.change.tool(),
            _ => "send_email",
        };
        let entry = |event: AuditEvent| Entry {
            tool: Some(tool.into()),
            approval: Some(approval.clone()),
            digest: Some(digest),
            ..event.entry()
        };
        let delivery = match action {
            Action::SendEmail(mail) => self.mail(&approval, mail, entry).await?,
            Action::Delegate(delegation) => self.delegate(&approval, delegation, entry).await?,
            Action::WriteCalendar(write) => self.write_calendar(&approval, *write, entry).await?,
            _ => return Err(SendError::NotForTheCourier.into()),
        };
        let (status, told) = match &delivery {
            Delivery::Done(sentence) => ("done", sentence.as_str()),
            Delivery::Failed(fault) => ("failed", &*fault.message),
            Delivery::Unknown(fault) => ("unknown", &*fault.message),
            Delivery::Returned(Returned { task: Some(task), .. }) => ("verified", &**task),
            Delivery::Returned(Returned { error, .. }) => {
                ("unanswered", error.as_ref().map_or("", |fault| &fault.message))
            }
        };
        let finished =
            Entry { result: Some(Value::private(told)), ..entry(AuditEvent::SendFinished) };
        if let Err(error) = self.log.append_outcome(finished.status(status)).await {
            tracing::error!("{error}");
        }
        Ok(delivery)
    }

    async fn hosts(&self) -> Answer<Vec<release::Host>> {
        self.list_hosts()
    }

    async fn find_account(&self, address: Address) -> Answer<FoundAccount> {
        self.look_up(address).await
    }

    async fn begin_sign_in(&self, address: Address, by_link: bool) -> Answer<SignInPrompt> {
        self.start_sign_in(address, by_link).await
    }

    async fn continue_sign_in(&self, id: String, pasted: Option<String>) -> Answer<bool> {
        self.sign_in.proceed(&id, pasted).await
    }

    async fn signed_in(&self, id: String, calendar: bool, contacts: bool) -> Answer<SignedIn> {
        self.sign_in.result(&id, calendar, contacts)
    }

    async fn keep_token(&self, key: PublicKey, token: Option<String>) -> Answer<()> {
        self.store_token(key, token).await
    }

    async fn configure(
        &self,
        accounts: Accounts,
        secret: Option<(Secret, Option<String>)>,
    ) -> Answer<()> {
        self.set_accounts(accounts, secret).await
    }

    async fn keep_password(&self, server: Server, password: Option<String>) -> Answer<()> {
        let Some(password) = password else {
            return self.store.remove(&ACCOUNTS, SMTP);
        };
        let encrypted_password = self.secrets.encrypt(password).await?;
        self.store.put(&ACCOUNTS, SMTP, &Account { server, encrypted_password })
    }
}

impl downloads::Serve for Courier {
    async fn progress(&self) -> Answer<Condition> {
        Ok(self.download.borrow().clone())
    }
}

impl Service for Courier {
    fn attach(self: Arc<Self>, link: Link, socket: OwnedFd) -> io::Result<()> {
        match link {
            Link::Log => self.log.attach(socket),
            Link::Secrets => self.secrets.attach(socket),
            Link::Neighbours => self.neighbours.attach(socket),
            Link::Release => release::serve(socket, self).map(drop),
            Link::Accounts => ngari_courier_api::accounts::serve(socket, self).map(drop),
            Link::Downloads => downloads::serve(socket, self).map(drop),
            other => Err(other.unexpected()),
        }
    }

    fn condition(&self) -> Condition {
        self.store.condition()
    }

    /// No delivery is under way, because `approval` stops first and waits for them.
    async fn drain(&self) {
        self.store.close();
    }
}
