//! Serves the site, the input and the followed file on loopback, and nothing else.
//!
//! Another web page must not read the model. It cannot guess the secret in the path, the browser
//! withholds answers from other origins, and the `Host` check stops a name that was made to mean loopback.

use std::collections::BTreeMap;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::path::Path;
use std::sync::{Arc, Mutex};
use std::time::Duration;
use std::{fs, thread};

use anyhow::{Context, Result, anyhow};
use httparse::{EMPTY_HEADER, Request};
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use walkdir::WalkDir;

use super::{Latest, lock};

/// The browser keeps its store by port, so one port is preferred, and after it one that depends on the project.
const USUAL_PORT: u16 = 7417;
const SPARE_PORTS: u64 = 500;
const GUARDS: &str = "Cache-Control: no-store\r\nConnection: close\r\nCross-Origin-Resource-Policy: same-origin\r\n\
    Referrer-Policy: no-referrer\r\nX-Content-Type-Options: nosniff\r\nX-Frame-Options: DENY\r\n";
const MAX_REQUEST_BYTES: u64 = 64 * 1024;
const PATIENCE: Duration = Duration::from_secs(60);

pub(super) struct Server {
    listener: TcpListener,
    port: u16,
    secret: String,
    project: u64,
    /// The site by path. No request names a path in the file system.
    files: BTreeMap<String, Arc<[u8]>>,
}

impl Server {
    pub(super) fn bind(port: Option<u16>, site: &Path, project: u64) -> Result<Self> {
        let bind = |port| TcpListener::bind((Ipv4Addr::LOCALHOST, port));
        let spare = |_| {
            eprintln!(
                "cxxray: warning: port {USUAL_PORT} is taken. The browser keeps your work by port, so what you did on that one is not shown."
            );
            bind(USUAL_PORT + 1 + (project % SPARE_PORTS) as u16).or_else(|_| bind(0))
        };
        let listener = port.map_or_else(|| bind(USUAL_PORT).or_else(spare), bind);
        let listener = listener.context("cannot listen on that port. Choose another with --port")?;
        let mut secret = [0; 16];
        getrandom::fill(&mut secret).map_err(|error| anyhow!(error))?;
        Ok(Self {
            port: listener.local_addr()?.port(),
            listener,
            project,
            secret: format!("{:032x}", u128::from_le_bytes(secret)),
            files: read_site(site).with_context(|| site.display().to_string())?,
        })
    }

    pub(super) fn address(&self, input: &Path, followed: Option<&Path>) -> String {
        let name = |path: &Path| {
            utf8_percent_encode(&path.file_name().unwrap_or_default().to_string_lossy(), NON_ALPHANUMERIC)
                .to_string()
        };
        let follow = followed.map(|path| format!("&follow={}", name(path))).unwrap_or_default();
        format!("http://127.0.0.1:{}/{}/?input={}{follow}", self.port, self.secret, name(input))
    }

    /// Answers each connection on a thread of its own, since browsers open several and leave some idle.
    pub(super) fn serve(self, latest: Arc<Mutex<Latest>>) {
        thread::spawn(move || {
            thread::scope(|scope| {
                let (server, latest) = (&self, &*latest);
                for stream in self.listener.incoming().flatten() {
                    scope.spawn(move || server.reply(&stream, latest));
                }
            });
        });
    }

    fn reply(&self, mut stream: &TcpStream, latest: &Mutex<Latest>) -> io::Result<()> {
        stream.set_read_timeout(Some(PATIENCE))?;
        let (mut reader, mut head) = (BufReader::new(stream.take(MAX_REQUEST_BYTES)), Vec::new());
        while reader.read_until(b'\n', &mut head)? > "\r\n".len() {}
        let (status, (media_type, body)) = match self.answer(&head, latest) {
            Ok(file) => ("200 OK", file),
            Err(status) => (status, ("text/plain".to_owned(), Arc::default())),
        };
        let length = body.len();
        let head = format!(
            "HTTP/1.1 {status}\r\n{GUARDS}Content-Type: {media_type}\r\nContent-Length: {length}\r\n\r\n"
        );
        stream.write_all(head.as_bytes()).and_then(|()| stream.write_all(&body))
    }

    /// The media type and body, or the status of a refusal.
    fn answer(&self, head: &[u8], latest: &Mutex<Latest>) -> Result<(String, Arc<[u8]>), &'static str> {
        let mut headers = [EMPTY_HEADER; 100];
        let mut request = Request::new(&mut headers);
        request.parse(head).map_err(|_| "400 Bad Request")?;
        let header =
            |name| request.headers.iter().find(|it| it.name.eq_ignore_ascii_case(name)).map(|it| it.value);
        let hosts = ["127.0.0.1", "localhost"].map(|name| format!("{name}:{}", self.port));
        let host = header("Host").filter(|host| hosts.iter().any(|it| it.as_bytes() == *host));
        if host.is_none() || header("Origin").is_some_and(|origin| origin.strip_prefix(b"http://") != host) {
            return Err("403 Forbidden");
        }
        if request.method != Some("GET") {
            return Err("405 Method Not Allowed");
        }
        let path = request.path.and_then(|path| path.split('?').next()).unwrap_or_default();
        let path = path.strip_prefix(&format!("/{}/", self.secret)).ok_or("404 Not Found")?;
        let Latest { input, error, writes } = &*lock(latest);
        let path = if path.is_empty() { "index.html" } else { path };
        let body = match path.split('/').collect::<Vec<_>>()[..] {
            ["input.status"] => Some(format!("{}\n{error}", input.version).as_bytes().into()),
            ["input.cxxray"] => Some(Arc::clone(&input.archive)),
            ["input.project"] => Some(format!("{:016x}", self.project).as_bytes().into()),
            ["input", version, ref part @ ..] if version.parse() == Ok(input.version) => input.part(part),
            ["run", number] => number.parse().ok().map(|number| writes.from(number)),
            _ => self.files.get(path).cloned(),
        };
        let (body, path) = (body.ok_or("404 Not Found")?, if path.starts_with("input/") { "" } else { path });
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
