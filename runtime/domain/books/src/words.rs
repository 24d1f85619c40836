//! Compares words as people write them, in any case and with or without accents.

/// English, German, French, Spanish, Italian, Dutch and Portuguese.
const MONTHS: [&str; 12] = [
    "january januar janner janvier enero gennaio januari janeiro",
    "february februar fevrier febrero febbraio februari fevereiro",
    "march marz maerz mrz mars marzo maart mrt marco",
    "april avril abril aprile",
    "may mai mayo maggio mei maio",
    "june juni juin junio giugno junho",
    "july juli juillet julio luglio julho",
    "august aout agosto augustus",
    "september septembre septiembre settembre setembro",
    "october oktober octobre octubre ottobre outubro",
    "november novembre noviembre novembro",
    "december dezember decembre diciembre dicembre dezembro",
];

/// A month's name, or a start of it that fits no other month.
pub fn month(word: &str) -> Option<i8> {
    let word = fold(word);
    let fits =
        |names: &&str| word.len() >= 3 && names.split(' ').any(|name| name.starts_with(&word));
    let mut months = (1..).zip(MONTHS).filter(|(_, names)| fits(names));
    months.next().filter(|_| months.next().is_none()).map(|(number, _)| number)
}

/// Letters and digits only, in lower case and without accents.
pub fn fold(text: &str) -> String {
    if text.is_ascii() {
        let mut folded = text.to_ascii_lowercase();
        folded.retain(|c| c.is_ascii_alphanumeric());
        return folded;
    }
    let plain = |c| match c {
        'à'..='å' => 'a',
        'ç' => 'c',
        'è'..='ë' => 'e',
        'ì'..='ï' => 'i',
        'ñ' => 'n',
        'ò'..='ö' | 'º' => 'o',
        'ù'..='ü' => 'u',
        c => c,
    };
    text.replace('ﬁ', "fi")
        .to_lowercase()
        .chars()
        .filter(|c| c.is_alphanumeric())
        .map(plain)
        .collect()
}

/// A file's text, cut to a length that a table can show.
pub fn excerpt(text: &str) -> String {
    const LONGEST: usize = 80;
    let text = ngari_rendering::one_line(text);
    match text.char_indices().nth(LONGEST) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text,
    }
}
