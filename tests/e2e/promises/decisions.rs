//! The owner, who approves, denies, repeats a decision, and sometimes holds the wrong digest.

use jiff::{SignedDuration, Timestamp};
use ngari_audit::Hash;
use ngari_harness::PIN;
use serde_json::{Value, json};

use super::{SECRET, World};

impl World {
    pub(super) fn decide(&mut self) {
        let (book, random) = (&mut self.book, &mut self.random);
        let id = match book.undecided.len() {
            count @ 1.. if random.u8(..8) > 0 => book.undecided.swap_remove(random.usize(..count)),
            _ => random.choice(&book.named).cloned().unwrap_or("none".into()),
        };
        let shown = self.node.run(&["approvals", "show", &id]).json;
        if shown["state"].is_null() {
            return;
        }
        self.hear_state(&id, &shown);
        if shown["requested_by"].as_str().is_some_and(|by| by.starts_with("grant:")) {
            let is_within = !shown.to_string().contains(SECRET)
                && !shown["attachments"].to_string().contains("safe");
            assert!(is_within, "a grant has read outside its scope: {shown}");
        }
        let answer = match self.random.u8(..20) {
            0..4 => {
                let answer = self.node.run(&["approvals", "deny", &id]).json;
                self.book.denied.extend((answer["state"] == "denied").then(|| id.clone()));
                answer
            }
            4 => {
                self.book.undecided.push(id.clone());
                let other = Hash::of("another").to_string();
                self.node.run(&["approvals", "approve", &id, "--digest", &other]).json
            }
            5 => {
                self.mean_to_approve(&id, &shown);
                let answer = self.browser.prove(&shown, json!({ "pin": PIN })).text;
                serde_json::from_str::<Value>(&answer).unwrap_or_default()["approval"].clone()
            }
            _ => {
                self.mean_to_approve(&id, &shown);
                self.node.approve(&id).json
            }
        };
        self.hear_state(&id, &answer);
    }

    /// An approval that comes after a denial or after the expiry is none.
    fn mean_to_approve(&mut self, id: &str, shown: &Value) {
        let now = Timestamp::now() + SignedDuration::from_secs(self.clock_ahead);
        let expiry = shown["expires_at"].as_str().map(|it| it.parse::<Timestamp>().unwrap());
        if shown["state"] == "pending"
            && expiry.is_some_and(|it| now < it)
            && !self.book.denied.contains(id)
        {
            self.book.approved.insert(id.into(), shown.clone());
        }
    }

    /// What has once been reported as final never changes.
    pub(super) fn hear_state(&mut self, id: &str, approval: &Value) {
        let Some(state) = approval["state"].as_str() else { return };
        if let Some(earlier) = self.book.told.get(id) {
            assert_eq!(earlier, state, "a report is untrue: {approval}");
        } else if !["pending", "sending"].contains(&state) {
            self.book.told.insert(id.into(), state.into());
        }
    }
}
