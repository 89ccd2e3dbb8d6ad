//! Converts between a type of the model and its stored twin, part by part.

use std::collections::BTreeMap;

use crate::ids::{Arena, Id};
use crate::{AliasId, EnumId, FileId, NamespaceId, NodeId, RecordId, TemplateId, TypeId};

/// The stored form of a `Live`.
pub(super) trait Mirror<Live>: Sized {
    fn store(live: &Live) -> Self;
    fn load(self) -> Live;
}

/// Declares stored structs, each converted by field name to the model's struct of the same name. A field that
/// only one of the two has does not compile. Files hold the fields in order, so a new one goes last.
macro_rules! stored_structs {
    ($(struct $name:ident { $($field:ident: $ty:ty,)* })*) => {$(
        #[derive(Default, PartialEq, serde::Serialize, serde::Deserialize)]
        #[serde(default)]
        pub struct $name {
            $($field: $ty,)*
        }

        impl Mirror<crate::$name> for $name {
            fn store(live: &crate::$name) -> Self {
                Self { $($field: Mirror::store(&live.$field),)* }
            }

            fn load(self) -> crate::$name {
                crate::$name { $($field: self.$field.load(),)* }
            }
        }
    )*};
}
pub(super) use stored_structs;

/// The same for enums. The parts of a tuple variant are named only for the conversion.
macro_rules! stored_enums {
    ($($(#[$derive:meta])* enum $name:ident {
        $($(#[$attribute:meta])* $variant:ident $(($($part:ident: $part_type:ty),*))? $({ $($field:ident: $ty:ty),* })?,)*
    })*) => {$(
        $(#[$derive])*
        #[derive(PartialEq, serde::Serialize, serde::Deserialize)]
        pub enum $name {
            $($(#[$attribute])* $variant $(($($part_type),*))? $({ $($field: $ty),* })?,)*
        }

        impl Mirror<crate::$name> for $name {
            fn store(live: &crate::$name) -> Self {
                match live {
                    $(crate::$name::$variant $(($($part),*))? $({ $($field),* })? =>
                        Self::$variant $(($(Mirror::store($part)),*))? $({ $($field: Mirror::store($field)),* })?,)*
                }
            }

            fn load(self) -> crate::$name {
                match self {
                    $(Self::$variant $(($($part),*))? $({ $($field),* })? =>
                        crate::$name::$variant $(($($part.load()),*))? $({ $($field: $field.load()),* })?,)*
                }
            }
        }
    )*};
}
pub(super) use stored_enums;

macro_rules! mirror {
    ($($stored:ty: $live:ty = $store:expr, $load:expr;)*) => {$(
        impl Mirror<$live> for $stored {
            fn store(live: &$live) -> Self {
                $store(live)
            }

            fn load(self) -> $live {
                $load(self)
            }
        }
    )*};
    (plain $($ty:ty),*) => { mirror! { $($ty: $ty = Clone::clone, std::convert::identity;)* } };
    (ids $($id:ty),*) => { mirror! { $(u32: $id = |id: &$id| id.index() as u32, |index| Id::new(index as usize);)* } };
}

mirror!(plain BTreeMap<String, u64>, bool, u8, u32, u64, usize, i128, f64, String);
mirror!(ids AliasId, EnumId, FileId, NamespaceId, RecordId, TemplateId, TypeId);
mirror!(u64: NodeId = |id: &NodeId| id.0, NodeId;);

impl<Live, Stored: Mirror<Live>> Mirror<Option<Live>> for Option<Stored> {
    fn store(live: &Option<Live>) -> Self {
        live.as_ref().map(Stored::store)
    }

    fn load(self) -> Option<Live> {
        self.map(Stored::load)
    }
}

impl<Live, Stored: Mirror<Live>> Mirror<Vec<Live>> for Vec<Stored> {
    fn store(live: &Vec<Live>) -> Self {
        live.iter().map(Stored::store).collect()
    }

    fn load(self) -> Vec<Live> {
        self.into_iter().map(Stored::load).collect()
    }
}

impl<Live, Stored: Mirror<Live>> Mirror<(Live, Live)> for (Stored, Stored) {
    fn store(live: &(Live, Live)) -> Self {
        (Stored::store(&live.0), Stored::store(&live.1))
    }

    fn load(self) -> (Live, Live) {
        (self.0.load(), self.1.load())
    }
}

impl<I: Id, Live, Stored: Mirror<Live>> Mirror<Arena<I, Live>> for Vec<Stored> {
    fn store(live: &Arena<I, Live>) -> Self {
        live.iter().map(|(_, entity)| Stored::store(entity)).collect()
    }

    fn load(self) -> Arena<I, Live> {
        self.into_iter().map(Stored::load).collect()
    }
}

impl<I: Ord, Live, Stored: Mirror<Live>> Mirror<BTreeMap<I, Live>> for BTreeMap<u32, Stored>
where
    u32: Mirror<I>,
{
    fn store(live: &BTreeMap<I, Live>) -> Self {
        live.iter().map(|(id, value)| (u32::store(id), Stored::store(value))).collect()
    }

    fn load(self) -> BTreeMap<I, Live> {
        self.into_iter().map(|(id, value)| (id.load(), value.load())).collect()
    }
}
