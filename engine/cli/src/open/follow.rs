//! Keeps each version of a file that a program writes again and again, until the page has fetched it.

use std::collections::VecDeque;
use std::path::Path;
use std::sync::{Arc, Mutex};
use std::time::{Duration, SystemTime};
use std::{fs, thread};

use super::{Latest, lock};

const POLL_INTERVAL: Duration = Duration::from_millis(10);
/// A file that never rests is read after so many polls all the same. The page refuses one that is half written.
const MAX_RESTLESS_POLLS: u32 = 10;
/// The oldest writes are let go while all take more than this.
const MAX_KEPT_BYTES: usize = 64 << 20;
/// The page could not hold the objects of a larger file.
const MAX_FILE_MEGABYTES: u64 = 200;

#[derive(Default)]
pub(super) struct Writes {
    /// Each starts with a line that has its number and its time, in milliseconds since 1970.
    kept: VecDeque<Arc<[u8]>>,
    count: u64,
    bytes: usize,
    /// Why the file cannot be read.
    problem: String,
}

impl Writes {
    /// The first write with this number or a later one. If there is none, it is an empty line and then the problem.
    pub(super) fn from(&self, number: u64) -> Arc<[u8]> {
        let index = number.saturating_sub(self.count - self.kept.len() as u64);
        let write = usize::try_from(index).ok().and_then(|index| self.kept.get(index));
        write.cloned().unwrap_or_else(|| format!("\n{}", self.problem).as_bytes().into())
    }

    fn add(&mut self, time: SystemTime, contents: &[u8]) {
        let time = time.duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default().as_millis();
        let write = [format!("{} {time}\n", self.count).as_bytes(), contents].concat();
        (self.count, self.bytes) = (self.count + 1, self.bytes + write.len());
        self.kept.push_back(write.into());
        while self.bytes > MAX_KEPT_BYTES && self.kept.len() > 1 {
            self.bytes -= self.kept.pop_front().map_or(0, |oldest| oldest.len());
        }
    }
}

pub(super) fn follow(path: &Path, latest: &Mutex<Latest>) {
    let look = || path.metadata().and_then(|it| Ok((it.modified()?, it.len()))).ok();
    let (mut taken, mut last_seen, mut restless_polls) = (None, None, 0);
    loop {
        thread::sleep(POLL_INTERVAL);
        let seen = look();
        let Some((time, size @ 1..)) = seen.filter(|_| seen != taken) else { continue };
        if std::mem::replace(&mut last_seen, seen) != seen && restless_polls < MAX_RESTLESS_POLLS {
            restless_polls += 1;
            continue;
        }
        let contents = match size > MAX_FILE_MEGABYTES * 1_000_000 {
            true => Err(format!("it is over {MAX_FILE_MEGABYTES} MB")),
            false => fs::read(path).map_err(|error| error.to_string()),
        };
        (taken, restless_polls) = (seen, 0);
        let writes = &mut lock(latest).writes;
        writes.problem = match contents {
            Ok(contents) => {
                writes.add(time, &contents);
                String::new()
            }
            Err(cause) => format!("{} cannot be read: {cause}.", path.display()),
        };
    }
}
