//! Small parts that several views use.

mod code;
mod controls;
mod diagram;
mod flow;
mod listing;
mod parked;
mod sketch;
mod virtual_list;

pub(crate) use code::{CertaintyBadge, command_line, link, prose, sketch_spelling, spelling};
pub(crate) use controls::{
    Choice, CopyButton, Picks, Toggles, copy_button, download, file_picker, sketch_tree_row, sketch_twisty,
    tree_level, twisty,
};
pub(crate) use diagram::{DiagramView, saver};
pub(crate) use flow::{Keyed, When, effect};
pub(crate) use listing::CodeListing;
pub(crate) use parked::Parked;
pub(crate) use sketch::Sketch;
pub(crate) use virtual_list::{Rows, SETTLING_TIME, VirtualList, step};
