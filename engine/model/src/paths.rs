//! The paths in a dump: their normal form, and which of them belong to the system.

use crate::{Arena, FileId, SourceFile};

/// Folders of the compiler, the C++ standard libraries and the platforms' SDKs, in lower case.
const SYSTEM_FOLDERS: &[&str] = &[
    "/include/c++/",
    "/c++/v1/",
    "/lib/clang/",
    "/lib64/clang/",
    "/lib/gcc/",
    "/lib/gcc-cross/",
    "/lib64/gcc/",
    "/windows kits/",
    "/vc/tools/msvc/",
    "/vc/include/",
    "/crt/include/",
    "/sdk/include/10.",
    "/sdk/include/ucrt/",
    "/sdk/include/um/",
    "/sdk/include/shared/",
    "/sdk/include/winrt/",
    "/include/newlib/",
    "/arm-none-eabi/include/",
    "/avr/include/",
    "-mingw32/include/",
    "/mingw-w64/include/",
    ".sdk/usr/include/",
    ".sdk/system/library/",
];

/// Files that only a C library has, so that the folder they are found from is its root.
const C_LIBRARY_MARKS: &[&str] =
    &["bits/types.h", "bits/alltypes.h", "sys/cdefs.h", "machine/_default_types.h", "_mingw.h", "corecrt.h"];

/// The files and folders that C and POSIX libraries put in their root.
const C_LIBRARY_ENTRIES: &str = "\
    aio.h alloca.h argp.h arpa asm asm-generic assert.h bits byteswap.h complex.h cpio.h crypt.h ctype.h dirent.h \
    dlfcn.h elf.h \
    endian.h err.h errno.h error.h execinfo.h fcntl.h features.h fenv.h fmtmsg.h fnmatch.h fts.h ftw.h getopt.h \
    glob.h gnu grp.h iconv.h ifaddrs.h inttypes.h langinfo.h libgen.h libintl.h limits.h link.h locale.h machine \
    malloc.h math.h memory.h mntent.h monetary.h mqueue.h net netdb.h netinet nl_types.h poll.h pthread.h pty.h \
    pwd.h regex.h rpc sched.h search.h semaphore.h setjmp.h signal.h spawn.h stdint.h stdio.h stdlib.h string.h \
    strings.h sys syslog.h tar.h termios.h tgmath.h threads.h time.h uchar.h ucontext.h ulimit.h unistd.h utime.h \
    utmp.h utmpx.h wchar.h wctype.h wordexp.h xlocale.h _mingw.h corecrt.h windows.h";

/// The path with forward slashes and without `.` or `..`, where that can be told from its text.
pub fn normalize(path: &str) -> String {
    let root = match path.as_bytes() {
        [b'/' | b'\\', b'/' | b'\\', ..] => "//",
        [b'/' | b'\\', ..] => "/",
        _ => "",
    };
    let mut parts = Vec::new();
    for part in path.split(['/', '\\']).filter(|part| !matches!(*part, "" | ".")) {
        match parts.last() {
            Some(&last) if part == ".." && last != ".." => _ = parts.pop(),
            None if part == ".." && !root.is_empty() => {}
            _ => parts.push(part),
        }
    }
    root.to_owned() + &parts.join("/")
}

/// A folder as the paths in a dump start with it. That is nothing for the one in which clang ran.
#[doc(hidden)]
pub fn folder_text(folder: &str) -> String {
    let mut text = normalize(folder);
    text.extend((!text.is_empty() && !text.ends_with('/')).then_some('/'));
    text
}

/// Whether the last components of `path` are `end`.
pub fn ends_with(path: &str, end: &str) -> bool {
    path.strip_suffix(end).is_some_and(|folders| folders.is_empty() || folders.ends_with('/'))
}

/// Whether `#include <name>` looks like a header of the C or C++ standard or of POSIX.
pub fn is_standard_header(name: &str) -> bool {
    const FROM_COMPILER: [&str; 6] =
        ["float.h", "iso646.h", "stdalign.h", "stdarg.h", "stdbool.h", "stddef.h"];
    !name.contains(['.', '/'])
        || FROM_COMPILER.contains(&name)
        || name.split('/').next().is_some_and(is_c_library_entry)
}

/// Whether a file lies where the system's package manager puts libraries.
pub fn is_installed(path: &str) -> bool {
    ["/usr/include", "/usr/local/include", "/usr/lib"].iter().any(|folder| path.starts_with(folder))
}

/// Whether a path alone shows that its file belongs to the system.
pub fn is_surely_system(path: &str) -> bool {
    is_system_path(path, &["/usr/include/".to_owned()])
}

fn is_c_library_entry(entry: &str) -> bool {
    C_LIBRARY_ENTRIES.split_whitespace().any(|known| known == entry)
}

/// Sets `is_system` on the files of the system, and on those that only the system asked for. `searched` has the
/// folders that the compiler searches by itself, if they are known, each with a final slash.
pub fn mark_system_files(files: &mut Arena<FileId, SourceFile>, searched: &[String]) {
    let mut roots: Vec<String> = files.iter().filter_map(|(_, file)| c_library_root(&file.path)).collect();
    roots.push("/usr/include/".to_owned());
    roots.extend_from_slice(searched);
    roots.sort();
    roots.dedup();
    let own: Vec<&String> = searched.iter().filter(|folder| !is_shared_with_libraries(folder)).collect();
    let is_system = files.map(|file| {
        is_system_path(&file.path, &roots) || own.iter().any(|folder| file.path.starts_with(*folder))
    });
    for id in files.ids() {
        // `<stdin>` and `<built-in>` include the user's files, as with `-include`.
        let includer = |&id: &FileId| files[id].included_from.filter(|&it| !files[it].path.starts_with('<'));
        files[id].is_system =
            std::iter::successors(Some(id), includer).take(files.len()).any(|id| is_system[id]);
    }
}

/// Whether package managers put libraries in a folder that a compiler searches, beside its own headers.
fn is_shared_with_libraries(folder: &str) -> bool {
    let ends = ["/usr/include/", "/local/include/", "/homebrew/include/", "32/include/", "64/include/"];
    let is_in_usr_include = |(above, name): (&str, &str)| above.ends_with("/usr/include") && is_triple(name);
    ends.iter().any(|end| folder.ends_with(end))
        || folder.trim_end_matches('/').rsplit_once('/').is_some_and(is_in_usr_include)
}

fn c_library_root(path: &str) -> Option<String> {
    let root = C_LIBRARY_MARKS.iter().find_map(|mark| path.strip_suffix(mark))?;
    // Debian keeps the parts that depend on the target one folder further down.
    let include = root.rfind("/include/")?;
    Some(root[..include + "/include/".len()].to_owned())
}

fn is_system_path(path: &str, c_library_roots: &[String]) -> bool {
    let lower = path.to_lowercase();
    let is_in_c_library = |root: &String| {
        let mut parts = path.strip_prefix(root.as_str())?.split('/');
        let entry = parts.find(|part| !is_triple(part))?;
        Some(entry == "c++" || is_c_library_entry(entry))
    };
    path.starts_with('<')
        || SYSTEM_FOLDERS.iter().any(|folder| lower.contains(folder))
        || c_library_roots.iter().any(|root| is_in_c_library(root) == Some(true))
}

fn is_triple(folder: &str) -> bool {
    folder.contains("-linux-") || folder.contains("-wasi")
}

/// The last step of a path.
pub fn file_name(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}

/// A type as clang spells it, less the folders in such parts as `(unnamed struct at /src/a.h:3:1)`.
pub fn without_folders(spelling: &str) -> String {
    let (mut text, mut rest) = (String::new(), spelling);
    while let Some((before, after)) = rest.split_once(" at ") {
        // A folder's name may have brackets, so the place ends at the first one after a line and a column.
        let is_end = |&(at, _): &(usize, &str)| {
            let mut numbers = after[..at].rsplitn(3, ':');
            numbers.by_ref().take(2).all(|it| it.parse::<u32>().is_ok()) && numbers.next().is_some()
        };
        let end = after.match_indices(')').find(is_end).map_or(after.len(), |(at, _)| at);
        text.extend([before, " at ", file_name(&after[..end])]);
        rest = &after[end..];
    }
    text + rest
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn normalizes() {
        assert_eq!(normalize("/usr/bin/../lib/gcc/x/12/../../../../include/./c++"), "/usr/include/c++");
        assert_eq!(normalize(r"C:\src\.\a\..\b.hpp"), "C:/src/b.hpp");
        assert_eq!(normalize("./../a//b.h"), "../a/b.h");
        assert_eq!(normalize("/../a.h"), "/a.h");
    }

    #[test]
    fn tells_the_system_from_libraries() {
        let cases = [
            ("model.hpp", None, false),
            ("/usr/include/stdio.h", Some(0), true),
            ("/usr/include/linux/limits.h", Some(1), true),
            ("/usr/include/linux/bpf.h", Some(0), false),
            ("/usr/include/x86_64-linux-gnu/c++/12/bits/c++config.h", None, true),
            ("/usr/include/box2d/b2_body.h", Some(0), false),
            ("/usr/include/x86_64-linux-gnu/SDL2/SDL_config.h", None, false),
            ("/opt/cross/include/sys/cdefs.h", None, true),
            ("/opt/cross/include/time.h", Some(0), true),
            ("/home/me/include/time.h", Some(0), false),
            ("/home/me/sdk/include/api.h", Some(0), false),
            ("/usr/include/asm-generic/posix_types.h", None, true),
            ("/opt/vendor/lib/headers/device.h", Some(0), true),
            ("C:/Program Files (x86)/Windows Kits/10/Include/um/winnt.h", None, true),
        ];
        let mut files: Arena<FileId, SourceFile> = Arena::default();
        for (path, includer, _) in cases {
            let included_from = includer.map(crate::Id::new);
            files.push(SourceFile { path: path.to_owned(), included_from, is_system: false });
        }
        mark_system_files(&mut files, &["/opt/vendor/lib/headers/", "/usr/include/"].map(str::to_owned));
        for ((_, file), (path, _, expected)) in files.iter().zip(cases) {
            assert_eq!(file.is_system, expected, "{path}");
        }
    }
}
