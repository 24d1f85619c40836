//! The headings of statements, in English, German, French, Spanish, Italian, Dutch and Portuguese.

use std::collections::HashMap;
use std::sync::LazyLock;

use ngari_books::currency::Sign;
use ngari_books::words::fold;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Role {
    BookingDate,
    Date,
    ValueDate,
    Amount,
    /// The amount before a payment service's fee. On other tables it is an invoice's total.
    Gross,
    MoneyIn,
    MoneyOut,
    /// Says of an unsigned amount whether it is a debit or a credit.
    Indicator,
    Type,
    Fee,
    Balance,
    Currency,
    Party,
    Payer,
    Payee,
    Text,
    OwnAccount,
    PartyAccount,
    /// An account of either side.
    Account,
    AccountName,
    Card,
    Id,
    Status,
    /// Only lists of invoices and the exports of accounting programs have it.
    Bookkeeping,
    /// Lists of invoices often have it, and a few statements do.
    InvoiceLike,
}

/// The folded headings of each role. If a table has several of one role, the earlier is preferred.
const HEADINGS: &[(Role, &str)] = &[
    (
        Role::BookingDate,
        "bookingdate bookeddate datebooked bookdate postingdate posteddate postdate dateposted \
         posted postedon completeddate datecompleted datecompletedutc clearingdate processeddate \
         dateprocessed processdate settlementdate settlementdateutc buchungstag buchungsdatum \
         buchung gebuchtam datedecomptabilisation datecomptable datecomptabilisation \
         fechacontable fcontable datacontabile datadiregistrazione dataregistrazione boekdatum \
         boekingsdatum datumverrekening datalancamento datadolancamento datadelancamento \
         datacontabilistica",
    ),
    (
        Role::Date,
        "date transactiondate transdate txndate trandate dateoftransaction entrydate \
         operationdate effectivedate starteddate datestartedutc datetime dateandtime dateutc \
         created createdon datecreated dated datum umsatzdatum transaktionsdatum belegdatum \
         umsatzvom dateoperation datedoperation datedeloperation dateop dateope datedetransaction \
         fecha fechaoperacion fechadeoperacion fechadelaoperacion foperacion fechamovimiento data \
         dataoperazione transactiedatum datumverrichting uitvoeringsdatum verrichtingsdatum \
         datamovimento datamov datadomovimento dataoperacao datadaoperacao",
    ),
    (
        Role::ValueDate,
        "valuedate valuedt wertstellung wertstellungvaluta wertstellungsdatum valutadatum wert \
         datevaleur datedevaleur fechavalor fvalor datavaluta rentedatum datavalor",
    ),
    (
        Role::Amount,
        "billingamount billedamount amount amounttotal transactionamount betrag umsatz buchungsbetrag montant \
         montantdeloperation montantoperation importe monto importo bedrag transactiebedrag \
         montante valor value amt sum summe",
    ),
    (Role::Gross, "gross brutto brut avantcommission bruto lordo valorbruto importebruto"),
    (
        Role::MoneyIn,
        "credit credits creditamount creditamt amountcredit paidin moneyin in inflow deposit \
         deposits depositamt depositamount depositscredits haben gutschrift gutschriften eingang \
         zahlungseingang crediteuros depot abono abonos haber ingreso ingresos entrate accrediti \
         accredito avere bij bijschrijving credito creditos entrada entradas",
    ),
    (
        Role::MoneyOut,
        "debit debits debitamount debitamt amountdebit paidout moneyout out outflow withdrawal \
         withdrawals withdrawalamt withdrawalamount withdrawalsdebits soll belastung belastungen \
         lastschrift ausgang zahlungsausgang debiteuros retrait cargo cargos debe retiro retiros \
         uscite addebiti addebito dare af debet afschrijving debito debitos saida saidas",
    ),
    (
        Role::Indicator,
        "debitcredit creditdebit debitorcredit creditordebit creditdebitindicator \
         debitcreditindicator drcr crdr dc cd dk inout sign direction sollhaben sh sens signo dh \
         debehaber segno dareavere afbij bijaf debetcredit creditdebet debitocredito natureza",
    ),
    (
        Role::Type,
        "transactiontype type trantype source buchungstext umsatzart umsatztyp transaktionstyp \
         typ vorgang typeoperation typedoperation typedetransaction tipo tipodemovimiento \
         tipologia mutatiesoort transactietype",
    ),
    (
        Role::Fee,
        "fee fees gebuhr entgelt frais commission comision tarifa tariffa commissione kosten taxa \
         comissao",
    ),
    (
        Role::Balance,
        "runningbalance runningbal balance accountbalance ledgerbalance closingbalance \
         balanceafter balanceaftertransaction saldo saldonachbuchung kontostand guthaben solde \
         soldecomptable saldocontabile saldonatrn saldonamutatie saldonaboeking \
         saldocontabilistico saldoaposmovimento",
    ),
    (
        Role::Currency,
        "billingcurrency paymentcurrency accountcurrency currency ccy currencycode wahrung \
         waehrung devise monnaie moneda divisa munt muntsoort moeda valuta",
    ),
    (
        Role::Party,
        "counterparty counterpartyname counteraccountname partnername payeepayer payerpayee \
         beguenstigterzahlungspflichtiger begunstigterzahlungspflichtiger namezahlungsbeteiligter \
         auftraggeberempfanger auftraggeberbegunstigter begunstigterauftraggeber \
         empfangerauftraggeber empfangerzahlungspflichtiger contrepartie nomdelacontrepartie \
         tiers contraparte controparte naamtegenpartij tegenpartij naamtegenrekening \
         naamomschrijving merchant merchantname handelaar commercant comercio esercente name nom \
         nombre nome naam",
    ),
    (
        Role::Payer,
        "payer payername debtorname zahlungspflichtiger auftraggeber ordenante ordinante \
         opdrachtgever pagador",
    ),
    (
        Role::Payee,
        "payee payeename beneficiary beneficiaryname creditorname empfanger zahlungsempfanger \
         zahlungsempfangerin begunstigter beneficiaire beneficiario begunstigde favorecido",
    ),
    (
        Role::Text,
        "description desc transactiondescription originaldescription additionaldescription \
         description1 description2 description3 details transactiondetails transaction narrative \
         narration particulars memo reason purpose message reference paymentreference ref \
         customerreference remarks transactionremarks note notes notesandtags checknumber \
         chequenumber checkorslip itemtitle title subject verwendungszweck beschreibung text \
         buchungsdetails avisierungstext referenz zahlungsreferenz kundenreferenz \
         kundenreferenzendtoend betreff hinweis artikelbezeichnung libelle libelleoperation \
         libelledeloperation libellesimplifie label communication objet \
         informationscomplementaires concepto descripcion movimiento detalle referencia \
         observaciones asunto descrizione descrizioneoperazione descrizionecompleta causale \
         dettagli oggetto omschrijving omschrijving1 omschrijving2 omschrijving3 mededeling \
         mededelingen vrijemededeling gestructureerdemededeling betalingskenmerk toelichting \
         onderwerp descricao descritivo historico lancamento assunto",
    ),
    (
        Role::OwnAccount,
        "ibanauftragskonto auftragskonto ibanbban ownaccount myaccount accountnum contacorrente",
    ),
    (
        Role::PartyAccount,
        "counterpartyiban counterpartyaccount counterpartyaccountnumber partneriban \
         payeeaccountnumber beneficiaryiban ibanzahlungsbeteiligter kontonummeriban \
         comptedelacontrepartie comptecontrepartie tegenrekening tegenrekeningibanbban \
         rekeningnummertegenpartij rekeningtegenpartij",
    ),
    (
        Role::Account,
        "iban accountnumber accountno account kontonummer konto compte numerodecompte cuenta \
         numerodecuenta conto rekening rekeningnummer conta",
    ),
    (Role::AccountName, "accountname accountlabel product kontoname bezeichnungauftragskonto"),
    (
        Role::Card,
        "card cardused cardusedfortransaction cardlast4 cardmember cardholder cardholdername cardno cardnumber kartennummer karteninhaber \
         kreditkarte numerodecarte numerodetarjeta numerocarta kredietkaart kaarthouder \
         creditcardnummer numerodocartao",
    ),
    (
        Role::Id,
        "transactionid transactioncode transferwiseid fitid transaktionscode transaktionsid \
         numerodetransaction iddetransaction iddetransaccion iddelatransaccion codicetransazione \
         transactiereferentie transactieid iddatransacao iddetransacao",
    ),
    (Role::Status, "status state transactionstatus info etat statut estado stato situacao"),
    (
        Role::Bookkeeping,
        "supplier suppliername vendor vendorname customer customername client clientname contact \
         contactname lieferant kunde kreditor debitor fournisseur proveedor cliente fornitore \
         leverancier klant fornecedor invoice invoiceno invoicenr invoicenum invoicenumber \
         invoiceid invoicedate invno billno billnumber billdate duedate rechnungsnummer \
         rechnungsnr rechnungsdatum falligkeit numerodefacture ndefacture numerodefactura \
         nfactura numerofattura factuurnummer factuurdatum numerodafatura split journal \
         journalnumber journaldate journalid journalcode accountcode glaccount nominalcode \
         accountgroup memodescription amountonecolumn belegfeld1 buschlussel sollkonto habenkonto \
         sollhabenkennzeichen entitytype expenseaccount paidthrough offsetaccountid \
         offsetaccounttype",
    ),
    (
        Role::InvoiceLike,
        "number num no nr nummer numero total net netamount netto subtotal vat tax gst mwst ust \
         tva iva btw vatamount taxamount quantity qty hours unitprice employee project",
    ),
];

/// A heading's role, and its rank among the headings of that role.
static ROLES: LazyLock<HashMap<&str, (Role, usize)>> = LazyLock::new(|| {
    let ranked = |(role, words): &(Role, &'static str)| {
        let role = *role;
        words.split(' ').enumerate().map(move |(rank, word)| (word, (role, rank)))
    };
    HEADINGS.iter().flat_map(ranked).collect()
});

#[derive(Clone, Default)]
pub(super) struct Heading {
    pub(super) folded: String,
    pub(super) role: Option<Role>,
    pub(super) rank: usize,
    /// The currency that it names, as in `Amount (EUR)`.
    pub(super) currency: Option<Sign>,
}

impl Heading {
    pub(super) fn parse(text: &str) -> Self {
        let (mut words, mut currency) = (String::new(), None);
        for word in text.split([' ', '_', '(', ')', '[', ']', '\n', '\u{A0}']) {
            match Sign::in_prose(word) {
                Some(sign) => currency = Some(sign),
                None => words.push_str(&fold(word)),
            }
        }
        let folded = fold(text);
        let mut found = ROLES.get(folded.as_str()).or_else(|| ROLES.get(words.as_str()));
        // A heading may end in the "in" of "Betrag in EUR", or in the form of its dates.
        for ending in ["in", "en", "em", "ddmmyyyy", "mmddyyyy", "yyyymmdd"] {
            let is_remark = currency.is_some() || ending.len() > 2;
            found = found.or_else(|| ROLES.get(words.strip_suffix(ending).filter(|_| is_remark)?));
        }
        // "Payee/Payer" is whichever of the two the owner is not.
        let is_a_side = |word: &str| {
            ROLES
                .get(fold(word).as_str())
                .is_some_and(|it| matches!(it.0, Role::Payer | Role::Payee))
        };
        let is_either_side = text.contains('/') && text.split('/').all(is_a_side);
        let found = found.or(is_either_side.then_some(&(Role::Party, 0)));
        let (role, rank) = found.copied().unzip();
        Self { folded, role, rank: rank.unwrap_or_default(), currency }
    }
}
