//! Writing a checkpoint.

use crate::facts::{
    CATALOG_MARK, CHECKPOINT_END, CHECKPOINT_MARK, CHECKPOINT_VERSION, RESIZE_KEYWORD, SELECT_KEYWORD,
};
use crate::formats::output::{Output, Written};
use crate::objects::{Node, Storage, Value};

pub(in crate::formats) fn write(out: &mut Output) -> Written {
    let objects = out.objects;
    let entries = out.entries();
    out.push(&format!("{CHECKPOINT_MARK}{CHECKPOINT_VERSION}\n// Variable Declarations.\n"));
    for (id, name) in entries {
        if objects
            .object(*id)
            .is_some_and(|object| !matches!(object.storage, Storage::Extern | Storage::Static))
        {
            out.object(*id, |out, node| {
                out.text.extend([&node.dictionary.schema.declaration(node.ty, name), " ;\n"]);
                Ok(())
            })?;
        }
    }
    out.push("\n\n// Variable Assignments.\n");
    let mut path = String::new();
    entries.iter().try_for_each(|(id, name)| {
        path.replace_range(.., name);
        out.object(*id, |out, node| assignments(out, &mut path, node))
    })?;
    out.catalog().iter().for_each(|entry| out.text.extend([CATALOG_MARK, entry, "\n"]));
    out.text.extend([CHECKPOINT_MARK, CHECKPOINT_END, "\n"]);
    Ok(())
}

fn assignments(out: &mut Output, path: &mut String, node: Node) -> Written {
    match node.value {
        Value::Pointer(_) if !node.rules.is_restored => {}
        Value::List(list) => {
            if node.kind().is_resizable() {
                statement(out, node, Some(RESIZE_KEYWORD), path, |out| out.number(list.len()));
            }
            return elements(out, path, node, list.len());
        }
        Value::Variant(index, _) => {
            statement(out, node, Some(SELECT_KEYWORD), path, |out| out.number(*index))
        }
        Value::Parts(_) if node.is_raw_union() => {
            let bytes = node.raw_bytes(None).map_err(|problem| out.fail(problem))?;
            statement(out, node, None, path, |out| out.bytes(bytes));
            return Ok(());
        }
        Value::Parts(_) if node.shape().is_some() => return members(out, path, node),
        Value::Parts(_) => {}
        _ => statement(out, node, None, path, |out| {
            out.leaf(node, |out, address| {
                out.text.extend(["&", out.objects.roster().name(address.place.object).unwrap_or_default()]);
            });
        }),
    }
    node.fixed_parts()
        .try_for_each(|(step, part)| inside(out, path, node, step, |out, path| assignments(out, path, part)))
}

fn members(out: &mut Output, path: &mut String, record: Node) -> Written {
    record.members().filter(|(.., member)| member.rules.is_saved).try_for_each(|(step, slot, member)| {
        inside(out, path, record, step, |out, path| {
            if !record.is_raw_member(slot) {
                return assignments(out, path, member);
            }
            let bytes = record.raw_bytes(Some(slot)).map_err(|problem| out.fail(problem))?;
            statement(out, member, None, path, |out| out.bytes(bytes));
            Ok(())
        })
    })
}

fn elements(out: &mut Output, path: &mut String, list: Node, length: u64) -> Written {
    for (run, left_out) in out.runs(length) {
        for (index, element) in list.elements(run) {
            inside(out, path, list, index, |out, path| assignments(out, path, element))?;
        }
        if left_out > 0 {
            out.push(&format!("// … {left_out} more of {path}\n"));
        }
    }
    Ok(())
}

fn inside(
    out: &mut Output,
    path: &mut String,
    holder: Node,
    step: u64,
    write: impl FnOnce(&mut Output, &mut String) -> Written,
) -> Written {
    let length = path.len();
    holder.dictionary.write_step(holder.ty, step, path);
    out.part(step, |out| write(out, path))?;
    path.truncate(length);
    Ok(())
}

fn statement(
    out: &mut Output,
    node: Node,
    command: Option<&str>,
    path: &str,
    value: impl FnOnce(&mut Output),
) {
    if !node.rules.is_restored {
        out.push("// OUTPUT-ONLY: ");
    }
    out.text.extend(command.into_iter().flat_map(|command| [command, " "]));
    out.text.extend([path, " = "]);
    value(out);
    out.push(" ;\n");
}
