//! The views, each named for what it shows.

mod annotations;
mod byte_map;
mod compare;
mod doubts;
mod export;
mod layout;
mod live;
mod member_table;
mod notices;
mod overview;
mod relations;
mod shell;
mod target_picker;
mod top_bar;
mod type_list;
mod type_page;
mod welcome;

pub(crate) use shell::Shell;
