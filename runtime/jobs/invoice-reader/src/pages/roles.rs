//! Who sells and who buys on a paper.
//!
//! A label such as "Bill to" is the best evidence. Without one, the seller is whoever is to be paid,
//! stands in the footer, has the sender's line of a window envelope, or stands first and alone gives contact details.
//! If only the order of the names is left, the ledger is told so.

use std::sync::LazyLock;

use ngari_books::Hints;
use ngari_books::invoice::{Identifier, Party, Roles};
use ngari_books::names::{are_alike, is_legal_form, party_key};
use ngari_books::words::fold;
use ngari_documents::{Cell, Line};
use regex::Regex;

use super::Paper;
use super::domestic_accounts::domestic_accounts_in;
use super::identifiers::identifiers_in;
use super::small_print::companies_in;
use super::text::{Words, money_in, text_of};
use crate::date::WrittenDate;
use crate::gross::money_among;
use crate::kinds::Kind;
use crate::labels::Label;

/// How far down a page the addresses may stand, and how many lines one may have.
const ADDRESS_LINES: usize = 30;
const BLOCK_LINES: usize = 6;
const NAME_WORDS: usize = 9;

/// Labels of a party besides those that also head a table's column.
const SELLER_LABELS: &str = "von absender verkaufer aussteller de emetteur vendeur prestataire emisor vendedor mittente soldby invoicefrom provider biller";
const BUYER_LABELS: &str = "an empfanger rechnungan rechnungsadresse rechnungsanschrift kaufer auftraggeber a facturea facturera adresseea \
    adressedefacturation destinataire acheteur para facturara destinatario datosdelcliente spettle aan invoicedto issuedto billingaddress \
    invoiceaddress invoicefor preparedfor creditto recipient invoicerecipient purchaser factuuradres";
const OTHER_ADDRESSES: &str = "shipto deliverto deliveryaddress shippingaddress lieferadresse lieferanschrift adressedelivraison afleveradres";
/// A text with one of these is a greeting, a heading or a sentence.
const NO_NAMES: &str = "dear | hi | hello | hallo | sehr | guten | bonjour | madame | monsieur | hola | estimad* | thank* | danke | dank | merci \
    | gracias | regards | sincerely | gruss* | grußen | cordialement | saludos | please | bitte | page | seite | welcome | attn | attention \
    | invoice | receipt | rechnung | facture | factura | fattura | factuur | copy | original | duplicate | paid | overdue | powered \
    | tel | phone | telephone | fax | www | registered | terms | details | your";
pub(super) const BANKS: &str =
    "bank* | sparkasse* | volksbank | raiffeisen* | banque | banco | banca | caixa* | bic | swift";
const CONTACTS: &str = "tel | telephone | telefon* | phone | fax | www | mobile";
/// The line gives the buyer's id or account.
const BUYERS_OWN: &str = "your | customer* | client* | buyer | ihre* | kunde* | votre | debit* | lastschrift | abgebucht | prelev* | domicilia*";

const DIRECT_DEBITS: &str =
    "direct debit | debited | lastschrift* | abgebucht | prelev* | domicilia*";

static PAYEE: LazyLock<Regex> = LazyLock::new(|| {
    let leads = "please pay|payable to|pay to|payment to|remit to|account name|account holder|beneficiary|kontoinhaber|zahlungsempfänger\
        |titulaire(?: du compte)?|bénéficiaire|à l.ordre de|titular|beneficiario|a favor de|intestato a|t\\.n\\.v\\.";
    Regex::new(&format!("(?i)(?:^|[^\\w])(?:{leads}) ?:? ?")).expect("a fixed pattern")
});

/// A name, with the lines of its address.
#[derive(Clone)]
struct Block<'a> {
    name: &'a str,
    key: String,
    cells: Vec<&'a Cell>,
    /// It has a legal form or an address, or is the owner's. Any other may be a slogan or a heading.
    is_sure: bool,
    /// The address is on the name's own line.
    is_one_line: bool,
    label: Option<Role>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    Seller,
    Buyer,
    Neither,
}

impl Block<'_> {
    fn is(&self, other: &Self) -> bool {
        are_alike(&self.key, &other.key)
    }

    /// A tax id is none, since many countries want the buyer's on an invoice too.
    fn has_contact_details(&self) -> bool {
        self.cells.iter().any(|cell| Words::of(&cell.text).has(CONTACTS) || cell.text.contains('@'))
    }
}

fn role_of(label: &str) -> Option<Role> {
    let word = fold(label);
    let is_in = |list: &str| list.split_whitespace().any(|it| it == word);
    match Label::of(label) {
        Some(Label::Supplier) => Some(Role::Seller),
        Some(Label::Customer) => Some(Role::Buyer),
        _ if is_in(SELLER_LABELS) => Some(Role::Seller),
        _ if is_in(BUYER_LABELS) => Some(Role::Buyer),
        _ => is_in(OTHER_ADDRESSES).then_some(Role::Neither),
    }
}

fn has_digit(text: &str) -> bool {
    text.contains(|c: char| c.is_ascii_digit())
}

/// In "Denver, CO 80202", the state looks like a legal form.
fn is_a_state(text: &str) -> bool {
    let mut words = text.split(' ');
    words.next().is_some_and(|it| it.len() == 2)
        && words
            .next()
            .is_some_and(|it| it.len() >= 5 && it.starts_with(|c: char| c.is_ascii_digit()))
}

fn has_legal_form(name: &str) -> bool {
    let mut rests = name.match_indices([' ', ',']).map(|(at, _)| &name[at + 1..]);
    rests.any(|rest| {
        let word = rest.split([' ', ',']).next().unwrap_or_default();
        word != "kg" && is_legal_form(word) && !is_a_state(rest)
    })
}

/// Parts a text after the name with which it starts, as in "Mill Ltd, 12 Mill Lane".
fn split_name(text: &str) -> (&str, &str) {
    let separators = [", ", " · ", " • ", " | ", " - ", " – ", " / ", ". "];
    let mut ends: Vec<_> = separators.iter().flat_map(|it| text.match_indices(it)).collect();
    ends.sort_unstable();
    let ends_name = |(at, separator): &(usize, &str)| {
        let next = text[at + separator.len()..].split([' ', ',']).next().unwrap_or_default();
        let last = text[..*at].rsplit(' ').next().unwrap_or_default();
        // "Smith, Inc." goes on, and so does "J. Smith".
        (!is_legal_form(next) || is_a_state(&text[at + separator.len()..]))
            && (*separator != ". " || is_legal_form(last))
    };
    ends.into_iter().find(ends_name).map_or((text, ""), |(at, separator)| {
        text.split_at(at + usize::from(separator == ". " && text[..at].contains('.')))
    })
}

fn is_name(text: &str) -> bool {
    let is_company = has_legal_form(text);
    text.chars().filter(|c| c.is_alphabetic()).count() > 1
        && text.starts_with(char::is_alphanumeric)
        && text.split(' ').count() <= NAME_WORDS
        && !text.contains([':', '@', '%'])
        && (is_company || !(has_digit(text) || text.ends_with([',', '.', '!', '?'])))
        && Label::of(text).is_none()
        && role_of(text).is_none()
        && Kind::of_title(text).is_none()
        && (!Words::of(text).has(NO_NAMES)
            || (is_company
                && text.split(' ').count() <= 4
                && !Words::of(text).has("dear | powered | please")))
}

/// A street with its number, or a town with its postcode.
fn is_address(text: &str) -> bool {
    let first_word = text.split(' ').next().unwrap_or_default();
    has_digit(text)
        && text.chars().filter(|c| c.is_alphabetic()).count() > 3
        && !text.contains(':')
        && !(text.ends_with('.') && text.split(' ').count() > 6)
        && Label::of(first_word).is_none()
        && WrittenDate::parse(text).is_none()
        && !text.split(' ').any(|word| word.len() == 10 && WrittenDate::parse(word).is_some())
}

fn under<'a>(cell: &Cell, line: &'a Line) -> Option<&'a Cell> {
    line.cells.iter().find(|other| other.left < cell.right && cell.left < other.right)
}

struct Finder<'a> {
    lines: Vec<&'a Line>,
    owner: Option<String>,
}

impl<'a> Finder<'a> {
    /// The cells under `cell`, passing over lines that only another column has.
    fn column(
        &self,
        at: usize,
        cell: &'a Cell,
        end: usize,
    ) -> impl Iterator<Item = (usize, &'a Cell)> {
        (at + 1..end.min(at + 2 * BLOCK_LINES))
            .filter_map(move |below| Some((below, under(cell, self.lines[below])?)))
    }

    /// The block whose name `text` starts with. `text` is the whole of `cell`, or its end.
    fn block(&self, at: usize, cell: &'a Cell, text: &'a str, end: usize) -> Option<Block<'a>> {
        let (name, rest) = split_name(text.trim());
        let key = party_key(name);
        let is_owner = self.owner.as_ref() == Some(&key);
        if !is_owner && !is_name(name) {
            return None;
        }
        // "Springfield, IL 62701" is a town.
        let is_a_town = has_digit(rest) && !rest.contains(char::is_lowercase) && rest.len() <= 16;
        if (is_a_town || (has_digit(rest) && !is_address(rest)))
            && !is_owner
            && !has_legal_form(name)
        {
            return None;
        }
        let mut cells = vec![cell];
        let mut has_address = is_address(rest);
        let mut column =
            self.column(at, cell, end).map(|(_, cell)| cell).take(BLOCK_LINES).peekable();
        while let Some(next) = column.next() {
            let (start, _) = split_name(&next.text);
            let is_company =
                has_legal_form(start) || self.owner.as_ref() == Some(&party_key(start));
            let starts_an_address = has_address
                && is_name(start)
                && !has_digit(&next.text)
                && column.peek().is_some_and(|it| is_address(&it.text));
            let label = next.text.split(':').next().unwrap_or_default();
            let is_field = Label::of(label).is_some_and(|it| it != Label::Unrelated)
                && identifiers_in(&next.text).is_empty();
            if is_company
                || starts_an_address
                || is_field
                || role_of(label).is_some()
                || Kind::of_title(&next.text).is_some()
            {
                break;
            }
            has_address |= is_address(&next.text)
                && cells.len() <= 3
                && money_among(&Vec::from_iter(next.text.split(' '))).is_empty();
            cells.push(next);
        }
        let is_sure = is_owner || has_legal_form(name) || has_address;
        Some(Block { name, key, cells, is_sure, is_one_line: is_address(rest), label: None })
    }

    /// The block that a label at this cell introduces.
    fn labelled(&self, at: usize, index: usize, end: usize) -> Option<Block<'a>> {
        let cells = &self.lines[at].cells;
        let cell = &cells[index];
        let (label, value) = cell.text.split_once(':').unwrap_or((&cell.text, ""));
        // OCR makes a letter of a speck, and "a" is French for "to".
        let role = role_of(label).filter(|_| cell.text.len() > 1)?;
        let below = || {
            self.column(at, cell, end)
                .next()
                .and_then(|(at, cell)| self.block(at, cell, &cell.text, end))
        };
        let beside = || cells.get(index + 1).and_then(|cell| self.block(at, cell, &cell.text, end));
        let block = if value.trim().is_empty() {
            beside()
                .filter(|it| self.owner.as_ref() == Some(&it.key))
                .or_else(below)
                .or_else(beside)
        } else {
            self.block(at, cell, value, end)
        };
        let block = block?;
        let block = self.employer_of(&block, at, end).unwrap_or(block);
        Some(Block { label: Some(role), is_sure: true, ..block })
    }

    /// An address may start with a person, and give the company on the next line.
    fn employer_of(&self, person: &Block<'a>, from: usize, end: usize) -> Option<Block<'a>> {
        let ([cell], false) = (&person.cells[..], person.is_sure) else { return None };
        let holds_it = |at: &usize| self.lines[*at].cells.iter().any(|it| std::ptr::eq(it, *cell));
        let at = (from..end).find(holds_it)? + 1;
        let next = under(cell, self.lines.get(at).filter(|_| at < end)?)?;
        let mut company = self.block(at, next, &next.text, end)?;
        company.cells.insert(0, cell);
        (has_legal_form(company.name) || self.owner.as_ref() == Some(&company.key))
            .then_some(company)
    }

    /// The blocks on the lines `start..end`, in the order in which they are read.
    fn blocks(&self, start: usize, end: usize) -> Vec<Block<'a>> {
        let mut blocks: Vec<Block> = Vec::new();
        for at in (start..end).filter(|at| {
            money_in(self.lines[*at]).is_empty()
                || self.lines[*at]
                    .cells
                    .iter()
                    .any(|it| it.text.ends_with(':') || has_legal_form(&it.text))
        }) {
            for (index, cell) in self.lines[at].cells.iter().enumerate() {
                let is_taken =
                    blocks.iter().flat_map(|it| &it.cells).any(|taken| std::ptr::eq(*taken, cell));
                let is_a_value = index > 0 && {
                    let left = &self.lines[at].cells[index - 1].text;
                    left.ends_with(':') && role_of(left).is_none()
                };
                // A label that is not known, with its number beside it.
                let is_a_label = self.lines[at]
                    .cells
                    .get(index + 1)
                    .is_some_and(|it| it.text.bytes().all(|b| b.is_ascii_digit()))
                    && !has_legal_form(&cell.text);
                if !is_taken && !is_a_value && !is_a_label {
                    blocks.extend(
                        self.labelled(at, index, end)
                            .or_else(|| self.block(at, cell, &cell.text, end)),
                    );
                }
            }
        }
        blocks
    }

    /// The one of `head` to whom a footer that has no name belongs: its mail address holds that name,
    /// or its tax id is not the one that the only other address has.
    fn by_footer(&self, start: usize, head: &[Block<'a>]) -> Option<Block<'a>> {
        let cells = self.lines.iter().skip(start).flat_map(|line| &line.cells);
        let cells = cells.filter(|cell| !Words::of(&cell.text).has(BUYERS_OWN));
        let in_footer: Vec<Identifier> =
            cells.flat_map(|cell| identifiers_in(&cell.text)).collect();
        let named: Vec<&Block> = head.iter().filter(|it| it.is_sure).collect();
        let has_domain = |block: &&&Block| {
            in_footer.iter().any(|it| match it {
                Identifier::MailDomain(domain) => {
                    let name = domain
                        .rsplit('.')
                        .skip(1)
                        .find(|label| label.len() > 3)
                        .unwrap_or_default();
                    are_alike(&party_key(&name.replace('-', " ")), &block.key)
                }
                _ => false,
            })
        };
        let is_tax_id = |it: &Identifier| matches!(it, Identifier::TaxId(_));
        let has_another_id = |block: &Block| {
            let own: Vec<_> = block
                .cells
                .iter()
                .flat_map(|cell| identifiers_in(&cell.text))
                .filter(is_tax_id)
                .collect();
            !own.is_empty()
                && in_footer.iter().any(is_tax_id)
                && !own.iter().any(|it| in_footer.contains(it))
        };
        let by_elimination = match named[..] {
            [first, second] if has_another_id(second) && !has_another_id(first) => Some(first),
            _ => None,
        };
        named.iter().find(has_domain).copied().or(by_elimination).cloned()
    }

    /// Whoever the paper says is to be paid.
    fn payee(&self) -> Option<Block<'a>> {
        let cells = self
            .lines
            .iter()
            .enumerate()
            .flat_map(|(at, line)| (0..line.cells.len()).map(move |index| (at, index)));
        cells.into_iter().find_map(|(at, index)| {
            let cell = &self.lines[at].cells[index];
            let rest = &cell.text[PAYEE.find(&cell.text)?.end()..];
            // Under a direct debit, the account that is named is the buyer's.
            let mut above = self.lines[at.saturating_sub(2)..=at].iter();
            if above.any(|line| Words::of(&text_of(line)).has(DIRECT_DEBITS)) {
                return None;
            }
            let rest =
                if rest.is_empty() { &self.lines[at].cells.get(index + 1)?.text } else { rest };
            let rest = rest.strip_suffix('.').filter(|it| !has_legal_form(it)).unwrap_or(rest);
            self.block(at, cell, rest, at + 1).filter(|it| it.name.starts_with(char::is_uppercase))
        })
    }
}

impl Paper<'_> {
    /// Whether it names the owner or labels its buyer, as a till's slip does not.
    pub(super) fn is_addressed(&self, roles: &Roles, hints: &Hints) -> bool {
        let owner = hints.business.as_deref().map(party_key);
        let mut names = [&roles.seller, &roles.buyer].into_iter().flat_map(|it| &it.name);
        let mut head = self.all_lines().take(ADDRESS_LINES).flat_map(|line| &line.cells);
        let labels_buyer =
            |cell: &Cell| cell.text.split(':').next().and_then(role_of) == Some(Role::Buyer);
        names.any(|name| Some(party_key(name)) == owner)
            || (roles.buyer.name.is_some() && head.any(|it| it.text.len() > 2 && labels_buyer(it)))
    }

    /// Also returns the buyer's address, with each cell on a line of its own.
    pub(super) fn roles(&self, hints: &Hints, is_receipt: bool) -> (Roles, String) {
        let finder = Finder {
            lines: self.all_lines().collect(),
            owner: hints.business.as_deref().map(party_key),
        };
        let lines = &finder.lines;
        let has_money = |line: &&Line| !money_in(line).is_empty();
        let first_sum = self.sums_start().min(
            lines
                .iter()
                .position(|it| {
                    money_in(it).len() > 1
                        || (it.cells.len() > 2
                            && it
                                .cells
                                .last()
                                .is_some_and(|cell| !money_among(&[&cell.text]).is_empty()))
                })
                .unwrap_or(usize::MAX),
        );
        let head_end =
            ADDRESS_LINES.min(self.items_start()).min(first_sum).min(self.pages[0].lines.len());
        let mut head = finder.blocks(0, head_end);
        head.retain(|it| it.label != Some(Role::Neither));
        let is_a_field =
            |at: &usize| self.fields.iter().any(|it| it.line == *at && it.amount().is_some());
        let last_sum = (head_end..lines.len())
            .rfind(|at| {
                has_money(&lines[*at]) && (is_a_field(at) || is_a_field(&at.saturating_sub(1)))
            })
            .map_or(head_end, |at| at + 1);
        let foot =
            finder.blocks(last_sum.max(lines.len().saturating_sub(ADDRESS_LINES)), lines.len());

        let (seller, buyer, is_by_position) = choose(
            &head,
            &foot,
            finder.payee().or_else(|| finder.by_footer(last_sum, &head)),
            finder.owner.as_deref(),
        );
        // A first line with no address may be a heading. A company in the small print is surer.
        let small_print = seller.as_ref().is_none_or(|it| !it.is_sure).then(|| {
            let is_buyer =
                |name: &&str| buyer.as_ref().is_some_and(|it| are_alike(&it.key, &party_key(name)));
            companies_in(&lines[last_sum.min(lines.len())..]).find(|name| !is_buyer(name))
        });
        let mut roles = Roles {
            seller: Party::named(small_print.flatten().or(seller.as_ref().map(|it| it.name))),
            buyer: Party::named(
                buyer.as_ref().filter(|it| !is_receipt || it.label.is_some()).map(|it| it.name),
            ),
            is_by_position: is_by_position && !is_receipt,
            domestic_accounts: Vec::new(),
        };
        for line in lines {
            let holds = |block: &Option<Block>, cell: &Cell| {
                block.iter().flat_map(|it| &it.cells).any(|it| std::ptr::eq(*it, cell))
            };
            for (index, cell) in line.cells.iter().enumerate() {
                let label = line.cells[..index]
                    .last()
                    .filter(|it| !has_digit(&it.text))
                    .map_or("", |it| &it.text);
                let text = format!("{label} {}", cell.text);
                let party = match () {
                    _ if holds(&buyer, cell) || Words::of(&text).has(BUYERS_OWN) => {
                        &mut roles.buyer
                    }
                    // It says nothing of who sells, if that block may as well be the buyer's.
                    _ if roles.is_by_position && buyer.is_some() && holds(&seller, cell) => {
                        continue;
                    }
                    _ => &mut roles.seller,
                };
                party.identifiers.extend(identifiers_in(&text));
            }
        }
        for identifiers in [&mut roles.seller.identifiers, &mut roles.buyer.identifiers] {
            identifiers.sort();
            identifiers.dedup();
            identifiers.truncate(8);
        }
        let cells = lines.iter().flat_map(|line| &line.cells);
        let text = String::from_iter(cells.flat_map(|cell| [&*cell.text, "\n"]));
        roles.domestic_accounts = domestic_accounts_in(&text).into_iter().take(8).collect();
        let address = buyer.iter().flat_map(|it| &it.cells).flat_map(|cell| [&*cell.text, "\n"]);
        (roles, address.collect())
    }
}

/// Returns the seller, the buyer, and whether only their order tells them apart.
fn choose<'a>(
    head: &[Block<'a>],
    foot: &[Block<'a>],
    payee: Option<Block<'a>>,
    owner: Option<&str>,
) -> (Option<Block<'a>>, Option<Block<'a>>, bool) {
    let labelled = |role| head.iter().chain(foot).find(|it| it.label == Some(role));
    let buyer = labelled(Role::Buyer);
    let is_not_the_buyer = |it: &&Block| buyer.is_none_or(|buyer| !buyer.is(it));
    let mut named: Vec<&Block> = Vec::new();
    for block in head.iter().filter(|it| it.is_sure && it.label.is_none()).filter(is_not_the_buyer)
    {
        if !named.iter().any(|it| it.is(block)) {
            named.push(block);
        }
    }
    let is_a_business = |it: &&Block| {
        let is_known = has_legal_form(it.name)
            || owner == Some(&it.key)
            || head.iter().any(|other| other.is(it));
        (is_known || it.is_one_line) && !Words::of(it.name).has(BANKS)
    };
    // A bank or a parent company may stand there too, so with both parties above it must be one of them.
    let is_a_party = |it: &&Block| {
        named.iter().any(|other| other.is(it)) || named.len() + usize::from(buyer.is_some()) < 2
    };
    let footer = foot
        .iter()
        .filter(is_a_business)
        .filter(is_not_the_buyer)
        .filter(is_a_party)
        .min_by_key(|it| !named.iter().any(|other| other.is(it)));
    let payee = payee.iter().filter(is_not_the_buyer).find(is_a_party);
    // A buyer's address may give contact details too, so they only confirm the order of the names.
    let with_details: Vec<_> =
        named.iter().copied().filter(|it| it.has_contact_details()).collect();
    let by_details = with_details.first().copied().filter(|it| {
        with_details.len() == 1 && named[0].is(it) && (named.len() > 1 || owner != Some(&it.key))
    });
    let below = payee.or(footer);
    // A lone name with contact details is a letterhead, unless it is the owner's or the owner's stands below.
    let below =
        below.filter(|it| owner == Some(&it.key) || named.len() != 1 || by_details.is_none());
    let by_sender_line = named
        .first()
        .copied()
        .filter(|it| it.is_one_line && named.get(1).is_some_and(|next| !next.is_one_line));
    let unsure = head.iter().filter(|it| it.label.is_none()).find(is_not_the_buyer);
    let by_elimination = buyer.and(named.first().copied().or(below).or(unsure));

    let shown =
        labelled(Role::Seller).or(by_elimination).or(below).or(by_sender_line).or(by_details);
    let seller = shown.or(named.first().copied()).or(unsure);
    // The block at the top has the address, where the footer only repeats the name.
    let seller = seller.map(|seller| {
        head.iter().find(|it| it.is(seller) && it.name.len() >= seller.name.len()).unwrap_or(seller)
    });
    let others = named.iter().copied().filter(|it| seller.is_none_or(|seller| !seller.is(it)));
    let other = others.min_by_key(|it| owner != Some(&it.key));
    (seller.cloned(), buyer.or(other).cloned(), shown.is_none() && buyer.is_none())
}
