//! `cancel_event`: takes one event, one occurrence or a whole series out of the calendar.

use super::events::{Request, describe_changing, handler};
use super::{Kind, Offered, Planned, Tool, arguments};
use crate::diary::Pick;

pub(crate) const TOOL: Tool = Tool {
    name: "cancel_event",
    title: "Cancel an event",
    about: "takes one event out of the calendar",
    describe_access: describe_changing,
    offered: Offered::Never,
    examples: "",
    parameters: PARAMETERS,
    handler: handler!(request),
};

arguments! {
    /// Words of its title, or its id
    event: String = Kind::Text, Planned::InOrder;
    /// Its day, if several events have that name
    date: Option<String> = Kind::Upcoming, Planned::Optional;
    /// Cancels every occurrence of an event that repeats, the past ones too
    series: Option<String> = Kind::Choice(&["yes"]), Planned::Optional;
    /// The name of its calendar, if it is in several
    calendar: Option<String> = Kind::Name, Planned::Never;
}

fn request(Arguments { event, date, series, calendar }: Arguments) -> Request {
    Request::Cancel(Pick { event, date, calendar, is_whole_series: series.is_some() })
}
