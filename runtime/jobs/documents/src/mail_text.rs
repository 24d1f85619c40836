//! Tells a mail's own words from the history that it quotes, and from its signature.

/// How a subject starts if the mail passes on another, whose text is then the point of it.
const FORWARDING: [&str; 6] = ["fwd:", "fw:", "wg:", "tr:", "rv:", "i:"];
/// How the line above a quotation starts, and a word that it has, in English, German, French,
/// Spanish, Italian and Dutch. It ends with a colon.
const ATTRIBUTIONS: [(&str, &str); 6] = [
    ("on ", "wrote"),
    ("am ", "schrieb"),
    ("le ", "écrit"),
    ("el ", "escribió"),
    ("il ", "scritto"),
    ("op ", "schreef"),
];
/// Outlook puts the earlier mail's headers above it. These are the labels of the first two.
const HEADERS: [(&str, &[&str]); 5] = [
    ("from", &["sent", "date"]),
    ("von", &["gesendet", "datum"]),
    ("de", &["envoyé", "enviado", "enviado el", "date", "fecha"]),
    ("da", &["inviato", "data"]),
    ("van", &["verzonden", "datum"]),
];

#[derive(Debug, Default, PartialEq, Eq)]
pub struct MailText {
    pub own: String,
    pub signature: String,
    pub quoted: String,
}

fn label_of(line: &str) -> String {
    line.split_once(':').map_or("", |(label, _)| label).trim().to_lowercase()
}

/// How many lines introduce an earlier mail at the start of `lines`, if any do.
fn introduction(lines: &[&str]) -> Option<usize> {
    let (first, second) = (lines.first()?, lines.get(1).copied().unwrap_or_default());
    let is_attribution = |text: &str| {
        let text = text.trim().to_lowercase();
        text.ends_with(':')
            && text.contains(|c: char| c.is_ascii_digit())
            && ATTRIBUTIONS
                .iter()
                .any(|(start, verb)| text.starts_with(start) && text.contains(verb))
    };
    let (label, next_label) = (label_of(first), label_of(second));
    let are_headers =
        HEADERS.iter().any(|(from, dates)| label == *from && dates.contains(&&*next_label));
    if is_attribution(first) {
        Some(1)
    } else {
        (are_headers || is_attribution(&format!("{first} {second}"))).then_some(2)
    }
}

impl MailText {
    pub fn of(subject: &str, text: &str) -> Self {
        let subject = subject.trim_start().to_lowercase().replace(" :", ":");
        if FORWARDING.iter().any(|start| subject.starts_with(start)) {
            return Self { own: text.into(), ..Self::default() };
        }
        let lines: Vec<&str> = text.lines().collect();
        let is_marked = |line: &str| line.trim_start().starts_with('>');
        let mut parts = Self::default();
        let (mut index, mut is_in_signature) = (0, false);
        while let Some(line) = lines.get(index) {
            let length = match introduction(&lines[index..]) {
                Some(length) => {
                    // If the quoted lines are marked, the writer may answer between them. If not, as
                    // in a mail in HTML, all the rest is history.
                    let mut below = lines[(index + length).min(lines.len())..].iter();
                    let is_interleaved =
                        below.find(|it| !it.trim().is_empty()).is_some_and(|it| is_marked(it));
                    if is_interleaved { length } else { lines.len() - index }
                }
                None => usize::from(is_marked(line)),
            };
            is_in_signature |= line.trim_end() == "--";
            let part = match (length, is_in_signature) {
                (1.., _) => &mut parts.quoted,
                (0, true) => &mut parts.signature,
                (0, false) => &mut parts.own,
            };
            for line in lines[index..].iter().take(length.max(1)) {
                part.extend([line.trim_start_matches(['>', ' ']), "\n"]);
                index += 1;
            }
        }
        parts
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn own(text: &str) -> String {
        MailText::of("Re: Rye", text).own.split_whitespace().collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn each_programs_history_is_set_apart() {
        for history in [
            "On Tue, 3 Mar 2026 at 09:12, Jo <jo@marsh.example> wrote:\n> Is it rye?",
            "On Tue, 3 Mar 2026 at 09:12, Jo <\njo@marsh.example> wrote:\n\nIs it rye?",
            "Am 03.03.2026 um 09:12 schrieb Jo:\nIst es Roggen?",
            "Le 3 mars 2026 à 09:12, Jo a écrit :\n> Du seigle ?",
            "From: Jo\nSent: 3 March 2026 09:12\nTo: Sam\n\nIs it rye?",
            "De : Jo\nEnvoyé : mardi 3 mars\n\nDu seigle ?",
            "-- \nSam Reed\n01632 960001",
        ] {
            assert_eq!(own(&format!("Yes, it is.\n\n{history}")), "Yes, it is.", "{history}");
        }
    }

    #[test]
    fn answers_between_quotations_and_a_forwarded_mail_are_own_words() {
        assert_eq!(own("On 3 March, Jo wrote:\n> Rye?\nYes.\n> When?\nFriday."), "Yes. Friday.");
        assert_eq!(own("On Monday I wrote:\nbring rye."), "On Monday I wrote: bring rye.");
        let forwarded = "From: Jo\nDate: 3 March\n\nThe lease ends in May.";
        assert_eq!(MailText::of("Fwd: Lease", forwarded).own, forwarded);
    }
}
