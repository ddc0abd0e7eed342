//! Compiles the few lines of C that are linked into every submission. Doing that here rather
//! than at each start saves a fifth of `roadtest check`.

use std::{env, error::Error, path::PathBuf, process::Command};

fn main() -> Result<(), Box<dyn Error>> {
    // The cases are embedded by a macro, which cannot tell Cargo about them itself.
    println!("cargo::rerun-if-changed=cases");
    println!("cargo::rerun-if-changed=src/compile/runtime");

    ["runtime", "checks"].into_iter().try_for_each(compile)
}

fn compile(name: &str) -> Result<(), Box<dyn Error>> {
    let source = format!("src/compile/runtime/{name}.c");
    // Only the program is taken from `cc`, so that `CFLAGS` cannot change what students run with.
    let status = Command::new(cc::Build::new().try_get_compiler()?.path())
        .args([
            "-c",
            "-O2",
            "-fPIC",
            "-ffunction-sections",
            "-fno-builtin",
            "-U_FORTIFY_SOURCE",
            "-fno-stack-protector",
            "-fno-stack-clash-protection",
            "-fno-asynchronous-unwind-tables",
        ])
        .args([&source, "-o"])
        .arg(PathBuf::from(env::var("OUT_DIR")?).join(format!("{name}.o")))
        .status()?;
    if status.success() { Ok(()) } else { Err(format!("cannot compile {source}").into()) }
}
