//! `cxxray open`, asked over HTTP on the port that it prints.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Stdio};
use std::thread;
use std::time::Duration;

use cxxray_engine::model::Model;

use crate::{Folder, assert_has};

struct Served {
    folder: Folder,
    child: Child,
    host: String,
    prefix: String,
}

impl Served {
    fn start() -> Self {
        let folder = Folder::with(&[
            ("site/index.html", "the page"),
            ("secret.txt", "not for the browser"),
            ("name.h", "#define NAME Before\n"),
            ("model.hpp", "#include \"name.h\"\nstruct NAME {};"),
        ]);
        let mut command =
            folder.command("open model.hpp --site site --port 0 --no-browser --follow run -- -I include");
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let address = BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        let ["http:", "", host, secret, "?input=model%2Ehpp&follow=run"] =
            address.split('/').collect::<Vec<_>>()[..]
        else {
            panic!("{address}")
        };
        assert!(host.starts_with("127.0.0.1:") && secret.len() == 32, "{address}");
        Self { folder, child, host: host.to_owned(), prefix: format!("/{secret}") }
    }

    /// The head and the body of the answer.
    fn ask(&self, request: &str, headers: &str) -> (String, Vec<u8>) {
        let mut stream = TcpStream::connect(&self.host).unwrap();
        write!(stream, "{request} HTTP/1.0\r\n{headers}\r\n\r\n").unwrap();
        let mut answer = Vec::new();
        stream.read_to_end(&mut answer).unwrap();
        let body = answer.split_off(answer.windows(4).position(|it| it == b"\r\n\r\n").unwrap() + 4);
        (String::from_utf8(answer).unwrap(), body)
    }

    fn get(&self, file: &str) -> Vec<u8> {
        let (head, body) = self.ask(&format!("GET {}/{file}", self.prefix), &format!("Host: {}", self.host));
        assert_has(&head, " 200 ");
        body
    }

    fn has_type(&self, name: &str) -> bool {
        !Model::from_dump(&self.get("input.cxxray")).unwrap().find(name).is_empty()
    }

    fn status(&self) -> String {
        String::from_utf8(self.get("input.status")).unwrap()
    }
}

impl Drop for Served {
    fn drop(&mut self) {
        _ = self.child.kill().and_then(|()| self.child.wait());
    }
}

#[track_caller]
fn eventually(holds: impl Fn() -> bool) {
    assert!((0..1200).any(|_| {
        thread::sleep(Duration::from_millis(50));
        holds()
    }));
}

#[test]
fn the_model_follows_its_headers_and_survives_a_broken_one() {
    let served = Served::start();
    let _idle_as_a_browsers: Vec<_> = (0..6).map(|_| TcpStream::connect(&served.host).unwrap()).collect();
    assert_eq!(served.get(""), b"the page");
    assert!(served.has_type("Before"));
    served.folder.0.write("name.h", "#error half saved\n");
    eventually(|| served.status().contains("half saved"));
    assert!(served.has_type("Before"));
    served.folder.0.write("name.h", "#define NAME After\n");
    eventually(|| served.has_type("After"));
    assert!(!served.status().starts_with("1\n") && !served.status().contains("half saved"));
}

#[test]
fn nothing_else_is_served_and_other_pages_are_refused() {
    let served = Served::start();
    let (prefix, host) = (&served.prefix, format!("Host: {}", served.host));
    let model = format!("GET {prefix}/input.cxxray");
    for (request, headers, status) in [
        ("GET /input.cxxray".to_owned(), host.clone(), " 404 "),
        (format!("GET {prefix}/../secret.txt"), host.clone(), " 404 "),
        (format!("GET {prefix}/%2e%2e/model.hpp"), host.clone(), " 404 "),
        (format!("GET {prefix}/input/1/header/secret.txt"), host.clone(), " 404 "),
        (format!("POST {prefix}/input.cxxray"), host.clone(), " 405 "),
        (model.clone(), "Host: rebound.example".to_owned(), " 403 "),
        (model.clone(), format!("{host}\r\nOrigin: https://other.example"), " 403 "),
    ] {
        let (head, body) = served.ask(&request, &headers);
        assert!(head.contains(status) && body.is_empty(), "{request}: {head}");
    }
    let (head, _) = served.ask(&model, &host);
    assert!(
        head.contains("Cross-Origin-Resource-Policy: same-origin") && !head.contains("Access-Control"),
        "{head}"
    );
}

#[test]
fn a_missing_include_is_noticed_when_it_appears() {
    let served = Served::start();
    for (name, place, type_name) in
        [("\"new.h\"", "new.h", "Beside"), ("<lib/new.h>", "include/lib/new.h", "Searched")]
    {
        served.folder.0.write("model.hpp", format!("#include {name}\n"));
        eventually(|| served.status().contains("file not found"));
        // By now no reading is due to the first change.
        thread::sleep(Duration::from_secs(1));
        served.folder.0.write(place, format!("struct {type_name} {{}};"));
        eventually(|| served.has_type(type_name));
    }
}

#[test]
fn the_dump_the_headers_and_each_write_are_served() {
    let served = Served::start();
    let input = format!("input/{}", served.status().trim());
    assert_eq!(served.get(&format!("{input}/header/name.h")), b"#define NAME Before\n");
    assert!(served.get(&format!("{input}/dump/0")).ends_with(b" model.hpp"));
    assert_eq!(served.get(&format!("{input}/dump/0/0/8")), b"{\n  \"id\"");

    assert_eq!(served.get("run/0"), b"\n");
    for (number, text) in ["first", "second"].into_iter().enumerate() {
        served.folder.0.write("run", text);
        eventually(|| served.get(&format!("run/{number}")).ends_with(text.as_bytes()));
    }
    assert!(served.get("run/0").ends_with(b"\nfirst"));
}
