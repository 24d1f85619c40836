//! Whether a row is a sale or a purchase, and who is on the other side.

use ngari_books::Direction;
use ngari_books::invoice::{Party, Roles};
use ngari_books::words::excerpt;
use ngari_documents::Row;

use super::headings::Role;
use super::list::List;
use super::topic::Papers;

#[derive(Default)]
pub(super) struct Sides {
    pub(super) direction: Option<Direction>,
    pub(super) party: Option<String>,
    /// Set instead of the other two if a row names both sides. The ledger knows which is the owner.
    pub(super) roles: Option<Box<Roles>>,
}

impl List<'_> {
    /// `stated` is the side that the rows' type or account gives.
    pub(super) fn sides(&self, rows: &[&Row], stated: Option<Direction>) -> Sides {
        let supplier = self.shared_text(rows, Role::Supplier);
        // In a list of expenses, the customer is whoever they were made for.
        let is_of_expenses = matches!(
            (self.topic.papers, self.topic.side),
            (Some(Papers::Expenses), Some(Direction::Received))
        ) && stated != Some(Direction::Issued);
        let stated = stated.or(is_of_expenses.then_some(Direction::Received));
        let customer = self.shared_text(rows, Role::Customer).filter(|_| !is_of_expenses);
        let by_heading =
            || match (self.columns.has(Role::Supplier), self.columns.has(Role::Customer)) {
                (true, false) => Some(Direction::Received),
                (false, true) => Some(Direction::Issued),
                _ => None,
            };
        let as_sender = self.columns.has(Role::OfSales).then_some(Direction::Issued);
        let direction = match (stated, supplier, customer) {
            (Some(_), _, _) => stated,
            (None, Some(_), Some(_)) => {
                let (seller, buyer) = (Party::named(supplier), Party::named(customer));
                let roles = Roles { seller, buyer, ..Roles::default() };
                return Sides { roles: Some(Box::new(roles)), ..Sides::default() };
            }
            (None, Some(_), None) => Some(Direction::Received),
            (None, None, Some(_)) => Some(Direction::Issued),
            (None, None, None) => by_heading().or(self.topic.side).or(as_sender),
        };
        let (named, other) = match direction {
            Some(Direction::Issued) => (customer, Role::Customer),
            _ => (supplier, Role::Supplier),
        };
        // A list of both sides may keep all its names under one of the two headings.
        let misplaced = supplier.or(customer).filter(|_| !self.columns.has(other));
        let party = named.or_else(|| self.shared_text(rows, Role::Party)).or(misplaced);
        Sides { direction, party: party.map(excerpt), roles: None }
    }
}
