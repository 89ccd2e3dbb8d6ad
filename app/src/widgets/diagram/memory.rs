//! How the user left each diagram, so that Back finds it so.

use std::cell::RefCell;

use cxxray_protocol::diagram::Folds;

use super::camera::Pose;

const MAX_REMEMBERED: usize = 100;

thread_local! {
    /// By subject, the latest last.
    static VIEWS: RefCell<Vec<(String, Folds, Pose)>> = RefCell::default();
}

pub(super) fn remember(subject: String, folds: Folds, pose: Pose) {
    VIEWS.with_borrow_mut(|views| {
        views.retain(|view| view.0 != subject);
        views.drain(..views.len().saturating_sub(MAX_REMEMBERED));
        views.push((subject, folds, pose));
    });
}

pub(super) fn recall(subject: &str) -> Option<(Folds, Pose)> {
    VIEWS
        .with_borrow(|views| views.iter().find(|view| view.0 == subject).map(|view| (view.1.clone(), view.2)))
}
