//! The ways in which an envelope may have read before mail wrapped its lines and changed its spaces.
//!
//! Only the prompt has spaces that count. Where one is in doubt, each reading is offered, the
//! likeliest first, and the signature decides. No reading can give a prompt that was not signed.

use std::collections::VecDeque;

const NO_BREAK: char = '\u{A0}';

/// An envelope's text as a row of places, each with what may have stood there.
struct Block(Vec<Vec<String>>);

pub(super) fn readings(text: &str) -> impl Iterator<Item = String> {
    let width = text.lines().map(|line| line.chars().count()).max().unwrap_or_default();
    // At no width, every break counts as one that cut a word.
    [Block::of(text, 0).read(|_, _| 0)].into_iter().chain(Block::of(text, width).readings())
}

impl Block {
    fn of(text: &str, width: usize) -> Self {
        let (mut places, mut rest, mut is_prompt) = (Vec::new(), text, false);
        loop {
            let (between, after) = rest.split_once('"').unwrap_or((rest, ""));
            places.push(vec![between.replace('\n', "").replace(NO_BREAK, " ")]);
            let Some(end) = end_of_string(after) else {
                places.extend(rest.contains('"').then(|| vec!["\"".into()]));
                return Self(places);
            };
            let string = format!("\"{}", &after[..=end]);
            if is_prompt && between.trim() == ":" {
                places.extend(doubts(&string, width));
            } else {
                places.push(vec![unwrapped(&string)]);
            }
            (rest, is_prompt) = (&after[end + 1..], unwrapped(&string) == "\"prompt\"");
        }
    }

    fn read(&self, choice: impl Fn(usize, &[String]) -> usize) -> String {
        self.0.iter().enumerate().map(|(at, options)| &*options[choice(at, options)]).collect()
    }

    /// First those in which every place suffered alike, then by how many differ from their likeliest.
    fn readings(self) -> impl Iterator<Item = String> {
        let alike = [" ", "\u{A0}"].map(|wanted| {
            self.read(|_, options| options.iter().position(|it| it == wanted).unwrap_or_default())
        });
        let others = self.0.iter().enumerate();
        let others =
            Vec::from_iter(others.flat_map(|(at, it)| (1..it.len()).map(move |n| (at, n))));

        // Each entry is a set of departures, as rising indices into `others`.
        let mut queue = VecDeque::from([Vec::<usize>::new()]);
        let departing = std::iter::from_fn(move || {
            let taken = queue.pop_front()?;
            let last = taken.last().map(|index| others[*index].0);
            let next = (0..others.len()).filter(|index| last < Some(others[*index].0));
            let room = super::MOST_CHECKS.saturating_sub(queue.len());
            queue.extend(next.take(room).map(|index| [&taken[..], &[index]].concat()));
            let option = |at| taken.iter().map(|index| others[*index]).find(|it| it.0 == at);
            Some(self.read(|at, _| option(at).map_or(0, |it| it.1)))
        });
        alike.into_iter().chain(departing)
    }
}

/// Where the closing quote is. A line break may stand between a backslash and what it escapes.
fn end_of_string(text: &str) -> Option<usize> {
    let mut is_escaped = false;
    text.find(|c| {
        let ends = c == '"' && !is_escaped;
        is_escaped = if c == '\n' { is_escaped } else { c == '\\' && !is_escaped };
        ends
    })
}

fn unwrapped(string: &str) -> String {
    string.lines().map(str::trim).collect()
}

/// `width` is that of the longest line.
fn doubts(prompt: &str, width: usize) -> Vec<Vec<String>> {
    let is_gap = |c: &char| matches!(*c, ' ' | '\n' | NO_BREAK);
    let characters = Vec::from_iter(prompt.chars());
    let runs = characters.chunk_by(|a, b| is_gap(a) == is_gap(b)).map(String::from_iter);
    let runs = Vec::from_iter(runs);
    let place = |(at, run): (usize, &String)| {
        if !run.chars().all(|c| is_gap(&c)) {
            return vec![run.clone()];
        }
        let kept = run.replace('\n', "");
        let mut options = vec![kept.replace(NO_BREAK, " "), kept.clone()];
        if run.contains('\n') {
            // A gap is never first or last, since the quotes are.
            let (before, after) = (&runs[at - 1], &runs[at + 1]);
            let is_cut = before.ends_with('-') && before.len() > 1
                || before.chars().chain(after.chars()).count() > width;
            options.insert(if kept.is_empty() && !is_cut { 0 } else { 2 }, " ".into());
            options.extend([options[0].clone() + " ", String::new()]);
        }
        let is_first = |(at, option): &(usize, &String)| !options[..*at].contains(option);
        options.iter().enumerate().filter(is_first).map(|it| it.1.clone()).collect()
    };
    runs.iter().enumerate().map(place).collect()
}
