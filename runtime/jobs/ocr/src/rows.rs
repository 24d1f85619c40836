//! Puts the strips of a page into rows, so that a label and its amount share one.

use std::fmt;

use crate::recognition::Word;
use crate::strip::{Strip, seen_along};

/// A strip with less than this mean confidence is a smudge, a logo or a bar code.
const LEAST_CONFIDENCE: f32 = 0.5;
/// Strips share a row if their middles are no further apart than this part of the lower one's height.
const SAME_ROW: f32 = 0.5;
/// The part of a strip's height that its letters take.
const LETTER_HEIGHT: f32 = 0.8;

/// A strip on the upright page.
struct Run {
    x: f32,
    y: f32,
    length: f32,
    height: f32,
    /// By how much it falls for each step to the right, as on a curled receipt.
    slope: Option<f32>,
    words: Vec<Word>,
}

/// A page's rows, from the top. It is displayed in Tesseract's TSV format, which is the one that the
/// readers take from either engine.
pub struct Rows(Vec<Vec<Run>>);

impl Rows {
    pub(crate) fn of(strips: Vec<(Strip, Vec<Word>)>, direction: f32) -> Self {
        let is_text = |(_, words): &(Strip, Vec<Word>)| {
            words.iter().map(|it| it.confidence).sum::<f32>()
                > LEAST_CONFIDENCE * words.len() as f32
        };
        let upright = |(strip, words): (Strip, Vec<Word>)| {
            let (x, y) = seen_along(strip.centre, direction);
            let slope = strip.is_long().then(|| (strip.angle - direction).tan());
            Run { x, y, length: strip.length, height: strip.height, slope, words }
        };
        // A page of little else keeps its smudges, so that it is seen to be noise.
        let is_noise = strips.iter().filter(|it| is_text(it)).count() * 3 < strips.len();
        let kept = strips.into_iter().filter(|it| is_text(it) || (is_noise && !it.1.is_empty()));
        let mut runs: Vec<Run> = kept.map(upright).collect();
        runs.sort_by(|a, b| a.x.total_cmp(&b.x));
        let slopes: Vec<f32> = runs.iter().map(|run| slope_near(run, &runs)).collect();

        // The closest pairs are joined first, so that a strip cannot take its neighbour's place.
        let mut pairs = Vec::new();
        for (left, a) in runs.iter().enumerate() {
            for (right, b) in runs.iter().enumerate().skip(left + 1) {
                let slope = (slopes[left] + slopes[right]) / 2.0;
                let offset = (b.y - a.y - slope * (b.x - a.x)).abs() / a.height.min(b.height);
                if offset <= SAME_ROW {
                    pairs.push((offset, left, right));
                }
            }
        }
        pairs.sort_by(|a, b| a.0.total_cmp(&b.0));
        let mut row_of: Vec<usize> = (0..runs.len()).collect();
        let mut members: Vec<Vec<usize>> = row_of.iter().map(|it| vec![*it]).collect();
        for (_, left, right) in pairs {
            let (one, other) = (row_of[left], row_of[right]);
            let clashes = |a: &usize| members[other].iter().any(|b| runs[*a].overlaps(&runs[*b]));
            if one != other && !members[one].iter().any(clashes) {
                let moved = std::mem::take(&mut members[other]);
                moved.iter().for_each(|it| row_of[*it] = one);
                members[one].extend(moved);
            }
        }

        let middle = runs.iter().map(|it| it.x).sum::<f32>() / runs.len() as f32;
        let mut rows: Vec<Vec<Run>> = runs.iter().map(|_| Vec::new()).collect();
        for ((run, row), slope) in runs.into_iter().zip(row_of).zip(slopes) {
            rows[row].push(Run { y: run.y + slope * (middle - run.x), ..run });
        }
        rows.retain(|row| !row.is_empty());
        let level = |row: &[Run]| row.iter().map(|it| it.y).sum::<f32>() / row.len() as f32;
        rows.sort_by(|a, b| level(a).total_cmp(&level(b)));
        Self(rows)
    }
}

/// The mean slope of the strips around this one. Long and close ones weigh most.
fn slope_near(run: &Run, all: &[Run]) -> f32 {
    let (mut sum, mut weights) = (0.0, f32::EPSILON);
    for other in all {
        let Some(slope) = other.slope else { continue };
        let rows_apart = (other.y - run.y) / run.height;
        let weight = (other.length / other.height).powi(2) / (4.0 + rows_apart.powi(2));
        (sum, weights) = (sum + weight * slope, weights + weight);
    }
    sum / weights
}

impl Run {
    /// Whether one stands above the other.
    fn overlaps(&self, other: &Self) -> bool {
        let shared = (self.length + other.length) / 2.0 - (self.x - other.x).abs();
        shared > (self.length.min(other.length) / 2.0).min(2.0 * self.height)
    }

    /// Where each word starts and ends on the page.
    fn edges(&self) -> Vec<(f32, f32)> {
        let on_page = |part: f32| self.x + (part - 0.5) * self.length;
        let half_a_letter = self.height * 0.25;
        let edges =
            |word: &Word| (on_page(word.start) - half_a_letter, on_page(word.end) + half_a_letter);
        self.words.iter().map(edges).collect()
    }
}

impl fmt::Display for Rows {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const PAGE: u8 = 1;
        const LINE: u8 = 4;
        const WORD: u8 = 5;
        let mut entry = |level: u8, [left, top, width, height]: [f32; 4], sure: f32, text: &str| {
            let place = format!("{left:.1}\t{top:.1}\t{width:.1}\t{height:.1}");
            writeln!(f, "{level}\t1\t1\t1\t1\t1\t{place}\t{:.0}\t{text}", sure * 100.0)
        };
        entry(PAGE, [0.0; 4], 0.0, "")?;
        // Rows are written evenly, and well apart, so that no reader joins them anew.
        let pitch = self.0.iter().flatten().map(|it| it.height).fold(0.0, f32::max);
        for (number, row) in self.0.iter().enumerate() {
            entry(LINE, [0.0; 4], 0.0, "")?;
            for run in row {
                let height = run.height * LETTER_HEIGHT;
                let top = number as f32 * pitch - height / 2.0;
                for (word, (left, right)) in run.words.iter().zip(run.edges()) {
                    entry(WORD, [left, top, right - left, height], word.confidence, &word.text)?;
                }
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn rows(strips: &[(&str, f32, f32, f32)]) -> Vec<Vec<String>> {
        let read = strips.iter().map(|&(text, x, y, angle)| {
            let word = Word { text: text.into(), start: 0.0, end: 1.0, confidence: 1.0 };
            (Strip { centre: (x, y), angle, length: 100.0, height: 20.0 }, vec![word])
        });
        let texts = |row: Vec<Run>| row.into_iter().map(|it| it.words[0].text.clone()).collect();
        Rows::of(read.collect(), 0.0).0.into_iter().map(texts).collect()
    }

    #[test]
    fn on_a_curled_receipt_an_amount_stays_with_the_label_that_points_at_it() {
        let strips = [
            ("Tax", 50.0, 0.0, 0.05),
            ("Total", 50.0, 20.0, 0.05),
            ("1.00", 450.0, 20.0, 0.05),
            ("6.00", 450.0, 40.0, 0.05),
        ];
        assert_eq!(rows(&strips), [["Tax", "1.00"], ["Total", "6.00"]]);
    }

    #[test]
    fn strips_above_each_other_never_share_a_row() {
        let strips =
            [("Grand", 50.0, 0.0, 0.0), ("Total", 50.0, 18.0, 0.0), ("6.00", 450.0, 10.0, 0.0)];
        assert_eq!(rows(&strips), [vec!["Grand"], vec!["Total", "6.00"]]);
    }
}
