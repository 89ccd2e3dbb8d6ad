//! The browser's IndexedDB, as a store of dumps by name that tabs can share.
//!
//! A dump has a large model, which seldom changes, and a small [`Record`], which often does.

use std::cell::RefCell;

use cxxray_wire::Evidence;
use js_sys::{Array, Promise, Uint8Array};
use leptos::prelude::window;
use serde::{Deserialize, Serialize};
use wasm_bindgen::closure::Closure;
use wasm_bindgen::{JsCast, JsValue};
use web_sys::{IdbDatabase, IdbObjectStore, IdbRequest, IdbTransaction, IdbTransactionMode};

const NAME: &str = "cxxray";
const VERSION: u32 = 1;
const RECORDS: &str = "records";
const MODELS: &str = "models";

thread_local! {
    static CHOSEN: RefCell<String> = RefCell::new(NAME.to_owned());
}

/// Has this tab use the database of one project alone.
pub(super) fn choose_project(project: &str) {
    CHOSEN.set(format!("{NAME} {project}"));
}

#[derive(Serialize, Deserialize)]
pub(super) struct Record {
    pub(super) name: String,
    /// New at each write, so that a tab can tell whether another has written since it last did.
    pub(super) stamp: f64,
    /// When it was written.
    pub(super) time: f64,
    /// Where its chip stands, if not by that time.
    #[serde(default)]
    pub(super) order: Option<f64>,
    pub(super) fingerprint: String,
    #[serde(with = "serde_bytes")]
    pub(super) work: Vec<u8>,
}

/// Reads and writes that happen together or not at all, with no other tab's in between.
///
/// It commits by itself as soon as its holder waits for anything else.
pub(super) struct Transaction {
    transaction: IdbTransaction,
    records: IdbObjectStore,
    models: IdbObjectStore,
}

impl Transaction {
    pub(super) async fn start() -> Result<Self, JsValue> {
        Self::start_in(&CHOSEN.with_borrow(String::clone)).await
    }

    /// One in the database that belongs to no project.
    pub(super) async fn start_in_common() -> Result<Self, JsValue> {
        Self::start_in(NAME).await
    }

    async fn start_in(name: &str) -> Result<Self, JsValue> {
        let opening = window().indexed_db()?.ok_or("there is no IndexedDB")?.open_with_u32(name, VERSION)?;
        let upgrading = opening.clone();
        let create_stores = Closure::<dyn Fn() -> Result<(), JsValue>>::new(move || {
            let database: IdbDatabase = upgrading.result()?.unchecked_into();
            database.create_object_store(RECORDS).and(database.create_object_store(MODELS)).map(drop)
        });
        opening.set_onupgradeneeded(Some(create_stores.as_ref().unchecked_ref()));
        let database: IdbDatabase = result_of(&opening).await?.unchecked_into();
        let stores = Array::of2(&RECORDS.into(), &MODELS.into());
        let transaction =
            database.transaction_with_str_sequence_and_mode(&stores, IdbTransactionMode::Readwrite)?;
        // It closes when the transaction ends. One left open would block another tab's upgrade.
        database.close();
        Ok(Self {
            records: transaction.object_store(RECORDS)?,
            models: transaction.object_store(MODELS)?,
            transaction,
        })
    }

    pub(super) async fn records(&self) -> Result<Vec<Record>, JsValue> {
        Ok(serde_wasm_bindgen::from_value(result_of(&self.records.get_all()?).await?)?)
    }

    pub(super) async fn names(&self) -> Result<Vec<String>, JsValue> {
        Ok(serde_wasm_bindgen::from_value(result_of(&self.records.get_all_keys()?).await?)?)
    }

    pub(super) async fn stamp(&self, name: &str) -> Result<Option<f64>, JsValue> {
        let record = result_of(&self.records.get(&name.into())?).await?;
        Ok(js_sys::Reflect::get(&record, &"stamp".into()).ok().and_then(|stamp| stamp.as_f64()))
    }

    pub(super) async fn model(&self, name: &str) -> Result<Option<Uint8Array>, JsValue> {
        Ok(result_of(&self.models.get(&name.into())?).await?.dyn_into().ok())
    }

    pub(super) async fn evidence(&self, name: &str) -> Result<Evidence, JsValue> {
        Ok(serde_wasm_bindgen::from_value(result_of(&self.models.get(&evidence_key(name))?).await?)
            .unwrap_or_default())
    }

    pub(super) fn put(&self, record: &Record) -> Result<(), JsValue> {
        self.records
            .put_with_key(&serde_wasm_bindgen::to_value(record)?, &record.name.as_str().into())
            .map(drop)
    }

    pub(super) fn put_model(
        &self,
        name: &str,
        model: &Uint8Array,
        evidence: &Evidence,
    ) -> Result<(), JsValue> {
        self.models.put_with_key(model, &name.into())?;
        if evidence.headers.is_empty() && evidence.layout_texts.is_empty() {
            return self.models.delete(&evidence_key(name)).map(drop);
        }
        self.models.put_with_key(&serde_wasm_bindgen::to_value(evidence)?, &evidence_key(name)).map(drop)
    }

    pub(super) fn delete(&self, name: &str) -> Result<(), JsValue> {
        self.models.delete(&evidence_key(name))?;
        self.records.delete(&name.into()).and(self.models.delete(&name.into())).map(drop)
    }

    pub(super) fn clear(&self) -> Result<(), JsValue> {
        self.records.clear().and(self.models.clear()).map(drop)
    }

    pub(super) async fn commit(self) -> Result<(), JsValue> {
        let ending = Promise::new(&mut |done, fail| {
            self.transaction.set_oncomplete(Some(&done));
            self.transaction.set_onabort(Some(&fail));
        });
        ending.await.map(drop).map_err(|_| self.transaction.error().into())
    }
}

fn evidence_key(name: &str) -> JsValue {
    Array::of2(&name.into(), &"evidence".into()).into()
}

async fn result_of(request: &IdbRequest) -> Result<JsValue, JsValue> {
    let ending = Promise::new(&mut |done, fail| {
        request.set_onsuccess(Some(&done));
        request.set_onerror(Some(&fail));
    });
    match ending.await {
        Ok(_) => request.result(),
        Err(_) => Err(request.error()?.into()),
    }
}
