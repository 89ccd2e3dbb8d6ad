//! `cxxray open`: serves the explorer with an input loaded, and loads it again when a file changes.

mod server;

use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, SystemTime};
use std::{env, thread};

use anyhow::{Context, Result, ensure};
use clap::Args;
use cxxray_import::Archive;
use server::Server;

use crate::input::{Inputs, modified};

const POLL_INTERVAL: Duration = Duration::from_millis(300);

#[derive(Args)]
pub(crate) struct Arguments {
    /// The port on 127.0.0.1 [default: 7417, or any free one].
    #[arg(long)]
    port: Option<u16>,
    /// Print the address, and start no browser.
    #[arg(long)]
    no_browser: bool,
    /// The explorer's files [default: those installed with cxxray].
    #[arg(long, value_name = "DIR", env = "CXXRAY_SITE")]
    site: Option<PathBuf>,
    #[command(flatten)]
    inputs: Inputs,
}

/// The last model that loaded, and why the attempt after it failed.
#[derive(Default)]
struct Latest {
    version: u64,
    archive: Arc<[u8]>,
    error: String,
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
    let server = Server::bind(arguments.port, &site)?;

    let Inputs { paths, flags } = &arguments.inputs;
    let load = || {
        let (mut read, started) = (Vec::new(), SystemTime::now());
        let archive =
            flags.load(paths, &mut read).map(|it| Archive::write(&it.model, &it.settings, &it.sections));
        (archive, Watch::new(read, started))
    };
    let (archive, mut watch) = load();
    let latest = Arc::new(Mutex::new(Latest { version: 1, archive: archive?.into(), error: String::new() }));

    let address = server.address(&paths[0].file_name().unwrap_or_default().to_string_lossy());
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
        let (archive, next_watch) = load();
        watch = next_watch;
        let mut latest = latest.lock().unwrap_or_else(PoisonError::into_inner);
        match archive {
            Ok(archive) => {
                *latest =
                    Latest { version: latest.version + 1, archive: archive.into(), error: String::new() }
            }
            Err(error) => {
                latest.error = format!("{error:#}");
                eprintln!("cxxray: {}", latest.error);
            }
        }
    }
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
