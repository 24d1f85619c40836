//! An invented company, and how it writes words, dates and amounts.

use jiff::civil::Date;
use rust_decimal::Decimal;

use crate::country::{Address, BankDetails, Country};
use crate::random::Random;
use crate::style::{DateFormat, Style};
use crate::trades::Item;
use crate::words::{self, Phrase};

/// Each company of one business takes a different one of these into its name.
pub(crate) const PLACES: Phrase = [
    "Alder Row|Bramblegate|Copper Hill|Dunmere|Eastwater|Fern Hollow|Greystone Quay|Heron Bay|Ivy Bridge|Juniper|Kestrel Point|Larch & Lantern|Millrace|Northlight|Otter Creek|Pinecrest",
    "Ahornhof|Birkenau|Eichwinkel|Drei Türme|Fuchsbau|Grünaue|Höhenblick|Isarbogen|Kranichsee|Lindenplatz|Möwenkai|Nordlicht|Quellgrund|Rebhügel|Südufer|Weißdorn",
    "des Tilleuls|du Vieux Pont|Bellerive|de l'Écluse|Clairval|du Héron|Montsoleil|des Cèdres|Rocheblanche|Val Fleuri|de la Jetée|Grand Chêne|Pré Doré|Ventoise|Lunebourg|Aubépine",
    "El Almendro|La Atalaya|Bahía Azul|Cerro Alto|Dos Ríos|El Faro|Girasol|Los Álamos|Miralvalle|Peñaclara|Río Verde|Solana Sur|Tres Torres|Vega Ancha|La Cañada|Nueva Brisa",
];

pub(crate) struct Company {
    pub(crate) name: String,
    /// The name without its legal form.
    pub(crate) short_name: String,
    /// The name as banks print it.
    pub(crate) name_at_bank: String,
    pub(crate) country: Country,
    pub(crate) address: Address,
    pub(crate) telephone: Option<String>,
    pub(crate) tax_id: String,
    pub(crate) bank: BankDetails,
    /// The number by which others know this company as their customer.
    pub(crate) customer_number: String,
    pub(crate) items: &'static [Item],
    pub(crate) style: Style,
}

impl Company {
    pub(crate) fn invent(
        country: Country,
        trade: &str,
        place: &str,
        items: &'static [Item],
        random: &mut Random,
    ) -> Self {
        let short_name = if country.uses_euro() {
            format!("{trade} {place}")
        } else {
            format!("{place} {trade}")
        };
        let name = format!("{short_name} {}", random.pick(country.legal_forms()));
        let capitals = ascii(&name, country).to_uppercase();
        let name_at_bank = match random.between(1, 5) {
            1 => name.clone(),
            2 => capitals,
            3 => short_name.to_uppercase(),
            4 => short_name.clone(),
            _ => cut(&capitals, 18),
        };
        Self {
            name,
            short_name,
            name_at_bank,
            country,
            address: country.address(random),
            telephone: country.telephone(random),
            tax_id: country.tax_id(random),
            bank: country.bank_details(random),
            customer_number: random.digits(5),
            items,
            style: Style::invent(country, random),
        }
    }

    pub(crate) fn slug(&self) -> String {
        slug(&self.short_name, self.country).to_lowercase()
    }

    pub(crate) fn mailbox(&self) -> String {
        format!("{}@{}.example", self.say(words::MAILBOX), self.slug())
    }

    pub(crate) fn postal_lines(&self) -> Vec<String> {
        vec![self.name.clone(), self.address.street.clone(), self.address.last_line.clone()]
    }

    /// Returns this company's wording of a phrase, which is the same every time.
    pub(crate) fn say(&self, phrase: Phrase) -> String {
        let mix = |seed: u64, byte: u8| seed.wrapping_mul(31).wrapping_add(byte.into());
        let mut random = Random::new(phrase[0].bytes().fold(self.style.wording, mix));
        let text = random.pick(&self.country.wordings(phrase));
        if self.country == Country::UnitedStates {
            let americanise =
                |text: String, (british, american): &(&str, &str)| text.replace(british, american);
            return words::AMERICAN.iter().fold(text.to_owned(), americanise);
        }
        text.to_owned()
    }

    /// Words a phrase, and fills each of its `{name}` gaps.
    pub(crate) fn fill(&self, phrase: Phrase, gaps: &[(&str, &str)]) -> String {
        gaps.iter().fold(self.say(phrase), |text, (name, value)| {
            text.replace(&format!("{{{name}}}"), value)
        })
    }

    pub(crate) fn date(&self, date: Date) -> String {
        let (day, year) = (date.day(), date.year());
        let month = self.country.wordings(words::MONTHS)[date.month() as usize - 1];
        match (self.style.dates, self.country) {
            (DateFormat::Digits, country) => date_in_digits(date, country, "%Y"),
            (DateFormat::ShortYear, country) => date_in_digits(date, country, "%y"),
            (DateFormat::Iso, _) => date.to_string(),
            (DateFormat::MonthInWords, Country::UnitedStates) => format!("{month} {day}, {year}"),
            (DateFormat::MonthInWords, Country::Germany) => format!("{day}. {month} {year}"),
            (DateFormat::MonthInWords, Country::Spain) => format!("{day} de {month} de {year}"),
            (DateFormat::MonthInWords, _) => format!("{day} {month} {year}"),
        }
    }

    /// Writes an amount without its currency.
    pub(crate) fn figure(&self, amount: Decimal) -> String {
        figure(amount, self.country, self.style.groups_thousands)
    }

    pub(crate) fn money(&self, amount: Decimal) -> String {
        let country = self.country;
        let sign = if amount < Decimal::ZERO { "-" } else { "" };
        match (country.uses_euro(), self.style.uses_currency_code) {
            (true, true) => format!("{} EUR", self.figure(amount)),
            (true, false) => format!("{} €", self.figure(amount)),
            (false, true) => format!("{} {}", country.currency(), self.figure(amount)),
            (false, false) => format!("{sign}{}{}", country.symbol(), self.figure(amount.abs())),
        }
    }

    pub(crate) fn percent(&self, rate: Decimal) -> String {
        if self.country.uses_euro() {
            format!("{rate} %").replace('.', ",")
        } else {
            format!("{rate}%")
        }
    }
}

/// `year` is the `strftime` directive for the year.
pub(crate) fn date_in_digits(date: Date, country: Country, year: &str) -> String {
    let start = match country {
        Country::UnitedStates => "%m/%d/",
        Country::Germany => "%d.%m.",
        Country::UnitedKingdom | Country::France | Country::Spain => "%d/%m/",
    };
    date.strftime(&format!("{start}{year}")).to_string()
}

pub(crate) fn figure(amount: Decimal, country: Country, groups_thousands: bool) -> String {
    let (separator, point) = match country {
        Country::UnitedKingdom | Country::UnitedStates => (',', '.'),
        Country::Germany | Country::Spain => ('.', ','),
        Country::France => (' ', ','),
    };
    let plain = format!("{:.2}", amount.abs());
    let (whole, cents) = plain.split_at(plain.len() - 3);
    let mut text = String::from(if amount < Decimal::ZERO { "-" } else { "" });
    for (place, digit) in whole.chars().enumerate() {
        if groups_thousands && place > 0 && (whole.len() - place).is_multiple_of(3) {
            text.push(separator);
        }
        text.push(digit);
    }
    format!("{text}{point}{}", &cents[1..])
}

/// Spells a text without accents, as older bank systems do.
pub(crate) fn ascii(text: &str, country: Country) -> String {
    let mut text = text.replace('ß', "ss").replace('œ', "oe");
    if country == Country::Germany {
        for (umlaut, spelled) in
            [('ä', "ae"), ('ö', "oe"), ('ü', "ue"), ('Ä', "AE"), ('Ö', "OE"), ('Ü', "UE")]
        {
            text = text.replace(umlaut, spelled);
        }
    }
    let pairs = "áàâéèêíîóôúüñçÁÉÈÊÍÎÓÔÚÑ".chars().zip("aaaeeeiioouuncAEEEIIOOUN".chars());
    let text =
        pairs.fold(text, |text, (accented, plain)| text.replace(accented, &plain.to_string()));
    text.chars().filter(char::is_ascii).collect()
}

/// Joins a text's words with hyphens, for a file's name or a domain.
pub(crate) fn slug(text: &str, country: Country) -> String {
    let text = ascii(text, country);
    let parts = text.split(|character: char| !character.is_ascii_alphanumeric());
    parts.filter(|part| !part.is_empty()).collect::<Vec<_>>().join("-")
}

pub(crate) fn cut(text: &str, length: usize) -> String {
    text.chars().take(length).collect::<String>().trim_end().to_owned()
}
