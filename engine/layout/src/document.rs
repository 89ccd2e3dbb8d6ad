//! A report that is written once and saved as Markdown or as a web page.

use std::fmt::Write;

const STYLE: &str = ":root{color-scheme:light dark}\
body{font:15px/1.5 system-ui,sans-serif;max-width:60em;margin:2em auto;padding:0 1em;overflow-wrap:anywhere}\
h1{font-size:1.4em}h2{font-size:1em;margin:1.6em 0 0}p,ul{margin:.3em 0}code{font:.9em ui-monospace,monospace}\
th,td{padding:2px 10px;text-align:left;border-bottom:1px solid #8884}table{border-collapse:collapse}\
b{padding:1px 8px;border-radius:1em;white-space:nowrap;background:#8883}\
.breaking{background:#e0392b40}.source,.not{background:#e6a70050}.compatible,.unchanged{background:#22a05540}";

/// In all its text, what stands between backticks is code, and nothing else is markup.
#[derive(Clone, Debug)]
pub struct Document {
    /// What it is about.
    pub title: String,
    /// Its contents.
    pub blocks: Vec<Block>,
}

/// A piece of a [`Document`].
#[derive(Clone, Debug)]
pub enum Block {
    /// A word in a badge, and a sentence.
    Verdict(&'static str, String),
    /// A word in a badge or none, and a title.
    Heading(&'static str, String),
    /// Sentences.
    Paragraph(String),
    /// Items.
    List(Vec<String>),
    /// Rows, of which the first names the columns.
    Table(Vec<Vec<String>>),
}

/// Any text as code.
pub fn code(text: &str) -> String {
    if text.is_empty() { String::new() } else { format!("`{}`", text.replace('`', "'")) }
}

/// Text for HTML or SVG.
pub fn escaped(text: &str) -> String {
    text.replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;")
        .replace('"', "&quot;")
        .replace(char::is_control, " ")
}

impl Document {
    /// GitHub's Markdown.
    pub fn markdown(&self) -> String {
        let mut out = format!("## {}\n", markdown(&self.title));
        for block in &self.blocks {
            _ = match block {
                Block::Verdict(word, text) => writeln!(out, "\n**Verdict: {word}.** {}", markdown(text)),
                Block::Heading("", text) => writeln!(out, "\n### {}", markdown(text)),
                Block::Heading(word, text) => writeln!(out, "\n### {word}: {}", markdown(text)),
                Block::Paragraph(text) => writeln!(out, "\n{}", markdown(text)),
                Block::List(items) => write!(
                    out,
                    "\n{}",
                    items.iter().map(|it| format!("- {}\n", markdown(it))).collect::<String>()
                ),
                Block::Table(rows) => {
                    let line = |row: &Vec<String>| {
                        row.iter()
                            .map(|it| format!("| {} ", markdown(it).replace('|', "\\|")))
                            .collect::<String>()
                            + "|\n"
                    };
                    let rule = rows.first().map(|row| "|---".repeat(row.len()) + "|\n");
                    write!(
                        out,
                        "\n{}",
                        rows.iter()
                            .take(1)
                            .map(line)
                            .chain(rule)
                            .chain(rows.iter().skip(1).map(line))
                            .collect::<String>()
                    )
                }
            };
        }
        out
    }

    /// One page that needs no other file and runs no script.
    pub fn html(&self) -> String {
        let mut out = format!(
            "<!doctype html>\n<html lang=\"en\"><meta charset=\"utf-8\"><meta name=\"viewport\" content=\"width=device-width\">\n\
             <title>{}</title>\n<style>{STYLE}</style>\n<main><h1>{}</h1>\n",
            escaped(&self.title.replace('`', "")),
            html(&self.title)
        );
        let badge = |word: &str| {
            if word.is_empty() { String::new() } else { format!("<b class=\"{word}\">{word}</b> ") }
        };
        let each = |tag: &str, items: &[String]| {
            items.iter().map(|it| format!("<{tag}>{}</{tag}>", html(it))).collect::<String>()
        };
        for block in &self.blocks {
            _ = match block {
                Block::Verdict(word, text) => writeln!(out, "<p>{}{}</p>", badge(word), html(text)),
                Block::Heading(word, text) => writeln!(out, "<h2>{}{}</h2>", badge(word), html(text)),
                Block::Paragraph(text) => writeln!(out, "<p>{}</p>", html(text)),
                Block::List(items) => writeln!(out, "<ul>{}</ul>", each("li", items)),
                Block::Table(rows) => {
                    let row = |(index, row): (usize, &Vec<String>)| {
                        format!("<tr>{}</tr>", each(if index == 0 { "th" } else { "td" }, row))
                    };
                    writeln!(out, "<table>{}</table>", rows.iter().enumerate().map(row).collect::<String>())
                }
            };
        }
        out + "</main></html>\n"
    }
}

fn inline(text: &str, words: impl Fn(&str) -> String, code: impl Fn(&str) -> String) -> String {
    text.split('`')
        .enumerate()
        .map(|(index, piece)| if index % 2 == 0 { words(piece) } else { code(piece) })
        .collect()
}

fn html(text: &str) -> String {
    inline(text, escaped, |piece| format!("<code>{}</code>", escaped(piece)))
}

fn markdown(text: &str) -> String {
    let words = |piece: &str| {
        piece
            .chars()
            .flat_map(|it| "\\*_[]<>&~".contains(it).then_some('\\').into_iter().chain([it]))
            .collect()
    };
    inline(&text.replace(char::is_control, " "), words, |piece| format!("`{piece}`"))
}
