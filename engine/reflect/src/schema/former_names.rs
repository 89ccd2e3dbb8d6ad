//! The names that older files may give a class, an enum or an enumerator.

use cxxray_model::{Decl, EnumId, Model, Scope};

use super::naming::dictionary_name;
use super::{Schema, SideFile};

/// Two members or enumerators whose names no file could tell apart.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "in `{owner}`, a file's `{name}` could mean both `{first}` and `{second}`. Take one [FormerName({name})] away, or give one of the two another name."
)]
pub struct FormerNameError {
    owner: String,
    name: String,
    first: String,
    second: String,
}

impl SideFile {
    /// The former names of a type in full. A class around it may have had another name too.
    pub(super) fn former_type_names(&self, model: &Model, decl: Decl) -> Vec<String> {
        let (header, name) = (model.header(decl), dictionary_name(model, decl));
        let typedef = match decl {
            Decl::Record(id) => model[id].typedef_name,
            Decl::Enum(id) => model[id].typedef_name,
            Decl::Alias(_) => None,
        }
        .map(|id| &model[id].header);
        let own = typedef.filter(|_| header.name.is_empty()).unwrap_or(header).name.as_str();
        let Some((scope, arguments)) = split_around(&name, own) else { return Vec::new() };
        let comments = [header.comment.as_ref(), typedef.and_then(|it| it.comment.as_ref())];
        let keys = [format!("{scope}{own}"), name.clone()];
        let mut given: Vec<String> = keys
            .iter()
            .zip(comments)
            .flat_map(|(key, comment)| self.annotate_named(key, comment).former_names)
            .collect();
        given.dedup();
        let mut scopes = vec![scope.to_owned()];
        if let Scope::Record(outer) = header.scope {
            scopes.extend(self.former_type_names(model, Decl::Record(outer)).into_iter().map(|it| it + "::"));
        }
        let with_arguments =
            |name: &str| format!("{name}{}", if name.ends_with('>') { "" } else { arguments });
        let mut names: Vec<String> =
            scopes[1..].iter().map(|scope| format!("{scope}{own}{arguments}")).collect();
        for former in &given {
            // As in C++, a name is looked for in the scope around it and then at the top.
            let scopes = scopes.iter().filter(|scope| !scope.is_empty() && !former.starts_with("::"));
            names.extend(scopes.map(|scope| format!("{scope}{}", with_arguments(former))));
            names.push(with_arguments(former.trim_start_matches("::")));
        }
        names.retain(|former| *former != name);
        names
    }

    /// Those of each enumerator.
    pub(super) fn former_enumerators(&self, model: &Model, id: EnumId) -> Vec<Vec<String>> {
        let owner = dictionary_name(model, Decl::Enum(id));
        let enumerators = model[id].enumerators.iter();
        enumerators
            .map(|it| self.annotate_named(&format!("{owner}::{}", it.name), it.comment.as_ref()).former_names)
            .collect()
    }
}

/// What stands before and after a type's own identifier in its full name.
fn split_around<'a>(name: &'a str, own: &str) -> Option<(&'a str, &'a str)> {
    let is_outside = |before: &str| before.matches('<').count() == before.matches('>').count();
    let starts = name.rmatch_indices(own).map(|(start, _)| (&name[..start], &name[start + own.len()..]));
    starts.filter(|_| !own.is_empty()).find(|(before, after)| {
        is_outside(before)
            && (before.is_empty() || before.ends_with("::"))
            && (after.is_empty() || after.starts_with('<'))
    })
}

impl Schema {
    /// Refuses a former name that two share, and two names that were swapped.
    pub fn check_former_names(&self, model: &Model) -> Result<(), FormerNameError> {
        for (_, info) in self.records() {
            let members: Vec<_> =
                info.members.iter().map(|it| (it.name.as_str(), &it.annotations.former_names)).collect();
            check_distinct(&info.name, &members)?;
        }
        self.enums().try_for_each(|(_, info)| {
            let names = model[info.id].enumerators.iter().map(|it| it.name.as_str());
            check_distinct(&info.name, &names.zip(&info.former_enumerators).collect::<Vec<_>>())
        })
    }
}

fn check_distinct(owner: &str, all: &[(&str, &Vec<String>)]) -> Result<(), FormerNameError> {
    let renamed: Vec<_> = all.iter().filter(|it| !it.1.is_empty()).collect();
    for (index, (first, first_former)) in renamed.iter().enumerate() {
        for (second, second_former) in &renamed[index + 1..] {
            let is_swap = |name: &String| name == second && second_former.iter().any(|it| it == first);
            if let Some(name) = first_former.iter().find(|name| second_former.contains(name) || is_swap(name))
            {
                let [owner, name, first, second] = [owner, name, first, second].map(str::to_owned);
                return Err(FormerNameError { owner, name, first, second });
            }
        }
    }
    Ok(())
}
