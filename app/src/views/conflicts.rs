//! Two different definitions of one name, which merging has kept apart.

use cxxray_protocol::types::{Conflict, Location, TypeLink};
use leptos::prelude::*;

use crate::route::{Route, Router, Tab};
use crate::widgets::{link, prose};

pub(super) fn conflict(conflict: &Conflict) -> AnyView {
    let router = Router::current();
    let [first, second] = &conflict.definitions;
    let place = |(definition, at): &(TypeLink, Option<Location>)| {
        let name = at.as_ref().map_or("the compiler".to_owned(), |at| at.short.clone());
        link(&TypeLink { name, key: definition.key.clone() })
    };
    let keys = (first.0.key.clone(), second.0.key.clone());
    let comparison = move || {
        let (type_key, other_type) = (Some(keys.0.clone()), Some(keys.1.clone()));
        Route { dump: router.get().dump, type_key, other_type, tab: Tab::Compare, ..Route::default() }.href()
    };
    view! {
        <div class="callout warning">
            <p>
                <code>{first.0.name.clone()}</code> " has two definitions, at " {place(first)} " and " {place(second)} ". "
                {conflict.are_records.then(|| view! { <a href=comparison>"Compare their layouts"</a> })}
            </p>
            <ul>{conflict.differences.iter().map(|text| view! { <li>{prose(text)}</li> }).collect_view()}</ul>
        </div>
    }
    .into_any()
}
