//! Live objects: the editor, and the preview of what they serialize to.

use serde::{Deserialize, Serialize};

/// The start of each option in a pointer's menu that makes an object.
pub const NEW: &str = "new ";

/// A way to write objects.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Format {
    /// The checkpoint text.
    #[default]
    Checkpoint,
    /// The object graph.
    Graph,
    /// JSON.
    Json,
    /// The load-in-place image.
    Image,
    /// The binary checkpoint.
    Binary,
}

impl Format {
    /// Every format, in the order that the page offers them.
    pub const ALL: &[Self] = &[Self::Checkpoint, Self::Graph, Self::Json, Self::Binary, Self::Image];

    /// Whether a person can type it.
    pub fn is_text(self) -> bool {
        !matches!(self, Self::Binary | Self::Image)
    }
}

/// Something that the user does to the objects. It is answered with why it was refused, if it was.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum Act {
    /// Adds an object of the type with this key.
    New(String),
    /// Adds the objects of a declaration.
    Declare(String),
    /// Gives a row's control this text.
    Enter {
        /// The [`Row::id`].
        row: String,
        /// What was typed or chosen.
        text: String,
        /// Whether it follows other typing in the same control, so that both are undone as one.
        continues: bool,
    },
    /// Presses one of a row's buttons.
    Press(String, Button),
    /// Opens or closes a row.
    Toggle(String),
    /// Selects a row, and opens those around it.
    Select(String),
    /// Selects the row with this index.
    SelectAt(usize),
    /// Selects the value that this byte of the preview belongs to.
    Pick(Format, usize),
    /// Says who holds the object of this name in a program.
    Hold(String, Holder),
    /// Replaces the objects with those of a file.
    Open(#[serde(with = "serde_bytes")] Vec<u8>),
    /// Replaces the values that a text holds, and keeps the others.
    Type {
        /// The objects in a format that is text.
        text: String,
        /// Whether it follows other typing in the same text.
        continues: bool,
    },
    /// Opens what fits of the last file that was refused.
    OpenTheRest,
    /// Takes back the last change.
    Undo,
    /// Makes it again.
    Redo,
}

/// Who holds an object in a running program.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Holder {
    /// The manager makes it, unless the program has added one of that name.
    Manager,
    /// The program must have added it.
    Program,
    /// It is made with `new`, for the pointers that lead to it.
    Pointer,
}

/// Why an [`Act`] changed nothing.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Refusal {
    /// The cause.
    pub message: String,
    /// The line of the file where it lies.
    pub line: Option<String>,
    /// Whether [`Act::OpenTheRest`] would get past it.
    pub may_skip: bool,
}

/// Asks for [`Rows`].
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct ShowRows {
    /// The indices of the rows to describe.
    pub range: std::ops::Range<usize>,
}

/// A stretch of the tree of values, as far as it is expanded.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Rows {
    /// How many rows the whole tree has.
    pub total: usize,
    /// The index of the first row here.
    pub start: usize,
    /// The rows.
    pub rows: Vec<Row>,
    /// The options of each [`Control::Menu`].
    pub menus: Vec<Vec<String>>,
    /// The index of the selected row.
    pub selected: Option<usize>,
    /// More about the selected value.
    pub details: Option<Details>,
    /// What had to be guessed or left out when the objects were opened, or carried to other types.
    pub notices: Vec<String>,
    /// Whether there is a change to take back.
    pub can_undo: bool,
    /// Whether there is one to make again.
    pub can_redo: bool,
}

/// An object, a part of one, a range of elements, or a member that is not reflected.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Row {
    /// Its path, where it is a value.
    pub id: String,
    /// The last part of the path.
    pub label: String,
    /// The number of rows around it.
    pub depth: u32,
    /// Whether its parts follow, if it has any.
    pub open: Option<bool>,
    /// How it is edited.
    pub control: Control,
    /// What the control shows.
    pub text: String,
    /// What an empty field shows.
    pub placeholder: String,
    /// Its units, range or type.
    pub note: String,
    /// Something that the user should know, in short and in full.
    pub warning: Option<(String, String)>,
    /// Its description.
    pub description: String,
    /// How it differs from the state that it is compared with.
    pub difference: Option<Difference>,
    /// What else can be done to it.
    pub buttons: Vec<Button>,
}

/// How a value differs from an earlier state.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub enum Difference {
    /// It was not there.
    New,
    /// It had this value.
    Was(String),
    /// Some of its parts differ.
    Within,
}

/// How a value is edited.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Control {
    /// It is only shown.
    #[default]
    None,
    /// A field that applies each keystroke.
    Field,
    /// A field that applies its text when it is left, since that may move rows.
    LateField,
    /// A late field for an object's name, which stands in place of the label.
    Name,
    /// A box to tick.
    Flag,
    /// A list of options, by its index in [`Rows::menus`].
    Menu(usize),
}

/// A button of a row.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Button {
    /// Adds an element to a container.
    Add,
    /// Removes an element from its container.
    Remove,
    /// Fills an object with sample values.
    Fill,
    /// Deletes an object.
    Delete,
    /// Selects a pointer's target.
    Follow,
    /// Makes a C string null.
    Null,
    /// Makes an object the root of an image.
    Root,
    /// Plots a number over the writes of a program.
    Plot,
    /// Takes its plot away.
    Unplot,
}

/// More about one value.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Details {
    /// Its path.
    pub path: String,
    /// Its type.
    pub type_name: String,
    /// The description of its member.
    pub description: String,
    /// The key of the record that declares its member.
    pub owner: Option<String>,
    /// The annotations in force, each in a word or two.
    pub annotations: Vec<String>,
    /// The bytes around it, where its place in memory is known.
    pub memory: Vec<Line>,
    /// Who holds it, if it is an object for which the user can choose.
    pub holder: Option<Holder>,
    /// Whether it is an image's root, if it could be.
    pub is_root: Option<bool>,
}

/// Asks for a [`Preview`].
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct ShowPreview {
    /// The format.
    pub format: Format,
    /// The indices of the lines to give.
    pub range: std::ops::Range<usize>,
}

/// A stretch of what the objects serialize to.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Preview {
    /// How many lines there are.
    pub total: usize,
    /// The index of the first line here.
    pub start: usize,
    /// The lines.
    pub lines: Vec<Line>,
    /// The first line of the selected value.
    pub marked: Option<usize>,
    /// The size in bytes in this format, and in the others where that is quick to tell.
    pub sizes: Vec<(Format, usize)>,
    /// Whether all is shown. If not, parts of long lists are left out.
    pub is_whole: bool,
    /// Why a program may not write the same bytes, or nothing.
    pub caution: String,
}

/// One line of text or of a hex view.
pub type Line = Vec<Run>;

/// Text that is all drawn alike.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Run {
    /// The text.
    pub text: String,
    /// Where it starts in the file.
    pub offset: usize,
    /// How it is coloured.
    pub ink: Ink,
    /// Whether it belongs to the selected value.
    pub is_marked: bool,
    /// What it is, for bytes.
    pub title: String,
}

/// The colour of a [`Run`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Ink {
    /// Text of the file.
    Text,
    /// A comment, or an offset in the margin.
    Muted,
    /// The bytes of a member, in one of a few colours that take turns.
    Member(u8),
    /// Bytes that the compiler or the format keeps for itself.
    Hidden,
    /// Bytes that an image's loader patches.
    Fixup,
    /// What the bytes at the run's offset are.
    Label,
    /// Padding.
    Padding,
}

/// Asks for the objects as a file.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct WriteObjects {
    /// The format.
    pub format: Format,
}

/// A file to download.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct ObjectsFile {
    /// The name to save it under.
    pub name: String,
    /// Its contents.
    #[serde(with = "serde_bytes")]
    pub bytes: Vec<u8>,
}

/// Asks for a [`Picture`].
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct ShowPicture {}

/// The objects as boxes and their pointers as arrows, in pixels.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Picture {
    /// The width and height of the whole.
    pub size: (u32, u32),
    /// The boxes.
    pub boxes: Vec<ObjectBox>,
    /// The arrows.
    pub arrows: Vec<Arrow>,
    /// How many objects did not fit.
    pub left_off: usize,
}

/// One object in a [`Picture`].
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct ObjectBox {
    /// Its left, top, width and height.
    pub frame: [u32; 4],
    /// Its lines from the top down: its name, its type, and its pointers.
    pub lines: Vec<BoxLine>,
}

/// A line of text in an [`ObjectBox`].
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct BoxLine {
    /// The text, cut to fit.
    pub text: String,
    /// The height of its middle.
    pub y: u32,
    /// The row that it stands for.
    pub row: String,
    /// Whether that row is selected.
    pub is_marked: bool,
}

/// One pointer in a [`Picture`].
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Arrow {
    /// Its course, as the data of an SVG path.
    pub course: String,
    /// Where it leads from and to.
    pub title: String,
    /// Whether it keeps its target alive.
    pub owns: bool,
    /// Whether its pointer is selected.
    pub is_marked: bool,
}
