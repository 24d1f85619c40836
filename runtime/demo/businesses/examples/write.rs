//! Writes one business's files into a folder, and prints its true books.
//!
//! `cargo run -p ngari-businesses --example write -- SEED FOLDER`

use std::error::Error;
use std::path::Path;

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [seed, folder] = arguments.as_slice() else {
        return Err("usage: write SEED FOLDER".into());
    };
    let business = ngari_businesses::generate(seed.parse()?);
    std::fs::create_dir_all(folder)?;
    for file in &business.files {
        std::fs::write(Path::new(folder).join(&file.name), &file.bytes)?;
    }
    println!("{}: {} papers, as of {}", business.name, business.papers, business.today);
    for invoice in &business.invoices {
        println!("{invoice:?}");
    }
    for account in &business.accounts {
        println!("{account:?}");
    }
    Ok(())
}
