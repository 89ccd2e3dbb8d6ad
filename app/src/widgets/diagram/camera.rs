//! Pan and zoom.

use cxxray_protocol::diagram::{Diagram, Shape};
use leptos::ev::{KeyboardEvent, PointerEvent, WheelEvent};
use leptos::html::Div;
use leptos::prelude::*;

const SCALES: (f64, f64) = (0.02, 4.0);
/// Below this, text is too small to read, so a diagram starts cropped in place of whole.
const LEGIBLE_SCALE: f64 = 0.7;
pub(super) const ZOOM_STEP: f64 = 1.25;
const PAN_STEP: f64 = 80.0;
/// A pointer that moves less than this is clicking.
const LEAST_DRAG: f64 = 4.0;

pub(super) type Pose = ([f64; 2], f64);

/// Where the corner of the diagram lies in its frame, and how large it is drawn.
#[derive(Clone, Copy)]
pub(super) struct Camera {
    pub(super) frame: NodeRef<Div>,
    corner: RwSignal<[f64; 2]>,
    pub(super) scale: RwSignal<f64>,
    /// Where the pointer that is down last moved the diagram.
    grip: StoredValue<Option<[f64; 2]>>,
}

impl Camera {
    pub(super) fn new() -> Self {
        Self {
            frame: NodeRef::new(),
            corner: RwSignal::default(),
            scale: RwSignal::new(1.0),
            grip: StoredValue::new(None),
        }
    }

    /// The corner and the scale, tracked.
    pub(super) fn pose(self) -> Pose {
        (self.corner.get(), self.scale.get())
    }

    pub(super) fn set_pose(self, (corner, scale): Pose) {
        self.corner.set(corner);
        self.scale.set(scale);
    }

    pub(super) fn transform(self) -> String {
        let [x, y] = self.corner.get();
        format!("translate({x:.0}px, {y:.0}px) scale({})", self.scale.get())
    }

    /// Shows the whole diagram.
    pub(super) fn fit(self, diagram: &Diagram) {
        let [width, height] = self.room();
        let scale = (width / diagram.width).min(height / diagram.height).clamp(SCALES.0, 1.0);
        self.scale.set(scale);
        self.corner.set([(width - diagram.width * scale) / 2.0, (height - diagram.height * scale) / 2.0]);
    }

    /// Shows the whole diagram if it can be read so, and else the part around its focus.
    pub(super) fn start(self, diagram: &Diagram) {
        self.fit(diagram);
        let focus = diagram.shapes.iter().find(|shape| shape.item.is_focus);
        let Some(focus) = focus.filter(|_| self.scale.get_untracked() < LEGIBLE_SCALE) else { return };
        let along = |room: f64, whole: f64, middle: f64| match room - whole * LEGIBLE_SCALE {
            spare if spare >= 0.0 => spare / 2.0,
            lack => (room / 2.0 - middle * LEGIBLE_SCALE).clamp(lack, 0.0),
        };
        let [width, height] = self.room();
        self.scale.set(LEGIBLE_SCALE);
        self.corner.set([
            along(width, diagram.width, focus.x + focus.width / 2.0),
            along(height, diagram.height, focus.y + focus.height / 2.0),
        ]);
    }

    /// Moves by a distance in the diagram's own pixels.
    pub(super) fn shift(self, distance: [f64; 2]) {
        self.pan(distance.map(|it| it * self.scale.get_untracked()));
    }

    /// Moves as little as it takes to show a box.
    pub(super) fn reveal(self, shape: &Shape) {
        const AROUND: f64 = 48.0;
        let (scale, [x, y], [width, height]) =
            (self.scale.get_untracked(), self.corner.get_untracked(), self.room());
        let needed = |start: f64, length: f64, room: f64| {
            (room - AROUND - start - length).min(0.0).max(AROUND - start)
        };
        self.pan([
            needed(x + shape.x * scale, shape.width * scale, width),
            needed(y + shape.y * scale, shape.height * scale, height),
        ]);
    }

    /// Zooms around the middle of the frame.
    pub(super) fn zoom(self, factor: f64) {
        self.zoom_at(factor, self.room().map(|length| length / 2.0));
    }

    pub(super) fn follow_wheel(self, event: &WheelEvent) {
        event.prevent_default();
        let Some(frame) = self.frame.get_untracked().map(|it| it.get_bounding_client_rect()) else { return };
        // A pinch on a trackpad comes as small steps with the Control key, and some mice count in lines.
        let rate = if event.delta_mode() > 0 {
            0.06
        } else if event.ctrl_key() {
            0.01
        } else {
            0.002
        };
        let point = [f64::from(event.client_x()) - frame.x(), f64::from(event.client_y()) - frame.y()];
        self.zoom_at((-event.delta_y() * rate).clamp(-0.4, 0.4).exp(), point);
    }

    pub(super) fn press(self, event: &PointerEvent) {
        self.grip.set_value((event.button() == 0).then(|| pointer(event)));
    }

    pub(super) fn release(self) {
        self.grip.set_value(None);
    }

    pub(super) fn is_pressed(self) -> bool {
        self.grip.get_value().is_some()
    }

    pub(super) fn follow_pointer(self, event: &PointerEvent) {
        let grip = self.grip.get_value().filter(|_| event.buttons() & 1 == 1);
        let Some(([from_x, from_y], frame)) = grip.zip(self.frame.get_untracked()) else { return };
        let [x, y] = pointer(event);
        if frame.has_pointer_capture(event.pointer_id()) || (x - from_x).hypot(y - from_y) > LEAST_DRAG {
            // Capturing it also keeps the end of a drag from being a click on a link.
            _ = frame.set_pointer_capture(event.pointer_id());
            self.pan([x - from_x, y - from_y]);
            self.grip.set_value(Some([x, y]));
        }
    }

    pub(super) fn follow_key(self, event: &KeyboardEvent, diagram: &Diagram) {
        match event.key().as_str() {
            _ if event.alt_key() || event.ctrl_key() || event.meta_key() => return,
            "ArrowLeft" => self.pan([PAN_STEP, 0.0]),
            "ArrowRight" => self.pan([-PAN_STEP, 0.0]),
            "ArrowUp" => self.pan([0.0, PAN_STEP]),
            "ArrowDown" => self.pan([0.0, -PAN_STEP]),
            "+" | "=" => self.zoom(ZOOM_STEP),
            "-" => self.zoom(1.0 / ZOOM_STEP),
            "0" => self.fit(diagram),
            _ => return,
        }
        event.prevent_default();
    }

    fn pan(self, [right, down]: [f64; 2]) {
        self.corner.update(|[x, y]| (*x, *y) = (*x + right, *y + down));
    }

    fn zoom_at(self, factor: f64, [fixed_x, fixed_y]: [f64; 2]) {
        let before = self.scale.get_untracked();
        let after = (before * factor).clamp(SCALES.0, SCALES.1);
        let moved = |corner: f64, fixed: f64| fixed + (corner - fixed) * after / before;
        self.scale.set(after);
        self.corner.update(|[x, y]| (*x, *y) = (moved(*x, fixed_x), moved(*y, fixed_y)));
    }

    fn room(self) -> [f64; 2] {
        self.frame
            .get_untracked()
            .map_or([0.0; 2], |it| [it.client_width(), it.client_height()].map(f64::from))
    }
}

fn pointer(event: &PointerEvent) -> [f64; 2] {
    [event.client_x(), event.client_y()].map(f64::from)
}
