//! Decides what is shown, and what a press means. No I/O: every time is handed in.

use std::time::Duration;

use ngari_service::DisplaySize;

use crate::button::Button;
use crate::{Screen, Signal, Trouble};

/// A press that comes sooner after a change was meant for what stood there before.
const GLANCE: Duration = Duration::from_secs(1);
const PAGE: Duration = Duration::from_secs(3);
/// A press of a length between these two does nothing, so that a slip cannot turn no into yes.
const LONGEST_SHORT: Duration = Duration::from_secs(1);
const SHORTEST_LONG: Duration = Duration::from_secs(2);
const STUCK: Duration = Duration::from_secs(10);
const DIGEST_SHOWN: usize = 8;

/// An action, in words that were drawn from its frozen bytes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Card {
    pub id: String,
    /// The action's digest, in hex.
    pub digest: String,
    /// The heading. It has at most seven letters, so that the digest fits beside it.
    pub title: &'static str,
    /// The text to show. Each line starts a new row, and all are shown before a press can approve.
    pub lines: Vec<String>,
    /// The owner has chosen it in another way, so the button may act on it without a display.
    pub selected: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Node {
    #[default]
    Starting,
    Ready,
    Fault(Trouble),
}

/// All that the panel knows of the node.
#[derive(Clone, Debug, Default)]
pub struct World {
    pub node: Node,
    /// The one that is next.
    pub card: Option<Card>,
    /// Shown while there is no card.
    pub notice: Option<String>,
    pub working: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Choice {
    Approve,
    Deny,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Decision {
    pub choice: Choice,
    pub card: Card,
}

/// How far the card has been shown since anything last changed.
#[derive(Debug, Default)]
struct Showing {
    since: Duration,
    pages: Vec<Screen>,
    page: usize,
    page_drawn: Option<Duration>,
    first_drawn: Option<Duration>,
    last_drawn: Option<Duration>,
}

#[derive(Debug, Default)]
pub struct Panel {
    size: DisplaySize,
    world: World,
    button: Button,
    showing: Showing,
    has_display: bool,
    /// A part that should be there is not.
    missing: Option<Trouble>,
}

impl Panel {
    pub fn new(size: DisplaySize) -> Self {
        Self { size, ..Self::default() }
    }

    fn show_anew(&mut self, now: Duration) {
        let pages = self.world.card.as_ref().map(|Card { title, digest, lines, .. }| {
            Screen::pages(&format!("{title} {digest:.DIGEST_SHOWN$}"), lines, self.size)
        });
        self.showing =
            Showing { since: now, pages: pages.unwrap_or_default(), ..Showing::default() };
    }

    pub fn hear(&mut self, world: World, now: Duration) {
        let changed = world.card != self.world.card;
        self.world = world;
        if changed {
            self.show_anew(now);
        }
    }

    pub fn set_missing(&mut self, part: Option<Trouble>) {
        self.missing = part;
    }

    pub fn button_found(&mut self, down: bool, now: Duration) {
        self.button = Button::found(down, now);
    }

    /// `at` is when it happened, however late it is told.
    pub fn edge(&mut self, down: bool, at: Duration) {
        self.button.edge(down, at);
    }

    pub fn has_display(&self) -> bool {
        self.has_display
    }

    pub fn display_gone(&mut self, now: Duration) {
        if std::mem::take(&mut self.has_display) {
            self.show_anew(now);
        }
    }

    /// The display has taken this screen. Nothing counts as shown before that.
    pub fn drawn(&mut self, screen: &Screen, now: Duration) {
        self.has_display = true;
        let showing = &mut self.showing;
        if showing.pages.get(showing.page) == Some(screen) {
            showing.page_drawn.get_or_insert(now);
            showing.first_drawn.get_or_insert(now);
            if showing.page + 1 == showing.pages.len() {
                showing.last_drawn.get_or_insert(now);
            }
        }
    }

    /// What the display should show.
    pub fn screen(&mut self, now: Duration) -> Screen {
        let (held, size) = (self.button.held_for(now), self.size);
        if held >= STUCK {
            self.show_anew(now);
            return Screen::saying(Trouble::Button.words(), size);
        }
        let showing = &mut self.showing;
        if showing.page_drawn.take_if(|drawn| now >= *drawn + PAGE).is_some() {
            showing.page = (showing.page + 1) % showing.pages.len();
        }
        let words = match (showing.pages.get(showing.page), &self.world.notice) {
            (Some(_), _) if held >= SHORTEST_LONG => "Release to deny",
            (Some(page), _) => return page.clone(),
            (None, Some(notice)) if self.missing != Some(Trouble::Button) => notice,
            (None, _) => match (self.missing, self.world.node) {
                (Some(trouble), _) | (_, Node::Fault(trouble)) => trouble.words(),
                (_, Node::Starting) => "Starting",
                (_, Node::Ready) => "Ready",
            },
        };
        Screen::saying(words, size)
    }

    pub fn signal(&self, now: Duration) -> Signal {
        let card = self.world.card.as_ref();
        match (self.missing, self.world.node) {
            _ if self.button.held_for(now) >= STUCK => Signal::Fault(Trouble::Button),
            _ if card.is_some_and(|card| card.selected || self.has_display) => Signal::Waiting,
            _ if self.world.working => Signal::Working,
            (_, Node::Fault(trouble)) | (Some(trouble), _) => Signal::Fault(trouble),
            _ if card.is_some() => Signal::Waiting,
            (_, Node::Starting) => Signal::Starting,
            (_, Node::Ready) => Signal::Ready,
        }
    }

    /// All edges up to `now` must have been given. A card is decided once.
    pub fn decide(&mut self, now: Duration) -> Option<Decision> {
        let press = self.button.take_press(now)?;
        let (choice, drawn) = match press.length {
            length if length <= LONGEST_SHORT => (Choice::Approve, self.showing.last_drawn),
            length if (SHORTEST_LONG..STUCK).contains(&length) => {
                (Choice::Deny, self.showing.first_drawn)
            }
            _ => return None,
        };
        let counts_from = match self.has_display {
            true => drawn? + GLANCE,
            false => {
                self.world.card.as_ref().filter(|it| it.selected).map(|_| self.showing.since)?
            }
        };
        let card = self.world.card.take_if(|_| press.began >= counts_from)?;
        self.show_anew(now);
        Some(Decision { choice, card })
    }
}
