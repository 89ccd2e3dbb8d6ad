//! The top bar's menu of what layouts rest on: the target, the flags and the values that the user has typed.

use cxxray_protocol::dump::DumpId;
use cxxray_protocol::settings::{Compiler, Configure, Flag, Missing, Quantity, SettingsView, ShowSettings};
use leptos::prelude::*;
use leptos::task::spawn_local;

use crate::dump::Dump;
use crate::workspace::Workspace;

const COMPILERS: [(Compiler, &str); 2] = [(Compiler::Clang, "clang"), (Compiler::Gcc, "GCC")];
const PACKINGS: [u64; 5] = [1, 2, 4, 8, 16];

#[component]
pub(super) fn TargetPicker(id: DumpId) -> impl IntoView {
    Dump::provide(id);
    let dump = Dump::current();
    let settings = dump.watch(|| ShowSettings);
    view! {
        <button type="button" class="target" popovertarget="target-menu">{settings.view(label)}</button>
        <div id="target-menu" class="card" popover="auto" role="dialog" aria-label="Target and settings">
            {settings.view(move |settings| menu(settings, dump))}
        </div>
    }
}

fn label(settings: &SettingsView) -> AnyView {
    if settings.has_code && settings.is_empty {
        return "Not compiled yet".into_any();
    }
    let flags = settings.flags.iter().filter(|(_, is_on)| *is_on).map(|(flag, _)| flag.spelling().to_owned());
    let packing = settings.pack_struct.map(|bytes| format!("-fpack-struct={bytes}"));
    let parts: Vec<_> = [settings.target.clone()]
        .into_iter()
        .chain(settings.is_big_endian.then(|| "big-endian".to_owned()))
        .chain(COMPILERS.iter().filter(|it| Some(it.0) == settings.compiler).map(|it| it.1.to_owned()))
        .chain(settings.library.clone())
        .chain(flags)
        .chain(packing)
        .collect();
    let caution = match settings {
        SettingsView { is_what_if: true, .. } => Some("what-if"),
        SettingsView { is_chosen: false, is_inferred_surely: false, .. } => Some("assumed"),
        _ => None,
    };
    view! {
        <span>{parts.join(" · ")}</span>
        {caution.map(|text| view! { <span class="badge assumed">{text}</span> })}
    }
    .into_any()
}

fn menu(settings: &SettingsView, dump: Dump) -> AnyView {
    let target = |name: &String| {
        let is_selected = (settings.is_chosen || settings.has_code) && *name == settings.target;
        view! { <option prop:selected=is_selected>{name.clone()}</option> }
    };
    let packing =
        |bytes: u64| view! { <option prop:selected={settings.pack_struct == Some(bytes)}>{bytes}</option> };
    let (workspace, has_code) = (Workspace::current(), settings.has_code);
    let choose_target = move |name: String| match has_code {
        true => {
            spawn_local(async move { _ = workspace.project(dump.id).await.map(|it| it.set_target(&name)) })
        }
        false => dump.configure(Configure::Target((!name.is_empty()).then_some(name))),
    };
    let compiler = |(compiler, name): (Compiler, &'static str)| {
        view! { <option prop:selected={settings.compiler == Some(compiler)}>{name}</option> }
    };
    let choose_compiler = move |name: String| {
        dump.configure(Configure::Compiler(COMPILERS.iter().find(|it| it.1 == name).map(|it| it.0)));
    };
    view! {
        <label class="field">
            <strong>"Target"</strong>
            <select on:change:target=move |event| choose_target(event.target().value())>
                <option value="" hidden=has_code prop:selected={!settings.is_chosen && !has_code}>"As the dump shows"</option>
                {settings.targets.iter().map(target).collect_view()}
            </select>
        </label>
        <p hidden=!has_code>"The code is compiled again for each target. Its flags are under Options, above the editor."</p>
        <div hidden={has_code && settings.is_inferred_surely}>
            <p>{settings.inferred.clone()}</p>
            <ul class="muted">{settings.evidence.iter().map(|line| view! { <li>{line.clone()}</li> }).collect_view()}</ul>
        </div>
        {settings.has_gcc.then(|| view! {
            <label class="field">
                <strong>"Compiler"</strong>
                <select on:change:target=move |event| choose_compiler(event.target().value())>
                    <option prop:selected=settings.compiler.is_none()>"As the dump shows"</option>
                    {COMPILERS.into_iter().map(compiler).collect_view()}
                </select>
            </label>
        })}
        <fieldset hidden=has_code>
            <legend><strong>"Flags"</strong> " " <span class="muted">"that leave no trace in a dump"</span></legend>
            {settings.flags.iter().map(|&(flag, is_on)| flag_box(flag, is_on, dump)).collect_view()}
            <label>
                <code>"-fpack-struct="</code>
                <select on:change:target=move |event| {
                    dump.configure(Configure::PackStruct(event.target().value().parse().ok()));
                }>
                    <option prop:selected=settings.pack_struct.is_none()>"off"</option>
                    {PACKINGS.into_iter().map(packing).collect_view()}
                </select>
            </label>
        </fieldset>
        <div hidden=settings.supplied.is_empty()>
            <strong>"Values that you gave"</strong>
            {settings.supplied.iter().map(|(missing, bytes)| supplied(missing.clone(), *bytes, dump)).collect_view()}
        </div>
    }
    .into_any()
}

fn flag_box(flag: Flag, is_on: bool, dump: Dump) -> impl IntoView {
    view! {
        <label>
            <input
                type="checkbox"
                prop:checked=is_on
                on:change:target=move |event| dump.configure(Configure::Flag(flag, event.target().checked()))
            />
            " "
            <code>{flag.spelling()}</code>
        </label>
    }
}

fn supplied(missing: Missing, bytes: u64, dump: Dump) -> impl IntoView {
    let keyword = if missing.quantity == Quantity::Pack { "pack" } else { "alignas" };
    let text = format!("{}: {keyword}({bytes})", missing.subject);
    view! {
        <p class="toolbar">
            <code class="spacer">{text}</code>
            <button type="button" on:click=move |_| dump.configure(Configure::Supply(missing.clone(), None))>
                "Remove"
            </button>
        </p>
    }
}
