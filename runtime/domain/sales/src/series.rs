//! The next number of a series such as `1041`, `INV-0041`, `2026-041` or `41/2026`.

use std::collections::{BTreeMap, HashSet};

use jiff::civil::Date;
use ngari_books::names::number_key;

/// How many of the latest numbers decide which series is the owner's present one.
const RECENT: usize = 10;
/// More digits than this are no counter.
const MOST_DIGITS: usize = 18;

/// A number that was given, and the date of its paper.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Numbered {
    pub number: String,
    pub date: Date,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Part {
    Text(String),
    Year,
    ShortYear,
    Month,
    Day,
    Counter,
}

/// The year, month and day that a number shows. What it does not show is 0.
type Shown = (i16, i8, i8);

/// A number taken apart. Those of one series have the same parts.
#[derive(Debug)]
struct Parsed {
    parts: Vec<Part>,
    shown: Shown,
    counter: u64,
    /// The digits that the counter is filled up to.
    width: usize,
}

/// Runs of digits, and the texts between them.
fn pieces(number: &str) -> Vec<String> {
    let letters: Vec<char> = number.chars().collect();
    let runs = letters.chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit());
    runs.map(String::from_iter).collect()
}

fn is_figure(piece: &str) -> bool {
    piece.starts_with(|c: char| c.is_ascii_digit())
}

/// Parts the date from the counter where they run together, as in `20260041` or `202603-7`.
fn with_date_apart(mut pieces: Vec<String>, date: Date) -> Vec<String> {
    let figures = pieces.iter().filter(|piece| is_figure(piece)).count();
    let [year, month, day] = ["%Y", "%m", "%d"].map(|form| date.strftime(form).to_string());
    let Some(at) = pieces.iter().position(|it| it.len() >= 6 && it.starts_with(&year)) else {
        return pieces;
    };
    let rest = pieces[at][4..].to_owned();
    let apart = match figures {
        1 => vec![year, rest],
        _ if rest == month => vec![year, month],
        _ if rest == format!("{month}{day}") => vec![year, month, day],
        _ => return pieces,
    };
    pieces.splice(at..=at, apart);
    pieces
}

impl Parsed {
    fn of(Numbered { number, date }: &Numbered) -> Option<Self> {
        let pieces = with_date_apart(pieces(number), *date);
        let mut parts: Vec<Part> = pieces.iter().cloned().map(Part::Text).collect();
        let mut figures: Vec<usize> =
            (0..pieces.len()).filter(|at| is_figure(&pieces[*at])).collect();
        let has = |at: usize, digits: usize, value: i16| {
            pieces[at].len() == digits && pieces[at].parse() == Ok(value)
        };
        let mut shown = Shown::default();

        // Around New Year, a paper may bear the number of the year before or after.
        let near = [date.year(), date.year() - 1, date.year() + 1];
        let long = near.map(|year| (Part::Year, 4, year, year));
        let forms = long.into_iter().chain([(Part::ShortYear, 2, date.year() % 100, date.year())]);
        // A financial year such as 2026/27 does not end with December, so it is kept as it is.
        let is_financial = figures.len() > 2
            && figures.windows(2).any(|pair| {
                let [first, second] = [pair[0], pair[1]].map(|at| pieces[at].parse::<i16>());
                first.is_ok_and(|first| {
                    near.iter().any(|year| first == *year || first == year % 100)
                        && second.is_ok_and(|it| it == first + 1 || it == (first + 1) % 100)
                }) && pair[1] != figures[figures.len() - 1]
            });
        let mut years = forms.filter_map(|(part, digits, value, year)| {
            Some((figures.iter().position(|at| has(*at, digits, value))?, part, year))
        });
        if let Some((index, part, year)) =
            years.next().filter(|_| figures.len() > 1 && !is_financial)
        {
            parts[figures.remove(index)] = part;
            shown.0 = year;
            // The month stands beside the year, and the day after the month.
            let beside = index.min(figures.len() - 1);
            if figures.len() > 1 && has(figures[beside], 2, date.month().into()) {
                parts[figures.remove(beside)] = Part::Month;
                shown.1 = date.month();
                if figures.len() > index + 1 && has(figures[index], 2, date.day().into()) {
                    parts[figures.remove(index)] = Part::Day;
                    shown.2 = date.day();
                }
            }
        }
        let at = figures.pop().filter(|at| pieces[*at].len() <= MOST_DIGITS)?;
        parts[at] = Part::Counter;
        Some(Self { parts, shown, counter: pieces[at].parse().ok()?, width: pieces[at].len() })
    }

    /// What a number of this series shows on `day`.
    fn shown_on(&self, day: Date) -> Shown {
        let has = |part| self.parts.contains(&part);
        (
            if has(Part::Year) || has(Part::ShortYear) { day.year() } else { 0 },
            if has(Part::Month) { day.month() } else { 0 },
            if has(Part::Day) { day.day() } else { 0 },
        )
    }

    fn written(&self) -> String {
        let Self { shown: (year, month, day), counter, width, .. } = self;
        let each = self.parts.iter().map(|part| match part {
            Part::Text(text) => text.clone(),
            Part::Year => format!("{year:04}"),
            Part::ShortYear => format!("{:02}", year % 100),
            Part::Month => format!("{month:02}"),
            Part::Day => format!("{day:02}"),
            Part::Counter => format!("{counter:0width$}"),
        });
        each.collect()
    }
}

/// All that decides the next number.
#[derive(Clone, Debug, Default)]
pub struct Series {
    /// The numbers that count, in any order. The next one follows the highest of its series.
    pub given: Vec<Numbered>,
    /// Further numbers that must not be given again, such as those of cancelled invoices.
    pub taken: Vec<String>,
    /// A number of the series to continue. If it has not been given, it is the next.
    pub example: Option<String>,
}

impl Series {
    /// A number of the series to which most of the latest of `numbers` belong.
    pub fn present_one(numbers: &[Numbered]) -> Option<String> {
        let mut latest: Vec<&Numbered> = numbers.iter().collect();
        latest.sort_by_key(|it| std::cmp::Reverse(it.date));
        let parsed = latest.into_iter().filter_map(|it| Some((it, Parsed::of(it)?.parts)));
        let recent: Vec<_> = parsed.take(RECENT).collect();
        let count = |parts: &Vec<Part>| recent.iter().filter(|(_, other)| other == parts).count();
        let most_used = recent.iter().rev().max_by_key(|(_, parts)| count(parts));
        most_used.map(|(numbered, _)| numbered.number.clone())
    }

    /// The latest of `credit_notes`, unless it is in a series that `invoices` have too.
    pub fn apart_from(credit_notes: &[Numbered], invoices: &[Numbered]) -> Option<String> {
        let latest = credit_notes.iter().max_by_key(|it| it.date)?;
        let parts = Parsed::of(latest)?.parts;
        let is_shared = invoices.iter().filter_map(Parsed::of).any(|it| it.parts == parts);
        (!is_shared).then(|| latest.number.clone())
    }

    /// `prefix` starts a new series, if there is none to continue.
    pub fn next(&self, prefix: &str, today: Date) -> String {
        let all = self.given.iter().map(|it| &it.number).chain(&self.taken);
        let used: HashSet<String> = all.map(|number| number_key(number)).collect();
        let first = format!("{prefix}-{}-0001", today.year());
        let example = self.example.clone().unwrap_or(first.clone());
        let key = number_key(&example);
        if !used.contains(&key) {
            return example;
        }
        let known = self.given.iter().filter(|it| number_key(&it.number) == key);
        let date = known.map(|it| it.date).max().unwrap_or(today);
        let mut last = [example, first]
            .into_iter()
            .find_map(|number| Parsed::of(&Numbered { number, date }))
            .expect("the first number of a new series has a counter");

        // The lowest and the highest counter of each year, month or day that the series shows.
        let mut periods = BTreeMap::<Shown, (u64, u64)>::new();
        let parts = last.parts.clone();
        for other in self.given.iter().filter_map(Parsed::of).filter(|it| it.parts == parts) {
            let (low, high) = periods.entry(other.shown).or_insert((other.counter, other.counter));
            (*low, *high) = (other.counter.min(*low), other.counter.max(*high));
            if (other.shown, other.counter) > (last.shown, last.counter) {
                last = other;
            }
        }
        let now = last.shown_on(today).max(last.shown);
        if now != last.shown && starts_again(&periods, now.0 != last.shown.0) {
            // Only leading zeros show that a counter is filled up.
            let is_filled = periods.values().any(|(low, _)| low.to_string().len() < last.width)
                && self
                    .given
                    .iter()
                    .filter_map(Parsed::of)
                    .all(|it| it.parts != parts || it.width >= last.width);
            (last.counter, last.width) = (0, if is_filled { last.width } else { 1 });
        }
        last.shown = now;
        loop {
            last.counter += 1;
            let number = last.written();
            if !used.contains(&number_key(&number)) {
                return number;
            }
        }
    }
}

/// Whether the counter starts at 1 in a new year, or else in a new month or day. It does what it did
/// at the last such change. With none to go by, it starts again each year.
fn starts_again(periods: &BTreeMap<Shown, (u64, u64)>, is_new_year: bool) -> bool {
    let periods: Vec<_> = periods.iter().collect();
    let is_alike = |pair: &&[(&Shown, _)]| (pair[0].0.0 != pair[1].0.0) == is_new_year;
    match periods.windows(2).rfind(is_alike) {
        Some([(_, (_, highest_before)), (_, (lowest_after, _))]) => lowest_after <= highest_before,
        _ => is_new_year || periods.last().is_some_and(|(_, (lowest, _))| *lowest == 1),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each of `given` is a date and a number.
    fn series(given: &[&str]) -> Series {
        let numbered =
            |text: &&str| Numbered { date: text[..10].parse().unwrap(), number: text[11..].into() };
        let given: Vec<Numbered> = given.iter().map(numbered).collect();
        Series { example: Series::present_one(&given), given, taken: Vec::new() }
    }

    #[test]
    fn the_next_number_continues_the_owners_series() {
        let cases: &[(&[&str], &str, &str)] = &[
            (&[], "2026-05-02", "INV-2026-0001"),
            (&["2026-05-01 999"], "2026-05-02", "1000"),
            (&["2026-05-01 INV-0099", "2026-04-01 INV-0100"], "2027-01-02", "INV-0101"),
            (&["2026-05-01 INV-2026"], "2027-01-02", "INV-2027"),
            (&["2026-05-01 2026-041"], "2026-05-02", "2026-042"),
            (&["2026-05-01 2026-041"], "2027-01-02", "2027-001"),
            (&["2025-12-01 2025-140", "2026-01-05 2026-141"], "2027-01-02", "2027-142"),
            (&["2025-12-01 2025-140", "2026-01-05 2026-001"], "2026-02-02", "2026-002"),
            (&["2027-01-02 2026-099"], "2027-01-03", "2027-001"),
            (&["2026-01-09 9/2026", "2026-05-01 41/2026"], "2027-01-02", "1/2027"),
            (&["2026-05-01 26/2026"], "2026-05-02", "27/2026"),
            (&["2026-05-01 F26-026"], "2027-05-02", "F27-001"),
            (&["2026-05-01 RE20260041"], "2027-01-02", "RE20270001"),
            (&["2026-04-09 2026-04-07", "2026-05-01 2026-05-01"], "2026-06-02", "2026-06-01"),
            (&["2026-04-09 F202604-17", "2026-05-01 F202605-18"], "2026-06-02", "F202606-19"),
            (&["2026-05-01 20260501-1"], "2026-05-03", "20260503-1"),
            (&["2026-05-01 S/2026-27/008"], "2027-01-02", "S/2026-27/009"),
            (&["2026-05-01 A-7", "2026-05-02 A-8", "2026-05-03 web-5512"], "2026-05-04", "A-9"),
            (&["2026-05-01 none"], "2026-05-02", "INV-2026-0001"),
        ];
        for (given, today, expected) in cases {
            assert_eq!(series(given).next("INV", today.parse().unwrap()), *expected, "{given:?}");
        }
    }

    #[test]
    fn a_cancelled_number_is_not_given_again_and_the_owners_choice_is_given_once() {
        let today = "2026-05-02".parse().unwrap();
        let mut series = Series { taken: vec!["42".into()], ..series(&["2026-05-01 41"]) };
        assert_eq!(series.next("INV", today), "43");

        series.example = Some("B-500".into());
        assert_eq!(series.next("INV", today), "B-500");
        series.given.push(Numbered { number: "B-500".into(), date: today });
        assert_eq!(series.next("INV", today), "B-501");
    }
}
