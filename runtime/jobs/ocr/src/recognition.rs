//! Reads the words of one strip.
//!
//! For each of many steps along the strip, the model gives the chance of each character, or of none.

use image::RgbImage;
use image::imageops::interpolate_bilinear;
use rten::Model;
use yaml_rust2::{Yaml, YamlLoader};

use crate::strip::Strip;
use crate::{Error, run};

/// The height at which the model reads, and the widths between which a strip is kept.
const HEIGHT: usize = 48;
const WIDTHS: (usize, usize) = (16, 3200);
/// A strip that is shorter than the model is used to is padded to this width.
const PADDED_WIDTH: usize = 96;

#[derive(Debug, PartialEq)]
pub(crate) struct Word {
    pub(crate) text: String,
    /// The steps of its first and its last character, as parts of the strip's length.
    pub(crate) start: f32,
    pub(crate) end: f32,
    /// The mean chance of its characters.
    pub(crate) confidence: f32,
}

impl Word {
    /// It is high for many characters that the model is sure of.
    pub(crate) fn legibility(&self) -> f32 {
        self.text.chars().filter(|c| c.is_alphanumeric()).count() as f32 * self.confidence.powi(4)
    }
}

pub(crate) struct Recogniser {
    model: Model,
    /// The text of each class. The first is empty, and the last is a space.
    characters: Vec<String>,
}

impl Recogniser {
    pub(crate) fn new(model: Model, description: &str) -> Result<Self, Error> {
        let characters = characters(description)
            .ok_or(Error::Unfit("recognition.yml has no list of characters"))?;
        Ok(Self { model, characters })
    }

    pub(crate) fn words(&self, picture: &RgbImage, strip: &Strip) -> Result<Vec<Word>, Error> {
        let width =
            ((HEIGHT as f32 * strip.length / strip.height) as usize).clamp(WIDTHS.0, WIDTHS.1);
        let padded = width.max(PADDED_WIDTH).next_multiple_of(8);
        let planes = cut_out(picture, strip, width, padded);
        let ([_, steps, classes], chances) = run(&self.model, (padded, HEIGHT), planes)?;
        if classes != self.characters.len() {
            return Err(Error::Unfit("recognition.yml lists the characters of another model"));
        }
        let likeliest = chances
            .chunks(classes)
            .filter_map(|step| step.iter().zip(&self.characters).max_by(|a, b| a.0.total_cmp(b.0)));
        let step = padded as f32 / width as f32 / steps as f32;
        Ok(words(likeliest.map(|(chance, text)| (text.as_str(), *chance)), step))
    }
}

fn characters(description: &str) -> Option<Vec<String>> {
    let documents = YamlLoader::load_from_str(description).ok()?;
    let listed = documents.first()?["PostProcess"]["character_dict"].as_vec()?;
    let text = |entry: &Yaml| match entry {
        Yaml::Integer(digit) => digit.to_string(),
        other => other.as_str().unwrap_or_default().chars().map(narrow).collect(),
    };
    Some([String::new()].into_iter().chain(listed.iter().map(text)).chain([" ".into()]).collect())
}

/// The model also knows Chinese, and at times gives its wide form of a mark or a digit.
fn narrow(character: char) -> char {
    match character {
        '！'..='～' => char::from((u32::from(character) - 0xFEE0) as u8),
        '￡' => '£',
        _ => character,
    }
}

/// The strip, upright and `width` pixels wide, as planes with values from -1 to 1.
fn cut_out(picture: &RgbImage, strip: &Strip, width: usize, padded: usize) -> Vec<f32> {
    let mut planes = vec![0.0; 3 * HEIGHT * padded];
    let share = |at: usize, of: usize| (at as f32 + 0.5) / of as f32 - 0.5;
    let within = |at: f32, side: u32| (at - 0.5).clamp(0.0, (side - 1) as f32);
    for (column, row) in (0..HEIGHT).flat_map(|row| (0..width).map(move |column| (column, row))) {
        let (x, y) =
            strip.point((share(column, width) * strip.length, share(row, HEIGHT) * strip.height));
        let (x, y) = (within(x, picture.width()), within(y, picture.height()));
        let Some(pixel) = interpolate_bilinear(picture, x, y) else { continue };
        for plane in 0..3 {
            planes[(plane * HEIGHT + row) * padded + column] =
                f32::from(pixel[2 - plane]) / 127.5 - 1.0;
        }
    }
    planes
}

/// A character that lasts for several steps counts once. `step` is one's part of the strip's length.
fn words<'a>(likeliest: impl Iterator<Item = (&'a str, f32)>, step: f32) -> Vec<Word> {
    let mut characters = Vec::new();
    let mut before = "";
    for (at, (text, chance)) in likeliest.enumerate() {
        if std::mem::replace(&mut before, text) != text && !text.is_empty() {
            characters.push((text, (at as f32 + 0.5) * step, chance));
        }
    }
    let word = |characters: &[(&str, f32, f32)]| {
        Some(Word {
            text: characters.iter().map(|it| it.0).collect(),
            start: characters.first()?.1,
            end: characters.last()?.1,
            confidence: characters.iter().map(|it| it.2).sum::<f32>() / characters.len() as f32,
        })
    };
    characters.split(|it| it.0.trim().is_empty()).filter_map(word).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_character_counts_twice_only_across_a_step_without_one() {
        let steps = ["1", "1", "0", "", "0", " ", "€"].map(|it| (it, 1.0));
        let found = words(steps.into_iter(), 1.0);
        let found = Vec::from_iter(found.iter().map(|it| (&*it.text, it.start, it.end)));
        assert_eq!(found, [("100", 0.5, 4.5), ("€", 6.5, 6.5)]);
    }

    #[test]
    fn every_listed_character_keeps_its_place_however_yaml_quotes_it() {
        let description = "PostProcess:\n  character_dict:\n  - '!'\n  - $\n  - ''''\n  - \\\n  - '0'\n  - 1\n  - ：\n";
        assert_eq!(characters(description).unwrap(), ["", "!", "$", "'", "\\", "0", "1", ":", " "]);
    }
}
