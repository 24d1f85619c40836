//! The two sides of a paper.

use serde::{Deserialize, Serialize};

use crate::address::country_code;
use crate::{Address, Language, SalesError};

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Party {
    pub name: String,
    pub address: Address,
    /// A VAT number with its country's prefix, or any other tax number.
    pub tax_id: Option<String>,
}

/// The owner's details.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Seller {
    pub party: Party,
    pub email: Option<String>,
    /// Without spaces.
    pub iban: Option<String>,
    /// How else to pay, such as a sort code and an account number.
    pub payment_details: Option<String>,
    /// Why no tax is charged, where none is.
    pub tax_exemption: Option<String>,
    pub footer: Option<String>,
}

/// What a job finds on an earlier invoice of the owner's, beyond what the books keep of it.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Particulars {
    pub seller: Seller,
    pub customer: Party,
    pub language: Option<Language>,
}

impl Party {
    pub fn named(name: &str) -> Self {
        Self { name: crate::plain(name), ..Self::default() }
    }

    /// Takes from `other` whatever it lacks itself.
    pub fn complete_from(&mut self, other: &Self) {
        if self.name.is_empty() {
            self.name = crate::plain(&other.name);
        }
        if self.address.is_empty() {
            self.address = Address(other.address.0.iter().map(|it| crate::plain(it)).collect());
        }
        self.tax_id = self.tax_id.take().or(other.tax_id.as_deref().map(crate::plain));
    }

    /// Its tax number without spaces, if that is a VAT number, and the country that has given it.
    pub(crate) fn vat_number(&self) -> Option<(String, String)> {
        let mut number = self.tax_id.as_ref()?.to_uppercase();
        number.retain(|c| c.is_ascii_alphanumeric());
        let country = match number.get(..2)? {
            "EL" => "GR".into(),
            "XI" => "GB".into(),
            prefix => country_code(prefix)?,
        };
        Some((number, country))
    }

    /// The code of ISO 3166.
    pub fn country(&self) -> Option<String> {
        self.address.parts().country.or_else(|| Some(self.vat_number()?.1))
    }
}

impl Seller {
    /// Takes from an earlier invoice whatever the settings leave out, but for their free texts.
    pub fn complete_from(&mut self, earlier: &Self) {
        self.party.complete_from(&earlier.party);
        if self.iban.is_none() && self.payment_details.is_none() {
            self.iban.clone_from(&earlier.iban);
            self.payment_details.clone_from(&earlier.payment_details);
        }
    }

    pub fn country(&self) -> Option<String> {
        self.party.country().or_else(|| country_code(self.iban.as_ref()?.get(..2)?))
    }

    /// Fails unless it has all that EN 16931 asks of a seller.
    pub fn check(&self, charges_tax: bool) -> Result<(), SalesError> {
        let Party { name, address, tax_id } = &self.party;
        let lacks_only_country = !address.is_empty() && self.country().is_none();
        let needed = [
            (name.is_empty(), "your business's name", "owner.business"),
            (address.is_empty(), "your address", "owner.address"),
            (lacks_only_country, "the country at the end of your address", "owner.address"),
            (charges_tax && tax_id.is_none(), "your tax number", "owner.tax_id"),
        ];
        let missing = needed.into_iter().filter(|(is_missing, ..)| *is_missing);
        let (details, settings): (Vec<_>, Vec<_>) =
            missing.map(|(_, detail, setting)| (detail, setting)).unzip();
        if details.is_empty() {
            Ok(())
        } else {
            Err(SalesError::DetailsMissing { details, settings })
        }
    }

    /// In groups of four, as ISO 13616 has it printed.
    pub(crate) fn printed_iban(&self) -> Option<String> {
        let letters: Vec<char> = self.iban.as_ref()?.chars().collect();
        Some(Vec::from_iter(letters.chunks(4).map(String::from_iter)).join(" "))
    }
}
