//! What one column's heading says that it holds.

use std::collections::HashMap;
use std::sync::LazyLock;

use ngari_books::currency::Sign;
use ngari_books::words::fold;
use rust_decimal::Decimal;

use crate::labels::{Label, look_up};

/// What a column holds. Tables tell more things apart than the labels of a page do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    InvoiceNumber,
    /// The word "invoice" alone.
    Invoice,
    /// A program's own key for an invoice, which is not printed on it.
    InvoiceId,
    CreditNumber,
    /// The invoice that a credit note lessens.
    Credited,
    Number,
    Reference,
    IssueDate,
    Date,
    DueDate,
    PaidDate,
    OtherDate,
    /// A total that says it includes tax.
    Gross,
    Total,
    /// An amount that may or may not include tax, and may be that of one line.
    Amount,
    Net,
    /// The amount of one line of an invoice, which may or may not include tax.
    LineTotal,
    LineNet,
    /// The tax of the whole invoice.
    TaxTotal,
    TaxAmount,
    /// The name of a tax alone, which may head its amount or its rate.
    Tax,
    TaxRate,
    /// Shipping, discounts and whatever else stands between the net sum and the total.
    Adjustment,
    /// Income tax that the customer keeps back from the total.
    Withheld,
    /// What is still to pay.
    Due,
    /// What is still to pay, or a running balance.
    Balance,
    /// An amount, a date, or yes or no.
    Paid,
    Status,
    /// The part of a payment that goes to one invoice.
    Applied,
    /// A heading that only a list of payments has.
    OfPayments,
    /// A heading that only a list of expenses has.
    OfExpenses,
    /// A heading that only the sender of invoices keeps, such as whom each was mailed to.
    OfSales,
    Currency,
    Supplier,
    Customer,
    Party,
    Kind,
    Description,
    Quantity,
    UnitPrice,
    Account,
    /// The kind of an account, such as "Income".
    AccountClass,
    /// The account on the other side of an entry.
    OtherAccount,
    /// What the rows of one entry in a journal have in common.
    Entry,
    Debit,
    Credit,
    /// A heading that only a bank statement has.
    Bank,
}

/// Each word is in the form that [`fold`] gives. These go before the labels of pages.
const WORDS: &[(Role, &str)] = &[
    (Role::InvoiceNumber, "salesreceiptnumber salesreceiptno receiptnumber receiptno"),
    (Role::InvoiceId, "invoiceid billid creditnotesid creditnoteid"),
    (
        Role::CreditNumber,
        "creditnotenumber creditnoteno creditmemono creditnumber creditcreditnumber \
         vendorcreditnumber gutschriftnr gutschriftsnummer",
    ),
    (
        Role::Credited,
        "creditfor creditagainst appliedto originalinvoice relatedinvoice zurechnung gutschriftzu ursprungsrechnung facturedorigine factureorigine avoirsur facturarectificada facturaoriginal rectificaa",
    ),
    (Role::Reference, "refno referenceno referencenumber paymenttransactionreference"),
    (Role::IssueDate, "vendorcreditdate expensedate receiptdate salesreceiptdate"),
    (Role::Date, "journaldate"),
    (
        Role::DueDate,
        "datadiscadenza datadevencimento fechavencimiento dateecheance datelimitedepaiement",
    ),
    (
        Role::PaidDate,
        "paymentdate paiddate datepaid paidon paidat dateofpayment lastpaymentdate fullypaidondate \
         settledon datesettled bezahltam gezahltam zahldatum zahlungsdatum zahlungseingang payele \
         payeele reglele regleele datedepaiement datepaiement datedereglement datereglement \
         pagatoil pagatail datapagamento datadipagamento dataincasso pagadoel pagadael fechadepago \
         fechapago fechadecobro betaaldop betaaldatum datumbetaald datumbetaling pagoem \
         datadepagamento datadopagamento",
    ),
    (Role::Total, "billamount billtotal"),
    (Role::Amount, "expenseamount"),
    (Role::Net, "subtotalamount taxableamount taxablevalue bedragexclbtw"),
    (Role::Gross, "bedraginclbtw"),
    (Role::LineTotal, "linetotal lineamount itemtotal itemamount itemlinetotal"),
    (Role::LineNet, "linesubtotal linenet itemsubtotal"),
    (
        Role::TaxTotal,
        "taxtotal totaltax totaltaxes totalvat vattotal totalgst totaltaxamount invoicetaxamount \
         ustgesamt totaltva totaleiva totaliva totalimpuesto",
    ),
    (
        Role::TaxAmount,
        "taxamount vatamount gstamount salestaxamount itemtaxamount linetax linetaxamount \
         tax1amount tax2amount tax3amount steuerbetrag mwstbetrag ustbetrag btwbedrag montanttva \
         importoiva importeiva cuotaiva valoriva",
    ),
    (
        Role::TaxRate,
        "taxrate taxrate1 vatrate gstrate taxpercentage itemtaxrate1 taxtype tax1type taxcode \
         vatcode steuersatz mwstsatz ustsatz tauxtva tauxdetva aliquota aliquotaiva tipoiva \
         tipodeiva btwtarief btwpercentage taxaiva taxadeiva",
    ),
    (Role::Adjustment, "adjustment shippingcharge entitydiscountamount roundoff"),
    (Role::Withheld, "retencion irpf ritenuta ritenutadacconto retencao withholding"),
    (
        Role::Due,
        "openbalance outstanding amountoutstanding outstandingamount outstandingbalance owing owed \
         amountowed remaining remainingamount dueamount balancedueamount invoicebalance \
         offenerbetrag restbetrag offen resteapayer restedu restantdu soldedu residuo dapagare \
         pendiente importependiente saldopendiente openstaand openstaandbedrag emaberto \
         valoremaberto valoremdivida",
    ),
    (Role::Balance, "balance saldo solde"),
    (
        Role::Paid,
        "paid ispaid paidyn paidyesno amountpaid paidamount totalpaid paidtodate amountpaidamount \
         amountreceived paymentreceived paymentamount settled bezahlt gezahlt bezahlterbetrag \
         zahlungsbetrag paye regle reglee montantpaye montantregle pagato pagata \
         importopagato incassato pagado pagada cobrado cobrada importepagado betaald \
         betaaldbedrag voldaan pago paga valorpago",
    ),
    (
        Role::Status,
        "paymentstatus paidstatus payment creditnotestatus zahlungsstatus zahlstatus etat \
         statutdepaiement statutdupaiement statopagamento estadodepago estadodelpago betaalstatus \
         situacao estadodopagamento",
    ),
    (Role::Applied, "amountappliedtoinvoice amountapplied appliedamount paymentapplied"),
    (Role::OfPayments, "paymentnumber paymentfor customerpaymentid vendorpaymentid"),
    (Role::OfExpenses, "expenseaccount paidthrough"),
    (Role::OfSales, "emailrecipient recipientemail sentto salesperson"),
    (Role::Currency, "clientcurrency paymentcurrency expensecurrency"),
    (Role::Supplier, "vendordisplayname supplierdisplayname expensevendor"),
    (Role::Customer, "customerfullname customerdisplayname kundenname"),
    (Role::Party, "naam nom nome nombre"),
    (
        Role::Description,
        "description item items itemname itemdescription itemdesc itemnotes itemproduct product \
         productservice memo memodescription details particulars linedescription \
         transactionlinedescription expensedescription beschreibung bezeichnung leistung \
         buchungstext designation libelle descrizione descripcion concepto omschrijving descricao",
    ),
    (
        Role::Quantity,
        "qty quantity hours itemquantity menge quantite quantita cantidad aantal quantidade",
    ),
    (Role::UnitPrice, "price unitprice unitamount itemprice itemcost rate einzelpreis"),
    (Role::Account, "account accountname accountfullname distributionaccount"),
    (Role::AccountClass, "accountgroup accounttype"),
    (Role::OtherAccount, "split itemsplitaccount"),
    (Role::Entry, "transactionid trans transno journalnumber journalno journalid entryno"),
    (Role::Debit, "debit debitamount debitamounttwocolumnapproach"),
    (Role::Credit, "credit creditamounttwocolumnapproach"),
];

static ROLES: LazyLock<HashMap<&str, Role>> = LazyLock::new(|| {
    let each = WORDS.iter().map(|(role, words)| words.split_whitespace().map(|word| (word, *role)));
    each.flatten().collect()
});

impl Role {
    pub(super) const COUNT: usize = Self::Bank as usize + 1;

    fn of(text: &str) -> Option<Self> {
        Self::of_whole(text).or_else(|| {
            // Some programs put the kind of paper before every heading: "Invoice Due Date".
            let folded = fold(text);
            let prefixes = ["invoice", "bill", "document"];
            let rest = prefixes.iter().find_map(|prefix| folded.strip_prefix(prefix))?;
            Self::of_whole(rest).filter(|role| !matches!(role, Self::Party | Self::Account))
        })
    }

    fn of_whole(text: &str) -> Option<Self> {
        look_up(&ROLES, text).or_else(|| Self::of_label(Label::of(text)?))
    }

    fn of_label(label: Label) -> Option<Self> {
        Some(match label {
            Label::Invoice => Self::Invoice,
            Label::InvoiceNumber => Self::InvoiceNumber,
            Label::Number => Self::Number,
            Label::Reference => Self::Reference,
            Label::IssueDate => Self::IssueDate,
            Label::Date => Self::Date,
            Label::DueDate => Self::DueDate,
            Label::OtherDate => Self::OtherDate,
            Label::Gross => Self::Gross,
            Label::Total => Self::Total,
            Label::Amount => Self::Amount,
            Label::Due => Self::Due,
            Label::Net => Self::Net,
            Label::Tax => Self::Tax,
            Label::Adjustment => Self::Adjustment,
            Label::Currency => Self::Currency,
            Label::Supplier => Self::Supplier,
            Label::Customer => Self::Customer,
            Label::Party => Self::Party,
            Label::Kind => Self::Kind,
            Label::Status => Self::Status,
            Label::Bank => Self::Bank,
            _ => return None,
        })
    }
}

#[derive(Clone)]
pub(crate) struct Heading {
    pub(super) role: Option<Role>,
    pub(super) folded: String,
    /// The currency that the heading names, as in `Total (EUR)`.
    pub(crate) currency: Option<Sign>,
    /// The rate of tax that the heading names, as in `VAT 20%`.
    pub(super) rate: Option<Decimal>,
    /// It has a word for tax, and does not head a tax number.
    pub(super) about_tax: bool,
}

impl Heading {
    pub(super) fn parse(text: &str) -> Self {
        let mut labels = text.split(|c: char| !c.is_alphabetic()).map(Label::of);
        let about_tax = labels.clone().any(|label| label == Some(Label::Tax))
            && !labels.any(|label| matches!(label, Some(Label::Number | Label::Reference)));
        let plain = Self { role: None, folded: fold(text), currency: None, rate: None, about_tax };
        if text.is_ascii()
            && !text.contains(['%', '$'])
            && let Some(role) = Role::of(text)
        {
            return Self { role: Some(role), ..plain };
        }
        let (mut words, mut currency) = (Vec::new(), None);
        for word in text.split([' ', '_', '-', '(', ')', '[', ']', '/', '\n', '\u{A0}']) {
            match Sign::in_prose(word) {
                Some(sign) => currency = Some(sign),
                None => words.push(word),
            }
        }
        if currency.is_some() {
            words.retain(|word| *word != "in");
        }
        let words = words.concat();
        let rate = per_cent_in(text);
        let role = match text.trim() {
            "#" | "N°" | "Nº" => Some(Role::Number),
            // Without its accent, the French word for "paid" is the English "payee".
            "Payée" | "payée" | "PAYÉE" => Some(Role::Paid),
            // "VAT 20%" heads amounts, and "VAT %" rates.
            _ if text.contains('%') => {
                match (Role::of(&words.replace(|c: char| c.is_ascii_digit(), "")), rate) {
                    (Some(role @ (Role::Tax | Role::TaxAmount | Role::Net)), Some(_)) => Some(role),
                    (Some(Role::TaxRate), None) => Some(Role::TaxRate),
                    (_, None) => about_tax.then_some(Role::TaxRate),
                    _ => None,
                }
            }
            _ => Role::of(&words).or_else(|| {
                // A remark in brackets may say which kind of amount it is.
                let vague = [Role::Total, Role::Amount, Role::LineTotal, Role::Tax];
                Role::of(text.split('(').next()?).filter(|role| !vague.contains(role))
            }),
        };
        // An export may be headed `Date, Supplier, EUR`.
        let only_currency = currency.is_some() && fold(&words).is_empty();
        Self { role: role.or(only_currency.then_some(Role::Amount)), currency, rate, ..plain }
    }

    /// A heading of two rows, such as "Amount (GBP)" over "Net", or "Paid" over "Date".
    pub(super) fn of_two_rows(upper: &str, lower: &str) -> Self {
        let orders = [format!("{upper} {lower}"), format!("{lower} {upper}")];
        let mut together = orders.iter().map(|text| Self::parse(text));
        together.find(|heading| heading.role.is_some()).unwrap_or_else(|| {
            let own = Self::parse(lower);
            Self { currency: own.currency.or(Self::parse(upper).currency), ..own }
        })
    }
}

/// The number before the per cent sign, as in `20% (VAT on Expenses)` or `TVA 5,5 %`.
pub(super) fn per_cent_in(text: &str) -> Option<Decimal> {
    let before = text.split_once('%')?.0.trim_end();
    let figure = before.rsplit(|c: char| !c.is_ascii_digit() && c != '.' && c != ',').next()?;
    let rate: Decimal = figure.trim_start_matches('.').replace(',', ".").parse().ok()?;
    (rate <= Decimal::ONE_HUNDRED).then(|| rate.normalize())
}
