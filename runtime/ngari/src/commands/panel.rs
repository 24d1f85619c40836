//! `ngari panel`.

use std::io::{self, IsTerminal};
use std::time::{Duration, Instant};

use ngari_approval_api::owner::{self, PanelView};
use ngari_error::Fault;
use ngari_panel::{Node, Screen, Trouble, World};
use ngari_panel_drivers::Running;
use ngari_service::PanelWiring;
use ngari_terminal::input;
use ngari_terminal::outcome::{Outcome, Style, remark, say};
use tokio::sync::mpsc;

use super::node;
use crate::client::Client;
use crate::pin;

const BETWEEN_CALLS: Duration = Duration::from_millis(40);
const SHORT: Duration = Duration::from_millis(100);
const LONG: Duration = Duration::from_millis(2500);
const KEYS: &str =
    "Type p for a short press, which approves, or h to hold, which denies; then Enter.";

pub(super) async fn alarm(trouble: Trouble, wiring: PanelWiring) -> Result<Outcome, Fault> {
    let (stop, (running, _)) = (node::stop_signal()?, Running::start(wiring));
    running
        .panel()
        .hear(World { node: Node::Fault(trouble), ..World::default() }, ngari_panel_drivers::now());
    stop.await;
    Ok(Outcome::default())
}

/// Only the keys and the drawing are here. The node's own state machine decides.
struct Simulator {
    id: String,
    node: owner::Client,
    face: Option<PanelView>,
    style: Style,
}

impl Simulator {
    async fn hold(&mut self, down: bool, length: Duration) -> Result<(), Fault> {
        let mut began = None;
        while began.is_none_or(|began: Instant| began.elapsed() < length) {
            let shown = self.face.as_ref().map_or_else(Screen::default, |it| it.screen.clone());
            let face =
                self.node.simulate_panel(self.id.clone(), down, shown, pin::at_hand()).await?;
            began.get_or_insert_with(Instant::now);
            if self.face.as_ref() != Some(&face) {
                self.draw(&face);
                self.face = Some(face);
            }
            tokio::time::sleep(BETWEEN_CALLS).await;
        }
        Ok(())
    }

    fn draw(&self, PanelView { screen, signal }: &PanelView) {
        let edge = "─".repeat(screen.rows().first().map_or(0, String::len));
        let rows: String = screen.rows().iter().map(|row| format!("│{row}│\n")).collect();
        let picture = format!("┌{edge}┐\n{rows}└{edge}┘\nLED {}\n", signal.describe());
        match self.style {
            Style::Json => remark(&picture),
            Style::Text if io::stdout().is_terminal() => {
                print!("\x1b[H\x1b[2J");
                say(&format!("{picture}\n{KEYS}"));
            }
            Style::Text => say(&picture),
        }
    }

    /// Until standard input ends.
    async fn run(&mut self) -> Result<(), Fault> {
        // The PIN is asked for before another thread reads the terminal.
        pin::with_pin(async |_| self.hold(false, SHORT).await).await?;
        let (typed, mut lines) = mpsc::channel(16);
        std::thread::spawn(move || {
            while let Ok(Some(line)) = input::next_line()
                && typed.blocking_send(line).is_ok()
            {}
        });
        loop {
            self.hold(false, SHORT).await?;
            match lines.try_recv().as_deref().map(str::trim) {
                Ok("p") => self.hold(true, SHORT).await?,
                Ok("h") => self.hold(true, LONG).await?,
                Ok(_) => remark(KEYS),
                Err(mpsc::error::TryRecvError::Empty) => {}
                Err(mpsc::error::TryRecvError::Disconnected) => return Ok(()),
            }
        }
    }
}

pub(super) async fn simulate(client: &Client, style: Style) -> Result<Outcome, Fault> {
    let mut simulator =
        Simulator { id: ngari_random::new_id()?, node: client.owner()?, face: None, style };
    node::unless_interrupted(simulator.run()).await.unwrap_or(Ok(()))?;
    Ok(simulator.face.map(|face| Outcome::new(face, "")).unwrap_or_default())
}
