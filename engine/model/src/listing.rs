//! Which declarations count as types when they are listed.

use crate::{Decl, Model, Scope, Type};

#[doc(hidden)]
impl Model {
    /// `typedef struct S {...} S;` is one type to its user, so the struct stands in for the typedef.
    pub fn stand_in(&self, decl: Decl) -> Decl {
        let target = match *self.shape(self.header(decl).ty) {
            Type::Record(id) => Decl::Record(id),
            Type::Enum(id) => Decl::Enum(id),
            _ => return decl,
        };
        if self.header(target).qualified_name == self.header(decl).qualified_name { target } else { decl }
    }

    /// Whether a declaration is worth listing and counting as a type of its own.
    pub fn is_listed(&self, decl: Decl) -> bool {
        let header = self.header(decl);
        match (decl, header.scope) {
            _ if self.stand_in(decl) != decl => false,
            (Decl::Record(id), _) => {
                let is_named = !header.name.is_empty() || self[id].typedef_name.is_some();
                is_named && (self[id].definition.is_some() || self.is_mine(decl))
            }
            // An enum with no name is only a way to write constants.
            (Decl::Enum(id), _) if header.name.is_empty() => self[id].typedef_name.is_some(),
            // The `value_type`s of templates would bury all else.
            (Decl::Alias(_), Scope::Record(owner)) => {
                self.is_mine(decl) && self[owner].specialization.is_none()
            }
            (Decl::Alias(_), Scope::Function) => false,
            _ => header.location.is_some(),
        }
    }
}
