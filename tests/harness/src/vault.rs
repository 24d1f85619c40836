//! A client of the vault's routes.

use std::fs;

use serde_json::{Value, json};

use crate::{Answer, Client, Node};

pub const PASSWORD: &str = "flour and water";

/// One that an agent may write.
pub fn document(body: &str) -> Value {
    json!({ "title": "A title", "summary": "In short", "tags": ["a"], "authors": ["an agent"], "source": "a test", "body": body })
}

impl Client {
    /// For a route from this one's URL. It shares the connections.
    pub fn at(&self, route: &str) -> Self {
        let mut client = self.clone();
        client.url += route;
        client
    }

    /// A null body is none.
    pub fn send(&self, method: &str, route: &str, body: &Value) -> Answer {
        let headers = [("Authorization", "")];
        let body = if body.is_null() { String::new() } else { body.to_string() };
        self.at(route).request(method, &headers[..usize::from(self.token.is_empty())], &body)
    }

    pub fn get(&self, route: &str) -> Answer {
        self.send("GET", route, &Value::Null)
    }

    pub fn note(&self, path: &str) -> Answer {
        self.get(&format!("/api/vault/notes/by-path?path={path}"))
    }

    pub fn create(&self, path: &str, body: &str) -> Answer {
        self.send("POST", "/api/vault/notes", &json!({ "path": path, "document": document(body) }))
    }

    pub fn update(&self, path: &str, revision: &Value, body: &str) -> Answer {
        let fields =
            json!({ "path": path, "expectedRevision": revision, "document": document(body) });
        self.send("PUT", "/api/vault/notes/by-path", &fields)
    }
}

impl Node {
    /// Straight onto the disk.
    pub fn put_in_vault(&self, path: &str, content: impl AsRef<[u8]>) {
        let path = self.path("state/vault").join(path);
        fs::create_dir_all(path.parent().unwrap()).and_then(|()| fs::write(path, content)).unwrap();
    }

    pub fn claim(&self) {
        self.run_with_input(&["owner", "password"], PASSWORD).ok();
    }

    /// An invite, with its space's id.
    pub fn share(&self, folder: &str) -> (String, String) {
        let shared = self.run(&["vault", "share", folder, "--write", "--yes"]).ok();
        (shared.text("inviteUrl").into(), shared.text("sharedSpaceId").into())
    }

    pub fn collaborator(&self, invite: &str) -> Client {
        let answer = self.client("console", "").send(
            "POST",
            "/api/shared-spaces/invites/redeem",
            &json!({ "inviteUrl": invite }),
        );
        self.client("console", answer.json()["accessToken"].as_str().unwrap())
    }

    /// One that may write the whole vault.
    pub fn connected_agent(&self) -> Client {
        let link = json!({ "connectionUrl": self.run(&["vault", "connect", "--write"]).ok()["connectionUrl"] });
        let answer =
            self.client("console", "").send("POST", "/api/agent/connections/redeem", &link);
        self.client("console", answer.json()["credential"].as_str().unwrap())
    }
}
