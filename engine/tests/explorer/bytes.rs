//! Bytes read as a type.

use std::io::{self, Read, Seek, SeekFrom};

use cxxray_explorer::Original;
use cxxray_protocol::bytes::{ChangeBytes, Records, SaveBytes, ShowBytes};
use cxxray_protocol::saving::{RestoreWork, StoreWork};
use cxxray_protocol::settings::Configure;

use crate::Page;

const SOURCE: &str = "struct R { char tag[2]; unsigned low : 3, high : 5; long count; };";

impl Page {
    fn records(&mut self, record: u64) -> Result<Records, String> {
        let view = self.ask(ShowBytes { key: "R".to_owned(), record, range: 0..9 }).expect("some bytes");
        view.records.map_err(|error| error.to_string())
    }

    fn raw_values(&mut self, record: u64) -> Vec<String> {
        let values = self.records(record).unwrap().values;
        values.iter().map(|it| format!("{} {} [{}] {}", it.offset, it.path, it.hex, it.text)).collect()
    }

    fn set(&mut self, record: u64, value: u64, text: &str) -> Result<(), String> {
        self.try_ask(ChangeBytes::Set { key: "R".to_owned(), record, value, text: text.to_owned() })
    }
}

#[test]
fn values_follow_the_target_and_an_edit_changes_only_its_own_bits() {
    let mut page = Page::of(SOURCE);
    page.ask(ChangeBytes::Paste("68 69 2a ee 01 00 00 00 02 00 00 00 00 00 00 00".to_owned()));
    let start = ["0 tag [68 69] \"hi\"", "2:0 low [2a] 2", "2:3 high [2a] 5"];
    assert_eq!(page.raw_values(0), [&start[..], &["8 count [02 00 00 00 00 00 00 00] 2"]].concat());
    page.ask(Configure::Target(Some("i386-linux-gnu".to_owned())));
    assert_eq!(page.raw_values(0)[3], "4 count [01 00 00 00] 1");

    assert!(page.set(0, 1, "8").unwrap_err().contains("0 to 7"));
    page.set(0, 1, "7").unwrap();
    assert_eq!(page.ask(SaveBytes).patches[0].1[..4], [0x68, 0x69, 0x2f, 0xee]);
    page.ask(ChangeBytes::Offset("0xa".to_owned()));
    assert_eq!(page.records(0).unwrap_err(), "R takes 8 bytes, and only 6 follow offset 10.");
}

/// A terabyte of zeros, of which it gives no more than a megabyte.
struct Vast(u64);

impl Read for Vast {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0 += buffer.len() as u64;
        assert!(self.0 < 1 << 20);
        buffer.fill(0);
        Ok(buffer.len())
    }
}

impl Seek for Vast {
    fn seek(&mut self, _: SeekFrom) -> io::Result<u64> {
        Ok(0)
    }
}

#[test]
fn a_vast_file_is_read_by_the_part_in_view_and_its_edits_outlast_a_reload() {
    let attach = |page: &mut Page| {
        let file = Original { name: "vast.bin".to_owned(), bytes: 1 << 40, source: Box::new(Vast(0)) };
        page.0.attach_bytes(Page::DUMP, 7, file).unwrap();
    };
    let (mut page, last) = (Page::of(SOURCE), (1 << 36) - 1);
    attach(&mut page);
    page.ask(ChangeBytes::Count(u64::MAX.to_string()));
    page.set(last, 3, "258").unwrap();
    let table = page.records(u64::MAX).unwrap().table;
    assert_eq!(table.last().map(|row| (row.0, row.1[3].as_str())), Some((last, "258")));

    let (bytes, mut page) = (page.ask(StoreWork).into_vec(), Page::of(SOURCE));
    page.ask(RestoreWork { bytes });
    assert!(page.records(0).unwrap_err().contains("Drop it here again"));
    attach(&mut page);
    let file = page.ask(SaveBytes);
    assert_eq!((file.original, file.patches), (Some(7), vec![((1 << 40) - 8, vec![2, 1].into())]));
}
