//! Errors about events, free time and reminders.

const GIVE_A_TIME: &str =
    "Give it as 2027-01-07T14:00, as 2027-01-07, or as \"tomorrow at 14:00\".";

ngari_error::errors! {
    pub(crate) enum DiaryError in "diary" {
        BadTime { text: String } => "\"{text}\" is not a day or a time", GIVE_A_TIME;
        SkippedTime { time: String } =>
            "{time} does not exist, because the clocks go forward then", "Choose another time.";
        EndsTooEarly => "the event would not end after it starts", "Check the start and the end.";
        HalfAllDay =>
            "only one of the start and the end has a time of day",
            "Give both a time, or neither for an event that lasts all day.";
        Blank { field: &'static str } => "the {field} is empty", "Say what it is about.";
        TooLong { field: &'static str, limit: usize } =>
            "the {field} has more than {limit} characters", "Shorten it.";
        NothingToChange => "that would change nothing in the event", "Give its new start.";
        AlreadyThere { event: String } =>
            "the calendar has {event} already", "Nothing more needs to be done.";
        NoSuchEvent { name: String, when: String } =>
            "there is no event \"{name}\" {when}", "Check its name, or give its date.";
        NoEventInWhatWasRead { name: String, cause: String } =>
            "no event \"{name}\" was found, but not all could be read ({cause})",
            "Mend that, and ask again.";
        SeveralEvents { name: String, choices: Vec<String> } =>
            "it is not clear which event is meant by \"{name}\"",
            format!("Give its date or its id: {}.", choices.join("; or "));
        NoSuchCalendar { name: String, choices: Vec<String> } =>
            "there is no calendar \"{name}\" that takes events",
            format!("Choose \"{}\".", choices.join("\", or \""));
        SeveralCalendars { title: String, choices: Vec<String> } =>
            "\"{title}\" is in several calendars",
            format!("Say whether the calendar is \"{}\".", choices.join("\", or \""));
        ReadOnly { title: String, calendar: String } =>
            "\"{title}\" is in \"{calendar}\", which can only be read",
            "Change it in the program that it comes from, or connect that account by CalDAV.";
        InAFile { title: String, path: String } =>
            "\"{title}\" is in the file {path}, which the node does not change",
            "Change it in the program that it comes from, and add the file again or remove it.";
        Invitation { title: String } =>
            "somebody else organises \"{title}\", so only they can move it",
            "Ask them for another time, or cancel it to decline.";
        NotChangeable { title: String, cause: String } =>
            "\"{title}\" cannot be changed here: {cause}", "Change it in your calendar program.";
        ChangedMeanwhile =>
            "the calendar has changed since this was asked for",
            "Look at it as it is now, and ask again if you still want the change.";
        OutsideTheGrant =>
            "the calendar did not take it, and the grant does not reach the calendar",
            "Ask the owner.";
        TooManyEvents { limit: usize } =>
            "the node's own calendar has {limit} events already", "Cancel some old ones.";
        BadMinutes { limit: u32 } =>
            "\"minutes\" is not a whole number from 1 to {limit}", "Give it as 30, for example.";
        PeriodTooLong { limit: i32 } =>
            "free time is looked for in at most {limit} days at once", "Name a shorter period.";
        TooManyReminders { limit: usize } =>
            "{limit} reminders are kept already", "Dismiss some.";
        NoSuchReminder { name: String } => "there is no reminder \"{name}\"", "List the reminders.";
        SeveralReminders { name: String, choices: Vec<String> } =>
            "it is not clear which reminder is meant by \"{name}\"",
            format!("Give its id: {}.", choices.join("; or "));
    }
}
