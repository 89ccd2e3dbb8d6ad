//! Has clang read a header itself, and not its precompiled form, whose declarations a dump leaves out.

use tempfile::NamedTempFile;

use super::{Clang, Job, included, list_includes, to_front_end};

impl Clang {
    pub(super) fn with_plain_includes(&self, job: &Job) -> Job {
        let (mut rest, mut flags) = (job.flags.as_slice(), Vec::new());
        while let [first, after @ ..] = rest {
            let (header, length) = match (first.as_str(), after) {
                // Passed by the driver, it would use a precompiled header that lies beside the file.
                ("-include", [header, ..]) => (Some(header.clone()), 2),
                ("-include-pch", [compiled, ..]) => (self.original_of(compiled, job), 2),
                ("-Xclang", [flag, _, compiled, ..]) if flag == "-include-pch" => {
                    (self.original_of(compiled, job), 4)
                }
                ("-Xclang", [_, ..]) => (None, 2),
                _ => (None, 1),
            };
            match header {
                Some(header) => flags.extend(to_front_end(&["-include", &header]).map(str::to_owned)),
                None => flags.extend_from_slice(&rest[..length]),
            }
            rest = &rest[length..];
        }
        Job { flags, ..job.clone() }
    }

    /// The preprocessor goes back to the original by itself, and so lists it.
    fn original_of(&self, compiled: &str, job: &Job) -> Option<String> {
        let includes = NamedTempFile::new().ok()?;
        let mut command = self.command(job, &job.flags_without_preprocessing());
        list_includes(command.args(["-E", "-include-pch", compiled, "-"]), includes.path());
        command.stdin(std::process::Stdio::null()).output().ok()?;
        Some(included(job, includes.path()).ok()?.first()?.to_str()?.to_owned())
    }
}
