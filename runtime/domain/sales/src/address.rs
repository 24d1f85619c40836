//! A postal address: its lines as they were written, and the parts that an e-invoice names.

use std::sync::LazyLock;

use iso_currency::Country;
use ngari_books::words::fold;
use regex::Regex;
use serde::{Deserialize, Serialize};

/// What countries are called on envelopes, beside their English names in ISO 3166.
const COUNTRY_NAMES: [(&str, &str); 18] = [
    (
        "GB",
        "uk unitedkingdom greatbritain england scotland wales northernireland vereinigteskonigreich \
        großbritannien royaumeuni reinounido",
    ),
    ("US", "usa unitedstates vereinigtestaaten etatsunis estadosunidos"),
    ("DE", "deutschland allemagne alemania"),
    ("AT", "osterreich autriche"),
    ("CH", "schweiz suisse svizzera suiza"),
    ("FR", "frankreich francia"),
    ("ES", "espana spanien espagne"),
    ("IT", "italia italien italie"),
    ("NL", "nederland netherlands thenetherlands niederlande paysbas paisesbajos"),
    ("BE", "belgie belgique belgien belgica"),
    ("LU", "luxemburg luxemburgo"),
    ("IE", "eire irland irlande irlanda"),
    ("PL", "polska polen pologne polonia"),
    ("CZ", "czechia czechrepublic česko tschechien"),
    ("DK", "danmark danemark dinamarca"),
    ("SE", "sverige schweden suede suecia"),
    ("NO", "norge norwegen norvege noruega"),
    ("MX", "mexico mexiko mexique"),
];

/// A line with a postcode, and the country that its form implies, if it implies one.
static POSTCODES: LazyLock<[(Regex, Option<&str>); 4]> = LazyLock::new(|| {
    [
        (r"^(?<city>.*?),? ?\b(?<code>[A-Z]{1,2}[0-9][A-Z0-9]? ?[0-9][A-Z]{2})$", Some("GB")),
        (r"^(?<city>.*?),? ?\b[A-Z]{2},? (?<code>[0-9]{5}(-[0-9]{4})?)$", Some("US")),
        (r"^(?<city>.*?),? ?\b(?<code>[A-Z][0-9][A-Z] ?[0-9][A-Z][0-9])$", Some("CA")),
        (r"^([A-Z]{1,2}-)?(?<code>[0-9]{4} ?[A-Z]{2}|[0-9]{2,4}[- ][0-9]{2,3}|[0-9]{4,5}) (?<city>\D.*)$", None),
    ]
    .map(|(pattern, country)| (Regex::new(pattern).expect("a fixed pattern"), country))
});

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Address(pub Vec<String>);

#[derive(Debug, Default, PartialEq, Eq)]
pub(crate) struct Parts<'a> {
    pub(crate) street: Vec<&'a str>,
    pub(crate) postcode: Option<&'a str>,
    pub(crate) city: Option<&'a str>,
    pub(crate) country: Option<String>,
}

/// `text` as a code of ISO 3166, if it is one.
pub(crate) fn country_code(text: &str) -> Option<String> {
    text.parse::<Country>().ok().filter(|_| text.len() == 2).map(|it| it.to_string())
}

fn country_named(line: &str) -> Option<String> {
    let folded = fold(line);
    let is_meant = |names: &str| names.split_whitespace().any(|name| name == folded);
    let on_envelopes = COUNTRY_NAMES.iter().find(|(_, names)| is_meant(names));
    let in_english = || Country::from_name(line).filter(|_| !line.is_empty());
    (on_envelopes.map(|(code, _)| (*code).into()))
        .or_else(|| in_english().map(|it| it.to_string()))
        .or_else(|| country_code(line))
}

impl Address {
    /// Its lines are parted by line breaks or, if it has none, by commas. A house number and a
    /// state stay on the line before them.
    pub fn parse(text: &str) -> Self {
        let mark = if text.trim().contains('\n') { '\n' } else { ',' };
        let mut lines: Vec<String> = Vec::new();
        for line in text.split(mark).map(crate::plain).filter(|line| !line.is_empty()) {
            let is_number = |text: &str| text.len() <= 4 && text.starts_with(char::is_numeric);
            let is_state = POSTCODES[1].0.captures(&line).is_some_and(|it| it["city"].is_empty());
            match lines.last_mut() {
                Some(last) if is_number(&line) || is_number(last) || is_state => {
                    *last = format!("{last}, {line}");
                }
                _ => lines.push(line),
            }
        }
        Self(lines)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn in_one_line(&self) -> String {
        self.0.join(", ")
    }

    /// The address with which `lines` start: a street, up to its postcode, and a country after that.
    pub fn at_start_of(lines: &[String]) -> Option<Self> {
        let has_postcode = |line: &String| POSTCODES.iter().any(|(form, _)| form.is_match(line));
        let end = lines.iter().rposition(has_postcode).filter(|line| *line > 0)? + 1;
        let has_country = lines.get(end).is_some_and(|line| country_named(line).is_some());
        Some(Self(lines[..end + usize::from(has_country)].to_vec()))
    }

    /// Lines from the parts that an e-invoice or an address card gives. `city` may end with a state.
    pub fn of_parts(street: &[&str], city: &str, postcode: &str, country: &str) -> Self {
        let is_postcode_last = postcode.starts_with(char::is_alphabetic)
            || city.contains(',')
            || matches!(country_named(country).as_deref(), Some("US" | "AU" | "NZ"));
        let place = match is_postcode_last {
            true => format!("{city} {postcode}"),
            false => format!("{postcode} {city}"),
        };
        let lines = street.iter().copied().chain([place.as_str(), country]).map(crate::plain);
        Self(lines.filter(|line| !line.is_empty()).collect())
    }

    /// As it is printed. A country's code becomes its name, or is left out if it is `home`.
    pub(crate) fn as_seen_from(&self, home: Option<&str>) -> Vec<String> {
        let mut lines = self.0.clone();
        if let Some(code) = lines.pop_if(|last| country_code(last).is_some()) {
            let name = code.parse::<Country>().map_or("", |country| country.name());
            lines.extend((Some(code.as_str()) != home).then(|| name.into()));
        }
        lines
    }

    pub(crate) fn parts(&self) -> Parts<'_> {
        let mut street: Vec<&str> = self.0.iter().map(String::as_str).collect();
        let mut parts = Parts {
            country: street.last().and_then(|line| country_named(line)),
            ..Parts::default()
        };
        if parts.country.is_some() {
            street.pop();
        }
        let last = street.last().copied().unwrap_or_default();
        let found = POSTCODES.iter().find_map(|(form, home)| Some((form.captures(last)?, home)));
        if let Some((found, home)) = found {
            street.pop();
            parts.postcode = found.name("code").map(|it| it.as_str());
            let city = found.name("city").map(|it| it.as_str()).filter(|it| !it.is_empty());
            parts.city = city.or_else(|| (street.len() > 1).then(|| street.pop()).flatten());
            parts.country = parts.country.or(home.map(String::from));
        }
        Parts { street, ..parts }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_address_gives_its_postcode_its_city_and_its_country() {
        for (text, street, postcode, city, country) in [
            ("1 Quay St, Bristol BS1 4ST", "1 Quay St", "BS1 4ST", "Bristol", Some("GB")),
            ("1 Quay St\nBristol\nBS1 4ST\nUK", "1 Quay St", "BS1 4ST", "Bristol", Some("GB")),
            ("Am Markt 3, 50667 Köln, Deutschland", "Am Markt 3", "50667", "Köln", Some("DE")),
            ("12, rue Haute, 69001 Lyon", "12, rue Haute", "69001", "Lyon", None),
            (
                "Calle Mayor, 5, 28013 Madrid, Spain",
                "Calle Mayor, 5",
                "28013",
                "Madrid",
                Some("ES"),
            ),
            ("9 Elm St, Salem, OR 97301", "9 Elm St", "97301", "Salem", Some("US")),
            ("Kade 2, 1011 AB Amsterdam, NL", "Kade 2", "1011 AB", "Amsterdam", Some("NL")),
        ] {
            let expected = Parts {
                street: vec![street],
                postcode: Some(postcode),
                city: Some(city),
                country: country.map(String::from),
            };
            assert_eq!(Address::parse(text).parts(), expected, "{text}");
        }
        assert_eq!(Address::parse("The Old Mill").parts().street, ["The Old Mill"]);
    }
}
