//! Applies what one paper says of another: that it is replaced, deducted or credited.
//!
//! A mail's sender can be forged, so no mail takes another file's invoice out of the totals until
//! the owner has agreed.

use std::collections::{BTreeSet, HashMap};

use jiff::ToSpan;
use rust_decimal::Decimal;

use super::doubts::{Doubts, Wording};
use super::sighting::Sighting;
use super::{Line, Parties, PartyId};
use crate::Answers;
use crate::Direction;
use crate::invoice::{Identifier, InvoiceKind, Relation, Tax};
use crate::names::number_key;

/// How long before an invoice its original or its deposit is looked for, if it names neither.
const DAYS_BACK: i64 = 366;
/// How many of a party's latest invoices are looked at for that.
const INVOICES_BACK: usize = 200;

/// Returns the lines of the ledger, sorted by date.
pub(super) fn apply(
    mut counted: Vec<Sighting>,
    parties: &Parties,
    answers: &Answers,
    doubts: &mut Doubts,
) -> Vec<Line> {
    counted.sort_by_key(|it| {
        (it.day, it.invoice.kind == InvoiceKind::Revision, it.invoice.kind != InvoiceKind::Deposit)
    });
    let lines: Vec<Line> = counted.iter().map(|it| Line::of(it, parties)).collect();
    let mut of_party = HashMap::<_, Vec<usize>>::new();
    for (index, line) in lines.iter().enumerate() {
        of_party.entry((line.party, line.direction)).or_default().push(index);
    }
    let is_out = vec![false; lines.len()];
    let mut relations = Relations {
        sightings: &counted,
        lines,
        of_party,
        by_number: HashMap::new(),
        is_out,
        deducted: BTreeSet::new(),
        deposits_of: HashMap::new(),
        answers,
        doubts,
    };
    let cited = counted.iter().flat_map(Sighting::versions).flat_map(|it| &it.citations);
    relations.by_number.extend(cited.map(|it| (number_key(&it.number), Vec::new())));
    if !relations.by_number.is_empty() {
        for (index, sighting) in counted.iter().enumerate() {
            relations.by_number.entry(sighting.number_key()).and_modify(|all| all.push(index));
        }
    }
    (0..counted.len()).for_each(|index| relations.check_account(index, parties));
    (0..counted.len()).for_each(|index| relations.replace(index));
    (0..counted.len()).for_each(|index| relations.deduct(index));
    (0..counted.len()).for_each(|index| relations.credit(index));
    (0..counted.len()).for_each(|index| relations.settle_by_receipt(index));
    relations.finish()
}

struct Relations<'a> {
    sightings: &'a [Sighting<'a>],
    /// One for each sighting.
    lines: Vec<Line>,
    of_party: HashMap<(Option<PartyId>, Direction), Vec<usize>>,
    /// Only for the numbers that some invoice cites.
    by_number: HashMap<String, Vec<usize>>,
    is_out: Vec<bool>,
    /// The deposits that some invoice has deducted, and for each such invoice, which they are.
    deducted: BTreeSet<usize>,
    deposits_of: HashMap<usize, BTreeSet<usize>>,
    answers: &'a Answers,
    doubts: &'a mut Doubts,
}

impl Relations<'_> {
    fn may_relate(&self, index: usize, other: usize) -> bool {
        let (line, earlier) = (&self.lines[index], &self.lines[other]);
        let is_one_party = line.party == earlier.party
            || self.sightings[index].has_party_of(&self.sightings[other]) != Some(false);
        index != other
            && !self.is_out[other]
            && is_one_party
            && (line.direction, line.currency) == (earlier.direction, earlier.currency)
            && earlier.total.is_sign_positive()
            // Nor may a stranger's invoice change one that counts.
            && (!self.sightings[other].is_unconfirmed || self.sightings[index].file.is_fetched)
    }

    /// The invoices that this one names with that relation. Of several with one number, the latest.
    fn cited(&self, index: usize, relation: Relation) -> Vec<usize> {
        let citations = self.sightings[index].versions().flat_map(|it| &it.citations);
        let found = citations.filter(|it| it.relation == relation).filter_map(|citation| {
            let mut numbered = self.by_number[&number_key(&citation.number)].iter().copied();
            numbered.rfind(|other| {
                self.may_relate(index, *other) && self.lines[*other].date <= self.lines[index].date
            })
        });
        found.collect::<BTreeSet<_>>().into_iter().collect()
    }

    /// The party's invoices before this one, the latest first.
    fn earlier(&self, index: usize) -> impl Iterator<Item = usize> {
        let line = &self.lines[index];
        let all = &self.of_party[&(line.party, line.direction)];
        let since = line.date.saturating_sub(DAYS_BACK.days());
        let before = all[..all.partition_point(|other| *other < index)].iter().rev().copied();
        let recent =
            before.take(INVOICES_BACK).take_while(move |other| self.lines[*other].date >= since);
        recent.filter(move |other| self.may_relate(index, *other))
    }

    /// The owner's answer to a question about two invoices. While there is none, the later of them
    /// is left out.
    fn answer(&mut self, verb: &str, index: usize, other: usize) -> Option<bool> {
        let (sighting, earlier) = (&self.sightings[index], &self.sightings[other]);
        let id = format!("{verb}:{}:{}", sighting.key(), earlier.key());
        let answer = self.answers.get(&id).copied();
        if answer.is_none() {
            let how = if sighting.file.is_fetched { ", which came by mail," } else { "" };
            let text =
                format!("Does {}{how} {verb} {}?", sighting.description(), earlier.description());
            let reason = format!("it may {verb} {}", earlier.description());
            self.doubts.hold(
                sighting,
                reason,
                Wording { id, text, yes: "It does", no: "It does not" },
            );
            self.is_out[index] = true;
        }
        answer
    }

    fn is_mailed_apart(&self, index: usize, other: usize) -> bool {
        let (file, others_file) = (self.sightings[index].file, self.sightings[other].file);
        file.is_fetched && file.path != others_file.path
    }

    /// A later credit note of its party is for all of it.
    fn is_cancelled(&self, index: usize) -> bool {
        let line = &self.lines[index];
        let all = &self.of_party[&(line.party, line.direction)];
        let mut later = all[all.partition_point(|other| self.lines[*other].date < line.date)..]
            .iter()
            .take(INVOICES_BACK);
        later.any(|other| {
            self.lines[*other].total == -line.total && !self.sightings[*other].is_unconfirmed
        })
    }

    /// A forger's invoice looks like the supplier's own, but for the account.
    fn check_account(&mut self, index: usize, parties: &Parties) {
        let (sighting, line) = (&self.sightings[index], &self.lines[index]);
        let Some(party) = line.party.filter(|_| line.sender.is_some() && !sighting.is_unconfirmed)
        else {
            return;
        };
        let known: Vec<_> =
            parties.identifiers(party).iter().filter(|it| it.is_account()).collect();
        let new = line.accounts().find(|it| !known.is_empty() && !known.contains(it));
        let Some(Identifier::Account(account)) =
            new.filter(|_| line.direction == Direction::Received)
        else {
            return;
        };
        let id = format!("account:{}:{account}", sighting.name_key);
        let answer = self.answers.get(&id).copied();
        if answer.is_none() {
            let text = format!(
                "A mail asks you to pay {} into {}, which is not the account on your other papers. Ring the supplier on a number that you know. Is the account theirs?",
                sighting.description(),
                account.to_uppercase(),
            );
            let wording = Wording { id, text, yes: "It is theirs", no: "It is not" };
            self.doubts.hold(
                sighting,
                "it came by mail and gives a new bank account".into(),
                wording,
            );
        }
        self.is_out[index] |= answer != Some(true);
    }

    fn replace(&mut self, index: usize) {
        if self.is_out[index] {
            return;
        }
        let sighting = &self.sightings[index];
        let mut originals = self.cited(index, Relation::Replaces);
        let cites_one = sighting
            .versions()
            .flat_map(|it| &it.citations)
            .any(|it| it.relation == Relation::Replaces);
        let mut is_sure = true;
        if originals.is_empty() && sighting.versions().any(|it| it.kind == InvoiceKind::Revision) {
            // A revision of 1041 is often numbered 1041, 1041-R or 1041a.
            let number = sighting.number_key();
            let is_its_stem = |other: &usize| {
                let stem = self.sightings[*other].number_key();
                let rest = number.strip_prefix(&stem).filter(|_| !stem.is_empty());
                rest.is_some_and(|rest| !rest.starts_with(|c: char| c.is_ascii_digit()))
            };
            let by_number = self.earlier(index).find(is_its_stem);
            is_sure = by_number.is_some();
            originals
                .extend(by_number.or_else(|| self.earlier(index).next().filter(|_| !cites_one)));
        }
        // In some countries an invoice is first cancelled by a credit note. Both then stay in the books.
        originals.retain(|original| !self.is_cancelled(*original));
        for original in originals {
            let is_mailed = self.is_mailed_apart(index, original);
            let answer = if is_sure && !is_mailed {
                Some(true)
            } else {
                self.answer("replace", index, original)
            };
            match answer {
                Some(true) => {
                    self.is_out[original] = true;
                    let numbers = self.lines[original]
                        .numbers()
                        .chain(self.lines[index].earlier_numbers.iter().map(String::as_str));
                    self.lines[index].earlier_numbers = numbers.map(String::from).collect();
                }
                // The owner has said that the mail's claim is false, so its invoice does not count either.
                Some(false) if is_sure => self.is_out[index] = true,
                Some(false) | None => {}
            }
        }
    }

    /// A deposit counts on its own date, and the final invoice counts with what it charges beyond.
    fn deduct(&mut self, index: usize) {
        let prepaid = self.lines[index].prepaid;
        if prepaid.is_zero() || self.is_out[index] || self.lines[index].total.is_sign_negative() {
            return;
        }
        let mut deposits = BTreeSet::from_iter(self.cited(index, Relation::Deducts));
        if deposits.is_empty() {
            deposits = self.uncited_deposits(index, prepaid);
        }
        // A stage of a building job deducts the stages before it.
        let inherited = deposits.iter().filter_map(|stage| self.deposits_of.get(stage)).flatten();
        let inherited: Vec<usize> = inherited.copied().collect();
        deposits.extend(inherited);
        let sum: Decimal = deposits.iter().map(|it| self.lines[*it].total).sum();
        if deposits.is_empty() || sum > self.lines[index].total {
            return;
        }
        let mut taxes = Some(self.lines[index].taxes.to_vec());
        self.deducted.extend(&deposits);
        self.deposits_of.insert(index, deposits.clone());
        for deposit in deposits {
            taxes = taxes.and_then(|taxes| without(taxes, &self.lines[deposit]));
            // The final invoice lists the same goods in full.
            if !self.lines[index].items.is_empty() {
                self.lines[deposit].items = Box::default();
            }
        }
        let line = &mut self.lines[index];
        line.total = line.currency.round(line.total - sum);
        line.prepaid = (prepaid - sum).max(Decimal::ZERO);
        line.stated_paid = (line.stated_paid - sum).max(Decimal::ZERO);
        line.taxes = taxes.unwrap_or_default().into();
    }

    fn uncited_deposits(&mut self, index: usize, prepaid: Decimal) -> BTreeSet<usize> {
        let open: Vec<usize> =
            self.earlier(index).filter(|it| !self.deducted.contains(it)).collect();
        let is_deposit =
            |it: &usize| self.sightings[*it].versions().any(|it| it.kind == InvoiceKind::Deposit);
        let deposits: Vec<usize> = open.iter().copied().filter(is_deposit).collect();
        let fits = |it: &&usize| self.lines[**it].total == prepaid;
        if let Some(deposit) = deposits.iter().find(fits) {
            return [*deposit].into();
        }
        let mut sum = Decimal::ZERO;
        for (count, deposit) in (1..).zip(&deposits) {
            sum += self.lines[*deposit].total;
            if sum == prepaid {
                return deposits[..count].iter().copied().collect();
            }
        }
        // An invoice that is paid in full says so, and deducts nothing.
        let is_paid_in_full = prepaid >= self.lines[index].total;
        let doubtful =
            open.iter().find(fits).or(deposits.first()).copied().filter(|_| !is_paid_in_full);
        doubtful
            .filter(|other| self.answer("deduct", index, *other) == Some(true))
            .into_iter()
            .collect()
    }

    fn credit(&mut self, index: usize) {
        if self.is_out[index] || self.lines[index].total.is_sign_positive() {
            return;
        }
        let Some(&invoice) = self.cited(index, Relation::Credits).first() else { return };
        if self.is_mailed_apart(index, invoice)
            && self.answer("credit", index, invoice) != Some(true)
        {
            self.is_out[index] = true;
        }
        self.lines[index].credits = Some(invoice);
        // A ledger calls a credit note settled once it is set against an invoice that is still unpaid.
        if self.lines[index].has_status && self.lines[invoice].stated_paid.is_zero() {
            self.lines[index].stated_paid = Decimal::ZERO;
        }
    }

    /// A receipt may be for the payment of an invoice, and is then no second purchase.
    fn settle_by_receipt(&mut self, index: usize) {
        const DAYS_TO_PAY: i32 = 60;
        let receipt = &self.lines[index];
        if self.is_out[index]
            || !receipt.is_receipt
            || receipt.has_status
            || receipt.party.is_none()
        {
            return;
        }
        let is_its_invoice = |other: &usize| {
            let invoice = &self.lines[*other];
            !invoice.is_receipt
                && invoice.total == receipt.total
                && (receipt.date - invoice.date).get_days() <= DAYS_TO_PAY
        };
        let Some(invoice) = self.earlier(index).find(is_its_invoice) else { return };
        if self.answer("settle", index, invoice) == Some(true) {
            self.is_out[index] = true;
            self.lines[invoice].stated_paid = self.lines[invoice].total;
            self.lines[invoice].paid_on = Some(self.lines[index].date);
        }
    }

    fn finish(self) -> Vec<Line> {
        let mut new_index = Vec::with_capacity(self.lines.len());
        let mut kept = 0;
        for is_out in &self.is_out {
            new_index.push((!is_out).then_some(kept));
            kept += usize::from(!is_out);
        }
        let lines = self.lines.into_iter().zip(self.is_out).filter(|(_, is_out)| !is_out);
        lines
            .map(|(line, _)| Line { credits: line.credits.and_then(|it| new_index[it]), ..line })
            .collect()
    }
}

/// An invoice's tax without that of its deposit. `None` if that cannot be known.
fn without(mut taxes: Vec<Tax>, deposit: &Line) -> Option<Vec<Tax>> {
    if deposit.taxes.is_empty() || taxes.is_empty() {
        return None;
    }
    for part in &deposit.taxes {
        let is_alone = taxes.len() == 1;
        match taxes
            .iter_mut()
            .find(|it| it.rate == part.rate || (is_alone && it.rate.and(part.rate).is_none()))
        {
            Some(same) => {
                same.net -= part.net;
                same.tax -= part.tax;
            }
            None => taxes.push(Tax { rate: part.rate, net: -part.net, tax: -part.tax }),
        }
    }
    Some(taxes)
}
