//! `cxxray open`: serves the explorer with an input loaded, and loads it again when a file changes.

mod follow;
mod input;
mod server;

use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, SystemTime};
use std::{env, thread};

use anyhow::{Context, Result, ensure};
use clap::Args;
use follow::Writes;
use input::Input;
use server::Server;
use xxhash_rust::xxh64::xxh64;

use crate::input::{Inputs, modified};

const POLL_INTERVAL: Duration = Duration::from_millis(300);

#[derive(Args)]
pub(crate) struct Arguments {
    /// The port on 127.0.0.1 [default: 7417, or else another that is free].
    #[arg(long)]
    port: Option<u16>,
    /// Print the address, and start no browser.
    #[arg(long)]
    no_browser: bool,
    /// The explorer's files [default: those installed with cxxray].
    #[arg(long, value_name = "DIR", env = "CXXRAY_SITE")]
    site: Option<PathBuf>,
    /// Show the objects in this checkpoint, each time that a program writes it.
    #[arg(long, value_name = "FILE")]
    follow: Option<PathBuf>,
    #[command(flatten)]
    inputs: Inputs,
}

/// What the page is told.
#[derive(Default)]
struct Latest {
    /// The last input that loaded.
    input: Input,
    /// Why the attempt after it failed.
    error: String,
    writes: Writes,
}

fn lock(latest: &Mutex<Latest>) -> MutexGuard<'_, Latest> {
    latest.lock().unwrap_or_else(PoisonError::into_inner)
}

pub(crate) fn run(arguments: &Arguments) -> Result<()> {
    let site = arguments.site.clone().or_else(installed_site).context(
        "The explorer's files are not beside this program, as they are in the package. Build them with `make site` \
         in a checkout, and name its dist folder with --site or CXXRAY_SITE.",
    )?;
    ensure!(
        site.join("index.html").is_file(),
        "{} has no index.html. Name the dist folder of a checkout.",
        site.display()
    );
    let paths = &arguments.inputs.paths;
    let server = Server::bind(arguments.port, &site, project(paths))?;

    let load = |version| {
        let (mut read, started) = (Vec::new(), SystemTime::now());
        (Input::load(&arguments.inputs, version, &mut read), Watch::new(read, started))
    };
    let (input, mut watch) = load(1);
    let latest = Arc::new(Mutex::new(Latest { input: input?, ..Latest::default() }));
    if let Some(path) = arguments.follow.clone() {
        ensure!(!path.is_dir(), "{} is a folder. Name the file that your program writes.", path.display());
        let latest = Arc::clone(&latest);
        thread::spawn(move || follow::follow(&path, &latest));
    }

    let address = server.address(&paths[0], arguments.follow.as_deref());
    server.serve(Arc::clone(&latest));
    println!("{address}");
    eprintln!("Serving the explorer to this computer alone. Press Ctrl-C to stop.");
    if !arguments.no_browser {
        _ = open::that_detached(&address);
    }
    loop {
        thread::sleep(POLL_INTERVAL);
        // Standard input cannot be read again.
        if paths.iter().any(|path| path == "-") || !watch.has_changed() {
            continue;
        }
        let version = lock(&latest).input.version + 1;
        let (input, next_watch) = load(version);
        watch = next_watch;
        let mut latest = lock(&latest);
        match input {
            Ok(input) => (latest.input, latest.error) = (input, String::new()),
            Err(error) => {
                latest.error = format!("{error:#}");
                eprintln!("cxxray: {}", latest.error);
            }
        }
    }
}

/// Tells projects apart, so that the browser keeps the work on each by itself.
fn project(inputs: &[PathBuf]) -> u64 {
    let first = inputs[0].canonicalize().or_else(|_| env::current_dir()).unwrap_or_default();
    xxh64(first.as_os_str().as_encoded_bytes(), 0)
}

/// The site of the package that this program came in, or of the checkout that it was built in.
fn installed_site() -> Option<PathBuf> {
    let program = env::current_exe().and_then(|path| path.canonicalize()).ok()?;
    let places = ["../share/cxxray/site", "../../dist"].map(|place| program.with_file_name(place));
    places.into_iter().find(|site| site.join("index.html").is_file())
}

/// Files, with when each was last written.
struct Watch {
    files: Vec<(PathBuf, Option<SystemTime>)>,
    /// A file was written while it was being read.
    is_stale: bool,
}

impl Watch {
    fn new(mut paths: Vec<PathBuf>, read_since: SystemTime) -> Self {
        paths.sort();
        paths.dedup();
        let files: Vec<_> = paths.into_iter().map(|path| (path.clone(), modified(&path))).collect();
        let reading = read_since..SystemTime::now();
        Self {
            is_stale: files.iter().filter_map(|(_, time)| *time).any(|time| reading.contains(&time)),
            files,
        }
    }

    fn has_changed(&self) -> bool {
        self.is_stale || self.files.iter().any(|(path, time)| modified(path) != *time)
    }
}
