//! The address of each view. It lives in the URL's fragment, which no server ever sees.

use std::collections::BTreeMap;

use leptos::prelude::*;
use wasm_bindgen::JsValue;

/// What the page shows.
#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct Route {
    /// The dump, by the name on its chip.
    pub(crate) dump: Option<String>,
    /// The type, by its key.
    pub(crate) type_key: Option<String>,
    pub(crate) tab: Tab,
    /// What the Compare tab compares with.
    pub(crate) other_dump: Option<String>,
    pub(crate) other_target: Option<String>,
    /// The type on the other side, if it has another key.
    pub(crate) other_type: Option<String>,
    /// The generator whose editor covers the types.
    pub(crate) generator: Option<String>,
    /// Whether the export panel covers the rest.
    pub(crate) export: bool,
    /// What the views of one type add, such as the node that is picked.
    pub(crate) details: BTreeMap<String, String>,
}

/// A view of one type.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(crate) enum Tab {
    #[default]
    Layout,
    Hierarchy,
    Map,
    Live,
    Bytes,
    Annotations,
    Declarations,
    Uses,
    Compare,
    Ast,
    /// The program that is followed, which belongs to no type.
    Run,
}

impl Tab {
    /// Each tab from left to right, with its name in a URL and its title.
    pub(crate) const ALL: &[(Self, &str, &str)] = &[
        (Self::Layout, "layout", "Layout"),
        (Self::Hierarchy, "hierarchy", "Hierarchy"),
        (Self::Map, "map", "Map"),
        (Self::Live, "live", "Live object"),
        (Self::Bytes, "bytes", "Bytes"),
        (Self::Annotations, "annotations", "Annotations"),
        (Self::Declarations, "declarations", "Declarations"),
        (Self::Uses, "uses", "Used by"),
        (Self::Compare, "compare", "Compare"),
        (Self::Ast, "ast", "AST"),
        (Self::Run, "run", "Run"),
    ];
}

impl Route {
    /// The overview of a dump.
    pub(crate) fn to_dump(name: &str) -> Self {
        Self { dump: Some(name.to_owned()), ..Self::default() }
    }

    /// The list of what changed between a dump and another, or the likeliest other.
    pub(crate) fn to_changes(dump: Option<String>, other_dump: Option<String>) -> Self {
        Self { dump, other_dump, tab: Tab::Compare, ..Self::default() }
    }

    /// The same tab of another type.
    pub(crate) fn with_type(&self, key: &str) -> Self {
        let (type_key, details) = (Some(key.to_owned()), BTreeMap::new());
        let tab = if self.tab == Tab::Run { Tab::default() } else { self.tab };
        Self { type_key, tab, other_type: None, export: false, details, ..self.clone() }
    }

    /// A type, at the member or offset that `find` names if that is not empty.
    pub(crate) fn with_member(&self, key: &str, find: &str) -> Self {
        let route = self.with_type(key).with_detail("find", find);
        if find.is_empty() { route } else { Self { tab: Tab::Layout, ..route } }
    }

    /// One of the details, or nothing.
    pub(crate) fn detail(&self, name: &str) -> &str {
        self.details.get(name).map_or("", String::as_str)
    }

    /// The same view with one detail changed. An empty value removes it.
    pub(crate) fn with_detail(&self, name: &str, value: &str) -> Self {
        let mut route = self.clone();
        if value.is_empty() {
            route.details.remove(name);
        } else {
            route.details.insert(name.to_owned(), value.to_owned());
        }
        route
    }

    pub(crate) fn href(&self) -> String {
        let tab = Tab::ALL.iter().find(|(tab, ..)| *tab == self.tab && *tab != Tab::default());
        let pairs = [
            ("dump", self.dump.as_deref()),
            ("type", self.type_key.as_deref()),
            ("tab", tab.map(|(_, name, _)| *name)),
            ("with", self.other_dump.as_deref()),
            ("on", self.other_target.as_deref()),
            ("as", self.other_type.as_deref()),
            ("generator", self.generator.as_deref()),
            ("panel", self.export.then_some("export")),
        ];
        let pairs = pairs.into_iter().filter_map(|(name, value)| Some((name, value?)));
        let pairs = pairs.chain(self.details.iter().map(|(name, value)| (name.as_str(), value.as_str())));
        let fragment = form_urlencoded::Serializer::new(String::new()).extend_pairs(pairs).finish();
        format!("#{}", fragment.replace("%3A", ":"))
    }

    fn from_location() -> Self {
        let fragment = location().hash().unwrap_or_default();
        let mut route = Self::default();
        for (name, value) in form_urlencoded::parse(fragment.trim_start_matches('#').as_bytes()) {
            match &*name {
                "dump" => route.dump = Some(value.into_owned()),
                "type" => route.type_key = Some(value.into_owned()),
                "tab" => {
                    let found = Tab::ALL.iter().find(|(_, name, _)| *name == value);
                    route.tab = found.map(|(tab, ..)| *tab).unwrap_or_default();
                }
                "with" => route.other_dump = Some(value.into_owned()),
                "on" => route.other_target = Some(value.into_owned()),
                "as" => route.other_type = Some(value.into_owned()),
                "generator" => route.generator = Some(value.into_owned()),
                "panel" => route.export = value == "export",
                _ => route = route.with_detail(&name, &value),
            }
        }
        route
    }
}

/// The current [`Route`]. Plain links change it, so the browser's back and forward need no help.
#[derive(Clone, Copy)]
pub(crate) struct Router {
    route: RwSignal<Route>,
    /// Opening a type leaves this as it is, so links to types need no update.
    any_type: Memo<Route>,
}

impl Router {
    pub(crate) fn start() -> Self {
        let route = RwSignal::new(Route::from_location());
        // This comes at once, where `hashchange` waits its turn.
        window_event_listener(leptos::ev::popstate, move |_| route.set(Route::from_location()));
        Self { route, any_type: Memo::new(move |_| route.read().with_type("")) }
    }

    /// The router of the page. Call this while building a view.
    pub(crate) fn current() -> Self {
        expect_context()
    }

    /// The route, tracked.
    pub(crate) fn get(self) -> Route {
        self.route.get()
    }

    pub(crate) fn get_untracked(self) -> Route {
        self.route.get_untracked()
    }

    /// The address of the present tab of a type, tracked.
    pub(crate) fn type_href(self, key: &str) -> String {
        self.any_type.read().with_type(key).href()
    }

    /// Follows one part of the route, and ignores changes to the rest.
    pub(crate) fn select<T: PartialEq + Send + Sync + 'static>(self, part: fn(&Route) -> T) -> Memo<T> {
        Memo::new(move |_| self.route.with(part))
    }

    /// Goes to `route`, as a link would.
    pub(crate) fn go(self, route: Route) {
        if route == self.get_untracked() {
            return;
        }
        // A browser may refuse very rapid changes to its history. The view changes all the same.
        let href = route.href();
        let _ = window().history().and_then(|it| it.push_state_with_url(&JsValue::NULL, "", Some(&href)));
        self.route.set(route);
    }

    /// Goes to `route` in place of the present one, which Back will then skip.
    pub(crate) fn replace(self, route: Route) {
        let href = route.href();
        let _ = window().history().and_then(|it| it.replace_state_with_url(&JsValue::NULL, "", Some(&href)));
        self.route.set(route);
    }
}
