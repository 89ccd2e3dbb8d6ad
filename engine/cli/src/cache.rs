//! Keeps what each run of clang gave, under a hash of everything that went into it.

use std::fs::{self, File};
use std::io::{self, Seek, Write};
use std::path::PathBuf;
use std::time::SystemTime;

use anyhow::{Context, Result};
use clap::Args;
use cxxray_import::{Archive, Loader};
use indicatif::HumanBytes;
use tempfile::NamedTempFile;

use crate::output;

const MODEL: &str = "cxxray";
const DUMP: &str = "json";
/// What clang printed while it ran, which a later run shows again.
const MESSAGES_SECTION: &str = "messages";

#[derive(Args, Clone)]
#[group(skip)]
pub(crate) struct CacheFlags {
    /// Where clang's results are kept [default: cxxray in your system's folder for caches].
    #[arg(long, value_name = "DIR", env = "CXXRAY_CACHE_DIR", help_heading = "Cache")]
    cache_dir: Option<PathBuf>,
    /// How many MiB they may take. With 0, nothing is kept or reused.
    #[arg(
        long,
        value_name = "MIB",
        env = "CXXRAY_CACHE_LIMIT",
        default_value_t = 2048,
        help_heading = "Cache"
    )]
    cache_limit: u64,
}

#[derive(Args)]
pub(crate) struct Arguments {
    /// Delete everything in the cache.
    #[arg(long)]
    clear: bool,
    #[command(flatten)]
    flags: CacheFlags,
}

pub(crate) fn run(arguments: &Arguments) -> Result<()> {
    let cache =
        arguments.flags.place().context("There is no folder for caches. Name one with --cache-dir.")?;
    if arguments.clear {
        cache.shrink_to(0).with_context(|| format!("cannot clear {}", cache.folder.display()))?;
    }
    let used = HumanBytes(cache.entries().iter().map(|entry| entry.bytes).sum());
    output::print(|out| writeln!(out, "{}: {used} of {}", cache.folder.display(), HumanBytes(cache.limit)))
}

impl CacheFlags {
    pub(crate) fn open(&self) -> Option<Cache> {
        self.place().filter(|cache| cache.limit > 0)
    }

    fn place(&self) -> Option<Cache> {
        let folder = self.cache_dir.clone().or_else(|| Some(dirs::cache_dir()?.join("cxxray")))?;
        Some(Cache { folder, limit: self.cache_limit.saturating_mul(1 << 20) })
    }
}

pub(crate) struct Cache {
    folder: PathBuf,
    limit: u64,
}

/// What one run of clang gave.
pub(crate) struct Unit {
    pub(crate) archive: Archive,
    pub(crate) messages: String,
    /// The dump itself, for a command that serves it again.
    pub(crate) dump: Option<File>,
}

struct Entry {
    path: PathBuf,
    bytes: u64,
    used: SystemTime,
}

impl Cache {
    /// A damaged entry is as good as none.
    pub(crate) fn get(&self, key: u128, needs_dump: bool) -> Option<Unit> {
        let mut loader = Loader::new();
        loader.push(&fs::read(self.path(key, MODEL)).ok()?).ok()?;
        let mut archive = loader.open(None).ok()?;
        let messages = String::from_utf8(archive.sections.remove(MESSAGES_SECTION)?).ok()?;
        // Two runs give different node ids, so a dump goes by the name that its own model has for it.
        let dump_path = self.path(dump_key(key, &archive), DUMP);
        let dump = needs_dump.then(|| File::open(&dump_path)).transpose().ok()?;
        for path in [self.path(key, MODEL), dump_path] {
            _ = File::options().append(true).open(path).and_then(|file| file.set_modified(SystemTime::now()));
        }
        Some(Unit { archive, messages, dump })
    }

    /// A cache that cannot be written only makes the next run slower, so that is no error.
    pub(crate) fn put(&self, key: u128, unit: &Unit) {
        let Archive { model, settings, .. } = &unit.archive;
        let sections = [(MESSAGES_SECTION.to_owned(), unit.messages.clone().into_bytes())].into();
        let fits = |dump: &&File| dump.metadata().is_ok_and(|it| it.len() <= self.limit / 2);
        let put = || {
            if let Some(mut dump) = unit.dump.as_ref().filter(fits) {
                dump.rewind()?;
                self.write(self.path(dump_key(key, &unit.archive), DUMP), &mut dump)?;
            }
            self.write(self.path(key, MODEL), &mut Archive::write(model, settings, &sections).as_slice())?;
            self.shrink_to(self.limit)
        };
        _ = put();
    }

    fn write(&self, path: PathBuf, contents: &mut impl io::Read) -> io::Result<()> {
        fs::create_dir_all(&self.folder)?;
        let mut draft = NamedTempFile::new_in(&self.folder)?;
        io::copy(contents, &mut draft)?;
        Ok(draft.persist(path).map(drop)?)
    }

    fn path(&self, key: u128, extension: &str) -> PathBuf {
        self.folder.join(format!("{key:032x}.{extension}"))
    }

    /// Only files with the cache's own kind of name, since the folder may be one that holds others.
    fn entries(&self) -> Vec<Entry> {
        let entry = |found: fs::DirEntry| {
            let (name, metadata) = (found.file_name().into_string().ok()?, found.metadata().ok()?);
            let (key, extension) = name.split_once('.')?;
            let is_ours = key.len() == 32
                && u128::from_str_radix(key, 16).is_ok()
                && [MODEL, DUMP].contains(&extension);
            is_ours.then_some(Entry {
                path: found.path(),
                bytes: metadata.len(),
                used: metadata.modified().ok()?,
            })
        };
        fs::read_dir(&self.folder).into_iter().flatten().flatten().filter_map(entry).collect()
    }

    /// Dumps go before models, which are far smaller, and the longest unused first.
    fn shrink_to(&self, limit: u64) -> io::Result<()> {
        let mut entries = self.entries();
        let mut total: u64 = entries.iter().map(|entry| entry.bytes).sum();
        entries.sort_by_key(|entry| (entry.path.extension().is_some_and(|it| it == MODEL), entry.used));
        for entry in entries {
            if total <= limit && limit > 0 {
                break;
            }
            fs::remove_file(&entry.path)?;
            total -= entry.bytes;
        }
        Ok(())
    }
}

fn dump_key(key: u128, archive: &Archive) -> u128 {
    let highest = archive.model.decls().map(|decl| archive.model.header(decl).node.0).max();
    key ^ u128::from(highest.unwrap_or(0))
}
