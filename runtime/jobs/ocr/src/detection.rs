//! Finds the strips of text in a picture.
//!
//! The model gives each pixel's chance of lying in the core of a strip (Liao et al., "Real-time Scene
//! Text Detection with Differentiable Binarization"). The thresholds and the normalisation are
//! those that its makers publish with it.

use image::RgbImage;
use image::imageops::{FilterType, resize};
use rten::Model;

use crate::picture::scale_to;
use crate::strip::{Point, Strip};
use crate::{Error, run};

/// The picture is scaled to this size, which decides the time and the memory that the model takes.
const PIXELS: f32 = 1.3e6;
const MOST_ENLARGEMENT: f32 = 2.0;
/// The model takes only sides that are a multiple of this.
const STRIDE: u32 = 32;
const LONGEST_SIDE: u32 = 4096;
const MEAN: [f32; 3] = [0.485, 0.456, 0.406];
const DEVIATION: [f32; 3] = [0.229, 0.224, 0.225];

const PIXEL_THRESHOLD: f32 = 0.2;
const STRIP_THRESHOLD: f32 = 0.45;
const SMALLEST_CORE: f32 = 3.0;
/// A core grows on each side by this many times its area over its perimeter.
const GROWTH: f32 = 1.4;

pub(crate) fn strips(model: &Model, picture: &RgbImage) -> Result<Vec<Strip>, Error> {
    let scale = scale_to(picture, PIXELS).min(MOST_ENLARGEMENT);
    let scale = scale.min(LONGEST_SIDE as f32 / picture.width().max(picture.height()) as f32);
    let [width, height] =
        [picture.width(), picture.height()].map(|it| ((it as f32 * scale).round() as u32).max(1));
    let small = resize(picture, width, height, FilterType::Triangle);

    let [columns, rows] = [width, height].map(|it| it.next_multiple_of(STRIDE));
    let mut planes = Vec::new();
    for plane in 0..3 {
        for (x, y) in (0..rows).flat_map(|y| (0..columns).map(move |x| (x, y))) {
            let value = small.get_pixel(x.min(width - 1), y.min(height - 1))[2 - plane];
            planes.push((f32::from(value) / 255.0 - MEAN[plane]) / DEVIATION[plane]);
        }
    }
    let ([_, _, _, columns], chances) = run(model, (columns as usize, rows as usize), planes)?;
    let grown = cores(chances, columns).into_iter().map(|core| {
        let margin = GROWTH * core.length * core.height / (core.length + core.height);
        Strip {
            centre: ((core.centre.0 + 0.5) / scale, (core.centre.1 + 0.5) / scale),
            length: (core.length + margin) / scale,
            height: (core.height + margin) / scale,
            angle: core.angle,
        }
    });
    Ok(grown.collect())
}

/// The rectangles around the connected areas of likely pixels.
fn cores(mut chances: Vec<f32>, columns: usize) -> Vec<Strip> {
    let mut cores = Vec::new();
    for start in 0..chances.len() {
        let (mut pixels, mut sum) = (Vec::<Point>::new(), 0.0);
        let mut open = Vec::from_iter((chances[start] > PIXEL_THRESHOLD).then_some(start));
        while let Some(at) = open.pop() {
            let Some(chance) = chances.get_mut(at).filter(|it| **it > PIXEL_THRESHOLD) else {
                continue;
            };
            sum += std::mem::take(chance);
            let (x, y) = (at % columns, at / columns);
            pixels.push((x as f32, y as f32));
            open.extend((x > 0).then(|| at - 1));
            open.extend((x + 1 < columns).then_some(at + 1));
            open.extend(at.checked_sub(columns).into_iter().chain([at + columns]));
        }
        if sum > STRIP_THRESHOLD * pixels.len() as f32 {
            cores.push(Strip::around(&pixels));
        }
    }
    cores.retain(|it| it.length.min(it.height) >= SMALLEST_CORE);
    cores
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn areas_at_opposite_edges_stay_apart_and_a_faint_one_is_dropped() {
        let row = "999990333330999999".bytes().map(|digit| f32::from(digit - b'0') / 10.0);
        let found = cores(Vec::from_iter(row).repeat(3), 18);
        let places = found.iter().map(|it| (it.centre.0, it.length));
        assert_eq!(Vec::from_iter(places), [(2.0, 5.0), (14.5, 6.0)]);
    }
}
