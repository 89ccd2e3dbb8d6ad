//! The objects as boxes, and their pointers as arrows.

use cxxray_protocol::live::{Act, Arrow, BoxLine, ObjectBox, Picture, ShowPicture};
use leptos::prelude::*;

use super::{Live, Source};
use crate::format::counted;

const TEXT_INSET: u32 = 10;

#[component]
pub(super) fn ObjectPicture(live: Live) -> impl IntoView {
    let picture = live.dump.watch(move || {
        live.acted.track();
        ShowPicture {}
    });
    let left_off = move || picture.get().map(|picture| picture.left_off as u64).filter(|&count| count > 0);
    view! {
        <div class="picture" role="group" aria-label="Picture of the objects" tabindex="0">
            {picture.view(move |picture| drawing(live, picture))}
        </div>
        <p class="muted">
            "A thick arrow owns its target. "
            {move || left_off().map(|count| format!("Not shown: {}. Pick one to start from there.", counted(count, "object")))}
        </p>
    }
}

fn drawing(live: Live, picture: &Picture) -> AnyView {
    let arrow = |arrow: &Arrow| {
        view! {
            <path class="arrow" class:owns=arrow.owns class:marked=arrow.is_marked d=arrow.course.clone() marker-end="url(#arrowhead)">
                {leptos::svg::title().child(arrow.title.clone())}
            </path>
        }
    };
    view! {
        <svg width=picture.size.0 height=picture.size.1>
            <marker id="arrowhead" markerUnits="userSpaceOnUse" markerWidth="9" markerHeight="10" refX="7" refY="5" orient="auto">
                <path d="M0 0 9 5 0 10z" />
            </marker>
            {picture.boxes.iter().map(|object| object_box(live, object)).collect_view()}
            {picture.arrows.iter().map(arrow).collect_view()}
        </svg>
    }
    .into_any()
}

fn object_box(live: Live, object: &ObjectBox) -> AnyView {
    let [left, top, width, height] = object.frame;
    let line = |(index, line): (usize, &BoxLine)| {
        let (class, x) = match index {
            0 => ("name", left + TEXT_INSET),
            1 => ("type", left + TEXT_INSET),
            _ => ("pointer", left + width - TEXT_INSET),
        };
        let row = line.row.clone();
        view! {
            <text class=class class:marked=line.is_marked x=x y=line.y on:click=move |_| live.act(Source::Toolbar, Act::Select(row.clone()))>
                {line.text.clone()}
            </text>
        }
    };
    view! {
        <g>
            <rect class:marked=object.lines.iter().any(|line| line.is_marked) x=left y=top width=width height=height rx="6" />
            {object.lines.iter().enumerate().map(line).collect_view()}
        </g>
    }
    .into_any()
}
