//! A small HTTP server on loopback, to stand in for a provider.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex};

#[derive(Clone, Debug)]
pub struct Request {
    /// With its query.
    pub path: String,
    head: Vec<String>,
    pub body: String,
}

pub struct Web {
    pub url: String,
    requests: Arc<Mutex<Vec<Request>>>,
}

impl Request {
    fn read(client: &TcpStream) -> Self {
        let mut reader = BufReader::new(client);
        let lines = (&mut reader).lines().map_while(Result::ok);
        let head: Vec<String> = lines.take_while(|line| !line.is_empty()).collect();
        let path = head.first().and_then(|line| line.split(' ').nth(1)).unwrap_or_default().into();
        let mut request = Self { path, head, body: String::new() };
        let length = request.header("content-length").map_or(0, |it| it.parse().unwrap());
        let _ = reader.take(length).read_to_string(&mut request.body);
        request
    }

    pub fn method(&self) -> &str {
        self.head.first().and_then(|line| line.split(' ').next()).unwrap_or_default()
    }

    /// `name` is in lower case.
    pub fn header(&self, name: &str) -> Option<&str> {
        self.head.iter().find_map(|line| line.strip_prefix(name)?.strip_prefix(": "))
    }
}

/// `status` may go on with headers.
pub fn response(status: &str, body: impl AsRef<[u8]>) -> Vec<u8> {
    let length = body.as_ref().len();
    let head =
        format!("HTTP/1.1 {status}\r\ncontent-length: {length}\r\nconnection: close\r\n\r\n");
    [head.as_bytes(), body.as_ref()].concat()
}

impl Web {
    pub fn start(mut answer: impl FnMut(&Request) -> Vec<u8> + Send + 'static) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let web = Self {
            url: format!("http://{}", listener.local_addr().unwrap()),
            requests: Arc::default(),
        };
        let requests = web.requests.clone();
        std::thread::spawn(move || {
            for mut client in listener.incoming().flatten() {
                let request = Request::read(&client);
                requests.lock().unwrap().push(request.clone());
                let _ = client.write_all(&answer(&request));
            }
        });
        web
    }

    pub fn requests(&self) -> Vec<Request> {
        self.requests.lock().unwrap().clone()
    }
}
