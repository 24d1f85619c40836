//! A CalDAV server with one calendar, which can fail a write as real servers and networks do.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

use ngari_harness::{Request, Web, response};

use crate::calendar::{multistatus, with_properties};

#[derive(Clone, Copy, Default)]
pub(crate) enum Conduct {
    #[default]
    Proper,
    Refuse(&'static str),
    DropBeforeStoring,
    DropAfterStoring,
    /// Another program changes the event between the last reading and the write.
    BeOvertaken,
}

#[derive(Default)]
pub(crate) struct State {
    /// By path, each resource's version and text.
    pub(crate) events: BTreeMap<String, (usize, String)>,
    pub(crate) conduct: Conduct,
    pub(crate) is_read_only: bool,
    /// The writes that it has carried out.
    pub(crate) stored: Vec<Request>,
}

pub(crate) struct StandIn {
    pub(crate) web: Web,
    state: Arc<Mutex<State>>,
}

impl StandIn {
    pub(crate) fn start() -> Self {
        let state = Arc::new(Mutex::new(State::default()));
        let shared = state.clone();
        Self { web: Web::start(move |request| shared.lock().unwrap().answer(request)), state }
    }

    pub(crate) fn state(&self) -> std::sync::MutexGuard<'_, State> {
        self.state.lock().unwrap()
    }

    /// The writes that have come, whatever became of them.
    pub(crate) fn writes(&self) -> Vec<Request> {
        let all = self.web.requests().into_iter();
        all.filter(|request| ["PUT", "DELETE"].contains(&request.method())).collect()
    }
}

impl State {
    fn answer(&mut self, request: &Request) -> Vec<u8> {
        match request.method() {
            "PROPFIND" => {
                let privilege = if self.is_read_only { "read" } else { "write" };
                let properties = format!(
                    "<resourcetype><collection/><c:calendar/></resourcetype><displayname>Shop</displayname>\
                     <current-user-privilege-set><privilege><{privilege}/></privilege></current-user-privilege-set>"
                );
                multistatus(&[with_properties("/shop/", 200, &properties)])
            }
            "REPORT" => {
                multistatus(&Vec::from_iter(self.events.iter().map(|(path, (version, ics))| {
                    let ics = ics.replace('&', "&amp;").replace('<', "&lt;");
                    let properties = format!(
                        "<getetag>\"{version}\"</getetag><c:calendar-data>{ics}</c:calendar-data>"
                    );
                    with_properties(path, 200, &properties)
                })))
            }
            "PUT" | "DELETE" => self.write(request),
            _ => response("404 Not Found", ""),
        }
    }

    fn write(&mut self, request: &Request) -> Vec<u8> {
        match self.conduct {
            Conduct::Refuse(status) => return response(status, ""),
            Conduct::DropBeforeStoring => return Vec::new(),
            Conduct::BeOvertaken => self.events.values_mut().for_each(|(version, _)| *version += 1),
            Conduct::Proper | Conduct::DropAfterStoring => {}
        }
        let version = self.events.get(&request.path).map(|(version, _)| *version);
        let holds = match version {
            Some(version) => request.header("if-match") == Some(&format!("\"{version}\"")),
            None => request.header("if-none-match") == Some("*"),
        };
        if !holds {
            return response("412 Precondition Failed", "");
        }
        self.events.remove(&request.path);
        if request.method() == "PUT" {
            let event = (version.unwrap_or(0) + 1, request.body.clone());
            self.events.insert(request.path.clone(), event);
        }
        self.stored.push(request.clone());
        match self.conduct {
            Conduct::DropAfterStoring => Vec::new(),
            _ => response("204 No Content", ""),
        }
    }
}
