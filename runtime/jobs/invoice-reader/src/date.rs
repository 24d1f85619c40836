//! Dates as people write them, and what settles whether `03/04` is in March or in April.

use std::sync::LazyLock;

use jiff::civil::{Date, date};
use jiff::{Span, Timestamp};
pub(crate) use ngari_book_types::DateOrder;
use ngari_books::words::month;
use regex::Regex;

use ngari_books::Doubt;
use ngari_books::invoice::Issued;
use ngari_books::words::excerpt;

#[derive(Clone, Debug)]
pub(crate) struct WrittenDate {
    written: String,
    form: Form,
}

#[derive(Clone, Copy, Debug)]
enum Form {
    Certain(Issued),
    /// A date written in numbers. Each field holds the date for that order of its parts, if valid.
    Numbers {
        day_first: Option<Date>,
        month_first: Option<Date>,
        year_first: Option<Date>,
        dotted: bool,
    },
}

/// The orders that the other dates of a file prove.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct Orders {
    day_first: bool,
    month_first: bool,
}

impl Orders {
    /// Unless the dates have shown otherwise.
    pub(crate) fn or_day_first(self) -> Self {
        Self { day_first: self.day_first || !self.month_first, ..self }
    }

    pub(crate) fn of<'a>(dates: impl IntoIterator<Item = &'a WrittenDate>) -> Self {
        let mut orders = Self::default();
        for date in dates {
            if let Form::Numbers { day_first, month_first, year_first: None, .. } = date.form {
                orders.day_first |= month_first.is_none();
                orders.month_first |= day_first.is_none();
            }
        }
        orders
    }
}

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("a fixed pattern")
}

static TIME: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?i)(,? +(at )?|T)[0-9]{1,2}:[0-9]{2}(:[0-9.]+)? ?([ap]m)?$"));
static ZONE_NAME: LazyLock<Regex> = LazyLock::new(|| pattern(r" (UTC|GMT)$| ([+-][0-9:]{4,5})$"));
static NUMBERS: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"^([0-9]{1,4}) ?([-/.年]) ?([0-9]{1,2}) ?[-/.月] ?([0-9]{1,4})[.日]?$")
});
static SPACED: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"^([0-9]{2})( )([0-9]{2}) (20[0-9]{2})$"));
static WORDS: LazyLock<Regex> = LazyLock::new(|| pattern(r"[0-9]+|\p{Alphabetic}+"));

impl WrittenDate {
    pub(crate) fn parse(written: &str) -> Option<Self> {
        // A workbook gives all its dates in this form, which needs no pattern.
        if let Some([year, month, day]) = iso_parts(written) {
            let form = Form::Certain(Issued::On(real(year, month, day)?));
            return Some(Self { written: written.into(), form });
        }
        let text =
            written.split_whitespace().collect::<Vec<_>>().join(" ").replace(['–', '‑', '‐'], "-");
        let zoned = ZONE_NAME.replace(&text, |zone: &regex::Captures| {
            zone.get(2).map_or("Z", |offset| offset.as_str()).to_owned()
        });
        let form = match zoned.parse::<Timestamp>() {
            Ok(instant) => Form::Certain(Issued::At(instant)),
            Err(_) => {
                let day = TIME.replace(&text, "");
                numbers(&day).or_else(|| Some(Form::Certain(Issued::On(named(&day)?))))?
            }
        };
        Some(Self { written: written.into(), form })
    }

    pub(crate) fn is_in(&self, text: &str) -> bool {
        text.contains(&self.written)
    }

    /// In a column of dates, a plain number is one too: `20260304`, or a spreadsheet's day count.
    pub(crate) fn parse_cell(written: &str) -> Option<Self> {
        let whole =
            written.split(['.', ',']).next().filter(|_| written.matches(['.', ',']).count() < 2);
        let counted = match whole.and_then(|digits| digits.parse::<i32>().ok()) {
            Some(days @ 30_000..70_000) => {
                date(1899, 12, 30).checked_add(Span::new().days(days)).ok()
            }
            Some(19_000_101..21_000_101) => written.parse().ok(),
            _ => return Self::parse(written),
        };
        Some(Self { written: written.into(), form: Form::Certain(Issued::On(counted?)) })
    }

    pub(crate) fn settle(&self, file: Orders, setting: Option<DateOrder>) -> Result<Issued, Doubt> {
        let (day_first, month_first, year_first, dotted) = match self.form {
            Form::Certain(issued) => return Ok(issued),
            Form::Numbers { day_first, month_first, year_first, dotted } => {
                (day_first, month_first, year_first, dotted)
            }
        };
        let order = match (file.day_first, file.month_first) {
            (true, false) => Some(DateOrder::DayFirst),
            (false, true) => Some(DateOrder::MonthFirst),
            (true, true) => None,
            // No country writes the month first with dots.
            (false, false) if dotted => Some(DateOrder::DayFirst),
            (false, false) => setting,
        };
        let mut readings: Vec<Date> =
            [day_first, month_first, year_first].into_iter().flatten().collect();
        readings.dedup();
        let chosen = match (&readings[..], order) {
            ([only], _) => Some(*only),
            (_, Some(DateOrder::DayFirst)) => day_first,
            (_, Some(DateOrder::MonthFirst)) => month_first,
            (_, None) => None,
        };
        chosen.map(Issued::On).ok_or_else(|| {
            let spelled: Vec<String> =
                readings.iter().map(|day| day.strftime("%-d %B %Y").to_string()).collect();
            let way_out = match file.day_first && file.month_first {
                true => "the file uses both orders, so write it as year-month-day",
                false => "run `ngari config set invoices.date_order day-first` (or month-first)",
            };
            let written = excerpt(&self.written);
            Doubt {
                reason: format!(
                    "the date \"{written}\" is ambiguous: it may be {}; {way_out}",
                    spelled.join(" or ")
                ),
                dates: readings.into_iter().map(Issued::On).collect(),
                ..Doubt::default()
            }
        })
    }
}

/// The year, month and day of `2026-03-04`.
fn iso_parts(text: &str) -> Option<[&str; 3]> {
    let fits = |(at, byte): (usize, u8)| {
        if matches!(at, 4 | 7) { byte == b'-' } else { byte.is_ascii_digit() }
    };
    (text.len() == 10 && text.bytes().enumerate().all(fits))
        .then(|| [&text[..4], &text[5..7], &text[8..]])
}

fn real(year: &str, month: &str, day: &str) -> Option<Date> {
    let year = match (year.len(), year.parse::<i16>().ok()?) {
        (2, year) => 2000 + year,
        (4, year @ 1900..2200) => year,
        _ => return None,
    };
    Date::new(year, month.parse().ok()?, day.parse().ok()?).ok()
}

fn numbers(text: &str) -> Option<Form> {
    let (_, [first, mark, second, third]) =
        NUMBERS.captures(text).or_else(|| SPACED.captures(text))?.extract();
    if first.len() == 4 {
        return Some(Form::Certain(Issued::On(real(first, second, third)?)));
    }
    let (day_first, month_first) = (real(third, second, first), real(third, first, second));
    let year_first = real(first, second, third).filter(|_| mark == "-" && third.len() == 2);
    day_first.or(month_first)?;
    Some(Form::Numbers { day_first, month_first, year_first, dotted: mark == "." })
}

/// `4 March 2026`, `Wed, Mar 4th, 2026`, `04-Mar-26`, `4 de marzo de 2026`.
fn named(text: &str) -> Option<Date> {
    const FILLERS: &str = "st nd rd th er of the de del le den am";
    const WEEKDAYS: &str = "monday tuesday wednesday thursday friday saturday sunday montag \
        dienstag mittwoch donnerstag freitag samstag sonntag lundi mardi mercredi jeudi vendredi \
        samedi dimanche";
    let (mut figures, mut months) = (Vec::new(), Vec::new());
    for word in WORDS.find_iter(text).map(|word| word.as_str()) {
        let lower = word.to_lowercase();
        if word.starts_with(|c: char| c.is_ascii_digit()) {
            figures.push(word);
        } else if let Some(month) = month(word) {
            months.push(month.to_string());
        } else if !FILLERS.split(' ').any(|filler| filler == lower)
            && !WEEKDAYS.split(' ').any(|day| day.starts_with(&lower))
        {
            return None;
        }
    }
    match (&figures[..], &months[..]) {
        ([year, day], [month]) if year.len() == 4 => real(year, month, day),
        ([day, year], [month]) => real(year, month, day),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use jiff::tz::TimeZone;

    use super::*;

    fn day(text: &str, others: &[&str], setting: Option<DateOrder>) -> Option<String> {
        let others: Vec<_> = others.iter().map(|text| WrittenDate::parse(text).unwrap()).collect();
        let issued = WrittenDate::parse_cell(text)?.settle(Orders::of(&others), setting).ok()?;
        Some(issued.day(&TimeZone::get("America/New_York").unwrap()).to_string())
    }

    #[test]
    fn each_way_of_writing_a_day_gives_that_day() {
        for text in [
            "2026-03-04",
            "2026/3/4",
            "20260304",
            "46085",
            "46085.75",
            "4.3.2026",
            "04.03.26",
            "4 March 2026",
            "Wed, Mar 4th, 2026",
            "04-Mar-26",
            "4. März 2026",
            "2026年3月4日",
            "4 de marzo de 2026",
            "2026-03-04 23:30:00",
            "2026-03-04T00:00:00",
            "March 4, 2026 9:15 PM",
        ] {
            assert_eq!(day(text, &[], None).as_deref(), Some("2026-03-04"), "{text}");
        }
    }

    #[test]
    fn an_instant_belongs_to_its_day_in_the_owners_zone() {
        for text in ["2026-03-09T03:30Z", "2026-03-09 03:30:00 UTC", "2026-03-09 04:30:00 +0100"] {
            assert_eq!(day(text, &[], None).as_deref(), Some("2026-03-08"), "{text}");
        }
    }

    #[test]
    fn the_file_decides_the_order_before_the_setting_and_it_is_never_guessed() {
        let month_first = Some(DateOrder::MonthFirst);
        assert_eq!(day("03/04/2026", &["25/04/2026"], month_first).unwrap(), "2026-04-03");
        assert_eq!(day("03/04/2026", &["04/25/2026"], None).unwrap(), "2026-03-04");
        assert_eq!(day("03/04/2026", &[], month_first).unwrap(), "2026-03-04");
        assert_eq!(day("04/04/2026", &[], None).unwrap(), "2026-04-04");
        assert_eq!(day("03/04/2026", &[], None), None);
        assert_eq!(day("03/04/2026", &["25/04/2026", "04/25/2026"], month_first), None);
        assert_eq!(day("26-12-18", &[], None), None);
    }

    #[test]
    fn what_is_not_a_day_is_not_read_as_one() {
        for text in ["", "2026-02-30", "31/31/2026", "March 2026", "1200", "soon", "4 Jui 2026"] {
            assert!(WrittenDate::parse_cell(text).is_none(), "{text}");
        }
    }
}
