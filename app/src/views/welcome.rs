//! What the page shows with no dump: how to make one, where to drop it, and a sample.

use leptos::prelude::*;

use super::file_picker::FilePicker;
use crate::route::Router;
use crate::widgets::{Choice, CopyButton, command_line};
use crate::workspace::Workspace;

pub(crate) const DUMP_COMMAND: &str = "clang++ -x c++ -std=c++17 -fsyntax-only -fparse-all-comments \
     -fretain-comments-from-system-headers -I include -Xclang -ast-dump=json all.hpp > all.json";

/// Makes the dump state its target, which it otherwise only hints at. It holds no quote, so every shell passes it on.
macro_rules! probe {
    () => {
        "echo 'enum cxxray_e {cxxray_0}; enum cxxray_probe {cxxray_clang=__clang_major__, \
         cxxray_big_endian=__BYTE_ORDER__==4321, cxxray_pointer=sizeof(void*), \
         cxxray_long_double=sizeof(long double), cxxray_long_double_digits=__LDBL_MANT_DIG__, \
         cxxray_long_double_align=_Alignof(long double), cxxray_scalar_align=_Alignof(long long), \
         cxxray_wchar=sizeof(__WCHAR_TYPE__), cxxray_enum=sizeof(enum cxxray_e)};' | "
    };
}

const COMMANDS: &[(&str, &str)] = &[
    (
        concat!(
            probe!(),
            "clang++ -x c++ -std=c++17 -fsyntax-only -fparse-all-comments -fretain-comments-from-system-headers \
             -I include -Xclang -ast-dump=json -include all.hpp - > all.json"
        ),
        "C++ with clang++",
    ),
    (
        "clang-cl /Zs /TP /std:c++17 -Xclang -fparse-all-comments -Xclang -fretain-comments-from-system-headers \
         -Xclang -ast-dump=json all.hpp > all.json",
        "C++ with clang-cl",
    ),
    (
        concat!(
            probe!(),
            "clang -x c -fsyntax-only -fparse-all-comments -fretain-comments-from-system-headers \
             -I include -Xclang -ast-dump=json -include all.hpp - > all.json"
        ),
        "C with clang",
    ),
];

#[component]
pub(super) fn Welcome() -> impl IntoView {
    let workspace = Workspace::current();
    let awaited = Router::current().select(|route| route.dump.clone());
    let command = RwSignal::new(COMMANDS[0].0);
    let invitation = move || match awaited.get() {
        Some(name) => format!("Drop {name} here to return to this view"),
        None => "Drop a clang JSON AST dump here".to_owned(),
    };

    view! {
        <main class="welcome">
            <h1>"See where every byte of your C++ types lies"</h1>
            <p class="muted">
                "Browse hierarchies, offsets and padding. Edit objects and watch them serialize. "
                "Export reflection and checkpoints for your program, with no edit to its headers."
            </p>
            <p class="muted">
                "The " <a href="manual/README.html" target="_blank">"manual"</a> " has a tutorial. The "
                <a href="manual/guide/install.html" target="_blank">"command line"</a> " runs clang for you: "
                <code>"cxxray open all.hpp"</code> "."
            </p>
            <section class="drop-zone" aria-label="Drop zone">
                <strong>{invitation}</strong>
                <span class="muted">"It is read in this tab and sent nowhere. Gigabytes, .gz and .cxxray files are fine."</span>
                <div class="toolbar">
                    <FilePicker label="Choose a file" />
                    <button type="button" class="primary" on:click=move |_| workspace.open_sample()>
                        "Open the sample"
                    </button>
                </div>
            </section>
            <section aria-labelledby="make-a-dump">
                <div class="toolbar">
                    <h2 id="make-a-dump">"Make a dump"</h2>
                    <span class="spacer"></span>
                    <Choice label="Compiler" value=command options=COMMANDS />
                    <CopyButton text=Signal::derive(move || command.get().to_owned()) />
                </div>
                <p>
                    "Include your headers in one file, " <code>"all.hpp"</code>
                    ", and run this with clang 14 or later. Add your own " <code>"-I"</code> " and "
                    <code>"-D"</code> " flags."
                    {move || command.get().starts_with("echo").then_some(" The part in quotes makes clang state its target.")}
                </p>
                {move || command_line(command.get())}
                <p class="muted">
                    "The sample is a dump of " <a href="samples/rover.hpp" download="rover.hpp">"rover.hpp"</a> "."
                </p>
            </section>
        </main>
    }
}
