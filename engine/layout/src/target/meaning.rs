//! The typedefs whose names promise a size, which they keep on another target.

use cxxray_model::{Builtin, Model, Scope, Type, TypeId};

use super::Target;

const POINTER_SIZED: [&str; 7] =
    ["size_t", "ssize_t", "ptrdiff_t", "intptr_t", "uintptr_t", "rsize_t", "_ssize_t"];

/// The size that a standard typedef has on `target`, if its name tells.
pub(super) fn promised_bytes(name: &str, target: &Target) -> Option<u64> {
    if POINTER_SIZED.contains(&name) {
        return Some(target.pointer_bytes);
    }
    let name = name.trim_start_matches('_');
    // Linux has `__u64` and `__le32`, and others `uint64_t`, `u_int64_t` and `int_least64_t`.
    let starts = ["uint_least", "int_least", "u_int", "uint", "int", "le", "be", "u", "s"];
    match starts.iter().find_map(|start| name.strip_prefix(start))?.trim_end_matches("_t") {
        "8" => Some(1),
        "16" => Some(2),
        "32" => Some(4),
        "64" | "max" => Some(8),
        _ => None,
    }
}

impl Target {
    /// The integer that `ty` is here, where a typedef in it promises another size than its `builtin` has.
    pub(crate) fn keeping_meaning(&self, model: &Model, ty: TypeId, builtin: Builtin) -> Builtin {
        use Builtin as B;
        let promise = |layer: TypeId| {
            let Type::Alias(id) = model[layer] else { return None };
            let header = &model[id].header;
            let is_standard = header.scope == Scope::Global || model.is_std(header.scope);
            promised_bytes(&header.name, self).filter(|_| is_standard)
        };
        let choices = match builtin {
            B::Short | B::Int | B::Long | B::LongLong => [builtin, B::Int, B::Long, B::LongLong, B::Short],
            B::UnsignedShort | B::UnsignedInt | B::UnsignedLong | B::UnsignedLongLong => {
                [builtin, B::UnsignedInt, B::UnsignedLong, B::UnsignedLongLong, B::UnsignedShort]
            }
            _ => return builtin,
        };
        let bytes = model.layers(ty).find_map(promise);
        choices.into_iter().find(|&choice| Some(self.builtin(choice).size) == bytes).unwrap_or(builtin)
    }
}
