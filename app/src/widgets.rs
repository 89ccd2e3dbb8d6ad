//! Small parts that several views use.

mod code;
mod controls;
mod diagram;
mod flow;
mod listing;
mod virtual_list;

pub(crate) use code::{CertaintyBadge, command_line, link, prose, spelling};
pub(crate) use controls::{
    Choice, CopyButton, Picks, Toggles, copy_button, download, file_picker, tree_level, twisty,
};
pub(crate) use diagram::{DiagramView, saver};
pub(crate) use flow::{Keyed, When, effect};
pub(crate) use listing::CodeListing;
pub(crate) use virtual_list::{VirtualList, step};
