//! A heat map as a PNG image.

use std::io::{self, Write};

use font8x8::legacy::BASIC_LEGACY;

use super::Heat;
use super::picture::{Canvas, LETTER, Picture, Pixels};
use super::shade::Shade;

/// The side of one dot of the 8 by 8 font.
const DOT: usize = LETTER / 8;

/// One shade a pixel, row by row.
struct Raster {
    width: usize,
    pixels: Vec<u8>,
}

impl Canvas for Raster {
    fn rectangle(&mut self, at: Pixels, size: Pixels, shade: Shade) -> io::Result<()> {
        for y in at.1..at.1 + size.1 {
            self.pixels[y * self.width + at.0..][..size.0].fill(shade.0);
        }
        Ok(())
    }

    fn text(&mut self, (left, top): Pixels, text: &str, shade: Shade) -> io::Result<()> {
        for (place, letter) in text.bytes().enumerate() {
            for (y, dots) in BASIC_LEGACY[usize::from(letter)].into_iter().enumerate() {
                for x in (0..8).filter(|x| dots >> x & 1 == 1) {
                    let at = (left + place * LETTER + x * DOT, top + y * DOT);
                    self.rectangle(at, (DOT, DOT), shade)?;
                }
            }
        }
        Ok(())
    }
}

pub fn write(out: &mut dyn Write, heat: &Heat) -> io::Result<()> {
    let picture = Picture::new(heat);
    let too_large = || io::Error::other("the maze is too large for a PNG; write a .svg or .csv");
    let side = |pixels| u32::try_from(pixels).map_err(|_| too_large());
    let mut encoder = png::Encoder::new(out, side(picture.width)?, side(picture.height)?);
    let pixels = bytemuck::try_zeroed_vec(picture.width * picture.height);
    let mut raster = Raster { width: picture.width, pixels: pixels.map_err(|()| too_large())? };
    picture.draw(&mut raster)?;

    // Most rows of pixels repeat the one above, and the least effort packs the zeros they leave.
    encoder.set_filter(png::Filter::Up);
    encoder.set_deflate_compression(png::DeflateCompression::Level(1));
    encoder.set_color(png::ColorType::Indexed);
    encoder.set_palette((0..=u8::MAX).flat_map(|index| Shade(index).rgb()).collect::<Vec<_>>());
    let mut writer = encoder.write_header()?;
    writer.write_image_data(&raster.pixels)?;
    Ok(writer.finish()?)
}
