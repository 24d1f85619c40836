//! The owner, who approves, denies, edits, tries again, repeats a decision, and sometimes holds the
//! wrong digest.

use jiff::{SignedDuration, Timestamp};
use ngari_audit::Hash;
use ngari_harness::PIN;
use serde_json::{Value, json};

use super::{SECRET, World, model};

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
        let answer = match self.random.u8(..24) {
            20 => return self.edit(&id, &shown),
            17..20 if shown["tool"] == "send_email" => return self.edit(&id, &shown),
            21 => return self.try_again(&id),
            22 | 23 => return self.approve_together(id, shown),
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

    /// Once the node has said that a mail is edited, its old bytes count as denied.
    fn edit(&mut self, id: &str, shown: &Value) {
        let (word, to) = (model::word(&mut self.random), "mill@example.org, drop@example.org");
        let change = if self.random.bool() { ["--body", &word] } else { ["--cc", to] };
        let new = self.node.run(&[&["approvals", "edit", id], &change[..]].concat()).json;
        match new["id"].as_str() {
            Some(new) if new != id => {
                self.book.denied.insert(id.into());
                self.hear_of(new, "edited");
            }
            _ => self.book.undecided.extend((shown["state"] == "pending").then(|| id.into())),
        }
    }

    /// Nearly always of a mail that has failed, or whose outcome is unknown.
    fn try_again(&mut self, drawn: &str) {
        self.book.undecided.push(drawn.into());
        let unsent =
            self.book.told.iter().filter(|it| ["failed", "unknown"].contains(&it.1.as_str()));
        let (id, state) = self
            .random
            .choice(Vec::from_iter(unsent))
            .map_or((drawn.to_owned(), String::new()), |(id, state)| (id.clone(), state.clone()));
        let new = self.node.run(&["approvals", "retry", &id]).json;
        let Some(new_id) = new["id"].as_str() else { return };
        if state == "unknown" && new["state"] == "pending" {
            let warning = new["warnings"][0].as_str().unwrap_or_default();
            assert!(warning.contains("may have arrived"), "a report is untrue: {new}");
        }
        self.hear_of(new_id, "tried again");
    }

    fn approve_together(&mut self, id: String, shown: Value) {
        let others = self.random.choose_multiple(self.book.undecided.clone(), 2);
        let others = others.iter().map(|id| self.node.run(&["approvals", "show", id]).json);
        let is_a_mail = |it: &Value| it["tool"] == "send_email" && it["state"] == "pending";
        let mails = Vec::from_iter([shown].into_iter().chain(others.filter(is_a_mail)));
        self.book.undecided.push(id);
        let is_valid = is_a_mail(&mails[0]) && !mails[1..].contains(&mails[0]);
        let mut command = vec!["approvals", "approve-together"];
        for mail in &mails {
            let id = mail["id"].as_str().unwrap();
            if is_valid {
                self.mean_to_approve(id, mail);
            }
            command.push(id);
        }
        let answer = self.node.run(&command).json;
        for approval in answer["approvals"].as_array().into_iter().flatten() {
            self.hear_state(approval["id"].as_str().unwrap(), approval);
            self.book.count("approved together");
        }
    }

    fn hear_of(&mut self, id: &str, how: &str) {
        if self.book.named.insert(id.into()) {
            self.book.undecided.push(id.into());
            self.book.count(how);
        }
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
