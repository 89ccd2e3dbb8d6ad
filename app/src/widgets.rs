//! Small parts that several views use.

mod choice;
mod code;
mod copy_button;
mod diagram;
mod files;
mod listing;
mod section;
mod splitter;
mod tree;
mod virtual_list;

pub(crate) use choice::Choice;
pub(crate) use code::{CertaintyBadge, abridged, command_line, link, place, prose, spelling};
pub(crate) use copy_button::{CopyButton, copy_button};
pub(crate) use diagram::{DiagramView, saver};
pub(crate) use files::{Picks, download, download_blob, file_picker};
pub(crate) use listing::CodeListing;
pub(crate) use section::{error_callout, left_off, section};
pub(crate) use splitter::{splitter, splitter_for};
pub(crate) use tree::{Toggles, tree_level, twisty};
pub(crate) use virtual_list::{VirtualList, step};
