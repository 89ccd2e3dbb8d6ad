//! What the page shows with no dump: the two ways in, a sample, and how to make a dump.

use leptos::prelude::*;

use super::file_picker::FilePicker;
use crate::route::Router;
use crate::widgets::{Choice, CopyButton, command_line};
use crate::workspace::Workspace;

/// What the empty field shows, and opens.
const EXAMPLE: &str = "#include <stdint.h>

struct Packet {
  uint8_t kind;
  uint32_t length;
  uint16_t port;
};
";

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
    let typed = StoredValue::new(String::new());
    let show_layout = move |_| {
        let text = typed.get_value();
        workspace.open_pasted(if text.trim().is_empty() { EXAMPLE.to_owned() } else { text });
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
            <div class="ways-in">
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
                <section class="drop-zone" aria-label="Code">
                    <strong>"Or paste a struct, or drop headers"</strong>
                    <span class="muted">"Clang runs in this tab, with nothing installed."</span>
                    <textarea
                        aria-label="Paste or type code"
                        rows="5"
                        spellcheck="false"
                        placeholder=EXAMPLE.split_once("\n\n").map(|it| it.1.trim())
                        on:input:target=move |event| typed.set_value(event.target().value())
                    ></textarea>
                    <div class="toolbar">
                        <FilePicker label="Choose a folder" takes_folder=true />
                        <button type="button" class="primary" on:click=show_layout>"Show the layout"</button>
                    </div>
                </section>
            </div>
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
