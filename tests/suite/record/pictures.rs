//! What recordings hold.

use tempfile::tempdir;

use super::*;

/// What `run` draws, with no adapter, at a step.
fn cells_at(folder: &Path, field: &str, step: u32) -> Vec<u8> {
    command(folder, &format!("run {field} --backend reference --steps {step} --out cells.png"))
        .assert()
        .success();
    decode(&folder.join("cells.png"))
}

/// The mean difference of two pictures' bytes, and the mean of its size.
fn bias_and_error(one: &[u8], other: &[u8]) -> (f64, f64) {
    assert_eq!(one.len(), other.len());
    let differences = || one.iter().zip(other).map(|(&one, &other)| f64::from(one) - f64::from(other));
    let count = one.len() as f64;
    (differences().sum::<f64>() / count, differences().map(f64::abs).sum::<f64>() / count)
}

/// The power in the differences between neighbouring pixels, which any blur takes away.
fn contrast(rgb: &[u8]) -> f64 {
    rgb.iter().zip(&rgb[3..]).map(|(&one, &next)| f64::from(one.abs_diff(next)).powi(2)).sum::<f64>().sqrt()
}

#[test]
fn every_kind_of_film_shows_the_pngs_stripes_and_colours() {
    let folder = tempdir().unwrap();
    let folder = folder.path();
    let wanted = [0, 15, 30, 45, 51].map(|step| cells_at(folder, FIELD, step));
    let record = |out: &str| {
        let args = format!(
            "record {FIELD} --steps 51 --every 15 --fps 25 --resolution 160x90 --chroma 444 --out {out}"
        );
        command(folder, &args).assert().success().get_output().stdout.clone()
    };
    std::fs::write(folder.join("piped.y4m"), record("-")).unwrap();
    for (name, allowed) in [
        ("a.mp4", 4.5),
        ("a.webm", 3.0),
        ("a.y4m", 1.0),
        ("piped.y4m", 1.0),
        ("a.gif", 0.0),
        ("f/%05d.png", 0.0),
    ] {
        assert!(name == "piped.y4m" || record(name).is_empty());
        let path = folder.join(name);
        assert_eq!(probe(&path, "width,height,r_frame_rate,nb_read_frames"), "160,90,25/1,5", "{name}");
        for (frame, wanted) in decode(&path).chunks(160 * 90 * 3).zip(&wanted) {
            let (bias, error) = bias_and_error(frame, wanted);
            assert!(error <= allowed && bias.abs() < 1.0, "{name}: off by {error}, biased by {bias}");
            // In 4:2:0 these stripes would keep about 0.9.
            let kept = contrast(frame) / contrast(wanted);
            assert!((0.95..1.05).contains(&kept), "{name}: stripes have {kept} of their contrast");
        }
    }
    assert_eq!(names_in(&folder.join("f"))[0], "00000.png");
    for name in ["a.mp4", "a.webm"] {
        let tags =
            probe(&folder.join(name), "pix_fmt,color_range,color_space,color_transfer,color_primaries");
        assert_eq!(tags, "yuv444p,tv,bt709,iec61966-2-1,bt709");
    }
}

#[test]
fn a_default_film_plays_everywhere_and_its_cells_fill_whole_blocks() {
    let folder = tempdir().unwrap();
    let folder = folder.path();
    // The world would fit at 3.02 pixels per cell. At 2, it lies 90 pixels from the left and 46 from the top.
    for out in ["a.mp4", "a.webm"] {
        command(folder, &format!("record {FIELD} --steps 40 --every 40 --resolution 502x272 --out {out}"))
            .assert()
            .success();
        let (film, cells) = (decode(&folder.join(out)), cells_at(folder, FIELD, 40));
        let world: Vec<u8> = film[502 * 272 * 3..]
            .chunks(502 * 3)
            .skip(46)
            .take(180)
            .flat_map(|row| &row[90 * 3..][..320 * 3])
            .copied()
            .collect();
        let doubled: Vec<u8> = cells
            .chunks(160 * 3)
            .flat_map(|row| [row; 2])
            .flat_map(|row| row.chunks(3).flat_map(|cell| [cell; 2]))
            .flatten()
            .copied()
            .collect();
        let (bias, error) = bias_and_error(&world, &doubled);
        assert!(error < 3.0 && bias.abs() < 1.0, "{out} is off by {error}, and biased by {bias}");
        assert_eq!(probe(&folder.join(out), "pix_fmt"), "yuv420p");
    }
    assert_eq!(probe(&folder.join("a.mp4"), "profile"), "High");
    command(folder, &format!("record {FIELD} --steps 1 --resolution 160x90 --out b.mp4")).assert().success();
    assert_eq!(probe(&folder.join("b.mp4"), "pix_fmt"), "yuv420p");
}

#[test]
fn a_named_encoder_and_the_manuals_recipe_keep_the_colours() {
    let folder = tempdir().unwrap();
    let folder = folder.path();
    let record = |out: &str| {
        command(folder, &format!("record {FIELD} --steps 60 --every 60 --resolution 320x180 --out {out}"))
            .assert()
            .success()
    };
    for out in ["%d.png", "a.y4m", "a.mp4 --encoder libx265"] {
        record(out);
    }
    let manual = std::fs::read_to_string(crate::support::repository("docs/recording.md"))
        .unwrap()
        .replace("\\\n", " ");
    let recipe = manual.lines().find_map(|line| line.split_once("--out - | ffmpeg ")).unwrap().1;
    let mut ffmpeg = Command::new("ffmpeg");
    ffmpeg.args(["-v", "error"]).args(recipe.split_whitespace()).current_dir(folder);
    output_of(ffmpeg.stdin(std::fs::File::open(folder.join("a.y4m")).unwrap()));
    for (name, codec) in [("a.mp4", "hevc"), ("film.mkv", "h264")] {
        let tags = probe(&folder.join(name), "codec_name,color_space,color_transfer,color_primaries");
        assert_eq!(tags, format!("{codec},bt709,iec61966-2-1,bt709"));
        let (bias, error) = bias_and_error(&decode(&folder.join(name)), &decode(&folder.join("%d.png")));
        assert!(error < 5.0 && bias.abs() < 1.5, "{name} is off by {error}, and biased by {bias}");
    }
}

#[test]
fn a_script_shows_the_steps_and_views_that_it_names_and_may_go_backward() {
    let folder = tempdir().unwrap();
    let folder = folder.path();
    let script = "size = '160x90'\nstart = 'sparks:40'\ncolours = 4\nresolution = '80x40'\nfps = 2\n\
        [[keyframe]]\nstep = 30\nview = [0, 0, 80, 40]\n\
        [[keyframe]]\ntime = 1\nstep = 50\nview = [80, 50, 80, 40]\nease = 'linear'\n\
        [[keyframe]]\ntime = 2\nstep = 10\nease = 'linear'\n";
    std::fs::write(folder.join("film.toml"), script).unwrap();
    command(folder, "record --script film.toml --out frames/%d.png").assert().success();
    command(folder, "record --script film.toml --out poster.png").assert().success();
    let frames = [(30, [0, 0]), (40, [40, 25]), (50, [80, 50]), (30, [80, 50]), (10, [80, 50])];
    assert_eq!(names_in(&folder.join("frames")).len(), frames.len());
    for (frame, (step, [left, top])) in frames.into_iter().enumerate() {
        let cells = cells_at(folder, FIELD, step);
        let wanted: Vec<u8> = cells
            .chunks(160 * 3)
            .skip(top)
            .take(40)
            .flat_map(|row| &row[left * 3..][..80 * 3])
            .copied()
            .collect();
        assert!(decode(&folder.join(format!("frames/{frame}.png"))) == wanted, "frame {frame}");
    }
    assert!(decode(&folder.join("poster.png")) == decode(&folder.join("frames/4.png")));
}

#[test]
fn a_look_that_shows_time_follows_the_steps_between_frames() {
    for (look, edges) in [("age", "torus"), ("trails", "open")] {
        let record = |args: &str, last: &str| {
            let folder = tempdir().unwrap();
            let folder = folder.path();
            let field = format!(
                "--rule B3/S23 --size 48 --start soup:0.3 --edges {edges} --view 0,0,48,48 --resolution 96"
            );
            command(folder, &format!("record {field} --steps 24 {args}")).assert().success();
            decode(&folder.join(last))
        };
        let every_step = record(&format!("--look {look} --out %d.png"), "24.png");
        assert!(
            record(&format!("--look {look} --every 12 --backend gpu --out %d.png"), "2.png") == every_step
        );
        assert!(record(&format!("--look {look} --every 1/2 --out %d.png"), "48.png") == every_step);
        assert!(record(&format!("--look {look} --out poster.png"), "poster.png") == every_step);
        assert!(record("--out poster.png", "poster.png") != every_step);
    }
}

#[test]
fn the_example_films_have_something_to_see_all_through() {
    let folder = tempdir().unwrap();
    for name in ["life", "portal"] {
        let script = crate::support::repository(&format!("examples/films/{name}.toml"));
        let mut record = command(folder.path(), "record --fps 1 --resolution 160x90 --out a.y4m --script");
        record.arg(script).assert().success();
        let film = decode(&folder.path().join("a.y4m"));
        let frames: Vec<_> = film.chunks(160 * 90 * 3).collect();
        assert!(
            frames.len() > 20
                && frames.iter().all(|frame| frame.iter().filter(|&&part| part > 150).count() > 30),
            "{name}"
        );
    }
}

#[test]
fn odd_sizes_and_odd_names_work() {
    let folder = tempdir().unwrap();
    let folder = folder.path();
    let mut names = vec!["-version.mp4", "a b; $(c) 'd'.webm", "%03d.mp4", "LOUD.GIF"];
    if cfg!(unix) {
        names.extend(["pipe:1.mp4", "concat:a|b.webm"]);
    }
    for name in &names {
        command(folder, &format!("record {FIELD} --steps 2 --resolution 75x33 --out"))
            .arg(name)
            .assert()
            .success();
        std::fs::rename(folder.join(name), folder.join("plain")).unwrap();
        assert_eq!(probe(&folder.join("plain"), "width,height,nb_read_frames"), "75,33,3", "{name}");
        assert_eq!(names_in(folder), ["plain"]);
    }
}

#[test]
fn tiles_of_posters_and_frames_meet_exactly() {
    let folder = tempdir().unwrap();
    let folder = folder.path();
    let field = "--size 1401x801 --start soup:0.02 --colours 7";
    let cells = cells_at(folder, field, 9);
    for (out, last) in [("poster.png", "poster.png"), ("%d.png", "1.png")] {
        command(folder, &format!("record {field} --steps 9 --every 9 --resolution 4203x2403 --out {out}"))
            .assert()
            .success();
        assert_eq!(probe(&folder.join(last), "width,height"), "4203,2403");
        for (y, row) in decode(&folder.join(last)).chunks(4203 * 3).enumerate() {
            let wanted = cells[y / 3 * 1401 * 3..][..1401 * 3].chunks(3).flat_map(|cell| [cell; 3]);
            assert!(row.chunks(3).eq(wanted), "row {y} of {last}");
        }
    }
}

#[test]
fn a_film_goes_from_its_view_to_its_last_view() {
    let folder = tempdir().unwrap();
    let folder = folder.path();
    let args =
        "--steps 40 --every 10 --resolution 80x40 --view -30,70,80,40 --to-view 100,20,20,10 --out %d.png";
    command(folder, &format!("record {FIELD} {args}")).assert().success();
    for (frame, step, [left, top], scale) in [("0.png", 0, [130, 70], 1), ("4.png", 40, [100, 20], 4)] {
        let cells = cells_at(folder, FIELD, step);
        for (index, pixel) in decode(&folder.join(frame)).chunks(3).enumerate() {
            let (x, y) = ((left + index % 80 / scale) % 160, (top + index / 80 / scale) % 90);
            assert_eq!(pixel, &cells[(y * 160 + x) * 3..][..3], "pixel {index} of {frame}");
        }
    }
}

#[test]
fn a_film_is_steady_unless_asked_to_blink_and_each_look_changes_it() {
    let folder = tempdir().unwrap();
    let folder = folder.path();
    command(folder, "run --size 40x30 --start soup:0.5 --steps 60 --out settled.pfs").assert().success();
    let frames = |look: &str| {
        command(folder, &format!("record settled.pfs --steps 1 --resolution 120x90 {look} --out %d.png"))
            .assert()
            .success();
        let paths = ["0.png", "1.png"].map(|name| folder.join(name));
        let frames = paths.each_ref().map(|path| decode(path));
        paths.iter().for_each(|path| std::fs::remove_file(path).unwrap());
        frames
    };
    let steady = frames("");
    assert!(steady[0] == steady[1]);
    for look in ["--blink", "--counter", "--torus"] {
        let [first, second] = frames(look);
        assert!(first != second && (first == steady[0]) == (look == "--blink"), "{look}");
    }
    std::fs::write(folder.join("mine.hex"), "000000\nff0000\n").unwrap();
    for look in ["--palette colour-blind", "--palette mine.hex", "--glow 0.5", "--look age"] {
        assert!(frames(look)[0] != steady[0], "{look}");
    }
}

#[test]
fn a_world_can_be_picked_or_all_shown() {
    let folder = tempdir().unwrap();
    let folder = folder.path();
    std::fs::copy(
        crate::support::repository("tests/cases/corners/portal.rules"),
        folder.join("portal.rules"),
    )
    .unwrap();
    let project =
        "rule = 'portal.rules'\n[[world]]\nsize = [8, 8]\n[[world]]\nsize = [6, 4]\ncells = 'q r s'\n";
    std::fs::write(folder.join("two.toml"), project).unwrap();
    command(folder, "record two.toml --steps 0 --world 1 --resolution 6x4 --out one.png").assert().success();
    let second = cells_at(folder, "two.toml --world 1", 0);
    assert_eq!(decode(&folder.join("one.png")), second);

    command(folder, "record two.toml --steps 0 --all-worlds --resolution 200x120 --out all.png")
        .assert()
        .success();
    assert!(decode(&folder.join("all.png")).chunks(3).any(|pixel| pixel == &second[..3]));
}

#[test]
fn every_back_end_records_the_same_film() {
    let folder = tempdir().unwrap();
    let film = |backend: &str| {
        let args = format!(
            "record {FIELD} --steps 16 --double-every 1 --resolution 160x90 --backend {backend} --out -"
        );
        command(folder.path(), &args).assert().success().get_output().stdout.clone()
    };
    let reference = film("reference");
    assert_eq!(reference.len() / (160 * 90 * 3), 6);
    assert!(film("cpu") == reference && film("gpu") == reference);
}

#[test]
fn a_film_of_the_plane_keeps_a_glider_in_sight_and_a_view_may_lie_far_out() {
    let folder = tempdir().unwrap();
    let folder = folder.path();
    std::fs::write(folder.join("glider.rle"), "x = 3, y = 3, rule = B3/S23\n3o$o$bo!").unwrap();
    let live_pixels = |args: &str, picture: &str| {
        command(folder, &format!("record glider.rle --resolution 120x90 {args}")).assert().success();
        let pixels = decode(&folder.join(picture));
        pixels.chunks(3).filter(|pixel| *pixel != &pixels[..3]).count()
    };
    let first = live_pixels("--steps 4000000000000 --double-every 1 --out %d.png", "0.png");
    assert!(first >= 5 && live_pixels("--steps 0 --torus --out ring.png", "ring.png") > 1000);
    let last = decode(&folder.join("43.png"));
    assert_eq!(last.chunks(3).filter(|pixel| *pixel != &last[..3]).count(), first);

    let view = "--view -1000000000059,-1000000000039,120,90";
    assert_eq!(live_pixels(&format!("--steps 4000000000000 {view} --out far.png"), "far.png"), 5);
}

#[test]
fn each_encoder_applies_the_rate_factor_and_the_chroma() {
    let folder = tempdir().unwrap();
    for (encoder, name, chroma, crfs) in [
        ("libsvtav1", "a.mp4", "420", [1, 30]),
        ("librav1e", "a.mp4", "444", [40, 255]),
        ("libvpx", "a.webm", "420", [0, 30]),
    ] {
        let path = folder.path().join(name);
        let [fine, rough] = crfs.map(|crf| {
            let settings = format!("--encoder {encoder} --chroma {chroma} --crf {crf}");
            let args = format!(
                "record --size 64 --start soup:0.3 --steps 1 --resolution 64 {settings} --out {name}"
            );
            command(folder.path(), &args).assert().success();
            assert_eq!(probe(&path, "pix_fmt,nb_read_frames"), format!("yuv{chroma}p,2"), "{encoder}");
            path.metadata().unwrap().len()
        });
        assert!(4 * fine > 5 * rough, "{encoder}: {fine} and {rough} bytes");
    }
}

#[test]
fn a_film_of_a_b0_rule_flickers_less_than_its_true_cells_or_no_more() {
    let folder = tempdir().unwrap();
    let flicker = |rule: &str, look: &str| {
        let args = format!("record --rule {rule} --size 64 --steps 30 --resolution 64 {look} --out a.y4m");
        command(folder.path(), &args).assert().success();
        let film = decode(&folder.path().join("a.y4m"));
        let frames: Vec<_> = film.chunks(64 * 64 * 3).skip(15).collect();
        frames.windows(2).map(|pair| bias_and_error(pair[0], pair[1]).0.abs()).sum::<f64>() / 15.0
    };
    // The first strobes. The second is chaos in which nearly half of the cells are live.
    for (rule, share) in [("B0123578/S012345", 0.05), ("B0134678/S2345", 1.1)] {
        let [steady, blinking] = ["", "--blink"].map(|look| flicker(rule, look));
        assert!(steady <= share * blinking, "{rule}: {steady} against {blinking}");
    }
}
