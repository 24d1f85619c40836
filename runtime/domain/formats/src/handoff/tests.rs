//! Verdicts, and what transit may and may not change.

use ed25519_dalek::SigningKey;
use jiff::SignedDuration;

use super::*;

const NODE: &str = "ngari-0123456789ab";
const LONG: &str = "Check each supplier's invoice against its order - the well-known ones first - and \
    list those of Müller & Söhne that differ by more than 5 €. See \
    https://files.example/a/very/long/path/that/no/line/of/a/mail/can/hold/whole/at/any/width/at/all.pdf \
    for the \"agreed\" prices, and C:\\prices for the older ones. Then say which are overdue.";

fn key(seed: u8) -> SigningKey {
    SigningKey::from_bytes(&[seed; 32])
}

fn sealed(prompt: &str) -> Sealed {
    let draft = Draft {
        node_id: NODE.into(),
        prompt: Prompt::parse(prompt, Prompt::LIMIT).unwrap(),
        issued_at: Timestamp::new(1_800_000_000, 123_456_789).unwrap(),
        lifetime: SignedDuration::from_secs(60),
        nonce: "ab".repeat(12),
    };
    draft.seal(&key(1))
}

fn open(body: &str) -> Result<Handoff, Rejection> {
    let letter = Letter { subject: format!("{SUBJECT} a task"), bodies: vec![body.into()] };
    letter.signed_by(&[PublicKey::of(&key(2)), PublicKey::of(&key(1))])
}

fn verdict(body: &str) -> &'static str {
    open(body).map_or_else(|rejection| rejection.reason(), |_| "ok")
}

#[test]
fn any_prompt_comes_back_as_it_was_signed() {
    for prompt in [LONG, "```\n```json\n{}", "a  b\u{A0}c\u{2028}📎", "prompt", &"📎".repeat(4000)]
    {
        let sealed = sealed(prompt);
        assert!(sealed.body.is_ascii() && !sealed.subject.contains('\n'));
        assert_eq!(open(&sealed.body).unwrap().prompt.as_str(), prompt);
        assert_eq!(sealed.link.is_some(), prompt.chars().count() <= 1500);
    }
}

#[test]
fn lines_that_are_cut_at_any_column_are_joined() {
    for width in 20..100 {
        let cut = |line: &str| {
            Vec::from_iter(line.as_bytes().chunks(width).map(String::from_utf8_lossy)).join("\n")
        };
        let body = Vec::from_iter(sealed(LONG).body.lines().map(cut)).join("\n");
        assert_eq!(verdict(&body), "ok", "{width}");
    }
}

#[test]
fn no_break_spaces_are_undone_but_for_those_that_were_signed() {
    let body = sealed("Pay 5\u{A0}EUR to the mill").body.replace("\\u00a0", "\u{A0}");
    assert_eq!(verdict(&body), "ok");
    assert_eq!(verdict(&body.replace(' ', "\u{A0}")), "ok");
}

#[test]
fn a_changed_or_unclear_envelope_is_rejected() {
    let body = sealed("Pay 10 000").body;
    for (from, to, reason) in [
        ("10 000", "10\n000", "ok"),
        ("10 000", "10000", "bad_signature"),
        ("10 000", "90\n000", "bad_signature"),
        ("\"signature\": \"", "\"signature\": \"!", "bad_signature"),
        ("\"version\": 1", "\"version\": 2", "malformed"),
        ("\"version\": 1", "\"version\": 1, \"prompt\": \"Pay\"", "malformed"),
        ("\"nonce\"", "\"once\"", "malformed"),
        ("ed25519", "none", "malformed"),
        ("## NGARi", "> ## NGARi", "malformed"),
        ("}\n```", "}", "malformed"),
        ("\"\n}", "\n}", "malformed"),
        ("\n}", "\n}\"", "malformed"),
    ] {
        assert_eq!(verdict(&body.replace(from, to)), reason, "{to}");
    }
    assert_eq!(verdict(&body.repeat(2)), "malformed");
}

#[test]
fn an_envelope_has_at_most_128_kib() {
    let body = sealed("Pay the mill").body;
    let spare = (128 << 10) - super::fenced(&body).unwrap().len();
    let padded = |by| verdict(&body.replace("\n}", &format!("\n{}}}", " ".repeat(by))));
    assert_eq!([spare, spare + 1].map(padded), ["ok", "malformed"]);
}

#[test]
fn it_holds_for_its_node_until_it_expires() {
    let handoff = open(&sealed("Hello").body).unwrap();
    let at = |seconds: i64| Timestamp::from_second(1_800_000_000 + seconds).unwrap();
    assert_eq!(handoff.holds(Some(NODE), at(60)), Ok(()));
    assert_eq!(handoff.holds(None, at(61)), Err(Rejection::Expired));
    assert_eq!(handoff.holds(Some("ngari-ba9876543210"), at(0)), Err(Rejection::NodeMismatch));
}
