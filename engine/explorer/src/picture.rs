//! Byte maps with their members, side by side in an SVG file.

use std::fmt::Write;

use cxxray_import::graphviz::shortened;
use cxxray_layout::document::escaped;
use cxxray_layout::offsets;
use cxxray_protocol::layout::{LayoutView, MapLine, Mark, MemberRow, RowKind};
use cxxray_protocol::types::plain_text;

const COLOURS: [&str; 7] = ["#bcd3fb", "#bde8dc", "#fde2a7", "#f9cedf", "#d9ccf7", "#cdeab2", "#fcd1b4"];
const PANEL_WIDTH: f64 = 640.0;
const MAP_LEFT: f64 = 64.0;
const MAP_WIDTH: f64 = 560.0;
const LINE_HEIGHT: f64 = 30.0;
const ROW_HEIGHT: f64 = 18.0;
const CHARACTER_WIDTH: f64 = 7.3;

pub(crate) struct Panel<'a> {
    pub(crate) title: &'a str,
    pub(crate) layout: &'a LayoutView,
}

pub(crate) fn picture(title: &str, panels: &[Panel]) -> String {
    let most =
        |count: fn(&LayoutView) -> usize| panels.iter().map(|it| count(it.layout)).max().unwrap_or(0) as f64;
    let rows_top = 84.0 + most(|it| it.map.len()) * LINE_HEIGHT;
    let (width, height) =
        (PANEL_WIDTH * panels.len() as f64, rows_top + most(|it| it.rows.len()) * ROW_HEIGHT + 4.0);
    let mut out = format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" viewBox=\"0 0 {width} {height}\" \
         font-family=\"JetBrains Mono, DejaVu Sans Mono, Consolas, monospace\" font-size=\"12\" fill=\"#1c2230\">\n<title>{}</title>\n\
         <pattern id=\"hole\" width=\"6\" height=\"6\" patternUnits=\"userSpaceOnUse\" patternTransform=\"rotate(45)\">\
         <rect width=\"1.5\" height=\"6\" fill=\"#f0b4ad\"/></pattern>\n<rect width=\"100%\" height=\"100%\" fill=\"white\"/>\n\
         <text x=\"16\" y=\"26\" font-size=\"16\" font-weight=\"bold\">{}</text>\n",
        escaped(title),
        fitted(title, width * 0.7)
    );
    for (left, Panel { title, layout }) in (0..).map(|index| f64::from(index) * PANEL_WIDTH).zip(panels) {
        _ = writeln!(
            out,
            "<g transform=\"translate({left})\"><text x=\"16\" y=\"48\" font-size=\"11\">{}</text>",
            fitted(&title.replace('`', ""), PANEL_WIDTH * 1.04)
        );
        for (index, line) in (0..).zip(&layout.map) {
            draw_line(&mut out, layout, line, 60.0 + f64::from(index) * LINE_HEIGHT);
        }
        for (index, row) in (0..).zip(&layout.rows) {
            draw_row(&mut out, row, rows_top + f64::from(index) * ROW_HEIGHT);
        }
        out.push_str("</g>\n");
    }
    out + "</svg>\n"
}

fn draw_line(out: &mut String, layout: &LayoutView, line: &MapLine, top: f64) {
    let (baseline, bit_width) = (top + 18.0, MAP_WIDTH / (layout.bytes_per_line * 8) as f64);
    if let Some(offset) = line.offset.map(|it| offsets::written(it, layout.is_hex)) {
        _ = write!(
            out,
            "<text x=\"{}\" y=\"{baseline}\" text-anchor=\"end\">{offset}</text>",
            MAP_LEFT - 8.0
        );
    }
    for cell in &line.cells {
        let row = &layout.rows[cell.row];
        let (x, width) =
            (MAP_LEFT + f64::from(cell.start_bit) * bit_width, f64::from(cell.bits) * bit_width - 2.0);
        _ = write!(
            out,
            "<rect x=\"{x}\" y=\"{top}\" width=\"{width}\" height=\"27\" rx=\"4\" {}/>",
            paint(row)
        );
        let label = match line.folded {
            Some(bytes) => format!("⋯ {bytes} more bytes"),
            None if cell.is_first && row.kind != RowKind::Padding && width > 20.0 => plain_text(&row.name),
            None => continue,
        };
        _ = write!(out, "<text x=\"{}\" y=\"{baseline}\">{}</text>", x + 5.0, fitted(&label, width - 8.0));
    }
    out.push('\n');
}

fn draw_row(out: &mut String, row: &MemberRow, y: f64) {
    let x = 150.0 + f64::from(row.depth.min(12)) * 12.0;
    let cause = if row.mark == Mark::Cause { " (root cause)" } else { "" };
    let text = fitted(
        &format!("{}{cause}  {}", plain_text(&row.name), plain_text(&row.type_name)),
        PANEL_WIDTH - x - 10.0,
    );
    _ = writeln!(
        out,
        "<text x=\"56\" y=\"{y}\" text-anchor=\"end\">{}</text><text x=\"120\" y=\"{y}\" text-anchor=\"end\">{}</text>\
         <rect x=\"{}\" y=\"{}\" width=\"10\" height=\"10\" rx=\"2\" {}/><text x=\"{x}\" y=\"{y}\" xml:space=\"preserve\">{text}</text>",
        row.offset,
        row.size,
        x - 16.0,
        y - 9.0,
        paint(row)
    );
}

fn paint(row: &MemberRow) -> String {
    let fill = match row.kind {
        _ if row.open == Some(true) && row.kind != RowKind::Hidden => "none",
        RowKind::Padding => "url(#hole)",
        RowKind::Hidden | RowKind::Slot => "#d9dce6",
        RowKind::Base | RowKind::Field => COLOURS[row.colour as usize % COLOURS.len()],
    };
    let outline = match row.mark {
        Mark::None => "",
        Mark::Effect => " stroke=\"#7d5200\" stroke-dasharray=\"3 2\"",
        Mark::Cause => " stroke=\"#b52f22\" stroke-width=\"2\"",
    };
    format!("fill=\"{fill}\"{outline}")
}

fn fitted(text: &str, width: f64) -> String {
    escaped(&shortened(text, (width / CHARACTER_WIDTH) as usize))
}
