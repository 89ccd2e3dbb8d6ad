//! The type that is open. Its heading and its layout are asked for together, so that they always agree.

use cxxray_protocol::layout::{LayoutView, MemberRow, ShowLayout};
use cxxray_protocol::types::{DescribeType, TypeView};
use leptos::prelude::*;

use crate::dump::{Dump, Watched};
use crate::route::Router;
use crate::widgets::Toggles;
use crate::workspace::Workspace;

#[derive(Clone, Copy)]
pub(super) struct OpenType {
    /// The key that the answers are about. It follows the address once they have come.
    pub(super) key: Memo<Option<String>>,
    pub(super) described: Watched<TypeView>,
    pub(super) layout: Watched<LayoutView>,
    pub(super) toggles: Toggles,
    /// Whether the layout is a preview of the better order.
    pub(super) is_reordered: RwSignal<bool>,
    /// The member or offset that the address asks for.
    pub(super) find: Memo<String>,
    workspace: Workspace,
}

impl OpenType {
    pub(super) fn follow(wanted: Memo<Option<String>>) -> Self {
        let (dump, workspace) = (Dump::current(), Workspace::current());
        let find = Router::current().select(|route| route.detail("find").to_owned());
        let (answered, described, layout) = (RwSignal::new(None), Watched::new(), Watched::new());
        let (toggles, is_reordered) = (Toggles::default(), RwSignal::new(false));
        let this = Self {
            key: Memo::new(move |_| answered.get()),
            described,
            layout,
            toggles,
            is_reordered,
            find,
            workspace,
        };
        let (last_wanted, last_sought) = (StoredValue::new(None), StoredValue::new(String::new()));
        let question = move || {
            let key = wanted.get();
            // An effect of its own could come too late for the first question about the next type.
            if last_wanted.get_value() != key {
                last_wanted.set_value(key.clone());
                toggles.clear();
                is_reordered.set(false);
            }
            // A row that was opened by hand would close when a search opens it too.
            if std::mem::replace(&mut *last_sought.write_value(), find.get()) != find.get() {
                toggles.clear();
            }
            Some(this.question(key?))
        };
        dump.follow(question, async move |question: Option<ShowLayout>| {
            let Some(question) = question else {
                answered.try_set(None);
                return;
            };
            let key = question.key.clone();
            let answers = futures::join!(dump.ask(DescribeType { key: key.clone() }), dump.ask(question));
            // The key goes first, so that what belongs to the last type is cleared before the next is drawn.
            answered.try_set(Some(key));
            described.set(answers.0);
            layout.set(answers.1);
        });
        this
    }

    /// Asks for a layout as the user has arranged it.
    pub(super) fn question(self, key: String) -> ShowLayout {
        ShowLayout {
            key,
            toggled: self.toggles.get(),
            cache_line_bytes: self.workspace.cache_line_bytes.get(),
            is_hex: self.workspace.is_hex.get(),
            find: self.find.get(),
            is_reordered: self.is_reordered.get(),
        }
    }

    pub(super) fn member(self, index: usize) -> Option<MemberRow> {
        self.layout.get()?.rows.get(index).cloned()
    }
}
