//! Where outputs go: streams, links, two names for one file, and the files that are read.

use std::fs;
use std::io::{BufRead, BufReader, Cursor};
use std::os::unix::fs::symlink;
use std::path::Path;
use std::process::{Command, Output, Stdio};

use tempfile::tempdir;

use crate::support::{PROGRAM, assert_fails, folder_of, names_in, run_json, words};

const BLINKER: (&str, &[u8]) = ("in.rle", b"x = 3, y = 1, rule = B3/S23:T5,5\n3o!");
const ROWS: &str = "step,population\n1,3\n2,3\n";
const RESULT: &str = "#CXRLE Gen=2\nx = 5, y = 5, rule = B3/S23:T5,5\n2$b3o!\n";

/// Runs a line of shell, in which `run` takes the blinker two steps on, and `$0` is the program.
fn shell(folder: &Path, line: &str) -> Output {
    let script = format!("run() {{ \"$0\" run in.rle --backend cpu --steps 2 \"$@\"; }}; {line}");
    Command::new("sh").args(["-c", &script, PROGRAM]).current_dir(folder).output().unwrap()
}

#[test]
fn streams_are_appended_to_and_never_replaced() {
    for (line, added) in [
        ("run --stats /dev/stdout >> log", ROWS),
        ("run --stats - >> log", ROWS),
        ("run --stats log >> log", ROWS),
        ("run --stats /dev/fd/3 3>> log", ROWS),
        ("run --stats /dev/stdout | cat >> log", ROWS),
        ("mkfifo pipe; cat pipe >> log & run --stats pipe; wait", ROWS),
        ("run --out - --stats /dev/null >> log", RESULT),
        ("mkfifo pipe.rle; cat pipe.rle >> log & run --out pipe.rle; wait", RESULT),
        ("ln -s /dev/stdout link.rle; run --out link.rle >> log", RESULT),
    ] {
        let scratch = folder_of(&[BLINKER, ("log", b"earlier\n")]);
        let output = shell(scratch.path(), line);
        assert!(output.status.success(), "{line}: {}", String::from_utf8_lossy(&output.stderr));
        assert_eq!(
            fs::read_to_string(scratch.path().join("log")).unwrap(),
            format!("earlier\n{added}"),
            "{line}"
        );
    }
}

#[test]
fn rows_come_before_the_json_on_standard_output() {
    let scratch = folder_of(&[BLINKER]);
    assert!(shell(scratch.path(), "run --stats /dev/stdout --json > log").status.success());
    let log = fs::read_to_string(scratch.path().join("log")).unwrap();
    let report: serde_json::Value = serde_json::from_str(log.strip_prefix(ROWS).unwrap()).unwrap();
    assert_eq!(report["step"], 2);
}

#[test]
fn a_run_whose_only_output_is_a_closed_pipe_ends() {
    let scratch = folder_of(&[BLINKER]);
    let mut program = Command::new(PROGRAM);
    program.args(words("run in.rle --backend cpu --steps 1000000000000 --stats -")).current_dir(&scratch);
    let mut child = program.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    let rows = BufReader::new(child.stdout.take().unwrap()).lines().take(3).map(|row| row.unwrap() + "\n");
    assert_eq!(rows.collect::<String>(), ROWS);
    assert!(child.wait().unwrap().success());
}

#[test]
fn two_outputs_that_are_one_file_are_refused() {
    for (line, cause) in [
        ("mkdir t; run --out n.pfs --stats t/../n.pfs", "same file"),
        ("run --out n.pfs --out ./n.pfs", "same file"),
        ("ln -s n.pfs n.rle; run --out n.pfs --out n.rle", "same file"),
        ("ln -s . here; run --out n.pfs --stats here/n.pfs", "same file"),
        ("ln old.pfs hard.rle; run --out old.pfs --out hard.rle", "same file"),
        ("run --out - --stats /dev/stdout", "same file"),
        ("run --out old.pfs --json >> old.pfs", "would both go to standard output"),
        ("ln -s in.rle a.csv; run --stats a.csv", "which this command reads"),
        ("mkfifo pipe.pfs; run --out pipe.pfs --checkpoint-every 1", "is a stream"),
        ("ln -s loop.rle loop.rle; run --out loop.rle", "cannot write loop.rle"),
    ] {
        let scratch = folder_of(&[BLINKER, ("old.pfs", b"earlier")]);
        assert_fails(&shell(scratch.path(), line), 2, cause);
        assert!(!scratch.path().join("n.pfs").exists(), "{line}");
        assert_eq!(fs::read(scratch.path().join("old.pfs")).unwrap(), b"earlier", "{line}");
    }
}

#[test]
fn no_output_replaces_a_file_that_its_command_reads() {
    const TABLE: &[u8] = b"n_states:2\nneighborhood:vonNeumann\nsymmetries:none\n0,1,0,0,0,1\n";
    let scratch = folder_of(&[
        BLINKER,
        ("colours.gif", b"#000000\n#ffffff\n"),
        ("script.y4m", b"input = 'in.png'\nrule = 'Life'\n[[keyframe]]\npalette = 'colours.gif'"),
        ("own.rules", b"a:b\n"),
        ("list.csv", b"Life\nown.rules\n"),
        ("Old.table", TABLE),
        ("Old.colors", b"color = 1 255 0 0\n"),
    ]);
    let folder = scratch.path();
    let links =
        "ln -s own.rules rule.csv; ln own.rules rule.png; ln -s Old.colors old.rle; ln -s in.rle in.mp4";
    assert!(shell(folder, &format!("run --out in.png && {links}")).status.success());
    let contents = || names_in(folder).into_iter().map(|name| (fs::read(folder.join(&name)).unwrap(), name));
    let before: Vec<_> = contents().collect();
    for (line, read) in [
        ("record in.png --rule Life --steps 1 --out in.png", "in.png"),
        ("record - --rule Life --steps 1 --out in.png < in.png", "standard input"),
        ("record /dev/stdin --rule Life --steps 1 --out in.png < in.png", "/dev/stdin"),
        ("record in.rle --steps 1 --out in.mp4", "in.rle"),
        ("record in.rle --steps 1 --out - >> in.rle", "in.rle"),
        ("record in.rle --steps 1 --palette colours.gif --out colours.gif", "colours.gif"),
        ("record --rule own.rules --size 8 --steps 1 --out rule.png", "own.rules"),
        ("record --script script.y4m --out script.y4m", "script.y4m"),
        ("record --script script.y4m --out in.png", "./in.png"),
        ("record --script script.y4m --out colours.gif", "./colours.gif"),
        ("survey in.png --rule Life --steps 1 --sheet in.png", "in.png"),
        ("survey --rules list.csv --size 8 --steps 1 --out rule.csv", "own.rules"),
        ("survey --rules - --size 8 --steps 1 --out list.csv < list.csv", "standard input"),
        ("survey --rules list.csv --size 8 --steps 1 >> list.csv", "list.csv"),
        ("run - --steps 1 --stats in.rle < in.rle", "standard input"),
        ("run own.rules --size 8 --steps 1 --out rule.png", "own.rules"),
        ("run --rule Old.table --size 8 --steps 1 --out old.rle", "Old.colors"),
    ] {
        let output = shell(folder, &format!("\"$0\" {line}"));
        assert_fails(&output, 2, &format!("would overwrite {read}, which this command reads"));
        assert!(contents().eq(before.iter().cloned()), "{line}");
    }
}

#[test]
fn a_film_whose_reader_has_left_ends_with_no_failure() {
    let scratch = folder_of(&[BLINKER]);
    let line =
        "{ \"$0\" record in.rle --steps 1000000000 --resolution 64 --out -; echo $? > status; } | head -c 9";
    assert_eq!(shell(scratch.path(), line).stdout, b"YUV4MPEG2");
    assert_eq!(fs::read_to_string(scratch.path().join("status")).unwrap(), "0\n");
}

#[test]
fn a_run_that_fails_replaces_no_earlier_file() {
    let names = ["a.csv", "a.pfs", "a.png", "a.unfinished.pfs"];
    let scratch = folder_of(&names.map(|name| (name, &b"earlier"[..])));
    let folder = scratch.path();
    fs::write(folder.join("grow.rules"), "!wormhole W w\n!world 2x1\nx@").unwrap();
    let line = "mkdir real; mv a.png real/b; ln -s real/b a.png; \"$0\" run grow.rules --start empty --size 1 --steps 99 \
        --max-worlds 4 --backend cpu --out a.pfs --out a.png --out new.pfs --stats a.csv --stats-every 2";
    let output = shell(folder, line);
    for own in ["a.unfinished-2.pfs", "a.unfinished.csv", "real/a.unfinished.png"] {
        assert_fails(&output, 1, own);
        assert!(folder.join(own).is_file(), "{own}");
    }
    assert!(names.iter().all(|name| fs::read(folder.join(name)).unwrap() == b"earlier"));
    for snapshot in ["a.unfinished-2.pfs", "new.pfs"] {
        assert_eq!(run_json(folder, &[snapshot, "--steps", "0", "--backend", "cpu"])["step"], 3);
    }
    let rows = fs::read_to_string(folder.join("a.unfinished.csv")).unwrap();
    assert_eq!(rows, "step,population,worlds\n2,4,3\n3,6,4\n");
}

#[test]
fn a_finished_run_replaces_the_earlier_snapshot_and_leaves_no_checkpoint() {
    let scratch = folder_of(&[BLINKER, ("a.pfs", b"earlier")]);
    assert_fails(&shell(scratch.path(), "run --out a.pfs --checkpoint-every 1"), 0, "a.unfinished.pfs");
    assert_eq!(names_in(scratch.path()), ["a.pfs", "in.rle"]);
    assert_eq!(run_json(scratch.path(), &words("a.pfs --steps 0 --backend cpu"))["step"], 2);
}

#[test]
fn dangling_links_are_written_through_by_every_command() {
    let scratch = folder_of(&[BLINKER]);
    let (folder, names) = (scratch.path(), ["a.csv", "a.gif", "a.mc", "a.pfs", "a.png", "a.rle", "a.webm"]);
    ["links", "real"].iter().for_each(|name| fs::create_dir(folder.join(name)).unwrap());
    for name in names {
        symlink(format!("links/{name}"), folder.join(name)).unwrap();
        symlink(format!("../real/{name}"), folder.join("links").join(name)).unwrap();
    }
    let line = "run --stats a.csv --out a.mc --out a.pfs --out a.png --out a.rle &&
        for film in a.gif a.webm; do \"$0\" record in.rle --steps 1 --resolution 16 --out $film; done";
    assert!(shell(folder, line).status.success());
    assert_eq!(names_in(&folder.join("real")), names);
    assert!(names.iter().all(|name| folder.join(name).is_symlink()));
    assert_eq!(fs::read_to_string(folder.join("real/a.rle")).unwrap(), RESULT);
}

#[test]
fn a_film_that_ffmpeg_encodes_goes_into_a_pipe() {
    let scratch = folder_of(&[BLINKER]);
    let line = "ln -s /dev/stdout a.mp4; \"$0\" record in.rle --steps 1 --resolution 16 --out a.mp4 | cat";
    assert_eq!(&shell(scratch.path(), line).stdout[4..8], b"ftyp");
}

/// The bands are compressed apart, and the empty ones are never read.
#[test]
fn a_sparse_field_of_many_bands_is_saved_whole_in_every_format() {
    let scratch = tempdir().unwrap();
    let folder = scratch.path();
    fs::write(folder.join("in.rle"), "x = 8192, y = 2100, rule = life:T8192,2100\no1600$8191bo!").unwrap();
    let saved = run_json(
        folder,
        &words("in.rle --backend cpu --steps 0 --out a.png --out a.pfs --out a.toml --out a.mc"),
    );
    for file in ["a.pfs", "a.toml", "a.mc"] {
        assert_eq!(
            run_json(folder, &[file, "--steps", "0", "--backend", "cpu"])["digest"],
            saved["digest"],
            "{file}"
        );
    }
    let mut decoder = png::Decoder::new(Cursor::new(fs::read(folder.join("a.png")).unwrap()));
    decoder.ignore_checksums(false);
    decoder.set_transformations(png::Transformations::EXPAND);
    let mut reader = decoder.read_info().unwrap();
    let mut bytes = vec![0; reader.output_buffer_size().unwrap()];
    reader.next_frame(&mut bytes).and_then(|_| reader.finish()).unwrap();
    let pixels = bytes.as_chunks::<3>().0;
    let live: Vec<_> = (0..pixels.len()).filter(|&index| pixels[index] != pixels[1]).collect();
    assert_eq!((pixels.len(), live), (8192 * 2100, vec![0, 8192 * 1600 + 8191]));
}
