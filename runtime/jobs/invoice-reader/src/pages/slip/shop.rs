//! The name of the shop, which a till prints at the top.

use ngari_books::names::is_legal_form;
use ngari_books::words::fold;

use super::rows::Row;
use crate::kinds::Kind;
use crate::labels::Label;
use crate::pages::Paper;
use crate::pages::purpose::RECEIPTS;
use crate::pages::text::Words;

const HEAD_LINES: usize = 8;
const NAME_WORDS: usize = 8;
/// The shop's name follows one of these.
const GREETINGS: [&str; 9] = [
    "welcome to",
    "thank you for shopping at",
    "willkommen bei",
    "herzlich willkommen bei",
    "bienvenue chez",
    "bienvenue a",
    "bienvenido a",
    "bienvenidos a",
    "welkom bij",
];
const NO_NAMES: &str = "welcome | willkommen | bienven* | thank* | danke | merci | gracias | copy | kopie | copie | copia | duplicat* \
    | kundenbeleg | invoice | rechnung | facture | factura | ticket | tel | phone | telefon* | fax | www | http* | order | table | tisch \
    | cashier | server | date | time | datum | sale | vente | verkauf | venta | your | votre | ihre";
const REGIONS: &str = "international | europe | deutschland | osterreich | schweiz | france | espana | italia | nederland | ireland | canada";
const STREETS: &str = "street | st | road | rd | avenue | ave | av | blvd | drive | lane | str | strasse | allee | weg | platz | rue | place \
    | calle | carrer | avda | via | jalan | unit | suite";

impl Paper<'_> {
    /// A name with a legal form goes before the first line, which may be a slogan or a scribble.
    pub(in crate::pages) fn shop(&self) -> Option<String> {
        let head = self.all_lines().take(HEAD_LINES);
        let head = head.take_while(|line| Row::of(line).figures.is_empty());
        let texts = head.map(|line| {
            let cells = line.cells.iter().map(|cell| cell.text.as_str());
            let is_a_field = |text: &str| text.contains(':') || Words::of(text).has(RECEIPTS);
            Vec::from_iter(cells.take_while(|it| !is_a_field(it))).join(" ")
        });
        let names: Vec<String> = texts.filter_map(|text| name_in(&text)).collect();
        match names.iter().position(|name| ends_in_a_legal_form(name)) {
            Some(at) if at > 0 && is_continued(&names[at]) => Some(names[at - 1..=at].join(" ")),
            Some(at) => Some(names[at].clone()),
            None => {
                let has_a_slogan =
                    matches!(&names[..], [first, second, ..] if is_slogan_of(first, second));
                let (first, rest) = names[usize::from(has_a_slogan)..].split_first()?;
                Some(rest.iter().find(|name| is_logo_of(first, name)).unwrap_or(first).clone())
            }
        }
    }
}

fn ends_in_a_legal_form(name: &str) -> bool {
    name.rsplit_once([' ', ',']).is_some_and(|(_, last)| last != "kg" && is_legal_form(last))
}

/// A long name runs over two lines, and leaves its second with only a region and the legal form.
fn is_continued(second: &str) -> bool {
    let mut own_words = second.split(' ').filter(|it| fold(it).len() > 2 && !is_legal_form(it));
    own_words.all(|it| Words::of(it).has(REGIONS))
}

/// A slogan is written as a sentence is, above a name in capitals.
fn is_slogan_of(slogan: &str, name: &str) -> bool {
    let is_plain_word = |word: &&str| word.len() > 3 && word.chars().all(char::is_lowercase);
    slogan.split(' ').filter(is_plain_word).count() >= 2 && !name.contains(char::is_lowercase)
}

/// OCR reads a logo badly, and the name may follow in plain letters.
fn is_logo_of(logo: &str, name: &str) -> bool {
    let (logo, name) = (fold(logo), fold(name));
    let mut starts = (logo.len()..=logo.len() + 1).filter_map(|length| name.get(..length));
    starts.any(|start| strsim::levenshtein(&logo, start) <= 1)
}

/// The name on a line, without the stars around it, a greeting, or a branch's number.
fn name_in(text: &str) -> Option<String> {
    let is_latin = |c: char| c.is_alphanumeric() && c < '\u{250}';
    let text = text.split(['#', '(']).next()?;
    let text =
        text.trim_start_matches(|c| !is_latin(c)).trim_end_matches(|c| !is_latin(c) && c != '.');
    let words: Vec<&str> = text.split_whitespace().collect();
    let is_greeting =
        |length: &usize| GREETINGS.iter().any(|it| fold(it) == fold(&words[..*length].concat()));
    let words = &words[(1..words.len().min(6)).find(is_greeting).unwrap_or(0)..];
    let name = words.join(" ");

    let count = |is: fn(&char) -> bool| name.chars().filter(is).count();
    let (letters, digits) = (count(|c| c.is_alphabetic()), count(char::is_ascii_digit));
    let folded = Words::of(&name);
    let is_an_address = digits > 0 && (digits > 2 || folded.has(STREETS) || name.contains(','));
    let is_name = letters >= 3
        && words.len() <= NAME_WORDS
        && !name.contains('@')
        && Label::of(&name).is_none()
        && Kind::of_title(&name).is_none()
        && (ends_in_a_legal_form(&name) || !(is_an_address || folded.has(NO_NAMES)));
    is_name.then_some(name)
}
