//! `.cxxray` files of earlier releases, and the work in damaged ones.

use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::Path;

use flate2::read::GzDecoder;
use serde_json::Value;

use crate::{Folder, assert_has};

fn sample(name: &str) -> Vec<u8> {
    std::fs::read(Path::new(env!("CARGO_MANIFEST_DIR")).join("../tests/stored/samples").join(name)).unwrap()
}

#[test]
fn files_of_version_1_give_the_layouts_that_they_gave_then() {
    let folder = Folder::with(&[]);
    for name in ["every-1", "flags-1", "confirmed-1"] {
        folder.0.write("old.cxxray", sample(&format!("{name}.cxxray")));
        let then: Value =
            serde_json::from_reader(GzDecoder::new(&sample(&format!("{name}.layouts.json.gz"))[..])).unwrap();
        let now = folder.json("layout old.cxxray --all --json");
        let facts = |report: &Value| -> Vec<_> {
            let keys = ["name", "certainty", "size", "align", "fields", "bases"];
            report["records"].as_array().unwrap().iter().map(|it| keys.map(|key| it[key].clone())).collect()
        };
        assert_eq!((&now["target"], facts(&now)), (&then["target"], facts(&then)), "{name}");
    }
}

#[test]
fn the_work_in_a_cut_file_goes_to_a_new_one() {
    let folder =
        Folder::with(&[("cart.hpp", "namespace kept { struct Cart { double mass; long count; }; }")]);
    let whole = sample("every-2.cxxray");
    folder.0.write("cut.cxxray", &whole[..whole.len() - 100]);
    assert_has(&folder.run("layout cut.cxxray", 1).1, "--work-from cut.cxxray");

    folder.run("dump cart.hpp --work-from cut.cxxray -o new.cxxray", 0);
    assert_eq!(folder.json("layout new.cxxray --json")["target"], "x86_64-pc-windows-msvc");
    let [old, new] = [whole, std::fs::read(folder.path().join("new.cxxray")).unwrap()]
        .map(|file| cxxray_engine::Archive::read_work(&file).unwrap());
    assert_eq!((old.sections, old.settings), (new.sections, new.settings));
    assert_has(
        &folder.run("layout cart.hpp --work-from cart.hpp", 1).1,
        "cart.hpp: This .cxxray file cannot",
    );
}

#[test]
fn a_saved_file_keeps_its_mode_and_the_link_to_it() {
    let folder = Folder::with(&[("a.hpp", "struct A { int i; };"), ("real.cxxray", "old")]);
    let (real, link) = (folder.path().join("real.cxxray"), folder.path().join("link.cxxray"));
    std::fs::set_permissions(&real, PermissionsExt::from_mode(0o640)).unwrap();
    symlink("real.cxxray", &link).unwrap();
    folder.run("dump a.hpp -o link.cxxray", 0);
    assert!(link.is_symlink() && real.metadata().unwrap().permissions().mode() & 0o777 == 0o640);
    assert_eq!(folder.records("real.cxxray --all"), ["A 4 computed"]);
}
