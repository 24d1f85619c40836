//! `ngari somewhere`.

mod handover;
mod operator;
mod running;

use ngari_channel::Fault;

use crate::arguments::Somewhere;
use crate::client::Client;
use crate::outcome::{Outcome, Style};

pub(super) async fn run(
    client: &Client,
    command: Somewhere,
    style: Style,
) -> Result<Outcome, Fault> {
    match command {
        Somewhere::Operate(command) => operator::run(client, command, style).await,
    }
}
