//! Has the crate built again when a file is added to the console, which the compiler cannot notice.

fn main() {
    println!("cargo::rerun-if-changed=web");
}
