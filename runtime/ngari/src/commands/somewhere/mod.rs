//! `ngari somewhere`.

mod handover;
mod operator;
mod participant;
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
        Somewhere::Participate(command) => participant::run(client, command, style).await,
        Somewhere::Operate(command) => operator::run(client, command, style).await,
    }
}
