//! Draws a screen as SVG, for the README's picture.

use std::fmt::Write;

use ratatui::buffer::Buffer;
use ratatui::style::{Color, Modifier};

const CELL: (usize, usize) = (9, 18);
const MARGIN: usize = 12;
const BACKGROUND: &str = "#1b1d23";
const FOREGROUND: &str = "#d8dce4";
const PALETTE: [&str; 8] = [
    "#5c6370", "#f0717a", "#98c379", "#e5c07b", "#61afef", "#c678dd", "#56c2cf", "#d8dce4",
];

pub(crate) fn draw(buffer: &Buffer) -> String {
    let columns = usize::from(buffer.area.width);
    let (width, height) = (
        columns * CELL.0 + 2 * MARGIN,
        usize::from(buffer.area.height) * CELL.1 + 2 * MARGIN,
    );
    let mut svg = format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"0 0 {width} {height}\" font-size=\"15\" \
         font-family=\"'DejaVu Sans Mono',Menlo,Consolas,monospace\">\n<rect width=\"{width}\" height=\"{height}\" rx=\"8\" fill=\"{BACKGROUND}\"/>\n"
    );
    for (row, cells) in buffer.content.chunks(columns).enumerate() {
        let (mut x, y) = (MARGIN, MARGIN + row * CELL.1);
        // Each word is placed by itself, so that the grid holds in any monospace font.
        for run in cells
            .chunk_by(|a, b| a.style() == b.style() && (a.symbol() == " ") == (b.symbol() == " "))
        {
            let (cell, length) = (&run[0], run.len() * CELL.0);
            let mut colour = if let Color::Indexed(index) = cell.fg {
                PALETTE[usize::from(index % 8)]
            } else {
                FOREGROUND
            };
            if cell.modifier.contains(Modifier::REVERSED) {
                writeln!(svg, "<rect x=\"{x}\" y=\"{y}\" width=\"{length}\" height=\"{}\" fill=\"{colour}\" shape-rendering=\"crispEdges\"/>", CELL.1).unwrap();
                colour = BACKGROUND;
            }
            if cell.symbol() != " " {
                let text = run
                    .iter()
                    .map(|cell| cell.symbol())
                    .collect::<String>()
                    .replace('&', "&amp;")
                    .replace('<', "&lt;");
                let attributes = [
                    (Modifier::BOLD, " font-weight=\"bold\""),
                    (Modifier::DIM, " opacity=\".6\""),
                ];
                let attributes: String = attributes
                    .iter()
                    .filter(|(modifier, _)| cell.modifier.contains(*modifier))
                    .map(|(_, text)| *text)
                    .collect();
                writeln!(
                    svg,
                    "<text x=\"{x}\" y=\"{}\" textLength=\"{length}\" fill=\"{colour}\"{attributes}>{text}</text>",
                    y + 14
                )
                .unwrap();
            }
            x += length;
        }
    }
    svg + "</svg>\n"
}
