//! The Annotations tab: the units, description and rules of each member, and the side file that sets them.

use cxxray_protocol::annotations::{Annotate, AnnotationTable, MemberAnnotations, Notes, ShowAnnotations};
use futures::channel::oneshot;
use leptos::prelude::*;
use leptos::task::spawn_local;

use crate::dump::{Dump, Watched};
use crate::widgets::{Picks, download, file_picker};

const SIDE_FILE_NAME: &str = "annotations.txt";

/// What the table and the side file share.
#[derive(Clone, Copy)]
struct Form {
    dump: Dump,
    key: StoredValue<String>,
    table: Watched<AnnotationTable>,
    /// The member that was refused, or none for the side file, and why.
    refused: RwSignal<Option<(Option<String>, String)>>,
    /// Ends when the last change has been answered.
    last_change: StoredValue<Option<oneshot::Receiver<()>>>,
}

impl Form {
    async fn send(self, change: Annotate) {
        let member = match &change {
            Annotate::Member { member, .. } => Some(member.clone()),
            Annotate::SideFile(_) | Annotate::AddSideFile(_) => None,
        };
        let outcome = self.dump.ask(change).await;
        self.refused.try_set(outcome.err().map(|message| (member, message.to_string())));
        self.dump.refresh();
    }

    /// Changes a member's notes as they stand once any earlier change has been answered.
    fn change(self, member: String, change: impl FnOnce(&mut Notes) + 'static) {
        let key = self.key.get_value();
        let (done, ended) = oneshot::channel();
        let earlier = self.last_change.write_value().replace(ended);
        spawn_local(self.dump.changing(async move {
            let _done = done;
            if let Some(earlier) = earlier {
                _ = earlier.await;
            }
            let Ok(table) = self.dump.ask(ShowAnnotations { key: key.clone() }).await else { return };
            let mut notes = table.members.into_iter().find(|it| it.name == member).map(|it| it.notes);
            notes.as_mut().map(change);
            self.send(Annotate::Member { key, member, notes }).await;
        }));
    }

    fn refusal(self, member: Option<&str>) -> Option<impl IntoView + use<>> {
        let (_, message) = self.refused.get().filter(|refused| refused.0.as_deref() == member)?;
        Some(view! { <p class="callout error" role="alert">"Nothing was changed: " {message}</p> })
    }
}

#[component]
pub(super) fn AnnotationsTab(key: String) -> impl IntoView {
    let (dump, key) = (Dump::current(), StoredValue::new(key));
    let table = dump.watch(move || ShowAnnotations { key: key.get_value() });
    let form = Form { dump, key, table, refused: RwSignal::new(None), last_change: StoredValue::new(None) };
    let count = Memo::new(move |_| table.get().map_or(0, |table| table.members.len()));
    view! {
        <p class="muted">
            "These come from the members' comments. What you set here counts for live objects and for the export, and \
            your headers stay as they are."
        </p>
        <table class="plain annotations" hidden=move || count.get() == 0>
            <thead>
                <tr>
                    <th>"Member"</th><th>"Units"</th><th>"Description"</th>
                    <th>"Hidden"</th><th>"Read-only"</th><th>"Saved"</th><th>"Restored"</th><td></td>
                </tr>
            </thead>
            <tbody>
                <For each=move || 0..count.get() key=|index| *index children=move |index| member_row(form, index) />
            </tbody>
        </table>
        <SideFile form=form />
    }
}

fn member_row(form: Form, index: usize) -> impl IntoView {
    let member: Memo<MemberAnnotations> = Memo::new(move |_| {
        form.table.get().and_then(|table| table.members.get(index).cloned()).unwrap_or_default()
    });
    let name = move || member.read().name.clone();
    let text = move |label: &'static str, placeholder: &'static str, part: fn(&mut Notes) -> &mut String| {
        let current = Memo::new(move |_| part(&mut member.get().notes).clone());
        view! {
            <input
                aria-label=move || format!("{label} of {}", name())
                placeholder=placeholder
                spellcheck="false"
                autocomplete="off"
                prop:value=current
                on:change:target=move |event| {
                    let text = event.target().value();
                    form.change(name(), move |notes| *part(notes) = text);
                }
            />
        }
    };
    let flag = move |label: &'static str, part: fn(&mut Notes) -> &mut bool| {
        // The answer to another change must not undo a tick that is still on its way.
        let current = Memo::new(move |_| *part(&mut member.get().notes));
        view! {
            <input
                type="checkbox"
                aria-label=move || format!("{} is {label}", name())
                prop:checked=current
                on:change:target=move |event| {
                    let is_on = event.target().checked();
                    form.change(name(), move |notes| *part(notes) = is_on);
                }
            />
        }
    };
    let reset = move |_| {
        spawn_local(form.send(Annotate::Member { key: form.key.get_value(), member: name(), notes: None }))
    };
    view! {
        <tr>
            <th scope="row">
                <code>{name}</code> " " <code class="muted">{move || member.read().type_name.clone()}</code>
            </th>
            <td class="units">{text("Units", "", |notes| &mut notes.units)}</td>
            <td class="description">
                {text("Description", "", |notes| &mut notes.description)}
                <label hidden=move || !member.read().takes_length>
                    "Length" {text("Length", "one object, or an expression such as rows * columns", |notes| &mut notes.length)}
                </label>
                <label hidden=move || !member.read().takes_tag>
                    "Tag" {text("Tag", "the member that says which alternative is in use", |notes| &mut notes.tag)}
                </label>
                <label hidden=move || !member.read().takes_defined>
                    {flag("defined", |notes| &mut notes.is_defined)} "My program defines it"
                </label>
                {move || member.get().omission.map(|reason| view! { <p class="caution">"Not reflected: " {reason} "."</p> })}
                {move || form.refusal(Some(&name()))}
            </td>
            <td>{flag("hidden", |notes| &mut notes.is_hidden)}</td>
            <td>{flag("read-only", |notes| &mut notes.is_read_only)}</td>
            <td>{flag("saved", |notes| &mut notes.is_saved)}</td>
            <td>{flag("restored", |notes| &mut notes.is_restored)}</td>
            <td>
                <button
                    type="button"
                    title="Go back to what the header says"
                    aria-label=move || format!("Reset {}", name())
                    style:visibility=move || if member.read().is_set_here { "visible" } else { "hidden" }
                    on:click=reset
                >
                    "Reset"
                </button>
            </td>
        </tr>
    }
}

#[component]
fn SideFile(form: Form) -> impl IntoView {
    let text = Memo::new(move |_| form.table.get().map(|table| table.side_file.clone()).unwrap_or_default());
    let open = move |file: web_sys::File| async move {
        match gloo::file::futures::read_as_text(&gloo::file::File::from(file)).await {
            Ok(text) => form.send(Annotate::AddSideFile(text)).await,
            Err(error) => _ = form.refused.try_set(Some((None, error.to_string()))),
        }
    };
    view! {
        <section class="side-file">
            <label class="field">
                <span>"Side file, for all types. " <span class="muted">"The command line takes it with " <code>"--annotations"</code> "."</span></span>
                <textarea
                    rows="5"
                    spellcheck="false"
                    placeholder="sim::Rover::mass // (kg) [ReadOnly] Mass with payload."
                    prop:value=text
                    on:change:target=move |event| spawn_local(form.send(Annotate::SideFile(event.target().value())))
                ></textarea>
            </label>
            {move || form.refusal(None)}
            <div class="toolbar">
                {file_picker("Open side file", Picks::File, move |files| _ = files.and_then(|it| it.get(0)).map(open).map(spawn_local))}
                <button type="button" on:click=move |_| download(SIDE_FILE_NAME, text.read().as_bytes())>"Save side file"</button>
            </div>
        </section>
    }
}
