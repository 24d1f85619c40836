//! Reads every event of a CalDAV account, or one published `.ics` file. It asks for no period, since
//! a model chooses that.

use base64::prelude::{BASE64_STANDARD, Engine};
use percent_encoding::percent_decode_str;
use roxmltree::{Document, Node};
use ureq::Agent;
use ureq::http::Request;
use url::Url;

use crate::web::{self, said, text_of};

const CALDAV: &str = "urn:ietf:params:xml:ns:caldav";
const WHAT_IS_HERE: &str = r#"<propfind xmlns="DAV:" xmlns:c="urn:ietf:params:xml:ns:caldav"><prop>
<resourcetype/><current-user-principal/><c:calendar-home-set/></prop></propfind>"#;
const ALL_EVENTS: &str = r#"<calendar-query xmlns="urn:ietf:params:xml:ns:caldav" xmlns:d="DAV:">
<d:prop><calendar-data/></d:prop><filter><comp-filter name="VCALENDAR"><comp-filter name="VEVENT"/>
</comp-filter></filter></calendar-query>"#;
/// Of redirects, and of steps from the address that was set to its calendars.
const MOST_STEPS: usize = 4;

struct Account {
    agent: Agent,
    home: Url,
    authorization: Option<String>,
}

fn within<'a>(node: Node<'a, 'a>, name: &'a str) -> impl Iterator<Item = Node<'a, 'a>> {
    node.descendants().filter(move |node| node.has_tag_name(name))
}

impl Account {
    fn follow(&self, from: &Url, link: &str) -> Result<Url, String> {
        let url = from.join(link.trim()).map_err(said)?;
        match url.origin() == self.home.origin() {
            true => Ok(url),
            false => Err(format!("it leads to another server, {}", said(url))),
        }
    }

    /// With the address that answered.
    fn ask(&self, method: &str, mut url: Url, body: &str) -> Result<(Url, String), String> {
        for _ in 0..MOST_STEPS {
            let mut request = Request::builder().method(method).uri(url.as_str());
            if let Some(value) = &self.authorization {
                request = request.header("authorization", value);
            }
            let response = match body {
                "" => self.agent.run(request.body(()).map_err(said)?),
                _ => self.agent.run(
                    request
                        .header("depth", "1")
                        .header("content-type", "application/xml")
                        .body(body)
                        .map_err(said)?,
                ),
            };
            let response = response.map_err(said)?;
            let location = response.headers().get("location").and_then(|it| it.to_str().ok());
            match (response.status().as_u16(), location) {
                (200..300, _) => return Ok((url, text_of(response)?)),
                (300..=399, Some(location)) => url = self.follow(&url, location)?,
                (401 | 403, _) => return Err("the login was refused".into()),
                (status, _) => return Err(format!("it answered with HTTP status {status}")),
            }
        }
        Err("it redirects too often".into())
    }

    fn calendars(&self) -> Result<Vec<Url>, String> {
        let mut next = self.home.clone();
        for _ in 0..MOST_STEPS {
            let (url, text) = self.ask("PROPFIND", next, WHAT_IS_HERE)?;
            let answer = Document::parse(&text).map_err(|_| "it does not speak CalDAV")?;
            let link = |node| within(node, "href").find_map(|it| it.text());
            let is_calendar =
                |it: &Node| it.descendants().any(|it| it.has_tag_name((CALDAV, "calendar")));
            let found: Vec<_> =
                within(answer.root(), "response").filter(is_calendar).filter_map(link).collect();
            if !found.is_empty() {
                return found.iter().map(|link| self.follow(&url, link)).collect();
            }
            let ways = ["calendar-home-set", "current-user-principal"];
            let Some(way) = ways.iter().find_map(|name| within(answer.root(), name).find_map(link))
            else {
                break;
            };
            next = self.follow(&url, way)?;
        }
        Err("it has no calendar".into())
    }
}

pub(crate) fn fetch(address: &str, password: Option<String>) -> Result<String, String> {
    let mut home = Url::parse(address).map_err(said)?;
    let user = percent_decode_str(home.username()).decode_utf8_lossy().into_owned();
    let authorization =
        password.map(|it| format!("Basic {}", BASE64_STANDARD.encode(format!("{user}:{it}"))));
    let _ = home.set_username("");
    let account = Account { agent: web::for_an_account(), home: home.clone(), authorization };
    if home.path().ends_with(".ics") {
        return Ok(account.ask("GET", home, "")?.1);
    }
    // So that an account with no events is still a calendar.
    let mut all = String::from("BEGIN:VCALENDAR\r\nVERSION:2.0\r\nEND:VCALENDAR\r\n");
    for calendar in account.calendars()? {
        let (_, text) = account.ask("REPORT", calendar, ALL_EVENTS)?;
        let answer = Document::parse(&text).map_err(said)?;
        all.extend(
            within(answer.root(), "calendar-data")
                .filter_map(|it| it.text())
                .flat_map(|it| [it.trim(), "\r\n"]),
        );
    }
    Ok(all)
}
