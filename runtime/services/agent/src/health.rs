//! What the agent tells the supervisor about itself, and how it stops.

use std::sync::Arc;

use ngari_service::control::Condition;
use ngari_spaces::Spaces;
use ngari_store::Store;

use crate::address_books::AddressBooks;
use crate::diary::Reminders;
use crate::grants::Grants;
use crate::library::Library;
use crate::mailbox::Mailbox;

pub(crate) struct Health {
    pub(crate) store: Arc<Store>,
    pub(crate) library: Arc<Library>,
    pub(crate) mailbox: Arc<Mailbox>,
    pub(crate) address_books: Arc<AddressBooks>,
    pub(crate) grants: Arc<Grants>,
    pub(crate) spaces: Arc<Spaces>,
    pub(crate) reminders: Arc<Reminders>,
}

impl Health {
    pub(crate) fn condition(&self) -> Condition {
        match self.store.trouble().or_else(|| self.library.trouble()) {
            Some(error) => Condition::Failed { error },
            None => Condition::Ready,
        }
    }

    pub(crate) fn warnings(&self) -> Vec<String> {
        let mut warnings = Vec::from_iter(self.mailbox.warning());
        warnings.extend(self.address_books.warning());
        warnings.extend(self.library.warnings());
        warnings.extend(self.library.warning_of_readings());
        warnings.extend(self.grants.narrowed_grant_warnings());
        warnings.extend(self.reminders.note_on_due());
        warnings
    }

    /// How far fetching and reading have come, while either is under way.
    pub(crate) fn background_work(&self) -> Option<String> {
        let mut doing = Vec::new();
        let waiting = self.mailbox.status().waiting;
        if waiting > 0 {
            doing.push(format!("fetching mail: {waiting} to go"));
        }
        doing.extend(self.library.progress());
        (!doing.is_empty()).then(|| doing.join("; "))
    }

    /// Writes out what is held in memory, and closes the stores.
    pub(crate) async fn shut_down(&self) {
        self.grants.log_refusals().await;
        self.spaces.flush().await;
        self.library.close();
        self.store.close();
    }
}
