//! The library's public face, as a program that depends on it sees it.

use pulsefield::{
    Area, Backend, Cell, Edges, Error, Link, Place, Point, Rect, Simulation, Size, Start, Vector,
};

fn input_error<T: std::fmt::Debug>(result: pulsefield::Result<T>) -> String {
    match result {
        Err(Error::Input(cause)) => cause.to_string(),
        other => panic!("expected bad input, got {other:?}"),
    }
}

#[test]
fn a_simulation_is_edited_stepped_saved_and_reopened() {
    let folder = tempfile::tempdir().unwrap();
    let rules = folder.path().join("follow.rules");
    std::fs::write(&rules, "!links L\n!wormhole W w\nL%_a:b\n").unwrap();
    let builder = Simulation::builder().input(&rules).size(Size::new(12, 9)).start(Start::Empty);
    let mut field = builder.backend(Backend::Cpu).build().unwrap();
    let state =
        |name: &str| (0..=u8::MAX).find(|&state| field.state_name(state).as_deref() == Some(name)).unwrap();
    let (a, b, linked) = (state("a"), state("b"), state("L"));

    let (reader, ends) = (Place::new(0, 1, 1), [Place::new(0, 0, 5), Place::new(0, 9, 5)]);
    let pointer = Cell::linked(linked, Link::direct(Vector::new(5, 2)));
    field.set_cells([(reader, pointer), (Place::new(0, 6, 3), Cell::new(a))]).unwrap();
    field.add_wormhole(ends).unwrap();
    field.advance(1).unwrap();
    assert_eq!(field.cell(reader), Ok(Cell::new(b)));

    let snapshot = folder.path().join("field.pfs");
    assert_eq!(field.save(&snapshot), Ok(Vec::new()));
    let reopened = Simulation::builder().input(&snapshot).backend(Backend::Reference).build().unwrap();
    assert_eq!((reopened.step(), reopened.digest(), reopened.wormholes()), (1, field.digest(), vec![ends]));

    assert_eq!(field.undo(), Ok(true));
    assert_eq!((field.step(), field.cell(reader), field.wormholes()), (0, Ok(pointer), Vec::new()));
}

#[test]
fn wrong_arguments_are_errors() {
    let life = Simulation::builder().rule("B3/S23").backend(Backend::Cpu).start(Start::One);
    assert!(input_error(life.clone().size(Size::new(0, 4)).build()).contains("each side is 1 to"));
    assert!(input_error(life.clone().start(Start::Soup(f64::NAN)).build()).contains("density"));
    assert!(input_error(Simulation::builder().colours(0).build()).contains("colours"));

    let mut life = life.size(Size::new(8, 8)).build().unwrap();
    assert!(input_error(life.cell(Place::new(1, 0, 0))).contains("no world 1"));
    assert!(input_error(life.read(0, Rect::new(4, 4, Size::new(5, 1)))).contains("within"));
    assert!(input_error(life.set_cells([(Place::new(0, 0, 0), Cell::new(2))])).contains("no state 2"));
    assert!(input_error(life.advance(1 << 63)).contains("limit of step"));
    assert!(input_error(life.back(1)).contains("at most 0 steps"));
    assert_eq!(life.read(0, Rect::new(3, 4, Size::new(3, 1))).unwrap().states(), [0, 1, 0]);
}

#[test]
fn the_open_plane_has_signed_places_and_redo() {
    let life =
        Simulation::builder().rule("B3/S23").edges(Edges::Open).size(Size::new(8, 8)).start(Start::Empty);
    for backend in [Backend::Auto, Backend::Cpu, Backend::Hash] {
        let mut life = life.clone().backend(backend).build().unwrap();
        let glider = [(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)];
        life.set_cells_at(0, glider.map(|(x, y)| (Point::new(x - 500, y - 20), Cell::new(1)))).unwrap();
        assert_eq!((life.undo(), life.bounds(0), life.redo()), (Ok(true), Ok(None), Ok(true)));
        life.advance(400).unwrap();
        assert_eq!(life.bounds(0), Ok(Some(Area::at(Point::new(-400, 80), Size::new(3, 3)))));
        assert_eq!((life.population(), life.cell_at(0, Point::new(-399, 80))), (Ok(5), Ok(Cell::new(1))));
        assert_eq!(
            (life.worlds(), life.cell(Place::new(0, 99, 99))),
            (&[Size::new(0, 0)][..], Ok(Cell::new(0)))
        );
        assert!(input_error(life.cell_at(0, Point::new(i64::MAX, 0))).contains("2^62"));
    }
    let mut torus = life.edges(Edges::Torus).build().unwrap();
    assert!(
        input_error(torus.set_cells_at(0, [(Point::new(-1, 0), Cell::new(1))])).contains("outside world 0")
    );
}

#[test]
fn a_save_replaces_an_input_only_if_that_loses_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let (picture, pattern) = (folder.path().join("photo.png"), folder.path().join("glider.rle"));
    std::fs::write(&pattern, "x = 3, y = 3, rule = B3/S23\nbo$2bo$3o!").unwrap();
    let mut glider = Simulation::builder().input(&pattern).build().unwrap();
    glider.advance(4).and_then(|()| glider.save(&pattern)).unwrap();
    assert_eq!(Simulation::builder().input(&pattern).build().unwrap().step(), 4);

    let mut png = png::Encoder::new(std::fs::File::create(&picture).unwrap(), 2, 2);
    png.set_color(png::ColorType::Grayscale);
    png.write_header().unwrap().write_image_data(&[0, 40, 200, 255]).unwrap();
    let photo = std::fs::read(&picture).unwrap();
    let field = Simulation::builder().input(&picture).rule("B3/S23").build().unwrap();
    let refusal = field.save(&picture).unwrap_err().to_string();
    assert!(refusal.contains("would overwrite the input"), "{refusal}");
    assert_eq!(std::fs::read(&picture).unwrap(), photo);
}
