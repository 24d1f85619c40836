//! What the owner sells: a table with an item and its price, and perhaps its unit and its tax rate.

use std::collections::BTreeSet;

use jiff::tz::TimeZone;
use ngari_books::amount::{Amount, Notation};
use ngari_books::currency::{self, Sign};
use ngari_books::words::{excerpt, fold};
use ngari_books::{Currency, Hints};
use ngari_documents::{Delimited, Row};
use ngari_sales::{ListedItem, parse_rate};
use rust_decimal::Decimal;

use crate::date::{Orders, WrittenDate};
use crate::tables::cell;

/// How far down a table its headings may stand.
const HEAD_ROWS: usize = 50;

// Headings without their spaces and accents. Of several columns, the one that is named first counts.
const NAMES: &str = "item itemname product productname productservice productservicename service article artikel \
    artikelname produkt leistung produit prestation articulo producto servicio articolo prodotto name \
    bezeichnung artikelbezeichnung designation libelle nombre description itemdescription \
    productdescription beschreibung descripcion concepto descrizione omschrijving items products services";
const CODES: &str = "sku code itemcode productcode itemno itemnumber articleno partno partnumber ref \
    artikelnummer artikelnr artnr reference codigo referencia codice";
const UNITS: &str = "unit units uom unitofmeasure per soldby pack packsize size einheit mengeneinheit gebinde \
    unite conditionnement unidad unita eenheid";
const PRICES: &str = "price unitprice salesprice saleprice sellingprice listprice priceperunit priceeach \
    salesunitprice salespricerate rate hourlyrate preis einzelpreis verkaufspreis stuckpreis \
    preisproeinheit vk prix prixunitaire prixdevente pu tarif precio preciounitario preciodeventa \
    tarifa pvp prezzo prezzounitario prijs";
const RATES: &str = "vat vatrate tax taxrate gst gstrate mwst mwstsatz ust ustsatz steuersatz tva tauxtva \
    tauxdetva iva tipodeiva tipoiva btw";
const CURRENCIES: &str = "currency wahrung devise moneda valuta";
const STARTS: &str =
    "validfrom effectivefrom effectivedate from since gultigab ab valabledu apartirdu desde";
const DATES: &str = "date datum fecha data";
/// A table with one of these lists what was bought, sold or traded, or what others charge.
const OF_OTHER_TABLES: &str = "total linetotal amount quantity qty invoice invoicenumber invoiceno customer \
    supplier vendor ticker symbol isin gesamt gesamtpreis betrag menge anzahl lieferant kunde quantite \
    qte montant fournisseur client cantidad importe proveedor cliente quantita importo aantal";

/// Words beside "price" that say whether it holds the tax.
const WITHOUT_TAX: &str = "net netto neto ex excl excluding exkl zzgl ohne ht sin before plus";
const WITH_TAX: &str = "gross brutto inc incl including inkl ttc con with";
const TAXES: &str = "vat tax gst mwst ust tva iva btw in en";

fn has(list: &str, word: &str) -> bool {
    list.split_whitespace().any(|it| it == word)
}

fn words_of(heading: &str) -> impl Iterator<Item = &str> {
    heading.split([' ', '(', ')', '[', ']', '/', ',', '\n']).filter(|word| !word.is_empty())
}

fn column(row: &Row, names: &str) -> Option<usize> {
    let headings: Vec<String> = row.cells.iter().map(|text| fold(text)).collect();
    names.split_whitespace().find_map(|name| headings.iter().position(|heading| heading == name))
}

struct PriceColumn {
    index: usize,
    includes_tax: bool,
    sign: Option<Sign>,
    /// As in "Price per kg".
    unit: Option<String>,
}

impl PriceColumn {
    fn of(index: usize, heading: &str) -> Option<Self> {
        let lower = heading.to_lowercase();
        let per =
            [" per ", " pro ", " je ", " par ", " por "].iter().find_map(|it| lower.split_once(it));
        let (named, per) = per.unwrap_or((&lower, ""));
        let is_sign = |word: &&str| Sign::in_prose(word).is_some();
        let (mut bare, mut includes_tax, mut is_net) = (String::new(), false, false);
        let mut unit = Vec::new();
        let words = words_of(named).map(|it| (it, false)).chain(words_of(per).map(|it| (it, true)));
        for (word, is_of_unit) in words.filter(|(word, _)| !is_sign(word)) {
            let folded = fold(word);
            // German joins the words, as in "Nettopreis".
            let (start, rest) = ["netto", "brutto"]
                .into_iter()
                .find_map(|start| Some((start, folded.strip_prefix(start)?)))
                .unwrap_or((&folded, ""));
            includes_tax |= has(WITH_TAX, start);
            is_net |= has(WITHOUT_TAX, start);
            match [WITH_TAX, WITHOUT_TAX, TAXES].iter().any(|list| has(list, start)) {
                true => bare.push_str(rest),
                false if is_of_unit => unit.push(word),
                false => bare.push_str(&folded),
            }
        }
        let is_only_net_or_gross = bare.is_empty() && (is_net || includes_tax);
        let is_a_price =
            (has(PRICES, &bare) || is_only_net_or_gross) && !has(RATES, &fold(heading));
        is_a_price.then(|| Self {
            index,
            includes_tax: !is_net && (includes_tax || bare == "pvp"),
            sign: words_of(heading).find_map(Sign::in_prose),
            unit: Some(unit.join(" ")).filter(|it| !it.is_empty() && !has(UNITS, &fold(it))),
        })
    }
}

struct Columns {
    name: usize,
    code: Option<usize>,
    unit: Option<usize>,
    price: PriceColumn,
    rate: Option<usize>,
    currency: Option<usize>,
    start: Option<usize>,
    count: usize,
}

impl Columns {
    fn of(head: &Row) -> Option<Self> {
        let name = column(head, NAMES).or(column(head, CODES))?;
        let prices = head.cells.iter().enumerate().filter_map(|(at, it)| PriceColumn::of(at, it));
        let price = prices.min_by_key(|price| price.includes_tax)?;
        // With a date, "Description" and "Price" head a list of expenses.
        let dated = column(head, DATES);
        let is_a_diary =
            dated.is_some() && column(head, "item product article artikel sku").is_none();
        (column(head, OF_OTHER_TABLES).is_none() && !is_a_diary).then(|| Self {
            name,
            code: column(head, CODES).filter(|code| *code != name),
            unit: column(head, UNITS),
            price,
            rate: column(head, RATES),
            currency: column(head, CURRENCIES),
            start: column(head, STARTS).or(dated),
            count: head.cells.len(),
        })
    }

    /// The amount in a row, and any unit after it, as in "2.50/kg" or "45 per hour".
    fn amount<'a>(&self, row: &'a Row) -> Option<(Amount, Option<&'a str>)> {
        let text = cell(row, Some(self.price.index))?;
        let with_unit = || {
            let marks = ["/", " per ", " pro ", " je ", " par ", " por "];
            let split = marks.into_iter().find_map(|mark| text.split_once(mark));
            let (amount, unit) = split.or(text.strip_suffix(" each").map(|it| (it, "each")))?;
            let is_a_unit = unit.contains(char::is_alphabetic);
            Some((Amount::parse(amount).filter(|_| is_a_unit)?, Some(unit.trim())))
        };
        Amount::parse(text).map(|amount| (amount, None)).or_else(with_unit)
    }

    fn price(
        &self,
        row: &Row,
        notation: Notation,
        hints: &Hints,
    ) -> Result<(Decimal, Option<Currency>), String> {
        if row.cells.iter().skip(self.count).any(|cell| !cell.is_empty()) {
            return Err("its row has more cells than the list has headings".into());
        }
        let written = cell(row, Some(self.price.index)).map(excerpt).unwrap_or_default();
        let (amount, _) = self.amount(row).ok_or(format!("\"{written}\" is not an amount"))?;
        let stated = cell(row, self.currency).and_then(Sign::parse);
        let signs: Vec<&Sign> =
            amount.signs.iter().chain(&stated).chain(&self.price.sign).collect();
        let named =
            (!signs.is_empty()).then(|| currency::settle(&signs, hints.currency)).transpose()?;
        let named = named.map(|(currency, _)| currency);
        // Only the number of its decimals matters here, and most currencies have two.
        let currency =
            named.or(hints.currency).or(Currency::from_code("EUR")).ok_or("it has no currency")?;
        Ok((amount.exact(notation, currency)?, named))
    }

    /// A column headed "VAT" may hold each price's tax instead of its rate. Rates are few and round,
    /// and a per cent sign settles it.
    fn has_rates(&self, head: &Row, rows: &[Row]) -> bool {
        const MOST_RATES: usize = 4;
        const HIGHEST_RATE: u8 = 27;
        let has_sign = |row: &Row| cell(row, self.rate).is_some_and(|text| text.contains('%'));
        let rates: BTreeSet<_> = rows.iter().filter_map(|row| self.rate(row).transpose()).collect();
        let is_usual = |rate: &Decimal| rate.scale() <= 1 && *rate <= HIGHEST_RATE.into();
        let are_usual = rates.iter().all(|rate| rate.as_ref().is_ok_and(is_usual));
        has_sign(head) || rows.iter().any(has_sign) || (rates.len() <= MOST_RATES && are_usual)
    }

    /// A spreadsheet keeps 20% as 0.2, and no tax is below one per cent. A word such as "standard"
    /// gives no rate.
    fn rate(&self, row: &Row) -> Result<Option<Decimal>, String> {
        let Some(text) = cell(row, self.rate) else { return Ok(None) };
        if has("zero zerorated exempt none novat steuerfrei exonere exento", &fold(text)) {
            return Ok(Some(Decimal::ZERO));
        }
        let is_fraction = |it: &Decimal| it.abs() < Decimal::ONE;
        let fraction = text.replace(',', ".").parse::<Decimal>().ok().filter(is_fraction);
        let in_per_cent =
            fraction.map_or(text.into(), |it| (it * Decimal::ONE_HUNDRED).to_string());
        match parse_rate(in_per_cent.split('%').next().unwrap_or_default()) {
            Ok(rate) => Ok(Some(rate)),
            Err(_) if !text.contains(|c: char| c.is_ascii_digit()) => Ok(None),
            Err(_) => Err(format!("\"{}\" is not a tax rate", excerpt(text))),
        }
    }
}

/// Nothing, unless the table is a price list.
pub fn listed_items(table: &Delimited, hints: &Hints) -> Vec<ListedItem> {
    let found = Delimited::DELIMITERS.into_iter().find_map(|delimiter| {
        let mut rows = table.rows(delimiter).take(HEAD_ROWS);
        rows.find_map(|row| Some((delimiter, Columns::of(&row)?, row)))
    });
    let Some((delimiter, columns, head)) = found else { return Vec::new() };
    // A row with a name alone heads a section. One with a unit and no price is an item that lacks it.
    let is_an_item = |row: &Row| {
        let text = |column| cell(row, column).map(fold).unwrap_or_default();
        row.line > head.line
            && row.cells != head.cells
            && !has("total subtotal sum summe gesamt totale", &text(Some(columns.name)))
            && !(text(Some(columns.price.index)).is_empty() && text(columns.unit).is_empty())
    };
    let rows: Vec<Row> = table.rows(delimiter).filter(is_an_item).collect();
    let amounts: Vec<Amount> = rows.iter().filter_map(|row| Some(columns.amount(row)?.0)).collect();
    let notation = Notation::of(&amounts);
    let date = |row: &Row| WrittenDate::parse_cell(cell(row, columns.start)?);
    let orders = Orders::of(&rows.iter().filter_map(date).collect::<Vec<_>>());
    let has_rates = columns.has_rates(&head, &rows);

    let item = |row: &Row| {
        let start = cell(row, columns.start).map(|written| {
            let day = date(row).ok_or(format!("\"{}\" is not a date", excerpt(written)))?;
            let day = day.settle(orders, hints.date_order).map_err(|doubt| doubt.reason)?;
            Ok::<_, String>(day.day(&TimeZone::UTC))
        });
        let (start, rate) =
            (start.transpose(), if has_rates { columns.rate(row) } else { Ok(None) });
        let price = start.clone().and(rate.clone()).and(columns.price(row, notation, hints));
        let in_price = columns.amount(row).and_then(|(_, unit)| unit);
        let unit = cell(row, columns.unit).or(in_price).or(columns.price.unit.as_deref());
        Some(ListedItem {
            name: format!("{:.300}", ngari_rendering::one_line(cell(row, Some(columns.name))?)),
            code: cell(row, columns.code).map(excerpt),
            unit: unit.map(|unit| format!("{:.40}", ngari_rendering::one_line(unit))),
            currency: price.clone().ok().and_then(|(_, currency)| currency),
            price: price.map(|(price, _)| price),
            includes_tax: columns.price.includes_tax,
            tax_rate: rate.unwrap_or_default(),
            valid_from: start.unwrap_or_default(),
            line: row.line,
        })
    };
    rows.iter().filter_map(item).collect()
}
