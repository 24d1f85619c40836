//! Somebody else's agent: JSON-RPC over HTTP, under a grant.

use std::time::Duration;

use serde_json::{Value, json};

use crate::{Node, Reply};

#[derive(Clone)]
pub struct Client {
    pub url: String,
    pub token: String,
    http: ureq::Agent,
}

/// What a listener answered.
#[derive(Debug)]
pub struct Answer {
    /// 0 if the connection failed.
    pub status: u16,
    pub headers: ureq::http::HeaderMap,
    pub text: String,
}

impl Answer {
    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.text).unwrap_or_else(|_| panic!("not JSON: {self:?}"))
    }

    /// The result of each event of a stream.
    pub fn events(&self) -> Vec<Value> {
        let data = self.text.lines().filter_map(|line| line.strip_prefix("data: "));
        data.map(|json| serde_json::from_str::<Value>(json).unwrap()["result"].clone()).collect()
    }
}

/// The parameters of `message/send`.
pub fn message(part: Value) -> Value {
    let part = match part {
        Value::String(_) => json!({ "kind": "text", "text": part }),
        data => json!({ "kind": "data", "data": data }),
    };
    json!({ "message": { "messageId": "m", "role": "user", "parts": [part] } })
}

impl Client {
    pub fn new(url: &str, token: &str) -> Self {
        let config =
            ureq::Agent::config_builder().http_status_as_error(false).max_redirects(0).proxy(None);
        let http = config.timeout_global(Some(Duration::from_secs(120))).build().into();
        Self { url: url.into(), token: token.into(), http }
    }

    /// `headers` take the place of the usual ones.
    pub fn request(&self, method: &str, headers: &[(&str, &str)], body: &str) -> Answer {
        let bearer = format!("Bearer {}", self.token);
        let usual = [
            ("Authorization", bearer.as_str()),
            ("Content-Type", "application/json"),
            ("Accept", "application/json, text/event-stream"),
        ];
        let kept = usual.iter().filter(|it| headers.iter().all(|given| given.0 != it.0));
        let mut request = ureq::http::Request::builder().method(method).uri(&self.url);
        for (name, value) in kept.chain(headers).filter(|it| !it.1.is_empty()) {
            request = request.header(*name, *value);
        }
        let exchange = || {
            let (head, mut body) = self.http.run(request.body(body).unwrap())?.into_parts();
            Ok(Answer {
                status: head.status.as_u16(),
                headers: head.headers,
                text: body.read_to_string()?,
            })
        };
        let broken = |it: ureq::Error| Answer {
            status: 0,
            headers: Default::default(),
            text: it.to_string(),
        };
        exchange().unwrap_or_else(broken)
    }

    pub fn post(&self, method: &str, params: Value) -> Answer {
        let body = json!({ "jsonrpc": "2.0", "id": 7, "method": method, "params": params });
        self.request("POST", &[], &body.to_string())
    }

    /// Of a call that must succeed.
    #[track_caller]
    pub fn result(&self, method: &str, params: Value) -> Value {
        let answer = self.post(method, params).json();
        assert!(answer["error"].is_null() && answer["id"] == 7, "{answer:#}");
        answer["result"].clone()
    }

    #[track_caller]
    pub fn error_code(&self, method: &str, params: Value) -> Value {
        self.post(method, params).json()["error"]["code"].clone()
    }

    /// An A2A task that has ended, from a text or from data.
    #[track_caller]
    pub fn task(&self, part: impl Into<Value>) -> Value {
        self.result("message/send", message(part.into()))
    }

    /// An MCP tool's structured content.
    #[track_caller]
    pub fn tool(&self, name: &str, arguments: Value) -> Value {
        let result = self.result("tools/call", json!({ "name": name, "arguments": arguments }));
        result["structuredContent"].clone()
    }
}

impl Node {
    pub fn endpoint(&self, name: &str) -> String {
        self.run(&["status"]).ok()["endpoints"][name].as_str().unwrap().into()
    }

    pub fn public_key(&self) -> String {
        self.run(&["status"]).ok().text("public_key").into()
    }

    /// The endpoint's port changes with each start of the node.
    pub fn client(&self, protocol: &str, token: &str) -> Client {
        let path = if protocol == "a2a" { "/a2a" } else { "" };
        Client::new(&(self.endpoint(protocol) + path), token)
    }

    /// An MCP grant needs a PIN, so for one of those the node is given `PIN` first.
    pub fn grant(&self, name: &str, protocol: &str, options: &[&str]) -> Client {
        if protocol == "mcp" {
            self.set_pin();
        }
        let added = self.run(&[&["grants", "add", name, "--for", protocol], options].concat());
        self.client(protocol, added.ok().text("token"))
    }

    pub fn add_into(&self, folder: &str, name: &str, content: impl AsRef<[u8]>) {
        let file = self.write(&format!("files/{name}"), content);
        self.run(&["documents", "add", &file, "--into", folder]).ok();
    }

    /// With a token, it can be delegated to.
    pub fn add_peer(&self, name: &str, key: &str, token: Option<&str>, options: &[&str]) -> Reply {
        let file = self.write(&format!("{name}.pem"), key);
        let mut arguments = [&["peers", "add", name, "--key", &file], options].concat();
        arguments.extend(token.map(|_| "--token"));
        self.run_with_input(&arguments, token.unwrap_or_default())
    }

    /// `ngari a2a verify`.
    pub fn verify_task(&self, task: &Value, key: &str) -> Reply {
        let (task, key) =
            (self.write("task.json", task.to_string()), self.write("signer.pem", key));
        self.run(&["a2a", "verify", &task, "--key", &key])
    }
}
