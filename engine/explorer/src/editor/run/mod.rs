//! The states of a running program, as it writes them to a file: one shown, marked against another.

mod changes;
mod plots;

use std::collections::VecDeque;
use std::ops::Range;

use changes::Changes;
use cxxray_protocol::live::{Act, Button, Control, Refusal, Row, Rows};
use cxxray_protocol::run::{AddWrite, PickStates, RunView};
use cxxray_reflect::formats::{self, Format};
use cxxray_reflect::objects::{Objects, Snapshot};
use plots::Plots;

use super::{Editor, refusal, row};

/// The oldest writes are let go while all take more than this. Their plotted values stay.
const MAX_KEPT_BYTES: usize = 64 << 20;

/// A program's writes, and how the user looks at them.
pub struct Run {
    /// It holds the state that is shown, and never changes a value.
    viewer: Editor,
    writes: VecDeque<Write>,
    picked: PickStates,
    /// The writes that `viewer`, `changes` and `warnings` stand for, and the objects of the one that is shown.
    current: Option<(PickStates, Snapshot)>,
    changes: Changes,
    warnings: Vec<String>,
    plots: Plots,
    error: Option<String>,
}

struct Write {
    number: u64,
    bytes: Vec<u8>,
}

impl Run {
    /// A run with no writes yet, and the paths to plot.
    pub fn new(viewer: Editor, plotted: Vec<String>) -> Self {
        Self {
            viewer,
            writes: VecDeque::new(),
            picked: PickStates::default(),
            current: None,
            changes: Changes::default(),
            warnings: Vec::new(),
            plots: Plots::of(plotted),
            error: None,
        }
    }

    /// Goes on under other types, layouts or annotations.
    pub fn set_viewer(&mut self, viewer: Editor) {
        let earlier = std::mem::replace(&mut self.viewer, viewer);
        (self.viewer.expanded, self.viewer.selected, self.current) =
            (earlier.expanded, earlier.selected, None);
        self.plots.paths().iter().for_each(|path| self.sample_all(path));
        self.show();
    }

    /// The paths that are plotted.
    pub fn plotted(&self) -> Vec<String> {
        self.plots.paths()
    }

    /// Takes a write. One that cannot be read, as when it is only half done, is not counted.
    pub fn add(&mut self, AddWrite { time, mut bytes }: AddWrite) {
        let objects = &mut self.viewer.objects;
        let shown = objects.snapshot();
        let outcome = read(objects, &bytes);
        self.error = outcome.as_ref().err().cloned();
        if outcome.is_ok() {
            self.plots.add(time, objects);
            // An image fits only the layout that wrote it, and the header may yet change.
            if Format::of(&bytes) == Format::Image {
                bytes = formats::write(objects, Format::Binary).unwrap_or(bytes);
            }
            let number = self.kept().end;
            self.writes.push_back(Write { number, bytes });
            if number == 1 {
                self.viewer.expand_if_few();
            }
        }
        self.viewer.objects.revert(shown);
        let mut size: usize = self.writes.iter().map(|write| write.bytes.len()).sum();
        while size > MAX_KEPT_BYTES && self.writes.len() > 2 {
            size -= self.writes.pop_front().map_or(0, |oldest| oldest.bytes.len());
        }
    }

    /// Chooses the states to show and to compare.
    pub fn pick(&mut self, picked: PickStates) {
        self.picked = picked;
    }

    /// Opens, selects or plots a row.
    pub fn act(&mut self, act: Act) -> Result<(), Refusal> {
        self.show();
        match act {
            Act::Press(row, Button::Plot) => {
                let place = self.viewer.place_of(&row).map_err(refusal)?;
                let path = plots::lasting_path(&self.viewer.objects, &place);
                self.plots.pick(&path);
                self.sample_all(&path);
            }
            Act::Press(row, Button::Unplot) => self.plots.remove(&self.viewer.objects, &row),
            Act::Press(row, Button::Follow) => self.viewer.follow(&row).map_err(refusal)?,
            Act::Toggle(row) => self.viewer.toggle(row),
            Act::Select(row) => self.viewer.select(row),
            Act::SelectAt(index) => {
                self.viewer.selected = self.rows(index..index + 1).rows.pop().map(|row| row.id)
            }
            _ => return Err(refusal("only the program changes these objects")),
        }
        Ok(())
    }

    /// The rows whose indices lie in a range.
    pub fn rows(&mut self, range: Range<usize>) -> Rows {
        self.show();
        let mut rows = self.viewer.rows(range);
        let (objects, plotted) = (&self.viewer.objects, self.plots.places(&self.viewer.objects));
        for row in &mut rows.rows {
            let Some((place, node)) =
                objects.locate(&row.id).ok().and_then(|it| Some((it.clone(), objects.node(&it)?)))
            else {
                continue;
            };
            let plot = if plotted.contains(&place) { Button::Unplot } else { Button::Plot };
            let follow = node.value.address().map(|_| Button::Follow);
            *row = Row {
                control: Control::None,
                text: if node.is_text() && row.control != Control::None {
                    row.text.clone()
                } else {
                    row::summary(objects, node)
                },
                warning: None,
                difference: self.changes.at(&place),
                buttons: follow.into_iter().chain(node.is_scalar().then_some(plot)).collect(),
                ..std::mem::take(row)
            };
        }
        rows.details.iter_mut().for_each(|details| (details.holder, details.is_root) = (None, None));
        Rows { menus: Vec::new(), notices: self.warnings.clone(), ..rows }
    }

    /// The writes, what has changed, and the plots.
    pub fn view(&mut self) -> RunView {
        self.show();
        let PickStates { shown, compared } = self.in_force();
        RunView {
            kept: self.kept(),
            picked: self.picked,
            shown,
            compared,
            changes: self.changes.listed.clone(),
            change_count: self.changes.count,
            plots: self.plots.draw(shown.unwrap_or(0)),
            error: self.error.clone(),
        }
    }

    /// The plotted numbers, with a line for each write.
    pub fn csv(&self) -> String {
        self.plots.csv()
    }

    fn kept(&self) -> Range<u64> {
        let number = |write: Option<&Write>| write.map(|it| it.number);
        number(self.writes.front()).unwrap_or(1)..number(self.writes.back()).unwrap_or(0) + 1
    }

    fn in_force(&self) -> PickStates {
        let kept = self.kept();
        let nearest = |number: u64| (!kept.is_empty()).then(|| number.clamp(kept.start, kept.end - 1));
        let shown = nearest(self.picked.shown.unwrap_or(u64::MAX));
        let before = shown.map(|number| number - 1).filter(|number| kept.contains(number));
        PickStates { shown, compared: self.picked.compared.and_then(nearest).or(before) }
    }

    /// Brings the viewer to the states that are in force.
    fn show(&mut self) {
        let wanted = self.in_force();
        let current = self.current.take();
        if current.as_ref().is_some_and(|current| current.0 == wanted) {
            self.current = current;
            return;
        }
        let (first, objects) = (self.kept().start, &mut self.viewer.objects);
        let bytes = |number: u64| &self.writes[(number - first) as usize].bytes;
        let earlier = wanted.compared.and_then(|number| match current {
            Some((before, snapshot)) if before.shown == Some(number) => Some(snapshot),
            _ => read(objects, bytes(number)).ok().map(|_| objects.snapshot()),
        });
        let Some(shown) = wanted.shown else { return };
        self.warnings = read(objects, bytes(shown)).unwrap_or_else(|error| vec![error]);
        self.changes = earlier.map(|earlier| Changes::between(objects, &earlier)).unwrap_or_default();
        self.current = Some((wanted, objects.snapshot()));
    }

    fn sample_all(&mut self, path: &str) {
        let objects = &mut self.viewer.objects;
        let shown = objects.snapshot();
        for write in &self.writes {
            if read(objects, &write.bytes).is_ok() {
                self.plots.sample(path, write.number, objects);
            }
        }
        objects.revert(shown);
    }
}

/// Reads a write on its own. The header may be ahead of the program, so what has no place is only listed.
fn read(objects: &mut Objects, bytes: &[u8]) -> Result<Vec<String>, String> {
    objects.clear();
    formats::read_leniently(objects, bytes).map_err(|error| error.to_string())
}
