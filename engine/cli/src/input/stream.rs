//! Reads on one thread while the loader scans on another.

use std::io::{self, ErrorKind, Read};
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::thread;

use anyhow::Result;
use cxxray_import::Loader;

const CHUNK_BYTES: usize = 1 << 20;
const CHUNKS: usize = 4;

/// A buffer, and how much of it is filled.
type Chunk = (Vec<u8>, usize);

/// Pushes all of `source` into `loader`.
pub(crate) fn feed(loader: &mut Loader, source: impl Read + Send + 'static) -> Result<()> {
    let (send_full, full) = mpsc::sync_channel(CHUNKS);
    let (send_empty, empty) = mpsc::channel();
    (0..CHUNKS).try_for_each(|_| send_empty.send(vec![0; CHUNK_BYTES]))?;
    // It is never joined, so that a refusal does not wait for a pipe that stays open.
    thread::spawn(move || fill(source, &empty, &send_full));
    for chunk in full {
        let (buffer, length) = chunk?;
        loader.push(&buffer[..length])?;
        _ = send_empty.send(buffer);
    }
    Ok(())
}

fn fill(mut source: impl Read, empty: &Receiver<Vec<u8>>, full: &SyncSender<io::Result<Chunk>>) {
    for mut buffer in empty {
        let length = loop {
            match source.read(&mut buffer) {
                Ok(0) => return,
                Err(error) if error.kind() == ErrorKind::Interrupted => {}
                result => break result,
            }
        };
        if full.send(length.map(|length| (buffer, length))).is_err() {
            return;
        }
    }
}
