//! The numbers that the user has picked, over the writes.

use std::collections::BTreeMap;
use std::fmt::Write;

use cxxray_protocol::run::{PLOT_SIZE, Plot};
use cxxray_reflect::objects::{ObjectId, Objects, Place};
use rustc_hash::FxHashMap;

use crate::editor::row;

#[derive(Default)]
pub(super) struct Plots {
    /// When each write was made, in milliseconds.
    times: Vec<u64>,
    series: Vec<Series>,
}

#[derive(Default)]
struct Series {
    path: String,
    units: String,
    /// By the number of the write, each also with all its digits.
    values: BTreeMap<u64, (f64, String)>,
}

impl Plots {
    pub(super) fn of(paths: Vec<String>) -> Self {
        let mut plots = Self::default();
        paths.iter().for_each(|path| plots.pick(path));
        plots
    }

    pub(super) fn paths(&self) -> Vec<String> {
        self.series.iter().map(|series| series.path.clone()).collect()
    }

    pub(super) fn places(&self, objects: &Objects) -> Vec<Place> {
        self.series.iter().filter_map(|series| objects.locate(&series.path).ok()).collect()
    }

    pub(super) fn pick(&mut self, path: &str) {
        if self.series.iter().all(|series| series.path != path) {
            self.series.push(Series { path: path.to_owned(), ..Series::default() });
        }
    }

    pub(super) fn remove(&mut self, objects: &Objects, path: &str) {
        let place = objects.locate(path).ok();
        self.series
            .retain(|it| it.path != path && (place.is_none() || objects.locate(&it.path).ok() != place));
    }

    pub(super) fn add(&mut self, time: u64, objects: &Objects) {
        self.times.push(time);
        self.series.iter_mut().for_each(|series| _ = series.sample(self.times.len() as u64, objects));
    }

    pub(super) fn sample(&mut self, path: &str, write: u64, objects: &Objects) {
        self.series
            .iter_mut()
            .filter(|it| it.path == path)
            .for_each(|series| _ = series.sample(write, objects));
    }

    pub(super) fn draw(&self, shown: u64) -> Vec<Plot> {
        self.series.iter().map(|series| series.draw(self.times.len() as u64, shown)).collect()
    }

    pub(super) fn csv(&self) -> String {
        let mut text = "write,time (s)".to_owned();
        for Series { path, units, .. } in &self.series {
            let title = if units.is_empty() { path.clone() } else { format!("{path} ({units})") };
            _ = match title.contains([',', '"']) {
                true => write!(text, ",\"{}\"", title.replace('"', "\"\"")),
                false => write!(text, ",{title}"),
            };
        }
        for (number, time) in (1..).zip(&self.times) {
            _ = write!(text, "\n{number},{}", time.saturating_sub(self.times[0]) as f64 / 1000.0);
            for series in &self.series {
                text.extend([",", series.values.get(&number).map_or("", |value| &value.1)]);
            }
        }
        text + "\n"
    }
}

impl Series {
    fn sample(&mut self, write: u64, objects: &Objects) -> Option<()> {
        let node = objects.node(&objects.locate(&self.path).ok()?)?;
        let text = node.number_text()?;
        let units = row::units(node).unwrap_or_default();
        if units != self.units {
            // The values that can no longer be read again are in the old units.
            (self.units, self.values) = (units.to_owned(), BTreeMap::new());
        }
        self.values.insert(write, (text.parse().unwrap_or(f64::NAN), text));
        Some(())
    }

    fn draw(&self, writes: u64, shown: u64) -> Plot {
        let (width, height) = PLOT_SIZE;
        let finite = || self.values.iter().filter(|(_, value)| value.0.is_finite());
        let by_value = |left: &&(f64, String), right: &&(f64, String)| left.0.total_cmp(&right.0);
        let extremes = [finite().map(|it| it.1).min_by(by_value), finite().map(|it| it.1).max_by(by_value)];
        let [low, high] = extremes.map(|it| it.map_or(0.0, |it| it.0 / 2.0));
        let x = |write: u64| write.saturating_sub(1) as f64 / writes.saturating_sub(1).max(1) as f64 * width;
        let y =
            |value: f64| if high > low { (high - value / 2.0) / (high - low) * height } else { height / 2.0 };
        let (mut course, mut last) = (String::new(), None);
        // Of the points in one column, only the highest and the lowest can be seen.
        let mut column = (f64::NAN, 0.0, 0.0);
        for (&write, &(value, _)) in finite() {
            let (x, y, is_joined) = (x(write).round(), y(value), last.replace(write) == Some(write - 1));
            if x == column.0 && (column.1..=column.2).contains(&y) {
                continue;
            }
            column = if x == column.0 { (x, y.min(column.1), y.max(column.2)) } else { (x, y, y) };
            _ = if is_joined { write!(course, "L{x} {y:.1}") } else { write!(course, "M{x} {y:.1}h0") };
        }
        Plot {
            path: self.path.clone(),
            units: self.units.clone(),
            value: self.values.get(&shown).map(|value| value.1.clone()).unwrap_or_default(),
            extremes: extremes.map(|it| it.map(|it| brief(it.0)).unwrap_or_default()),
            writes: [1, writes],
            course,
            cursor: x(shown),
        }
    }
}

/// A number in no more digits than fit beside a plot.
fn brief(value: f64) -> String {
    let rounded: f64 = format!("{value:.4e}").parse().unwrap_or(value);
    if rounded == 0.0 || (0.01..1e8).contains(&rounded.abs()) {
        rounded.to_string()
    } else {
        format!("{value:.2e}")
    }
}

/// The way to a value from a named object. A heap object's own name changes as others come and go.
pub(super) fn lasting_path(objects: &Objects, place: &Place) -> String {
    let is_named = |id| objects.object(id).is_some_and(|object| object.name.is_some());
    // Each object comes after one that points to it, so following the first pointers back must end.
    let mut first_pointers: FxHashMap<ObjectId, (Place, Place)> = FxHashMap::default();
    for &(id, _) in &objects.roster().entries {
        let Some(node) = objects.node(&Place::of(id)) else { continue };
        node.walk(&mut Place::of(id), &mut |pointer, node| {
            if let Some(target) =
                node.value.address().filter(|it| it.place.steps.iter().all(|&step| step == 0))
            {
                first_pointers.entry(target.place.object).or_insert((pointer.clone(), target.place.clone()));
            }
            node.has_pointer_inside()
        });
    }
    let (own, mut steps, mut at) = (objects.path(place), String::new(), place.clone());
    while !is_named(at.object) {
        let Some((pointer, target)) = first_pointers.remove(&at.object) else { return own };
        let within = objects.path(&at).split_off(objects.path(&Place::of(at.object)).len());
        let step = if target.steps.is_empty() && !within.starts_with('.') { "[0]" } else { "" };
        (steps, at) = (format!("{step}{within}{steps}"), pointer);
    }
    Some(objects.path(&at) + &steps).filter(|path| objects.locate(path).as_ref() == Ok(place)).unwrap_or(own)
}
