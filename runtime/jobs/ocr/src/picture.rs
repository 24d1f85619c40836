//! Opens a picture file.

use std::io::Cursor;

use image::imageops::thumbnail;
use image::{DynamicImage, ImageReader, Rgb, RgbImage};

use crate::Error;

/// A page of print shows all its letters in this many pixels.
const MOST_PIXELS: f32 = 6e6;

/// A camera's rotation tag is not applied, since the page may lie at any angle anyway.
pub(crate) fn decode(file: &[u8]) -> Result<RgbImage, Error> {
    let picture = ImageReader::new(Cursor::new(file)).with_guessed_format()?.decode()?;
    let picture = on_white(picture);
    let scale = scale_to(&picture, MOST_PIXELS);
    if scale >= 1.0 {
        return Ok(picture);
    }
    let [width, height] = [picture.width(), picture.height()].map(|it| (it as f32 * scale) as u32);
    Ok(thumbnail(&picture, width.max(1), height.max(1)))
}

/// The factor by which each side must change for the picture to have so many pixels.
pub(crate) fn scale_to(picture: &RgbImage, pixels: f32) -> f32 {
    (pixels / (picture.width() as f32 * picture.height() as f32)).sqrt()
}

/// What is transparent is paper. Its pixels are often black, like the letters.
fn on_white(picture: DynamicImage) -> RgbImage {
    if !picture.color().has_alpha() {
        return picture.into_rgb8();
    }
    let picture = picture.into_rgba8();
    RgbImage::from_fn(picture.width(), picture.height(), |x, y| {
        let [red, green, blue, alpha] = picture.get_pixel(x, y).0.map(u16::from);
        Rgb([red, green, blue].map(|it| (255 - (255 - it) * alpha / 255) as u8))
    })
}

#[cfg(test)]
mod tests {
    use image::{Rgba, RgbaImage};

    use super::*;

    #[test]
    fn black_letters_on_a_transparent_ground_stand_on_white() {
        let picture = RgbaImage::from_fn(2, 1, |x, _| Rgba([0, 0, 0, 255 * x as u8]));
        assert_eq!(on_white(picture.into()).into_raw(), [255, 255, 255, 0, 0, 0]);
    }
}
