//! Adds calls to a template that charge the [`Budget`](super::budget::Budget), since minijinja has no hook for that.
//!
//! The operand before each `~`, `+`, `*` and `|` is weighed, and plain text is paid for at the next
//! block tag. Lines keep their numbers, and the output stays the same.

pub(super) const WEIGH: &str = "__weigh";
pub(super) const SPEND: &str = "__spend";

/// The words after which an expression starts.
const KEYWORDS: [&str; 8] = ["and", "or", "not", "in", "is", "if", "elif", "else"];

/// `source` must be a valid template.
pub(super) fn instrument(source: &str) -> String {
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
        rest = copy_tag(&body[raw_length..], if is_block { "%}" } else { "}}" }, &mut result);
    }
    result + rest
}

/// A piece of an instrumented template, as the user wrote it.
pub(super) fn as_written(piece: &str) -> String {
    piece.replace(&format!("|{WEIGH}"), "")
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

/// Copies the inside of a tag and its `closing`, and returns what follows.
fn copy_tag<'a>(mut rest: &'a str, closing: &str, result: &mut String) -> &'a str {
    let (mut depth, mut follows_operand) = (0_usize, false);
    while let Some(first) = rest.chars().next() {
        if let Some(after) = rest.strip_prefix(['-', '+']).unwrap_or(rest).strip_prefix(closing)
            && depth == 0
        {
            *result += &rest[..rest.len() - after.len()];
            return after;
        }
        let (token, after) = rest.split_at(token_length(rest, first));
        match token {
            "(" | "[" | "{" => depth += 1,
            ")" | "]" | "}" => depth = depth.saturating_sub(1),
            "~" | "+" | "*" | "|" if follows_operand => result.extend(["|", WEIGH]),
            _ => {}
        }
        if !first.is_whitespace() {
            follows_operand = matches!(first, ')' | ']' | '}' | '"' | '\'')
                || (is_word(first) && !KEYWORDS.contains(&token));
        }
        *result += token;
        rest = after;
    }
    rest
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
        ];
        let mut plain = Environment::new();
        plain.set_trim_blocks(true);
        plain.set_lstrip_blocks(true);
        let mut metered = plain.clone();
        Budget::default().install(&mut metered);
        for template in templates {
            let instrumented = instrument(template);
            assert_eq!(instrumented.lines().count(), template.lines().count());
            let expected = plain.render_str(template, ()).expect(template);
            assert_eq!(metered.render_str(&instrumented, ()).expect(&instrumented), expected);
        }
    }
}
