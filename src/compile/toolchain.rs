//! Finds the C compiler and learns which programs it is made of.
//!
//! The driver (`gcc`, `clang`) is asked once what it would run. Running those programs directly
//! saves a tenth of each compile, and shows exactly which of them failed and how.

use std::{
    env, fs,
    path::{Path, PathBuf},
    process::Command,
    sync::Arc,
};

use anyhow::{Context, Result, bail, ensure};

use super::{
    Tells,
    tool_runner::{self, OBJECT, SOURCE},
};
use crate::{
    cache::Cache,
    sandbox::{Launcher, Tool},
};

const ADVICE: &str = "Install gcc 11 or later (on Debian or Ubuntu: sudo apt install gcc), \
                      or set CC to a gcc 11+ or clang 14+ that you have.";

/// The same meaning for the same code on every compiler, and undefined behaviour made repeatable.
const FLAGS: &[&str] = &[
    "-std=gnu17",
    "-O0",
    "-g1",
    "-gno-column-info",
    "-Wall",
    "-fPIC",
    "-fsigned-char",
    "-fwrapv",
    "-fgnu89-inline",
    "-fno-omit-frame-pointer",
    "-fno-asynchronous-unwind-tables",
    "-ffunction-sections",
    "-fdata-sections",
    "-fstack-protector-strong",
    "-fno-stack-clash-protection",
    "-fdiagnostics-color=never",
    "-U_FORTIFY_SOURCE",
    "-Ulinux",
    "-Uunix",
];
/// How a variable that is given no value comes by its junk. Only `runtime/junk.h` can vary it.
const JUNK_FLAGS: &[&str] = if cfg!(target_arch = "x86_64") {
    &["-pg", "-mfentry", "-fcf-protection=none"]
} else {
    &["-ftrivial-auto-var-init=pattern"]
};
/// gcc 11 has no pattern to fill a variable with.
const OLDEST_GCC: u32 = if cfg!(target_arch = "x86_64") { 11 } else { 12 };
const GCC_FLAGS: &[&str] = &[
    "-fsanitize-coverage=trace-pc",
    "-fno-diagnostics-show-caret",
    "-ftrack-macro-expansion=0",
    "-fno-canonical-system-headers",
];
const CLANG_FLAGS: &[&str] = &[
    "-fsanitize-coverage=bb,trace-pc,no-prune",
    "-fno-caret-diagnostics",
    "-ferror-limit=0",
    "-Wno-unknown-warning-option",
    "-Wno-error=return-type",
    "-Wno-error=return-mismatch",
    "-Wno-error=implicit-function-declaration",
    "-Wno-error=implicit-int",
    "-Wno-error=int-conversion",
    "-Wno-error=incompatible-pointer-types",
    "-Wno-error=incompatible-function-pointer-types",
];
/// The compiler proper then calls `runtime/checks.c` for each access, and needs no sanitizer's library.
/// Scopes are not checked: with that, gcc warns of a missing `return` where there is one, which can cost a mark.
const GCC_CHECKS: &[&str] = &[
    "-fsanitize=kernel-address",
    "-fasan-shadow-offset=0x7fff8000",
    "--param=asan-instrumentation-with-call-threshold=0",
    "--param=asan-stack=1",
    "--param=asan-globals=1",
    "--param=asan-instrument-allocas=1",
];
#[rustfmt::skip]
const CLANG_CHECKS: &[&str] = &[
    "-fsanitize=kernel-address",
    "-fsanitize-recover=kernel-address",
    "-mllvm", "-asan-mapping-offset=0x7fff8000",
    "-mllvm", "-asan-instrumentation-with-call-threshold=0",
    "-mllvm", "-asan-stack=1",
    "-mllvm", "-asan-globals=1",
    "-mllvm", "-asan-instrument-dynamic-allocas=1",
];
/// `runtime/search.h` has the functions that these call.
const GCC_OVERFLOWS: &str = "-fsanitize=signed-integer-overflow,shift-exponent,float-cast-overflow,float-divide-by-zero,bounds-strict";
const CLANG_OVERFLOWS: [&str; 2] = [
    "-fsanitize=signed-integer-overflow,shift-exponent,float-cast-overflow,float-divide-by-zero,array-bounds",
    "-fsanitize-recover=signed-integer-overflow,shift-exponent,float-cast-overflow,float-divide-by-zero,array-bounds",
];
const SYSTEM_LIBRARIES: &[&str] = &["/lib", "/lib64", "/usr/lib", "/usr/lib64", "/etc/ld.so.cache"];

#[derive(Clone)]
pub struct Toolchain {
    /// Such as `gcc 12.2.0`.
    pub name: String,
    /// From C to an object file.
    pub(super) stages: Vec<Tool>,
    pub(super) linker: Tool,
    /// Has the first stage describe every type.
    pub(super) type_option: &'static str,
    /// Have it check each use of memory.
    pub(super) check_options: &'static [&'static str],
    /// Where its products are kept, with its fingerprint.
    pub(super) cache: Option<(Arc<Cache>, String)>,
}

impl Toolchain {
    pub fn find(launcher: &Launcher) -> Result<Self> {
        let driver = Driver::find(launcher.scratch())?;
        // This names the compiler, and lists the folders of the system's headers.
        let said = driver.ask(&["-v", "-E", "-xc", "/dev/null"])?;
        let (name, mut flags) = driver.identify(&said)?;
        let headers = said.lines().skip_while(|line| !line.starts_with("#include <")).skip(1);
        let headers = headers.map_while(|line| line.strip_prefix(' ')).map(PathBuf::from);
        flags.extend(FLAGS.iter().chain(JUNK_FLAGS));

        let linker = driver.ask(&["-print-prog-name=ld"])?;
        let mut linker =
            Tool { program: locate(linker.trim())?, arguments: Vec::new(), readable: Vec::new() };
        let mut stages = driver.stages(&flags)?;

        for tool in stages.iter_mut().chain([&mut linker]) {
            tool.readable = SYSTEM_LIBRARIES.iter().map(PathBuf::from).collect();
            tool.readable.extend(own_files(&tool.program));
            tool.arguments.extend(economies(&tool.program).iter().copied().map(String::from));
        }
        stages[0].readable.extend(headers);
        let (type_option, check_options) = if name.starts_with("clang") {
            ("-debug-info-kind=standalone", CLANG_CHECKS)
        } else {
            ("-g2", GCC_CHECKS)
        };
        Ok(Self { name, stages, linker, type_option, check_options, cache: None })
    }

    /// The same, but making nothing twice, even in a later run.
    pub fn with_cache(&self, cache: Arc<Cache>) -> Self {
        Self { cache: Some((cache, self.fingerprint())), ..self.clone() }
    }

    /// For the compiler proper.
    pub(super) fn options_for(&self, tells: Tells) -> &'static [&'static str] {
        match (tells, self.name.starts_with("clang")) {
            (Tells::Nothing, _) => &[],
            (Tells::Values(_), _) => &["-w"],
            (Tells::Overflows, false) => &[GCC_OVERFLOWS],
            (Tells::Overflows, true) => &CLANG_OVERFLOWS,
            (Tells::Comparisons, false) => &["-fsanitize-coverage=trace-cmp", "-Wno-all"],
            (Tells::Comparisons, true) => &["-fsanitize-coverage-trace-cmp", "-Wno-all"],
        }
    }

    /// Changes when its programs, its flags, the system's headers or the system's libraries do.
    pub fn fingerprint(&self) -> String {
        let tools = || self.stages.iter().chain([&self.linker]);
        let changed = |path| fs::metadata(path).and_then(|about| Ok((about.len(), about.modified()?))).ok();
        let times: Vec<_> = tools().flat_map(|tool| &tool.readable).map(changed).collect();
        format!("{} {:?} {times:?}", self.name, tools().collect::<Vec<_>>())
    }
}

struct Driver<'a> {
    path: PathBuf,
    folder: &'a Path,
}

impl<'a> Driver<'a> {
    /// `cc` honours `CC`. Only the program is taken from it, so that `CFLAGS` cannot change marks.
    fn find(folder: &'a Path) -> Result<Self> {
        let target = format!("{}-unknown-linux-gnu", env::consts::ARCH);
        let mut search = cc::Build::new();
        search
            .target(&target)
            .host(&target)
            .opt_level(0)
            .out_dir(folder)
            .cargo_metadata(false)
            .cargo_warnings(false);
        let found =
            search.try_get_compiler().with_context(|| format!("no C compiler was found. {ADVICE}"))?;
        let missing = || format!("the C compiler `{}` was not found. {ADVICE}", found.path().display());
        let path = which::which(found.path()).ok().with_context(missing)?;
        Ok(Self { path: std::path::absolute(path)?, folder })
    }

    fn ask(&self, arguments: &[&str]) -> Result<String> {
        let mut command = Command::new(&self.path);
        for steering in ["CPATH", "C_INCLUDE_PATH", "CCC_OVERRIDE_OPTIONS"] {
            command.env_remove(steering);
        }
        let output = command
            .args(arguments)
            .env("LC_ALL", "C")
            .env("TMPDIR", self.folder)
            .current_dir(self.folder)
            .output();
        let output = output.with_context(|| format!("cannot run {}", self.path.display()))?;
        let said = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
        ensure!(
            output.status.success(),
            "{} is not a compiler that roadtest can use. {ADVICE}\n{said}",
            self.path.display()
        );
        Ok(said)
    }

    /// Its name and version, and the flags of its family.
    fn identify(&self, said: &str) -> Result<(String, Vec<&'static str>)> {
        for (family, oldest, flags) in [("clang", 14, CLANG_FLAGS), ("gcc", OLDEST_GCC, GCC_FLAGS)] {
            let Some((_, rest)) = said.split_once(&format!("{family} version ")) else { continue };
            let version = rest.split_whitespace().next().unwrap_or_default();
            let major: u32 = version.split('.').next().and_then(|major| major.parse().ok()).unwrap_or(0);
            ensure!(major >= oldest, "{family} {version} is too old. {ADVICE}");
            // gcc 14 made errors of several old warnings, and earlier versions object to the cure.
            let lenient = (family == "gcc" && major >= 14).then_some("-fpermissive");
            return Ok((format!("{family} {version}"), flags.iter().copied().chain(lenient).collect()));
        }
        bail!("{} is neither gcc nor clang. {ADVICE}", self.path.display())
    }

    fn stages(&self, flags: &[&str]) -> Result<Vec<Tool>> {
        // clang wants to see the file.
        fs::write(self.folder.join(SOURCE), "")?;
        let said = self.ask(&[&["-###", "-c", SOURCE, "-o", OBJECT], flags].concat())?;
        let commands = said.lines().filter(|line| line.starts_with(' ') && line.trim() != "(in-process)");
        let mut stages = Vec::new();
        for command in commands {
            let words = shlex::split(command).unwrap_or_default();
            let [program, arguments @ ..] = &words[..] else { continue };
            let local = |word: &String| {
                let temporary = Path::new(word).parent() == Some(self.folder) && word.ends_with(".s");
                // clang names the folder that it was asked in, which is another in each run.
                if temporary {
                    tool_runner::ASSEMBLY.into()
                } else {
                    word.replace(&*self.folder.to_string_lossy(), ".")
                }
            };
            stages.push(Tool {
                program: locate(program)?,
                arguments: arguments.iter().map(local).collect(),
                readable: Vec::new(),
            });
        }
        fs::remove_file(self.folder.join(SOURCE))?;
        ensure!(!stages.is_empty(), "{} does not say how it compiles. {ADVICE}", self.path.display());
        Ok(stages)
    }
}

fn locate(program: &str) -> Result<PathBuf> {
    let found = which::which(program).ok();
    let found =
        found.with_context(|| format!("the compiler needs `{program}`, which was not found. {ADVICE}"))?;
    Ok(std::path::absolute(found)?)
}

/// GNU's assembler and linker otherwise set up tables for a large program, which takes a fifth of their time.
fn economies(program: &Path) -> &'static [&'static str] {
    let real = fs::canonicalize(program).unwrap_or_default();
    match real.file_name().and_then(|name| name.to_str()?.rsplit('-').next()) {
        Some("as") => &["--reduce-memory-overheads"],
        Some("ld.bfd") => &["--hash-size=31", "--hash-style=gnu"],
        _ => &[],
    }
}

/// A program and the `lib` folders of its installation.
fn own_files(program: &Path) -> Vec<PathBuf> {
    let real = fs::canonicalize(program).unwrap_or_else(|_| program.into());
    let installed =
        |folder: &&Path| folder.file_name().is_some_and(|name| name == "bin" || name == "libexec");
    let prefixes = real.ancestors().filter(installed).flat_map(|folder| folder.ancestors().skip(1).take(2));
    let libraries = prefixes.flat_map(|prefix| [prefix.join("lib"), prefix.join("lib64")]);
    libraries.chain([real.clone()]).collect()
}
