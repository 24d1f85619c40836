//! A press counts only for the action that was on show, unchanged, before the press began.

use std::time::Duration;

use ngari_panel::Choice::{Approve, Deny};
use ngari_panel::{Card, Choice, Node, Panel, Signal, Trouble, World};

/// A panel with a clock, and a display that draws at once while it is plugged in.
#[derive(Default)]
struct Bench {
    panel: Panel,
    millis: u64,
    unplugged: bool,
    decided: Vec<(Choice, String)>,
}

fn card(id: &str, to: &str) -> Card {
    let (digest, lines) = (id.repeat(64), vec![format!("to {to}")]);
    Card { id: id.into(), digest, title: "Mail", lines, selected: false }
}

impl Bench {
    fn showing(card: Card) -> Self {
        let mut bench = Self::default();
        bench.offer(card).wait(1100);
        bench
    }

    fn now(&self) -> Duration {
        Duration::from_millis(self.millis)
    }

    fn offer(&mut self, card: Card) -> &mut Self {
        let world = World { node: Node::Ready, card: Some(card), ..World::default() };
        self.panel.hear(world, self.now());
        self
    }

    fn wait(&mut self, millis: u64) -> &mut Self {
        for _ in 0..millis {
            self.millis += 1;
            let now = self.now();
            if self.unplugged {
                self.panel.display_gone(now);
            } else if self.millis.is_multiple_of(10) {
                let screen = self.panel.screen(now);
                self.panel.drawn(&screen, now);
            }
            self.decided.extend(self.panel.decide(now).map(|it| (it.choice, it.card.id)));
        }
        self
    }

    fn edge(&mut self, down: bool) -> &mut Self {
        self.panel.edge(down, self.now());
        self
    }

    fn press(&mut self, millis: u64) -> Option<Choice> {
        self.edge(true).wait(millis).release()
    }

    fn release(&mut self) -> Option<Choice> {
        self.edge(false).wait(100).decided.pop().map(|(choice, _)| choice)
    }

    fn text(&mut self) -> String {
        self.panel.screen(self.now()).rows().concat()
    }
}

#[test]
fn a_short_press_approves_a_long_one_denies_and_any_other_does_nothing() {
    let lengths = [5, 29, 30, 1000, 1001, 1999, 2000, 9999, 10_000, 60_000];
    let meant =
        [None, None, Some(Approve), Some(Approve), None, None, Some(Deny), Some(Deny), None, None];
    assert_eq!(lengths.map(|length| Bench::showing(card("a", "x")).press(length)), meant);
}

#[test]
fn a_bouncing_contact_is_one_press_and_a_glitch_does_not_cut_a_long_one_short() {
    let bounce = |bench: &mut Bench, to: bool| {
        for level in [to, !to, to, !to, to] {
            bench.edge(level).wait(3);
        }
    };
    for (halves, meant) in [(100, Approve), (1100, Deny)] {
        let mut bench = Bench::showing(card("a", "x"));
        bounce(&mut bench, true);
        bench.wait(halves).edge(false).wait(10).edge(true).wait(halves);
        bounce(&mut bench, false);
        assert_eq!(bench.wait(500).decided, [(meant, "a".into())]);
    }
}

#[test]
fn a_press_does_not_count_for_an_action_that_came_or_changed_around_it() {
    let mut bench = Bench::showing(card("a", "x"));
    assert_eq!(bench.edge(true).wait(100).offer(card("b", "y")).wait(100).release(), None);
    assert_eq!(bench.offer(card("c", "z")).wait(900).press(100), None);
    bench.wait(2000).edge(true).wait(50).offer(card("b", "y")).wait(20).offer(card("c", "z"));
    assert_eq!(bench.wait(50).release(), None);
    assert_eq!(bench.wait(1100).press(100), Some(Approve));
    assert_eq!(bench.wait(2000).press(100), None, "a card is decided once");
}

#[test]
fn a_long_recipient_can_be_approved_only_once_all_of_it_has_been_on_show() {
    let long = card("a", &format!("boss@example.com.{}.example.net", "x".repeat(50)));
    let mut bench = Bench::showing(long.clone());
    assert!(bench.text().ends_with('>') && !bench.text().contains(".net"));
    assert_eq!(bench.press(100), None);
    assert!(bench.wait(2800).text().contains("example.net"));
    assert_eq!(bench.press(100), Some(Approve));
    assert_eq!(Bench::showing(long).press(2500), Some(Deny));
}

#[test]
fn no_press_approves_before_every_line_has_been_on_show() {
    let lines = [
        "to a@example.com",
        "first time",
        "from outside text",
        "subject: Hi",
        "attached: a.pdf",
        "attached: b.pdf",
        "attached: c.pdf",
    ];
    let mut bench =
        Bench::showing(Card { lines: lines.map(String::from).into(), ..card("a", "x") });
    let mut seen = bench.text();
    while bench.press(100).is_none() {
        seen += &bench.wait(300).text();
        assert!(bench.millis < 20_000, "no press counts");
    }
    assert!(lines.iter().all(|line| seen.contains(line)), "{seen}");
}

#[test]
fn a_button_that_is_stuck_or_was_found_down_approves_nothing() {
    let mut bench = Bench::showing(card("a", "x"));
    bench.panel.button_found(true, bench.now());
    assert_eq!(bench.wait(200).release(), None);
    bench.edge(true).wait(11_000);
    assert_eq!(bench.panel.signal(bench.now()), Signal::Fault(Trouble::Button));
    assert!(bench.text().contains("stuck"));
    assert_eq!((bench.release(), bench.press(100)), (None, None));
    assert_eq!(bench.wait(1000).press(100), Some(Approve));
}

#[test]
fn edges_that_are_told_late_or_lost_do_not_make_a_long_press_short() {
    let mut bench = Bench::showing(card("a", "x"));
    let began = bench.now();
    bench.wait(3000).panel.edge(true, began);
    assert_eq!(bench.release(), Some(Deny));

    let mut bench = Bench::showing(card("a", "x"));
    assert_eq!(bench.edge(true).wait(300).press(100), None);
}

#[test]
fn without_a_display_the_button_acts_only_on_what_was_selected_before_the_press() {
    let mut bench = Bench::showing(card("a", "x"));
    bench.unplugged = true;
    assert_eq!(bench.wait(10).press(100), None);
    let selected = Card { selected: true, ..card("a", "x") };
    assert_eq!(bench.edge(true).wait(50).offer(selected).wait(50).release(), None);
    assert_eq!(bench.press(100), Some(Approve));
}

#[test]
fn a_display_that_comes_back_must_show_the_action_again() {
    let mut bench = Bench::showing(card("a", "x"));
    bench.unplugged = true;
    bench.wait(10).unplugged = false;
    assert_eq!(bench.wait(500).press(100), None);
    assert_eq!(bench.wait(500).press(100), Some(Approve));
}

#[test]
fn whatever_happens_an_approval_is_of_what_stood_there_a_second_before_the_press() {
    let mut approvals = 0;
    for seed in 0..60 {
        let (mut rng, mut bench) = (fastrand::Rng::with_seed(seed), Bench::default());
        let (mut id, mut changed, mut down, mut pressed) = (String::new(), 0, false, 0);
        for step in 0..80 {
            match rng.u8(..8) {
                0 => (id, changed) = (format!("{step:x}"), bench.millis),
                1 => (bench.unplugged, changed) = (!bench.unplugged, bench.millis),
                _ => {
                    down = !down;
                    pressed = if down { bench.millis } else { pressed };
                    bench.edge(down);
                }
            }
            let held = bench.millis - pressed;
            if changed == bench.millis {
                bench.offer(card(&id, "x"));
            }
            bench.wait(rng.choice([40, 200, 700, 1500]).unwrap_or_default());
            if let Some((Approve, approved)) = bench.decided.pop() {
                assert!(approved == id && !bench.unplugged, "seed {seed}");
                assert!(pressed >= changed + 1000 && held <= 1000, "seed {seed}");
                approvals += 1;
            }
        }
    }
    assert!(approvals > 50, "only {approvals} approvals were tried");
}

#[test]
fn the_led_tells_each_state_apart_and_counts_out_a_fault() {
    use Signal::{Fault, Ready, Starting, Waiting, Working};
    let flashes = |signal: Signal, millis: u64| {
        let lit = |at| signal.is_lit(Duration::from_millis(at));
        (0..millis).filter(|at| lit(*at) && (*at == 0 || !lit(at - 1))).count()
    };
    assert_eq!([Starting, Ready, Waiting, Working].map(|it| flashes(it, 8000)), [4, 2, 1, 40]);
    assert_eq!([Trouble::Display, Trouble::Tpm].map(|it| flashes(Fault(it), 3000)), [2, 3]);

    let mut bench = Bench { unplugged: true, ..Bench::default() };
    assert_eq!(bench.panel.signal(Duration::ZERO), Starting);
    assert_eq!(bench.offer(card("a", "x")).panel.signal(Duration::ZERO), Waiting);
    bench.panel.set_missing(Some(Trouble::Display));
    assert_eq!(bench.panel.signal(Duration::ZERO), Fault(Trouble::Display));
}
