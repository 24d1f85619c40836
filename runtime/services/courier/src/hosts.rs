//! The hosts that the courier contacts without an approval.

use ngari_courier_api::accounts::Provider;
use ngari_courier_api::release::Host;
use ngari_error::Fault;
use ngari_service::ModelSource;

use crate::{Courier, hub, market};

impl Courier {
    pub(crate) fn list_hosts(&self) -> Result<Vec<Host>, Fault> {
        let (accounts, mut hosts) = (self.accounts()?, Vec::new());
        hosts.extend(accounts.mailbox.iter().map(|it| Host::new(&it.server, "Reading your mail")));
        hosts
            .extend(accounts.oauth.iter().map(|it| Host::of_url(&it.0, "Signing in to your mail")));
        hosts.extend(accounts.calendar.iter().map(|it| Host::of_url(it, "Reading your calendar")));
        let of_calendar = accounts.calendar_hosts.iter().filter(|_| accounts.calendar.is_some());
        hosts.extend(of_calendar.map(|it| Host::new(it, "Reading your calendar")));
        hosts.extend(accounts.contacts.iter().map(|it| Host::of_url(it, "Reading your contacts")));
        let of_contacts = accounts.contacts_hosts.iter().filter(|_| accounts.contacts.is_some());
        hosts.extend(of_contacts.map(|it| Host::new(it, "Reading your contacts")));
        for provider in &accounts.providers {
            let own = if *provider == Provider::Ecb { market::ECB } else { market::TWELVE_DATA };
            let url = accounts.mirror.as_deref().unwrap_or(own);
            hosts.push(Host::of_url(url, "Prices for your watch list"));
        }
        let is_missing = |source: &ModelSource| match source {
            ModelSource::Hub(name) => !self.setup.cache.download_of(name).exists(),
            _ => false,
        };
        if is_missing(&self.setup.model) || is_missing(&self.setup.embedder) {
            let purpose = "Downloading the model, from there or from the servers that it names";
            hosts.push(Host::of_url(&hub::endpoint(), purpose));
        }
        hosts.extend(ureq::Proxy::try_from_env().map(|proxy| {
            Host::new(format!("{}:{}", proxy.host(), proxy.port()), "The proxy for web addresses")
        }));
        hosts.dedup();
        Ok(hosts)
    }
}
