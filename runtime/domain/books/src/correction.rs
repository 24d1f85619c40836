//! The owner's word on one invoice, which stands above what was read.

use jiff::tz::TimeZone;
use rust_decimal::Decimal;

use crate::amount::{Amount, Notation};
use crate::invoice::Issued;
use crate::words::excerpt;
use crate::{Correction, Currency, Invoice, Reading};

impl Invoice {
    /// The one that would change nothing.
    pub fn as_correction(&self, zone: &TimeZone) -> Correction {
        Correction {
            place: self.place.clone(),
            ignore: false,
            date: Some(self.issued.day(zone)),
            due: self.due,
            total: Some(self.total.to_string()),
            currency: Some(self.currency.to_string()),
            party: self.party.clone(),
            number: self.number.clone(),
            direction: self.direction,
            is_credit: None,
        }
    }
}

fn amount(given: &Correction, read: Option<&Invoice>) -> Result<(Decimal, Currency), String> {
    let currency = match &given.currency {
        Some(code) => {
            Currency::from_code(code).ok_or(format!("\"{}\" is no currency", excerpt(code)))?
        }
        None => read.ok_or("its currency is not known, so give one")?.currency,
    };
    let Some(text) = &given.total else {
        return Ok((
            currency.round(read.ok_or("its total is not known, so give one")?.total),
            currency,
        ));
    };
    let amount = Amount::parse(text).filter(|amount| amount.signs.is_empty());
    let amount =
        amount.ok_or(format!("\"{}\" is not a bare amount, such as 1234.50", excerpt(text)))?;
    Ok((amount.value(Notation::default(), currency)?, currency))
}

/// What was read at a place.
#[derive(PartialEq)]
enum Content<'a> {
    Counted(&'a Option<String>, &'a Option<String>, Issued, Decimal, Currency),
    Doubted(&'a Option<String>, &'a [Issued], &'a str),
}

impl Reading {
    /// Each place that holds an invoice, or something that was left out.
    pub fn places(&self) -> Vec<Option<String>> {
        let whole = self.unreadable.iter().map(|_| None);
        let counted = self.invoices.iter().map(|it| it.place.clone());
        whole.chain(counted).chain(self.left_out.iter().map(|it| it.place.clone())).collect()
    }

    /// Where it holds just what an `earlier` reading of the file held at `place`. Nothing if that
    /// is not there once, or says too little to be known again.
    pub fn place_of(&self, earlier: &Self, place: &Option<String>) -> Option<Option<String>> {
        let wanted = earlier.contents().find(|it| it.0 == place)?.1;
        let alike: Vec<_> = self.contents().filter(|it| it.1 == wanted).map(|it| it.0).collect();
        let was_alone = earlier.contents().filter(|it| it.1 == wanted).count() == 1;
        match alike[..] {
            [only] if was_alone => Some(only.clone()),
            _ => None,
        }
    }

    fn contents(&self) -> impl Iterator<Item = (&Option<String>, Content<'_>)> {
        let counted = self.invoices.iter().map(|it| {
            (&it.place, Content::Counted(&it.number, &it.party, it.issued, it.total, it.currency))
        });
        // Of a whole page that was left out, little is known that its next version would not share.
        let doubted =
            self.left_out.iter().filter(|it| it.place.is_some() && !it.doubt.dates.is_empty());
        counted.chain(doubted.map(|it| {
            (&it.place, Content::Doubted(&it.doubt.known.number, &it.doubt.dates, &it.doubt.reason))
        }))
    }

    /// Changes nothing if it fails.
    pub fn correct(&mut self, given: &Correction) -> Result<(), String> {
        let read = self.invoices.iter().find(|it| it.place == given.place);
        let doubted = self.left_out.iter().find(|it| it.place == given.place).map(|it| &it.doubt);
        let mut corrected = None;
        if !given.ignore {
            let only_day = doubted.and_then(|it| it.dates.first().filter(|_| it.dates.len() == 1));
            let issued =
                given.date.map(Issued::On).or(read.map(|it| it.issued)).or(only_day.copied());
            let (total, currency) = amount(given, read)?;
            let number =
                read.map(|it| &it.number).or(doubted.map(|it| &it.known.number)).cloned().flatten();
            corrected = Some(Invoice {
                place: given.place.clone(),
                number: given.number.as_deref().map(excerpt).or(number),
                issued: issued.ok_or("its date is not known, so give one")?,
                due: given.due.or(read.and_then(|it| it.due)),
                party: given.party.as_deref().map(excerpt).or(read.and_then(|it| it.party.clone())),
                party_is_guess: given.party.is_none() && read.is_some_and(|it| it.party_is_guess),
                direction: given.direction.or(read.and_then(|it| it.direction)),
                assumed: Some("Your own corrections are included.".into()),
                ..Invoice::new(Issued::On(Default::default()), total, currency)
            });
        }
        self.unreadable = None;
        self.invoices.retain(|it| it.place != given.place);
        self.left_out.retain(|it| it.place != given.place);
        self.invoices.extend(corrected);
        Ok(())
    }
}
