//! The kinds of deal, each with its papers and its payments.
//!
//! Every deal can be worked out from the papers. Invoices are drawn with different totals, and a
//! payment without a number is for exactly what is open on its invoices.

use jiff::ToSpan;
use jiff::civil::{Date, Weekday};
use rust_decimal::Decimal;

use crate::document::{Document, DocumentId, Kind, Line, PartyId, Totals, cents};
use crate::history::{History, Letter, Payment, Reference};
use crate::random::Random;
use crate::words;

pub(super) struct Dealer<'a> {
    pub(super) history: History,
    pub(super) random: &'a mut Random,
}

impl Dealer<'_> {
    pub(super) fn any_deal(&mut self, party: PartyId) {
        let is_in_ledger = self.history.has_sales_ledger && self.history.parties[party].is_customer;
        match self.random.between(1, 100) {
            1..=10 => self.part_payment(party),
            11..=19 => self.several_paid_together(party),
            20..=31 => self.credit_note(party),
            32..=39 => self.overdue_invoice(party),
            // A ledger's row cannot say what the remaining kinds of deal need to say.
            _ if is_in_ledger => self.plain_invoice(party),
            40..=48 => self.deposit_and_final(party),
            49..=56 => self.revision(party),
            57..=61 => self.prepaid_invoice(party),
            62..=65 => self.unaccepted_quote(party),
            _ => self.plain_invoice(party),
        }
    }

    pub(super) fn plain_invoice(&mut self, party: PartyId) {
        let issued = self.day(0);
        let invoice = self.issue(Kind::Invoice, party, issued);
        let is_purchase = !self.history.is_sale(invoice);
        if is_purchase && self.random.chance(15) {
            let lines = self.history.documents[invoice].lines.clone();
            self.add(Kind::DeliveryNote, party, issued - 1.day(), lines);
        }
        if (is_purchase || !self.history.has_sales_ledger) && self.random.chance(12) {
            self.history.letters.push(Letter::Copy { original: invoice });
        }
        if let Some(date) = self.usually_pay(invoice)
            && is_purchase
            && self.random.chance(25)
        {
            self.history.letters.push(Letter::Confirmation { invoice, date });
        }
    }

    /// Two suppliers number alike, and each writes its first invoice on the first day.
    pub(super) fn twin_invoices(&mut self, first: PartyId, second: PartyId) {
        let numbering = self.history.parties[first].company.style.numbering.clone();
        self.history.parties[second].company.style.numbering = numbering;
        for party in [first, second] {
            let invoice = self.issue(Kind::Invoice, party, self.history.first_day);
            self.usually_pay(invoice);
        }
    }

    pub(super) fn monthly_bills(&mut self, party: PartyId, months: i64) {
        let first = self.history.first_day + self.random.between(2, 12).days();
        let mut open = Vec::new();
        let mut previous = Decimal::ZERO;
        let mut received = Decimal::ZERO;
        for month in 0..months {
            let issued = first + month.months();
            open.push(self.issue(Kind::Bill { previous, received }, party, issued));
            previous = open.iter().map(|&bill| self.history.charge(bill)).sum();
            received = Decimal::ZERO;
            let date = self.after(issued, 3, 12);
            if self.random.chance(60) && self.pay_in_full(&open, date) {
                received = previous;
                open.clear();
            }
        }
    }

    pub(super) fn till_receipt(&mut self, shop: PartyId) {
        let by_card = self.random.chance(65);
        let issued = self.day(6);
        let receipt = self.issue(Kind::Receipt { by_card }, shop, issued);
        if by_card {
            self.pay_by_card(receipt);
        }
    }

    fn prepaid_invoice(&mut self, party: PartyId) {
        let issued = self.day(6);
        let invoice = self.issue(Kind::Prepaid, party, issued);
        self.pay_by_card(invoice);
    }

    fn unaccepted_quote(&mut self, party: PartyId) {
        let issued = self.day(0);
        self.issue(Kind::Quote, party, issued);
    }

    fn part_payment(&mut self, party: PartyId) {
        let issued = self.day(25);
        let invoice = self.issue(Kind::Invoice, party, issued);
        let total = self.history.charge(invoice);
        let part = (total * Decimal::new(self.random.between(30, 70), 2)).floor();
        let date = self.after(issued, 3, 20);
        self.pay(vec![(invoice, part)], date, Reference::Numbers);
        if self.random.chance(45) {
            let date = self.after(date, 7, 25);
            self.pay(vec![(invoice, total - part)], date, Reference::Numbers);
        }
    }

    fn several_paid_together(&mut self, party: PartyId) {
        let mut date = self.day(45);
        let mut invoices = Vec::new();
        for _ in 0..self.random.between(2, 3) {
            invoices.push(self.issue(Kind::Invoice, party, date));
            date = self.after(date, 3, 12);
        }
        self.pay_in_full(&invoices, date);
    }

    fn overdue_invoice(&mut self, party: PartyId) {
        let issued = self.day(45);
        let invoice = self.issue(Kind::Invoice, party, issued);
        let days_to_pay = self.history.seller(invoice).style.days_to_pay;
        let date = self.after(issued, days_to_pay + 4, days_to_pay + 12);
        self.history.letters.push(Letter::Reminder { invoice, date });
        if self.random.chance(45) {
            let date = self.after(date, 2, 10);
            self.pay_in_full(&[invoice], date);
        }
    }

    fn credit_note(&mut self, party: PartyId) {
        let issued = self.day(30);
        let invoice = self.issue(Kind::Invoice, party, issued);
        let first_paid = self.after(issued, 2, 8);
        let credited = self.after(first_paid, 2, 10);
        let later = self.after(credited, 3, 15);
        let names_invoice = self.random.chance(80);
        let mut lines = self.history.documents[invoice].lines.clone();
        let is_cancelled = names_invoice && self.random.chance(15);
        if !is_cancelled {
            lines.truncate(1);
            match lines[0].quantity {
                1 => lines[0].price = cents(lines[0].price / Decimal::from(4)),
                quantity => lines[0].quantity = (quantity / 3).max(1),
            }
        }
        let kind = Kind::CreditNote { invoice: names_invoice.then_some(invoice) };
        let credit = self.add(kind, party, credited, lines);
        if is_cancelled {
            return;
        }
        if !names_invoice || self.random.chance(35) {
            self.pay_in_full(&[invoice], first_paid);
            if self.random.chance(50) {
                self.pay(vec![(credit, self.history.charge(credit))], later, Reference::Numbers);
            }
        } else if self.random.chance(70) {
            let rest = self.history.charge(invoice) + self.history.charge(credit);
            let reference = self.reference();
            self.pay(vec![(invoice, rest)], later, reference);
        }
    }

    fn deposit_and_final(&mut self, party: PartyId) {
        let quoted = self.day(55);
        let mut job = self.lines(party, 3);
        // Nobody asks for a deposit on a small order.
        while Totals::of(&job, false).net < Decimal::from(300) {
            job = self.lines(party, 3);
        }
        if self.random.chance(40) {
            self.add(Kind::Quote, party, quoted, job.clone());
        }
        let seller = self.history.seller_with(party);
        let percent = Decimal::from(self.random.pick(&[20, 25, 30, 40]));
        let description = format!("{} {}", seller.say(words::DEPOSIT), seller.percent(percent));
        let lines = Totals::of(&job, false).groups.into_iter().map(|group| Line {
            description: description.clone(),
            quantity: 1,
            price: cents(group.net * percent / Decimal::ONE_HUNDRED),
            rate: group.rate,
        });
        let issued = self.after(quoted, 1, 6);
        let deposit = self.add(Kind::Deposit, party, issued, lines.collect());
        let paid = self.after(issued, 1, 7);
        self.pay_in_full(&[deposit], paid);
        let finished = self.after(paid, 7, 30);
        let last = self.add(Kind::Final { deposit }, party, finished, job);
        self.usually_pay(last);
    }

    fn revision(&mut self, party: PartyId) {
        let issued = self.day(12);
        let original = self.issue(Kind::Invoice, party, issued);
        let mut lines = self.history.documents[original].lines.clone();
        lines[0].price = cents(lines[0].price * Decimal::new(self.random.pick(&[80, 90, 115]), 2));
        let revised = self.after(issued, 1, 8);
        let revision = self.add(Kind::Revision { original }, party, revised, lines);
        self.usually_pay(revision);
    }

    /// Returns a day that leaves at least `room` days before the end of the span.
    fn day(&mut self, room: i64) -> Date {
        let span = i64::from((self.history.last_day - self.history.first_day).get_days());
        self.history.first_day + self.random.between(2, span - room).days()
    }

    /// Returns a later day. It moves from a weekend to the Monday, which adds up to two days.
    fn after(&mut self, date: Date, fewest_days: i64, most_days: i64) -> Date {
        let date = date + self.random.between(fewest_days, most_days).days();
        match date.weekday() {
            Weekday::Saturday => date + 2.days(),
            Weekday::Sunday => date + 1.day(),
            _ => date,
        }
    }

    /// Returns lines whose total no other document has. `scale` multiplies their quantities.
    fn lines(&mut self, party: PartyId, scale: i64) -> Vec<Line> {
        let seller = self.history.seller_with(party);
        loop {
            let mut lines = Vec::new();
            for item in seller.items {
                if self.random.chance(70) {
                    let quantity = self.random.between(1, item.largest_quantity);
                    lines.push(Line {
                        description: seller.say(item.name),
                        quantity: if item.largest_quantity > 3 {
                            quantity * scale
                        } else {
                            quantity
                        },
                        price: Decimal::new(
                            self.random.between(item.price * 85, item.price * 115),
                            2,
                        ),
                        rate: seller.country.tax_rate(item.class),
                    });
                }
            }
            let total = Totals::of(&lines, false).total();
            let is_taken = |other: &Document| Totals::of(&other.lines, false).total() == total;
            if total > Decimal::TEN && !self.history.documents.iter().any(is_taken) {
                return lines;
            }
        }
    }

    fn issue(&mut self, kind: Kind, party: PartyId, issued: Date) -> DocumentId {
        let lines = self.lines(party, 1);
        self.add(kind, party, issued, lines)
    }

    fn add(&mut self, kind: Kind, party: PartyId, issued: Date, lines: Vec<Line>) -> DocumentId {
        self.history.documents.push(Document { kind, party, number: String::new(), issued, lines });
        self.history.documents.len() - 1
    }

    fn reference(&mut self) -> Reference {
        if self.random.chance(70) { Reference::Numbers } else { Reference::Vague }
    }

    /// Returns the day of the payment, if the invoice is paid within the span.
    fn usually_pay(&mut self, invoice: DocumentId) -> Option<Date> {
        let days_to_pay = self.history.seller(invoice).style.days_to_pay;
        let date = self.after(self.history.documents[invoice].issued, 2, days_to_pay + 8);
        (self.random.chance(85) && self.pay_in_full(&[invoice], date)).then_some(date)
    }

    fn pay_by_card(&mut self, id: DocumentId) {
        let date = self.after(self.history.documents[id].issued, 0, 2);
        self.pay(vec![(id, self.history.charge(id))], date, Reference::Card);
    }

    fn pay_in_full(&mut self, invoices: &[DocumentId], date: Date) -> bool {
        let shares = invoices.iter().map(|&id| (id, self.history.charge(id))).collect();
        let reference = self.reference();
        self.pay(shares, date, reference)
    }

    /// Returns whether the payment is made. One that would fall after the span is not.
    fn pay(
        &mut self,
        shares: Vec<(DocumentId, Decimal)>,
        date: Date,
        reference: Reference,
    ) -> bool {
        let is_within_span = date <= self.history.last_day;
        if is_within_span {
            let (first, _) = shares[0];
            let party = self.history.documents[first].party;
            self.history.payments.push(Payment { date, party, shares, reference });
        }
        is_within_span
    }
}
