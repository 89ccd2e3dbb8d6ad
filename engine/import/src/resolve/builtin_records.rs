//! The records that the compiler defines by itself. A dump refers to them but never shows them.

use cxxray_model::{Access, Builtin, Decl, Definition, Field, Id, RecordId, RecordKind, Scope, Type, TypeId};

use super::lookup::{Entity, Region};
use super::{Resolver, Source};
use crate::dump::{Node, NodeIndex};
use cxxray_model::Header;

/// A field of one of these records. `void` stands for a pointer to it.
type Member = (&'static str, Builtin);

const X86_64_VA_LIST: &[Member] = &[
    ("gp_offset", Builtin::UnsignedInt),
    ("fp_offset", Builtin::UnsignedInt),
    ("overflow_arg_area", Builtin::Void),
    ("reg_save_area", Builtin::Void),
];
const POWERPC_VA_LIST: &[Member] = &[
    ("gpr", Builtin::UnsignedChar),
    ("fpr", Builtin::UnsignedChar),
    ("reserved", Builtin::UnsignedShort),
    ("overflow_arg_area", Builtin::Void),
    ("reg_save_area", Builtin::Void),
];
const S390X_VA_LIST: &[Member] = &[
    ("__gpr", Builtin::Long),
    ("__fpr", Builtin::Long),
    ("__overflow_arg_area", Builtin::Void),
    ("__reg_save_area", Builtin::Void),
];
const AARCH64_VA_LIST: &[Member] = &[
    ("__stack", Builtin::Void),
    ("__gr_top", Builtin::Void),
    ("__vr_top", Builtin::Void),
    ("__gr_offs", Builtin::Int),
    ("__vr_offs", Builtin::Int),
];
const ARM_VA_LIST: &[Member] = &[("__ap", Builtin::Void)];

impl Resolver<'_> {
    /// Defines the record that a type node refers to, if it is one of the compiler's.
    pub(super) fn builtin_record(&mut self, leaf: &Node) -> Option<TypeId> {
        let name = &self.unit[leaf.name];
        let members = match name {
            "__va_list_tag" if self.target.name.starts_with("powerpc") => POWERPC_VA_LIST,
            "__va_list_tag" if self.target.name.starts_with("s390x") => S390X_VA_LIST,
            "__va_list_tag" => X86_64_VA_LIST,
            "__va_list" if self.target.pointer_bytes == 8 => AARCH64_VA_LIST,
            "__va_list" => ARM_VA_LIST,
            _ => return None,
        };
        let mut definition = Definition::default();
        definition.fields = members.iter().map(|&member| self.builtin_field(member)).collect();
        definition.traits.is_pod = true;
        definition.traits.is_trivial = true;
        definition.traits.is_standard_layout = true;
        definition.traits.is_trivially_copyable = true;
        definition.traits.is_aggregate = true;
        let ty = self.intern(Type::Record(RecordId::new(self.records.len())));
        let source = Source { node: NodeIndex::ROOT, region: Region::Global };
        let id = self.add_record(source, Header::new(name, ty, Scope::Global), RecordKind::Struct);
        self.model.records[id].definition = Some(definition);
        self.entities.insert(leaf.target, Entity::Type(Decl::Record(id)));
        self.enter(Region::Global, leaf.name, Entity::Type(Decl::Record(id)), NodeIndex::ROOT);
        Some(ty)
    }

    fn builtin_field(&mut self, (name, builtin): Member) -> Field {
        let mut ty = self.intern(Type::Builtin(builtin));
        if builtin == Builtin::Void {
            ty = self.intern(Type::Pointer(ty));
        }
        Field::new(name, ty, &self.model.type_name(ty), Access::Public)
    }
}
