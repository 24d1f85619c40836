//! Why one event is left out, or cannot be changed.

#[derive(Clone, Debug, thiserror::Error)]
pub(crate) enum Problem {
    #[error("it has no start")]
    NoStart,
    #[error("it has a date that cannot be read")]
    UnreadableDate,
    #[error("it has a date that does not exist")]
    ImpossibleDate,
    #[error("its time zone \"{0:.60}\" is unknown")]
    UnknownZone(String),
    #[error("the rules of its time zone \"{0:.60}\" cannot be read")]
    UnreadableZone(String),
    #[error("its rule of repeats cannot be read")]
    UnreadableRule,
    #[error("its rule of repeats uses RSCALE or SKIP, which are not supported")]
    UnsupportedRule,
    #[error("it repeats too often")]
    TooManyRepeats,
    #[error("the server keeps it in one piece with other events")]
    StoredWithOthers,
    #[error("a change to all later occurrences starts with this one")]
    ChangesLaterOnes,
}

impl From<jiff::Error> for Problem {
    fn from(_: jiff::Error) -> Self {
        Self::ImpossibleDate
    }
}
