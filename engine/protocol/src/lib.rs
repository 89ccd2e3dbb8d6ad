//! The questions that the page asks and the engine's answers, as plain data that is ready to draw.
//!
//! This crate stands between the two so that the page links none of the engine. Types are named by
//! their stable keys, never by ids.

use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

pub mod annotations;
pub mod ast;
pub mod bytes;
pub mod code;
pub mod compare;
pub mod diagram;
pub mod dump;
mod error;
pub mod export;
pub mod family;
pub mod generators;
pub mod layout;
pub mod list;
pub mod live;
pub mod map;
pub mod run;
pub mod saving;
pub mod settings;
pub mod share;
pub mod source;
pub mod types;

pub use error::Error;

/// Something to ask about a dump, with the type of its answer.
pub trait Question: Into<Request> + 'static {
    /// What the engine replies.
    type Answer: Send + Sync + 'static;

    /// Unwraps a reply, unless it answers another kind of question.
    fn answer_in(reply: Reply) -> Option<Self::Answer>;
}

impl Request {
    /// Whether answering it may change the user's work, which the page then stores.
    pub fn is_change(&self) -> bool {
        matches!(
            self,
            Self::Configure(_)
                | Self::InheritSettings(_)
                | Self::Act(_)
                | Self::Annotate(_)
                | Self::ChangeGenerator(_)
                | Self::KeepChoices(_)
                | Self::ChangeBytes(_)
                | Self::KeepCode(_)
                | Self::KeepFiles(_)
                | Self::ActOnRun(run::ActOnRun(live::Act::Press(
                    _,
                    live::Button::Plot | live::Button::Unplot
                )))
        )
    }
}

/// Pairs each question with its answer, and gathers them into [`Request`] and [`Reply`].
macro_rules! questions {
    ($($module:ident :: $question:ident => $answer:ty,)*) => {
        /// Any question.
        #[derive(Debug, Serialize, Deserialize)]
        pub enum Request {
            $(
                #[doc = concat!("See [`", stringify!($module), "::", stringify!($question), "`].")]
                $question($module::$question),
            )*
        }

        /// The answer to the [`Request`] of the same name.
        #[derive(Debug, Serialize, Deserialize)]
        pub enum Reply {
            $(
                #[doc = concat!("Answers [`", stringify!($module), "::", stringify!($question), "`].")]
                $question(Box<$answer>),
            )*
        }

        $(
            impl From<$module::$question> for Request {
                fn from(question: $module::$question) -> Self {
                    Self::$question(question)
                }
            }

            impl Question for $module::$question {
                type Answer = $answer;

                fn answer_in(reply: Reply) -> Option<$answer> {
                    match reply {
                        Reply::$question(answer) => Some(*answer),
                        _ => None,
                    }
                }
            }
        )*
    };
}

questions! {
    dump::Summarize => dump::Summary,
    dump::Survey => dump::Landmarks,
    map::DrawMap => diagram::Diagram,
    map::SaveMap => String,
    source::ShowSource => Option<source::Excerpt>,
    source::UsesAny => bool,
    code::KeepCode => (),
    code::KeepFiles => (),
    code::ReadCode => (code::KeepCode, ByteBuf),
    code::ShowLines => code::Lines,
    code::ListLackedTargets => Vec<String>,
    code::AddTarget => (),
    saving::SaveFile => ByteBuf,
    saving::StoreModel => ByteBuf,
    saving::StoreWork => ByteBuf,
    saving::RestoreWork => (),
    list::ListTypes => list::TypeList,
    list::RankWaste => list::WasteRanking,
    types::DescribeType => types::TypeView,
    types::ShowHierarchy => types::Hierarchy,
    family::DrawFamily => diagram::Diagram,
    family::SaveFamily => String,
    family::ExplainCast => Option<family::CastView>,
    ast::PrepareAst => ast::Status,
    ast::ListInputs => Vec<String>,
    ast::ShowNodes => ast::NodeRows,
    ast::RevealNode => (diagram::Folds, Option<usize>),
    ast::DescribeNode => ast::NodeView,
    ast::CountNodes => Vec<(String, u64)>,
    ast::SearchNodes => ast::Hits,
    ast::DrawSubtree => diagram::Diagram,
    ast::SaveSubtree => String,
    types::ListDeclarations => Vec<types::Section>,
    types::FindUses => Vec<types::Section>,
    layout::ShowLayout => layout::LayoutView,
    layout::SuggestOrder => Option<layout::BetterOrder>,
    compare::CompareType => compare::Compared,
    compare::ListChanges => compare::Changes,
    compare::CompareTargets => compare::TargetTable,
    compare::FindKin => Option<dump::DumpId>,
    settings::InheritSettings => bool,
    share::WriteReport => String,
    share::MakeLink => share::Link,
    settings::ShowSettings => settings::SettingsView,
    settings::Configure => (),
    generators::ListGenerators => Vec<generators::GeneratorRow>,
    generators::ReadGenerator => String,
    generators::ChangeGenerator => String,
    generators::RunGenerator => generators::Run,
    generators::ListClasses => generators::ClassChoice,
    generators::ListAttributes => Vec<(String, String)>,
    annotations::ShowAnnotations => annotations::AnnotationTable,
    annotations::Annotate => (),
    live::Act => Option<live::Refusal>,
    live::ShowRows => live::Rows,
    live::ShowPreview => live::Preview,
    live::ShowPicture => live::Picture,
    live::WriteObjects => live::ObjectsFile,
    run::AddWrite => (),
    run::PickStates => (),
    run::ActOnRun => Option<live::Refusal>,
    run::ShowRunRows => live::Rows,
    run::ShowRun => run::RunView,
    run::SavePlots => String,
    bytes::ChangeBytes => (),
    bytes::ShowBytes => Option<bytes::BytesView>,
    bytes::SaveBytes => bytes::PatchedFile,
    export::ReadChoices => export::ExportChoices,
    export::KeepChoices => (),
    export::PreviewExport => export::ExportPreview,
    export::ZipExport => export::Zip,
}
