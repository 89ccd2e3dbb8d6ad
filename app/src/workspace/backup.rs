//! The page's copy of each dump, which outlives the worker and is what gets stored.

use std::cell::{Cell, RefCell};

use cxxray_protocol::dump::DumpId;
use cxxray_protocol::saving::{StoreModel, StoreWork};
use cxxray_wire::{Evidence, Sources};
use js_sys::Uint8Array;
use serde_bytes::ByteBuf;
use wasm_bindgen::JsValue;

use super::database::{Record, Transaction};
use super::intake::source_of;
use super::{Entry, Workspace};

#[derive(Default)]
pub(super) struct Backup {
    model: RefCell<Option<Uint8Array>>,
    pub(super) evidence: RefCell<Evidence>,
    pub(super) work: RefCell<Vec<u8>>,
    /// The stamp of the record that this tab last read or wrote.
    pub(super) stamp: Cell<Option<f64>>,
    pub(super) is_model_stored: Cell<bool>,
    pub(super) is_work_stored: Cell<bool>,
    /// Whether the user has changed something in this tab since then.
    pub(super) is_touched: Cell<bool>,
    /// Whether something else has deleted that record.
    pub(super) is_deleted: Cell<bool>,
}

impl Backup {
    pub(super) fn model(&self) -> Option<Uint8Array> {
        self.model.borrow().clone()
    }

    pub(super) fn work(&self) -> Vec<u8> {
        self.work.borrow().clone()
    }

    /// Notes that the worker has a new model, which was read with this.
    pub(super) fn forget_model(&self, evidence: Evidence) {
        self.model.take();
        self.evidence.replace(evidence);
        self.is_model_stored.set(false);
    }

    pub(super) fn forget_record(&self) -> Option<f64> {
        self.is_model_stored.set(false);
        self.stamp.take()
    }
}

impl Workspace {
    /// Asks the worker at once for what the backup lacks. It gives nothing if the worker has died.
    pub(super) fn back_up(self, entry: &Entry) -> impl Future<Output = Option<()>> + use<> {
        let backup = entry.backup.clone();
        let work = self.engine.ask(entry.id, StoreWork);
        let model = backup.model().is_none().then(|| self.engine.ask(entry.id, StoreModel));
        async move {
            let work = work.await.ok()?.into_vec();
            if *backup.work.borrow() != work {
                backup.work.replace(work);
                backup.is_work_stored.set(false);
            }
            if let Some(model) = model {
                backup.model.replace(Some(Uint8Array::from(model.await.ok()?.as_slice())));
            }
            Some(())
        }
    }
}

/// The stored dumps, the one that was written last at the end.
pub(super) async fn read_all() -> Result<Vec<Entry>, JsValue> {
    let transaction = Transaction::start().await?;
    let mut records = transaction.records().await?;
    records.sort_by(|left, right| left.time.total_cmp(&right.time));
    let mut entries = Vec::new();
    for Record { name, stamp, time, order, fingerprint, work } in records {
        let evidence = transaction.evidence(&name).await?;
        let files = |files: &[(String, ByteBuf)]| {
            files.iter().map(|(path, bytes)| source_of(&Uint8Array::from(bytes.as_slice()), path)).collect()
        };
        let (headers, layout_texts) = (files(&evidence.headers), files(&evidence.layout_texts));
        let backup = Backup {
            model: Some(transaction.model(&name).await?.unwrap_or_default()).into(),
            evidence: evidence.into(),
            work: work.into(),
            stamp: Some(stamp).into(),
            is_model_stored: true.into(),
            is_work_stored: true.into(),
            ..Backup::default()
        };
        entries.push(Entry {
            id: DumpId(0),
            name,
            order: order.unwrap_or(time),
            sources: Sources { headers, layout_texts, ..Sources::default() }.into(),
            fingerprint,
            backup: backup.into(),
            project: Default::default(),
        });
    }
    Ok(entries)
}
