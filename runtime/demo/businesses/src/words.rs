//! The words on the papers, in each language.

/// English, German, French and Spanish. A `|` separates wordings, of which a company keeps one.
pub(crate) type Phrase = [&'static str; 4];

/// These replacements turn the British wordings into American ones, in this order.
pub(crate) const AMERICAN: [(&str, &str); 10] = [
    ("VAT No", "EIN"),
    ("VAT Reg No", "Tax ID"),
    ("Total VAT", "Total tax"),
    (" VAT", " tax"),
    ("VAT", "Sales tax"),
    ("Credit note", "Credit memo"),
    ("CREDIT NOTE", "CREDIT MEMO"),
    ("Labour", "Labor"),
    ("Delivery note", "Packing slip"),
    ("Tax invoice", "Invoice"),
];

pub(crate) const MONTHS: Phrase = [
    "January|February|March|April|May|June|July|August|September|October|November|December",
    "Januar|Februar|März|April|Mai|Juni|Juli|August|September|Oktober|November|Dezember",
    "janvier|février|mars|avril|mai|juin|juillet|août|septembre|octobre|novembre|décembre",
    "enero|febrero|marzo|abril|mayo|junio|julio|agosto|septiembre|octubre|noviembre|diciembre",
];

// These are the titles of papers.
pub(crate) const INVOICE: Phrase =
    ["Invoice|INVOICE|Tax invoice", "Rechnung|RECHNUNG", "Facture|FACTURE", "Factura|FACTURA"];
pub(crate) const DEPOSIT_INVOICE: Phrase = [
    "Deposit invoice|Advance payment invoice|Invoice",
    "Anzahlungsrechnung|Abschlagsrechnung",
    "Facture d'acompte",
    "Factura de anticipo",
];
pub(crate) const FINAL_INVOICE: Phrase = [
    "Final invoice|Invoice",
    "Schlussrechnung",
    "Facture de solde|Facture",
    "Factura final|Factura",
];
pub(crate) const REVISION: Phrase = [
    "Revised invoice|Amended invoice|Corrected invoice",
    "Korrigierte Rechnung|Berichtigte Rechnung",
    "Facture rectificative",
    "Factura rectificativa por sustitución",
];
pub(crate) const CREDIT_NOTE: Phrase = [
    "Credit note|CREDIT NOTE",
    "Gutschrift|Rechnungskorrektur (Gutschrift)",
    "Avoir|Facture d'avoir",
    "Factura de abono|Nota de crédito",
];
pub(crate) const BILL: Phrase = [
    "Your bill|Invoice|Monthly bill",
    "Ihre Rechnung|Rechnung",
    "Votre facture|Facture",
    "Factura",
];
pub(crate) const QUOTE: Phrase =
    ["Quotation|Quote|Estimate", "Angebot|Kostenvoranschlag", "Devis", "Presupuesto"];
pub(crate) const DELIVERY_NOTE: Phrase =
    ["Delivery note", "Lieferschein", "Bon de livraison", "Albarán"];
pub(crate) const RECEIPT: Phrase =
    ["Sales receipt|Receipt", "Kassenbon|Quittung", "Ticket de caisse", "Factura simplificada"];
pub(crate) const REMINDER: Phrase = [
    "Payment reminder|Overdue invoice",
    "Zahlungserinnerung|1. Mahnung",
    "Relance|Rappel de paiement",
    "Recordatorio de pago",
];
pub(crate) const CONFIRMATION: Phrase = [
    "Payment received|Thank you for your payment",
    "Zahlungseingang|Zahlungsbestätigung",
    "Paiement reçu|Confirmation de paiement",
    "Pago recibido|Confirmación de pago",
];
pub(crate) const ACCOUNT_STATEMENT: Phrase = [
    "Statement of account|Statement",
    "Kontoübersicht|Kundenkontoauszug",
    "Relevé de compte client",
    "Extracto de cuenta de cliente",
];
pub(crate) const COPY: Phrase =
    ["COPY|DUPLICATE", "KOPIE|Zweitschrift", "DUPLICATA|COPIE", "COPIA|DUPLICADO"];

// These label the parties, the number and the dates.
pub(crate) const FROM: Phrase = [
    "From|Supplier|Issued by",
    "Von|Rechnungssteller|Lieferant",
    "Émetteur|Vendeur|De",
    "Emisor|Proveedor|De",
];
pub(crate) const TO: Phrase = [
    "Bill to|To|Customer|Sold to",
    "An|Rechnungsempfänger|Kunde",
    "Client|Facturé à|Destinataire",
    "Cliente|Facturar a|Destinatario",
];
pub(crate) const INVOICE_NUMBER: Phrase = [
    "Invoice number|Invoice No.|Invoice #|Number",
    "Rechnungsnummer|Rechnungs-Nr.|Beleg-Nr.",
    "N° de facture|Facture n°|Numéro",
    "Nº de factura|Factura nº|Número",
];
pub(crate) const NUMBER: Phrase = ["Number|No.", "Nummer|Beleg-Nr.", "Numéro|N°", "Número|Nº"];
pub(crate) const NUMBERED_TITLE: Phrase = [
    "{title} {number}|{title} No. {number}|{title} #{number}",
    "{title} Nr. {number}|{title} {number}",
    "{title} n° {number}",
    "{title} nº {number}|{title} {number}",
];
pub(crate) const DATED: Phrase =
    ["dated {date}|issued {date}", "vom {date}", "du {date}|en date du {date}", "de fecha {date}"];
pub(crate) const INVOICE_DATE: Phrase = [
    "Invoice date|Date|Date of issue",
    "Rechnungsdatum|Datum|Belegdatum",
    "Date de facture|Date|Date d'émission",
    "Fecha de factura|Fecha|Fecha de emisión",
];
pub(crate) const DATE: Phrase = ["Date", "Datum", "Date", "Fecha"];
pub(crate) const DUE_DATE: Phrase = [
    "Due date|Payment due|Pay by",
    "Fällig am|Zahlbar bis|Fälligkeit",
    "Échéance|Date d'échéance|À régler avant le",
    "Vencimiento|Fecha de vencimiento",
];
pub(crate) const CUSTOMER_NUMBER: Phrase = [
    "Account No.|Customer No.",
    "Kundennummer|Kunden-Nr.",
    "Code client|N° client",
    "Código de cliente|Nº de cliente",
];
pub(crate) const TAX_ID: Phrase =
    ["VAT No|VAT Reg No", "USt-IdNr.|USt-ID", "N° TVA|TVA intracom.", "NIF|CIF"];
pub(crate) const MAILBOX: Phrase = [
    "accounts|billing|office",
    "buchhaltung|rechnung|info",
    "compta|facturation|contact",
    "administracion|facturas|info",
];

// These label the lines and the totals.
pub(crate) const DESCRIPTION: Phrase = [
    "Description|Item|Details",
    "Bezeichnung|Beschreibung|Leistung",
    "Désignation|Description",
    "Concepto|Descripción",
];
pub(crate) const QUANTITY: Phrase = ["Qty|Quantity", "Menge|Anzahl", "Qté|Quantité", "Cant.|Uds."];
pub(crate) const UNIT_PRICE: Phrase =
    ["Unit price|Rate|Price", "Einzelpreis|Preis", "P.U. HT|Prix HT", "Precio|Precio ud."];
pub(crate) const AMOUNT: Phrase =
    ["Amount|Line total|Net", "Betrag|Gesamt|Netto", "Montant HT|Total HT", "Importe|Total"];
pub(crate) const NET: Phrase = [
    "Subtotal|Net total|Total excl. VAT",
    "Nettobetrag|Zwischensumme|Summe netto",
    "Total HT|Sous-total HT",
    "Base imponible|Subtotal",
];
pub(crate) const TAX: Phrase = ["VAT", "MwSt.|USt.", "TVA", "IVA"];
pub(crate) const TAX_ON: Phrase = [
    "{tax} {rate} on {base}",
    "{tax} {rate} auf {base}",
    "{tax} {rate} sur {base}",
    "{tax} {rate} sobre {base}",
];
pub(crate) const TOTAL: Phrase = [
    "Total|Invoice total|Total incl. VAT|TOTAL",
    "Gesamtbetrag|Rechnungsbetrag|Summe brutto",
    "Total TTC|Montant TTC",
    "Total factura|Total|TOTAL",
];
pub(crate) const PLAIN_TOTAL: Phrase =
    ["Total|TOTAL", "Summe|Gesamtbetrag", "Total TTC", "Total|TOTAL"];
pub(crate) const TO_PAY: Phrase = [
    "Balance due|Amount due|Total to pay",
    "Zu zahlen|Zahlbetrag|Noch zu zahlen",
    "Net à payer|Reste à payer",
    "Total a pagar|Importe pendiente",
];
pub(crate) const PAID_BY_CARD: Phrase = [
    "Paid by card|Card payment received",
    "Bezahlt per Karte",
    "Réglé par carte",
    "Pagado con tarjeta",
];
pub(crate) const DEPOSIT: Phrase = [
    "Deposit on order|Advance payment",
    "Anzahlung auf Auftrag",
    "Acompte sur commande",
    "Anticipo sobre pedido",
];
pub(crate) const LESS_DEPOSIT: Phrase = [
    "Less deposit, {number}|Deposit paid, inv. {number}",
    "abzgl. Anzahlung {number}",
    "Acompte versé {number}",
    "Menos anticipo {number}",
];
pub(crate) const PREVIOUS_BALANCE: Phrase = [
    "Previous balance|Balance brought forward",
    "Saldo Vormonat|Übertrag letzte Rechnung",
    "Solde précédent|Solde antérieur",
    "Saldo anterior",
];
pub(crate) const PAYMENT_RECEIVED: Phrase =
    ["Payment received", "Zahlung erhalten", "Règlement reçu", "Pago recibido"];
pub(crate) const NEW_CHARGES: Phrase = [
    "Total new charges|Charges this period",
    "Rechnungsbetrag|Summe neue Entgelte",
    "Total TTC de la période",
    "Total de este periodo",
];
pub(crate) const BALANCE: Phrase = ["Balance", "Saldo", "Solde", "Saldo"];
pub(crate) const CARD: Phrase =
    ["CARD|VISA DEBIT", "Kartenzahlung|girocard", "CARTE BANCAIRE|CB", "TARJETA"];
pub(crate) const CASH: Phrase = ["CASH", "Bar", "ESPÈCES", "EFECTIVO"];
pub(crate) const CHANGE: Phrase = ["CHANGE", "Rückgeld", "RENDU", "CAMBIO"];

// These are whole sentences.
pub(crate) const TERMS: Phrase = [
    "Terms: {days} days|Payment terms: Net {days}|Payment is due within {days} days of the invoice date.",
    "Zahlbar innerhalb von {days} Tagen ohne Abzug.|Zahlungsziel: {days} Tage netto",
    "Conditions de règlement : {days} jours|Payable sous {days} jours à compter de la date de facture.",
    "Forma de pago: transferencia a {days} días|Pago a {days} días fecha factura.",
];
pub(crate) const REPLACES: Phrase = [
    "This invoice replaces invoice {number} dated {date}.|Supersedes invoice {number} of {date}, which should not be paid.",
    "Diese Rechnung ersetzt die Rechnung {number} vom {date}.",
    "Annule et remplace la facture n° {number} du {date}.",
    "Esta factura anula y sustituye a la factura {number} de fecha {date}.",
];
pub(crate) const CREDITS: Phrase = [
    "Credit against invoice {number} dated {date}.|Original invoice: {number} ({date})",
    "Gutschrift zu unserer Rechnung {number} vom {date}.",
    "Avoir sur la facture n° {number} du {date}.",
    "Abono de la factura {number} de fecha {date}.",
];
pub(crate) const CREDITED: Phrase = [
    "This amount has been credited to your account.",
    "Der Betrag wird Ihrem Kundenkonto gutgeschrieben.",
    "Ce montant est porté au crédit de votre compte.",
    "El importe se abona en su cuenta de cliente.",
];
pub(crate) const DEPOSIT_NOTE: Phrase = [
    "The rest of the order will be invoiced on completion.",
    "Den Restbetrag berechnen wir nach Abschluss des Auftrags.",
    "Le solde sera facturé à la fin de la commande.",
    "El resto se facturará al finalizar el pedido.",
];
pub(crate) const DEDUCTS: Phrase = [
    "Deposit invoice {number} dated {date}: {net} plus {tax} VAT.",
    "Anzahlungsrechnung {number} vom {date}: {net} zzgl. {tax} USt.",
    "Facture d'acompte n° {number} du {date} : {net} HT, TVA {tax}.",
    "Factura de anticipo {number} de fecha {date}: {net} más {tax} de IVA.",
];
pub(crate) const QUOTE_NOTE: Phrase = [
    "Prices are valid for 30 days.|This is not an invoice. Please sign to accept.",
    "Dieses Angebot ist 30 Tage gültig.",
    "Devis valable 30 jours. Bon pour accord :",
    "Presupuesto válido durante 30 días.",
];
pub(crate) const DELIVERY_NOTE_NOTE: Phrase = [
    "Goods received in good condition. Invoice to follow.",
    "Ware vollständig erhalten. Die Rechnung folgt.",
    "Marchandise reçue en bon état. La facture suivra.",
    "Mercancía recibida conforme. Pendiente de facturar.",
];
pub(crate) const THANKS: Phrase = [
    "Thank you for your business.|Thank you!",
    "Vielen Dank für Ihren Auftrag.|Vielen Dank!",
    "Merci de votre confiance.|Merci !",
    "Gracias por su confianza.|¡Muchas gracias!",
];
pub(crate) const CONDITIONS: Phrase = [
    "Conditions of sale. Goods remain our property until paid for in full. Queries must be raised within 5 days of delivery. We may charge interest at 8% a year and a fee of 40.00 on late payments.",
    "Allgemeine Geschäftsbedingungen. Die Ware bleibt bis zur vollständigen Bezahlung unser Eigentum. Mängel sind binnen 5 Tagen anzuzeigen. Bei Verzug berechnen wir eine Pauschale von 40,00 EUR.",
    "Conditions générales de vente. Pas d'escompte pour paiement anticipé. Tout retard entraîne des pénalités de 3 fois le taux légal et une indemnité forfaitaire de 40,00 € pour frais de recouvrement.",
    "Condiciones generales. La mercancía es de nuestra propiedad hasta su pago total. No se admiten reclamaciones pasados 5 días. La demora devenga una indemnización de 40,00 € por costes de cobro.",
];
pub(crate) const GREETING: Phrase = [
    "Hello,|Dear customer,",
    "Guten Tag,|Sehr geehrte Damen und Herren,",
    "Bonjour,|Madame, Monsieur,",
    "Buenos días:|Estimado cliente:",
];
pub(crate) const REGARDS: Phrase = [
    "Kind regards,|Many thanks,",
    "Mit freundlichen Grüßen|Viele Grüße",
    "Cordialement,",
    "Un saludo,|Atentamente,",
];
pub(crate) const ATTACHED: Phrase = [
    "Please find attached: {title}.|We attach {title}, for {amount}.",
    "anbei erhalten Sie: {title}.|im Anhang finden Sie {title} über {amount}.",
    "Veuillez trouver ci-joint : {title}.|Ci-joint : {title}, d'un montant de {amount}.",
    "Le adjuntamos: {title}.|Adjuntamos {title}, por importe de {amount}.",
];
pub(crate) const REMINDS: Phrase = [
    "Our invoice {number} dated {date} is still unpaid. Please pay {amount} now. If you have already paid, please ignore this reminder.",
    "zu unserer Rechnung {number} vom {date} konnten wir noch keinen Zahlungseingang feststellen. Bitte überweisen Sie {amount}. Sollten Sie bereits gezahlt haben, ist dieses Schreiben gegenstandslos.",
    "Sauf erreur de notre part, notre facture n° {number} du {date} reste impayée. Merci de nous régler la somme de {amount} dans les meilleurs délais.",
    "Nuestra factura {number} de fecha {date} sigue pendiente de pago. Le rogamos que abone {amount} lo antes posible.",
];
pub(crate) const CONFIRMS: Phrase = [
    "We have received your payment of {amount} for invoice {number}. Thank you.",
    "wir haben Ihre Zahlung über {amount} zur Rechnung {number} erhalten. Vielen Dank.",
    "Nous avons bien reçu votre règlement de {amount} pour la facture n° {number}. Merci.",
    "Hemos recibido su pago de {amount} correspondiente a la factura {number}. Gracias.",
];

// These stand in the bank's rows.
pub(crate) const REFERENCE: Phrase = [
    "{numbers}|Invoice {numbers}|PAYMENT {numbers}",
    "Rechnung {numbers}|{numbers}|Rg. {numbers} vielen Dank",
    "Facture {numbers}|{numbers}|REGLT {numbers}",
    "Factura {numbers}|{numbers}|PAGO FRA {numbers}",
];
pub(crate) const VAGUE_REFERENCE: Phrase = [
    "Payment|Thanks|ACCT {customer}",
    "Zahlung|Ihre Rechnung|Kd-Nr {customer}",
    "Règlement|Votre facture|Client {customer}",
    "Pago|Su factura|Cliente {customer}",
];
pub(crate) const REFUND: Phrase =
    ["Refund {numbers}", "Erstattung {numbers}", "Remboursement {numbers}", "Devolución {numbers}"];
pub(crate) const CARD_PAYMENT: Phrase =
    ["CARD PAYMENT", "Kartenzahlung", "PAIEMENT CB", "COMPRA TARJETA"];
pub(crate) const WAGES: Phrase = ["PAYROLL|WAGES", "Lohn und Gehalt", "SALAIRES", "NOMINAS"];
pub(crate) const RENT: Phrase = ["RENT", "Miete", "LOYER", "ALQUILER LOCAL"];
pub(crate) const FEE: Phrase = [
    "MONTHLY ACCOUNT FEE|SERVICE CHARGE",
    "Entgelt Kontoführung",
    "FRAIS DE TENUE DE COMPTE",
    "COMISION MANTENIMIENTO",
];
pub(crate) const TAKINGS: Phrase = [
    "CASH DEPOSIT|CARD TAKINGS",
    "Bareinzahlung|Kartenumsätze",
    "REMISE CB|VERSEMENT ESPECES",
    "INGRESO EFECTIVO|LIQUIDACION TPV",
];
pub(crate) const SAVING: Phrase =
    ["TRANSFER TO SAVINGS", "Umbuchung Rücklage", "VIREMENT INTERNE EPARGNE", "TRASPASO A AHORRO"];
pub(crate) const INTEREST: Phrase = ["INTEREST", "Zinsen", "INTERETS", "INTERESES"];
