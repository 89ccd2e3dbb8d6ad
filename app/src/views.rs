//! The views, each named for what it shows.

mod annotations;
mod ast;
mod better_order;
mod byte_map;
mod compare;
mod conflicts;
mod doubts;
mod export;
mod family;
mod footer;
mod generators;
mod layout;
mod live;
mod member_table;
mod notices;
mod overview;
mod relations;
mod shell;
mod stand_in;
mod target_picker;
mod top_bar;
mod type_list;
mod type_page;
mod welcome;

pub(crate) use shell::Shell;
pub(crate) use welcome::DUMP_COMMAND;
