//! The date of a slip, which a till prints anywhere, most often beside the time.

use std::sync::LazyLock;

use ngari_books::invoice::Issued;
use ngari_books::{DateOrder, Doubt};
use ngari_documents::Line;
use regex::Regex;

use crate::date::{Orders, WrittenDate};
use crate::labels::Label;
use crate::pages::Paper;
use crate::pages::purpose::TIMESTAMP;
use crate::pages::text::{Words, money_in, text_of};

/// A date on a line with one of these ends an offer, a card's life or the time for returns.
const LIMITS: &str = "until | thru | through | by | before | expir* | exp | valid* | return* | bis | gultig* | ablauf* | avant | jusqu* \
    | valable | hasta | caduc* | entro | scad* | geldig";

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("a fixed pattern")
}

pub(super) fn has_time_of_day(line: &Line) -> bool {
    static TIME: LazyLock<Regex> = LazyLock::new(|| pattern(r"[0-9][:h][0-5][0-9]"));
    TIME.is_match(&text_of(line))
}

struct Printed {
    date: WrittenDate,
    has_time: bool,
    /// In a timetable, other things stand between the two.
    is_beside_the_time: bool,
    /// A card terminal may write `18/09/24` with the year first.
    has_short_year: bool,
}

/// The first date in a text, and whether its year has two digits. OCR may lose the spaces around it.
fn date_in(text: &str) -> Option<(WrittenDate, bool)> {
    static DATE: LazyLock<Regex> = LazyLock::new(|| {
        pattern(
            r"(?x) (?:^|[^0-9./-]|\p{L}\.) (?:
                (?<long> 20[0-9]{2}[./-][0-9]{1,2}[./-][0-9]{2} | [0-9]{1,2}[./-][0-9]{1,2}[./-]\ ?(?:19|20)[0-9]{2}
                    | [0-9]{1,2}[.\ /-]{0,2}\p{L}{3,10}[.,\ /-]{0,2}20[0-9]{2} | \p{L}{3,9}\.?\ ?[0-9]{1,2}[,\ ]\ ?20[0-9]{2}
                    | [0-9]{1,2}[\ /-]?\p{L}{3}[\ /'-]{0,2}[0-9]{2} | \p{L}{3}\ ?[0-9]{1,2}\ ?'[0-9]{2} )
                | (?<short> [0-9]{1,2}[./-][0-9]{1,2}[./-][0-9]{2} )
            ) (?:$|[^0-9./:-]|[./-](?:$|[^0-9])|[/-]?[0-9]{1,2}:[0-9]{2})",
        )
    });
    DATE.captures_iter(text).find_map(|found| {
        let written = found.name("long").or(found.name("short"))?;
        Some((WrittenDate::parse(written.as_str())?, found.name("short").is_some()))
    })
}

impl Paper<'_> {
    /// The day on which the likeliest dates agree. `may_start_with_year` is for a country whose tills
    /// write `18/09/24` in either direction.
    pub(in crate::pages) fn slips_date(
        &self,
        order: Option<DateOrder>,
        may_start_with_year: bool,
    ) -> Option<Result<Issued, Doubt>> {
        // Among the items of a typeset receipt, a date is that of a journey or a stay.
        let first_price = self.all_lines().position(|line| !money_in(line).is_empty());
        let last_total =
            self.fields.iter().rfind(|it| it.label == Label::Total && it.amount().is_some());
        let items = match (self.is_scanned(), first_price, last_total) {
            (false, Some(first), Some(total)) => first..total.line,
            _ => 0..0,
        };
        let lines = self.all_lines().enumerate().filter(|(at, _)| !items.contains(at));
        let printed = lines.filter_map(|(_, line)| {
            let text = text_of(line);
            let (date, has_short_year) = date_in(&text)?;
            let is_ambiguous = has_short_year && may_start_with_year;
            let is_usable = !is_ambiguous && !Words::of(&text).has(LIMITS);
            let is_beside_the_time = TIMESTAMP.is_match(&text);
            is_usable.then(|| Printed {
                date,
                has_time: has_time_of_day(line),
                is_beside_the_time,
                has_short_year,
            })
        });
        let mut printed: Vec<Printed> = printed.collect();
        let rank = |it: &Printed| (it.has_time, !it.has_short_year, it.is_beside_the_time);
        let best = printed.iter().map(rank).max()?;
        printed.retain(|it| rank(it) == best);

        let orders = Orders::of(printed.iter().map(|it| &it.date));
        let days: Result<Vec<Issued>, Doubt> =
            printed.iter().map(|it| it.date.settle(orders, order)).collect();
        days.map(|days| days.first().copied().filter(|first| days.iter().all(|it| it == first)))
            .transpose()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_date_is_found_among_a_tills_numbers_and_a_telephone_number_is_none() {
        let day = |text| {
            let issued = date_in(text)?.0.settle(Orders::default(), Some(DateOrder::DayFirst));
            Some(issued.unwrap().day(&jiff::tz::TimeZone::UTC).to_string())
        };
        for text in [
            "0022 04/03/2026 1:10 PM",
            "04/03/202613:59",
            "Datum:04.03.2026/15:31",
            "Dat.4.03.26 19:20 8658145",
            "4mars 2026 15:56:22",
            "MARCH 4, 2026 8:28 PM",
            "Mar04'26 12:00",
            "No 02-16332 2026-03-04 14:59:08",
        ] {
            assert_eq!(day(text).as_deref(), Some("2026-03-04"), "{text}");
        }
        assert_eq!(day("TEL:01.04.26.88.34"), None);
    }
}
