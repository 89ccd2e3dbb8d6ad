//! A diagram that pans, zooms, folds and saves. Its boxes are links, over an SVG of its arrows.

mod camera;
mod memory;

use camera::{Camera, ZOOM_STEP};
use cxxray_protocol::Question;
use cxxray_protocol::diagram::{Arrow, Diagram, Folds, HEAD, Look, Picture, Shape, TRIANGLE};
use leptos::prelude::*;
use leptos::task::spawn_local;
use wasm_bindgen::JsCast;

use super::{abridged, download};
use crate::dump::{Dump, Watched};
use crate::format::grouped;
use crate::workspace::Workspace;

/// A box has room for a label up to this length.
const LONG_LABEL: usize = 44;
const UNSAVED: &str = "Could not save the graph";

#[derive(Clone, Copy)]
struct State {
    camera: Camera,
    folds: RwSignal<Folds>,
    href: Callback<String, String>,
    selected: Option<Signal<String>>,
    /// The box that was just folded or unfolded, which is to stay where it is.
    anchor: StoredValue<Option<Shape>>,
}

#[component]
pub(crate) fn DiagramView(
    label: &'static str,
    /// Tells it from the other diagrams of this label and dump. Its folds and zoom are remembered by that.
    #[prop(into)]
    subject: Signal<String>,
    diagram: Watched<Diagram>,
    folds: RwSignal<Folds>,
    /// Where the box with an id leads.
    #[prop(into)]
    href: Callback<String, String>,
    #[prop(into)] save: Callback<Picture>,
    /// The id of the box to mark, in place of the focus.
    #[prop(optional, into)]
    selected: Option<Signal<String>>,
    /// The start of the toolbar.
    children: Children,
) -> impl IntoView {
    let camera = Camera::new();
    let state = State { camera, folds, href, selected, anchor: StoredValue::new(None) };
    let dump = Dump::current().id;
    let subject = Memo::new(move |_| format!("{} {label} {}", dump.0, subject.read()));
    let recall_folds = move || {
        let recalled = memory::recall(&subject.get_untracked()).map(|it| it.0).unwrap_or_default();
        if *folds.read_untracked() != recalled {
            folds.set(recalled);
        }
    };
    recall_folds();
    Effect::watch(move || subject.track(), move |(), _, _| recall_folds(), false);
    Effect::watch(
        move || camera.pose(),
        move |&pose, _, _| memory::remember(subject.get_untracked(), folds.get_untracked(), pose),
        false,
    );
    let is_full = RwSignal::new(false);
    let mark_page = |fills: bool| {
        _ = document().body().map(|it| it.class_list().toggle_with_force("has-full-diagram", fills))
    };
    on_cleanup(move || mark_page(false));
    let fill_window = move |fills: bool| {
        mark_page(fills);
        is_full.set(fills);
        request_animation_frame(move || {
            _ = diagram.get().filter(|_| !is_full.is_disposed()).map(|it| camera.start(&it))
        });
    };
    // A diagram that is drawn again only because the types have changed keeps the user's place.
    let (relaid, is_relaid) = (Workspace::current().relaid, StoredValue::new(false));
    Effect::watch(
        move || relaid.track(),
        move |(), _, _| is_relaid.set_value(untrack(|| diagram.get().is_some())),
        false,
    );
    Effect::new(move || {
        let (Some(diagram), Some(_)) = (diagram.get(), camera.frame.get()) else { return };
        if std::mem::take(&mut *is_relaid.write_value()) {
            return;
        }
        let anchor = state.anchor.write_value().take();
        let moved = anchor
            .and_then(|old| Some((diagram.shapes.iter().position(|it| it.item.id == old.item.id)?, old)));
        let Some((index, old)) = moved else {
            let recalled =
                memory::recall(&subject.get_untracked()).filter(|it| it.0 == *folds.read_untracked());
            return recalled.map_or_else(|| camera.start(&diagram), |it| camera.set_pose(it.1));
        };
        camera.shift([old.x - diagram.shapes[index].x, old.y - diagram.shapes[index].y]);
        request_animation_frame(move || focus_fold(index));
    });
    let is_folded =
        move || diagram.get().is_some_and(|it| it.shapes.iter().any(|shape| shape.item.folded > 0));
    let is_changed = move || *folds.read() != Folds::default();
    let left_off = move || diagram.get().map(|it| it.left_off).filter(|&count| count > 0);

    view! {
        <div class="diagram" class:full=is_full on:keydown=move |event| _ = (event.key() == "Escape" && is_full.get()).then(|| fill_window(false))>
            <div class="toolbar">
                {children()}
                <button
                    type="button"
                    hidden=move || !is_folded() && !is_changed()
                    on:click=move |_| folds.set(Folds { is_all_open: !is_changed(), choices: Vec::new() })
                >
                    {move || if is_changed() { "Reset folds" } else { "Unfold all" }}
                </button>
                <span class="spacer"></span>
                <button type="button" aria-pressed=move || is_full.get().to_string() on:click=move |_| fill_window(!is_full.get())>
                    "Fill window"
                </button>
                <button type="button" on:click=move |_| save.run(Picture::Svg)>"Save SVG"</button>
                <button type="button" on:click=move |_| save.run(Picture::Dot)>"Save DOT"</button>
            </div>
            <div class="stage">
                <div
                    node_ref=camera.frame
                    class="frame"
                    role="group"
                    aria-label=label
                    aria-description="The arrow keys pan, + and - zoom, and 0 shows all."
                    tabindex="0"
                    // The browser scrolls to a box that gets the focus, but the camera has already moved there.
                    on:scroll:target=move |event| event.target().scroll_to_with_x_and_y(0.0, 0.0)
                    on:wheel=move |event| camera.follow_wheel(&event)
                    on:pointerdown=move |event| camera.press(&event)
                    on:pointermove=move |event| camera.follow_pointer(&event)
                    on:pointerup=move |_| camera.release()
                    on:keydown=move |event| _ = diagram.get().map(|it| camera.follow_key(&event, &it))
                >
                    <div class="sheet" style:transform=move || camera.transform()>
                        {move || diagram.get().map(|diagram| drawing(&diagram, state))}
                    </div>
                    {diagram.error_view()}
                </div>
                <div class="zoom joined">
                    <button type="button" aria-label="Zoom out" on:click=move |_| camera.zoom(1.0 / ZOOM_STEP)>"−"</button>
                    <button type="button" on:click=move |_| _ = diagram.get().map(|it| camera.fit(&it))>"Fit"</button>
                    <button type="button" aria-label="Zoom in" on:click=move |_| camera.zoom(ZOOM_STEP)>"+"</button>
                </div>
            </div>
            {move || left_off().map(|count| view! { <p class="muted">{grouped(count as u64)} " more boxes do not fit in one diagram."</p> })}
        </div>
    }
}

/// Makes the `save` of a [`DiagramView`]. `file` gives a name for the file and the question whose answer it holds.
pub(crate) fn saver<Q: Question<Answer = String>>(
    file: impl Fn(Picture) -> (String, Q) + Send + Sync + 'static,
) -> Callback<Picture> {
    let (dump, workspace) = (Dump::current(), Workspace::current());
    Callback::new(move |format| {
        let (name, question) = file(format);
        let words = name
            .split(|it: char| it.is_ascii() && !it.is_ascii_alphanumeric() && it != '_')
            .filter(|word| !word.is_empty());
        let stem = words.take(6).collect::<Vec<_>>().join("-");
        spawn_local(async move {
            match dump.ask(question).await {
                Ok(text) => download(
                    &format!("{stem}.{}", if format == Picture::Svg { "svg" } else { "dot" }),
                    text.as_bytes(),
                ),
                Err(message) => workspace.report(UNSAVED, message),
            }
        });
    })
}

/// The button that was pressed has been drawn again, and the keyboard's place must not be lost.
fn focus_fold(index: usize) {
    if let Ok(Some(button)) = document().query_selector(&format!("#shape-{index} button")) {
        _ = button.unchecked_into::<web_sys::HtmlElement>().focus();
    }
}

fn drawing(diagram: &Diagram, state: State) -> AnyView {
    let marker = diagram.is_inheritance.then_some("url(#base-mark)");
    let line = |Arrow { path, line, .. }: &Arrow| {
        let [start, end] = line.heads.map(|has_head| has_head.then_some("url(#head)"));
        view! { <path d=path.clone() class:dashed=line.is_dashed class:restricted=line.is_restricted marker-start=start.or(marker) marker-end=end /> }
    };
    let label = |Arrow { label, label_at, .. }: &Arrow| {
        label_at.map(|[x, y]| view! { <span class="edge-label" style=format!("left:{x}px;top:{y}px")>{label.clone()}</span> })
    };
    let boxes = diagram.shapes.iter().enumerate().map(|(index, it)| shape(index, it, state));
    view! {
        <svg width=diagram.width.to_string() height=diagram.height.to_string() aria-hidden="true">
            <marker id="base-mark" markerUnits="userSpaceOnUse" orient="auto"><path d=TRIANGLE /></marker>
            <marker id="head" markerUnits="userSpaceOnUse" orient="auto-start-reverse"><path d=HEAD /></marker>
            {diagram.arrows.iter().map(line).collect_view()}
        </svg>
        {diagram.arrows.iter().filter_map(label).collect_view()}
        <div class:downward=diagram.is_downward>{boxes.collect_view()}</div>
    }
    .into_any()
}

fn shape(index: usize, shape: &Shape, state: State) -> AnyView {
    let Shape { item, x, y, width, height } = shape.clone();
    let own = StoredValue::new(shape.clone());
    let id = move || own.read_value().item.id.clone();
    let fold = |is_open: bool, text: String, label: String| {
        let choose = move |_| {
            state.anchor.set_value(Some(own.get_value()));
            state.folds.write().choices.extend(id().map(|id| (id, is_open)));
        };
        view! { <button type="button" aria-label=label on:click=choose>{text}</button> }
    };
    let unfold =
        (item.folded > 0).then(|| fold(true, format!("+{}", item.folded), format!("Unfold {}", item.label)));
    let refold = item.can_fold.then(|| fold(false, "−".to_owned(), format!("Fold {}", item.label)));
    let look = match item.look {
        Look::Plain => "shape",
        Look::Strong => "shape strong",
        Look::Abstract => "shape abstract",
        Look::Faint => "shape faint",
    };
    let is_current = move || state.selected.map_or(item.is_focus, |selected| Some(selected.get()) == id());
    view! {
        <div
            id=format!("shape-{index}")
            class=look
            style=format!("left:{x}px;top:{y}px;width:{width}px;height:{height}px")
            on:focusin=move |_| {
                if !state.camera.is_pressed() {
                    state.camera.reveal(&own.read_value());
                }
            }
        >
            <a
                href=move || id().map(|id| state.href.run(id))
                title=format!("{}\n{}", item.label, item.note)
                draggable="false"
                aria-current=move || is_current().then_some("true")
            >
                <span>{if item.label.len() > LONG_LABEL { abridged(&item.label) } else { item.label.clone().into_any() }}</span> " " <small>{item.note.clone()}</small>
            </a>
            <span class="folds">{unfold} {refold}</span>
        </div>
    }
    .into_any()
}
