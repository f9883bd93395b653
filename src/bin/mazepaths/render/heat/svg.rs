//! A heat map as an SVG image.

use std::io::{self, Write};

use super::Heat;
use super::picture::{Canvas, LETTER, Picture, Pixels};
use super::shade::Shade;

struct Elements<'a>(&'a mut dyn Write);

impl Canvas for Elements<'_> {
    fn rectangle(&mut self, at: Pixels, size: Pixels, shade: Shade) -> io::Result<()> {
        let ((x, y), (width, height), fill) = (at, size, hex(shade));
        writeln!(
            self.0,
            r#"<rect x="{x}" y="{y}" width="{width}" height="{height}" fill="{fill}"/>"#
        )
    }

    fn text(&mut self, (left, top): Pixels, text: &str, shade: Shade) -> io::Result<()> {
        if text.is_empty() {
            return Ok(());
        }
        // Centred in its box, since the viewer's font decides how wide the letters are.
        let (x, y) = (left + text.len() * LETTER / 2 - 1, top + LETTER - 2);
        writeln!(self.0, r#"<text x="{x}" y="{y}" fill="{}">{text}</text>"#, hex(shade))
    }
}

fn hex(shade: Shade) -> String {
    let [red, green, blue] = shade.rgb();
    format!("#{red:02x}{green:02x}{blue:02x}")
}

pub fn write(out: &mut dyn Write, heat: &Heat) -> io::Result<()> {
    let picture = Picture::new(heat);
    let Picture { width, height, .. } = picture;
    write!(out, r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" "#)?;
    write!(out, r#"viewBox="0 0 {width} {height}" shape-rendering="crispEdges" "#)?;
    writeln!(out, r#"font-family="monospace" font-size="21" text-anchor="middle">"#)?;
    picture.draw(&mut Elements(out))?;
    writeln!(out, "</svg>")
}
