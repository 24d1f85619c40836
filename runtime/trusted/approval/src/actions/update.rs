//! An update of the appliance.

use ngari_audit::{Entry, Value};
use ngari_rendering::File;
use ngari_update_api::installs::Bundle;

use super::{Approvable, Lifetime};
use crate::wording::Heading;

impl Approvable for Bundle {
    fn heading(&self) -> Heading {
        Heading::Update { version: self.version.clone() }
    }

    fn body(&self) -> Option<String> {
        None
    }

    fn attachments(&self) -> &[File] {
        &[]
    }

    fn describe_in(&self, entry: Entry) -> Entry {
        entry.with("sha256", Value::public(self.sha256))
    }

    fn lifetime(&self) -> Lifetime {
        Lifetime::Usual
    }
}
