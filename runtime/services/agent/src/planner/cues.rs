//! Phrases that select a tool or fix an argument, because embedding similarity sees only a
//! request's topic.

use std::sync::LazyLock;

use regex::Regex;

use super::plan::{Plan, PlannedCall};
use crate::tools::Kind;

pub(super) const SEND: &str = "send_email";
const SAVE: &str = "memory_save";
pub(super) const RECALL: &str = "memory_search";
pub(super) const SEARCH: &str = "rag_search";

fn pattern(text: &str) -> Regex {
    Regex::new(&format!("(?ix){text}")).expect("a fixed pattern")
}

/// Matches an address or a word for sending, except the "mail" in phrases such as "search my mail".
static SENDING: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"\b(search|check|in|through)\s(my|our|the)\s(e-?)?mail
        | (?<sign>@|\b((e-?)?m(ai|ia)l|sen[dt]|forward|inbox|message|remind|notif|shoot|attach|write\sto))",
    )
});

static REMEMBERING: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"\b(rem[ea][mb]|memo|not(e|ing)|forget|mind|save|store|keep|record|jot|down|log|reference
            |fyi|know|aware|later|future|heads)",
    )
});

static ORDER_TO_REMEMBER: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"^\W*((please|also|and|oh|just|(can|could|will|would)\syou)\W+)*
        (rem\w{1,3}ber|memori[sz]e|note|(make|take|keep|add)\sa\snote|(keep|bear)\sin\smind
            |(don.?t|do\snot)\sforget\s(that|the|our|my|we)|(jot|write)\s(this\s)?down
            |(save|store)\s(this|that|a\snote)|for\s(future\sreference|the\srecord))\b",
    )
});

static RECALLING: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"\b(did\s(i|we)\s(ever\s)?((tell|give|ask)\syou|say|mention|note|save)
            |(i|we)\s((told|gave|asked)\syou|said|mentioned|noted|saved)
            |do\syou\s(still\s)?(remember|recall)|remember\s(what|when|where|who|which|how)
            |you\s(got\s|have\s)?(saved|noted|stored)|your\s(memory|memories|notes))\b",
    )
});

/// Matches questions about what was billed, where a supplier's name would make embedding similarity
/// choose the wrong tool.
static BILLED: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"\b(did\s.+\s(charge|bill|invoice)|charged|billed|invoiced)\sus\b
        | \b(anything|whatever)\s.*\bfall(s|ing)\sdue\b",
    )
});

static WANTS_IT_SENT: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"\b(need|want|like)\b.+\b(sent|(e-?)?mailed)\sto\s(me|my|\S+@)"));

static INVOICES: LazyLock<Regex> = LazyLock::new(|| pattern(r"\b(invoice|bill)"));

static FALLING_DUE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"\b(which|what|any|the)\s(invoices?|bills?)\s((that|are|is|fall|coming)\s)*(over)?due\b",
    )
});

static OF_SUPPLIERS: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"\b(supplier|vendor)s?\W+(invoices|bills)"));

/// Matches a sign that a party is named: a capitalised word within a sentence, or "from" followed
/// by something other than a period.
static NAMING: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"from\s(last|this|the\s(last|past)) | (?<sign>from\s|\w\s(?-i:\p{Lu}\p{Ll}))")
});

static PASSING_ON: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"^\W*((great|good|perfect|lovely|thanks|ok|okay|right|yes|now|and|then|please|just
            |(can|could|will|would)\syou)\W+)*
        (send|(e-?)?mail|forward|pass)\s(me\s)?(that|this|it|them|these|those)
        (\s(list|summary|answer|result))?(\s(on|over|along|across))?(\sto\s\S+(\sand\s\S+@\S+)*)?
        (\W+(please|thanks|too|for\sme))*\W*$",
    )
});

/// Matches a request to mail something that must first be looked up. Unaided, the model mails only
/// its name, or shows it and mails nothing.
static MAILING_A_RESULT: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"^\W*((please|(can|could|would)\syou)\s)*(send|(e-?)?mail|forward)\s(the|our)\s
            ([\w'’-]+\s){1,5}to\s(me|\S+@\S+)\W*(please\W*)?$
        | \b(needs|wants|find|look\sup|work\sout|calculate)\s.+(,|\sand|\sthen)\s
            (send|(e-?)?mail|forward)\s(me\s)?(it|the\s(answer|result))(\sto\s\S+)?\W*$",
    )
});

/// Matches a request that also dictates text or asks for another step, so it wants more than a
/// result mailed.
static MORE_THAN_A_RESULT: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r#"[:"“]|\b(say|that|message|note|news|reminder|thanks|apolog|greeting|wishes|remember)
        |\sand\s.+\sand\s"#,
    )
});

/// Matches a request that only regroups the same invoices, and names no new period.
static REGROUPING: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"^\W*((now|and|ok|okay|please|(can|could)\syou)\W+)*
        ((group|split|sort|break|show)\s((them|that|those|it)\s)?(down\s|up\s)?)?
        (by|per)\s(supplier|vendor|month|due\sdate)(\W+(please|instead))*\W*$",
    )
});

/// The parts of a plan that the request's wording decides, so that the grammar allows nothing else.
#[derive(Debug, Default, PartialEq)]
pub(super) struct ForcedChoices {
    /// The request is only about invoices that fall due.
    pub(super) by_due_date: bool,
    pub(super) overdue: bool,
    /// The request says "supplier invoices", and names no supplier.
    pub(super) of_all_suppliers: bool,
    /// The request only asks to mail "that". This holds the previous plan's calls, joined with `+`.
    pub(super) passed_on: Option<String>,
    /// The request only asks to mail something that a tool must find.
    pub(super) mails_a_result: bool,
    /// This is the previous plan's period, reused when the request only regroups the same invoices.
    pub(super) period: Option<String>,
}

impl ForcedChoices {
    pub(super) fn by(request: &str, plan_before: Option<&str>) -> Self {
        let only_shows = |text: &&str| {
            let plan = Plan::parse(text).unwrap_or_default();
            plan.calls.len() == text.lines().count()
                && plan.calls.iter().all(|call| call.tool.gives_content())
        };
        let shown = plan_before.filter(|_| PASSING_ON.is_match(request)).filter(only_shows);
        let due = FALLING_DUE.find(request).filter(|_| INVOICES.find_iter(request).count() == 1);
        Self {
            by_due_date: due.is_some(),
            overdue: due.is_some_and(|it| it.as_str().to_lowercase().ends_with("overdue")),
            of_all_suppliers: OF_SUPPLIERS.is_match(request) && !has_sign(&NAMING, request),
            passed_on: shown.map(|text| text.replace('\n', " + ")),
            mails_a_result: MAILING_A_RESULT.is_match(request)
                && !MORE_THAN_A_RESULT.is_match(request),
            period: plan_before.filter(|_| REGROUPING.is_match(request)).and_then(period_of),
        }
    }
}

fn period_of(plan: &str) -> Option<String> {
    let calls = Plan::parse(plan).ok()?.calls;
    let mut texts = calls.iter().flat_map(PlannedCall::texts);
    texts.find(|it| it.0 == Kind::Period).map(|it| it.1.into())
}

/// Whether the pattern's group `sign` matches. Its other branches consume the text that must not
/// count.
fn has_sign(pattern: &Regex, text: &str) -> bool {
    pattern.captures_iter(text).any(|found| found.name("sign").is_some())
}

/// Returns the tools to withhold: `send_email` unless the request mentions sending, and
/// `memory_save` unless it mentions remembering.
pub(super) fn withheld_tools(request: &str) -> Vec<&'static str> {
    let mut withheld = Vec::new();
    if !has_sign(&SENDING, request) {
        withheld.push(SEND);
    }
    if !REMEMBERING.is_match(request) {
        withheld.push(SAVE);
    }
    withheld
}

/// The tool that a request, or one clause of it, explicitly asks for.
pub(super) fn named(text: &str) -> Option<&'static str> {
    // Checked first, because the text after "remember that" may contain any other phrase.
    let to_keep = ORDER_TO_REMEMBER.find(text).map_or("", |order| text[order.end()..].trim_start());
    if to_keep.starts_with("that ") || to_keep.starts_with(':') {
        return Some(SAVE);
    }
    [
        (RECALL, &RECALLING),
        (SAVE, &ORDER_TO_REMEMBER),
        (SEND, &WANTS_IT_SENT),
        ("invoice_summary", &BILLED),
    ]
    .into_iter()
    .find_map(|(tool, cue)| cue.is_match(text).then_some(tool))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn mail_is_offered_only_to_a_request_that_speaks_of_sending() {
        for request in [
            "Tell a@example.com",
            "E-mail it",
            "emial me",
            "Email the bills that are due to me",
            "Search my mail and send it",
        ] {
            assert!(!withheld_tools(request).contains(&SEND), "{request}");
        }
        for request in ["Pay the mill", "Search my mail for cake", "Who is absent?"] {
            assert!(withheld_tools(request).contains(&SEND), "{request}");
        }
    }

    #[test]
    fn a_memory_is_offered_only_to_a_request_that_speaks_of_keeping() {
        assert_eq!(withheld_tools("Just so you know, we shut at noon"), [SEND]);
        assert_eq!(withheld_tools("Shut the shop at noon"), [SEND, SAVE]);
    }

    #[test]
    fn that_is_what_the_plan_before_showed_unless_the_request_asks_for_more() {
        let before = "list_calendar(\"today\")\nmarket_quote(\"rye\")";
        let of = |request, before| ForcedChoices::by(request, Some(before)).passed_on;
        for request in ["Great, send that to a@example.com please", "email me those"] {
            assert_eq!(of(request, before), Some(before.replace('\n', " + ")), "{request}");
            assert_eq!(of(request, r#"memory_save("a")"#), None);
            assert_eq!(of(request, r#"reply("Hello")"#), None);
        }
        for request in ["Find the rent and send it to me", "Send that to me as a CSV"] {
            assert_eq!(of(request, before), None, "{request}");
        }
        assert_eq!(of("Send me this week's bills", before), None);
    }

    #[test]
    fn a_thing_to_be_mailed_must_be_found_and_words_to_be_mailed_need_not() {
        let of = |request| ForcedChoices::by(request, None).mails_a_result;
        assert!(of("Please email the till's password to a@example.com"));
        assert!(of("The cleaner needs the alarm code, send it to a@example.com"));
        assert!(of("Work out 3 times 4 and mail me the answer."));
        for request in [
            "Email the mill that we are shut",
            "Send the good news to a@example.com",
            "Ana needs to know that we are shut, send it to a@example.com",
            "Show today and find the rent and send it to me",
        ] {
            assert!(!of(request), "{request}");
        }
    }

    #[test]
    fn another_grouping_keeps_the_period() {
        let of = |request| ForcedChoices::by(request, Some(r#"invoice_summary("May")"#)).period;
        assert_eq!(of("Now split them by supplier").as_deref(), Some("May"));
        assert_eq!(of("Split June by supplier"), None);
    }

    #[test]
    fn the_due_date_is_settled_only_if_no_other_invoices_are_asked_for() {
        let of = |request| ForcedChoices::by(request, None).by_due_date;
        assert!(of("Which bills are due this month, and what is on today?"));
        assert!(!of("Show May's invoices, and the bills that are due today"));
        assert!(!of("Show May's invoices and when they are due"));
    }

    #[test]
    fn supplier_invoices_are_those_of_all_suppliers_unless_one_is_named() {
        let of = |request| ForcedChoices::by(request, None).of_all_suppliers;
        assert!(of("Add up the supplier invoices from last week"));
        assert!(!of("supplier bills from kent timber") && !of("Supplier bills of Kent Timber"));
    }

    #[test]
    fn a_tool_is_named_by_a_wording_and_not_by_a_stray_word() {
        for (text, tool) in [
            ("Could you please remember that rent is due?", Some(SAVE)),
            ("Don’t forget the bins go out today", Some(SAVE)),
            ("Can you remember who mends the van?", Some(RECALL)),
            ("Which day did I tell you the bills are paid?", Some(RECALL)),
            ("Don't forget to total the bills", None),
            ("What did Oak Ovens charge us?", Some("invoice_summary")),
            ("What may the landlord charge us?", None),
            ("I want the totals sent to my inbox", Some(SEND)),
            ("Total the bills that were sent to me", None),
            ("Remember that we said no to the offer", Some(SAVE)),
            ("remeber the bins", Some(SAVE)),
            ("Is anything from Oak Ovens falling due?", Some("invoice_summary")),
            ("Notes on the lease", None),
            ("Can I ask you for the credit note?", None),
        ] {
            assert_eq!(named(text), tool, "{text}");
        }
    }
}
