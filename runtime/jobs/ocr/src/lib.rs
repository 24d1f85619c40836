//! The words of a photo or a scan, by PaddleOCR's models: one finds the strips of text, and the
//! other reads each strip.
//!
//! It decodes a user's picture, so it belongs in a confined job.

mod detection;
mod picture;
mod recognition;
mod rows;
mod strip;

use std::f32::consts::PI;
use std::io;
use std::path::Path;

use image::RgbImage;
use rten::{Model, ValueOrView};

use recognition::Recogniser;
pub use rows::Rows;
use strip::Strip;

/// So many of the longest strips are read both ways up, to find out how the page lies.
const SAMPLES: usize = 4;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("the picture cannot be opened: {0}")]
    Picture(#[from] image::ImageError),
    #[error("a file of the OCR models cannot be read: {0}")]
    File(#[from] io::Error),
    #[error("an OCR model cannot be loaded: {0}")]
    Load(#[from] rten::LoadError),
    #[error("an OCR model failed: {0}")]
    Run(#[from] rten::RunError),
    #[error("the OCR models do not fit each other or this program: {0}")]
    Unfit(&'static str),
}

pub struct Ocr {
    detector: Model,
    recogniser: Recogniser,
}

impl Ocr {
    /// Loads `detection.onnx`, `recognition.onnx` and `recognition.yml`.
    pub fn load(folder: &Path) -> Result<Self, Error> {
        // A job may start no thread. This fails only if the process has its pool already.
        rayon::ThreadPoolBuilder::new().num_threads(1).use_current_thread().build_global().ok();
        let model = |name| Ok::<_, Error>(Model::load(std::fs::read(folder.join(name))?)?);
        let description = std::fs::read_to_string(folder.join("recognition.yml"))?;
        Ok(Self {
            detector: model("detection.onnx")?,
            recogniser: Recogniser::new(model("recognition.onnx")?, &description)?,
        })
    }

    /// Reads a picture file. Its page may lie at any angle.
    pub fn read(&self, file: &[u8]) -> Result<Rows, Error> {
        let picture = picture::decode(file)?;
        let strips = detection::strips(&self.detector, &picture)?;
        let direction = self.reading_direction(&picture, &strips)?;
        let mut read = Vec::new();
        for strip in strips.iter().map(|it| it.along(direction)) {
            read.push((strip, self.recogniser.words(&picture, &strip)?));
        }
        Ok(Rows::of(read, direction))
    }

    /// The angle at which the page's lines run in the picture, clockwise from left-to-right.
    fn reading_direction(&self, picture: &RgbImage, strips: &[Strip]) -> Result<f32, Error> {
        let axis = strip::common_axis(strips);
        let mut samples: Vec<Strip> = strips.iter().map(|it| it.along(axis)).collect();
        samples.sort_by(|a, b| b.length.total_cmp(&a.length));
        let legibility = |direction: f32| {
            let mut sum = 0.0;
            for strip in samples.iter().filter(|it| it.is_long()).take(SAMPLES) {
                let words = self.recogniser.words(picture, &strip.along(direction))?;
                sum += words.iter().map(recognition::Word::legibility).sum::<f32>();
            }
            Ok::<_, Error>(sum)
        };
        Ok(if legibility(axis + PI)? > legibility(axis)? { axis + PI } else { axis })
    }
}

/// Runs a model on one picture, given as its blue, green and red planes. Returns the output's shape
/// and its values.
fn run<const N: usize>(
    model: &Model,
    (width, height): (usize, usize),
    planes: Vec<f32>,
) -> Result<([usize; N], Vec<f32>), Error> {
    let unfit = |_| Error::Unfit("a tensor has another shape than expected");
    let input = rten::Value::from_shape([1, 3, height, width], planes)
        .map_err(|_| Error::Unfit("the input has the wrong size"))?;
    model.run_one(ValueOrView::Value(input), None)?.into_shape_vec().map_err(unfit)
}
