//! Derives a file's invoices and prices from its content, or from its stored text.

use ngari_books::{Hints, Reading};
use ngari_documents::{Content, Delimited};
use ngari_invoice_reader::listed_items;
use ngari_readings::{Figures, Text};

pub(crate) fn of(name: &str, content: &Content, hints: &Hints) -> Figures {
    let prices = match content {
        Content::Tables(tables) => tables
            .iter()
            .flat_map(|(_, table)| ngari_invoice_reader::prices(table, hints))
            .collect(),
        _ => Vec::new(),
    };
    let reading = ngari_invoice_reader::invoices_in(name, content, hints);
    let items = match content {
        _ if !reading.invoices.is_empty() || !reading.statements.is_empty() => Vec::new(),
        Content::Tables(tables) => {
            tables.iter().flat_map(|(_, table)| listed_items(table, hints)).collect()
        }
        // A table in Markdown, Word or HTML comes as text, with bars or tabs between its cells.
        Content::Text(text) => listed_items(&Delimited::Text(text.clone()), hints),
        _ => Vec::new(),
    };
    Figures { reading, prices, items }
}

pub(crate) fn text_to_store(name: &str, content: &Content) -> Option<Text> {
    // The buffer does not grow, so the writing of a longer text fails early.
    let mut buffer = std::io::Cursor::new(vec![0; Text::MOST_BYTES].into_boxed_slice());
    serde_json::to_writer(&mut buffer, content).ok()?;
    let content = serde_json::from_slice(&buffer.get_ref()[..buffer.position() as usize]).ok()?;
    Some(Text::Read { name: name.into(), content, attachments: Vec::new() })
}

/// Just what reading the file under those settings would give. It belongs in a confined job.
pub fn derive(text: &Text, hints: &Hints) -> serde_json::Result<Figures> {
    match text {
        Text::Unreadable(cause) => {
            Ok(Figures { reading: Reading::unreadable(cause), ..Figures::default() })
        }
        Text::Read { name, content, attachments } => {
            let mut figures = of(name, &serde_json::from_str(content.get())?, hints);
            let mut attached = Vec::new();
            for (place, text) in attachments {
                attached.push((place.clone(), derive(text, hints)?));
            }
            figures.attach(attached);
            Ok(figures)
        }
    }
}
