//! Finding a palette by its name, and reading one from a user's file.

use std::path::Path;
use std::str::FromStr;
use std::sync::Arc;

use serde::Deserialize;
use toml::Spanned;

use super::toml_file::TomlFile;
use crate::colour::space::Lab;
use crate::colour::{Palette, PaletteFile, Rgb, Scheme};
use crate::error::{Error, Result, quoted};
use crate::platform::fs;
use crate::platform::output::Inputs;
use crate::settings::typed::stored_as_typed;

const FILE_HINT: &str =
    "a palette is a list with one colour on each line, or TOML such as `colours = [\"#ff8800\"]`";
const COLOUR_HINT: &str = "write red, green and blue in hexadecimal, such as #ff8800 or #f80";

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Entries {
    base: Option<Spanned<String>>,
    background: Option<Spanned<String>>,
    #[serde(alias = "colors")]
    colours: Vec<Spanned<String>>,
    age: Vec<Spanned<String>>,
    trails: Vec<Spanned<String>>,
}

impl Palette {
    /// Reads a user's file of colours. The name of a built-in scheme gives that.
    ///
    /// # Errors
    /// If there is no such file, or it has a mistake.
    pub fn read(path: &Path) -> Result<Self> {
        find(path, Path::new(""))
    }
}

impl FromStr for Palette {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        Self::read(Path::new(name))
    }
}

stored_as_typed!(Palette);

/// A path need not be Unicode, so it is not read as text.
#[cfg(feature = "cli")]
impl clap::builder::ValueParserFactory for Palette {
    type Parser = clap::builder::ValueParser;

    fn value_parser() -> Self::Parser {
        use clap::builder::{PathBufValueParser, TypedValueParser};
        PathBufValueParser::new().try_map(|path| Self::read(&path)).into()
    }
}

/// A built-in palette, or else the one in the file of that name. A relative path counts from `folder`.
pub(crate) fn find(name: &Path, folder: &Path) -> Result<Palette> {
    if let Some(scheme) = name.to_str().and_then(Scheme::named) {
        return Ok(scheme.into());
    }
    let path = folder.join(name);
    if !fs::exists(&path) {
        let name = quoted(&name.to_string_lossy());
        return Err(Error::input(format!("{name} is no palette: give a file, or one of {}", scheme_names())));
    }
    parse(TomlFile::read(&path)?, &path)
}

fn parse(mut file: TomlFile, path: &Path) -> Result<Palette> {
    // TOML would take a list of `#rrggbb` for comments, so only a text that sets a key is read as that.
    let is_toml = file.text().lines().any(|line| line.contains('=') && !line.trim_start().starts_with('#'));
    let entries = match list(file.text()) {
        _ if is_toml => file.parse(FILE_HINT)?,
        Some(entries) => entries,
        None => file.fail(0..0, "the palette has no colour", FILE_HINT).unwrap_or_default(),
    };
    let mut colours = |entries: &[Spanned<String>]| -> Vec<Rgb> {
        let read = |entry: &Spanned<String>| {
            colour(entry.as_ref()).or_else(|| {
                file.fail(entry.span(), format!("{} is no colour", quoted(entry.as_ref())), COLOUR_HINT)
            })
        };
        entries.iter().filter_map(read).collect()
    };
    let mut inputs = Inputs::default();
    inputs.add(path);
    let own = PaletteFile {
        inputs,
        path: fs::absolute(path),
        background: colours(entries.background.as_slice()).pop(),
        live: colours(&entries.colours),
        age: colours(&entries.age),
        trails: colours(&entries.trails),
    };
    let base = entries.base.and_then(|base| {
        let hint = format!("the built-in palettes are {}", scheme_names());
        Scheme::named(base.as_ref()).or_else(|| {
            file.fail(base.span(), format!("{} is no built-in palette", quoted(base.as_ref())), &hint)
        })
    });
    file.check()?;
    let is_light = own.background.is_some_and(|ground| Lab::of(ground).tone().is_light());
    let scheme = base.unwrap_or(if is_light { Scheme::Paper } else { Scheme::Aurora });
    Ok(Palette { scheme, file: Some(Arc::new(own)) })
}

/// The entries of a list such as the `.hex` files of palette sites, unless it is empty. The first is the background.
fn list(text: &str) -> Option<Entries> {
    let offset = |part: &str| part.as_ptr() as usize - text.as_ptr() as usize;
    let lines =
        text.lines().map(str::trim).filter(|line| !matches!(*line, "" | "#") && !line.starts_with("# "));
    let mut lines = lines.map(|line| Spanned::new(offset(line)..offset(line) + line.len(), line.to_owned()));
    let background = lines.next()?;
    Some(Entries { background: Some(background), colours: lines.collect(), ..Entries::default() })
}

fn colour(text: &str) -> Option<Rgb> {
    crate::rule::language::hexadecimal_colour(text.trim())
}

fn scheme_names() -> String {
    Scheme::ALL.iter().map(|scheme| scheme.name()).collect::<Vec<_>>().join(", ")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> Result<Palette> {
        parse(TomlFile::new("mine.toml".into(), text), Path::new("mine.toml"))
    }

    #[test]
    fn a_list_and_toml_say_the_same() {
        let list = read("# mine\n\nffffff\r\n#f80\r\n  102030\n").unwrap();
        assert_eq!(list, read("background = '#fff'\ncolors = ['#ff8800', '102030']").unwrap());
        assert_eq!(
            (list.scheme, &list.file.unwrap().live[..]),
            (Scheme::Paper, &[[255, 136, 0], [16, 32, 48]][..])
        );
        assert_eq!(find(Path::new("Color-Blind"), Path::new("")).unwrap(), Scheme::ColourBlind.into());
    }

    #[test]
    fn mistakes_are_reported_at_their_lines() {
        for (text, parts) in [
            (
                "base = 'neon'\nage = ['#000',\n'red']",
                &["mine.toml:1", "built-in", "mine.toml:3", "`red`"][..],
            ),
            ("000000\n\n12345", &["mine.toml:3", "no colour"]),
            ("#00000g\n#ff0000", &["mine.toml:1", "no colour"]),
            ("", &["has no colour"]),
            ("\ncolour = []", &["mine.toml:2", "unknown field"]),
        ] {
            let message = read(text).unwrap_err().to_string();
            assert!(parts.iter().all(|part| message.contains(part)), "{message}");
        }
    }
}
