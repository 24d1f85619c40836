//! Puts each document and letter of a history into a file, in its sender's medium.

mod cii;
mod e_invoice;
mod layout;
mod ledger;
mod mail;
mod page;
mod receipt;
mod sheet;
mod ubl;

use crate::company::slug;
use crate::document::{DocumentId, Kind};
use crate::history::{History, Letter};
use crate::random::Random;
use crate::style::Medium;
use crate::{File, TrueInvoice, words};
use e_invoice::EInvoice;
use sheet::Sheet;

#[derive(Default)]
pub(crate) struct Folder {
    pub(crate) files: Vec<File>,
    pub(crate) papers: usize,
}

impl Folder {
    /// Adds a file that holds one paper, and returns its name, which no other file has.
    pub(crate) fn add(&mut self, stem: &str, extension: &str, bytes: Vec<u8>) -> String {
        let mut name = format!("{stem}.{extension}");
        let mut repeat = 0;
        while self.files.iter().any(|file| file.name.eq_ignore_ascii_case(&name)) {
            repeat += 1;
            name = format!("{stem} ({repeat}).{extension}");
        }
        self.files.push(File { name: name.clone(), bytes });
        self.papers += 1;
        name
    }
}

/// Writes every paper but the bank's, and returns those that count.
pub(crate) fn write(
    history: &History,
    random: &mut Random,
    folder: &mut Folder,
) -> Vec<TrueInvoice> {
    let mut invoices = Vec::new();
    let mut ids = history.ids_by_date();
    if history.has_sales_ledger {
        let sales: Vec<_> = ids.extract_if(.., |id| history.is_sale(*id)).collect();
        let stem =
            history.owner.say(["sales", "Ausgangsrechnungen", "ventes", "facturas-emitidas"]);
        let file = folder.add(&stem, "csv", ledger::csv(history, &sales));
        folder.papers += sales.len() - 1;
        invoices.extend(sales.iter().map(|&id| history.true_invoice(id, file.clone())));
        for &id in sales
            .iter()
            .filter(|&&id| history.documents[id].kind == Kind::Invoice)
            .take(random.index(3))
        {
            let sheet = sheet::of_document(history, id);
            folder.add(&file_stem(&sheet, random), "pdf", layout::pdf(&sheet));
        }
    }
    for id in ids {
        let file = write_document(history, id, random, folder);
        if history.counts(id) {
            invoices.push(history.true_invoice(id, file));
        }
    }
    for &letter in &history.letters {
        write_letter(history, letter, random, folder);
    }
    invoices
}

fn write_document(
    history: &History,
    id: DocumentId,
    random: &mut Random,
    folder: &mut Folder,
) -> String {
    let sheet = sheet::of_document(history, id);
    let stem = file_stem(&sheet, random);
    let (extension, bytes) = match (history.documents[id].kind, sheet.sender.style.medium) {
        (Kind::Receipt { by_card }, _) => ("pdf", receipt::pdf(history, id, by_card, random)),
        (Kind::Quote | Kind::DeliveryNote, _) | (_, Medium::Pdf) => ("pdf", layout::pdf(&sheet)),
        (_, Medium::MailBody) => ("eml", mail::in_own_words(&sheet, random)),
        (_, Medium::MailAttachment) => ("eml", mail::with_attachment(&sheet, random)),
        (_, Medium::Ubl) => ("xml", ubl::xml(&EInvoice::of(history, id)).into_bytes()),
        (_, Medium::Cii) => ("xml", cii::xml(&EInvoice::of(history, id)).into_bytes()),
    };
    folder.add(&stem, extension, bytes)
}

fn write_letter(history: &History, letter: Letter, random: &mut Random, folder: &mut Folder) {
    let (sheet, is_mail) = match letter {
        Letter::Reminder { invoice, date } => {
            (sheet::reminder(history, invoice, date), random.chance(50))
        }
        Letter::Confirmation { invoice, date } => {
            (sheet::confirmation(history, invoice, date), true)
        }
        Letter::AccountStatement { supplier } => {
            (sheet::account_statement(history, supplier), false)
        }
        // The owner saved the same paper twice.
        Letter::Copy { original } if random.chance(40) => {
            write_document(history, original, random, folder);
            return;
        }
        Letter::Copy { original } => {
            let mut sheet = sheet::of_document(history, original);
            sheet.stamp = Some(sheet.sender.say(words::COPY));
            (sheet, false)
        }
    };
    let stem = file_stem(&sheet, random);
    if is_mail {
        folder.add(&stem, "eml", mail::in_own_words(&sheet, random));
    } else {
        folder.add(&stem, "pdf", layout::pdf(&sheet));
    }
}

/// Some names say what a file is, and some say nothing.
fn file_stem(sheet: &Sheet, random: &mut Random) -> String {
    match random.between(1, 4) {
        1 => format!("{}_{}", sheet.date, sheet.sender.slug()),
        2 => format!("doc{}", random.digits(7)),
        _ => slug(&sheet.subject, sheet.sender.country),
    }
}
