//! What there is to say about the selected value.

use cxxray_model::Decl;
use cxxray_protocol::live::{Details, Holder};
use cxxray_reflect::objects::{ObjectId, Place, Storage};
use cxxray_reflect::schema::{Annotations, RecordRef};

use super::Editor;

impl Editor {
    pub(super) fn details(&self, place: &Place) -> Option<Details> {
        let node = self.objects.node(place)?;
        let owner = self.owner(place).map(|owner| node.dictionary.schema[owner].id);
        let storage =
            self.objects.object(place.object).filter(|_| place.steps.is_empty()).map(|it| it.storage);
        Some(Details {
            holder: match storage {
                Some(Storage::Local) => Some(Holder::Manager),
                Some(Storage::Extern) => Some(Holder::Program),
                Some(Storage::Adopted) => Some(Holder::Pointer),
                _ => None,
            },
            is_root: storage.filter(|it| it.is_named()).map(|_| self.objects.root() == Some(place.object)),
            path: self.objects.path(place),
            type_name: node.dictionary.type_name(node.ty),
            description: node.member.map(|member| member.annotations.description.clone()).unwrap_or_default(),
            owner: owner.map(|id| node.dictionary.model.key(Decl::Record(id))),
            annotations: node.member.map(|member| in_words(&member.annotations)).unwrap_or_default(),
            memory: super::memory::around(&self.objects, place).unwrap_or_default(),
        })
    }

    /// The class that declares the innermost member on the way to a place.
    fn owner(&self, place: &Place) -> Option<RecordRef> {
        let Some((holder, step)) = place.split() else {
            return if let ObjectId::Static(record, _) = place.object { Some(record) } else { None };
        };
        match self.objects.node(&holder)?.shape() {
            Some(shape) => Some(shape.subobjects[shape.slot(step)?.subobject].record),
            None => self.owner(&holder),
        }
    }
}

fn in_words(annotations: &Annotations) -> Vec<String> {
    let io = annotations.io;
    let flags = [
        (annotations.is_read_only || !io.input, "read-only"),
        (!io.output, "not shown to tools"),
        (!io.save, "not saved"),
        (!io.restore, "not restored"),
    ];
    let values = [("units", &annotations.units), ("length", &annotations.length), ("tag", &annotations.tag)];
    let values = values.into_iter().filter_map(|(name, value)| Some(format!("{name} {}", value.as_ref()?)));
    values.chain(flags.into_iter().filter(|flag| flag.0).map(|flag| flag.1.to_owned())).collect()
}
