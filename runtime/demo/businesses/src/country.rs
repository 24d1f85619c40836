//! What differs between countries: tax, addresses and identifiers with their check digits.

use rust_decimal::Decimal;

use crate::random::Random;
use crate::trades::TaxClass;
use crate::words::Phrase;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Country {
    UnitedKingdom,
    UnitedStates,
    Germany,
    France,
    Spain,
}

use Country::{France, Germany, Spain, UnitedKingdom, UnitedStates};

pub(crate) struct Address {
    pub(crate) street: String,
    pub(crate) postcode: String,
    pub(crate) town: &'static str,
    /// The postcode and the town in the country's order.
    pub(crate) last_line: String,
}

#[derive(Clone)]
pub(crate) struct BankDetails {
    /// The sort code, routing number or bank code.
    pub(crate) bank: String,
    pub(crate) account: String,
    pub(crate) iban: Option<String>,
}

impl BankDetails {
    pub(crate) fn identifier(&self) -> &str {
        self.iban.as_ref().unwrap_or(&self.account)
    }
}

const STREETS: Phrase = [
    "Mill Lane|Station Road|High Street|Canal Street|Park Avenue|Foundry Way|Market Square",
    "Hauptstraße|Mühlenweg|Bahnhofstraße|Am Gewerbepark|Gartenstraße|Marktplatz|Industriering",
    "rue de la Gare|avenue des Écoles|rue du Marché|chemin des Prés|boulevard de la République",
    "Calle Mayor|Avenida de la Estación|Calle del Río|Plaza de España|Paseo del Puerto",
];

impl Country {
    pub(crate) const ALL: [Self; 5] = [UnitedKingdom, UnitedStates, Germany, France, Spain];

    /// Returns this country's entry in a list of English, German, French and Spanish.
    pub(crate) fn translate(self, phrase: Phrase) -> &'static str {
        let [english, german, french, spanish] = phrase;
        match self {
            UnitedKingdom | UnitedStates => english,
            Germany => german,
            France => french,
            Spain => spanish,
        }
    }

    pub(crate) fn wordings(self, phrase: Phrase) -> Vec<&'static str> {
        self.translate(phrase).split('|').collect()
    }

    pub(crate) fn uses_euro(self) -> bool {
        self.currency() == "EUR"
    }

    pub(crate) fn code(self) -> &'static str {
        match self {
            UnitedKingdom => "GB",
            UnitedStates => "US",
            Germany => "DE",
            France => "FR",
            Spain => "ES",
        }
    }

    pub(crate) fn currency(self) -> &'static str {
        match self {
            UnitedKingdom => "GBP",
            UnitedStates => "USD",
            Germany | France | Spain => "EUR",
        }
    }

    pub(crate) fn symbol(self) -> &'static str {
        match self {
            UnitedKingdom => "£",
            UnitedStates => "$",
            Germany | France | Spain => "€",
        }
    }

    pub(crate) fn legal_forms(self) -> &'static [&'static str] {
        match self {
            UnitedKingdom => &["Ltd", "Limited", "Ltd.", "LLP"],
            UnitedStates => &["LLC", "Inc.", "Co.", "Corp."],
            Germany => &["GmbH", "GmbH & Co. KG", "OHG", "GmbH"],
            France => &["SARL", "SAS", "EURL"],
            Spain => &["S.L.", "S.A.", "S.L.U."],
        }
    }

    /// Returns the rate in percent.
    pub(crate) fn tax_rate(self, class: TaxClass) -> Decimal {
        let (standard, food, service) = match self {
            UnitedKingdom => (2000, 0, 2000),
            UnitedStates => (825, 0, 0),
            Germany => (1900, 700, 1900),
            France => (2000, 550, 2000),
            Spain => (2100, 1000, 2100),
        };
        let hundredths = match class {
            TaxClass::Standard => standard,
            TaxClass::Food => food,
            TaxClass::Service => service,
        };
        Decimal::new(hundredths, 2).normalize()
    }

    pub(crate) fn address(self, random: &mut Random) -> Address {
        let towns = match self {
            UnitedKingdom => [("Leeds", "LS6"), ("Bristol", "BS3"), ("Norwich", "NR2")],
            UnitedStates => [("Austin", "787"), ("Waco", "767"), ("Dallas", "752")],
            Germany => [("Köln", "506"), ("München", "813"), ("Lübeck", "235")],
            France => [("Lyon", "6900"), ("Orléans", "4500"), ("Nîmes", "3000")],
            Spain => [("Málaga", "2900"), ("León", "2400"), ("Valencia", "4600")],
        };
        let (town, area) = random.pick(&towns);
        let postcode = match self {
            UnitedKingdom => {
                format!("{area} {}{}", random.digits(1), random.pick(&["AB", "QT", "HW", "LN"]))
            }
            _ => format!("{area}{}", random.digits(5 - area.len())),
        };
        let road = random.pick(&self.wordings(STREETS));
        let house = random.between(1, 140);
        let street = match self {
            UnitedKingdom | UnitedStates | France => format!("{house} {road}"),
            Germany => format!("{road} {house}"),
            Spain => format!("{road}, {house}"),
        };
        let last_line = match self {
            UnitedKingdom => format!("{town} {postcode}"),
            UnitedStates => format!("{town}, TX {postcode}"),
            Germany | France | Spain => format!("{postcode} {town}"),
        };
        Address { street, postcode, town, last_line }
    }

    /// Returns a telephone number from the range that the country keeps for fiction, if it has one.
    pub(crate) fn telephone(self, random: &mut Random) -> Option<String> {
        match self {
            UnitedKingdom => Some(format!("01632 960{}", random.digits(3))),
            UnitedStates => Some(format!("(512) 555-01{}", random.digits(2))),
            Germany => Some(format!("0221 4710 {}", random.digits(3))),
            France => Some(format!("04 65 71 {} {}", random.digits(2), random.digits(2))),
            Spain => None,
        }
    }

    pub(crate) fn tax_id(self, random: &mut Random) -> String {
        match self {
            UnitedKingdom => {
                let body = random.digits(7);
                let weighted = values(&body).zip((2..=8).rev());
                let sum: u32 = weighted.map(|(digit, weight)| digit * weight).sum();
                format!("GB{body}{:02}", (97 - sum % 97) % 97)
            }
            UnitedStates => format!("{}-{}", random.digits(2), random.digits(7)),
            Germany => {
                let body = random.digits(8);
                let product = values(&body)
                    .fold(10, |product, digit| ((digit + product + 9) % 10 + 1) * 2 % 11);
                format!("DE{body}{}", (11 - product) % 10)
            }
            France => {
                let siren = with_luhn_digit(&random.digits(8));
                format!("FR{:02}{siren}", (12 + 3 * modulo_97(&siren)) % 97)
            }
            Spain => format!("ESB{}", with_luhn_digit(&random.digits(7))),
        }
    }

    pub(crate) fn bank_details(self, random: &mut Random) -> BankDetails {
        let (bank, account, domestic);
        match self {
            UnitedStates => {
                let body = format!("11{}", random.digits(6));
                let weighted = values(&body).zip([3, 7, 1].into_iter().cycle());
                let sum: u32 = weighted.map(|(digit, weight)| digit * weight).sum();
                let bank = format!("{body}{}", (10 - sum % 10) % 10);
                return BankDetails { bank, account: random.digits(10), iban: None };
            }
            UnitedKingdom => {
                bank = random.digits(6);
                account = random.digits(8);
                domestic = format!("EXMP{bank}{account}");
            }
            Germany => {
                bank = random.digits(8);
                account = random.digits(10);
                domestic = format!("{bank}{account}");
            }
            France => {
                bank = random.digits(10);
                account = random.digits(11);
                let key = 97 - modulo_97(&format!("{bank}{account}00"));
                domestic = format!("{bank}{account}{key:02}");
            }
            Spain => {
                bank = random.digits(8);
                account = random.digits(10);
                let first = spanish_check_digit(&format!("00{bank}"));
                domestic = format!("{bank}{first}{}{account}", spanish_check_digit(&account));
            }
        }
        let code = self.code();
        let check = 98 - modulo_97(&format!("{domestic}{code}00"));
        BankDetails { bank, account, iban: Some(format!("{code}{check:02}{domestic}")) }
    }
}

/// Returns the value of each digit, and of each letter counted from ten as in an IBAN.
fn values(text: &str) -> impl Iterator<Item = u32> {
    text.chars().filter_map(|character| character.to_digit(36))
}

fn modulo_97(text: &str) -> u32 {
    values(text).fold(0, |rest, value| (rest * if value < 10 { 10 } else { 100 } + value) % 97)
}

fn with_luhn_digit(body: &str) -> String {
    let reversed: String = body.chars().rev().collect();
    let products = values(&reversed).zip([2, 1].into_iter().cycle());
    let sum: u32 = products.map(|(digit, weight)| digit * weight / 10 + digit * weight % 10).sum();
    format!("{body}{}", (10 - sum % 10) % 10)
}

fn spanish_check_digit(digits: &str) -> u32 {
    let weighted = values(digits).zip([1, 2, 4, 8, 5, 10, 9, 7, 3, 6]);
    match 11 - weighted.map(|(digit, weight)| digit * weight).sum::<u32>() % 11 {
        11 => 0,
        10 => 1,
        digit => digit,
    }
}
