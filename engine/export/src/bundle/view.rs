//! What the template of the tables sees.

use rustc_hash::FxHashSet;
use serde::Serialize;

#[derive(Serialize)]
pub(super) struct View {
    /// Tells this export from others in the same program.
    pub(super) id: String,
    pub(super) has_private_names: bool,
    pub(super) types: Vec<NamedType>,
    pub(super) enums: Vec<EnumView>,
    pub(super) records: Vec<RecordView>,
    pub(super) aliases: Vec<AliasView>,
    pub(super) adaptations: Vec<AdaptationView>,
    pub(super) variables: Vec<VariableView>,
    /// The linker's names of the variables and functions that the headers only declare.
    pub(super) symbols: Vec<Symbol>,
    #[serde(skip)]
    pub(super) generated: FxHashSet<String>,
}

/// A type, and the alias by which the tables name it.
#[derive(Serialize)]
pub(super) struct NamedType {
    pub(super) name: String,
    pub(super) place: Option<String>,
    pub(super) alias: String,
    pub(super) spelling: String,
    pub(super) is_accessible: bool,
    pub(super) key: usize,
}

#[derive(Serialize)]
pub(super) struct EnumView {
    pub(super) name: String,
    pub(super) alias: String,
    pub(super) description: String,
    pub(super) former_names: String,
    pub(super) enumerators: Vec<EnumeratorView>,
    /// That of its values, if only an explicit instantiation may name them.
    pub(super) key: Option<usize>,
}

#[derive(Serialize)]
pub(super) struct EnumeratorView {
    pub(super) name: String,
    pub(super) former_names: String,
}

#[derive(Serialize)]
pub(super) struct AliasView {
    pub(super) name: String,
    pub(super) spelling: String,
}

#[derive(Serialize)]
pub(super) struct AdaptationView {
    pub(super) name: String,
    pub(super) alias: String,
    /// The class template that converts it, unless it is a pointer to a function.
    pub(super) adapter: Option<&'static str>,
    pub(super) functions: Vec<AddressView>,
}

#[derive(Serialize)]
pub(super) struct AddressView {
    pub(super) path: String,
    /// The index of its symbol, if it has one.
    pub(super) symbol: Option<usize>,
    /// Whether that symbol has libstdc++'s ABI tag, if that depends on the standard library.
    pub(super) has_abi_tag: Option<bool>,
}

#[derive(Serialize)]
pub(super) struct Symbol {
    pub(super) name: String,
    /// The alias of a pointer to it, if it is a function.
    pub(super) pointer: Option<String>,
}

#[derive(Serialize)]
pub(super) struct VariableView {
    pub(super) address: AddressView,
    pub(super) is_state: bool,
    pub(super) notes: Notes,
    pub(super) unsaved: Option<UnsavedView>,
}

/// A member, base or variable that has state and is not reflected.
#[derive(Serialize)]
pub(super) struct UnsavedView {
    /// Its name in a side file.
    pub(super) name: String,
    pub(super) cause: String,
    pub(super) annotation: &'static str,
    /// Whether a program can look at it to see if it is null or empty.
    pub(super) has_place: bool,
    pub(super) is_standard: bool,
    pub(super) identifier: String,
    pub(super) key: Option<usize>,
}

#[derive(Serialize)]
pub(super) struct RecordView {
    pub(super) name: String,
    pub(super) alias: String,
    pub(super) description: String,
    pub(super) may_construct: bool,
    pub(super) is_saved_as_bytes: bool,
    pub(super) former_names: String,
    /// The enumerator of `Cover` that says how much of it the rows list.
    pub(super) cover: &'static str,
    /// If it is an aggregate whose every field is listed, how many bases and fields it has.
    pub(super) initializers: Option<usize>,
    pub(super) bases: Vec<BaseView>,
    /// The plain fields that are not public, and the key of what reveals them all.
    pub(super) private_fields: Vec<String>,
    pub(super) key: usize,
    pub(super) notes: Vec<Notes>,
    /// Whether it has more to it than rows can say.
    pub(super) needs_code: bool,
    pub(super) secrets: Vec<Secret>,
    pub(super) probe: Option<Probe>,
    pub(super) bit_runs: Vec<BitRun>,
    pub(super) members: Vec<MemberView>,
    pub(super) unsaved: Vec<UnsavedView>,
    pub(super) methods: Vec<MethodView>,
    /// Its name with every template argument, if that differs.
    pub(super) full_name: String,
}

#[derive(Serialize)]
pub(super) struct BaseView {
    pub(super) alias: String,
    pub(super) access: &'static str,
    pub(super) is_virtual: bool,
}

/// Something about a member that only an explicit instantiation may ask.
#[derive(Serialize)]
pub(super) struct Secret {
    pub(super) key: usize,
    pub(super) name: String,
    pub(super) form: SecretForm,
}

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum SecretForm {
    Field,
    Type,
    Value,
    Address,
}

/// A class with the same bases as another, which shows where that one's own members start.
#[derive(Serialize)]
pub(super) struct Probe {
    pub(super) bases: String,
    pub(super) is_polymorphic: bool,
}

/// Bit-fields that follow one another, from a place that the compiler gives.
#[derive(Serialize)]
pub(super) struct BitRun {
    pub(super) start: String,
    pub(super) fields: Vec<RunField>,
    #[serde(skip)]
    pub(super) next_field: usize,
}

#[derive(Serialize)]
pub(super) struct RunField {
    pub(super) variable: Option<String>,
    pub(super) declared: String,
    pub(super) width: u64,
    pub(super) is_packed: bool,
}

#[derive(Serialize)]
pub(super) struct MemberView {
    pub(super) name: String,
    pub(super) identifier: String,
    pub(super) form: MemberForm,
    /// That of its secret, if it has one, or its index among the private fields.
    pub(super) key: Option<usize>,
    /// The alias of the base that it stands for.
    pub(super) base: Option<String>,
    pub(super) width: u64,
    pub(super) access: &'static str,
    /// The index of its notes, if it has any.
    pub(super) notes: Option<usize>,
}

/// The calls on the runtime's `Notes` for what differs from the defaults, each with its argument.
#[derive(Default, PartialEq, Serialize)]
pub(super) struct Notes {
    pub(super) texts: Vec<(&'static str, String)>,
    /// These are C++ expressions.
    pub(super) values: Vec<(&'static str, String)>,
}

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum MemberForm {
    Field,
    PrivateField,
    Base,
    Bits,
    PlacedBits,
    Constant,
    Static,
}

#[derive(Serialize)]
pub(super) struct MethodView {
    pub(super) name: String,
    pub(super) signature: String,
    pub(super) access: &'static str,
    pub(super) is_static: bool,
    pub(super) is_virtual: bool,
}
