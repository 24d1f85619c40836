//! Both ends of a channel, over real socket pairs.
#![allow(unreachable_pub, clippy::unwrap_used)]

use std::io::{Read, Write};
use std::os::unix::net::UnixStream;
use std::sync::Arc;

use ngari_channel::{Answer, CallError, Descriptor};
use ngari_error::Fault;

ngari_channel::protocol! {
    peer "the echo", limit 1 << 20;
    fn repeat(text: String, times: usize) -> String, within 60;
    fn greet(socket: Descriptor) -> (), within 60;
    fn refuse() -> (), within 60;
    fn stall() -> (), within 1;
}

struct Echo;

impl Serve for Echo {
    async fn repeat(&self, text: String, times: usize) -> Answer<String> {
        Ok(text.repeat(times))
    }

    async fn greet(&self, socket: Descriptor) -> Answer<()> {
        UnixStream::from(socket.0).write_all(b"hello").unwrap();
        Ok(())
    }

    async fn refuse(&self) -> Answer<()> {
        Err(Refusal::No.into())
    }

    async fn stall(&self) -> Answer<()> {
        std::future::pending().await
    }
}

fn connect(client: &Client) {
    let (near, far) = UnixStream::pair().unwrap();
    serve(far.into(), Arc::new(Echo)).unwrap();
    client.attach(near.into()).unwrap();
}

fn connected() -> Client {
    let client = Client::default();
    connect(&client);
    client
}

#[tokio::test]
async fn large_concurrent_calls_each_get_their_own_answer() {
    let client = connected();
    let (a, b) = tokio::join!(client.repeat("a".repeat(500_000), 2), client.repeat("b".into(), 3));
    assert_eq!(a.unwrap(), "a".repeat(1_000_000));
    assert_eq!(b.unwrap(), "bbb");
}

#[tokio::test]
async fn a_descriptor_travels_with_its_message() {
    let (mut ours, theirs) = UnixStream::pair().unwrap();
    connected().greet(Descriptor(theirs.into())).await.unwrap();
    let mut greeting = [0; 5];
    ours.read_exact(&mut greeting).unwrap();
    assert_eq!(&greeting, b"hello");
}

#[tokio::test]
async fn a_message_over_the_limit_is_refused_and_the_channel_lives_on() {
    let client = connected();
    for (text, times) in [("a".repeat(2 << 20), 1), ("a".into(), 2 << 20)] {
        let fault = Fault::from(client.repeat(text, times).await.unwrap_err());
        assert!(fault.message.contains("over the limit"), "{fault}");
    }
    assert_eq!(client.repeat("a".into(), 1).await.unwrap(), "a");
}

#[tokio::test]
async fn a_peer_that_announces_an_oversized_frame_is_cut_off() {
    let (mut near, far) = UnixStream::pair().unwrap();
    let server = serve(far.into(), Arc::new(Echo)).unwrap();
    near.write_all(&[0xff; 12]).unwrap();
    server.await.unwrap();
    assert_eq!(near.read(&mut [0]).unwrap(), 0);
}

#[tokio::test]
async fn a_caller_learns_whether_the_peer_may_have_acted() {
    assert!(matches!(Client::default().stall().await, Err(CallError::Unreachable(_))));
    assert!(matches!(connected().stall().await, Err(CallError::Lost(_))));
    assert!(matches!(connected().refuse().await, Err(CallError::Refused(_))));
}

#[tokio::test]
async fn a_call_to_a_dead_peer_goes_to_its_successor() {
    let client = Client::default();
    let (near, far) = UnixStream::pair().unwrap();
    client.attach(near.into()).unwrap();
    drop(far);
    let restart = async {
        tokio::task::yield_now().await;
        connect(&client);
    };
    let (answer, ()) = tokio::join!(client.repeat("a".into(), 2), restart);
    assert_eq!(answer.unwrap(), "aa");
}

ngari_error::errors! {
    enum Refusal in "test" {
        No => "no", "Do not.";
    }
}
