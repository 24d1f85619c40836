//! Decides of each invoice whether the owner bought or sold, and who is on the other side.
//!
//! The evidence counts in this order: what the file or the owner says outright; the owner's name,
//! tax id or account on a side that the paper shows; the owner's answer about the other party; the
//! mail's sender; and what that party is on other papers.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use super::doubts::{Doubts, Wording};
use super::sighting::Sighting;
use super::{Owner, Source};
use crate::Direction::{self, Issued, Received};
use crate::Invoice;
use crate::invoice::{Identifier, Party, Roles};
use crate::names::{are_alike, party_key};
use crate::statement::AccountKind;

const BUSINESS: &str = "business:";

/// How the owner's business is recognised on a paper.
struct Identity {
    names: BTreeSet<String>,
    identifiers: HashSet<Identifier>,
    /// The accounts of the owner's statements.
    accounts: Vec<String>,
}

impl Identity {
    /// Only files that the owner added teach it anything.
    fn of(files: &[Source], owner: &Owner) -> Self {
        let confirmed = owner.answers.iter().filter(|(_, is_yes)| **is_yes);
        let confirmed = confirmed.filter_map(|(id, _)| id.strip_prefix(BUSINESS)).map(String::from);
        let names = owner.business.as_deref().map(party_key).into_iter().chain(confirmed).collect();
        let mut identity = Self { names, identifiers: HashSet::new(), accounts: Vec::new() };

        let own_files = || files.iter().filter(|file| !file.is_fetched).map(|file| file.reading);
        let statements =
            own_files().flat_map(|it| &it.statements).filter(|it| it.kind == AccountKind::Bank);
        let accounts: BTreeSet<_> =
            statements.filter_map(|it| it.account.as_deref()).map(crate::words::fold).collect();
        identity.accounts = accounts.into_iter().collect();
        let roles = own_files().flat_map(|it| &it.invoices).filter_map(|it| it.roles.as_deref());
        for roles in roles.filter(|roles| !roles.is_by_position) {
            for party in [&roles.seller, &roles.buyer] {
                if identity.has_name(party.name.as_deref()) {
                    identity.identifiers.extend(party.identifiers.iter().cloned());
                }
            }
        }
        identity
    }

    /// A longer name that starts with the owner's may be a branch, or a neighbour. Only a name that
    /// is cut short, or that goes on after a dash or in brackets, is taken for the same.
    fn has_name(&self, name: Option<&str>) -> bool {
        let Some(name) = name else { return false };
        let parts = name.split(" - ").flat_map(|it| it.split(['(', ')', '–', '·', '|']));
        self.names.contains(&party_key(name))
            || parts.map(party_key).any(|key| self.names.contains(&key))
    }

    fn has_identifier(&self, identifier: &Identifier) -> bool {
        const SHORTEST_ACCOUNT: usize = 8;
        let is_own_account = |number: &String| {
            // An IBAN ends with the account's number.
            let ends = |own: &String| {
                own.len().min(number.len()) >= SHORTEST_ACCOUNT
                    && (own.ends_with(number) || number.ends_with(own))
            };
            self.accounts.iter().any(ends)
        };
        self.identifiers.contains(identifier)
            || matches!(identifier, Identifier::Account(it) if is_own_account(it))
    }

    fn is_identified_in(&self, party: &Party) -> bool {
        party.identifiers.iter().any(|it| self.has_identifier(it))
    }
}

/// Whether the owner has named their business, in the settings or in an answer.
pub(super) fn is_named(owner: &Owner) -> bool {
    owner.business.is_some()
        || owner.answers.iter().any(|(id, is_yes)| *is_yes && id.starts_with(BUSINESS))
}

/// What one paper says of its direction.
struct Evidence<'a> {
    direction: Direction,
    is_sure: bool,
    other: Option<&'a Party>,
}

fn evidence<'a>(invoice: &'a Invoice, identity: &Identity) -> Evidence<'a> {
    let Some(Roles { seller, buyer, is_by_position, .. }) = invoice.roles.as_deref() else {
        let direction = invoice.direction.unwrap_or(Received);
        return Evidence { direction, is_sure: invoice.direction.is_some(), other: None };
    };
    let [is_seller, is_buyer] = [seller, buyer].map(|it| identity.has_name(it.name.as_deref()));
    // Names that stand the wrong way round are found out by whose tax id and account the paper gives.
    let is_paid_to_owner = identity.is_identified_in(seller) && (*is_by_position || !is_buyer);
    let is_paid_to_other = !is_paid_to_owner
        && seller.identifiers.iter().any(|theirs| {
            identity
                .identifiers
                .iter()
                .any(|own| std::mem::discriminant(own) == std::mem::discriminant(theirs))
        });
    // The seller's name may be a picture. If someone else is the buyer, it may well be the owner's.
    let may_be_own = seller.name.is_none()
        && buyer.name.is_some()
        && !is_buyer
        && !identity.names.is_empty()
        && !is_paid_to_other;
    let direction = match invoice.direction {
        Some(direction) => direction,
        None if is_paid_to_owner => Issued,
        None if *is_by_position && is_paid_to_other => Received,
        None if (is_seller && !is_buyer) || may_be_own => Issued,
        None => Received,
    };
    let other = match (is_seller, is_buyer, direction) {
        (true, false, _) => buyer,
        (false, true, _) | (_, _, Received) => seller,
        (_, _, Issued) => buyer,
    };
    let is_sure = invoice.direction.is_some()
        || !(*is_by_position || may_be_own)
        || is_paid_to_owner
        || is_paid_to_other;
    Evidence { direction, is_sure, other: Some(other) }
}

/// Returns the invoices whose side is known. The others are left out, and asked about.
pub(super) fn decide<'a>(
    files: &[Source<'a>],
    owner: &Owner,
    doubts: &mut Doubts,
) -> Vec<Sighting<'a>> {
    let identity = Identity::of(files, owner);
    let mut sightings = Vec::new();
    for file in files {
        sightings
            .extend(file.reading.invoices.iter().map(|it| sighting(*file, it, &identity, owner)));
    }
    let possible_owners = possible_owners(&sightings, &identity, owner);
    let mut known = HashMap::<String, HashSet<Direction>>::new();
    if sightings.iter().any(|it| it.is_direction_assumed) {
        let sure = sightings.iter().filter(|it| !it.is_direction_assumed && !it.file.is_fetched);
        for sighting in sure.filter(|it| it.name.is_some()) {
            known.entry(sighting.name_key.clone()).or_default().insert(sighting.direction);
        }
    }
    sightings.retain_mut(|sighting| {
        if is_sale_of_a_stranger(sighting) && possible_owners.contains(&sighting.name_key) {
            ask_about_business(sighting, doubts);
            return false;
        }
        !sighting.is_direction_assumed || settle(sighting, &known, &identity, owner, doubts)
    });
    sightings
}

fn sighting<'a>(
    file: Source<'a>,
    invoice: &'a Invoice,
    identity: &Identity,
    owner: &Owner,
) -> Sighting<'a> {
    let Evidence { direction, is_sure, other } = evidence(invoice, identity);
    let sender = file.reading.envelope.as_ref().filter(|it| !identity.has_name(it.name.as_deref()));
    // A mail whose own words are the invoice may name its writer nowhere else.
    let writer = sender.filter(|_| invoice.place.is_none() && direction == Received);
    let name = invoice.party.as_deref().or(other.and_then(|it| it.name.as_deref()));
    let name = name.or(writer.and_then(|it| it.name.as_deref()));
    let name = name.filter(|name| invoice.party.is_some() || !identity.has_name(Some(name)));

    let mut identifiers = Cow::Borrowed(other.map_or(&[][..], |it| &it.identifiers));
    if identifiers.iter().any(|it| identity.has_identifier(it)) {
        identifiers.to_mut().retain(|it| !identity.has_identifier(it));
    }
    Sighting {
        file,
        invoice,
        copies: Vec::new(),
        day: invoice.issued.day(&owner.zone),
        direction,
        is_direction_assumed: !is_sure,
        name,
        name_key: name.map(party_key).unwrap_or_default(),
        identifiers,
        party: None,
        is_unconfirmed: false,
    }
}

/// It counts as a purchase only because its seller is not known to be the owner.
fn is_sale_of_a_stranger(sighting: &Sighting) -> bool {
    let invoice = sighting.invoice;
    sighting.direction == Received && invoice.direction.is_none() && invoice.roles.is_some()
}

/// The keys of the sellers that may be the owner's business under a name that is not set.
///
/// Such a seller never sells to the owner. It also buys, or it sells to several buyers none of whom
/// buys from anyone else.
fn possible_owners(sightings: &[Sighting], identity: &Identity, owner: &Owner) -> BTreeSet<String> {
    let mut buyers_of = BTreeMap::<&str, BTreeSet<String>>::new();
    let mut sellers_to = BTreeMap::<String, BTreeSet<&str>>::new();
    let mut suppliers = HashSet::new();
    for sighting in sightings.iter().filter(|it| is_sale_of_a_stranger(it) && it.name.is_some()) {
        let buyer = sighting.invoice.roles.as_ref().and_then(|roles| roles.buyer.name.as_deref());
        if identity.has_name(buyer) {
            suppliers.insert(&*sighting.name_key);
        } else if let Some(buyer) =
            buyer.map(party_key).filter(|it| !are_alike(it, &sighting.name_key))
        {
            sellers_to.entry(buyer.clone()).or_default().insert(&sighting.name_key);
            // A stranger's mail must not take a supplier's invoices out of the totals.
            if !sighting.file.is_fetched {
                buyers_of.entry(&sighting.name_key).or_default().insert(buyer);
            }
        }
    }
    let is_possible = |(seller, buyers): &(&&str, &BTreeSet<String>)| {
        let has_several =
            buyers.first().is_some_and(|first| buyers.iter().any(|it| !are_alike(first, it)));
        let are_customers = has_several && buyers.iter().all(|buyer| sellers_to[buyer].len() == 1);
        let is_cut_short = identity.names.iter().any(|own| are_alike(own, seller));
        !suppliers.contains(**seller)
            && !owner.answers.contains_key(&format!("{BUSINESS}{seller}"))
            && (sellers_to.contains_key(**seller) || are_customers || is_cut_short)
    };
    buyers_of.iter().filter(is_possible).map(|(seller, _)| seller.to_string()).collect()
}

fn ask_about_business(sighting: &mut Sighting, doubts: &mut Doubts) {
    let name = sighting.name.take().unwrap_or_default();
    sighting.is_direction_assumed = true;
    let wording = Wording {
        id: format!("{BUSINESS}{}", sighting.name_key),
        text: format!(
            "Is {name} your business? If it is, the invoices that it wrote are your sales."
        ),
        yes: "That is my business",
        no: "It is a supplier",
    };
    doubts.hold(sighting, format!("it is a sale if {name} is your business"), wording);
}

/// Settles a direction that the paper does not show. Returns false if the owner must be asked.
fn settle(
    sighting: &mut Sighting,
    known: &HashMap<String, HashSet<Direction>>,
    identity: &Identity,
    owner: &Owner,
    doubts: &mut Doubts,
) -> bool {
    let id = match sighting.name {
        Some(_) => format!("customer:{}", sighting.name_key),
        None => format!("sale:{}", sighting.key()),
    };
    let answered = owner.answers.get(&id).map(|is_yes| if *is_yes { Issued } else { Received });
    let sender = sighting.file.reading.envelope.as_ref().and_then(|it| it.name.as_deref());
    let by_sender = match sender {
        Some(name)
            if sighting.name.is_some() && are_alike(&party_key(name), &sighting.name_key) =>
        {
            Some(Received)
        }
        name if identity.has_name(name) && sighting.direction == Issued => Some(Issued),
        _ => None,
    };
    let elsewhere = known.get(&sighting.name_key);
    let as_elsewhere =
        elsewhere.is_some_and(|it| it.len() == 1 && it.contains(&sighting.direction));
    if let Some(direction) = answered.or(by_sender).or(as_elsewhere.then_some(sighting.direction)) {
        sighting.direction = direction;
        sighting.is_direction_assumed = false;
        return true;
    }
    if sighting.direction == Received && elsewhere.is_none() {
        return true;
    }
    let text = match sighting.name {
        Some(name) => format!(
            "Is {name} your customer or your supplier? A paper does not show which of you sells."
        ),
        None => {
            format!("Is {} one that you wrote, or one that you received?", sighting.description())
        }
    };
    let wording = Wording { id, text, yes: "I sold", no: "I bought" };
    doubts.hold(sighting, "it does not show whether you bought or sold".into(), wording);
    false
}
