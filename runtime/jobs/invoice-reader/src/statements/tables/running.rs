//! What a running balance shows about the order of the rows, their signs and their fees.

use rust_decimal::Decimal;

use super::rows::Entry;

/// How often the balance changes between two rows in each of the ways that the amounts allow.
#[derive(Clone, Copy, Default)]
pub(super) struct Links {
    /// It rises by a positive amount.
    pub(super) direct: usize,
    /// It falls by a positive amount.
    pub(super) inverse: usize,
}

impl Links {
    /// Some banks give a balance only on the last row of a day, so amounts are summed up to the next.
    pub(super) fn of<'a>(entries: impl IntoIterator<Item = &'a Entry>) -> Self {
        Self::by(entries, |entry| entry.row.amount - entry.row.fee)
    }

    fn by<'a>(entries: impl IntoIterator<Item = &'a Entry>, change: fn(&Entry) -> Decimal) -> Self {
        let (mut links, mut before, mut moved) = (Self::default(), None, Decimal::ZERO);
        for entry in entries {
            moved += change(entry);
            let Some(after) = entry.row.balance else { continue };
            if let Some(before) = before.filter(|_| !moved.is_zero()) {
                links.direct += usize::from(before + moved == after);
                links.inverse += usize::from(before - moved == after);
            }
            (before, moved) = (Some(after), Decimal::ZERO);
        }
        links
    }

    fn count(self) -> usize {
        self.direct + self.inverse
    }
}

/// Puts the oldest row first, and the rows of a day in the order in which their balance runs.
pub(super) fn put_in_order(entries: &mut [Entry]) {
    let links = |is_reversed: bool| {
        let mut order: Vec<&Entry> = entries.iter().collect();
        if is_reversed {
            order.reverse();
        }
        order.sort_by_key(|entry| entry.row.date);
        Links::of(order)
    };
    let (forwards, backwards) = (links(false), links(true));
    let steps = |test: fn(&[Entry]) -> bool| entries.windows(2).filter(|pair| test(pair)).count();
    let rising = steps(|pair| pair[0].row.date < pair[1].row.date);
    let falling = steps(|pair| pair[0].row.date > pair[1].row.date);
    if (backwards.count(), falling, backwards.direct) > (forwards.count(), rising, forwards.direct)
    {
        entries.reverse();
    }
    entries.sort_by_key(|entry| entry.row.date);
}

/// Whether the fees are taken on top of the amounts, if the balance shows it. Many banks only say
/// how much of an amount was a fee.
pub(super) fn are_fees_apart(entries: &[Entry]) -> Option<bool> {
    let apart = Links::of(entries).count();
    let included = Links::by(entries, |entry| entry.row.amount).count();
    (apart != included).then_some(apart > included)
}

/// Gives each unsigned amount the sign of its change of the balance, if that change is its size.
pub(super) fn signs(entries: &[Entry], opening: Option<Decimal>) -> Vec<Option<Decimal>> {
    let mut before = opening;
    let signed = |entry: &Entry| {
        let change = entry.row.balance.zip(before).map(|(after, before)| after - before);
        before = entry.row.balance;
        change.filter(|change| change.abs() == entry.row.amount)
    };
    entries.iter().map(signed).collect()
}
