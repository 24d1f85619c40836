//! What is particular to Stripe's exports of payments, payouts and balance transactions.

use ngari_books::words::fold;
use ngari_documents::Row;

use super::columns::{Columns, cell};
use super::headings::Role;
use crate::statements::values::is_among;

const ID: &str = "id balancetransactionid";
const CREATED: &str = "created createdutc createddate createddateutc";
const REFUNDED: &str = "amountrefunded";

/// Returns whether the headings are Stripe's, and if so gives the columns their roles there.
/// `first` is the row below them.
pub(super) fn adopt(columns: &mut Columns, first: Option<&Row>) -> bool {
    let id = columns.named(ID);
    let prefix = first.and_then(|row| cell(row, id)?.split_once('_')).map(|(prefix, _)| prefix);
    let is_stripes = prefix.is_some_and(|prefix| is_among(prefix, "ch py pi txn po"))
        || columns.named(REFUNDED).is_some() && columns.has(Role::Fee);
    let created = columns.named(CREATED).or(columns.first(Role::Date));
    let amount = columns.first(Role::Gross).or(columns.first(Role::Amount));
    if !is_stripes || created.is_none() || amount.is_none() {
        return false;
    }
    for heading in &mut columns.headings {
        heading.role = match heading.folded.as_str() {
            "description" | "invoicenumber" | "customeremail" | "statementdescriptor" => {
                Some(Role::Text)
            }
            "type" | "reportingcategory" => Some(Role::Type),
            _ => heading.role.filter(|role| matches!(role, Role::Fee | Role::Status)),
        };
    }
    let party = ["customername", "customerdescription", "cardname"].map(|it| columns.named(it));
    for (rank, column) in party.into_iter().flatten().enumerate() {
        columns.headings[column].role = Some(Role::Party);
        columns.headings[column].rank = rank;
    }
    // The fee is in the currency of the account, to which a foreign payment is converted.
    let converted = columns.named("convertedamount").zip(columns.named("convertedcurrency"));
    columns.assign(Role::Amount, converted.map(|(amount, _)| amount).or(amount));
    let currency = converted.map(|(_, currency)| currency).or(columns.named("currency"));
    columns.assign(Role::Currency, currency);
    columns.assign(Role::Date, created);
    columns.assign(Role::Id, id);
    true
}

/// The columns that only Stripe's exports have.
pub(super) struct Extras {
    captured: Option<usize>,
    mode: Option<usize>,
    status: Option<usize>,
    pub(super) refunded: Option<usize>,
    pub(super) refund_date: Option<usize>,
}

impl Extras {
    pub(super) fn new(columns: &Columns) -> Self {
        let converted =
            columns.named("convertedcurrency").and(columns.named("convertedamountrefunded"));
        Self {
            captured: columns.named("captured"),
            mode: columns.named("mode"),
            status: columns.first(Role::Status),
            refunded: converted.or(columns.named(REFUNDED)),
            refund_date: columns.named("refundeddate refundeddateutc"),
        }
    }

    /// Whether real money was taken. A payment that was later refunded or disputed was taken too.
    pub(super) fn moves_money(&self, row: &Row) -> bool {
        let word = |column| cell(row, column).map(fold).unwrap_or_default();
        let status = word(self.status);
        word(self.captured) != "false"
            && word(self.mode) != "test"
            && !is_among(
                &status,
                "pending failed canceled cancelled blocked uncaptured incomplete processing",
            )
            && !status.starts_with("requires")
    }
}

/// An export of payouts writes as positive what leaves the balance for the bank.
pub(super) fn is_payout(id: &str) -> bool {
    id.starts_with("po_")
}
