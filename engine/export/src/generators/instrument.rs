//! Adds calls to a template that charge the [`Budget`](super::budget::Budget), since minijinja has no hook for that.
//!
//! The operand before each `~`, `+`, `*` and `|` is weighed, and plain text is paid for at the next block tag. What
//! goes into a list, a call or a variable is inspected. Lines keep their numbers, and the output stays the same.

pub(super) const WEIGH: &str = "__weigh";
pub(super) const INSPECT: &str = "__inspect";
pub(super) const STORE: &str = "__store";
pub(super) const SPEND: &str = "__spend";

/// minijinja compiles an expression by recursion, a call for each operator or `elif`.
pub(super) const MAX_CHAIN: usize = 500;

/// The words after which an expression starts.
const KEYWORDS: [&str; 8] = ["and", "or", "not", "in", "is", "if", "elif", "else"];

/// The error is the line on which a chain grows too long.
pub(super) fn instrument(source: &str) -> Result<String, usize> {
    let mut branches: Vec<usize> = Vec::new();
    let mut result = String::new();
    let (mut rest, mut unpaid) = (source, 0);
    while let Some(start) = tag_start(rest) {
        let (text, tag) = rest.split_at(start);
        result += text;
        unpaid += text.len();
        if tag.starts_with("{#") {
            let length = tag.find("#}").map_or(tag.len(), |end| end + 2);
            result += &tag[..length];
            rest = &tag[length..];
            continue;
        }
        let (opening, body) = tag.split_at(if tag[2..].starts_with(['-', '+']) { 3 } else { 2 });
        let is_block = opening.starts_with("{%");
        let raw_length = if is_block && first_word(body) == "raw" { raw_length(body) } else { 0 };
        unpaid += raw_length;
        result += opening;
        if is_block && unpaid > 0 {
            result += &format!(" do {SPEND}({}) %}}{{%", std::mem::take(&mut unpaid));
        }
        result += &body[..raw_length];
        match (is_block, first_word(body)) {
            (true, "if") => branches.push(0),
            (true, "elif") => branches.last_mut().into_iter().for_each(|count| *count += 1),
            (true, "endif") => _ = branches.pop(),
            _ => {}
        }
        let after = copy_tag(&body[raw_length..], is_block, &mut result);
        let line = || source[..source.len() - tag.len()].matches('\n').count() + 1;
        rest = after.filter(|_| branches.iter().sum::<usize>() <= MAX_CHAIN).ok_or_else(line)?;
    }
    Ok(result + rest)
}

/// A piece of an instrumented template, as the user wrote it.
pub(super) fn as_written(piece: &str) -> String {
    [WEIGH, INSPECT, STORE]
        .iter()
        .fold(piece.to_owned(), |text, filter| text.replace(&format!("|{filter}"), ""))
}

fn tag_start(text: &str) -> Option<usize> {
    text.as_bytes().windows(2).position(|pair| matches!(pair, b"{{" | b"{%" | b"{#"))
}

fn is_word(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

fn first_word(text: &str) -> &str {
    text.trim_start().split(|character| !is_word(character)).next().unwrap_or_default()
}

/// How far it is to the inside of the `endraw` tag.
fn raw_length(text: &str) -> usize {
    let mut insides = text.match_indices("{%").map(|(start, _)| start + 2);
    insides.find(|&at| first_word(text[at..].trim_start_matches(['-', '+'])) == "endraw").unwrap_or(0)
}

/// How deep the tree of an expression may be, so far.
#[derive(Default)]
struct Chain {
    /// For each open bracket: the steps before it, and the most in any earlier item of its list.
    open: Vec<(usize, usize)>,
    steps: usize,
}

impl Chain {
    fn take(&mut self, token: &str) {
        match (token, self.open.last_mut()) {
            ("(" | "[" | "{", _) => self.open.push((self.steps, 0)),
            (",", Some((before, most))) => *most = std::mem::replace(&mut self.steps, *before).max(*most),
            (")" | "]" | "}", Some(&mut (_, most))) => {
                self.steps = self.steps.max(most) + 1;
                self.open.pop();
            }
            _ if KEYWORDS.contains(&token) || !token.starts_with(|it| is_word(it) || "'\",".contains(it)) => {
                self.steps += 1
            }
            _ => {}
        }
    }
}

/// Copies the inside of a tag and its closing, and returns what follows, unless its expression is too long.
fn copy_tag<'a>(mut rest: &'a str, is_block: bool, result: &mut String) -> Option<&'a str> {
    let (statement, closing) = if is_block { (first_word(rest), "%}") } else { ("", "}}") };
    // Names that are being bound take no filter.
    let mut is_value = matches!(statement, "" | "if" | "elif" | "do" | "filter");
    let mut last_filter: Option<String> = None;
    let (mut chain, mut follows_operand, mut is_first, mut has_dot) =
        (Chain::default(), false, is_block, false);
    while let Some(first) = rest.chars().next() {
        if let Some(after) = rest.strip_prefix(['-', '+']).unwrap_or(rest).strip_prefix(closing)
            && chain.open.is_empty()
        {
            result.extend(last_filter.filter(|it| follows_operand || it.starts_with(')')).map(|it| it + " "));
            *result += &rest[..rest.len() - after.len()];
            return Some(after);
        }
        let (token, after) = rest.split_at(token_length(rest, first));
        match token {
            "~" | "+" | "*" | "|" if follows_operand => result.extend(["|", WEIGH]),
            "," | ")" | "]" | "}" if follows_operand && is_value => result.extend(["|", INSPECT]),
            _ => {}
        }
        *result += token;
        match (statement, token) {
            ("" | "if" | "elif", "~") => last_filter = Some(format!("|{INSPECT}")),
            _ if is_value || !chain.open.is_empty() => {}
            ("set", ".") => has_dot = true,
            ("set", "=") => {
                result.push('(');
                (is_value, last_filter) =
                    (true, Some(format!(")|{}", if has_dot { STORE } else { INSPECT })));
            }
            ("for", "in") => is_value = true,
            _ => {}
        }
        if !first.is_whitespace() {
            let ends_operand = matches!(first, ')' | ']' | '}' | '"' | '\'')
                || (is_word(first) && !KEYWORDS.contains(&token));
            follows_operand = ends_operand && !std::mem::take(&mut is_first);
            is_first = false;
            chain.take(token);
        }
        if chain.steps > MAX_CHAIN {
            return None;
        }
        rest = after;
    }
    Some(rest)
}

fn token_length(text: &str, first: char) -> usize {
    let mut previous = ' ';
    let mut until = |is_past: &dyn Fn(char, char) -> bool| {
        let mut characters = text.char_indices().skip(1);
        let found = characters.find(|&(_, character)| {
            let is_escaped = previous == '\\';
            let found = !is_escaped && is_past(previous, character);
            previous = if is_escaped { ' ' } else { character };
            found
        });
        found.map(|(index, _)| index)
    };
    let length = match first {
        '"' | '\'' => until(&|_, next| next == first).map(|quote| quote + 1),
        '0'..='9' if !text.starts_with("0x") => {
            until(&|last, next| !(is_word(next) || (next == '+' && matches!(last, 'e' | 'E'))))
        }
        '*' if text.starts_with("**") => Some(2),
        _ if is_word(first) => until(&|_, next| !is_word(next)),
        _ => Some(first.len_utf8()),
    };
    length.unwrap_or(text.len())
}

#[cfg(test)]
mod tests {
    use minijinja::Environment;

    use super::super::budget::Budget;
    use super::instrument;

    #[test]
    fn instrumenting_changes_no_output() {
        let templates = [
            "a\n  {% for i in range(3) -%}\n {{ i + 1 }} {{- 2 ** i * 2 }}\n  {%+ endfor +%}\nb\n",
            r#"{{ "a ~ b }} \" \\" ~ '%}|' | upper }} {{ 1.5e+2 + 0x1e + 1 }} {{ -3 * -2 }}"#,
            "x {%- raw -%} {{ a ~ b }} {% if %} {%- endraw %} y {# {{ ' #} {% raw %}{% endraw %}",
            "{% set m = {'a': {'b': 1}} %}{{ m.a.b + 1 }} {{ {'k': {'j': 2}}.k.j }} {{ no | default('é') }}",
            "{% macro f(a, b=1 + 1) %}\n {{ a * b }}\n{% endmacro %}{{ f(*[3]) }}{{ f(**{'a': 4}) }}",
            "{% set t | upper | trim %} a {% endset %}{% filter replace('A', 'b') | title %}{{ t }}{% endfilter %}",
            "{% if 1 is odd and not 2 + 1 in [1] + [2] %}\n y\n  {% else %}\n n\n{% endif %}{{ 1 if false }}",
            "{{ [1, 2] | join('+') }} {{ 'a\nb' | indent(2, true) }} {{ [1, 2, 3] | batch(2) | length }}",
            "{% set a, b = 1, [2, (3,),] %}{% for k, (v, w) in [(a, (4, 5))] if k is eq(1) %}{{ (loop.index, v, b[1:]) }}{% endfor %}",
            "{% set n = namespace(l=[]) %}{% set n.l = n.l + [1] if true -%} {% with c = 1, d = n.l %}{{ d }}{% endwith %}",
            "{% macro m(a, b) %}{{ caller(a, b) }}{% endmacro %}{% call(x, y) m(1, 2) %}{{ (x == y) | int }}{% endcall %}",
            "{% for g in [{'k': 1}] | groupby('k') %}{{ [g][0].grouper }}{{ [no] | length }}{{ 1 if (no) is defined }}{% endfor %}",
            "{% for x in [[1], 2] recursive %}{{ loop(x) if x is sequence else x }}{% endfor %}{{ '%03d|%.1f' | format(1, 2) }}",
        ];
        let mut plain = Environment::new();
        plain.set_trim_blocks(true);
        plain.set_lstrip_blocks(true);
        let mut metered = plain.clone();
        Budget::default().install(&mut metered);
        for template in templates {
            let instrumented = instrument(template).unwrap();
            assert_eq!(instrumented.lines().count(), template.lines().count());
            let expected = plain.render_str(template, ()).expect(template);
            assert_eq!(metered.render_str(&instrumented, ()).expect(&instrumented), expected);
        }
    }
}
