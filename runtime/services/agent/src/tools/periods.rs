//! A call's period, by name or by its ends.

use jiff::Timestamp;
use jiff::civil::Date;
use jiff::tz::TimeZone;
use ngari_books::{Period, PeriodError};
use ngari_error::Fault;

/// `Period::named`, which looks back, or `Period::ahead`.
type Reading = fn(&str, Date) -> Result<Period, PeriodError>;

fn misfit(cause: impl std::fmt::Display) -> Fault {
    Fault::new(
        cause,
        format!("Give \"period\" as {}; or give \"from\" and \"to\" as dates.", Period::EXAMPLES),
    )
}

pub(crate) fn named(name: &str, zone: &TimeZone, read: Reading) -> Result<Period, Fault> {
    read(name, zone.to_datetime(Timestamp::now()).date()).map_err(|error| match error {
        PeriodError::ClockUnset(_) => {
            Fault::new(error, "Set the machine's clock, or give the dates.")
        }
        _ => misfit(error),
    })
}

/// The three arguments by which a call can give a period.
pub(super) struct Given {
    pub(super) period: Option<String>,
    pub(super) from: Option<String>,
    pub(super) to: Option<String>,
}

pub(super) fn of(
    given: Given,
    zone: &TimeZone,
    read: Reading,
    usual: Option<Period>,
) -> Result<Period, Fault> {
    match (given.period.as_deref(), given.from.as_deref(), given.to.as_deref()) {
        (Some(name), None, None) => named(name, zone, read),
        (Some(_), _, _) => Err(misfit("both a period and dates were given")),
        (None, None, None) => usual.ok_or_else(|| misfit("no period was given")),
        (None, from, to) => Period::between(from, to).map_err(misfit),
    }
}
