//! Why a change was refused.

use crate::schema::Reason;

/// Why a command or a statement cannot be applied.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[expect(missing_docs, reason = "the messages explain each")]
pub enum Problem {
    #[error("`{0}` is not a declaration such as `Car cars[2]`")]
    BadDeclaration(String),
    #[error("the dump has no type named `{0}`")]
    UnknownType(String),
    #[error("`{0}` cannot be reflected: {1}")]
    UnreflectedType(String, Reason),
    #[error("`{0}` is abstract; use a class derived from it")]
    AbstractType(String),
    #[error("a name is letters, digits and `_`, and does not start with a digit")]
    BadName,
    #[error("checkpoints keep the name `{0}` for their own use")]
    ReservedName(String),
    #[error("there is already an object named `{0}`")]
    DuplicateName(String),
    #[error("there is no object named `{0}`")]
    UnknownObject(String),
    #[error("the object no longer exists")]
    Deleted,
    #[error("`{0}` belongs to its class or to a pointer")]
    NotNameable(String),
    #[error("no pointer leads to `{0}`, so nothing would hold it; point to it first")]
    Unreachable(String),
    #[error("`{0}` is read-only")]
    ReadOnlyChanged(String),
    #[error("it holds no objects")]
    NoObjects,
    #[error("`{0}` is not a path such as `car.laps[0]`")]
    BadPath(String),
    #[error("`{0}` has no registered member `{1}`")]
    UnknownMember(String, String),
    #[error("several bases have a member `{0}`; put the class's name before it")]
    AmbiguousMember(String),
    #[error("there is no element {index}: the length is {length}")]
    NoSuchElement { index: u64, length: u64 },
    #[error("alternative {0} is not the one in use")]
    InactiveAlternative(u64),
    #[error("the path leads through a null pointer")]
    ThroughNull,
    #[error("values nest at most {} deep", crate::facts::MAX_NESTING)]
    TooDeep,
    #[error(
        "a declarator has at most {} stars and dimensions, and as many parentheses",
        crate::facts::MAX_DECLARATOR_PARTS
    )]
    TooManyParts,
    #[error(
        "the checkpoint is cut short: the line `{}{}` is missing; use a whole copy, or delete its first line to \
         take what is there",
        crate::facts::CHECKPOINT_MARK,
        crate::facts::CHECKPOINT_END
    )]
    NoEndMark,
    #[error("the checkpoint is cut short within a statement; if it is whole, end it with `;`")]
    Unfinished,
    #[error("the checkpoint has no statement, so it is empty or cut short")]
    NoStatement,
    #[error("the checkpoint needs a later release of cxxray")]
    LaterVersion,
    #[error("a later statement removes what it points to")]
    Dangling,
    #[error("it holds at most {0}")]
    TooLong(u64),
    #[error("expected {0}")]
    Expected(&'static str),
    #[error("this does not apply to `{0}`")]
    WrongKind(String),
    #[error("{holder} {low} to {high}")]
    OutOfRange { holder: String, low: String, high: String },
    #[error("too large for `{0}`")]
    Overflow(String),
    #[error("`{0}` has no enumerator `{1}`")]
    UnknownEnumerator(String, String),
    #[error("expected {0} bytes")]
    WrongSize(u64),
    #[error("the layout of `{0}` is not known")]
    UnknownLayout(String),
    #[error("an image needs a sure layout, and that of `{0}` is in doubt. {1}")]
    DoubtedLayout(String, String),
    #[error("{0}")]
    Image(String),
    #[error("the target is not of type `{0}`, nor derived from it")]
    WrongTarget(String),
    #[error("nothing of the pointer's type lies at that offset")]
    NothingThere,
    #[error("the target has that base more than once; name the way to it")]
    AmbiguousBase,
    #[error("a smart pointer can only hold a heap object")]
    NotOnHeap,
    #[error("expected a list of {0}")]
    WrongLength(u64),
    #[error("`{0}` is not declared, and {fit}; create an object of that name first, or declare it", fit = fit(.1))]
    Undeclared(String, Vec<String>),
    #[error("`{0}` would share its object with a `unique_ptr`")]
    SharedUnique(String),
    #[error("`{0}` would have the same key twice")]
    DuplicateKey(String),
    #[error("`{0}` is not a known unit")]
    UnknownUnits(String),
    #[error("`{0}` cannot be converted to `{1}`")]
    WrongDimension(String, String),
    #[error("the file's catalog of types is damaged: {0}; use a copy that has it as it was written")]
    Catalog(Box<Problem>),
    #[error("the checkpoint is damaged: {0}; use another copy")]
    Damaged(&'static str),
    #[error("the checkpoint is cut short or damaged, since its checksum is wrong; use another copy")]
    Checksum,
    #[error("the file has a {0} here, which does not suit `{1}`")]
    Unsuitable(String, String),
    #[error("`{1}` has nothing that stands for the file's {0}")]
    GoneAlternative(String, String),
    #[error("`{0}` cannot be kept exactly in a `{1}`")]
    Inexact(String, String),
    #[error("{0} had no enumerator, and those of `{1}` have other values now")]
    Renumbered(i128, String),
    #[error(
        "`{0}` is a name and a former name of `{1}`, and the file does not say which it means; write `{1}`, or put the type's name before it"
    )]
    ReusedName(String, String),
    #[error(
        "the member around it has gone from {0} to {1}, and nothing says whether this integer is in those units; give it units of its own, or -- for none"
    )]
    InheritedUnits(String, String),
    #[error("its units have changed, but the values of `{0}` have been read as they were")]
    LateUnits(String),
    #[error("it was saved as its bytes, and its members have changed since")]
    ChangedUnion,
    #[error(
        "it was saved as its bytes, by a machine with the other byte order; give the union a [Tag] and save it again"
    )]
    TurnedUnion,
    #[error("an annotation keeps it from being changed")]
    ReadOnly,
}

fn fit(candidates: &[String]) -> String {
    match candidates {
        [] => "no type fits it".to_owned(),
        _ => format!("could be `{}`", candidates.join("` or `")),
    }
}
