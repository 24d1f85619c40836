//! Cuts a file's text into passages, each short enough to embed and to show.

use ngari_documents::{Content, Delimited, MailText};
use ngari_readings::Passage;
use ngari_rendering::one_line;

/// Two passage lengths, in bytes. A passage that has reached the first ends with its paragraph. One
/// that has reached the second ends with its word, or up to 200 bytes earlier with a sentence.
const LENGTHS: (usize, usize) = (450, 900);

pub(crate) fn of(content: &Content) -> Vec<Passage> {
    let whole =
        |text: &str| cut(text).map(|text| Passage { page: None, place: None, text }).collect();
    match content {
        Content::Tables(tables) => {
            let named = |sheet: &Option<String>| sheet.clone().filter(|_| tables.len() > 1);
            tables.iter().flat_map(|(sheet, it)| of_table(&named(sheet), it)).collect()
        }
        Content::Pages { pages, .. } => {
            let each = (1..).zip(pages).flat_map(|(number, page)| {
                let cells = page.lines.iter().flat_map(|line| &line.cells);
                let text = cells.map(|cell| cell.text.as_str()).collect::<Vec<_>>().join(" ");
                let place = Some(format!("page {number}"));
                cut(&text).map(move |text| Passage {
                    page: Some(number),
                    place: place.clone(),
                    text,
                })
            });
            each.collect()
        }
        Content::Text(text) => whole(text),
        Content::Archive(_) => Vec::new(),
        Content::Mail(mail) => {
            let MailText { own, signature, quoted } = mail.parts();
            let own = format!("{}. {own}", mail.heading);
            let parts = [
                (None, own),
                (Some(Passage::SIGNATURE), signature),
                (Some(Passage::QUOTED), quoted),
            ];
            let each = parts.into_iter().flat_map(|(place, text)| {
                cut(&text).map(move |text| Passage {
                    page: None,
                    place: place.map(String::from),
                    text,
                })
            });
            each.collect()
        }
        Content::Cards(cards) => {
            let lines = cards.iter().map(|card| {
                let names = [&card.name]
                    .into_iter()
                    .chain(&card.organisation)
                    .chain(&card.nicknames)
                    .chain(&card.roles);
                let all = names.chain(&card.emails).chain(&card.phones).map(String::as_str);
                all.collect::<Vec<_>>().join(", ") + ".\n\n"
            });
            whole(&lines.collect::<String>())
        }
        Content::Xml(xml) => ngari_documents::parse_xml(xml).map_or(Vec::new(), |document| {
            let texts =
                document.descendants().filter(|node| node.is_text()).filter_map(|it| it.text());
            // An e-invoice may carry a file, in base64.
            whole(&texts.filter(|text| text.len() < 4000).collect::<Vec<_>>().join(" "))
        }),
        Content::Calendar(text) => {
            let unfolded = text.replace("\n ", "").replace("\\n", " ").replace('\\', "");
            let values = unfolded.lines().filter_map(|line| {
                let (name, value) = line.split_once(':')?;
                let is_told =
                    ["SUMMARY", "DESCRIPTION", "LOCATION"].iter().any(|it| name.starts_with(it));
                is_told.then_some(value)
            });
            whole(&values.collect::<Vec<_>>().join(". "))
        }
    }
}

fn cut(text: &str) -> impl Iterator<Item = String> + use<> {
    let (mut passages, mut current) = (Vec::new(), String::new());
    for paragraph in text.split("\n\n") {
        let is_heading = paragraph.trim_start().starts_with('#');
        if current.len() >= LENGTHS.0 || (is_heading && current.len() >= LENGTHS.0 / 3) {
            passages.push(std::mem::take(&mut current));
        }
        // A word may be a whole paragraph, in a script without spaces.
        for piece in one_line(paragraph).split_inclusive([' ', '。']) {
            let ends_sentence = current.trim_end().ends_with(['.', '!', '?', '。']);
            if current.len() >= LENGTHS.1 || (ends_sentence && current.len() >= LENGTHS.1 - 200) {
                passages.push(std::mem::take(&mut current));
            }
            current.push_str(&piece[..piece.floor_char_boundary(LENGTHS.1)]);
        }
        current.push(' ');
    }
    passages.push(current);
    passages
        .into_iter()
        .map(|text| one_line(&text))
        .filter(|text| text.contains(char::is_alphanumeric))
}

/// Each passage repeats the first row, which is likely to hold the headings.
fn of_table(sheet: &Option<String>, table: &Delimited) -> Vec<Passage> {
    let (mut passages, mut first) = (Vec::<Passage>::new(), None);
    for row in table.likely_rows() {
        let cells: Vec<&str> =
            row.cells.iter().map(String::as_str).filter(|it| !it.is_empty()).collect();
        let line = one_line(&cells.join(", "));
        let line = &line[..line.floor_char_boundary(2 * LENGTHS.1)];
        match passages.last_mut().filter(|last| last.text.len() + line.len() < LENGTHS.1) {
            Some(last) => last.text += &format!("; {line}"),
            None => {
                let within = sheet.iter().map(|name| format!("sheet {}, ", one_line(name)));
                let place = Some(format!("{}from line {}", within.collect::<String>(), row.line));
                let text =
                    first.iter().map(String::as_str).chain([line]).collect::<Vec<_>>().join("; ");
                passages.push(Passage { page: None, place, text });
            }
        }
        first.get_or_insert_with(|| line[..line.floor_char_boundary(LENGTHS.0 / 2)].to_owned());
    }
    passages
}
