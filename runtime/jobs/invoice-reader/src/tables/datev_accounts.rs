//! What an account's number means in DATEV's standard charts, SKR03 and SKR04.

use std::ops::RangeInclusive;

use super::accounts::Account;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Chart {
    Skr03,
    Skr04,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Number {
    Debtor(u32),
    Creditor(u32),
    /// The first four digits of a general account.
    General(u32),
}

/// Each kind of account, with its numbers in SKR03 and in SKR04. The first range that fits holds.
const RANGES: &[(Account, RangeInclusive<u32>, RangeInclusive<u32>)] = &[
    (Account::Receivable, 1400..=1410, 1200..=1210),
    (Account::Payable, 1600..=1610, 3300..=3310),
    (Account::Money, 1000..=1359, 1600..=1899),
    (Account::Money, 1360..=1399, 1460..=1469),
    (Account::Owner, 1800..=1999, 2100..=2599),
    (Account::Tax, 1570..=1579, 1400..=1409),
    (Account::Tax, 1770..=1779, 3800..=3809),
    // These are wages, depreciation, changes of stock and private use.
    (Account::Other, 4100..=4199, 6000..=6199),
    (Account::Other, 4820..=4899, 6200..=6299),
    (Account::Other, 3950..=3999, 5880..=5889),
    (Account::Other, 8900..=8999, 4600..=4689),
    (Account::Income, 8000..=8899, 4000..=4799),
    (Account::Expense, 3000..=4999, 5000..=6899),
    // Equipment is bought as anything else is.
    (Account::Expense, 1..=499, 100..=699),
];

impl Number {
    /// The account of a customer or a supplier has one digit more than the `length` of a general one.
    pub(super) fn parse(text: &str, length: u32) -> Option<Self> {
        let number: u32 = text.parse().ok()?;
        match number / 10_u32.pow(length) {
            0 => Some(Self::General(number / 10_u32.pow(length - 4))),
            1..=6 => Some(Self::Debtor(number)),
            7..=9 => Some(Self::Creditor(number)),
            _ => None,
        }
    }

    /// The kind of account. Without a chart, only that of a customer or a supplier is known.
    pub(super) fn account(self, chart: Option<Chart>) -> Account {
        let (number, chart) = match (self, chart) {
            (Self::Debtor(_), _) => return Account::Receivable,
            (Self::Creditor(_), _) => return Account::Payable,
            (Self::General(_), None) => return Account::Unknown,
            (Self::General(number), Some(chart)) => (number, chart),
        };
        let found = RANGES.iter().find(|(_, skr03, skr04)| match chart {
            Chart::Skr03 => skr03.contains(&number),
            Chart::Skr04 => skr04.contains(&number),
        });
        found.map_or(Account::Unknown, |(account, ..)| *account)
    }

    /// Whether it is an account for discounts that were taken for paying early.
    pub(super) fn is_for_discounts(self, chart: Option<Chart>) -> bool {
        matches!(
            (self, chart),
            (Self::General(3730..=3749 | 8730..=8749), Some(Chart::Skr03))
                | (Self::General(4730..=4749 | 5730..=5749), Some(Chart::Skr04))
        )
    }

    /// The tax key that an automatic account stands for: 2 for the reduced rate, 3 for the full one.
    pub(super) fn automatic_tax_key(self, chart: Option<Chart>) -> Option<&'static str> {
        let Self::General(number) = self else { return None };
        match (chart?, number / 10) {
            (Chart::Skr03, 330 | 830) | (Chart::Skr04, 430 | 530) => Some("2"),
            (Chart::Skr03, 340 | 840) | (Chart::Skr04, 440 | 540) => Some("3"),
            _ => None,
        }
    }
}

impl Chart {
    /// The chart that the pairs of accounts in a batch show, unless they show both or neither.
    pub(super) fn shown_by(pairs: impl Iterator<Item = [Number; 2]>) -> Option<Self> {
        use Number::{Creditor, Debtor, General};
        let both_ways = pairs.flat_map(|[one, other]| [(one, other), (other, one)]);
        let mut charts = both_ways.filter_map(|pair| match pair {
            (General(8000..=8999), _)
            | (General(3000..=3199 | 3400..=3449 | 4200..=4999), Creditor(_))
            | (General(1000..=1199), Debtor(_) | Creditor(_))
            | (General(1200..=1299), Creditor(_)) => Some(Self::Skr03),
            (General(5000..=6999), _) | (General(4000..=4799), Debtor(_)) => Some(Self::Skr04),
            _ => None,
        });
        let first = charts.next()?;
        charts.all(|chart| chart == first).then_some(first)
    }
}
