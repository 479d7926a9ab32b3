//! Runs routes on a free port of the loopback, and posts to them.

use std::io::{Read, Write};
use std::net::{Ipv4Addr, SocketAddr, TcpListener, TcpStream};
use std::thread;

use axum::Router;
use julia_xla_examples::server::serve_until;
use serde_json::Value as Json;

#[derive(Clone, Copy)]
pub struct Client(SocketAddr);

/// The server has to stop cleanly afterwards.
pub fn with_server(routes: Router, test: impl FnOnce(Client)) {
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).unwrap();
    let client = Client(listener.local_addr().unwrap());
    let (stop, stopped) = tokio::sync::oneshot::channel::<()>();
    let server = thread::spawn(|| {
        let serving = serve_until(listener, routes, async { _ = stopped.await });
        tokio::runtime::Runtime::new().unwrap().block_on(serving).unwrap();
    });
    test(client);
    drop(stop);
    server.join().unwrap();
}

impl Client {
    pub fn post(self, path: &str, body: &str) -> (u16, Json) {
        let (mut connection, mut response) = (TcpStream::connect(self.0).unwrap(), String::new());
        let headers = format!("Host: test\r\nConnection: close\r\nContent-Length: {}", body.len());
        write!(connection, "POST {path} HTTP/1.1\r\n{headers}\r\n\r\n{body}").unwrap();
        connection.read_to_string(&mut response).unwrap();
        let (head, body) = response.split_once("\r\n\r\n").unwrap();
        (head.split(' ').nth(1).unwrap().parse().unwrap(), serde_json::from_str(body).unwrap())
    }

    pub fn assert_refused(self, path: &str, body: &str, status: u16, reason: &str) {
        let (found, answer) = self.post(path, body);
        let message = answer["error"]["message"].as_str().unwrap_or_default();
        assert!(found == status && message.contains(reason), "{body}: {found} {answer}");
    }
}
