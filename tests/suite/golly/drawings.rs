//! Cells that are spelled out in rows, in the ways that people and their programs write them.

use pulsefield::{Backend, Result, Simulation};

/// The rectangle of the live cells, as digits.
fn cells_of(text: &str, rule: &str) -> Result<String> {
    let field = Simulation::builder().input_bytes(text).rule(rule).backend(Backend::Reference).build()?;
    let Some(bounds) = field.bounds(0)? else { return Ok(String::new()) };
    let patch = field.read_at(0, bounds.corner(), bounds.size().unwrap())?;
    let rows = patch.states().chunks(bounds.width as usize);
    Ok(rows.map(|row| row.iter().map(u8::to_string).collect()).collect::<Vec<String>>().join(" "))
}

#[test]
fn a_glider_is_a_glider_however_it_is_drawn() {
    for text in [
        ".x.\n..x\nxxx",
        "bob\nbbo\nooo\n",
        "-X-\n--X\nXXX",
        ".#.\n..#\n###",
        " #\n  #\n###",
        "# A glider\n#\n.#.\n..#\n###",
        "##########\n# A glider\n##########\n_#_\n__#\n###",
        "#####\n.O.\n..O\nOOO",
        "3 3\n.#.\n..#\n###",
        "3 3\n # \n  #\n###",
        "3 3\n.*.\n..*\n***",
        ".@.\n..@\n@@@",
        "#----\n# glider\n#----\n.#.\n..#\n###",
        "# glider\n########\n.#.\n..#\n###",
        "010\n001\n111",
        ".1.\n..1\n111",
        ". * .\n. . *\n* * *",
        "  . # .\n  . . #\n  # # #",
        "0 1 0\n0 0 1\n1 1 1",
        "0 1 0\n\n0 0 1\n\n1 1 1",
        "0,1,0\n0,0,1\n1,1,1\n",
        ",1,0\n0,,1\n1,1,1",
        "0;1;0;\n0;0;1;\n1;1;1;",
        "0,0;1,0;0,0\n0,0;0,0;1,0\n1,0;1,0;1,0",
        "\"0\",\"1\",\"0\"\n\"0\",\"0\",\"1\"\n\"1\",\"1\",\"1\"",
        "0\t1\t0\n0\t0\t1\n1\t1\t1",
        "\t1\t0\n0\t0\t1\n1\t1\t1",
        "\tx\t\n\t\tx\nx\tx\tx",
        ",x,\n,,x\nx,x,x",
        "FALSE,TRUE,FALSE\nFALSE,FALSE,TRUE\nTRUE,TRUE,TRUE",
        "# saved\n0.000e+00 1.000e+00 0.000e+00\n0.000e+00 0.000e+00 1.000e+00\n1.000e+00 1.000e+00 1.000e+00",
        "[[0 1 0]\n [0 0 1]\n [1 1 1]]",
        "[[0, 1, 0],\n [0, 0, 1],\n [1, 1, 1]]",
        ",0,1,2\n0,0,1,0\n1,0,0,1\n2,1,1,1",
        "□■□\n□□■\n■■■",
        "1 0\n2 1\n0 2\n1 2\n2 2",
        "1,0\n2,1\n0,2\n1,2\n2,2",
        "#Life 1.06\n#P 0 0\n.*\n..*\n***",
    ] {
        assert_eq!(cells_of(text, "Life").as_deref(), Ok("010 001 111"), "{text}");
    }
}

#[test]
fn states_and_narrow_drawings_are_told_from_what_they_resemble() {
    for (text, cells) in [
        (".BA.\nC..C\n.CC.", "0210 3003 0330"),
        ("0 2 1\n3 0 0", "021 300"),
        ("7 3\n ####\n#    ##\n #~@#", "0333300 3000033 0321300"),
        ("##\n##", "11 11"),
        ("O O\nO O", "101 101"),
        ("O O\n.\nO O", "101 000 101"),
        ("# A shape\n####\n#..#\n##", "1111 1001 1100"),
        ("# A tee\n###\n.#", "111 010"),
        ("1\t1\t1\n\t\t\n1\t1\t1", "111 000 111"),
        ("1 1\n1 1", "11 11"),
        ("1,0\n0,1", "10 01"),
        ("1 0\n0 1", "01 10"),
        ("3o\n2o!", "11111"),
    ] {
        assert_eq!(cells_of(text, "345/2/4").as_deref(), Ok(cells), "{text}");
    }
}

#[test]
fn what_cannot_be_read_whole_is_refused_with_the_cause() {
    for (text, cause) in [
        ("0 1 0\n0 0.5 1", "line 2: 0.5 is no state"),
        ("0 1 0\n0 1\n1 1 1", "line 2: this row has 2 numbers"),
        ("0 1 0\n0 2 1", "line 2: state 2 is past the last"),
        ("3 4\n5 6 7", "line 2"),
        ("0,NaN,0\n0,0,1", "line 1: `NaN` is no state's number"),
        ("#DIV/0!,1,0\n0,0,1", "line 1: `#DIV/0!` is no state's number"),
        ("My glider\n0;1;0\n0;0;1", "line 1: `My glider` is no state's number"),
        (".#.\n..#\n### # glider", "line 3: this line may be a row or a comment"),
        ("##A\n.AB\n#.A", "line 1: this line may be a row or a comment"),
        ("x = 3, y = 3\nbob\nbbo\nooo", "rows end with `$`"),
        ("x = 3, y = 9\nbo$2bo$3o", "ends in row 3 of 9"),
        ("x = 3, y = 3, rule = B3/S23\n", "cut short"),
    ] {
        let error = cells_of(text, "Life").unwrap_err().to_string();
        assert!(error.contains(cause), "{text}: {error}");
    }
    for whole in ["x = 3, y = 4\nbo$2bo$3o", "x = 3, y = 9\nbo$2bo$3o!"] {
        assert_eq!(cells_of(whole, "Life").as_deref(), Ok("010 001 111"));
    }
}
