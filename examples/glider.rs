//! Draws a glider, flies it, and takes it back: `cargo run --release --example glider`.

use pulsefield::{Cell, Place, Rect, Simulation, Size, Start};

fn main() -> pulsefield::Result<()> {
    let size = Size::new(16, 8);
    let mut life = Simulation::builder().rule("B3/S23").size(size).start(Start::Empty).build()?;
    let glider = [(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)];
    life.set_cells(glider.map(|(x, y)| (Place::new(0, x, y), Cell::new(1))))?;

    life.advance(20)?;
    show(&life, size)?;
    life.back(12)?;
    show(&life, size)
}

fn show(life: &Simulation, size: Size) -> pulsefield::Result<()> {
    println!("step {}, {} cells alive", life.step(), life.counts()?.population);
    for row in life.read(0, Rect::whole(size))?.states().chunks(size.width as usize) {
        println!("{}", row.iter().map(|&state| if state == 1 { '#' } else { '.' }).collect::<String>());
    }
    Ok(())
}
