//! What the inbox needs to know of a mail. Every mail's is kept in memory, so each part has a limit.

use jiff::Timestamp;
use mail_parser::{Addr, Address, HeaderValue, MimeHeaders};
use ngari_correspondence::{Kind, Message, Person};
use ngari_rendering::one_line;

use crate::MailText;

const MOST_RECIPIENTS: usize = 20;
const MOST_ATTACHMENTS: usize = 20;
/// How many words are kept of the start of its text, of its end, and of its signature.
const EXCERPT_WORDS: usize = 35;

pub(crate) fn read<'a>(
    mail: &mail_parser::Message,
    subject: &str,
    text: &str,
    attachments: impl Iterator<Item = &'a str>,
) -> Message {
    let first = |people: Option<&Address>| person(people?.first()?);
    let recipients = mail.all_to().chain(mail.all_cc()).flat_map(Address::iter).filter_map(person);
    let from = first(mail.from());
    let reply_to = first(mail.reply_to()).map(|person| person.address);
    let MailText { own, signature, .. } = MailText::of(subject, text);
    let words: Vec<&str> = own.split_whitespace().collect();
    let (start, rest) = words.split_at(words.len().min(EXCERPT_WORDS));
    let end = rest[rest.len().saturating_sub(EXCERPT_WORDS)..].iter().copied();
    let closing: Vec<&str> = end.chain(signature.split_whitespace().take(EXCERPT_WORDS)).collect();
    Message {
        id: mail.message_id().and_then(message_id),
        references: references(mail),
        kind: kind(mail, from.as_ref(), reply_to.as_deref()),
        from,
        reply_to,
        recipients: recipients.take(MOST_RECIPIENTS).collect(),
        subject: format!("{:.250}", one_line(subject)),
        sent: mail.date().and_then(|date| Timestamp::from_second(date.to_timestamp()).ok()),
        failed_check: values_of(mail, "Authentication-Results").find_map(|it| failed_check(&it)),
        accounts: Vec::new(),
        preview: format!("{:.300}", one_line(&start.join(" "))),
        closing: format!("{:.600}", one_line(&closing.join(" "))),
        attachments: attachments
            .take(MOST_ATTACHMENTS)
            .map(|it| format!("{:.80}", one_line(it)))
            .collect(),
    }
}

fn person(given: &Addr) -> Option<Person> {
    let address = format!("{:.320}", one_line(given.address()?)).to_lowercase();
    let name =
        given.name().map(|name| format!("{:.100}", one_line(name).trim_matches(['\'', ' '])));
    let name = name.filter(|name| !name.is_empty() && !name.eq_ignore_ascii_case(&address));
    Some(Person { name, address })
}

fn message_id(text: &str) -> Option<String> {
    (1..=250).contains(&text.len()).then(|| text.into())
}

/// The first mail of the thread, and then the one that this one answers.
fn references(mail: &mail_parser::Message) -> Vec<String> {
    let ids = |header: &HeaderValue| -> Vec<String> {
        header.as_text_list().into_iter().flatten().filter_map(|id| message_id(id)).collect()
    };
    let all = [ids(mail.references()), ids(mail.in_reply_to())].concat();
    let mut ends = Vec::from_iter(all.first().into_iter().chain(all.last()).cloned());
    ends.dedup();
    ends
}

/// In lower case.
fn values_of(mail: &mail_parser::Message, name: &str) -> impl Iterator<Item = String> {
    let named = mail.headers_raw().filter(move |(own, _)| own.eq_ignore_ascii_case(name));
    named.map(|(_, value)| value.trim().to_lowercase())
}

/// By RFC 3834 for automatic mail, RFC 2369 and RFC 2919 for lists, and RFC 3464 for bounces.
fn kind(mail: &mail_parser::Message, from: Option<&Person>, reply_to: Option<&str>) -> Kind {
    let (user, domain) = from.and_then(|from| from.address.split_once('@')).unwrap_or_default();
    let user = user.replace(['-', '_', '.'], "");
    let report = mail.content_type().and_then(|kind| kind.attribute("report-type"));
    if user == "mailerdaemon" || report.is_some_and(|it| it.eq_ignore_ascii_case("delivery-status"))
    {
        return Kind::Bounce;
    }
    let has = |name| values_of(mail, name).next().is_some();
    let is_bulk = has("List-Id")
        || has("List-Unsubscribe")
        || values_of(mail, "Precedence").any(|it| ["bulk", "list", "junk"].contains(&&*it));
    // People write to a list that takes posts, such as a firm's shared address.
    let takes_posts = values_of(mail, "List-Post").any(|it| it.contains("mailto:"));
    let is_by_a_program = values_of(mail, "Auto-Submitted")
        .any(|value| value.starts_with("auto-generated"))
        || ["noreply", "donotreply"].iter().any(|word| user.contains(word));
    // A web site's form is mailed by a program, with its visitor as the one to answer.
    let is_for_a_visitor = reply_to
        .and_then(|it| it.split_once('@'))
        .is_some_and(|(_, theirs)| !domain.ends_with(theirs) && !theirs.ends_with(domain));
    let is_an_automatic_reply = has("X-Autoreply")
        || has("X-Autorespond")
        || values_of(mail, "Auto-Submitted")
            .any(|it| !it.starts_with("no") && !it.starts_with("auto-generated"))
        || values_of(mail, "Precedence").any(|it| it == "auto_reply");
    let is_automatic = report.is_some()
        || is_an_automatic_reply
        || (is_bulk && !takes_posts)
        || (is_by_a_program && !is_for_a_visitor);
    if is_automatic { Kind::Automatic } else { Kind::Personal }
}

/// The failure that one `Authentication-Results` header (RFC 8601) reports. A sender can add such a
/// header too, so a pass in one never makes up for a failure in another.
fn failed_check(header: &str) -> Option<String> {
    let results = header.split(';').filter_map(|part| part.split_whitespace().next());
    let results: Vec<&str> = results.collect();
    let has = |result: &&str| results.contains(result);
    // Forwarding breaks SPF and a list breaks DKIM, so these count only if nothing has passed.
    let has_passed = ["dmarc=pass", "dkim=pass", "spf=pass"].iter().any(has);
    let lesser = ["spf=fail", "dkim=fail"].into_iter().filter(|_| !has_passed);
    ["dmarc=fail", "compauth=fail"].into_iter().chain(lesser).find(has).map(String::from)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_mail_that_a_person_wrote_is_personal_whatever_carried_it() {
        for (headers, expected) in [
            ("From: jo@pier.example\nAuto-Submitted: no", Kind::Personal),
            ("From: no-reply@site.example\nReply-To: jo@pier.example", Kind::Personal),
            (
                "From: jo@pier.example\nList-Id: <a.example>\nList-Post: <mailto:o@a.example>",
                Kind::Personal,
            ),
            ("From: no-reply@mail.site.example\nReply-To: help@site.example", Kind::Automatic),
            ("From: jo@pier.example\nAuto-Submitted: auto-replied", Kind::Automatic),
            ("From: news@shop.example\nList-Id: <shop.example>\nList-Post: NO", Kind::Automatic),
            ("From: MAILER-DAEMON@pier.example", Kind::Bounce),
        ] {
            let text = format!("{headers}\n\nHello");
            let mail = mail_parser::MessageParser::new().parse(&text).unwrap();
            assert_eq!(read(&mail, "", "", std::iter::empty()).kind, expected, "{headers}");
        }
    }

    #[test]
    fn a_check_has_failed_if_dmarc_has_or_if_nothing_has_passed() {
        for (header, failure) in [
            (
                "mx.example; spf=pass smtp.mailfrom=a.example;\r\n dmarc=fail (p=none)",
                Some("dmarc=fail"),
            ),
            ("spf=fail (sender ip is 192.0.2.1); dkim=none; dmarc=none", Some("spf=fail")),
            ("mx.example; spf=fail; dkim=pass header.d=a.example", None),
            ("mx.example; spf=softfail; dkim=none (was dmarc=fail)", None),
        ] {
            assert_eq!(failed_check(header).as_deref(), failure, "{header}");
        }
    }
}
