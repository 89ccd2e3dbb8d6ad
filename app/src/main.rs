//! The cxxray page. It holds no model and computes nothing: it asks the worker and draws the answers.

#![expect(unreachable_pub, reason = "`#[component]` makes the fields of its props public")]

mod dump;
mod editor;
mod engine;
mod format;
mod route;
mod views;
mod widgets;
mod workspace;

fn main() {
    console_error_panic_hook::set_once();
    leptos::mount::mount_to_body(views::Shell);
}
