//! One module for each family of commands.

mod a2a;
mod accounts;
mod approvals;
mod audit;
mod backup;
mod bench;
mod chat;
mod demo;
mod desktop;
mod doctor;
mod documents;
mod eval;
mod grants;
mod handoff;
mod invoices;
mod keys;
mod listings;
mod manual;
mod mcp;
mod mcp_config;
mod models;
mod node;
mod owner;
mod panel;
mod peers;
mod repair;
mod settings;
mod somewhere;
mod status;
mod stdio;
mod tls;
mod trash;
mod turn;
mod update;
mod vault;

use ngari_error::Fault;
use ngari_terminal::outcome::Outcome;

use crate::arguments::{Arguments, Backup, Bench, Command, Documents, Mcp, Panel};
use crate::client::Client;

pub(crate) async fn run(arguments: Arguments) -> Result<Outcome, Fault> {
    let (style, client) = (arguments.style(), Client { state: arguments.state()? });
    match arguments.command {
        Command::Demo(options) => demo::run(&client.state, options, style).await,
        Command::Run(options) => node::run(client.state, options, style).await,
        Command::Status => Ok(status::show(&client).await),
        Command::Config(command) => settings::config(&client, command).await,
        Command::Owner(command) => owner::run(&client, command).await,
        Command::Documents(Documents::Add { paths, into, replace }) => {
            documents::add(&client, &paths, into.as_deref(), replace).await
        }
        Command::Documents(Documents::List) => documents::list(&client).await,
        Command::Documents(Documents::Remove { path }) => documents::remove(&client, path).await,
        Command::Documents(Documents::Trash) => trash::list(&client).await,
        Command::Documents(Documents::Restore { path, id }) => {
            trash::restore(&client, path, id).await
        }
        Command::Documents(Documents::EmptyTrash { id }) => trash::empty(&client, id).await,
        Command::Chat(options) => chat::run(&client, options, style).await,
        Command::Invoices(command) => invoices::run(&client, command).await,
        Command::Memories(command) => listings::memories(&client, command).await,
        Command::Routines(command) => listings::routines(&client, command).await,
        Command::Accounts { command: None } => listings::accounts(&client).await,
        Command::Accounts { command: Some(command) } => accounts::run(&client, command).await,
        Command::Eval(options) => eval::run(&client.state, options, style).await,
        Command::Ask { text, wait } => turn::take(&client, "/ask", text.join(" "), wait).await,
        Command::Open { link, wait, hold } => {
            let opened = turn::take(&client, "/open", link, wait).await;
            Ok(opened.unwrap_or_else(Outcome::from).held_if(hold))
        }
        Command::Completions { shell } => Ok(manual::completions(shell)),
        Command::Manual { folder } => manual::pages(&folder),
        Command::Desktop => desktop::register(&client.state),
        Command::Vault(command) => vault::run(client, command, style).await,
        Command::Grants(command) => grants::run(&client, command).await,
        Command::Peers(command) => peers::run(&client, command).await,
        Command::Handoff(command) => handoff::run(&client, command, style).await,
        Command::A2a(command) => a2a::run(&client, command).await,
        Command::Mcp { command: None } => mcp::serve(client).await,
        Command::Mcp { command: Some(Mcp::Config { client: which }) } => {
            mcp_config::show(&client, which).await
        }
        Command::Somewhere(command) => ngari_somewhere_commands::run(&client, command, style).await,
        Command::Tls(command) => tls::run(&client, command).await,
        Command::Tool { name, arguments } => turn::tool(&client, &name, arguments, style).await,
        Command::Approvals(command) => approvals::run(&client, command).await,
        Command::Audit(command) => audit::run(&client, command).await,
        Command::Key(command) => keys::run(&client, command, style).await,
        Command::Backup(Backup::Create { file }) => backup::create(&client, &file).await,
        Command::Backup(Backup::Verify { file }) => Ok(backup::verify(file).await),
        Command::Restore { file, keeping } => backup::restore(client.state, file, keeping).await,
        Command::Repair { dry_run, tpm } => repair::run(&client, dry_run, tpm).await,
        Command::Panel(Panel::Simulate) => panel::simulate(&client, style).await,
        Command::Panel(Panel::Alarm { cause, wires }) => {
            panel::alarm(cause.into(), wires.into()).await
        }
        Command::Update(command) => update::run(&client, command).await,
        Command::Doctor(given) => Ok(doctor::run(&client, given.tpm, given.wires.into()).await),
        Command::Bench(Bench::Inference(options)) => bench::inference(&client.state, options),
        Command::Models(command) => models::run(&client.state, command),
    }
}
