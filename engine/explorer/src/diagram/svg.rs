//! A diagram as an SVG file that stands alone.

use std::fmt::Write;

use cxxray_import::graphviz::shortened;
use cxxray_protocol::diagram::{Arrow, Diagram, HEAD, Look, Shape, TRIANGLE};

use super::lines;

const INK: &str = "#1c2230";
const MUTED: &str = "#586279";

pub(crate) fn svg(diagram: &Diagram, title: &str) -> String {
    let Diagram { width, height, .. } = diagram;
    let mut out = format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" viewBox=\"0 0 {width} {height}\" \
         font-family=\"JetBrains Mono, DejaVu Sans Mono, Consolas, monospace\" font-size=\"11\" text-anchor=\"middle\">\n\
         <title>{}</title>\n<marker id=\"base\" markerUnits=\"userSpaceOnUse\" orient=\"auto\" overflow=\"visible\">\
         <path d=\"{TRIANGLE}\" fill=\"white\" stroke=\"{MUTED}\"/></marker>\n\
         <marker id=\"head\" markerUnits=\"userSpaceOnUse\" orient=\"auto-start-reverse\" overflow=\"visible\">\
         <path d=\"{HEAD}\" fill=\"{MUTED}\"/></marker>\n\
         <rect width=\"100%\" height=\"100%\" fill=\"white\"/>\n",
        escaped(title)
    );
    let marker = if diagram.is_inheritance { " marker-start=\"url(#base)\"" } else { "" };
    for Arrow { path, line, .. } in &diagram.arrows {
        let colour = if line.is_restricted { "#b52f22" } else { MUTED };
        let dashes = if line.is_dashed { " stroke-dasharray=\"6 4\"" } else { "" };
        let start = if line.heads[0] { " marker-start=\"url(#head)\"" } else { marker };
        let end = if line.heads[1] { " marker-end=\"url(#head)\"" } else { "" };
        _ = writeln!(out, "<path d=\"{path}\" fill=\"none\" stroke=\"{colour}\"{dashes}{start}{end}/>");
    }
    for (label, [x, y]) in diagram.arrows.iter().filter_map(|it| Some((&it.label, it.label_at?))) {
        let halo = "stroke=\"white\" stroke-width=\"4\" paint-order=\"stroke\"";
        _ = writeln!(
            out,
            "<text x=\"{x}\" y=\"{}\" fill=\"{MUTED}\" {halo}>{}</text>",
            y + 4.0,
            escaped(label)
        );
    }
    diagram.shapes.iter().for_each(|shape| draw(&mut out, shape, diagram.is_downward));
    out + "</svg>\n"
}

fn draw(out: &mut String, Shape { item, x, y, width, height }: &Shape, is_downward: bool) {
    let (fill, stroke) = if item.is_focus { ("#e2e7fc", "#3450d1") } else { ("#f7f8fc", "#8b94a8") };
    let (border, font) = match item.look {
        Look::Plain => ("", ""),
        Look::Strong => ("", " font-weight=\"bold\""),
        Look::Abstract => (" stroke-dasharray=\"4 3\"", " font-style=\"italic\""),
        Look::Faint => (" stroke-dasharray=\"1 3\"", ""),
    };
    let (middle, [label, note]) = (x + width / 2.0, lines(item).map(|line| escaped(&line)));
    _ = write!(
        out,
        "<g><title>{}</title><rect x=\"{x}\" y=\"{y}\" width=\"{width}\" height=\"{height}\" rx=\"6\" fill=\"{fill}\" \
         stroke=\"{stroke}\"{border}/><text x=\"{middle}\" y=\"{}\" font-size=\"12.5\" fill=\"{INK}\"{font}>{label}</text>",
        escaped(&item.label),
        y + 18.0
    );
    let mut small = |x: f64, y: f64, text: &str| {
        _ = write!(out, "<text x=\"{x}\" y=\"{y}\" fill=\"{MUTED}\">{text}</text>")
    };
    if !note.is_empty() {
        small(middle, y + 34.0, &note);
    }
    if item.folded > 0 {
        let (x, y) =
            if is_downward { (middle + 24.0, y + height + 13.0) } else { (x + width + 24.0, y + 9.0) };
        small(x, y, &format!("+{}", item.folded));
    }
    out.push_str("</g>\n");
}

fn escaped(text: &str) -> String {
    cxxray_layout::document::escaped(&shortened(text, 1000))
}
