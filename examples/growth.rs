//! Follows a pattern to generation 10^30, and saves the part of it near the origin.
//!
//! `cargo run --release --example growth [FILE]`

use farlife::{BigUint, Format, Rect, Universe};

fn main() -> farlife::Result<()> {
    let mut universe = match std::env::args_os().nth(1) {
        Some(file) => Universe::load(file)?,
        None => Universe::builtin("gosper-gun")?,
    };
    let first = universe.generation().clone();
    for power in (3..=30).step_by(3) {
        let generation = &first + BigUint::from(10u8).pow(power);
        universe.advance(generation - universe.generation())?;
        let width = universe.bounding_box().map(|bounds| bounds.width()).unwrap_or_default();
        println!("after 10^{power}: {} cells, {width} wide", universe.population());
    }
    universe.crop(&Rect::new(-20, -20, 60, 60).expect("both sides are positive"))?;
    universe.write(std::io::stdout(), Format::Rle)?;
    Ok(())
}
