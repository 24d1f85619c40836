//! A slip's lines, each with its sums of money and the part that its words give it.

use std::sync::LazyLock;

use ngari_documents::Line;
use regex::Regex;
use rust_decimal::Decimal;

use crate::pages::purpose::TENDER;
use crate::pages::text::{Words, text_of};

const TOTALS: &str = "total | totaal | totale | totalt | tot | summe | sum | gesamt* | endsumme | endbetrag | rechnungsbetrag | betrag \
    | amount | montant | importe | importo | bedrag | due | to pay | payable | zu zahlen | zahlbetrag | a payer | a pagar | te betalen";
const SUBTOTALS: &str = "subtotal* | sub | sous | soustotal | zwischensumme | subtotaal | imponib* | ht | net | netto | neto \
    | excl* | exkl* | ex | ohne | hors | before";
const TAXES: &str = "tax* | vat | gst | hst | pst | qst | tps | tvq | mwst | ust | steuer* | mehrwertst* | tva | iva | btw";
const INCLUDING: &str = "inc | incl* | inkl* | ttc | with";
const PAID: &str = "paid | payment | credit | cred | charge | bank | geg | zahlung | bezahlt | gezahlt | barzahlung | kreditkarte | paye \
    | paiement | reglement | comptant | pagado | pago | contanti | betaald";
const CHANGE: &str = "change | ruckgeld | rueckgeld | wechselgeld | zuruck | rendu | monnaie | cambio | resto | wisselgeld";
const TIPS: &str = "tip | gratuity | trinkgeld | pourboire | propina | mancia | fooi";
const REDUCTIONS: &str = "disc* | saving* | saved | coupon* | voucher | rabatt* | ersparnis | gespart | remise* | economi* \
    | descuento* | ahorr* | sconto | korting | round* | rundung | arrondi* | redondeo";
const COUNTS: &str = "qty | quantity | points | punkte | weight | litres | liter | kwh";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Role {
    Total,
    Subtotal,
    Tax,
    /// What was handed over, in cash or by card.
    Tender,
    Change,
    Tip,
    /// A discount, or rounding.
    Reduction,
    Other,
}

pub(super) struct Row<'a> {
    pub(super) line: &'a Line,
    pub(super) words: Words,
    pub(super) role: Role,
    /// Its sums of money from left to right, and its percentages.
    pub(super) figures: Vec<Decimal>,
    pub(super) rates: Vec<Decimal>,
}

impl<'a> Row<'a> {
    pub(super) fn of(line: &'a Line) -> Self {
        let text = text_of(line);
        // A figure may touch its label, as in "TOTAL12.50". In "T0TAL" the digit is a misread letter.
        static FIGURE: LazyLock<Regex> =
            LazyLock::new(|| Regex::new(r"[0-9]{2,}|[0-9]\b").expect("a fixed pattern"));
        let words = Words::of(&FIGURE.replace_all(&text, " "));
        let role = role(&words);
        let (figures, rates) = numbers(&text, role);
        Self { line, words, role, figures, rates }
    }

    pub(super) fn last(&self) -> Option<Decimal> {
        self.figures.last().copied()
    }
}

fn role(words: &Words) -> Role {
    let is_a_total = words.has(TOTALS) || words.has_misread("total summe betrag amount montant");
    match () {
        _ if words.has(COUNTS) => Role::Other,
        _ if words.has(CHANGE) || words.has_misread("ruckgeld wechselgeld") => Role::Change,
        _ if words.has(REDUCTIONS) && !words.has("rounded | after") => Role::Reduction,
        _ if words.has(TIPS) && !is_a_total => Role::Tip,
        _ if words.has("net a payer") => Role::Total,
        _ if words.has(SUBTOTALS) || words.has_misread("subtotal soustotal") => Role::Subtotal,
        _ if words.has(TAXES) && !(is_a_total && words.has(INCLUDING)) => Role::Tax,
        _ if (words.has(TENDER) || words.has(PAID) || words.has_misread("mastercard"))
            && !words.has("fee | service | surcharge | gebuhr | frais") =>
        {
            Role::Tender
        }
        _ if is_a_total => Role::Total,
        _ => Role::Other,
    }
}

/// The sums of money in a text, and its percentages. Only what has two decimals is money.
fn numbers(text: &str, role: Role) -> (Vec<Decimal>, Vec<Decimal>) {
    static NUMBER: LazyLock<Regex> = LazyLock::new(|| {
        let number = r"(-[$€£]?)?((?:\b[0-9]{1,3} [0-9]{3},)?[0-9](?:[0-9]|[.,:/'][0-9])*)(-[0-9][0-9.,:]*|-|\)? ?%)?";
        Regex::new(number).expect("a fixed pattern")
    });
    static MONEY: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"^(?:[0-9]{1,6}|[0-9]{1,3}(?:[.,' ][0-9]{3})+)([.,:])[0-9]{2}$")
            .expect("a fixed pattern")
    });
    let (mut figures, mut rates) = (Vec::new(), Vec::new());
    for found in NUMBER.captures_iter(text) {
        let (digits, after) = (&found[2], found.get(3).map_or("", |it| it.as_str()));
        if after.ends_with('%') {
            rates.extend(digits.replace(',', ".").parse::<Decimal>());
            continue;
        }
        // Beside a total, a colon is a smudged decimal mark. Elsewhere it is a time's.
        let is_money =
            MONEY.captures(digits).is_some_and(|it| &it[1] != ":" || role == Role::Total);
        if is_money && after.len() < 2 {
            let cents = digits.replace(|c: char| !c.is_ascii_digit(), "").parse::<i64>();
            let sign = if found.get(1).is_some() || after == "-" { -1 } else { 1 };
            figures.extend(
                cents.ok().filter(|it| *it < 10_i64.pow(12)).map(|it| Decimal::new(sign * it, 2)),
            );
        }
    }
    (figures, rates)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn dates_times_rates_and_telephone_numbers_are_no_money() {
        let text = "14.05.19 17:45 01.46.26.88.34 9.00-21.00 19,00 % 0.543 $1,998.00 5,25-V 1 234,50 4.79F";
        let (figures, rates) = numbers(text, Role::Other);
        let figures = Vec::from_iter(figures.iter().map(Decimal::to_string));
        assert_eq!(figures, ["1998.00", "-5.25", "1234.50", "4.79"]);
        assert_eq!(rates, [Decimal::new(19, 0)]);
    }
}
