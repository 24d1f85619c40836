//! Labels that no list holds, made of words that each say a part of what they mean.

use std::collections::HashMap;
use std::sync::LazyLock;

use crate::labels::{Label, is_word, look_up};

#[derive(Clone, Copy, PartialEq)]
enum Word {
    Total,
    Amount,
    Invoice,
    Tax,
    With,
    Without,
    Gross,
    Net,
    Pay,
    Paid,
    Earlier,
    Adjustment,
    Count,
    Date,
    Issue,
    Sale,
    Delivery,
    Filler,
}

const WORDS: &[(Word, &str)] = &[
    (
        Word::Total,
        "total totale totaal totals gesamt insgesamt summe somme gesamtbetrag gesamtsumme gesamtpreis totaalbedrag totaalprijs endsumme",
    ),
    (
        Word::Amount,
        "entgelte kosten cargos frais amount amt sum value price cost charges betrag preis montant prix importe importo precio monto valor prezzo bedrag prijs",
    ),
    (
        Word::Invoice,
        "period periode periodo current new neue nouveaux nouvelles nuevos invoice invoiced inv bill billed billing rechnung facture facturation factura facturacion fattura factuur document documento",
    ),
    (
        Word::Tax,
        "tax taxes vat gst hst igst cgst sgst mwst ust mehrwertsteuer umsatzsteuer steuer steuern tva taxe iva igv itbis impuesto impuestos imposta imposte btw",
    ),
    (
        Word::With,
        "inc incl including included inclusive with after inkl inklusive mit avec inclus comprise comprises con incluido inclusa compresa inclusief met",
    ),
    (
        Word::Without,
        "ex exc excl excluding exclusive without before exkl ohne vor hors sans sin antes senza esclusa exclusief zonder",
    ),
    (Word::Gross, "grand gross ttc tvac brutto brut general final"),
    (
        Word::Net,
        "net netto neto ht htva sub subtotal subtotale subtotaal sous taxable imponible imponibile base",
    ),
    (
        Word::Pay,
        "saldo solde reste restant pendiente restbetrag due pay payable owed owing balance outstanding zahlen zahlender zahlbar fallig falliger offener payer regler pagar pagare dovuto betalen voldoen",
    ),
    (
        Word::Paid,
        "paid received payment payments bezahlt gezahlt zahlungen paye regle pagado pagato betaald",
    ),
    (
        Word::Earlier,
        "vormonat vorperiode vorjahr previous prior past last opening forward brought carried bisheriger alter anterieur precedent anterior precedente",
    ),
    (
        Word::Adjustment,
        "discount discounts shipping freight savings saved rabatt versand remise descuento sconto korting",
    ),
    (
        Word::Count,
        "hours hrs time days qty quantity items units weight page pages words stunden menge heures horas ore uren",
    ),
    (Word::Date, "date dated datum fecha data"),
    (
        Word::Issue,
        "issue issued issuance raised created creation generated emission demission dedition emision expedicion emissione ausstellung",
    ),
    (Word::Sale, "purchase sale sales transaction receipt vente dachat venta compra"),
    (
        Word::Delivery,
        "delivery supply service order ship livraison commande entrega pedido consegna ordine",
    ),
    (
        Word::Filler,
        "customer este esta ce cette add plus state local zzgl zuzuglich the of to be for this your our and on in all en de du des la le a del di da della der zu te van y et hora heure",
    ),
];

static KINDS: LazyLock<HashMap<&str, Word>> = LazyLock::new(|| {
    WORDS.iter().flat_map(|(kind, words)| words.split(' ').map(|word| (word, *kind))).collect()
});

fn kind(word: &str) -> Option<Word> {
    look_up(&KINDS, word)
}

/// Returns the label that a phrase of several words forms, or `None` if it forms none or has an
/// unknown word.
pub(crate) fn label(words: &[&str]) -> Option<Label> {
    let parts = words.iter().flat_map(|word| word.split(['-', '/', '(']));
    let kinds: Vec<Word> = parts.filter(|it| is_word(it)).map(kind).collect::<Option<_>>()?;
    let has = |word| kinds.contains(&word);
    if kinds.len() < 2 || kinds.last() == Some(&Word::Filler) {
        return None;
    }
    match () {
        _ if has(Word::Date) => date(&kinds),
        // "Total incl." goes on with a rate, and is not yet a whole label.
        _ if (has(Word::With) || has(Word::Without)) && !has(Word::Tax) => None,
        _ if has(Word::Total) || has(Word::Amount) || has(Word::Pay) => sum(&kinds),
        _ => (kinds.last() == Some(&Word::Tax) && kinds.iter().all(is_of_a_tax))
            .then_some(Label::Tax),
    }
}

fn is_of_a_tax(word: &Word) -> bool {
    matches!(word, Word::Tax | Word::Sale | Word::Filler)
}

fn date(kinds: &[Word]) -> Option<Label> {
    let telling = kinds.iter().filter(|it| !matches!(it, Word::Date | Word::Filler));
    let each = telling.map(|word| match word {
        Word::Invoice | Word::Issue | Word::Tax => Some(Label::IssueDate),
        Word::Sale => Some(Label::SaleDate),
        Word::Pay => Some(Label::DueDate),
        Word::Delivery | Word::Paid | Word::Earlier => Some(Label::OtherDate),
        _ => None,
    });
    // "Invoice due date" is a due date.
    each.collect::<Option<Vec<_>>>()?.into_iter().max()
}

fn sum(kinds: &[Word]) -> Option<Label> {
    let has = |word| kinds.contains(&word);
    Some(match () {
        _ if has(Word::Count) || has(Word::Delivery) || has(Word::Issue) => return None,
        _ if has(Word::Earlier) => Label::Carried,
        _ if has(Word::Adjustment) => Label::Adjustment,
        _ if has(Word::Without) => Label::Net,
        _ if has(Word::Paid) && !has(Word::Pay) => return None,
        _ if has(Word::Tax) && !has(Word::With) => Label::Tax,
        _ if has(Word::Pay) => Label::Due,
        // "Including a tax amount of" names the tax.
        _ if kinds[0] == Word::With => Label::Tax,
        _ if has(Word::Net) && !has(Word::With) => Label::Net,
        // Never `Gross`, which is believed over other totals: shipping may yet be added.
        _ if has(Word::Gross) || has(Word::Total) || has(Word::Invoice) => Label::Total,
        _ => return None,
    })
}

/// They speak of a total, and no known word among them says that it is of something else.
pub(crate) fn may_name_a_total(words: &[&str]) -> bool {
    use Word::*;
    let kinds: Vec<Word> = words.iter().filter_map(|word| kind(word)).collect();
    let has = |words: &[Word]| kinds.iter().any(|it| words.contains(it));
    has(&[Total])
        && !has(&[Without, Net, Paid, Earlier, Adjustment, Count, Date])
        && (!has(&[Tax]) || has(&[With]))
}

pub(crate) fn is_total(word: &str) -> bool {
    kind(word) == Some(Word::Total)
}

pub(crate) fn is_including(word: &str) -> bool {
    kind(word) == Some(Word::With)
}

pub(crate) fn is_excluding(word: &str) -> bool {
    matches!(kind(word), Some(Word::Without | Word::Net))
}

#[cfg(test)]
mod tests {
    use super::*;
    use ngari_books::words::fold;

    #[test]
    fn every_word_is_folded_and_of_one_kind() {
        for (of, words) in WORDS {
            assert!(words.split(' ').all(|it| fold(it) == it && kind(it) == Some(*of)), "{words}");
        }
    }

    #[test]
    fn a_label_means_what_its_words_do_together() {
        for (text, meaning) in [
            ("Totaal inclusief BTW:", Some(Label::Total)),
            ("Total amount (before tax)", Some(Label::Net)),
            ("Total VAT amount", Some(Label::Tax)),
            ("Precio total", Some(Label::Total)),
            ("Net amount payable", Some(Label::Due)),
            ("Previous balance due", Some(Label::Carried)),
            ("Date de création", Some(Label::IssueDate)),
            ("Invoice due date", Some(Label::DueDate)),
            ("Total hours billed", None),
            ("Total Energies", None),
            ("Date of birth", None),
        ] {
            assert_eq!(label(&text.split(' ').collect::<Vec<_>>()), meaning, "{text}");
        }
    }
}
