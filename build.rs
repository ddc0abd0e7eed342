fn main() {
    // The cases are embedded by a macro, which cannot tell Cargo about them itself.
    println!("cargo::rerun-if-changed=cases");
}
