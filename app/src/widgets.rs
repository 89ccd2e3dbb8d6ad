//! Small parts that several views use.

mod code;
mod controls;
mod diagram;
mod listing;
mod virtual_list;

pub(crate) use code::{CertaintyBadge, command_line, link, spelling};
pub(crate) use controls::{Choice, CopyButton, Toggles, copy_button, download, tree_level, twisty};
pub(crate) use diagram::{DiagramView, saver};
pub(crate) use listing::CodeListing;
pub(crate) use virtual_list::{VirtualList, step};
