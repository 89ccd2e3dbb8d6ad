//! A drop-down list of fixed options.

use leptos::prelude::*;

/// A drop-down list that sets `value` to one of `options`.
#[component]
pub(crate) fn Choice<T: Copy + PartialEq + Send + Sync + 'static>(
    label: &'static str,
    value: RwSignal<T>,
    options: &'static [(T, &'static str)],
) -> impl IntoView {
    let option = move |&(option, title): &(T, &'static str)| {
        view! { <option prop:selected=move || value.get() == option>{title}</option> }
    };
    view! {
        <select
            class="quiet"
            aria-label=label
            on:change:target=move |event| value.set(options[event.target().selected_index() as usize].0)
        >
            {options.iter().map(option).collect_view()}
        </select>
    }
}
