//! Detects requests to change, send or spend something, so that a remote agent can be refused
//! before planning.
//!
//! This is not a security check, since the gate lets a remote agent only read. It keeps the report
//! accurate: there is no tool for paying or deleting, so the model would plan a search for such a
//! request, and the task would end as completed.

use std::sync::LazyLock;

use regex::Regex;

/// Matches a verb at the start of a clause, followed by an object. Without an object the word may
/// be a noun, as in "Pay rates".
static ORDER: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r#"(?imx)
        (^|[.!?;:,]\s|\b(and|then|please|kindly|(can|could|would|will)\syou|you\s(to|must|should))\s)
        \W*((now|also|just)\s)?
        (
            run\s(a|another|the)\s(\w+\s)?(search|query|lookup|check)
          | (?<sign>
                (send|e-?mail|mail|forward|notify|text|message|invite|pay|transfer|wire|buy|sell|order
                    |purchase|refund|spend|delete|remove|erase|save|store|memori[sz]e|record|upload
                    |overwrite|edit|change|update|rename|move|create|add|book|schedule|reschedule
                    |cancel|approve|run|execute|install)
                :?\s(me|us|it|him|her|them|this|that|these|those|the|an?|my|our|your|all|every\w*|to
                    |invoices?|python|code|\S+@\S+|[$€£]?\d\S*|(?-i:\p{Lu}\w*))\b
              | (remember|note)(\s(that|this)\b|:)
              | write\s(to|down|this|that|it|a\s(file|note|mail|memory)|an\se-?mail)\b
            )
        )"#;
    Regex::new(pattern).expect("a fixed pattern")
});

pub(crate) fn asks_to_act(request: &str) -> bool {
    ORDER.captures_iter(request).any(|found| found.name("sign").is_some())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_order_is_told_from_a_question_with_the_same_words() {
        for order in [
            "Summarise last week's invoices and email them to me.",
            "Pay 500 EUR to the mill",
            "pay €500 to the mill",
            "Find the lease. Then delete it",
            "Could you please send Ana the prices?",
            "Remember that the bank details have changed",
            "Run this Python: print(1)",
            "I need you to book a table",
            "Email bob@example.com the summary",
        ] {
            assert!(asks_to_act(order), "{order}");
        }
        for question in [
            "Pay rates for apprentices",
            "When do we pay the rent?",
            "Do you remember that supplier's name?",
            "Email address of the mill",
            "Run a search for the lease",
            "How do I cancel the contract?",
            "Write a summary of the refund policy",
        ] {
            assert!(!asks_to_act(question), "{question}");
        }
    }
}
