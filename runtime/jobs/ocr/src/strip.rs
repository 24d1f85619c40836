//! The rectangle around a run of text, which may lie at any angle.

use std::f32::consts::FRAC_PI_2;

/// A point of the picture. `y` grows downwards, so angles run clockwise.
pub(crate) type Point = (f32, f32);

#[derive(Clone, Copy, Debug)]
pub(crate) struct Strip {
    pub(crate) centre: Point,
    /// The direction of its length, in radians.
    pub(crate) angle: f32,
    pub(crate) length: f32,
    pub(crate) height: f32,
}

/// The point's coordinates along a direction, and across it.
pub(crate) fn seen_along((x, y): Point, angle: f32) -> Point {
    let (sin, cos) = angle.sin_cos();
    (x * cos + y * sin, y * cos - x * sin)
}

impl Strip {
    /// The rectangle that holds all the pixels, along the axis on which they spread most.
    pub(crate) fn around(pixels: &[Point]) -> Self {
        let mean = |of: &dyn Fn(Point) -> f32| {
            (pixels.iter().map(|it| f64::from(of(*it))).sum::<f64>() / pixels.len() as f64) as f32
        };
        let (mean_x, mean_y) = (mean(&|it| it.0), mean(&|it| it.1));
        let stretch = mean(&|(x, y)| (x - mean_x).powi(2) - (y - mean_y).powi(2));
        let angle = (2.0 * mean(&|(x, y)| (x - mean_x) * (y - mean_y))).atan2(stretch) / 2.0;

        let (mut low, mut high) = ((f32::MAX, f32::MAX), (f32::MIN, f32::MIN));
        for (along, across) in pixels.iter().map(|it| seen_along(*it, angle)) {
            low = (low.0.min(along), low.1.min(across));
            high = (high.0.max(along), high.1.max(across));
        }
        let centre = seen_along(((low.0 + high.0) / 2.0, (low.1 + high.1) / 2.0), -angle);
        Self { centre, angle, length: high.0 - low.0 + 1.0, height: high.1 - low.1 + 1.0 }
    }

    /// It holds several letters, so its angle is that of its line.
    pub(crate) fn is_long(&self) -> bool {
        self.length > 2.5 * self.height
    }

    /// The same rectangle, with its length on the side that is closest to the page's direction.
    pub(crate) fn along(&self, direction: f32) -> Self {
        let quarters = ((direction - self.angle) / FRAC_PI_2).round();
        let is_on_end = quarters % 2.0 != 0.0;
        let (length, height) =
            if is_on_end { (self.height, self.length) } else { (self.length, self.height) };
        let turned = Self { angle: self.angle + quarters * FRAC_PI_2, length, height, ..*self };
        if turned.is_long() { turned } else { Self { angle: direction, ..turned } }
    }

    /// The point of the picture that lies so far from the strip's centre, along it and across it.
    pub(crate) fn point(&self, offset: Point) -> Point {
        let (x, y) = seen_along(offset, -self.angle);
        (self.centre.0 + x, self.centre.1 + y)
    }
}

/// The axis along which most of the text runs. It does not say from which end.
pub(crate) fn common_axis(strips: &[Strip]) -> f32 {
    let long = || strips.iter().filter(|it| it.is_long());
    // Doubling the angles makes opposite directions equal.
    let sum = |part: fn(f32) -> f32| long().map(|it| it.length * part(2.0 * it.angle)).sum::<f32>();
    let rough = sum(f32::sin).atan2(sum(f32::cos)) / 2.0;
    let turned = long().map(|it| it.along(rough)).filter(Strip::is_long);
    let mut angles: Vec<f32> = turned.map(|it| it.angle).collect();
    angles.sort_by(f32::total_cmp);
    angles.get(angles.len() / 2).copied().unwrap_or(0.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_rectangle_around_a_slanted_bar_has_its_size_and_angle() {
        let bar = Strip { centre: (200.0, 100.0), angle: 0.3, length: 0.0, height: 0.0 };
        let offsets = (-50..=50).flat_map(|x| (-5..=5).map(move |y| (x as f32, y as f32)));
        let found = Strip::around(&Vec::from_iter(offsets.map(|it| bar.point(it))));
        let all = [found.centre.0, found.centre.1, found.length, found.height, found.angle * 10.0];
        assert_eq!(all.map(f32::round), [200.0, 100.0, 101.0, 11.0, 3.0]);
    }

    #[test]
    fn a_note_up_the_margin_does_not_turn_the_page() {
        let strip = |angle| Strip { centre: (0.0, 0.0), angle, length: 100.0, height: 10.0 };
        assert_eq!(common_axis(&[strip(0.1), strip(1.5), strip(0.1), strip(0.1)]), 0.1);
    }
}
