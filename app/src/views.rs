//! The views, each named for what it shows.

mod annotations;
mod ast;
mod better_order;
mod byte_map;
mod bytes;
mod changes;
mod code;
mod compare;
mod conflicts;
mod doubts;
mod dump_view;
mod export;
mod family;
mod file_picker;
mod footer;
mod generators;
mod layout;
mod live;
mod map;
mod member_table;
mod notices;
mod open_type;
mod overview;
mod ranking;
mod relations;
mod run;
mod share;
mod shell;
mod source;
mod target_picker;
mod top_bar;
mod type_list;
mod type_page;
mod welcome;

pub(crate) use shell::Shell;
