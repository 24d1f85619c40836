//! What is particular to PayPal's activity downloads and monthly statements.

use ngari_books::words::fold;
use ngari_documents::Row;

use super::columns::{Columns, cell};
use super::headings::Role;
use super::words;
use crate::statements::values::{is_among, mentions};

const TIME_ZONE: &str =
    "timezone zeitzone fuseauhoraire zonahoraria fusoorario tijdzone fusohorario";
const BALANCE_IMPACT: &str = "balanceimpact auswirkungaufguthaben impactsurlesolde \
    repercusionesenelsaldo impactoenelsaldo impattosulsaldo effectopsaldo impactonosaldo";

/// Returns whether the headings are PayPal's, and if so gives the columns their roles there.
pub(super) fn adopt(columns: &mut Columns) -> bool {
    let has_gross = columns.has(Role::Gross) && columns.has(Role::Fee);
    let is_short_form = [Role::Party, Role::Type, Role::Status].iter().all(|it| columns.has(*it));
    if columns.named(TIME_ZONE).is_none() || !(has_gross || is_short_form) {
        return false;
    }
    if let Some(gross) = columns.first(Role::Gross) {
        columns.assign(Role::Amount, Some(gross));
    }
    // An invoice's number is part of what the payment says.
    for heading in &mut columns.headings {
        if heading.role == Some(Role::Bookkeeping) {
            heading.role = Some(Role::Text);
        }
    }
    columns.assign(Role::Account, None);
    true
}

/// Whether the row changed the balance. The download also lists orders, items and authorisations.
pub(super) struct Filter {
    impact: Option<usize>,
    balance: Option<usize>,
    status: Option<usize>,
    kind: Option<usize>,
}

impl Filter {
    pub(super) fn new(columns: &Columns) -> Self {
        Self {
            impact: columns.named(BALANCE_IMPACT),
            balance: columns.first(Role::Balance),
            status: columns.first(Role::Status),
            kind: columns.first(Role::Type),
        }
    }

    pub(super) fn moves_money(&self, row: &Row) -> bool {
        const NO_PAYMENT: &str = "shoppingcartitem invoiceitem invoicesent invoicereceived \
            requestsent requestreceived order authorization generalauthorization \
            voidofauthorization warenkorbartikel allgemeineautorisierung autorisierung bestellung \
            autorisationstandard autorizaciongeneral autorizzazionegenerica algemeneautorisatie \
            autorizacaogeral";
        let is_unbooked = cell(row, self.status).is_some_and(words::is_unbooked);
        match cell(row, self.impact).map(fold) {
            Some(impact) if mentions(&impact, "memo nota") => false,
            // A pending transfer from a bank is in the balance at once.
            Some(_) => !is_unbooked || cell(row, self.balance).is_some(),
            None => {
                !is_unbooked
                    && !cell(row, self.kind).is_some_and(|it| is_among(&fold(it), NO_PAYMENT))
            }
        }
    }
}
