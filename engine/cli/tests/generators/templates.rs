//! What a template sees, what it may write, and how it fails.

use std::fs;

use cxxray_export::generators::{BUILT_INS, Types};
use cxxray_testkit::Compiler;

use crate::Project;

const FAMILY: &str = "namespace zoo {
/// Breathes. [Generate(other, T_est)]
struct Animal { int legs; };
struct Pet { char initial; };
struct Dog : Pet, Animal {};
struct Puppy : Dog { Pet toy; };
/// [Generate(test)]
enum class Diet { meat, plants };
enum Size { small };
}";

const NAMES: &str = "{{ classes | join(' ') }}; {{ enums | join(' ') }}";

#[test]
fn subclasses_inherit_a_tag_or_a_pick() {
    let project = Project::of(FAMILY);
    assert_eq!(project.render(NAMES), "zoo::Animal zoo::Dog zoo::Puppy; zoo::Diet");
    assert_eq!(project.render("{{ classes[0].description }}"), "Breathes.");
    assert_eq!(
        project.render("{{ classes[1:2] | with_parts | join(' ') }}"),
        "zoo::Pet zoo::Animal zoo::Dog"
    );

    project.clang.write("untagged.txt.jinja", NAMES);
    project.export("untagged.txt.jinja").unwrap();
    assert_eq!(
        project.read("out/untagged.txt"),
        "zoo::Animal zoo::Pet zoo::Dog zoo::Puppy; zoo::Diet zoo::Size"
    );
    project.export("untagged.txt.jinja --apply-to zoo::Dog").unwrap();
    assert!(project.read("out/untagged.txt").starts_with("zoo::Dog zoo::Puppy;"));
    assert!(project.export("test.jinja --apply-to dog").unwrap_err().contains("Did you mean zoo::Dog?"));
}

#[test]
fn every_attribute_has_a_value_and_the_numbers_are_the_compilers() {
    let project = Project::of(
        "struct Left { virtual ~Left() = default; char c; };
        struct Right { double d; static const int limit = 3; };
        enum class Big : unsigned long long { top = ~0ULL };
        struct Both : Left, virtual Right {
            short rows[3];
            union { int word; struct { char low, high; }; };
            void (*callback)();
            Both* next;
            Big big;
        };",
    );
    let attributes = Types::attribute_names().map(|(kind, names)| format!("'{kind}': {names:?}")).join(", ");
    let checks = project.render(&format!(
        "{{% set attributes = {{ {attributes} }} %}}{}",
        r#"{% macro touch(kind, item) %}
        {% for name in attributes[kind] %}{{ "undefined" if item[name] is undefined }}{% endfor %}
        {% endmacro %}
        {% for class in classes %}{{ touch("class", class) }}
            CHECK(sizeof({{ class }}) == {{ class.size }} && alignof({{ class }}) == {{ class.align }});
            {% for base in class.bases %}{{ touch("base", base) }}
                CHECK((char*)({{ base }}*)&both - (char*)&both == {{ base.offset }});
            {% endfor %}
            {% for field in class.fields %}{{ touch("field", field) }}{{ touch("type", field.type) }}
                CHECK(offsetof({{ class }}, {{ field }}) == {{ field.offset }});
                CHECK(sizeof({{ class }}::{{ field }}) == {{ field.type.size }});
            {% endfor %}
            {% for method in class.methods %}{{ touch("method", method) }}{% endfor %}
        {% endfor %}
        {% for enum in enums %}{{ touch("enum", enum) }}{{ touch("enumerator", enum.enumerators[0]) }}
            CHECK(({{ enum.underlying_type }})Big::top == {{ enum.enumerators[0].value }}U);
        {% endfor %}"#
    ));
    let main = format!(
        "#include <cstddef>\n#include <cstdio>\n#include \"model.hpp\"\n#define CHECK(it) std::putchar(it ? '.' : 'F')
        int main() {{ Both both; {checks} }}"
    );
    assert_eq!(project.run(&Compiler::clang(), &main, &[], "-w"), ".".repeat(3 + 2 + 2 * 9 + 1));
    let kinds =
        "{% for field in classes[-1].fields %}{{ field.type.kind }} {% endfor %}{{ classes[-1].is_final }}";
    assert_eq!(project.render(kinds), "array integer integer integer other pointer enum false");
}

#[test]
fn a_method_has_its_return_and_parameter_types() {
    let project = Project::of("#include <vector>
        namespace sim { struct Wheel { int size; }; enum Gear { low };
        struct Car { Car(Gear); static void stop(); std::vector<Wheel> wheels(const Wheel& like, double) const; }; }");
    let template = "{% for it in classes[-1].methods %}{{ it.return_type.kind if it.return_type else '-' }} \
        {{ it.parameter_types | map(attribute='canonical_name') | join(', ') }} {{ it.is_const }};{% endfor %}\
        {{ classes[-1].methods[-1].return_type.arguments[0].class.fields[0] }}";
    assert_eq!(
        project.render(template),
        "- sim::Gear false;void  false;sequence const sim::Wheel &, double true;size"
    );
}

#[test]
fn diagnostics_name_the_users_line_or_the_templates() {
    let project = Project::of(FAMILY);
    let cases = [
        ("{% do error('too many', classes[0].fields[0]) %}x", "model.hpp:3: error: too many [test.jinja]"),
        ("\n\n{% do error('stop') %}", "test.jinja:3: error: stop"),
        ("a\n{% for class in %}", "test.jinja:2: error: syntax error: unexpected end of block"),
        ("\n{{ clases }}", "test.jinja:2: error: `clases` is not defined."),
        ("{{ classes[0].nmae }}", "test.jinja:1: error: a class has no `nmae`. It has name, qualified_name,"),
        ("{{ classes[0].fields[0].units }}", "test.jinja:1: error: this is none"),
        ("{{ 'x' | add_members(enums[0]) }}", "test.jinja:1: error: this takes a class,"),
        ("{% include 'model.hpp' %}", "A generator can include only \"headers\"."),
    ];
    for (template, expected) in cases {
        let printed = project.generate(template).unwrap_err();
        assert!(printed.contains(expected), "{template}: {printed}");
        assert!(!project.path("out").exists(), "{template}");
    }
    let printed = project.generate("{% do warning('odd', enums[0]) %}").unwrap();
    assert!(printed.starts_with("model.hpp:8: warning: odd [test.jinja]\n"), "{printed}");
}

#[test]
fn a_template_that_runs_away_is_stopped_at_its_line() {
    let project = Project::of(FAMILY);
    let in_loop = |start: &str, body: &str| {
        format!(
            "{{% set it = namespace(value={start}) %}}\n\
             {{% for i in range(99999) %}}{{% for j in range(99999) %}}{body}{{% endfor %}}{{% endfor %}}"
        )
    };
    let cases = [
        (in_loop("0", ""), "too many steps"),
        (in_loop("'x'", "{% set it.value = it.value ~ it.value %}"), "past 64 MiB"),
        (in_loop("[1]", "{% set it.value = it.value + it.value %}"), "past 64 MiB"),
        (in_loop("'xx'", "{% set it.value = it.value | replace('x', it.value) %}"), "past 64 MiB"),
        (in_loop("0", &"text ".repeat(10_000)), "over 512 MiB"),
        ("{% macro again() %}\n{{ again() }}{% endmacro %}{{ again() }}".to_owned(), "nest too deeply"),
        (in_loop("[]", "{% set it.value = [it.value] %}"), "nested more than 32 deep"),
        (in_loop("{}", "{% set it.value = dict(a=it.value) if true else 0 %}"), "nested more than 32 deep"),
        (in_loop("'x' * 1000", "{% set it.value = [it.value, it.value] %}"), "past 64 MiB"),
        (in_loop("0", "{% set it.value = it %}"), "cannot be stored in a namespace"),
        (in_loop("[1]", "{% set it.value = it.value[:] %}"), "too many steps"),
        (in_loop("0", "{{ '%99999999999d' | format(1) }}"), "past 64 MiB"),
        (in_loop("0", "{{ '%.70000f' | format(1.5) }}"), "past 64 MiB"),
        (in_loop("0", "{{ 'a\\nb' | indent(width=99999999999) }}"), "past 64 MiB"),
        (format!("\n{{{{ 1{} }}}}", " - 1".repeat(100_000)), "more than 500 steps"),
        (format!("\n{{% if 0 %}}{}{{% endif %}}", "{% elif 0 %}".repeat(50_000)), "more than 500 steps"),
    ];
    for (template, cause) in cases {
        let printed = project.generate(&template).unwrap_err();
        assert!(
            printed.starts_with("test.jinja:2: error: ") && printed.contains(cause),
            "{cause}: {printed}"
        );
    }
}

#[test]
fn files_stay_inside_the_bundle() {
    let project = Project::of(FAMILY);
    let write = |path: &str| project.generate(&format!("{{% filter file({path:?}) %}}text{{% endfilter %}}"));
    let absolute = project.path("absolute.txt");
    for path in
        ["../up.txt", "a/../../up.txt", &absolute.to_string_lossy(), "C:/x", "a\\b", "", "a/", "nul.h"]
    {
        assert!(write(path).unwrap_err().contains("is not a path inside the bundle"), "{path}");
    }
    for path in ["cxxray.cpp", "IO_MODEL.hpp", "cxxray", "example.cpp/x"] {
        assert!(write(path).unwrap_err().contains("collides with another file"), "{path}");
    }
    project.generate("{{ 'a' | file('deep/er.txt') }}{{ 'b' | file('deep/er.txt') }}").unwrap();
    assert_eq!(project.read("out/deep/er.txt"), "ab");

    #[cfg(unix)]
    {
        fs::create_dir(project.path("elsewhere")).unwrap();
        std::os::unix::fs::symlink(project.path("elsewhere"), project.path("out/link")).unwrap();
        assert!(write("link/x.txt").unwrap_err().contains("a link that leaves the output folder"));
    }
}

#[test]
fn a_template_reads_alike_however_it_was_saved() {
    let project = Project::of(FAMILY);
    let template = "{% for class in classes %}\n{{ class.name }} µ\n{% endfor %}\n";
    let expected = project.render(template);
    let windows = format!("\u{feff}{}", template.replace('\n', "\r\n"));
    let utf16 = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [windows.into_bytes(), utf16] {
        fs::remove_file(project.path("out/test.hpp")).unwrap();
        project.clang.write("test.jinja", bytes);
        project.export("test.jinja").unwrap();
        assert_eq!(project.read("out/test.hpp"), expected);
    }
}

#[test]
fn the_built_ins_are_listed_and_can_be_copied() {
    let project = Project::of(FAMILY);
    let listing = project.cxxray("generators").unwrap();
    let listed: Vec<&str> = listing.lines().filter_map(|line| line.split_whitespace().next()).collect();
    assert_eq!(listed, BUILT_INS.map(|built_in| built_in.name));

    project.export("Enum_Names --generator registration").unwrap();
    let expected = project.read("out/model_enum_names.hpp");
    project.clang.write("copy.jinja", project.cxxray("generators enum-names").unwrap());
    project.cxxray("export model.json -o again --generator copy.jinja").unwrap();
    assert_eq!(project.read("again/model_enum_names.hpp"), expected);
    assert!(
        project.export("json").unwrap_err().contains("The built-in ones are registration, serializable,")
    );
}
