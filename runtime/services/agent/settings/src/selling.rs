//! The settings for quotes and invoices. What they leave out is taken from earlier invoices.

use ngari_error::Fault;
use ngari_sales::{Address, Language, Party, Seller, parse_days, parse_rate};
use rust_decimal::Decimal;

use crate::{Preferences, table};

pub struct SalesSettings {
    pub seller: Seller,
    pub tax_rate: Option<Decimal>,
    pub payment_days: Option<u16>,
    pub language: Option<Language>,
    pub next_number: Option<String>,
    pub price_list: Option<String>,
}

impl Preferences {
    pub async fn sales(&self) -> Result<SalesSettings, Fault> {
        let values = self.values().await?;
        let of = |setting| values.of(setting).filter(|text| !text.is_empty());
        let party = Party {
            address: Address::parse(&of(table::ADDRESS).unwrap_or_default()),
            tax_id: of(table::TAX_ID),
            ..Party::named(&of(table::BUSINESS).unwrap_or_default())
        };
        let seller = Seller {
            party,
            // The last is the one that mail is sent from.
            email: self.own_addresses().await?.pop(),
            iban: of(table::IBAN),
            payment_details: of(table::PAYMENT_DETAILS),
            tax_exemption: of(table::TAX_EXEMPTION),
            footer: of(table::FOOTER),
        };
        Ok(SalesSettings {
            seller,
            tax_rate: of(table::TAX_RATE).and_then(|text| parse_rate(&text).ok()),
            payment_days: of(table::PAYMENT_DAYS).and_then(|text| parse_days(&text).ok()),
            language: of(table::LANGUAGE).and_then(|code| Language::from_code(&code)),
            next_number: of(table::NEXT_NUMBER),
            price_list: of(table::PRICE_LIST),
        })
    }
}
