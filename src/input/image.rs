//! PNG images: light is open, dark is a wall.

use std::io::Cursor;
use std::num::NonZeroUsize;

use num_integer::gcd;
use png::{Decoder, DecodingError, InterlaceInfo, Transformations};

use super::error::Problem;
use super::grid::{Grid, check_size, common_width};
use super::reading::Kind;
use crate::model::Cell;

/// Deflate packs no tighter than this, so a shorter file cannot hold what its header claims.
const BEST_COMPRESSION: usize = 1032;

pub fn is_png(bytes: &[u8]) -> bool {
    bytes.starts_with(b"\x89PNG")
}

pub fn read(bytes: &[u8], cell_size: Option<NonZeroUsize>) -> Result<Grid, Problem> {
    let (width, pixels) = open_pixels(bytes)?;
    let side = match cell_size {
        Some(side) => side.get(),
        None => match block_side(width, &pixels) {
            1 => 1,
            side => return Err(Problem::NeedsCellSize(side)),
        },
    };
    let cells = if side == 1 { pixels } else { shrink(width, &pixels, side)? };
    Ok(Grid::of_flags(Kind::Png, width / side, cells))
}

impl From<DecodingError> for Problem {
    fn from(error: DecodingError) -> Self {
        match error {
            DecodingError::LimitsExceeded => Self::TooManyCells,
            _ => Self::BadPng(error.to_string().trim_end_matches('.').to_owned()),
        }
    }
}

/// The width, and a flag for each pixel.
fn open_pixels(bytes: &[u8]) -> Result<(usize, Vec<u8>), Problem> {
    let to_bytes = Transformations::normalize_to_color8();
    let (width, pixels) = decode(bytes, to_bytes, |pixel| is_light(pixel).into())?;
    if pixels.contains(&1) {
        return Ok((width, pixels));
    }
    drop(pixels);
    // An array of 0 and 1 that is saved unscaled looks black.
    let largest_byte = |pixel: &[u8]| pixel.iter().copied().max().unwrap_or(0);
    let (width, values) = decode(bytes, Transformations::EXPAND, largest_byte)?;
    if values.iter().all(|&value| value <= 1) { Ok((width, values)) } else { Err(Problem::AllDark) }
}

/// The width, and the `value` of each pixel.
fn decode(
    bytes: &[u8],
    transformations: Transformations,
    value: impl Fn(&[u8]) -> u8,
) -> Result<(usize, Vec<u8>), Problem> {
    let mut decoder = Decoder::new(Cursor::new(bytes));
    decoder.set_transformations(transformations);
    decoder.set_ignore_text_chunk(true);
    decoder.set_ignore_iccp_chunk(true);
    let header = decoder.read_header_info()?;
    let (width, height) = (header.width as usize, header.height as usize);
    check_size(height, width)?;
    if (width * height / 8).saturating_mul(header.bits_per_pixel()) / BEST_COMPRESSION > bytes.len()
    {
        return Err(Problem::BadPng("too short for the size in its header".into()));
    }
    let mut reader = decoder.read_info()?;
    if reader.info().is_animated() {
        return Err(Problem::BadPng("it is an animation".into()));
    }
    let (color, depth) = reader.output_color_type();
    let pixel_bytes = color.samples() * depth as usize / 8;
    let mut pixels = vec![0; if reader.info().interlaced { width * height } else { 0 }];
    while let Some(row) = reader.next_interlaced_row()? {
        let values = row.data().chunks_exact(pixel_bytes).map(&value);
        match row.interlace() {
            InterlaceInfo::Adam7(pass) => {
                png::expand_interlaced_row(
                    &mut pixels,
                    width,
                    &values.collect::<Vec<_>>(),
                    pass,
                    8,
                );
            }
            InterlaceInfo::Null(_) => pixels.extend(values),
        }
    }
    reader.finish()?;
    Ok((width, pixels))
}

/// Whether a pixel is nearer white than black when it is shown on white.
fn is_light(pixel: &[u8]) -> bool {
    let channel = |index: usize| u32::from(pixel[index]);
    let luma = match pixel.len() {
        1 | 2 => channel(0),
        _ => (299 * channel(0) + 587 * channel(1) + 114 * channel(2)) / 1000,
    };
    let opacity = if pixel.len().is_multiple_of(2) { channel(pixel.len() - 1) } else { 255 };
    (255 - luma) * opacity < 128 * 255
}

/// The side of the largest squares of one shade that tile the image.
fn block_side(width: usize, pixels: &[u8]) -> usize {
    let mut side = gcd(width, pixels.len() / width);
    let mut above = &pixels[..0];
    for (y, row) in pixels.chunks_exact(width).enumerate() {
        if side > 1 && row != above {
            side = common_width(gcd(side, y), row, |&flag| flag);
        }
        above = row;
    }
    side
}

/// One flag for each square of `side` pixels. Grid lines and soft edges are outvoted, but a square
/// with no clear majority means that `side` is wrong.
fn shrink(width: usize, pixels: &[u8], side: usize) -> Result<Vec<u8>, Problem> {
    let height = pixels.len() / width;
    if !width.is_multiple_of(side) || !height.is_multiple_of(side) {
        return Err(Problem::CellSizeMisfits { width, height, side });
    }
    let (area, mut cells) = (side * side, Vec::new());
    for (row, band) in pixels.chunks_exact(width * side).enumerate() {
        for col in 0..width / side {
            let square = band.chunks_exact(width).flat_map(|line| &line[col * side..][..side]);
            let light: usize = square.map(|&flag| usize::from(flag)).sum();
            if light.min(area - light) > area / 4 {
                return Err(Problem::MixedCell(Cell::new(row, col)));
            }
            cells.push(u8::from(light > area / 2));
        }
    }
    Ok(cells)
}
