//! `cxxray export --depfile` in a plain Makefile.

use std::fs::{self, File};
use std::os::unix::fs::symlink;
use std::process::Command;
use std::time::{Duration, SystemTime};

use cxxray_testkit::run;

use crate::{CXXRAY, Folder};

#[test]
fn make_exports_again_when_an_included_header_changes_or_goes() {
    for name in ["plain", "os=linux", "a;b", "a:b", "50% [x] (y) #$ z"] {
        let part = format!("{name}/part.hpp");
        let folder = Folder::with(&[
            (&part, "struct Part { int a; };"),
            ("m.hpp", &format!("#include \"{part}\"\nstruct M {{ Part p; }};")),
            (
                "Makefile",
                "out/stamp: m.hpp\n\t$(CXXRAY) export m.hpp -o out --depfile $@.d\n\ttouch $@\n-include out/stamp.d\n",
            ),
            ("elsewhere/.keep", ""),
        ]);
        symlink("elsewhere", folder.path().join("out")).unwrap();
        let exports = || {
            let mut make = Command::new("make");
            make.env("CXXRAY", CXXRAY).env("CXXRAY_CLANG", "clang-19").env("CXXRAY_CACHE_LIMIT", "0");
            run(make.env_remove("MAKEFLAGS").current_dir(folder.path())).contains("export")
        };
        assert_eq!([exports(), exports()], [true, false], "{name}");
        let header = File::options().append(true).open(folder.path().join(&part)).unwrap();
        header.set_modified(SystemTime::now() + Duration::from_secs(60)).unwrap();
        assert!(exports(), "{name}");
        folder.0.write("m.hpp", "struct M { int a; };");
        fs::remove_file(folder.path().join(&part)).unwrap();
        assert!(exports(), "{name}");
    }
}
