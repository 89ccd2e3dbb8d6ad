//! The tables of virtual functions that the objects of a class point to.

mod itanium;
mod microsoft;
mod object;

use cxxray_model::{Method, MethodKind, Model, RecordId};
use object::Object;

use crate::{Abi, Layouts};

/// All tables of one class.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Vtables {
    /// One for each vtable pointer in its objects, in the order of the ABI.
    pub tables: Vec<Vtable>,
    /// Whether a parameter's type could not be resolved, so that an override was matched by its spelling.
    pub is_assumed: bool,
}

/// What one vtable pointer points to.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Vtable {
    /// Where the pointer lies in the complete object.
    pub offset: u64,
    /// The outermost class that uses the pointer as its own.
    pub class: RecordId,
    /// The numbers in front of the type information, nearest first. Only the Itanium ABI has them.
    pub offsets: Vec<Offset>,
    /// The functions, from the address that the pointer holds.
    pub slots: Vec<Slot>,
}

/// A number in an Itanium vtable.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Offset {
    /// The distance from the pointer to this virtual base.
    VirtualBase(RecordId, i64),
    /// The distance from a virtual base to the overrider of one of its functions.
    VirtualCall(i64),
}

/// One entry of a vtable.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Slot {
    /// The class whose declaration the slot was made for.
    pub introduced_by: RecordId,
    /// The class whose function is called.
    pub overrider: RecordId,
    /// That function's position in [`Model::methods`]. A destructor that is not written has none.
    pub method: Option<usize>,
    /// What the call does.
    pub kind: SlotKind,
    /// How a thunk moves `this` before the call.
    pub this: Adjustment,
    /// How a thunk moves the pointer that is returned.
    pub result: Adjustment,
}

/// What a call through a slot does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SlotKind {
    /// It calls the function.
    Function,
    /// It destroys the object.
    Destructor,
    /// It destroys the object and frees its memory. Under Microsoft's rules an argument says whether to free it.
    DeletingDestructor,
    /// No call goes through it: the base that it was made for has a table elsewhere.
    Unused,
}

/// How a thunk moves a pointer.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Adjustment {
    /// The fixed distance.
    pub bytes: i64,
    /// The virtual base for which a further distance is looked up at run time.
    pub virtual_base: Option<RecordId>,
}

impl Vtables {
    /// What to tell a user of tables that are assumed.
    pub const DOUBT: &str = "A parameter of a virtual function could not be resolved, so it is assumed that only equal \
        spellings override. Naming its type through a typedef puts that in the dump.";

    /// The tables of a class, unless its layout is unknown or it has more than 10,000 bases with tables.
    pub fn of(model: &Model, layouts: &Layouts, id: RecordId) -> Option<Self> {
        let object = Object::of(model, layouts, id)?;
        let tables = match layouts.target().abi {
            Abi::Itanium => itanium::tables(&object),
            Abi::Microsoft => microsoft::tables(&object),
        };
        Some(Self { tables, is_assumed: object.is_assumed })
    }

    /// The table whose pointer lies at this offset.
    pub fn at(&self, offset: u64) -> Option<&Vtable> {
        self.tables.iter().find(|table| table.offset == offset)
    }
}

impl Slot {
    /// The declaration of the function that is called, if it is written.
    pub fn declaration<'a>(&self, model: &'a Model) -> Option<&'a Method> {
        model.methods(self.overrider).get(self.method?)
    }

    /// The function's name, without its class.
    pub fn name(&self, model: &Model) -> String {
        match self.declaration(model).filter(|method| method.kind != MethodKind::Destructor) {
            Some(method) => method.name.clone(),
            None => format!("~{}", model[self.overrider].header.name),
        }
    }

    /// The function's type as clang spells it.
    pub fn signature<'a>(&self, model: &'a Model) -> &'a str {
        self.declaration(model).map_or("void () noexcept", |method| &method.signature)
    }

    /// What sets it apart from a plain call, such as `pure` or `thunk: this - 16`.
    pub fn notes(&self, model: &Model) -> Vec<String> {
        let holds = |is_so: fn(&Method) -> bool| self.declaration(model).is_some_and(is_so);
        let words = [
            (self.kind == SlotKind::DeletingDestructor, "deleting"),
            (self.kind == SlotKind::Unused, "unused"),
            (holds(|it| it.is_pure), "pure"),
            (holds(|it| it.is_deleted), "deleted"),
        ];
        let words = words.into_iter().filter(|it| it.0).map(|it| it.1.to_owned());
        let thunks = [("this", self.this), ("result", self.result)].into_iter();
        words.chain(thunks.filter_map(|(pointer, adjustment)| adjustment.describe(model, pointer))).collect()
    }
}

impl Adjustment {
    fn describe(self, model: &Model, pointer: &str) -> Option<String> {
        let fixed = match self.bytes {
            0 => String::new(),
            ..0 => format!(" - {}", self.bytes.unsigned_abs()),
            bytes => format!(" + {bytes}"),
        };
        let looked_up =
            self.virtual_base.map(|base| format!(" through virtual {}", model[base].header.qualified_name));
        (self != Self::default()).then(|| format!("thunk: {pointer}{fixed}{}", looked_up.unwrap_or_default()))
    }
}
