//! All that is in no total, each with its cause, and the questions that would settle it.

use std::collections::{HashMap, HashSet};

use jiff::ToSpan;
use jiff::civil::Date;
use jiff::tz::TimeZone;
use serde::Serialize;

use super::senders::sender_of;
use super::sighting::Sighting;
use super::{Line, Parties, Source};
use crate::names::{are_alike, number_key, party_key};
use crate::statement::Statement;
use crate::{Direction, Doubt, DoubtKind, Period};
use crate::{Question, TableQuestion};

/// An attachment that could not be read may hold an invoice from up to this many days before its mail.
const DAYS_BEFORE_A_MAIL: i64 = 45;

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Omission {
    pub source: String,
    pub place: Option<String>,
    pub reason: String,
    /// The periods to which it may belong. If there are none, it concerns every period.
    #[serde(skip)]
    pub(crate) periods: Vec<Period>,
    #[serde(skip)]
    pub(crate) kind: DoubtKind,
    /// The key of the party's name, and the direction, where they are sure.
    #[serde(skip)]
    pub(crate) party_key: Option<String>,
    #[serde(skip)]
    pub(crate) direction: Option<Direction>,
}

impl Omission {
    fn new(source: &str, place: &Option<String>, reason: String, periods: Vec<Period>) -> Self {
        Self {
            source: source.into(),
            place: place.clone(),
            reason,
            periods,
            kind: DoubtKind::Unclear,
            party_key: None,
            direction: None,
        }
    }

    pub fn is_dated(&self) -> bool {
        !self.periods.is_empty()
    }

    pub(crate) fn may_lie_in(&self, period: Period) -> bool {
        self.periods.is_empty() || self.periods.iter().any(|it| it.overlaps(period))
    }
}

#[derive(Default)]
pub(super) struct Doubts {
    pub(super) omissions: Vec<Omission>,
    pub(super) questions: Vec<Question>,
    pub(super) tables: Vec<TableQuestion>,
    pub(super) dismissed: Vec<(String, Option<String>)>,
}

/// A question before it is tied to a paper.
pub(super) struct Wording {
    pub(super) id: String,
    pub(super) text: String,
    pub(super) yes: &'static str,
    pub(super) no: &'static str,
}

impl Wording {
    pub(super) fn beside(self, source: &str, place: Option<String>, date: Date) -> Question {
        let Self { id, text, yes, no } = self;
        Question { id, text, yes: yes.into(), no: no.into(), source: source.into(), place, date }
    }
}

fn one_day(day: Date) -> Period {
    Period { from: day, to: day }
}

impl Doubts {
    pub(super) fn omit(&mut self, sighting: &Sighting, kind: DoubtKind, reason: String) {
        let days = vec![one_day(sighting.day)];
        self.omissions.push(Omission {
            kind,
            party_key: sighting.name.map(party_key),
            direction: Some(sighting.direction).filter(|_| !sighting.is_direction_assumed),
            ..Omission::new(sighting.file.path, &sighting.invoice.place, reason, days)
        });
    }

    pub(super) fn ask(&mut self, sighting: &Sighting, wording: Wording) {
        let place = sighting.invoice.place.clone();
        self.questions.push(wording.beside(sighting.file.path, place, sighting.day));
    }

    /// Leaves an invoice out until the owner has answered.
    pub(super) fn hold(&mut self, sighting: &Sighting, reason: String, wording: Wording) {
        self.omit(sighting, DoubtKind::Unclear, format!("{reason}, so it waits for your answer"));
        self.ask(sighting, wording);
    }

    pub(super) fn omit_statement(&mut self, path: &str, statement: &Statement) {
        let reason = "it is a statement that names no currency, and yours is not set".into();
        let omission = Omission::new(path, &statement.place, reason, Vec::new());
        self.omissions.push(Omission { kind: DoubtKind::Payment, ..omission });
    }

    pub(super) fn hold_mailed_statement(&mut self, file: &Source, zone: &TimeZone) {
        let sender = sender_of(file);
        let reason = format!("it is a statement that {sender} mailed, so it waits for your answer");
        let omission = Omission::new(file.path, &None, reason, mail_period(file, zone));
        self.omissions.push(Omission { kind: DoubtKind::Payment, ..omission });
        let wording = Wording {
            id: format!("statements:{sender}"),
            text: format!(
                "{sender} mailed a bank statement. Should statements from this address mark invoices as paid?"
            ),
            yes: "Use them",
            no: "Ignore them",
        };
        let date = file.reading.statements.iter().filter_map(Statement::last_day).max();
        self.questions.push(wording.beside(file.path, None, date.unwrap_or_default()));
    }

    /// Adds what the readers left out, unless it only speaks of an invoice that is counted. A
    /// confirmation of payment that the owner added marks its invoice as paid.
    pub(super) fn add_left_out(
        &mut self,
        files: &[Source],
        lines: &mut [Line],
        parties: &Parties,
        zone: &TimeZone,
    ) {
        let doubts = files.iter().flat_map(|file| &file.reading.left_out);
        let named: HashSet<_> =
            doubts.filter_map(|it| it.doubt.known.number.as_deref()).map(number_key).collect();
        let mut by_number = HashMap::<String, Vec<usize>>::new();
        for (index, line) in lines.iter().enumerate().filter(|_| !named.is_empty()) {
            for key in line.numbers().map(number_key).filter(|key| named.contains(key)) {
                by_number.entry(key).or_default().push(index);
            }
        }
        for file in files {
            self.add_files_own(file, zone);
            for part in &file.reading.left_out {
                let doubt = &part.doubt;
                let numbered =
                    doubt.known.number.as_deref().and_then(|it| by_number.get(&number_key(it)));
                let mut same = numbered.into_iter().flatten().copied();
                match same.find(|index| speaks_of(doubt, &lines[*index], parties, zone)) {
                    Some(index) if !file.is_fetched => {
                        confirm_payment(doubt, &mut lines[index], zone)
                    }
                    Some(_) => {}
                    None => {
                        let days: Vec<_> =
                            doubt.dates.iter().map(|day| one_day(day.day(zone))).collect();
                        let periods = if days.is_empty() { mail_period(file, zone) } else { days };
                        self.omissions.push(Omission {
                            kind: doubt.kind,
                            party_key: doubt.known.party.as_deref().map(party_key),
                            direction: doubt.known.direction,
                            ..Omission::new(file.path, &part.place, doubt.reason.clone(), periods)
                        });
                    }
                }
            }
        }
    }

    fn add_files_own(&mut self, file: &Source, zone: &TimeZone) {
        let reading = file.reading;
        if let Some(reason) = &reading.unreadable {
            self.omissions.push(Omission::new(
                file.path,
                &None,
                reason.clone(),
                mail_period(file, zone),
            ));
        }
        self.dismissed
            .extend(reading.dismissed.iter().map(|place| (file.path.into(), place.clone())));
        for table in reading.unknown_tables.iter().filter(|_| !file.is_fetched) {
            if self.tables.iter().all(|asked| asked.key != table.key) {
                self.tables.push(TableQuestion {
                    key: table.key.clone(),
                    source: file.path.into(),
                    place: table.place.clone(),
                    headings: table.headings.clone(),
                    example: table.example.clone(),
                });
            }
        }
    }
}

/// The days from which a mail's invoice may date. Nothing, if the file is no mail.
fn mail_period(file: &Source, zone: &TimeZone) -> Vec<Period> {
    let sent = file.reading.envelope.as_ref().and_then(|it| it.sent).map(|it| it.day(zone));
    Vec::from_iter(sent.map(|to| Period { from: to.saturating_sub(DAYS_BEFORE_A_MAIL.days()), to }))
}

/// Whether a paper that gives this line's number is about this line.
fn speaks_of(doubt: &Doubt, line: &Line, parties: &Parties, zone: &TimeZone) -> bool {
    let names = doubt.known.party.as_deref().zip(line.party);
    let may_be_its_party = names.is_none_or(|(name, party)| {
        parties.keys(party).any(|key| are_alike(key, &party_key(name)))
    });
    match doubt.kind {
        DoubtKind::Reminder | DoubtKind::Confirmation => may_be_its_party,
        // A row that the owner wrote for a page that could not be read takes its place.
        DoubtKind::Unclear => {
            may_be_its_party
                && line.sender.is_none()
                && matches!(doubt.dates[..], [day] if day.day(zone) == line.date)
        }
        DoubtKind::Void | DoubtKind::NoInvoice | DoubtKind::Payment => false,
    }
}

fn confirm_payment(doubt: &Doubt, line: &mut Line, zone: &TimeZone) {
    let amount = doubt.known.total.as_deref().and_then(|it| it.parse().ok());
    let amount = amount.filter(|it| {
        doubt.kind == DoubtKind::Confirmation && (line.stated_paid..=line.total).contains(it)
    });
    if let Some(amount) = amount {
        line.stated_paid = amount;
        line.paid_on = line.paid_on.or(doubt.dates.first().map(|day| day.day(zone)));
    }
}
