//! From a schema to the view of its tables.

use cxxray_model::{
    Access, Builtin, Decl, Field, Location, Method, MethodKind, Model, RecordId, RecordKind, Type,
};
use cxxray_reflect::schema::{
    Adaptation, Adapter, BitAnchor, CppName, EnumInfo, Kind, Member, Omission, RecordInfo, Schema, Storage,
    cxx_member_name, has_unusual_place, take_former_names,
};
use rustc_hash::{FxHashMap, FxHashSet};

use super::details::name_list;
use super::special_members::SpecialMembers;
use super::text::identifier;
use super::view::{
    AdaptationView, AddressView, AliasView, BaseView, BitRun, EnumView, EnumeratorView, MemberForm,
    MemberView, MethodView, NamedType, Notes, Probe, RecordView, RunField, Secret, SecretForm, Symbol,
    UnsavedView, VariableView, View,
};

/// A longer list would cost more to compile than its check is worth.
const MAX_INITIALIZERS: usize = 200;

impl View {
    pub(super) fn of(model: &Model, schema: &Schema, name: &str) -> Self {
        let mut omissions: FxHashMap<RecordId, Vec<&Omission>> = FxHashMap::default();
        for omission in schema.omitted_bases().iter().chain(schema.omissions()).filter(|it| it.has_state) {
            omissions.entry(omission.record).or_default().push(omission);
        }
        let mut builder = Builder {
            omissions,
            model,
            schema,
            special_members: SpecialMembers::new(model, schema),
            types: Vec::new(),
            aliases: FxHashMap::default(),
            last_key: 0,
        };
        let enums = schema.enums().map(|(_, info)| builder.enumeration(info)).collect();
        let records: Vec<RecordView> = schema.records().map(|(_, info)| builder.record(info)).collect();
        let aliases = schema.aliases().iter().map(|alias| AliasView {
            name: alias.name.clone(),
            spelling: if alias.cpp.is_accessible {
                alias.cpp.spelling()
            } else {
                builder.alias(Decl::Alias(alias.id), &alias.name, &alias.cpp)
            },
        });
        let aliases = aliases.collect();
        let mut symbols = Vec::new();
        let adaptations = schema.adaptations().map(|it| builder.adaptation(it, &mut symbols)).collect();
        let variables: Vec<_> =
            schema.variables().iter().map(|it| VariableView::of(model, schema, it, &mut symbols)).collect();

        let paths = variables.iter().map(|variable| variable.address.path.as_str());
        let spellings: String = builder.types.iter().map(|ty| ty.spelling.as_str()).chain(paths).collect();
        let id = format!("{}_{:08x}", identifier(name), crc32fast::hash(spellings.as_bytes()));
        let mut generated: FxHashSet<String> = builder.types.iter().map(|ty| ty.alias.clone()).collect();
        let stems = ["amend", "bases", "enumerators", "members", "methods", "notes", "Longer", "Private"];
        let aliases_of_rows =
            builder.types.iter().flat_map(|ty| stems.map(|stem| format!("{stem}_{}", ty.alias)));
        generated.extend(aliases_of_rows.chain([format!("io_{id}")]));
        Self {
            id,
            has_private_names: builder.last_key > 0,
            types: builder.types,
            enums,
            records,
            aliases,
            adaptations,
            variables,
            symbols,
            generated,
        }
    }

    pub(super) fn is_generated(&self, word: &str) -> bool {
        self.generated.contains(word)
    }
}

struct Builder<'a> {
    model: &'a Model,
    schema: &'a Schema,
    special_members: SpecialMembers<'a>,
    /// Those that have state, by class.
    omissions: FxHashMap<RecordId, Vec<&'a Omission>>,
    types: Vec<NamedType>,
    aliases: FxHashMap<Decl, String>,
    last_key: usize,
}

impl Builder<'_> {
    fn new_key(&mut self) -> usize {
        self.last_key += 1;
        self.last_key
    }

    fn alias(&mut self, decl: Decl, name: &str, cpp: &CppName) -> String {
        if let Some(known) = self.aliases.get(&decl) {
            return known.clone();
        }
        let alias = self.name_type(name, self.model.header(decl).location, cpp);
        self.aliases.insert(decl, alias.clone());
        alias
    }

    fn name_type(&mut self, name: &str, location: Option<Location>, cpp: &CppName) -> String {
        let own_name = name.split('<').next().and_then(|name| name.rsplit("::").next()).map(identifier);
        let stem = own_name.filter(|stem| stem.starts_with(char::is_alphabetic) && !name.contains('('));
        let alias = format!("{}_{}", stem.as_deref().unwrap_or("Unnamed"), self.types.len() + 1);
        let key = if cpp.is_accessible { 0 } else { self.new_key() };
        self.types.push(NamedType {
            name: name.to_owned(),
            place: location.map(|location| self.model.place(location)),
            alias: alias.clone(),
            spelling: cpp.spelling(),
            is_accessible: cpp.is_accessible,
            key,
        });
        alias
    }

    fn record_alias(&mut self, info: &RecordInfo) -> String {
        self.alias(Decl::Record(info.id), &info.name, &info.cpp)
    }

    fn description(&self, decl: Decl) -> String {
        let mut text = self.model.header(decl).comment.as_ref().map(|it| it.text.clone()).unwrap_or_default();
        take_former_names(&mut text);
        text.split_whitespace().collect::<Vec<_>>().join(" ")
    }

    fn enumeration(&mut self, info: &EnumInfo) -> EnumView {
        let enumeration = &self.model[info.id];
        let is_public = info.cpp.is_accessible && enumeration.header.access == Access::Public;
        let enumerators = enumeration.enumerators.iter().zip(&info.former_enumerators);
        EnumView {
            name: info.name.clone(),
            former_names: name_list(&info.former_names),
            enumerators: enumerators
                .map(|(it, former)| EnumeratorView { name: it.name.clone(), former_names: name_list(former) })
                .collect(),
            key: (!is_public && !enumeration.enumerators.is_empty()).then(|| self.new_key()),
            alias: self.alias(Decl::Enum(info.id), &info.name, &info.cpp),
            description: self.description(Decl::Enum(info.id)),
        }
    }

    fn record(&mut self, info: &RecordInfo) -> RecordView {
        let (model, schema) = (self.model, self.schema);
        let alias = self.record_alias(info);
        let may_construct = self.special_members.may_construct(info);
        let bases = info.bases.iter().map(|base| BaseView {
            alias: self.record_alias(&schema[base.record]),
            access: base.access.keyword(),
            is_virtual: base.is_virtual,
        });
        let lists_every_member = lists_every_member(model, schema, info);
        let parts = model.held_types(info.id).count();
        let is_short_aggregate =
            model.traits(info.id).is_aggregate && (1..=MAX_INITIALIZERS).contains(&parts);
        let cover = if lists_every_member {
            "every_member"
        } else if omits_state(model, schema, info) {
            "omits_state"
        } else {
            "all_state"
        };
        let mut view = RecordView {
            cover,
            initializers: (lists_every_member && may_construct && is_short_aggregate).then_some(parts),
            bases: bases.collect(),
            name: info.name.clone(),
            alias,
            description: self.description(Decl::Record(info.id)),
            may_construct,
            is_saved_as_bytes: info.own_union().is_some_and(|union| union.is_plain),
            former_names: name_list(&info.former_names),
            private_fields: Vec::new(),
            key: 0,
            notes: Vec::new(),
            needs_code: false,
            secrets: Vec::new(),
            probe: None,
            bit_runs: Vec::new(),
            members: Vec::new(),
            unsaved: Vec::new(),
            methods: methods(model, info.id),
            full_name: Some(model.key(Decl::Record(info.id)))
                .filter(|it| *it != info.name && it.ends_with('>'))
                .unwrap_or_default(),
        };
        for member in &info.members {
            let member = self.member(info, member, &mut view);
            view.members.push(member);
        }
        for omission in self.omissions.remove(&info.id).unwrap_or_default() {
            let unsaved = self.unsaved(omission, &mut view);
            view.unsaved.push(unsaved);
        }
        if !view.private_fields.is_empty() {
            view.key = self.new_key();
        }
        let is_field = |it: &MemberView| matches!(it.form, MemberForm::Field | MemberForm::PrivateField);
        view.needs_code = !view.unsaved.is_empty() || !view.members.iter().all(is_field);
        view
    }

    fn secret(&mut self, view: &mut RecordView, name: &str, form: SecretForm) -> usize {
        if let Some(known) = view.secrets.iter().find(|secret| secret.name == name && secret.form == form) {
            return known.key;
        }
        let key = self.new_key();
        view.secrets.push(Secret { key, name: name.to_owned(), form });
        key
    }

    fn member(&mut self, info: &RecordInfo, member: &Member, view: &mut RecordView) -> MemberView {
        let is_public = member.access == Access::Public;
        let is_integral = matches!(self.schema[member.ty], Kind::Bool | Kind::Integer(_) | Kind::Enum(_));
        let (form, secret_form, width) = match &member.storage {
            Storage::Base(..) => (MemberForm::Base, SecretForm::Type, 0),
            Storage::Field if is_public => (MemberForm::Field, SecretForm::Field, 0),
            Storage::Field => (MemberForm::PrivateField, SecretForm::Field, 0),
            Storage::BitField { width, anchor: Some(anchor) } if !is_public || member.is_const => {
                self.place_bits(info.id, member, anchor, view);
                (MemberForm::PlacedBits, SecretForm::Type, *width)
            }
            Storage::BitField { width, .. } => (MemberForm::Bits, SecretForm::Type, *width),
            Storage::Constant if is_integral && member.initializer.is_some() => {
                (MemberForm::Constant, SecretForm::Value, 0)
            }
            Storage::Static | Storage::Constant => (MemberForm::Static, SecretForm::Address, 0),
        };
        let base = match &member.storage {
            Storage::Base(id, cpp) => Some(self.alias(Decl::Record(*id), &member.name, cpp)),
            _ => None,
        };
        let has_secret = (!is_public && base.is_none()) || matches!(form, MemberForm::PlacedBits);
        let union = member.alternative.map(|alternative| &info.unions[alternative.union]);
        let notes =
            Some(Notes::of(self.schema, member, union)).filter(|it| *it != Notes::default()).map(|notes| {
                view.notes.push(notes);
                view.notes.len() - 1
            });
        let key = if matches!(form, MemberForm::PrivateField) {
            view.private_fields.push(member.name.clone());
            Some(view.private_fields.len() - 1)
        } else {
            has_secret.then(|| self.secret(view, &member.name, secret_form))
        };
        MemberView {
            name: member.name.clone(),
            identifier: cxx_member_name(self.model, info.id, &member.name),
            form,
            key,
            base,
            width,
            access: member.access.keyword(),
            notes,
        }
    }

    fn unsaved(&mut self, omission: &Omission, view: &mut RecordView) -> UnsavedView {
        let is_private = omission.field.is_some_and(|(access, _)| access != Access::Public);
        let identifier = cxx_member_name(self.model, omission.record, &omission.name);
        UnsavedView {
            key: is_private.then(|| self.secret(view, &identifier, SecretForm::Field)),
            identifier,
            ..UnsavedView::of(
                self.model,
                omission.side_file_name(),
                omission.reason,
                omission.field.map(|it| it.1),
            )
        }
    }

    fn adaptation(&mut self, adaptation: &Adaptation, symbols: &mut Vec<Symbol>) -> AdaptationView {
        let alias = self.name_type(&adaptation.name, None, &adaptation.cpp);
        let (adapter, functions) = match &adaptation.adapter {
            Adapter::Standard(name) => (Some(*name), &[][..]),
            Adapter::Streamed => (Some("StreamAdapter"), &[][..]),
            Adapter::User(_) => (Some("::cxxray::Adapter"), &[][..]),
            Adapter::Functions(functions) => (None, &functions[..]),
        };
        let functions = functions.iter().map(|it| AddressView::of(it, Some(&alias), symbols)).collect();
        AdaptationView { name: adaptation.name.clone(), alias, adapter, functions }
    }

    /// Extends the member's run of bit-fields up to it, starting that run if need be.
    fn place_bits(&mut self, id: RecordId, member: &Member, anchor: &BitAnchor, view: &mut RecordView) {
        let record = &self.model[id];
        let (Some(definition), &[index]) = (&record.definition, member.field_path.as_slice()) else { return };
        let before = definition.fields[..index].iter().rposition(|field| field.bit_width.is_none());
        let first =
            if record.kind == RecordKind::Union { index } else { before.map_or(0, |before| before + 1) };
        if view.bit_runs.last().is_none_or(|run| run.next_field <= first) {
            let start = match anchor {
                BitAnchor::Start if definition.traits.is_polymorphic => "sizeof(void*)".to_owned(),
                BitAnchor::Start => "0".to_owned(),
                BitAnchor::AfterBases(bases) => {
                    let bases = bases.iter().map(|(base, cpp, is_virtual)| {
                        let name = self.model[*base].header.qualified_name.clone();
                        let alias = self.alias(Decl::Record(*base), &name, cpp);
                        format!("{}{alias}", if *is_virtual { "virtual " } else { "" })
                    });
                    let bases = bases.collect::<Vec<_>>().join(", ");
                    view.probe = Some(Probe { bases, is_polymorphic: definition.traits.is_polymorphic });
                    format!("offsetof(Probe_{}, cxxray_first)", view.alias)
                }
                BitAnchor::After(name) => {
                    format!("Revealed<{}>::end", self.secret(view, name, SecretForm::Field))
                }
            };
            view.bit_runs.push(BitRun { start, fields: Vec::new(), next_field: first });
        }
        let Some(mut run) = view.bit_runs.pop() else { return };
        let attributes = &record.header.attributes;
        for field in &definition.fields[run.next_field..=index] {
            let key = (!field.name.is_empty()).then(|| self.secret(view, &field.name, SecretForm::Type));
            run.fields.push(RunField {
                variable: key.filter(|_| field.name == member.name).map(|key| format!("bit_offset_{key}")),
                declared: key
                    .map_or_else(|| padding_type(self.model, field), |key| format!("Revealed<{key}>")),
                width: field.bit_width.unwrap_or_default(),
                is_packed: attributes.is_packed || attributes.has_pragma_pack || field.attributes.is_packed,
            });
        }
        view.bit_runs.push(BitRun { next_field: index + 1, ..run });
    }
}

/// Whether an object holds something that only its constructor can make, since the tables do not know it.
fn omits_state(model: &Model, schema: &Schema, info: &RecordInfo) -> bool {
    let is_registered = |base: RecordId| {
        info.bases.iter().any(|it| schema[it.record].id == base)
            || info.members.iter().any(|it| matches!(it.storage, Storage::Base(id, _) if id == base))
    };
    let fields = info.members.iter().filter(|member| !member.field_path.is_empty()).count();
    fields < named_fields(model, info.id)
        || model.bases(info.id).any(|(base, _)| !model.traits(base).is_empty && !is_registered(base))
}

/// Whether any room that the table does not explain must be a member that is newer than the export.
fn lists_every_member(model: &Model, schema: &Schema, info: &RecordInfo) -> bool {
    fn has_virtual_base(model: &Model, id: RecordId) -> bool {
        model.bases(id).any(|(base, how)| how.is_virtual || has_virtual_base(model, base))
    }
    let is_usual = |field: &Field| {
        !field.name.is_empty()
            && field.bit_width.is_none()
            && !field.attributes.has_no_unique_address
            && !has_unusual_place(model, field)
    };
    let record = &model[info.id];
    let typedef = record.typedef_name.map(|id| &model[id].header);
    record.kind != RecordKind::Union
        && [Some(&record.header), typedef].into_iter().flatten().all(|it| it.attributes.alignments.is_empty())
        && model.fields(info.id).iter().all(is_usual)
        && info.bases.len() == model.bases(info.id).count()
        && !omits_state(model, schema, info)
        && !has_virtual_base(model, info.id)
}

/// How many fields have names, those of anonymous structs and unions included.
fn named_fields(model: &Model, id: RecordId) -> usize {
    let count = |field: &Field| match model.as_record(field.ty) {
        Some(anonymous) if field.name.is_empty() => named_fields(model, anonymous),
        _ => usize::from(!field.name.is_empty()),
    };
    model.fields(id).iter().map(count).sum()
}

/// The type of an unnamed bit-field, which `decltype` cannot ask for.
fn padding_type(model: &Model, field: &Field) -> String {
    let ty = match *model.shape(field.ty) {
        Type::Enum(id) => model[id].fixed_type,
        _ => Some(field.ty),
    };
    match ty.map(|ty| model.shape(ty)) {
        Some(&Type::Builtin(builtin)) => builtin.spelling(),
        _ => Builtin::UnsignedInt.spelling(),
    }
}

fn methods(model: &Model, id: RecordId) -> Vec<MethodView> {
    let declared = model.methods(id).iter().filter(|method| !method.is_deleted);
    let view = |method: &Method| MethodView {
        name: method.name.clone(),
        signature: method.signature.clone(),
        access: method.access.keyword(),
        is_static: method.kind == MethodKind::Static,
        is_virtual: model.is_virtual(id, method),
    };
    declared.map(view).collect()
}
