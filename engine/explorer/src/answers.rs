//! Which method answers each question.

use cxxray_protocol::Error;
use cxxray_protocol::dump::DumpId;
use cxxray_protocol::{Reply, Request};

use crate::{Workspace, generators};

/// Matches a request, and wraps each answer in the reply of the same name.
macro_rules! reply {
    ($request:ident, $($name:ident($question:pat) => $answer:expr,)*) => {
        match $request {
            $(Request::$name($question) => Ok(Reply::$name(Box::new($answer))),)*
        }
    };
}

impl Workspace {
    /// Answers a question about a dump.
    pub fn answer(&mut self, id: DumpId, request: Request) -> Result<Reply, Error> {
        let dump = self.dumps.get_mut(&id).ok_or(Error::Closed)?;
        reply! { request,
            Summarize(_) => dump.summary(),
            Survey(_) => dump.survey(),
            DrawMap(it) => dump.map_graph(&it)?.lay_out(),
            SaveMap(it) => dump.map_file(&it)?,
            ShowSource(it) => dump.show_source(&it),
            UsesAny(it) => dump.uses_any(&it.0),
            KeepCode(it) => dump.keep_code(it),
            KeepFiles(it) => dump.keep_files(it),
            ReadCode(_) => dump.read_code(),
            ShowLines(it) => dump.lines(it),
            ListLackedTargets(it) => dump.lacked_targets(it.0.as_deref()),
            AddTarget(it) => dump.other_targets.push(it),
            SaveFile(_) => dump.save_file().into(),
            StoreModel(_) => dump.store_model().into(),
            StoreWork(_) => dump.store_work().into(),
            RestoreWork(it) => dump.restore_work(&it.bytes)?,
            SuggestOrder(it) => dump.better_order(&it.key)?,
            ListTypes(it) => dump.list_types(&it),
            RankWaste(it) => dump.rank_waste(it),
            DescribeType(it) => dump.describe(&it.key)?,
            ShowHierarchy(it) => dump.hierarchy(&it.key)?,
            DrawFamily(it) => dump.family_graph(&it)?.lay_out(),
            SaveFamily(it) => dump.family_file(&it)?,
            ExplainCast(it) => dump.explain_cast(&it)?,
            PrepareAst(it) => dump.prepare_tree(&it.0)?,
            ListInputs(_) => dump.input_names(),
            ShowNodes(it) => dump.tree(&it.scope)?.rows(&it)?,
            RevealNode(it) => dump.tree(&it.scope)?.reveal(it)?,
            DescribeNode(it) => dump.tree(&it.0)?.describe(&it.1)?,
            CountNodes(it) => dump.tree(&it.0)?.census(),
            SearchNodes(it) => dump.tree(&it.scope)?.search(&it),
            DrawSubtree(it) => dump.tree(&it.scope)?.diagram(&it)?,
            SaveSubtree(it) => dump.tree(&it.0.scope)?.file(&it)?,
            ListDeclarations(it) => dump.declarations(&it.key)?,
            FindUses(it) => dump.uses(&it.key)?,
            ShowLayout(it) => dump.layout_view(&it)?,
            PreviewExport(it) => dump.preview_export(&it),
            ZipExport(it) => dump.zip_export(&it)?,
            ReadChoices(_) => dump.export_choices(),
            KeepChoices(it) => dump.keep_export_choices(it.0),
            AddWrite(it) => dump.run().add(it),
            PickStates(it) => dump.run().pick(it),
            ActOnRun(it) => dump.act_on_run(it.0),
            ShowRunRows(it) => dump.run().rows(it.0),
            ShowRun(_) => dump.run().view(),
            SavePlots(_) => dump.run().csv(),
            ChangeBytes(it) => dump.change_bytes(it)?,
            ShowBytes(it) => dump.show_bytes(&it),
            SaveBytes(_) => dump.save_bytes()?,
            ListGenerators(_) => dump.list_generators()?,
            ReadGenerator(it) => dump.generator(&it.name)?.source,
            ChangeGenerator(it) => dump.change_generator(it)?,
            RunGenerator(it) => dump.run_generator(&it)?,
            ListClasses(it) => dump.list_classes(&it)?,
            ListAttributes(_) => generators::attributes(),
            ShowAnnotations(it) => dump.annotations(&it.key)?,
            Annotate(it) => dump.annotate(it)?,
            Act(it) => dump.act(it),
            ShowRows(it) => dump.editor().rows(it.range),
            ShowPreview(it) => dump.preview(it)?,
            ShowPicture(_) => dump.editor().picture(),
            WriteObjects(it) => dump.objects_file(it.format)?,
            ShowSettings(_) => dump.settings_view(),
            Configure(it) => dump.configure(it)?,
            CompareType(it) => self.compare_type(id, &it, |compared, _| compared)?,
            ListChanges(it) => self.list_changes(id, &it, |changes, _| changes)?,
            CompareTargets(it) => dump.target_view(&it.key)?,
            FindKin(it) => self.kin_of(id, it.key.as_deref()),
            InheritSettings(it) => self.inherit_settings(id, it.0)?,
            WriteReport(it) => self.write_report(id, &it)?,
            MakeLink(it) => dump.make_link(&it)?,
        }
    }
}
