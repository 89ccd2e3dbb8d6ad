//! The views, each named for what it shows.

mod byte_map;
mod export;
mod layout;
mod member_table;
mod notices;
mod overview;
mod relations;
mod shell;
mod top_bar;
mod type_list;
mod type_page;
mod welcome;

pub(crate) use shell::Shell;
