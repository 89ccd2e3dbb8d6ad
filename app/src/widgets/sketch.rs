//! Elements as plain data, for the rows that change at every keystroke and with every type.
//!
//! A Leptos view sets all its attributes again when it is redrawn, and holds an effect for each that may change.
//! A sketch is compared with the last one, and only what differs reaches the browser. It has no listeners: its list does.

use std::borrow::Cow;

use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::{Element, Node};

type Text = Cow<'static, str>;

/// An element, or text.
#[derive(Default)]
pub(crate) struct Sketch {
    /// Empty for text.
    tag: &'static str,
    text: String,
    attributes: Vec<(&'static str, Text)>,
    children: Vec<Sketch>,
    /// Its place in the page, once it is drawn.
    node: Option<Node>,
}

impl Sketch {
    pub(crate) fn element(tag: &'static str, class: impl Into<Text>) -> Self {
        Self { tag, ..Self::default() }.set("class", class)
    }

    pub(crate) fn text(text: &str) -> Self {
        Self { text: text.to_owned(), ..Self::default() }
    }

    /// With an attribute, unless its value is empty.
    pub(crate) fn set(self, name: &'static str, value: impl Into<Text>) -> Self {
        self.set_text(name, value.into())
    }

    fn set_text(mut self, name: &'static str, value: Text) -> Self {
        self.attributes.extend((!value.is_empty()).then_some((name, value)));
        self
    }

    pub(crate) fn holding(mut self, children: impl IntoIterator<Item = Self>) -> Self {
        self.children.extend(children);
        self
    }

    pub(crate) fn saying(self, text: &str) -> Self {
        self.holding((!text.is_empty()).then(|| Self::text(text)))
    }

    /// Lets [`Sketch::row_of`] tell that an event in it is about this row.
    pub(crate) fn for_row(self, index: usize) -> Self {
        self.set("data-row", index.to_string())
    }

    pub(crate) fn row_of(event: &web_sys::Event) -> Option<usize> {
        event_target::<Element>(event).closest("[data-row]").ok()??.get_attribute("data-row")?.parse().ok()
    }

    /// Takes over the node of `old` if it is of the same kind, and otherwise makes one in front of `before`.
    fn draw(&mut self, old: Option<Self>, parent: &Node, before: Option<&Node>) {
        let mut old = old.unwrap_or_default();
        let kept = old.node.take_if(|_| old.tag == self.tag);
        if kept.is_some() && old.text != self.text {
            kept.as_ref().inspect(|node| node.set_node_value(Some(&self.text)));
        }
        let is_new = kept.is_none();
        let node = kept.unwrap_or_else(|| self.create());
        let replaced = old.node.take();
        if is_new {
            old = Self::default();
        }
        self.update_attributes(&old, node.unchecked_ref());
        redraw(&node, old.children, &mut self.children, None);
        let _ = match replaced {
            Some(replaced) => Some(parent.replace_child(&node, &replaced)),
            None => is_new.then(|| parent.insert_before(&node, before)),
        };
        self.node = Some(node);
    }

    fn create(&self) -> Node {
        match self.tag {
            "" => document().create_text_node(&self.text).into(),
            tag => document().create_element(tag).expect("tags are written in the source").into(),
        }
    }

    fn update_attributes(&self, old: &Self, element: &Element) {
        for (name, _) in old.attributes.iter().filter(|old| self.attributes.iter().all(|it| it.0 != old.0)) {
            let _ = element.remove_attribute(name);
        }
        for (name, value) in self.attributes.iter().filter(|it| !old.attributes.contains(it)) {
            let _ = element.set_attribute(name, value);
        }
    }
}

/// Turns the children of `parent` that `old` drew into `new`. Any that are added go in front of `before`.
fn redraw(parent: &Node, old: Vec<Sketch>, new: &mut [Sketch], before: Option<&Node>) {
    let mut old = old.into_iter();
    for sketch in new {
        sketch.draw(old.next(), parent, before);
    }
    for node in old.filter_map(|sketch| sketch.node) {
        let _ = parent.remove_child(&node);
    }
}

/// The rows of a list from some index on. A row that stays while the list scrolls keeps its node, and so the focus.
#[derive(Default)]
pub(super) struct DrawnRows {
    first: usize,
    rows: Vec<Sketch>,
}

impl DrawnRows {
    pub(super) fn update(&mut self, parent: &Node, first: usize, mut rows: Vec<Sketch>) {
        let mut old = std::mem::take(&mut self.rows);
        let overlaps = first < self.first + old.len() && self.first < first + rows.len();
        let (added, removed) = if overlaps {
            (self.first.saturating_sub(first), first.saturating_sub(self.first))
        } else {
            (0, 0)
        };
        let kept = old.split_off(removed);
        redraw(parent, old, &mut rows[..added], kept.first().and_then(|row| row.node.as_ref()));
        redraw(parent, kept, &mut rows[added..], None);
        *self = Self { first, rows };
    }
}
