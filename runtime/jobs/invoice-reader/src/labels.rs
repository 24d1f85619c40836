//! The words by which invoices and their exports name things, in seven European languages.

use std::collections::HashMap;
use std::sync::LazyLock;

use ngari_books::words::fold;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) enum Label {
    /// The word "invoice" itself, which may be followed by the number.
    Invoice,
    CreditNote,
    /// The title of a paper that looks like an invoice and is none.
    OtherPaper,
    InvoiceNumber,
    Number,
    Reference,
    IssueDate,
    Date,
    /// It stands for the date of issue only where there is no other.
    SaleDate,
    DueDate,
    OtherDate,
    /// A total that says it includes tax.
    Gross,
    Total,
    /// An amount that may or may not include tax.
    Amount,
    /// A word for a total, surrounded by unknown words.
    SomeTotal,
    /// What is still to pay, which a deposit lessens.
    Due,
    Net,
    Tax,
    /// Shipping, discounts and whatever else stands between the net sum and the total.
    Adjustment,
    Paid,
    /// What is owed from earlier invoices.
    Carried,
    Currency,
    Supplier,
    Customer,
    /// Either side.
    Party,
    Kind,
    Status,
    /// A heading in a list of items.
    Item,
    /// A heading that only a bank statement has.
    Bank,
    /// Begins like another label and means something else.
    Unrelated,
}

/// Each word is a label in the form that [`fold`] gives.
const WORDS: &[(Label, &str)] = &[
    (
        Label::Invoice,
        "invoice taxinvoice vatinvoice salesinvoice commercialinvoice bill rechnung facture fattura \
         factura factuur fatura copyinvoice retailinvoice kopiefactuur handelsrechnung warenrechnung \
         teilrechnung schlussrechnung abschlagsrechnung anzahlungsrechnung sammelrechnung mietrechnung \
         baurechnung beitragsrechnung honorarrechnung kostenrechnung",
    ),
    (
        Label::CreditNote,
        "creditnote creditnoteno creditnotenumber creditmemo creditmemono creditinvoice gutschrift \
         gutschriftnr gutschriftsnummer stornorechnung rechnungskorrektur korrekturrechnung facturadeabono avoir avoirn facturedavoir \
         notadicredito notadecredito facturarectificativa creditnota creditfactuur",
    ),
    (
        Label::OtherPaper,
        "quote quotation estimate proforma proformainvoice draftinvoice statement statementofaccount \
         accountstatement bankstatement reminder paymentreminder remittanceadvice purchaseorder \
         orderconfirmation orderacknowledgement orderacknowledgment kostenvoranschlag offerta cotizacion albaran deliverynote packingslip angebot mahnung zahlungserinnerung lieferschein \
         proformarechnung auftragsbestatigung kontoauszug devis factureproforma preventivo \
         presupuesto offerte",
    ),
    (
        Label::InvoiceNumber,
        "invoiceno invoicenr invoicenum invoicenumber invoiceid invoiceref invoicereference invno inv \
         invnum invnumber billno billnumber voucherno documentno documentnumber docno docnumber rechnungsnummer \
         handelsrechnungnr rechnungsnr rechnungnr renr belegnummer belegnr facturen factureno numerodefacture \
         ndefacture nfacture numerofacture fatturan fatturanr numerofattura nfattura numerodefactura \
         nodefactura ndefactura nfactura nofactura nofacture nodefacture nofattura facturan facturano factuurnummer factuurnr",
    ),
    (Label::Number, "number no nr num nummer numero"),
    (Label::Reference, "id ref reference"),
    (
        Label::IssueDate,
        "invoicedate invoicebilldate taxpoint taxpointdate datetaxpoint invdate issuedate issued issuedon issuedat dateissued dateofissue dateofinvoice issuingdate datedemissiondelafacture editeele fechageneracion fechadeexpedicion invoiceissuedate fechaemision dataemissao emisele \
         invoicedon billdate billingdate documentdate docdate creditnotedate creditdate \
         rechnungsdatum belegdatum ausstellungsdatum datedefacture datedelafacture datefacture \
         datedefacturation datedemission datafattura datadocumento dataemissione datadiemissione \
         fechadefactura fechafactura fechadeemision factuurdatum datadeemissao",
    ),
    (
        Label::Date,
        "date created createdon datecreated creationdate datestamp dated datum fecha data dateutc transactiondate txndate",
    ),
    (
        Label::DueDate,
        "due duedate datedue vencimento dueon dueby paymentdue paymentduedate payby payableby fallig falligam \
         falligkeit falligkeitsdatum zahlbarbis echeance datedecheance scadenza datascadenza \
         vencimiento fechadevencimiento vervaldatum aregleravantle apayeravantle datelimite datelimitedepaiement fechalimite",
    ),
    (
        Label::OtherDate,
        "paymentdate delvdate datedelivraison dateofdelivery paiddate datepaid paidon deliverydate orderdate servicedate shipdate lieferdatum \
         leistungsdatum",
    ),
    (
        Label::Gross,
        "gross grosstotal totalgross grossamount amountgross grandtotal invoicetotal totalinvoice \
         totalinvoiceamount totalincltax totalinclvat totalincvat totalinctax totalinclgst totalincgst \
         totalincludingtax totalincludingvat totalwithtax totalwithvat amountinclvat amountincvat \
         amountincltax brutto bruttobetrag betragbrutto gesamtbrutto summebrutto bruttosumme \
         gesamtbetragbrutto rechnungssummebrutto rechnungsbetrag endbetrag totalttc netapayerttc totalgeral totalgeneral montantttc ttc totalefattura \
         totaledocumento totalfacture factuurtotaal totalfactura totaalinclbtw",
    ),
    (
        Label::Total,
        "total totalamount amounttotal totalsum totalprice totalvalue totalcost invoiceamount \
         totalforthisinvoice totalinvoicevalue invoicevalue montantetotal gesamtpreis prixtotal totalsigned endsumme totalcredit credittotal totalcredited creditamount gesamt rechnungssumme gesamtbetrag gesamtsumme totale \
         importototale importetotal montanttotal totaal totaalbedrag valortotal",
    ),
    (Label::Amount, "amount amt sum value betrag summe montant importo importe bedrag valor"),
    (
        Label::Due,
        "amountdue totaldue totalamountdue balancedue amountpayable totalpayable totaltopay \
         amounttopay tobepaid duepayable totaldu montantdu montantapayer montanteapagar topay pleasepay totaaltebetalen zahlbetrag zuzahlen zuzahlenderbetrag netapayer totalapayer totalapagar \
         totaledapagare tebetalen",
    ),
    (
        Label::Net,
        "net nettotal totalnet netamount amountnet subtotal totalexcltax totalexclvat totalexvat \
         totalexcludingtax totalexcludingvat totalbeforetax amountexclvat amountexcltax netto \
         nettobetrag betragnetto summenetto nettosumme gesamtnetto zwischensumme rechnungssummenetto rechnungssummeohneust totalht montantht montanttotalht soustotalht ht \
         soustotal imponibile totaleimponibile baseimponible subtotaal totaalexclbtw",
    ),
    (
        Label::Tax,
        "tax vat gst hst pst qst tps tvq salestax taxamount vatamount taxtotal totaltax totalvat vattotal \
         totalgst igst cgst sgst igv mwst zzglmwst ust zzglust mehrwertsteuer umsatzsteuer steuer steuerbetrag mwstbetrag ustbetrag btwbedrag ustgesamt tva totaltva \
         montanttva iva totaleiva impuesto impuestos totalimpuesto totaliva btw",
    ),
    (
        Label::Adjustment,
        "shipping shippingandhandling delivery freight postage discount rounding tip fee fees \
         servicecharge surcharge versand versandkosten rabatt remise livraison sconto spedizione \
         bollo descuento envio retencion irpf korting",
    ),
    (
        Label::Paid,
        "paid amountpaid totalpaid deposit lessdeposit depositpaid depositreceived payment payments \
         paymentreceived bereitsgezahlt bereitsbezahlt anzahlung acompte",
    ),
    (
        Label::Carried,
        "previousbalance balanceforward balancebroughtforward broughtforward openingbalance pastdue \
         arrears saldovortrag vortrag altersaldo offenerbetragausvorrechnung soldeanterieur soldeprecedent saldoanterior saldoprecedente",
    ),
    (
        Label::Currency,
        "currency currencycode invoicecurrency ccy cur curr wahrung waehrung rechnungswahrung devise valuta moneda \
         divisa moeda",
    ),
    (
        Label::Supplier,
        "supplier suppliername vendor vendorname seller from billfrom billedfrom issuer issuedby \
         merchant creditor lieferant kreditor rechnungssteller fournisseur fornitore proveedor \
         leverancier fornecedor",
    ),
    (
        Label::Customer,
        "customer customername client clientname buyer to billto billedto invoiceto soldto debtor \
         kunde debitor rechnungsempfanger cliente klant",
    ),
    (Label::Party, "name payee company companyname contact contactname party counterparty firma"),
    (
        Label::Kind,
        "type kind documenttype doctype invoicetype transactiontype direction typ art belegart tipo",
    ),
    (Label::Status, "status invoicestatus state statut stato estado"),
    (
        Label::Item,
        "description item items qty quantity price unitprice rate hours beschreibung bezeichnung \
         menge einzelpreis designation quantite descrizione quantita descripcion cantidad \
         omschrijving aantal concepto articulo leistung anzahl",
    ),
    (Label::Bank, "runningbalance balance saldo valuedate bookingdate buchungstag paidin paidout"),
    (
        Label::Unrelated,
        "vatno vatnumber vatid vatreg vatregno taxid taxno taxnumber taxrate vatrate ustid ustidnr \
         customerno customernumber customerid clientno supplierno vendorno totalhours totalqty \
         totalquantity totalitems totalweight",
    ),
];

static LABELS: LazyLock<HashMap<&str, Label>> = LazyLock::new(|| {
    let each = |(label, words): &(Label, &'static str)| {
        let label = *label;
        words.split_whitespace().map(move |word| (word, label))
    };
    WORDS.iter().flat_map(each).collect()
});

impl Label {
    pub(crate) fn of(text: &str) -> Option<Self> {
        look_up(&LABELS, text)
    }
}

/// No word of a table has more bytes.
const LONGEST_WORD: usize = 40;

/// What `table` has for the [`fold`] of `text`. Every word of a document comes here several times,
/// so ASCII is folded without allocating, and only as far as a word of the table could reach.
pub(crate) fn look_up<T: Copy>(table: &HashMap<&str, T>, text: &str) -> Option<T> {
    let mut folded = [0; LONGEST_WORD];
    let mut length = 0;
    for byte in text.bytes() {
        if !byte.is_ascii() {
            return table.get(fold(text).as_str()).copied();
        }
        if byte.is_ascii_alphanumeric() {
            *folded.get_mut(length)? = byte.to_ascii_lowercase();
            length += 1;
        }
    }
    table.get(str::from_utf8(&folded[..length]).ok()?).copied()
}

/// Whether anything is left of it by [`fold`].
pub(crate) fn is_word(text: &str) -> bool {
    text.contains(char::is_alphanumeric)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_word_is_folded_and_has_one_meaning() {
        for (label, words) in WORDS {
            for word in words.split_whitespace() {
                assert_eq!((fold(word).as_str(), Label::of(word)), (word, Some(*label)));
            }
        }
    }
}
