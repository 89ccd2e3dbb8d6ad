//! The tabs that list what a type is related to: its family, its declarations and its users.

use cxxray_protocol::types::{FindUses, ListDeclarations, Relative, Section, ShowHierarchy};
use leptos::prelude::*;

use super::family::{CastExplorer, FamilyGraph};
use crate::dump::Dump;
use crate::widgets::{section, spelling, tree_level};

#[component]
pub(super) fn HierarchyTab(key: String) -> impl IntoView {
    view! { <FamilyGraph key=key.clone() /> <CastExplorer key=key.clone() /> {relatives(key)} }
}

fn relatives(key: String) -> impl IntoView {
    Dump::current().watch(move || ShowHierarchy { key: key.clone() }).view(|hierarchy| {
        view! {
            <div class="columns">
                {family("Bases", &hierarchy.bases, "It has no base class.")}
                {family("Derived classes", &hierarchy.derived, "No class in this dump derives from it.")}
            </div>
            {hierarchy.virtual_functions.as_ref().map(section)}
        }
        .into_any()
    })
}

#[component]
pub(super) fn DeclarationsTab(key: String) -> impl IntoView {
    let found = Dump::current().watch(move || ListDeclarations { key: key.clone() });
    found.view(|found| sections(found, "It declares no functions, static members or nested types."))
}

#[component]
pub(super) fn UsesTab(key: String) -> impl IntoView {
    let found = Dump::current().watch(move || FindUses { key: key.clone() });
    found.view(|found| sections(found, "No type in this dump holds it, points to it or derives from it."))
}

fn family(title: &'static str, relatives: &[Relative], if_none: &'static str) -> AnyView {
    let item = |relative: &Relative| {
        view! {
            <li {..tree_level(relative.depth)}>
                <code>{spelling(&relative.class)}</code> " " <span class="muted">{relative.note.clone()}</span>
            </li>
        }
    };
    view! {
        <section aria-label=title>
            <h2>{title}</h2>
            <ul class="family">{relatives.iter().map(item).collect_view()}</ul>
            {relatives.is_empty().then(|| view! { <p class="muted">{if_none}</p> })}
        </section>
    }
    .into_any()
}

fn sections(sections: &[Section], if_none: &'static str) -> AnyView {
    if sections.is_empty() {
        return view! { <p class="muted">{if_none}</p> }.into_any();
    }
    sections.iter().map(section).collect_view().into_any()
}
