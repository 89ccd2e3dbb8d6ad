//! What the user tells us, because the dump does not.

use cxxray_model::{Builtin, Decl, Model, RecordId, paths};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use crate::{SizeAlign, Target};

const NUMBER_SIGN: &str = " #";

/// The target, the compiler flags that leave no trace in a dump, and values that it omits.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Settings {
    /// The target to lay out for. Without one, it is inferred from the dump.
    #[serde(serialize_with = "write_target", deserialize_with = "read_target")]
    pub target: Option<&'static Target>,
    /// The compiler whose rules apply. Without one, it is the one that built the project, or else clang.
    pub compiler: Option<Compiler>,
    /// `-fshort-enums`.
    pub short_enums: bool,
    /// `-fshort-wchar`.
    pub short_wchar: bool,
    /// `-fpack-struct=N`. The bare flag means 1.
    pub pack_struct: Option<u64>,
    /// `-mms-bitfields`.
    pub ms_bitfields: bool,
    /// `-malign-double`.
    pub align_double: bool,
    /// Values that the user has typed. A later one wins.
    pub overrides: Vec<Override>,
}

/// The compilers whose layouts differ on one target.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Compiler {
    /// Clang, which on Windows follows Microsoft's compiler.
    Clang,
    /// GCC.
    Gcc,
}

/// A value that the dump omits, given by the user.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Override {
    /// What it is for: a type's qualified name or key, `Type::member`, or the end of a header's path. Among
    /// records of one name, `Type #2` is the second alone.
    pub subject: String,
    /// The value.
    pub value: Supplied,
}

/// The values that a user can give. Each is a power of two.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Supplied {
    /// The number in `#pragma pack`.
    Pack(u64),
    /// The alignment of the type in `alignas(Type)`.
    Align(u64),
}

fn write_target<S: Serializer>(target: &Option<&Target>, serializer: S) -> Result<S::Ok, S::Error> {
    target.map(|target| target.name).serialize(serializer)
}

fn read_target<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<&'static Target>, D::Error> {
    let name = Option::<String>::deserialize(deserializer)?;
    name.map(|name| Target::parse(&name).map_err(de::Error::custom)).transpose()
}

impl Settings {
    /// Adds the settings of `later`. Where both have a value, it wins.
    pub fn extend(&mut self, later: Self) {
        self.target = later.target.or(self.target);
        self.compiler = later.compiler.or(self.compiler);
        self.short_enums |= later.short_enums;
        self.short_wchar |= later.short_wchar;
        self.pack_struct = later.pack_struct.or(self.pack_struct);
        self.ms_bitfields |= later.ms_bitfields;
        self.align_double |= later.align_double;
        self.overrides.retain(|earlier| !later.overrides.contains(earlier));
        self.overrides.extend(later.overrides);
    }

    /// The compiler flags that these settings stand for.
    pub fn compiler_flags(&self) -> Vec<String> {
        let switches = [
            (self.short_enums, "-fshort-enums"),
            (self.short_wchar, "-fshort-wchar"),
            (self.ms_bitfields, "-mms-bitfields"),
            (self.align_double, "-malign-double"),
        ];
        let flags = switches.into_iter().filter(|&(is_on, _)| is_on).map(|(_, flag)| flag.to_owned());
        flags.chain(self.pack_struct.map(|bytes| format!("-fpack-struct={bytes}"))).collect()
    }

    pub(crate) fn adjust(&self, mut target: Target) -> Target {
        target.has_short_enums |= self.short_enums;
        target.has_ms_bit_fields |= self.ms_bitfields;
        if self.short_wchar {
            target.wchar_type = Builtin::UnsignedShort;
        }
        if self.align_double && target.max_scalar_align == 4 {
            target.max_scalar_align = 8;
            target.long_double_room = SizeAlign { align: 8, ..target.long_double_room };
        }
        target
    }

    /// The index and the value of the override that packs a record.
    pub(crate) fn typed_pack(&self, model: &Model, id: RecordId) -> Option<(usize, u64)> {
        let mut supplied = self.supplied(model, Decl::Record(id), None);
        supplied
            .find_map(|(index, it)| if let Supplied::Pack(bytes) = it { Some((index, bytes)) } else { None })
    }

    /// The values given for a declaration or for one of its members, each with its index, the last first.
    pub(crate) fn supplied(
        &self,
        model: &Model,
        decl: Decl,
        member: Option<&str>,
    ) -> impl Iterator<Item = (usize, Supplied)> {
        let given = self.overrides.iter().enumerate().rev();
        given
            .filter(move |(_, given)| given.applies_to(model, decl, member))
            .map(|(index, given)| (index, given.value))
            .filter(|&(_, Supplied::Pack(bytes) | Supplied::Align(bytes))| bytes.is_power_of_two())
    }
}

impl Override {
    /// Whether this is for `decl`, or with `member` for that member of it.
    pub fn applies_to(&self, model: &Model, decl: Decl, member: Option<&str>) -> bool {
        let location = model.header(decl).location;
        let is_in_file = location.is_some_and(|at| paths::ends_with(&model[at.file].path, &self.subject));
        let type_name = match member {
            Some(member) => self.subject.strip_suffix(member).and_then(|rest| rest.strip_suffix("::")),
            None => Some(self.subject.as_str()),
        };
        is_in_file && matches!(self.value, Supplied::Pack(_))
            || type_name.is_some_and(|name| match name.rsplit_once(NUMBER_SIGN) {
                Some((name, number)) if let Ok(number @ 1..) = number.parse::<usize>() => {
                    model.is_named(decl, name) && records_named(model, name).get(number - 1) == Some(&decl)
                }
                _ => model.is_named(decl, name),
            })
    }

    /// The subject that means `decl`, or that member of it, and no other of its name.
    pub fn subject_for(model: &Model, decl: Decl, member: Option<&str>) -> String {
        let mut subject = model.header(decl).qualified_name.clone();
        let namesakes = records_named(model, &subject);
        if let Some(index) = namesakes.iter().position(|&it| it == decl).filter(|_| namesakes.len() > 1) {
            subject += &format!("{NUMBER_SIGN}{}", index + 1);
        }
        subject.extend(member.into_iter().flat_map(|member| ["::", member]));
        subject
    }
}

fn records_named(model: &Model, name: &str) -> Vec<Decl> {
    model.find(name).into_iter().filter(|decl| matches!(decl, Decl::Record(_))).collect()
}
