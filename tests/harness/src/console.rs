//! A client of the console's own routes, with no script in between.

use std::fs;

use serde_json::{Value, json};

use crate::{Answer, Client, Node, PASSWORD, eventually};

pub const PIN: &str = "730194";

pub struct Browser {
    client: Client,
    cookie: String,
}

impl Browser {
    /// `route` is below `/api/console/`.
    pub fn post(&self, route: &str, headers: &[(&str, &str)], body: &str) -> Answer {
        let usual = [("Authorization", ""), ("Cookie", &self.cookie)];
        let client = self.client.at(&format!("/api/console/{route}"));
        client.request("POST", &[&usual, headers].concat(), body)
    }

    /// It keeps a cookie that it is given.
    pub fn door(&mut self, name: &str, fields: Value) -> Answer {
        let answer = self.post(&format!("door/{name}"), &[], &fields.to_string());
        if let Some(cookie) = answer.headers.get("set-cookie") {
            self.cookie = cookie.to_str().unwrap().split(';').next().unwrap().into();
        }
        answer
    }

    pub fn attempt(&self, name: &str, fields: Value) -> Answer {
        self.post(&format!("call/{name}"), &[], &fields.to_string())
    }

    /// Of a call that must succeed.
    #[track_caller]
    pub fn call(&self, name: &str, fields: Value) -> Value {
        let answer = self.attempt(name, fields);
        assert_eq!(answer.status, 200, "{name}: {}", answer.text);
        answer.json()
    }

    pub fn prove(&self, approval: &Value, proof: Value) -> Answer {
        let fields = json!({ "id": approval["id"], "digest": approval["digest"], "proof": proof });
        self.attempt("approve", fields)
    }

    #[track_caller]
    pub fn approve(&self, approval: &Value) {
        let answer = self.prove(approval, json!({ "pin": PIN }));
        assert_eq!(answer.json()["approval"]["state"], "done", "{}", answer.text);
    }

    /// A route of the vault's contract, below `/api/`, with no body.
    pub fn contract(&self, method: &str, route: &str) -> Answer {
        let headers = [("Authorization", ""), ("Cookie", &self.cookie)];
        self.client.at(&format!("/api/{route}")).request(method, &headers, "")
    }

    /// For a restore that has been approved. Gives the answer's status.
    pub fn upload_backup(&self, backup: &[u8], recovery_code: &str) -> u16 {
        let config = ureq::Agent::config_builder().http_status_as_error(false).proxy(None);
        let request = ureq::Agent::from(config.build())
            .post(format!("{}/api/console/restore", self.client.url));
        let request =
            request.header("Cookie", &self.cookie).header("x-recovery-code", recovery_code);
        request.send(backup).unwrap().status().as_u16()
    }

    /// One turn, in a new conversation.
    pub fn say(&self, text: &str) -> Value {
        let events = self.attempt("converse", json!({ "text": text })).text;
        serde_json::from_str::<Value>(events.trim().lines().last().unwrap()).unwrap()["done"].take()
    }
}

impl Node {
    pub fn stranger(&self) -> Browser {
        Browser { client: self.client("console", ""), cookie: String::new() }
    }

    /// It knows the password, and no more.
    pub fn login(&self) -> Browser {
        let mut browser = self.stranger();
        assert_eq!(browser.door("log_in", json!({ "password": PASSWORD })).status, 200);
        browser
    }

    /// The one-time codes that the node has shown. Its file holds only the latest of its own.
    pub fn codes(&self) -> Vec<String> {
        let log = fs::read_to_string(self.path("node.log")).unwrap();
        let code = |line: &str| match line.strip_prefix("this code") {
            Some(rest) => rest.split_once(": ").unwrap().1[..9].into(),
            None => fs::read_to_string(self.path("state/approval/code.txt")).unwrap().trim().into(),
        };
        log.split("If it is yours, type ").skip(1).map(code).collect()
    }

    /// What `cause` gives, and the code that it makes the terminal show.
    pub fn code_after<T>(&self, cause: impl FnOnce() -> T) -> (T, String) {
        let before = self.codes().len();
        (cause(), eventually("a code is shown", || self.codes().into_iter().nth(before)))
    }

    /// Claims the box, with `PASSWORD` and `PIN`.
    pub fn owner(&self) -> Browser {
        let (mut browser, secret) = (self.stranger(), "the owner's secret".repeat(2));
        let (asked, code) = self.code_after(|| browser.door("knock", json!({ "secret": secret })));
        browser
            .door("approve", json!({ "secret": secret, "id": asked.json()["id"], "code": code }));
        let claim = json!({ "secret": secret, "password": PASSWORD, "pin": PIN });
        let claimed = browser.door("claim", claim);
        assert_eq!(claimed.status, 200, "{}", claimed.text);
        browser
    }
}
