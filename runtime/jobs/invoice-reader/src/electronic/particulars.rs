//! The addresses, the tax numbers and the account that an e-invoice in UBL or CII states.

use ngari_sales::{Address, Particulars, Party, Seller};
use roxmltree::Node;

use super::en16931::{CII, Paths, UBL};
use super::xml::{all, text, texts};

/// Below a party: the lines of its street, its city, its postcode and its country.
type AddressPaths = (&'static [&'static str], [&'static str; 3]);

const UBL_ADDRESS: AddressPaths = (
    &["PostalAddress/StreetName", "PostalAddress/AddressLine/Line"],
    [
        "PostalAddress/CityName",
        "PostalAddress/PostalZone",
        "PostalAddress/Country/IdentificationCode",
    ],
);
const CII_ADDRESS: AddressPaths = (
    &["Address/LineOne", "Address/LineTwo", "Address/LineThree"],
    ["Address/CityName", "Address/PostcodeCode", "Address/CountryID"],
);

/// Returns `None` unless the XML is an invoice in one of the two syntaxes.
pub(crate) fn particulars(xml: &str) -> Option<Particulars> {
    let document = ngari_documents::parse_xml(xml).ok()?;
    let root = document.root_element();
    [(&UBL, UBL_ADDRESS), (&CII, CII_ADDRESS)].into_iter().find_map(|(paths, address)| {
        let party = |path| Some(party(*all(root, path).first()?, paths, address));
        let iban = text(root, paths.account).map(|it| it.replace(' ', "").to_uppercase());
        let iban = iban.filter(|it| ngari_books::invoice::is_iban(it));
        Some(Particulars {
            seller: Seller { party: party(paths.seller)?, iban, ..Seller::default() },
            customer: party(paths.buyer)?,
            language: None,
        })
    })
}

fn party(node: Node, paths: &Paths, (street, place): AddressPaths) -> Party {
    let street: Vec<&str> = street.iter().flat_map(|path| texts(node, path)).collect();
    let [city, postcode, country] = place.map(|path| text(node, path).unwrap_or_default());
    let has_address = !street.is_empty() || !city.is_empty();
    let tax_ids = texts(node, paths.tax_id).into_iter();
    Party {
        address: Address::of_parts(&street, city, postcode, if has_address { country } else { "" }),
        tax_id: tax_ids.min_by_key(|it| !it.starts_with(char::is_alphabetic)).map(String::from),
        ..Party::named(paths.names.iter().find_map(|path| text(node, path)).unwrap_or_default())
    }
}
