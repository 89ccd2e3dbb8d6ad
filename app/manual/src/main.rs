//! Writes `docs/` as web pages into the site that Trunk is building.

use std::error::Error;
use std::path::Path;
use std::{env, fs};

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd, html};
use walkdir::WalkDir;

const STYLE: &str = include_str!("manual.css");

fn main() -> Result<(), Box<dyn Error>> {
    let manual = Path::new(&env::var("TRUNK_STAGING_DIR")?).join("manual");
    for entry in WalkDir::new("docs") {
        let entry = entry?;
        let copy = manual.join(entry.path().strip_prefix("docs")?);
        if entry.file_type().is_dir() {
            fs::create_dir_all(copy)?;
        } else if copy.extension().is_some_and(|ending| ending == "md") {
            fs::write(copy.with_extension("html"), page(&fs::read_to_string(entry.path())?, entry.depth()))?;
        } else {
            fs::copy(entry.path(), copy)?;
        }
    }
    Ok(())
}

/// `depth` is 1 for a page at the top of the manual.
fn page(markdown: &str, depth: usize) -> String {
    let mut events: Vec<Event> = Parser::new_ext(markdown, Options::ENABLE_TABLES).collect();
    for index in 0..events.len() {
        let (event, rest) = events[index..].split_first_mut().expect("the index is in range");
        match event {
            Event::Start(Tag::Heading { id, .. }) => *id = Some(anchor(&heading_text(rest)).into()),
            // The rest of the repository is not on the site, so a link to it is left as plain text.
            Event::Start(Tag::Link { dest_url, .. }) if dest_url.starts_with(&"../".repeat(depth)) => {
                *event = Event::InlineHtml("<a>".into());
            }
            Event::Start(Tag::Link { dest_url, .. }) if !dest_url.contains("://") => {
                *dest_url = dest_url.replace(".md", ".html").into();
            }
            _ => {}
        }
    }
    let (mut title, mut body, top) = (String::new(), String::new(), "../".repeat(depth - 1));
    html::push_html(&mut title, [Event::Text(heading_text(&events).into())].into_iter());
    html::push_html(&mut body, events.into_iter());
    format!(
        "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n\
         <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n<link rel=\"icon\" href=\"data:,\">\n\
         <title>{title} · cxxray</title>\n<style>\n{STYLE}</style>\n\
         <nav><a href=\"{top}../\">cxxray</a> · <a href=\"{top}README.html\">Manual</a></nav>\n<main>\n{body}</main>\n</html>\n"
    )
}

/// The text up to the end of the first heading.
fn heading_text(events: &[Event]) -> String {
    let within = events.iter().take_while(|event| !matches!(event, Event::End(TagEnd::Heading(_))));
    within
        .map(|event| if let Event::Text(text) | Event::Code(text) = event { text.as_ref() } else { "" })
        .collect()
}

/// The name that links give a heading.
fn anchor(heading: &str) -> String {
    heading
        .to_lowercase()
        .replace(' ', "-")
        .replace(|it: char| !it.is_alphanumeric() && !"-_".contains(it), "")
}
