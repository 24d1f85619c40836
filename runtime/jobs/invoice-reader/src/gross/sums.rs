//! The arithmetic by which a total is accepted or doubted.

use ngari_books::amount::Notation;
use rust_decimal::Decimal;

use crate::labels::Label;

/// The distinct values under each kind of label.
pub(super) struct Sums {
    pub(super) totals: Vec<Decimal>,
    /// The totals whose labels do not mention tax.
    pub(super) plain: Vec<Decimal>,
    pub(super) due: Vec<Decimal>,
    pub(super) net: Vec<Decimal>,
    pub(super) tax: Vec<Decimal>,
    pub(super) adjustments: Vec<Decimal>,
    pub(super) paid: Vec<Decimal>,
    /// The balances that it brings forward.
    pub(super) carried: Vec<Decimal>,
    pub(super) carries_over: bool,
    pub(super) notation: Notation,
    pub(super) is_exempt: bool,
    /// A deposit or an earlier debt, under whatever label.
    pub(super) speaks_of_other_sums: bool,
    /// Every sum of money on the invoice, and those that stand below its total.
    pub(super) all: Vec<Decimal>,
    pub(super) below: Vec<Decimal>,
}

impl Sums {
    /// A label alone does not make a total. The arithmetic must agree with it, or else nothing on
    /// the page may speak against it.
    pub(super) fn total(&self, label: Label) -> Result<Decimal, String> {
        if let Some(charges) = self.new_charges() {
            return Ok(charges);
        }
        let doubt = Err::<Decimal, String>;
        let largest = |values: &[Decimal]| values.iter().copied().max_by_key(Decimal::abs);
        let total = largest(&self.totals).unwrap_or_default();
        let exceeds = |other: &&Decimal| other.abs() > total.abs();
        if matches!(label, Label::SomeTotal | Label::Net) {
            return self.without_a_label(label, total).ok_or("no total was found on it".into());
        }
        let parts = self.totals.iter().filter(|it| **it != total && !it.is_zero());
        let is_of_parts = self.totals.last() == Some(&total)
            && !self.carries_over
            && (self.explains(total) || parts.clone().sum::<Decimal>() == total);
        if !is_of_parts && parts.clone().any(|it| !self.adds_up(*it, total)) {
            let all: Vec<String> = self.totals.iter().take(4).map(Decimal::to_string).collect();
            return doubt(format!("it gives several totals ({})", all.join(", ")));
        }
        let is_adjusted = |it: &&Decimal| {
            self.below.contains(it)
                && self.adjustments.iter().any(|by| (**it - total).abs() == by.abs())
        };
        if let Some(other) = self.plain.iter().find(is_adjusted).filter(|_| label == Label::Gross) {
            return doubt(format!("it gives several totals ({total}, {other})"));
        }
        // "Total 100, VAT 20", then 120 under whatever label.
        let mut later = self.below.iter().chain(&self.due).filter(exceeds);
        if let Some(gross) = later.clone().find(|gross| self.adds_up(total, **gross))
            && label != Label::Gross
            && !self.net.iter().any(|net| *net != total && self.adds_up(*net, total))
        {
            return Ok(*gross);
        }
        if label == Label::Due
            && let Some(gross) = self
                .paid
                .iter()
                .map(|paid| total + paid.abs())
                .find(|it| self.explains(*it) || (self.tax.is_empty() && self.net.contains(it)))
        {
            return Ok(gross);
        }
        if self.explains(total) || (self.net.is_empty() && self.has_net_for(total)) {
            return Ok(total);
        }

        let is_lessened_net = |by: &Decimal| self.net.contains(&(total + by.abs()));
        let untaxed = self.tax.is_empty()
            && (self.net.contains(&total) || self.adjustments.iter().any(is_lessened_net));
        let lessened = !self.paid.is_empty()
            || self.speaks_of_other_sums
            || total.is_zero()
            || self.all.iter().any(|other| exceeds(&other) || other.is_sign_negative());
        match later.next() {
            _ if untaxed => Ok(total),
            // A "gross amount" may be the sum before discount and tax.
            Some(larger) if label != Label::Gross || self.is_due_a_larger(total) => {
                doubt(format!("its total is {total}, but {larger} stands further down"))
            }
            _ if self.carries_over && label != Label::Gross => {
                doubt("its total may include what was owed before".into())
            }
            _ if label == Label::Due && lessened => {
                doubt("it gives what is left to pay and no total".into())
            }
            _ if self.net.is_empty() || self.tax.is_empty() || self.net.contains(&total) => {
                Ok(total)
            }
            _ if label != Label::Due
                && (!self.adjustments.is_empty() || self.due.contains(&total)) =>
            {
                Ok(total)
            }
            _ => doubt(format!("its net sum and tax do not add up to its total of {total}")),
        }
    }

    /// On a bill that brings a balance forward: what is due less that balance, if the bill shows
    /// that amount as a total of its own, or as a net sum with its tax.
    fn new_charges(&self) -> Option<Decimal> {
        let paid: Decimal = self.paid.iter().map(|it| it.abs()).sum();
        let negatives = self.all.iter().filter(|it| it.is_sign_negative()).map(|it| it.abs());
        let payments: Vec<Decimal> =
            [Decimal::ZERO, paid].into_iter().chain(negatives).take(20).collect();
        let mut found = Vec::new();
        for due in self.due.iter().chain(&self.totals) {
            for balance in
                self.carried.iter().flat_map(|it| payments.iter().map(move |paid| it - paid))
            {
                let charges = due - balance;
                let is_shown = self.plain.contains(&charges)
                    || self.totals.contains(&charges)
                    || (self.tax.is_empty() && self.net.contains(&charges));
                let is_confirmed = is_shown
                    || self.explains(charges)
                    || (self.net.is_empty() && self.has_net_for(charges));
                // Without a balance to take off, any total would confirm itself.
                let is_circular = balance.is_zero() && !self.due.contains(due);
                if charges > Decimal::ZERO
                    && is_confirmed
                    && !is_circular
                    && !found.contains(&charges)
                {
                    found.push(charges);
                }
            }
        }
        found.first().copied().filter(|_| found.len() == 1)
    }

    /// It is the largest sum on the page, and either the tax leads to it or it is the last.
    fn without_a_label(&self, label: Label, named: Decimal) -> Option<Decimal> {
        let total = self.all.iter().copied().chain([named]).max()?;
        let is_taxed = self.tax.iter().any(|it| !it.is_zero());
        let is_last = self.below.iter().all(|it| *it == total || it.is_zero());
        let stands_alone = total == named
            && is_last
            && self.paid.is_empty()
            && !self.speaks_of_other_sums
            && !self.all.iter().any(Decimal::is_sign_negative);
        let holds = match label {
            _ if is_taxed && total == named && label != Label::Net => self.has_net_for(total),
            _ if is_taxed => total != named && self.explains(total),
            Label::Net => stands_alone && (self.is_exempt || !self.tax.is_empty()),
            _ => stands_alone,
        };
        (holds && !self.carries_over).then_some(total)
    }

    /// Some sum on the page comes to it with the tax, whatever that sum is called.
    fn has_net_for(&self, total: Decimal) -> bool {
        self.all.iter().any(|net| *net != total && self.adds_up(*net, total))
    }

    fn is_due_a_larger(&self, total: Decimal) -> bool {
        !self.carries_over && self.due.iter().any(|due| due.abs() > total.abs())
    }

    /// A net sum and tax come to it, alone or with an adjustment.
    pub(super) fn explains(&self, total: Decimal) -> bool {
        let shifts = self.adjustments.iter().flat_map(|it| [*it, -*it]).chain([Decimal::ZERO]);
        let nets =
            self.net.iter().copied().chain((self.net.len() > 1).then(|| self.net.iter().sum()));
        shifts.into_iter().any(|shift| nets.clone().any(|net| self.adds_up(net + shift, total)))
    }

    /// With one of the taxes or all of them, perhaps in two equal halves, to within rounding.
    fn adds_up(&self, net: Decimal, total: Decimal) -> bool {
        let all: Decimal = self.tax.iter().sum();
        let cent = Decimal::new(1, total.scale());
        let fits =
            |tax: &Decimal| (net.abs() + tax.abs() - total.abs()).abs() <= cent * Decimal::TWO;
        !self.tax.is_empty()
            && self.tax.iter().chain([&all]).any(|tax| fits(tax) || fits(&(tax + tax)))
    }
}
