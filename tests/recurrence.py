"""Random calendars, each with the occurrences that recurring-ical-events finds in a period.

It prints them as JSON, for the differential test in e2e/calendar.rs. It writes only what RFC 5545
defines: each series starts on a day that its rule gives. No event touches the hours in which
clocks change, where the two implementations count an event's length differently.
"""

import argparse
import json
import random
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta
from itertools import islice
from zoneinfo import ZoneInfo

import icalendar
import recurring_ical_events
from dateutil.rrule import rrulestr

CALENDARS = 20
SERIES_IN_A_CALENDAR = 40
WEEKDAYS = ["MO", "TU", "WE", "TH", "FR", "SA", "SU"]
ZONES = ["Europe/Rome", "America/New_York", "Australia/Sydney", "Asia/Kolkata", "UTC"]
ALL_DAY = "all day"


@dataclass(frozen=True)
class Series:
    uid: str
    zone: str
    length: timedelta

    def line(self, name: str, local: datetime) -> str:
        if self.zone == ALL_DAY:
            return f"{name};VALUE=DATE:{local:%Y%m%d}"
        if self.zone == "UTC":
            return f"{name}:{local:%Y%m%dT%H%M%S}Z"
        return f"{name};TZID={self.zone}:{local:%Y%m%dT%H%M%S}"

    def component(self, title: str, start: datetime, more: list[str]) -> list[str]:
        times = [self.line("DTSTART", start), self.line("DTEND", start + self.length)]
        return ["BEGIN:VEVENT", f"UID:{self.uid}", f"SUMMARY:{title}", *times, *more, "END:VEVENT"]

    def until(self, local: datetime) -> str:
        if self.zone == ALL_DAY:
            return f"{local:%Y%m%d}"
        if self.zone in ZONES:
            local = local.replace(tzinfo=ZoneInfo(self.zone)).astimezone(UTC)
        else:
            # No invented zone is further behind UTC, so the series does not end before it starts.
            local += timedelta(hours=8)
        return f"{local:%Y%m%dT%H%M%S}Z"


def invented_zone(chance: random.Random, name: str) -> list[str]:
    """A zone that is in no database, with summer time in either half of the year."""
    winter = chance.choice([-480, -210, 0, 60, 345, 600])
    months = [chance.choice([3, 4]), chance.choice([9, 10, 11])]
    chance.shuffle(months)

    def offset(minutes: int) -> str:
        return f"{'-' if minutes < 0 else '+'}{abs(minutes) // 60:02}{abs(minutes) % 60:02}"

    lines = ["BEGIN:VTIMEZONE", f"TZID:{name}"]
    for kind, month, before, after in [
        ("STANDARD", months[0], winter + 60, winter),
        ("DAYLIGHT", months[1], winter, winter + 60),
    ]:
        rule = f"FREQ=YEARLY;BYMONTH={month};BYDAY={chance.choice([1, 2, -1])}SU"
        first = rrulestr(rule, dtstart=datetime.combine(date(1990, 1, 1), time(2)))[0]
        lines += [f"BEGIN:{kind}", f"DTSTART:{first:%Y%m%dT%H%M%S}", f"RRULE:{rule}"]
        lines += [f"TZOFFSETFROM:{offset(before)}", f"TZOFFSETTO:{offset(after)}", f"END:{kind}"]
    return [*lines, "END:VTIMEZONE"]


def random_rule(chance: random.Random, has_time: bool) -> str:
    def some(values: list[str] | list[int] | range, most: int = 3) -> str:
        texts = [str(value) for value in values]
        return ",".join(chance.sample(texts, chance.randint(1, most)))

    numbered = [f"{number}{day}" for number in (1, 2, 3, 4, 5, -1, -2) for day in WEEKDAYS]
    rule = chance.choice(
        [
            "DAILY",
            f"DAILY;BYDAY={some(WEEKDAYS)}",
            f"DAILY;BYMONTH={some(range(1, 13))}",
            "WEEKLY",
            f"WEEKLY;BYDAY={some(WEEKDAYS)};WKST={chance.choice(WEEKDAYS)}",
            "MONTHLY",
            f"MONTHLY;BYMONTHDAY={some([1, 13, 28, 29, 30, 31, -1, -2, -31])}",
            f"MONTHLY;BYDAY={some(numbered)}",
            f"MONTHLY;BYDAY=MO,TU,WE,TH,FR;BYSETPOS={some([1, 2, 10, -1, -3])}",
            f"MONTHLY;BYDAY={some(WEEKDAYS)};BYMONTHDAY=8,9,10,11,12,13,14",
            "YEARLY",
            f"YEARLY;BYMONTH={some(range(1, 13))};BYDAY={some(numbered)}",
            f"YEARLY;BYDAY={chance.choice([1, 20, 52, -1, -10])}{chance.choice(WEEKDAYS)}",
            f"YEARLY;BYYEARDAY={some([1, 60, 200, 365, -1, -306])}",
            f"YEARLY;BYWEEKNO={some([1, 2, 26, 52, 53, -1])};BYDAY={some(WEEKDAYS)}",
        ]
    )
    if has_time and "BYSETPOS" not in rule and chance.random() < 0.1:
        rule += f";BYHOUR={some(range(6, 20), 2)}"
    return f"FREQ={rule};INTERVAL={chance.choice([1, 1, 1, 2, 3, 5])}"


def random_series(chance: random.Random, series: Series, first_day: date) -> list[str]:
    has_time = series.zone != ALL_DAY
    rule = random_rule(chance, has_time)
    clock = time(chance.randrange(6, 20), chance.choice([0, 15, 30])) if has_time else time()
    seed = datetime.combine(first_day - timedelta(days=chance.randrange(-60, 400)), clock)
    ends = f";UNTIL={seed.year + 30}0101T000000"
    starts = list(islice(rrulestr(rule + ends, dtstart=seed), 600))
    if not starts:
        return []

    ending = chance.choice(["never", "count", "until"])
    if ending != "never":
        starts = starts[: chance.choice([1, 3, 10, 50, 300])]
    if ending == "count":
        rule += f";COUNT={len(starts)}"
    elif ending == "until":
        rule += f";UNTIL={series.until(starts[-1])}"

    near = [start for start in starts if -20 < (start.date() - first_day).days < 200]
    special = chance.sample(near, min(len(near), chance.randrange(6)))
    more, overrides = [f"RRULE:{rule}"], []
    for number, start in enumerate(special):
        moved = start + timedelta(days=chance.randrange(-40, 40))
        match chance.choice(["excluded", "moved", "added"]):
            case "excluded":
                more.append(series.line("EXDATE", start))
            case "moved":
                replaces = [series.line("RECURRENCE-ID", start)]
                overrides += series.component(f"{series.uid} moved {number}", moved, replaces)
            case "added" if ending == "never":
                more.append(series.line("RDATE", moved))
    return series.component(series.uid, starts[0], more) + overrides


def random_case(chance: random.Random, number: int) -> dict[str, object]:
    # The library remembers a zone by its name, so each calendar names its own differently.
    own_zone = f"Invented zone {number}"
    owners_zone = ZoneInfo(chance.choice(ZONES))
    first_day = date(2026, 1, 1) + timedelta(days=chance.randrange(1100))
    day_after = first_day + timedelta(days=chance.choice([7, 60, 190, 190]))

    lines = ["BEGIN:VCALENDAR", "VERSION:2.0", *invented_zone(chance, own_zone)]
    for index in range(SERIES_IN_A_CALENDAR):
        zone = chance.choice([*ZONES, own_zone, own_zone, ALL_DAY, ALL_DAY])
        length = timedelta(minutes=chance.choice([15, 60, 200]))
        if zone == ALL_DAY:
            length = timedelta(days=chance.choice([1, 1, 3]))
        lines += random_series(chance, Series(f"series-{index}", zone, length), first_day)
    ics = "\r\n".join([*lines, "END:VCALENDAR", ""])

    def shown(moment: date) -> str:
        if isinstance(moment, datetime):
            return moment.astimezone(owners_zone).isoformat()
        return moment.isoformat()

    period = [datetime.combine(day, time(), owners_zone) for day in (first_day, day_after)]
    found = recurring_ical_events.of(icalendar.Calendar.from_ical(ics)).between(*period)
    return {
        "ics": ics,
        "zone": owners_zone.key,
        "from": first_day.isoformat(),
        "to": (day_after - timedelta(days=1)).isoformat(),
        "events": [
            {
                "summary": str(event["SUMMARY"]),
                "start": shown(event["DTSTART"].dt),
                "end": shown(event["DTEND"].dt),
            }
            for event in found
        ],
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("seed", type=int)
    chance = random.Random(parser.parse_args().seed)
    print(json.dumps([random_case(chance, number) for number in range(CALENDARS)]))


if __name__ == "__main__":
    main()
