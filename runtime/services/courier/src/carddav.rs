//! Reads every card of a CardDAV account (RFC 6352). It never searches, because the server must
//! learn nothing that a model chose.
//!
//! It lists each address book and then fetches the cards by their links. Servers disagree on what a
//! query without a filter means.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{BufWriter, Seek, Write};

use ngari_audit::Hash;
use ngari_channel::Descriptor;
use ngari_courier_api::accounts::{AddressBooks, ContactsAccount, Secret};
use ngari_error::{Fault, OrFault};
use ngari_http_client::said;
use ngari_rendering::counted;
use roxmltree::Document;
use tokio::task::spawn_blocking;
use url::Url;

use crate::Courier;
use crate::accounts::in_memory;
use crate::dav::{Client, Failure, MAX_STEPS, is_at};
use crate::multistatus::{self, Resource, children};
use crate::refusals::Use;

const FIND_BOOKS: &str = r#"<propfind xmlns="DAV:" xmlns:c="urn:ietf:params:xml:ns:carddav"><prop>
<resourcetype/><current-user-principal/><c:addressbook-home-set/></prop></propfind>"#;
const LIST_CARDS: &str =
    r#"<propfind xmlns="DAV:"><prop><resourcetype/><getetag/></prop></propfind>"#;
/// The ends of the paths of books that Nextcloud and SOGo fill by themselves. The owner has not
/// vouched for anyone in them.
const AUTOMATIC_BOOKS: [&str; 3] =
    ["z-app-generated--contactsinteraction--recent", "z-server-generated--system", "/collected"];
const MAX_CARDS: usize = 20_000;
/// A card may hold a photo, so only this many are asked for at once.
const CARDS_AT_ONCE: usize = 50;
/// A longer property is a photo or the like, and is left out.
const LONGEST_PROPERTY: usize = 2000;

/// The `ETag` of each card in one address book, by its link.
type Listing = BTreeMap<String, Option<String>>;

fn unexpected(cause: &str) -> Failure {
    Failure::Unexpected(cause.into())
}

/// Calls `read` with the resources of an answer.
fn with_resources<T>(
    text: &str,
    read: impl FnOnce(&[Resource]) -> Result<T, Failure>,
) -> Result<T, Failure> {
    let no_carddav = || unexpected("it does not speak CardDAV");
    let answer = Document::parse(text.trim_start()).map_err(|_| no_carddav())?;
    read(&multistatus::resources(&answer).ok_or_else(no_carddav)?)
}

fn has_type(resource: Resource, kind: &str) -> bool {
    resource.property("resourcetype").is_some_and(|types| children(types, kind).count() > 0)
}

/// Finds the address books, by way of the user's principal and its home.
fn books_from(client: &Client, start: Url) -> Result<Vec<Url>, Failure> {
    let (mut next, mut is_home) = (Some(start), false);
    for _ in 0..MAX_STEPS {
        let Some(url) = next.take() else { break };
        let (url, text) = &client.explore(url, FIND_BOOKS, is_home)?;
        let mut books: Vec<Url> = with_resources(text, |resources| {
            let books = resources.iter().filter(|it| has_type(**it, "addressbook"));
            let links: Vec<&str> = books.filter_map(|book| book.links().next()).collect();
            if links.is_empty() {
                let link = |name| resources.iter().find_map(|it| it.links_in(name).next());
                is_home = link("addressbook-home-set").is_some();
                let way = link("addressbook-home-set").or_else(|| link("current-user-principal"));
                next = way.map(|way| client.follow(url, way)).transpose()?;
            }
            links.into_iter().map(|link| client.follow(url, link)).collect()
        })?;
        if !books.is_empty() {
            books.retain(|book| {
                !AUTOMATIC_BOOKS.iter().any(|end| book.path().trim_end_matches('/').ends_with(end))
            });
            books.sort();
            return Ok(books);
        }
    }
    Err(unexpected("it has no address book"))
}

fn list(client: &Client, book: &Url) -> Result<Listing, Failure> {
    let (url, text) = &client.ask("PROPFIND", book.clone(), LIST_CARDS)?;
    with_resources(text, |resources| {
        // A part of a book must not pass for the whole: a name could then seem to mean one person.
        if let Some(status) = resources.iter().find_map(|it| it.failure().filter(|it| *it != 404)) {
            return Err(Failure::Status(status));
        }
        let is_card = |it: &&Resource| {
            !is_at(**it, url) && !has_type(**it, "collection") && it.failure().is_none()
        };
        let entry = |card: &Resource| {
            let etag = card.property("getetag").and_then(|it| it.text()).map(String::from);
            Some((card.links().next()?.to_owned(), etag))
        };
        Ok(resources.iter().filter(is_card).filter_map(entry).collect())
    })
}

fn without_long_properties(card: &str) -> String {
    let mut properties: Vec<String> = Vec::new();
    for line in card.trim().lines() {
        match properties.last_mut() {
            Some(last) if line.starts_with([' ', '\t']) => last.extend([line, "\r\n"]),
            _ => properties.push(format!("{line}\r\n")),
        }
    }
    properties.retain(|property| property.len() <= LONGEST_PROPERTY);
    properties.concat()
}

fn fetch(client: &Client, book: &Url, links: &[&String]) -> Result<Vec<String>, Failure> {
    let href = |link: &&String| {
        let text = link.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
        format!("<href>{text}</href>")
    };
    let request = format!(
        r#"<c:addressbook-multiget xmlns="DAV:" xmlns:c="urn:ietf:params:xml:ns:carddav">
<prop><getetag/><c:address-data/></prop>{}</c:addressbook-multiget>"#,
        String::from_iter(links.iter().map(href))
    );
    with_resources(&client.ask("REPORT", book.clone(), &request)?.1, |resources| {
        let cards = resources.iter().filter_map(|it| it.property("address-data")?.text());
        let cards: Vec<String> = cards.map(without_long_properties).collect();
        // A card may have been deleted since the listing.
        let deleted = resources.iter().filter(|it| it.failure() == Some(404)).count();
        match links.len().saturating_sub(cards.len() + deleted) {
            0 => Ok(cards),
            missing => {
                Err(unexpected(&format!("the server did not give {}", counted(missing, "card"))))
            }
        }
    })
}

fn read_books(
    client: &Client,
    id: Hash,
    known: Option<Hash>,
    file: File,
) -> Result<AddressBooks, Failure> {
    if !client.user.is_empty() && !client.has_credential() {
        return Err(unexpected("contacts.password is not set"));
    }
    let search = |start| books_from(client, start);
    let books = search(client.home.clone())
        .or_else(|failure| client.try_well_known("carddav", failure, search))?;
    let listings: Vec<Listing> =
        books.iter().map(|book| list(client, book)).collect::<Result<_, _>>()?;
    if listings.iter().map(Listing::len).sum::<usize>() > MAX_CARDS {
        return Err(unexpected(&format!("it has more than {MAX_CARDS} cards")));
    }
    let tags =
        listings.iter().flatten().map(|(link, etag)| Some(format!("{link} {}\n", etag.as_ref()?)));
    let version = tags.collect::<Option<String>>().map(|tags| Hash::of(format!("{id} {tags}")));
    if version.is_some() && version == known {
        return Ok(AddressBooks::Unchanged);
    }

    let no_room = |error| Failure::Unexpected(said(error));
    let (mut vcf, mut count) = (BufWriter::new(&file), 0);
    for (book, listing) in books.iter().zip(&listings) {
        for links in Vec::from_iter(listing.keys()).chunks(CARDS_AT_ONCE) {
            let cards = fetch(client, book, links)?;
            count += cards.len();
            vcf.write_all(cards.concat().as_bytes()).map_err(no_room)?;
        }
    }
    vcf.rewind().map_err(no_room)?;
    drop(vcf);
    Ok(AddressBooks::Read { version, vcf: Descriptor(file.into()), count })
}

impl Courier {
    pub(crate) async fn read_contacts(
        &self,
        known: Option<Hash>,
    ) -> Result<Option<ContactsAccount>, Fault> {
        let accounts = self.accounts()?;
        let Some(client) = self.dav_client(&accounts, Use::Contacts).await? else {
            return Ok(None);
        };
        let id = Hash::of(accounts.destination(Secret::ContactsPassword).unwrap_or_default());
        let file = in_memory()?;
        let read =
            move || read_books(&client, id, known, file).map_err(|it| client.disconnected(it));
        let cards = spawn_blocking(read).await.cannot("read the contacts")?;
        Ok(Some(ContactsAccount { id, cards }))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_photo_is_left_out_and_a_folded_name_is_kept() {
        let photo = format!("PHOTO;ENCODING=b:{}", "AAAA\n ".repeat(500));
        let card = format!("\nBEGIN:VCARD\nFN:Jo\n  Marsh\n{photo}A\nEND:VCARD");
        assert_eq!(
            without_long_properties(&card),
            "BEGIN:VCARD\r\nFN:Jo\r\n  Marsh\r\nEND:VCARD\r\n"
        );
    }
}
