//! Tells whether one mail domain is made to be taken for another.

use ngari_books::invoice::Identifier;

use crate::words::Name;

pub(crate) fn domain_of(address: &str) -> &str {
    address.rsplit_once('@').map_or("", |(_, domain)| domain)
}

/// The domain of an address, unless anyone can have an address there.
pub(crate) fn own_domain_of(address: &str) -> Option<String> {
    match Identifier::mail_domain(address)? {
        Identifier::MailDomain(domain) => Some(domain),
        Identifier::TaxId(_) | Identifier::Account(_) => None,
    }
}

/// Whether one holder has registered both, as with `mill.example` and `news.mill.example`.
pub(crate) fn have_one_holder(one: &str, other: &str) -> bool {
    registered(one) == registered(other)
}

/// The part that its holder has registered: two labels, or three before an ending such as `co.uk`.
fn registered(domain: &str) -> &str {
    const SECOND_LEVELS: [&str; 10] =
        ["co", "com", "org", "net", "ac", "gov", "ltd", "me", "or", "ne"];
    let labels: Vec<&str> = domain.rsplit('.').take(3).collect();
    let count = match labels[..] {
        [country, second, _] if country.len() == 2 && SECOND_LEVELS.contains(&second) => 3,
        _ => labels.len().min(2),
    };
    let length = labels[..count].iter().map(|label| label.len() + 1).sum::<usize>() - 1;
    &domain[domain.len() - length..]
}

/// The label that its holder chose. Of a name in Punycode it is the ASCII letters, which are all but
/// those that were swapped for another script's.
fn chosen_label(domain: &str) -> &str {
    let label = registered(domain).split('.').next().unwrap_or_default();
    let punycode = label.strip_prefix("xn--").and_then(|rest| rest.rsplit_once('-'));
    punycode.map_or(label, |(ascii, _)| ascii)
}

/// Whether a domain is called after someone, as `fenwickflour.example` is after Fenwick Flour Ltd. If
/// not, it may be a provider's or an invoicing service's, which many others share.
pub(crate) fn is_called_after(domain: &str, name: &Name) -> bool {
    const SHORTEST_WORD: usize = 4;
    let label = Name::of(chosen_label(domain)).words().concat();
    label == name.words().concat()
        || name.words().iter().any(|word| word.len() >= SHORTEST_WORD && label.contains(word))
}

/// The same for labels that look the same at a glance.
fn skeleton(label: &str) -> String {
    let plain = label.replace('-', "").replace("rn", "m").replace("vv", "w");
    let letter = |letter| match letter {
        '0' => 'o',
        '1' | 'i' => 'l',
        '5' => 's',
        other => other,
    };
    plain.chars().map(letter).collect()
}

/// Whether `domain` has another holder than `known`, and could be taken for it.
pub(crate) fn imitates(domain: &str, known: &str) -> bool {
    /// Shorter labels are one letter apart, or part of a longer one, by chance.
    const SHORTEST_DISTINCTIVE: usize = 6;
    /// A label of this length is not found within another by chance.
    const SHORTEST_UNMISTAKABLE: usize = 10;
    if have_one_holder(domain, known) {
        return false;
    }
    let (label, known_label) = (chosen_label(domain), chosen_label(known));
    let (shape, known_shape) = (skeleton(label), skeleton(known_label));
    let is_distinctive = known_shape.len() >= SHORTEST_DISTINCTIVE;
    let typos = if known_shape.len() >= 2 * SHORTEST_DISTINCTIVE { 2 } else { 1 };
    let has_it_as_a_word = || {
        // Its holder did not choose the ending, which may be a word such as `coffee`.
        let ending = registered(domain).split_once('.').map_or("", |(_, ending)| ending);
        let dashed = format!("-{}", domain[..domain.len() - ending.len()].replace('.', "-"));
        dashed.contains(&format!("-{known_label}-"))
            || (known_shape.len() >= SHORTEST_UNMISTAKABLE && shape.contains(&known_shape))
    };
    shape == known_shape
        || domain.starts_with(&format!("{}.", registered(known)))
        || is_distinctive
            && (has_it_as_a_word() || strsim::osa_distance(&shape, &known_shape) <= typos)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_usual_way_to_imitate_a_domain_is_seen() {
        for fake in [
            "fenwickf1our.co.uk",
            "fenwick-flour.co.uk",
            "fenwickflour.com",
            "fenwickfluor.co.uk",
            "fenwickflours.co.uk",
            "fenvvickflour.co.uk",
            "fenwickflour-billing.net",
            "fenwickflourltd.example",
            "fenwickflour.co.uk.payments.example",
            "xn--fnwickflour-okj.co.uk",
            "fеnwickflour.co.uk",
        ] {
            assert!(imitates(fake, "fenwickflour.co.uk"), "{fake}");
        }
        assert!(imitates("rnill.example", "mill.example"));
    }

    #[test]
    fn a_subdomain_and_another_name_imitate_nothing() {
        for other in
            ["fenwickflour.co.uk", "mail.fenwickflour.co.uk", "fenwickdairy.co.uk", "co.uk", ""]
        {
            assert!(!imitates(other, "fenwickflour.co.uk"), "{other}");
        }
        assert!(!imitates("pier.coffee", "coffee.example"));
        assert!(!imitates("hill.example", "mill.example"));
        assert!(!imitates("old-mill.example", "mill.example"));
    }
}
