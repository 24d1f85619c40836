//! The currency or the per cent sign that a cell's number format shows beside its number.

use calamine::NumberFormat;

#[derive(Debug, PartialEq)]
pub(crate) enum Unit {
    /// A currency's sign or its code.
    Currency(String),
    PerCent,
}

const SYMBOLS: &str = "$€£¥￥₹₩₪₺₦₱฿₫₽₴円元";
const ABBREVIATIONS: [&str; 8] = ["kr", "Kr", "zł", "Kč", "Fr", "SFr", "Rs", "Euro"];

/// Signs that several currencies share or that are only letters, with the Windows locale that a
/// format such as `[$$-1009]` names, and the currency that they mean there.
const LOCAL_SIGNS: [(&str, u32, &str); 14] = [
    ("$", 0x409, "USD"),
    ("$", 0x1009, "CAD"),
    ("$", 0xC0C, "CAD"),
    ("$", 0xC09, "AUD"),
    ("$", 0x1409, "NZD"),
    ("$", 0x80A, "MXN"),
    ("kr", 0x41D, "SEK"),
    ("kr", 0x414, "NOK"),
    ("kr", 0x406, "DKK"),
    ("¥", 0x411, "JPY"),
    ("¥", 0x804, "CNY"),
    ("R", 0x1C09, "ZAR"),
    ("Ft", 0x40E, "HUF"),
    ("lei", 0x418, "RON"),
];

/// Formats with a lower id are built in, and their `$` stands for the currency of whoever looks.
const FIRST_CUSTOM_ID: u32 = 164;

impl Unit {
    pub(crate) fn of(format: &NumberFormat) -> Option<Self> {
        let is_built_in = format.format_id.is_some_and(|id| id < FIRST_CUSTOM_ID);
        let unit = Self::of_code(&format.format_code)?;
        (!is_built_in || unit != Self::Currency("$".into())).then_some(unit)
    }

    /// Goes by the first section of the code, which is that of positive numbers.
    fn of_code(code: &str) -> Option<Self> {
        let (mut shown, mut rest) = (String::new(), code.chars());
        while let Some(c) = rest.next() {
            match c {
                ';' => break,
                '%' => return Some(Self::PerCent),
                '[' => {
                    let inside: String = rest.by_ref().take_while(|c| *c != ']').collect();
                    if let Some(sign) = inside.strip_prefix('$').and_then(in_brackets) {
                        return Some(Self::Currency(sign));
                    }
                }
                '"' => shown.extend(rest.by_ref().take_while(|c| *c != '"')),
                '\\' => shown.extend(rest.next()),
                // The character after these only pads the cell.
                '_' | '*' => drop(rest.next()),
                c if SYMBOLS.contains(c) => shown.push(c),
                _ => {}
            }
        }
        let sign = shown.trim_matches(|c: char| c.is_whitespace() || "().-+".contains(c));
        let is_code = sign.len() == 3 && sign.bytes().all(|byte| byte.is_ascii_uppercase());
        let has_symbol = sign.contains(|c| SYMBOLS.contains(c)) && sign.chars().count() <= 4;
        (is_code || has_symbol || ABBREVIATIONS.contains(&sign))
            .then(|| Self::Currency(sign.into()))
    }
}

/// The currency in `€-407`. There is none in `-409`, which only names a locale.
fn in_brackets(text: &str) -> Option<String> {
    let (sign, locale) = text.split_once('-').unwrap_or((text, ""));
    let (sign, locale) = (sign.trim().trim_end_matches('.'), u32::from_str_radix(locale, 16).ok());
    let local = LOCAL_SIGNS.iter().find(|it| it.0 == sign && Some(it.1) == locale);
    let is_sign = (1..=5).contains(&sign.chars().count());
    is_sign.then(|| local.map_or(sign, |(.., code)| code).to_owned())
}
