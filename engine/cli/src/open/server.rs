//! Serves the site and the model on loopback, and nothing else.
//!
//! Another web page must not read the model. It cannot guess the secret in the path, the browser
//! withholds answers from other origins, and the `Host` check stops a name that was made to mean loopback.

use std::collections::BTreeMap;
use std::fs;
use std::io::Cursor;
use std::net::{Ipv4Addr, TcpListener};
use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};
use std::thread;

use anyhow::{Context, Result, anyhow};
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use tiny_http::{Header, Method, Request, Response};
use walkdir::WalkDir;

use super::Latest;

/// The browser keeps a workspace for each port, so one port is preferred.
const USUAL_PORT: u16 = 7417;
const GUARDS: [(&str, &str); 5] = [
    ("Cache-Control", "no-store"),
    ("Cross-Origin-Resource-Policy", "same-origin"),
    ("Referrer-Policy", "no-referrer"),
    ("X-Content-Type-Options", "nosniff"),
    ("X-Frame-Options", "DENY"),
];

pub(super) struct Server {
    http: tiny_http::Server,
    port: u16,
    secret: String,
    /// The site by path. No request reaches the file system.
    files: BTreeMap<String, Arc<[u8]>>,
}

impl Server {
    pub(super) fn bind(port: Option<u16>, site: &Path) -> Result<Self> {
        let bind = |port| TcpListener::bind((Ipv4Addr::LOCALHOST, port));
        let listener = port.map_or_else(|| bind(USUAL_PORT).or_else(|_| bind(0)), bind);
        let listener = listener.context("cannot listen on that port. Choose another with --port")?;
        let mut secret = [0; 16];
        getrandom::fill(&mut secret).map_err(|error| anyhow!(error))?;
        Ok(Self {
            port: listener.local_addr()?.port(),
            http: tiny_http::Server::from_listener(listener, None).map_err(|error| anyhow!(error))?,
            secret: format!("{:032x}", u128::from_le_bytes(secret)),
            files: read_site(site).with_context(|| site.display().to_string())?,
        })
    }

    pub(super) fn address(&self, input_name: &str) -> String {
        format!(
            "http://127.0.0.1:{}/{}/?input={}",
            self.port,
            self.secret,
            utf8_percent_encode(input_name, NON_ALPHANUMERIC)
        )
    }

    /// Answers requests on a thread of its own.
    pub(super) fn serve(self, latest: Arc<Mutex<Latest>>) {
        thread::spawn(move || {
            for request in self.http.incoming_requests() {
                let (status, media_type, body) = match self.answer(&request, &latest) {
                    Ok((media_type, body)) => (200, media_type, body),
                    Err(status) => (status, "text/plain".to_owned(), Arc::default()),
                };
                let headers = GUARDS.into_iter().chain([("Content-Type", media_type.as_str())]);
                let headers =
                    headers.filter_map(|(name, value)| Header::from_bytes(name, value).ok()).collect();
                let length = Some(body.len());
                let response = Response::new(status.into(), headers, Cursor::new(body), length, None);
                // A slow reader must not hold up the others.
                thread::spawn(move || request.respond(response));
            }
        });
    }

    /// The media type and body, or the status of a refusal.
    fn answer(&self, request: &Request, latest: &Mutex<Latest>) -> Result<(String, Arc<[u8]>), u16> {
        let header =
            |name| request.headers().iter().find(|it| it.field.equiv(name)).map(|it| it.value.as_str());
        let hosts = ["127.0.0.1", "localhost"].map(|name| format!("{name}:{}", self.port));
        let host = header("Host").filter(|host| hosts.iter().any(|it| it == host)).ok_or(403_u16)?;
        if header("Origin").is_some_and(|origin| origin.strip_prefix("http://") != Some(host)) {
            return Err(403);
        }
        if !matches!(request.method(), Method::Get | Method::Head) {
            return Err(405);
        }
        let path = request.url().split('?').next().unwrap_or_default();
        let path = path.strip_prefix(&format!("/{}/", self.secret)).ok_or(404_u16)?;
        let latest = latest.lock().unwrap_or_else(PoisonError::into_inner);
        let path = if path.is_empty() { "index.html" } else { path };
        let body = match path {
            "input.status" => format!("{}\n{}", latest.version, latest.error).as_bytes().into(),
            "input.cxxray" => Arc::clone(&latest.archive),
            _ => Arc::clone(self.files.get(path).ok_or(404_u16)?),
        };
        Ok((mime_guess::from_path(path).first_or_octet_stream().to_string(), body))
    }
}

fn read_site(site: &Path) -> Result<BTreeMap<String, Arc<[u8]>>> {
    let mut files = BTreeMap::new();
    for entry in WalkDir::new(site) {
        let entry = entry?;
        if entry.file_type().is_file() {
            let name = entry.path().strip_prefix(site)?.to_string_lossy().replace('\\', "/");
            files.insert(name, fs::read(entry.path())?.into());
        }
    }
    Ok(files)
}
