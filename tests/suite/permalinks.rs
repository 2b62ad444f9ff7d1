//! Links as inputs: as they arrive through mail and chat, and as a stranger might make them.

use std::io::Write;

use base64::Engine;
use pulsefield::{Backend, Simulation, Size, Start};

use crate::support::{assert_fails, folder_of, pulsefield, repository, run_json};

fn link_of(snapshot: &[u8]) -> String {
    let mut packed = flate2::write::ZlibEncoder::new(Vec::new(), flate2::Compression::best());
    packed.write_all(&[b"\n", snapshot].concat()).unwrap();
    format!("#field={}", base64::prelude::BASE64_URL_SAFE_NO_PAD.encode(packed.finish().unwrap()))
}

#[test]
fn a_stored_link_goes_on_as_its_scene_does_however_it_was_passed_on() {
    let link = std::fs::read_to_string(repository("tests/fixtures/portal-200.link")).unwrap();
    let (start, end) = link.trim().split_at(80);
    let forms = [link.clone(), format!("<{start}\r\n  {end}>"), format!("{start}{end}&utm_source=mail")];
    let folder = folder_of(&[("link.txt", format!("\u{feff}{start}{end}\r\n").as_bytes())]);
    let expected = run_json(folder.path(), &["portal", "--steps", "230"]);
    for input in forms.iter().map(String::as_str).chain(["link.txt"]) {
        let report = run_json(folder.path(), &[input, "--steps", "30"]);
        assert_eq!([&report["step"], &report["digest"]], [&expected["step"], &expected["digest"]]);
    }
}

#[test]
fn a_link_that_is_cut_short_or_would_unpack_past_the_limits_is_refused() {
    let wide = Simulation::builder()
        .size(Size::new(8193, 8192))
        .start(Start::One)
        .backend(Backend::Cpu)
        .build()
        .unwrap();
    assert!(wide.permalink().unwrap_err().to_string().contains("too large for a link"));

    // A snapshot whose quadtree is two million empty leaves, which take a few kilobytes.
    let glider = Simulation::builder().input_bytes("bo$2bo$3o!").backend(Backend::Hash).build().unwrap();
    let mut bomb = glider.to_bytes("pfs").unwrap();
    bomb.truncate(16 + u32::from_le_bytes(bomb[12..16].try_into().unwrap()) as usize);
    bomb.extend(zstd::encode_all(&[&[3][..], &[0; 64]].concat().repeat(1 << 21)[..], 1).unwrap());
    bomb.extend(xxhash_rust::xxh3::xxh3_64(&bomb).to_le_bytes());

    let whole = glider.permalink().unwrap();
    for (link, cause) in [
        (link_of(&wide.to_bytes("pfs").unwrap()), "past the limit of 67108864 cells"),
        (link_of(&bomb), "past the limit of 1048576 nodes"),
        (link_of(&vec![0; 5 << 20]), "more than a link may"),
        (whole[..whole.len() - 8].into(), "cut short"),
    ] {
        let output = pulsefield(&repository("tests")).args(["run", &link, "--steps", "0"]).output().unwrap();
        assert_fails(&output, 2, cause);
    }
}
