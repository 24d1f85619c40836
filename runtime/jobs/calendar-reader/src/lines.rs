//! Rewrites the lines that calendar programs write loosely, and that the parser would misread.

/// Programs write these with an empty value when they mean to leave them out.
const OPTIONAL: [&str; 7] =
    ["RRULE", "EXRULE", "RDATE", "EXDATE", "DTEND", "DURATION", "RECURRENCE-ID"];

/// The same calendar with its lines unfolded, and without padding or placeholders.
pub(crate) fn normalised(ics: &str) -> String {
    let mut normalised = String::with_capacity(ics.len());
    let mut current = String::new();
    for line in ics.lines().filter(|line| !line.trim().is_empty()) {
        match line.strip_prefix([' ', '\t']) {
            Some(continuation) => current.push_str(continuation),
            None => {
                push_line(current.trim(), &mut normalised);
                line.clone_into(&mut current);
            }
        }
    }
    push_line(current.trim(), &mut normalised);
    normalised
}

fn push_line(line: &str, output: &mut String) {
    let name = line.split([':', ';']).next().unwrap_or_default();
    let is_named = |names: &[&str]| names.iter().any(|it| it.eq_ignore_ascii_case(name));
    // None of these values holds a colon, though a parameter may.
    match line.rsplit_once(':').filter(|_| is_named(&OPTIONAL)) {
        Some((head, value)) => {
            let value: String = value.split_whitespace().collect();
            let value = match is_named(&["RRULE", "EXRULE"]) {
                true => {
                    value.split(';').filter(|it| is_rule_part_set(it)).collect::<Vec<_>>().join(";")
                }
                false => value.split(',').filter(|it| !it.is_empty()).collect::<Vec<_>>().join(","),
            };
            if !value.is_empty() {
                output.extend([head, ":", &value, "\r\n"]);
            }
        }
        None if line.is_empty() => {}
        None => output.extend([line, "\r\n"]),
    }
}

/// Some libraries write -1 for a `COUNT` or an `INTERVAL` that is not set. The parser drops the sign.
fn is_rule_part_set(part: &str) -> bool {
    match part.split_once('=') {
        Some((name, value)) => {
            let is_counter = ["COUNT", "INTERVAL"].iter().any(|it| it.eq_ignore_ascii_case(name));
            !(value.is_empty() || (is_counter && value.starts_with('-')))
        }
        None => !part.is_empty(),
    }
}
