//! The table of the agent's settings.

use ngari_agent_callbacks::SettingDefinition;
use ngari_error::Fault;

use crate::error::PreferenceError;
use crate::kinds::Kind;

pub(crate) struct Setting {
    pub(crate) key: &'static str,
    kind: Kind,
    about: &'static str,
}

macro_rules! settings {
    ($($name:ident: $key:literal, $kind:expr, $about:literal;)+) => {
        $(pub(crate) const $name: Setting = Setting { key: $key, kind: $kind, about: $about };)+

        const ALL: &[Setting] = &[$($name),+];
    };
}

settings! {
    TIMEZONE: "owner.timezone", Kind::TimeZone,
        "Such as Europe/Rome; the machine's by default";
    BUSINESS: "owner.business", Kind::Text,
        "Your name on invoices, to tell issued from received";
    SIGNATURE: "mail.signature", Kind::Lines,
        "What mail to others ends with, with | between lines, or none; owner.business by default";
    GREETING: "mail.greeting", Kind::Boolean,
        "false: no greeting is added to mail that has none";
    WORKING_HOURS: "owner.working_hours", Kind::WorkingHours,
        "When there is time for appointments; Mon-Fri 09:00-17:00 by default";
    NEW_EVENTS: "calendar.new_events", Kind::Text,
        "The name of the calendar that takes new events; node for the node's own";
    ADDRESS: "owner.address", Kind::ShortText,
        "Your postal address, with commas between its lines and the country last";
    TAX_ID: "owner.tax_id", Kind::ShortText,
        "Your VAT number with its country's letters, or another tax number";
    DATE_ORDER: "invoices.date_order", Kind::DateOrder,
        "day-first or month-first, where a file does not show it";
    CURRENCY: "invoices.currency", Kind::Currency,
        "Such as EUR, where a file names none";
    TAX_RATE: "invoices.tax_rate", Kind::Percentage,
        "The tax that you charge, in per cent, where a price list gives none";
    TAX_EXEMPTION: "invoices.tax_exemption", Kind::ShortText,
        "Why you charge no tax, as an invoice without tax is to say it";
    PAYMENT_DAYS: "invoices.payment_days", Kind::Days,
        "The days that customers have to pay; as on your earlier invoices by default";
    IBAN: "invoices.iban", Kind::Iban,
        "The account that customers pay into";
    PAYMENT_DETAILS: "invoices.payment_details", Kind::ShortText,
        "How else to pay you, such as a sort code and an account number";
    FOOTER: "invoices.footer", Kind::ShortText,
        "Small print for each page, such as your company's registration";
    LANGUAGE: "invoices.language", Kind::Language,
        "For a customer whose language is not known: en, de, fr or es";
    NEXT_NUMBER: "invoices.next_number", Kind::InvoiceNumber,
        "Starts or continues a series of numbers; that of your earlier invoices by default";
    PRICE_LIST: "invoices.price_list", Kind::VaultFolder,
        "The file or the folder with your own prices; every price list in the vault by default";
    BASE_URL: "console.url", Kind::BaseUrl,
        "The base of the vault's links, such as https://box.example/ngari";
    RAW_MARKDOWN: "vault.agent_raw_markdown", Kind::Boolean,
        "true: agents need not send a whole document";
    PUBLISHING_GUIDE: "vault.publishing_guide", Kind::GuideVersion,
        "PATH@VERSION: agents read it before they write";
    ENGINEERING_FOLDER: "vault.engineering_folder", Kind::VaultFolder,
        "Agents read its entrypoints before the rest";
    ENGINEERING_ENTRYPOINTS: "vault.engineering_entrypoints", Kind::VaultPaths,
        "Notes in that folder, with commas";
    ENGINEERING_GUIDE: "vault.engineering_guide", Kind::GuideVersion,
        "What an agent says once it has read them";
    CONTINUITY_FOLDER: "vault.continuity_folder", Kind::VaultFolder,
        "In it, an agent changes only its own notes";
    COLLABORATOR_QUOTA: "vault.collaborator_quota", Kind::Mebibytes,
        "MiB that one shared folder's collaborators may store; 256 by default";
}

pub fn definitions() -> Vec<SettingDefinition> {
    let define = |setting: &Setting| SettingDefinition {
        key: setting.key.into(),
        about: setting.about.into(),
        choices: setting.kind.choices().iter().map(ToString::to_string).collect(),
    };
    ALL.iter().map(define).collect()
}

/// Returns the value in the form in which it is stored and shown.
pub fn check(key: &str, text: &str) -> Result<String, Fault> {
    let setting = ALL.iter().find(|setting| setting.key == key);
    let setting = setting.ok_or_else(|| PreferenceError::NotDefined { key: key.into() })?;
    Ok(setting.kind.check(text)?)
}
