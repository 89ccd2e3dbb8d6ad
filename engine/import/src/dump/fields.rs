//! Reads the keys of one node, up to its children.

use cxxray_model::{Location, NodeId};

use super::cursor::{Cursor, Raw, Step, Stop};
use super::locations::{Locations, Spot};
use super::{Flags, Kind};

/// A node's own keys, borrowed from the input. [`Node`](super::Node) says what each means.
#[derive(Default)]
pub(super) struct Fields<'a> {
    pub(super) kind: Kind,
    /// The kind as clang spells it.
    pub(super) kind_name: &'a [u8],
    pub(super) flags: Flags,
    pub(super) id: NodeId,
    pub(super) name: Raw<'a>,
    pub(super) value: Raw<'a>,
    pub(super) ty: Raw<'a>,
    pub(super) desugared: Raw<'a>,
    pub(super) mangled_name: Raw<'a>,
    pub(super) target: NodeId,
    /// The member that an expression names.
    pub(super) member: NodeId,
    pub(super) previous: NodeId,
    pub(super) context: NodeId,
    pub(super) location: Option<Location>,
    pub(super) spelling: Option<Location>,
    pub(super) bases: Vec<Fields<'a>>,
    /// The words after a command in a comment.
    pub(super) words: Vec<Raw<'a>>,
    /// Whether the closing brace has been taken. If not, and all keys are read, children follow.
    pub(super) is_closed: bool,
}

impl<'a> Fields<'a> {
    /// Whether its type mentions a pointer.
    pub(super) fn has_pointer_type(&self) -> bool {
        self.ty.bytes().contains(&b'*') || self.desugared.bytes().contains(&b'*')
    }

    /// Reads as far as the `kind`, which is often enough to decide to skip the node.
    pub(super) fn start(cursor: &mut Cursor<'a>) -> Step<Self> {
        let mut fields = Self::default();
        cursor.expect(b'{', "a node")?;
        loop {
            let mut ahead = *cursor;
            match ahead.key()? {
                Some(b"id") => fields.id = node_id(&mut ahead)?,
                Some(b"kind") => {
                    let name = ahead.scalar()?.bytes();
                    (fields.kind, fields.kind_name) = (Kind::from_name(name), name);
                    fields.flags.set(Flags::CXX, fields.kind.is_record() && name != b"RecordDecl");
                    *cursor = ahead;
                    return Ok(fields);
                }
                Some(b"inner") if fields.id != NodeId::default() => return Err(Stop::Reordered),
                _ => return Ok(fields),
            }
            *cursor = ahead;
        }
    }

    /// Reads the remaining keys, and stops inside the array of children if there is one.
    pub(super) fn finish(&mut self, cursor: &mut Cursor<'a>, locations: &mut Locations) -> Step<()> {
        while let Some(key) = cursor.key()? {
            match key {
                b"inner" | b"array_filler" => {
                    self.flags.set(Flags::HAS_FILLER, key == b"array_filler");
                    return cursor.expect(b'[', "an array of nodes");
                }
                b"loc" => {
                    self.locate(locations.location(cursor)?);
                    self.flags |= Flags::DECLARATION;
                }
                b"range" => self.locate(locations.range(cursor)?),
                _ => self.read_value(key, cursor)?,
            }
        }
        self.is_closed = true;
        Ok(())
    }

    /// A node is at its `loc`, or else at the start of its range.
    fn locate(&mut self, spot: Spot) {
        if self.location.is_none() {
            (self.location, self.spelling) = (spot.location, spot.spelling);
            self.flags.set(Flags::FROM_MACRO, spot.spelling.is_some());
        }
    }

    fn read_value(&mut self, key: &[u8], cursor: &mut Cursor<'a>) -> Step<()> {
        match key {
            b"name" | b"opcode" | b"castKind" => self.name = cursor.scalar()?,
            b"value" | b"size" | b"numElements" | b"text" => self.value = cursor.scalar()?,
            b"mangledName" => self.mangled_name = cursor.scalar()?,
            b"type" | b"fixedUnderlyingType" => self.read_type(cursor)?,
            b"referencedMemberDecl" => self.member = node_id(cursor)?,
            b"previousDecl" => self.previous = node_id(cursor)?,
            b"parentDeclContextId" => self.context = node_id(cursor)?,
            b"decl"
            | b"referencedDecl"
            | b"target"
            | b"nominatedNamespace"
            | b"aliasedNamespace"
            | b"anyInit"
            | b"ownedTagDecl" => self.read_reference(cursor)?,
            b"definitionData" => self.read_traits(cursor)?,
            b"bases" => self.read_bases(cursor)?,
            b"args" => self.read_words(cursor)?,
            b"param" => self.words.push(cursor.scalar()?),
            b"tagUsed"
            | b"access"
            | b"storageClass"
            | b"qualifiers"
            | b"refQualifier"
            | b"exceptionSpec"
            | b"explicitlyDefaulted" => self.flags |= keyword_flags(cursor.scalar()?.bytes()),
            _ => {
                self.flags |= presence_flag(key);
                cursor.ignore()?;
            }
        }
        Ok(())
    }

    fn read_type(&mut self, cursor: &mut Cursor<'a>) -> Step<()> {
        cursor.object(|cursor, key| {
            match key {
                b"qualType" => self.ty = cursor.string()?,
                b"desugaredQualType" => self.desugared = cursor.string()?,
                b"typeAliasDeclId" if self.target == NodeId::default() => self.target = node_id(cursor)?,
                _ => cursor.ignore()?,
            }
            Ok(())
        })?;
        // Clang 14 to 16 repeat a type that has no sugar.
        if self.desugared.bytes() == self.ty.bytes() {
            self.desugared = Raw::default();
        }
        Ok(())
    }

    /// A node without a name of its own takes the name of what it refers to.
    fn read_reference(&mut self, cursor: &mut Cursor<'a>) -> Step<()> {
        cursor.object(|cursor, key| {
            match key {
                b"id" => self.target = node_id(cursor)?,
                b"name" if self.name.bytes().is_empty() => self.name = cursor.scalar()?,
                _ => cursor.ignore()?,
            }
            Ok(())
        })
    }

    fn read_traits(&mut self, cursor: &mut Cursor<'a>) -> Step<()> {
        cursor.object(|cursor, key| {
            if key == b"dtor" {
                return cursor.object(|cursor, key| {
                    let is_set = cursor.is_true()?;
                    self.flags |= if is_set && key == b"userDeclared" {
                        Flags::USER_DESTRUCTOR
                    } else {
                        Flags::empty()
                    };
                    Ok(())
                });
            }
            self.flags |= trait_flag(key);
            cursor.ignore()
        })
    }

    fn read_bases(&mut self, cursor: &mut Cursor<'a>) -> Step<()> {
        cursor.expect(b'[', "an array of bases")?;
        while cursor.has_element()? {
            let mut base = Self { kind: Kind::Base, location: self.location, ..Self::default() };
            cursor.object(
                |cursor, key| if key == b"bases" { cursor.ignore() } else { base.read_value(key, cursor) },
            )?;
            self.bases.push(base);
        }
        Ok(())
    }

    fn read_words(&mut self, cursor: &mut Cursor<'a>) -> Step<()> {
        if self.kind != Kind::CommentCommand {
            return cursor.ignore();
        }
        cursor.expect(b'[', "an array of words")?;
        while cursor.has_element()? {
            self.words.push(cursor.string()?);
        }
        Ok(())
    }
}

/// Refuses a document that has the keys of a translation unit, but does not start with `id` and `kind`.
pub(super) fn check_first_keys(mut cursor: Cursor) -> Step<()> {
    cursor.expect(b'{', "a node")?;
    let mut expected = [b"id".as_slice(), b"kind"].into_iter();
    let mut is_in_order = true;
    while let Some(key) = cursor.key()? {
        is_in_order &= expected.next() == Some(key);
        match key {
            b"kind" if is_in_order => break,
            b"id" | b"kind" | b"loc" | b"range" => cursor.ignore()?,
            b"inner" if cursor.peek()? == b'[' => return Err(Stop::Reordered),
            _ => break,
        }
    }
    Ok(())
}

/// An id that is not an address counts as none.
fn node_id(cursor: &mut Cursor) -> Step<NodeId> {
    if matches!(cursor.peek()?, b'{' | b'[') {
        return cursor.ignore().map(|()| NodeId::default());
    }
    let digits = cursor.scalar()?.bytes().strip_prefix(b"0x").unwrap_or_default();
    let digit = |id: u64, &byte: &u8| Some(id << 4 | u64::from(char::from(byte).to_digit(16)?));
    Ok(NodeId(digits.iter().try_fold(0, digit).unwrap_or_default()))
}

/// Clang prints these keys only when they hold.
fn presence_flag(key: &[u8]) -> Flags {
    match key {
        b"isImplicit" | b"implicit" => Flags::IMPLICIT,
        b"isUsed" | b"isReferenced" => Flags::USED,
        b"isInvalid" => Flags::INVALID,
        b"completeDefinition" => Flags::DEFINITION,
        b"inline" | b"isInline" => Flags::INLINE,
        b"tls" => Flags::THREAD_LOCAL,
        b"virtual" | b"isVirtual" => Flags::VIRTUAL,
        b"pure" => Flags::PURE,
        b"explicitlyDeleted" => Flags::DELETED,
        b"constexpr" => Flags::CONSTEXPR,
        b"immediate" => Flags::CONSTEVAL,
        b"isArray" => Flags::ARRAY,
        b"isPlacement" => Flags::PLACEMENT,
        b"mutable" => Flags::MUTABLE,
        b"isBitfield" => Flags::BIT_FIELD,
        b"hasInClassInitializer" | b"init" => Flags::HAS_INITIALIZER,
        b"scopedEnumTag" => Flags::SCOPED,
        b"isPack" | b"isParameterPack" => Flags::PACK,
        b"isNullptr" => Flags::NULL_POINTER,
        b"inherited" => Flags::INHERITED,
        b"const" => Flags::CONST,
        b"volatile" => Flags::VOLATILE,
        b"variadic" => Flags::VARIADIC,
        _ => Flags::empty(),
    }
}

fn trait_flag(key: &[u8]) -> Flags {
    match key {
        b"canPassInRegisters" => Flags::PASSES_IN_REGISTERS,
        b"isPOD" => Flags::POD,
        b"isTrivial" => Flags::TRIVIAL,
        b"isStandardLayout" => Flags::STANDARD_LAYOUT,
        b"isTriviallyCopyable" => Flags::TRIVIALLY_COPYABLE,
        b"isEmpty" => Flags::EMPTY,
        b"isPolymorphic" => Flags::POLYMORPHIC,
        b"isAbstract" => Flags::ABSTRACT,
        b"isAggregate" => Flags::AGGREGATE,
        b"isLambda" => Flags::LAMBDA,
        b"hasUserDeclaredConstructor" => Flags::USER_CONSTRUCTOR,
        _ => Flags::empty(),
    }
}

fn keyword_flags(keywords: &[u8]) -> Flags {
    let flag = |keyword: &[u8]| match keyword {
        b"class" => Flags::CLASS,
        b"union" => Flags::UNION,
        b"protected" => Flags::PROTECTED,
        b"private" => Flags::PRIVATE,
        b"static" => Flags::STATIC,
        b"extern" => Flags::EXTERN,
        b"const" => Flags::CONST,
        b"volatile" => Flags::VOLATILE,
        b"&" => Flags::LVALUE_THIS,
        b"&&" => Flags::RVALUE_THIS,
        b"noexcept" => Flags::NOEXCEPT,
        b"default" => Flags::DEFAULTED,
        b"deleted" => Flags::DELETED,
        _ => Flags::empty(),
    };
    keywords.split(|&byte| byte == b' ').map(flag).collect()
}
