//! Shows and changes what a dump's layouts rest on.

use cxxray_layout::{Compiler, Confidence, Layouts, Override, Settings, Supplied, Target};
use cxxray_model::Decl;
use cxxray_protocol::Error;
use cxxray_protocol::dump::DumpId;
use cxxray_protocol::settings::{self as view, Configure, Flag, Missing, Quantity, SettingsView};
use rustc_hash::FxHashSet;

use crate::spelling::file_name;
use crate::{Dump, Workspace};

const FLAGS: [Flag; 4] = [Flag::ShortEnums, Flag::ShortWchar, Flag::MsBitfields, Flag::AlignDouble];
/// The largest alignment that clang accepts.
const MAX_ALIGN: u64 = 1 << 32;

/// A namespace that only one standard library has, and that library.
const LIBRARIES: [(&str, &str); 5] = [
    ("__gnu_cxx", "libstdc++"),
    ("__1", "libc++"),
    ("__2", "libc++"),
    ("__ndk1", "libc++"),
    ("stdext", "MSVC STL"),
];

impl Workspace {
    pub(crate) fn inherit_settings(&mut self, id: DumpId, earlier: DumpId) -> Result<bool, Error> {
        let (dump, earlier) = (self.dump(id)?, self.dump(earlier)?);
        let settings = earlier.settings_for(&dump.given);
        let has_its_target = dump.layouts.inference().closest == earlier.layouts.inference().closest;
        // Types of one name from other headers may be packed otherwise.
        let headers = |it: &Dump| {
            FxHashSet::from_iter(
                it.my_records().into_iter().map(|id| file_name(it.path_of(Decl::Record(id))).to_owned()),
            )
        };
        let is_same_code =
            dump.file_name == earlier.file_name || !headers(dump).is_disjoint(&headers(earlier));
        let is_news = has_its_target && is_same_code && settings != *dump.layouts.settings();
        self.dumps
            .get_mut(&id)
            .filter(|_| is_news)
            .into_iter()
            .for_each(|dump| dump.lay_out(settings.clone()));
        Ok(is_news)
    }
}

impl Dump {
    pub(crate) fn settings_view(&self) -> SettingsView {
        let inference = self.layouts.inference();
        let mut settings = self.layouts.settings().clone();
        let (closest, is_contested) = (inference.closest.name, self.layouts.is_contested());
        let has_namespace = |name| self.model.namespaces().any(|(_, namespace)| namespace.name == name);
        SettingsView {
            target: self.layouts.target().name.to_owned(),
            has_code: self.has_code(),
            is_empty: self.model.origin().units == 0,
            is_big_endian: self.layouts.target().is_big_endian,
            is_chosen: settings.target.is_some(),
            is_what_if: self.layouts.is_what_if(),
            inferred: match inference.confidence {
                Confidence::Matched if is_contested => {
                    let rivals: Vec<&str> = inference.rivals.iter().map(|rival| rival.name).collect();
                    format!("This dump fits {closest}, but also {}. Choose yours.", rivals.join(", "))
                }
                Confidence::Matched if !inference.rivals.is_empty() => {
                    format!(
                        "This dump was made for {closest}, or for a target that lays its types out alike."
                    )
                }
                Confidence::Matched => format!("This dump was made for {closest}."),
                Confidence::Guessed => format!("This dump does not show its target. The guess is {closest}."),
                Confidence::Unsupported(name) => {
                    let name = self.model.origin().triple.as_deref().unwrap_or(name);
                    format!("This dump was made for {name}, which is not supported.")
                }
            },
            is_inferred_surely: inference.confidence == Confidence::Matched && !is_contested,
            compiler: self.layouts.compiler(&self.model).map(|it| match it {
                Compiler::Clang => view::Compiler::Clang,
                Compiler::Gcc => view::Compiler::Gcc,
            }),
            has_gcc: self.layouts.target().has_gcc(),
            evidence: inference.evidence.clone(),
            library: LIBRARIES
                .iter()
                .find(|library| has_namespace(library.0))
                .map(|library| library.1.to_owned()),
            targets: Target::all().iter().map(|target| target.name.to_owned()).collect(),
            flags: FLAGS.map(|flag| (flag, *switch(&mut settings, flag))).to_vec(),
            pack_struct: settings.pack_struct,
            supplied: settings.overrides.iter().map(as_supplied).collect(),
        }
    }

    pub(crate) fn configure(&mut self, change: Configure) -> Result<(), Error> {
        let mut settings = self.layouts.settings().clone();
        match change {
            Configure::Target(name) => settings.target = name.as_deref().map(target_named).transpose()?,
            Configure::Compiler(compiler) => {
                settings.compiler = compiler.map(|it| match it {
                    view::Compiler::Clang => Compiler::Clang,
                    view::Compiler::Gcc => Compiler::Gcc,
                });
            }
            Configure::Flag(flag, is_on) => *switch(&mut settings, flag) = is_on,
            Configure::PackStruct(bytes) => settings.pack_struct = bytes.map(alignment).transpose()?,
            Configure::Supply(missing, bytes) => {
                let value = bytes.map(alignment).transpose()?.map(match missing.quantity {
                    Quantity::Pack => Supplied::Pack,
                    Quantity::Align => Supplied::Align,
                });
                settings.overrides.retain(|given| as_supplied(given).0 != missing);
                settings.overrides.extend(value.map(|value| Override { subject: missing.subject, value }));
            }
        }
        self.lay_out(settings);
        Ok(())
    }

    pub(crate) fn lay_out(&mut self, settings: Settings) {
        self.layouts = Layouts::new(&self.model, settings).into();
        self.editor.iter_mut().for_each(|editor| editor.set_layouts(self.layouts.clone()));
        self.renew_run();
    }
}

pub(crate) fn target_named(name: &str) -> Result<&'static Target, Error> {
    Target::parse(name).map_err(|cause| Error::UnsupportedTarget { cause: cause.to_string() })
}

fn switch(settings: &mut Settings, flag: Flag) -> &mut bool {
    match flag {
        Flag::ShortEnums => &mut settings.short_enums,
        Flag::ShortWchar => &mut settings.short_wchar,
        Flag::MsBitfields => &mut settings.ms_bitfields,
        Flag::AlignDouble => &mut settings.align_double,
    }
}

fn alignment(bytes: u64) -> Result<u64, Error> {
    if bytes.is_power_of_two() && bytes <= MAX_ALIGN { Ok(bytes) } else { Err(Error::NotAlignment { bytes }) }
}

fn as_supplied(given: &Override) -> (Missing, u64) {
    let (quantity, bytes) = match given.value {
        Supplied::Pack(bytes) => (Quantity::Pack, bytes),
        Supplied::Align(bytes) => (Quantity::Align, bytes),
    };
    (Missing { subject: given.subject.clone(), quantity }, bytes)
}
