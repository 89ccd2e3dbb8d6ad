//! The preview beside the editor.

use cxxray_protocol::live::{Act, Format, Ink, Run};

use crate::support::{CHECKPOINT, KINDS, Page, page_with};

fn marked(page: &mut Page, format: Format) -> Vec<Run> {
    let lines = page.editor.preview(format, 0..usize::MAX).unwrap().lines;
    lines.into_iter().flatten().filter(|run| run.is_marked).collect()
}

#[test]
fn picking_a_value_marks_its_text_and_picking_that_picks_the_value() {
    let mut page = KINDS.page();
    page.open(CHECKPOINT);
    for (format, expected) in [
        (Format::Checkpoint, "circle.radius = 2.5 ;"),
        (Format::Graph, "radius=2.5"),
        (Format::Json, "\"radius\": 2.5"),
    ] {
        page.row("circle.radius");
        let runs = marked(&mut page, format);
        assert_eq!(runs.iter().map(|run| &run.text).collect::<Vec<_>>(), [expected]);
        page.row("numbers");
        page.act(Act::Pick(format, runs[0].offset + 2));
        assert_eq!(page.rows().details.unwrap().path, "circle.radius");
    }
}

#[test]
fn the_preview_is_the_file_and_gives_the_size_of_each_format() {
    let mut page = KINDS.page();
    page.open(CHECKPOINT);
    let preview = page.editor.preview(Format::Checkpoint, 0..usize::MAX).unwrap();
    let line = |runs: &Vec<Run>| runs.iter().map(|run| &*run.text).collect::<String>() + "\n";
    assert_eq!(preview.lines.iter().map(line).collect::<String>(), CHECKPOINT);
    for format in [Format::Checkpoint, Format::Graph, Format::Json] {
        assert!(preview.sizes.contains(&(format, page.editor.file(format).unwrap().bytes.len())));
    }
}

#[test]
fn a_huge_list_is_cut_in_the_preview_around_the_selected_element() {
    let mut page = page_with(&["int big[1000000000]"]);
    page.enter("big[500000]", "7");
    assert_eq!(marked(&mut page, Format::Checkpoint)[0].text, "big[500000] = 7 ;");
    assert!(!page.editor.preview(Format::Checkpoint, 0..0).unwrap().is_whole);
    let refusal = page.editor.file(Format::Checkpoint).unwrap_err().to_string();
    assert_eq!(refusal, "the objects hold more than 20000000 values; make their arrays shorter");
}

#[test]
fn the_memory_of_a_value_shows_its_bytes() {
    let mut page = page_with(&["plant::Circle circle"]);
    page.enter("circle.radius", "0.75");
    let runs: Vec<Run> = page.rows().details.unwrap().memory.into_iter().flatten().collect();
    let titled = |title: &str| runs.iter().find(|run| run.title == title).unwrap();
    assert_eq!(titled("circle.radius").text, "00 00 00 00 00 00 e8 3f");
    assert!(titled("circle.radius").is_marked);
    assert_eq!((titled("vtable pointer").offset, titled("padding").offset), (0, 12));
}

#[test]
fn the_image_is_a_labelled_hex_view_whose_bytes_pick_values() {
    let mut page = page_with(&["plant::Circle circle", "plant::Links links"]);
    page.enter("links.shape", "&circle");
    page.enter("circle.radius", "0.75");
    let radius = marked(&mut page, Format::Image).swap_remove(0);
    assert_eq!(radius.text, "00 00 00 00 00 00 e8 3f");

    let runs = page.editor.preview(Format::Image, 0..usize::MAX).unwrap().lines.concat();
    let bytes = runs
        .iter()
        .filter(|run| !matches!(run.ink, Ink::Muted | Ink::Label))
        .flat_map(|run| run.text.split(' '));
    let bytes: Vec<u8> = bytes.map(|byte| u8::from_str_radix(byte, 16).unwrap()).collect();
    assert_eq!(bytes, page.editor.file(Format::Image).unwrap().bytes);
    for label in ["padding", "vtable pointer", "circle.radius", "links.shape"] {
        let run = runs.iter().find(|run| run.ink == Ink::Label && run.title.contains(label)).expect(label);
        assert!(run.text.contains(label.rsplit('.').next().unwrap()), "{label}");
    }

    page.row("links");
    page.act(Act::Pick(Format::Image, radius.offset + 7));
    assert_eq!(page.rows().details.unwrap().path, "circle.radius");
}

#[test]
fn a_preview_that_follows_keystrokes_equals_one_made_afresh() {
    let mut page = KINDS.page();
    page.open(CHECKPOINT);
    page.editor.preview(Format::Image, 0..0).unwrap();
    let paths = CHECKPOINT.lines().filter_map(|line| Some(line.split_once(" = ")?.0));
    for path in paths.filter(|path| !path.contains(' ')) {
        for &format in Format::ALL {
            page.act(Act::Select(path.to_owned()));
            for text in ["", "1", "12345678901", "a \"text\" that is long enough to move the breaks of lines"]
            {
                _ = page.editor.preview(format, 0..usize::MAX);
                _ = page.try_act(Act::Enter { row: path.to_owned(), text: text.to_owned(), continues: true });
                let followed = format!("{:?}", page.editor.preview(format, 0..usize::MAX));
                // With nothing to redo, this only drops the preview.
                page.act(Act::Redo);
                assert!(
                    followed == format!("{:?}", page.editor.preview(format, 0..usize::MAX)),
                    "{path} = {text}"
                );
            }
            page.open(CHECKPOINT);
        }
    }
}
