//! Which way money went, and what a file's debit and credit marks show about its signs.

use rust_decimal::Decimal;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Flow {
    In,
    Out,
}

impl Flow {
    pub(super) fn signed(self, amount: Decimal) -> Decimal {
        match self {
            Self::In => amount,
            Self::Out => -amount,
        }
    }
}

/// How a file writes the direction of its amounts.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Convention {
    /// Money that the owner receives is positive.
    Signed,
    /// Money that the owner spends is positive, as on many cards' statements.
    Inverted,
    /// Amounts have no sign, and a mark gives the direction of each.
    Marked,
}

pub(super) const NO_DIRECTION: &str = "it does not show whether the money came in or went out";

impl Convention {
    /// Compares the amounts as they are written with their marks. Returns `None` if no mark tells.
    pub(super) fn shown_by(rows: impl Iterator<Item = (Decimal, Option<Flow>)>) -> Option<Self> {
        let (mut debits, mut credits, mut unmarked) = <(Signs, Signs, Signs)>::default();
        for (amount, mark) in rows {
            match mark {
                Some(Flow::Out) => debits.count(amount),
                Some(Flow::In) => credits.count(amount),
                None => unmarked.count(amount),
            }
        }
        let has_negatives = debits.negative + credits.negative + unmarked.negative > 0;
        // A refund often keeps the mark of its purchase, so a few positive debits prove nothing.
        if debits.negative > 0 && debits.negative >= debits.positive {
            Some(Self::Signed)
        } else if credits.negative > credits.positive {
            (unmarked.negative <= unmarked.positive).then_some(Self::Inverted)
        } else if debits.positive > unmarked.negative || credits.positive > 0 && !has_negatives {
            Some(Self::Marked)
        } else {
            (credits.positive > 0).then_some(Self::Signed)
        }
    }

    /// Returns the amount with the owner's sign, or `None` if the row does not fit the convention.
    pub(super) fn apply(self, amount: Decimal, mark: Option<Flow>) -> Option<Decimal> {
        match self {
            _ if amount.is_zero() => Some(amount),
            Self::Signed => Some(amount),
            Self::Inverted => Some(-amount),
            Self::Marked if amount < Decimal::ZERO => None,
            Self::Marked => mark.map(|flow| flow.signed(amount)),
        }
    }
}

/// How many amounts have each sign.
#[derive(Clone, Copy, Default)]
pub(super) struct Signs {
    pub(super) positive: usize,
    pub(super) negative: usize,
}

impl Signs {
    pub(super) fn of(amounts: impl IntoIterator<Item = Decimal>) -> Self {
        let mut signs = Self::default();
        amounts.into_iter().for_each(|amount| signs.count(amount));
        signs
    }

    fn count(&mut self, amount: Decimal) {
        self.positive += usize::from(amount > Decimal::ZERO);
        self.negative += usize::from(amount < Decimal::ZERO);
    }
}
