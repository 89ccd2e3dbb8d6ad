//! Walks the nodes of a dump with a stack of its own, and builds the unit.
//!
//! Each step either completes or leaves everything as it was, so the input may end anywhere.

use cxxray_model::{DumpSpan, Id};

use super::comment::CommentText;
use super::cursor::{Cursor, Step, Stop};
use super::fields::{Fields, check_first_keys};
use super::locations::{Locations, Place, Provenance};
use super::policy::{Action, Mode, Policy};
use super::skip::{Found, Skipper, Wants};
use super::usage::Expression;
use super::{Flags, Kind, LoadError, Node, NodeIndex, Unit, preamble};

/// How deeply kept nodes may nest. Function bodies are not kept, and have no limit.
const MAX_DEPTH: usize = 100_000;
/// Code that lies deeper is passed over.
const MAX_BODY_DEPTH: usize = 1000;
const MAX_NODES: usize = 20_000_000;

/// A node that is open.
struct Frame {
    /// The node that its kept children go under: itself if it is kept, else an ancestor.
    owner: NodeIndex,
    is_kept: bool,
    state: State,
    expression: Expression,
}

enum State {
    Children(Mode),
    Skipping(Skipper),
    /// The skipper has stopped after the `kind` of a node.
    AtWanted(&'static [u8], Wants),
}

#[derive(Default)]
pub(super) struct Walker {
    finished: Vec<Unit>,
    stack: Vec<Frame>,
    /// Where `Cursor::position` 0 lies in the dump.
    base: u64,
    unit: Unit,
    locations: Locations,
    policy: Policy,
    comment: CommentText,
    failure: Option<Place>,
}

impl Walker {
    /// Reads as much as it can, and returns where to go on.
    pub(super) fn run(&mut self, bytes: &[u8], position: usize, base: u64) -> Result<usize, LoadError> {
        self.base = base;
        let mut cursor = Cursor { bytes, position };
        let stop = loop {
            if let Err(stop) = self.step(&mut cursor) {
                break stop;
            }
        };
        let offset = base + cursor.position as u64;
        let is_first_node = self.finished.is_empty() && self.unit.nodes.is_empty();
        Err(match stop {
            Stop::Incomplete => return Ok(cursor.position),
            Stop::Reordered => LoadError::ReorderedKeys { offset },
            Stop::OverLimit(limit) => LoadError::OverLimit { offset, limit },
            Stop::NotADump | Stop::Expected(_) if is_first_node => LoadError::OtherJson,
            Stop::NotADump => LoadError::Malformed { offset, expected: "another translation unit" },
            Stop::Expected(expected) => match preamble::compiler_message(&bytes[cursor.position..]) {
                Some(message) => LoadError::MixedMessages { offset, message },
                None => LoadError::Malformed { offset, expected },
            },
        })
    }

    /// The units, or `None` if a node is still open.
    pub(super) fn finish(mut self, rest: &[u8]) -> Option<Vec<Unit>> {
        if self.unit.is_filtered {
            self.end_tree();
        }
        (self.stack.is_empty() && rest.trim_ascii().is_empty()).then_some(self.finished)
    }

    fn step(&mut self, cursor: &mut Cursor) -> Step<()> {
        let Some(Frame { owner, state, .. }) = self.stack.last_mut() else {
            cursor.peek()?;
            return self.attempt(cursor, Self::open_document);
        };
        let owner = *owner;
        match *state {
            State::Skipping(ref mut skipper) => {
                match skipper.run(cursor, &mut self.locations, &mut self.failure)? {
                    Found::End => self.close(cursor),
                    Found::Wanted(name) => {
                        let (state, expression) =
                            (State::AtWanted(name, skipper.wants), Expression::default());
                        self.stack.push(Frame { owner, is_kept: false, state, expression })
                    }
                }
                Ok(())
            }
            State::AtWanted(name, wants) => {
                self.attempt(cursor, |this, cursor| this.open_wanted(name, wants, cursor))
            }
            State::Children(mode) => {
                self.attempt(cursor, |this, cursor| this.next_child(owner, mode, cursor))
            }
        }
    }

    /// Runs `read`, and goes back to before it if the input runs out.
    fn attempt<'a>(
        &mut self,
        cursor: &mut Cursor<'a>,
        read: impl FnOnce(&mut Self, &mut Cursor<'a>) -> Step<()>,
    ) -> Step<()> {
        let before = (cursor.position, self.locations.current);
        let result = read(self, cursor);
        if matches!(result, Err(Stop::Incomplete)) {
            (cursor.position, self.locations.current) = before;
        }
        result
    }

    fn open_document(&mut self, cursor: &mut Cursor) -> Step<()> {
        check_first_keys(*cursor)?;
        let first = Fields::start(&mut { *cursor })?;
        if !first.kind.is_declaration() {
            return Err(Stop::NotADump);
        }
        if first.kind == Kind::TranslationUnit {
            if self.unit.is_filtered {
                self.end_tree();
            }
        } else if !self.unit.is_filtered {
            self.unit.is_filtered = true;
            let root = Fields { kind: Kind::TranslationUnit, ..Fields::default() };
            self.add(NodeIndex::ROOT, &root, DumpSpan::default())?;
        }
        self.open(NodeIndex::ROOT, Mode::Scope, cursor).map(drop)
    }

    fn open_wanted(&mut self, kind_name: &'static [u8], wants: Wants, cursor: &mut Cursor) -> Step<()> {
        let mut fields = Fields { kind: Kind::from_name(kind_name), kind_name, ..Fields::default() };
        fields.finish(cursor, &mut self.locations)?;
        let state = match fields.kind {
            Kind::Lambda => State::Children(Mode::Lambda),
            Kind::DeclarationStatement => State::Children(Mode::Local),
            _ if kind_name.ends_with(b"Operator") && !fields.has_pointer_type() => {
                State::Skipping(Skipper::new(wants))
            }
            _ => State::Children(Mode::Body { finds_locals: wants.locals }),
        };
        if let Some(frame) = self.stack.pop().filter(|_| !fields.is_closed) {
            self.stack.push(Frame { state, expression: Expression::of(&fields), ..frame });
        }
        Ok(())
    }

    fn next_child(&mut self, owner: NodeIndex, mode: Mode, cursor: &mut Cursor) -> Step<()> {
        let level = self.stack.len() - 1;
        if cursor.has_element()? {
            let kind = self.open(owner, mode, cursor)?;
            self.set_state(level, State::Children(mode.after(kind)));
        } else if cursor.eat(b'}')? {
            self.close(cursor);
        } else {
            self.set_state(level, State::Skipping(Skipper::new(Wants::default())));
        }
        Ok(())
    }

    fn set_state(&mut self, level: usize, state: State) {
        self.stack[level].state = state;
    }

    /// Reads a node up to its children, and returns its kind.
    fn open(&mut self, parent: NodeIndex, mode: Mode, cursor: &mut Cursor) -> Step<Kind> {
        if self.stack.len() >= MAX_DEPTH {
            return Err(Stop::OverLimit("100,000 levels of nesting"));
        }
        cursor.peek()?;
        let Place { file, line } = self.locations.current;
        let span = DumpSpan { input: 0, start: self.base + cursor.position as u64, end: 0, file, line };

        let mut fields = Fields::start(cursor)?;
        let (kind, mut action) = (fields.kind, mode.action(fields.kind));
        let is_skipped = matches!(action, Action::Skip { .. });
        let may_hold_code = self.stack.len() < MAX_BODY_DEPTH && may_hold_code(fields.kind);
        let is_followed = |provenance| match provenance {
            _ if matches!(mode, Mode::Body { .. }) => true,
            Provenance::Project => true,
            // Reading whole bodies there too would take several times as long, so the skipper picks what matters.
            Provenance::Installed => kind == Kind::MemberInitializer,
            Provenance::System => false,
        };
        let may_be_virtual = mode == Mode::Pattern
            && matches!(kind, Kind::Method | Kind::Destructor)
            && self.locations.provenance() != Provenance::System;
        let is_read =
            !is_skipped || may_be_virtual || (may_hold_code && is_followed(self.locations.provenance()));
        if is_read {
            fields.finish(cursor, &mut self.locations)?;
        }
        if !is_skipped {
            action = self.policy.refine(mode, action, &mut fields);
        } else if may_be_virtual && fields.flags.contains(Flags::VIRTUAL) {
            action = self.policy.refine(mode, Action::Leaf { finds_locals: false }, &mut fields);
        }
        self.observe(mode, &fields);

        let provenance = self.locations.provenance();
        let is_followed = is_read && is_followed(provenance);
        let pass = |finds_locals| {
            if is_followed && may_hold_code {
                State::Children(Mode::Body { finds_locals })
            } else {
                let arrays = provenance == Provenance::Installed && self.stack.len() < MAX_BODY_DEPTH;
                State::Skipping(Skipper::new(Wants { locals: finds_locals, arrays }))
            }
        };
        let (is_kept, state) = match action {
            Action::Keep(mode) => (true, State::Children(mode)),
            Action::Through(mode) => (false, State::Children(mode)),
            Action::Leaf { finds_locals } => (true, pass(finds_locals)),
            Action::Skip { finds_locals } => (false, pass(finds_locals)),
        };
        let is_meant = is_followed || (is_read && provenance == Provenance::Installed);
        let expression = if is_meant { Expression::of(&fields) } else { Expression::default() };
        let owner = if is_kept { self.add(parent, &fields, span)? } else { parent };
        self.stack.push(Frame { owner, is_kept, state, expression });
        if fields.is_closed {
            self.close(cursor);
        }
        Ok(fields.kind)
    }

    /// Notes what a node tells, whether it is kept or not.
    fn observe(&mut self, mode: Mode, fields: &Fields) {
        if fields.flags.contains(Flags::INVALID) || fields.kind == Kind::Recovery {
            let place =
                fields.location.map(|location| Place { file: Some(location.file), line: location.line });
            self.failure.get_or_insert(place.unwrap_or(self.locations.current));
        }
        if mode == Mode::Comment {
            self.comment.add(fields);
        }
        // Only a name that mangling changed tells anything of the target.
        let mangled = fields.mangled_name.bytes();
        if self.unit.mangled_name.is_none() && is_decorated(mangled, fields.name.bytes()) {
            self.unit.mangled_name = Some(fields.mangled_name.text().into_owned());
        }
    }

    fn add(&mut self, parent: NodeIndex, fields: &Fields, span: DumpSpan) -> Step<NodeIndex> {
        if self.unit.nodes.len() >= MAX_NODES {
            return Err(Stop::OverLimit("20 million nodes outside function bodies"));
        }
        let index = self.push_node(parent, fields, span);
        let has_symbol = fields.kind == Kind::Variable || fields.kind.is_function();
        if has_symbol && self.locations.provenance() != Provenance::System {
            self.unit.nodes[index].value = self.unit.intern(&fields.mangled_name.text());
        }
        if fields.kind == Kind::Block && fields.is_closed {
            self.unit.nodes[index].flags |= Flags::EMPTY;
        }
        for base in &fields.bases {
            let base = self.push_node(index, base, span);
            self.unit.nodes[base].flags |= fields.flags & Flags::PATTERN;
        }
        if fields.kind == Kind::AlignedAttribute && fields.spelling.is_some() && fields.is_closed {
            self.push_node(
                index,
                &Fields { kind: Kind::Spelling, location: fields.spelling, ..Fields::default() },
                span,
            );
        }
        Ok(index)
    }

    fn push_node(&mut self, parent: NodeIndex, fields: &Fields, span: DumpSpan) -> NodeIndex {
        let &Fields { kind, flags, id, target, previous, context, location, .. } = fields;
        let [name, value, ty, desugared] =
            [fields.name, fields.value, fields.ty, fields.desugared].map(|raw| self.unit.intern(&raw.text()));
        let end = NodeIndex::new(self.unit.nodes.len() + 1);
        let node = Node {
            kind,
            flags,
            id,
            name,
            value,
            ty,
            desugared,
            target,
            previous,
            context,
            location,
            span,
            parent,
            end,
        };
        self.unit.nodes.push(node)
    }

    fn close(&mut self, cursor: &Cursor) {
        let Some(Frame { owner, is_kept, expression, .. }) = self.stack.pop() else { return };
        let meaning = expression.close(&mut self.unit.usages);
        self.stack.last_mut().into_iter().for_each(|parent| parent.expression.add_operand(meaning));
        if !is_kept {
            return;
        }
        let end = NodeIndex::new(self.unit.nodes.len());
        let kind = self.unit[owner].kind;
        if kind == Kind::Comment {
            self.unit.nodes[owner].value = self.unit.intern(&self.comment.take());
        }
        let node = &mut self.unit.nodes[owner];
        node.end = end;
        node.span.end = self.base + cursor.position as u64;
        // Without a symbol, these matter only as the scope of local types, or as members of a class.
        let (is_bare, parent) = (owner.index() + 1 == end.index() && node.value.is_empty(), node.parent);
        let mut is_noted = || {
            self.unit[parent].has(Flags::POLYMORPHIC)
                || self.unit[parent].kind.is_record() && self.locations.provenance() != Provenance::System
        };
        if is_bare && (kind == Kind::Function || kind == Kind::FunctionTemplate && !is_noted()) {
            self.unit.nodes.pop();
        }
        if owner == NodeIndex::ROOT {
            self.end_tree();
        }
    }

    fn end_tree(&mut self) {
        let mut unit = std::mem::take(&mut self.unit);
        unit.nodes[NodeIndex::ROOT].end = NodeIndex::new(unit.nodes.len());
        unit.files = std::mem::take(&mut self.locations).files;
        unit.failure = self.failure.take().map(|place| (place.file, place.line));
        self.policy = Policy::default();
        self.finished.push(unit);
    }
}

fn may_hold_code(kind: Kind) -> bool {
    kind.is_code() || kind.is_function() || matches!(kind, Kind::MemberInitializer | Kind::Variable)
}

fn is_decorated(mangled: &[u8], name: &[u8]) -> bool {
    mangled.starts_with(b"_Z")
        || mangled.starts_with(b"__Z")
        || mangled.starts_with(b"?")
        || mangled.strip_prefix(b"_") == Some(name)
}
