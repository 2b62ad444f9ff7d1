//! From what the user asked for to a [`Setup`](crate::setup::Setup).

mod arrays;
mod files;
mod generated;
mod golly_scenes;
mod loaded;
mod pulse_scenes;
pub(crate) mod renumber;
mod request;
mod rows;

use std::io::Cursor;
use std::path::{Path, PathBuf};

use generated::{from_golly_scene, from_pulse_scene, generate};
use golly_scenes::GOLLY_SCENES;
pub(crate) use loaded::{CloseUp, Loaded};
use pulse_scenes::PULSE_SCENES;
use request::split_rule;
pub(crate) use request::{InMemory, Request};

use super::array::{npy, numbers};
pub use super::grid::Edges;
use super::input::{self, Contents};
use super::kind::{self, Kind};
use super::lookup::{self, Search};
use super::{paths, pattern};
use crate::error::{Error, Message, Result, Setting, message};
use crate::rule::Rule;
use crate::rule::language::{BUILT_IN, BuiltIn};
use crate::rule::pulse::Pulse;

pub(crate) fn load(request: &Request) -> Result<Loaded> {
    if let Some(missing) = request.rule_paths.iter().find(|folder| !folder.is_dir()) {
        let setting = Setting::with_value("rule_path", missing.display());
        return Err(Error::input(message![setting, " is not a folder"]));
    }
    let mut loaded = match &request.input {
        _ if let Some(input) = &request.in_memory => from_memory(request, input),
        Some(path) if paths::is_standard_stream(path) || (path.exists() && !path.is_dir()) => {
            from_file(request, path, input::read(path)?)
        }
        Some(name) => from_scene(request, name),
        None if *request == Request::default() => from_scene(request, Path::new(PULSE_SCENES[0].name)),
        None => generate(request, (Pulse::default().into(), None)),
    }?;
    if let Some(seed) = request.seed {
        loaded.setup.rule = loaded.setup.rule.with_seed(seed);
    }
    rows::take_marker(&mut loaded.setup)?;
    loaded.notes.extend(loaded.setup.rule.warnings().into_iter().map(Message::from));
    Ok(loaded)
}

/// The rule that a name, a rulestring or a path stands for, and the file that it came from.
pub(crate) fn find_rule(rule: &str, rule_paths: &[PathBuf]) -> Result<(Rule, Option<PathBuf>)> {
    let here = Path::new(".");
    Search { beside: here, rule_paths }.by_value(split_rule(rule).0, here)
}

/// Whether a path names a file that holds cells, and not a file that holds only a rule.
pub(crate) fn holds_cells(path: &Path) -> bool {
    let is_field = |contents| match contents {
        Contents::Snapshot(_) | Contents::Picture(_) | Contents::Array(_) => true,
        Contents::Text(text) => {
            matches!(kind::of("", &text, &paths::extension(path)), Ok(Kind::Project | Kind::Pattern(_)))
        }
    };
    path.is_file() && !lookup::names_a_file(&path.to_string_lossy()) && input::read(path).is_ok_and(is_field)
}

/// What is told about a built-in scene.
#[derive(Clone, Copy)]
pub(crate) struct SceneInfo {
    pub name: &'static str,
    pub about: &'static str,
    /// A step at which a picture of it is typical.
    pub typical_step: u64,
}

pub(crate) fn scenes() -> Vec<SceneInfo> {
    let pulse = PULSE_SCENES.iter().map(|scene| (scene.name, scene.about, scene.typical_step));
    let built_in = BUILT_IN.iter().map(|scene| (scene.name, scene.about, scene.typical_step));
    let golly = GOLLY_SCENES.iter().map(|scene| (scene.name, scene.about, scene.typical_step));
    pulse
        .chain(built_in)
        .chain(golly)
        .map(|(name, about, typical_step)| SceneInfo { name, about, typical_step })
        .collect()
}

fn from_memory(request: &Request, input: &InMemory) -> Result<Loaded> {
    /// What messages call it.
    const NAME: &str = "input";
    match input {
        InMemory::File(bytes) => {
            let contents = input::read_from(NAME, Box::new(Cursor::new(bytes.clone())), bytes.len() as u64)?;
            from_file(request, Path::new(NAME), contents)
        }
        InMemory::Cells(size, cells) => {
            arrays::from_array(request, NAME, |rule| numbers::to_cells(NAME, rule, *size, cells))
        }
    }
}

fn from_file(request: &Request, path: &Path, contents: Contents) -> Result<Loaded> {
    let file = input::label(path);
    // A save takes its format from the extension, and these are the ones that hold all that the file does.
    let mut saved_as: &[&str] = match contents {
        Contents::Array(_) => &["npy"],
        Contents::Picture(_) => &["png"],
        Contents::Snapshot(_) => &["pfs"],
        Contents::Text(_) => &[],
    };
    let loaded = match contents {
        Contents::Array(reader) => arrays::from_array(request, &file, |rule| npy::read(&file, reader, rule))?,
        Contents::Picture(bytes) => arrays::from_picture(request, &file, &bytes)?,
        Contents::Snapshot(bytes) => files::from_snapshot(request, &file, bytes)?,
        Contents::Text(text) => match kind::of(&file, &text, &paths::extension(path))? {
            Kind::Pattern(format) => {
                saved_as = if format == pattern::Format::MCell { &[] } else { &["rle", "mc", "pfs"] };
                files::from_pattern(request, &file, pattern::read(&file, &text, format)?)?
            }
            Kind::Project => {
                saved_as = &["toml", "pfs"];
                files::from_project(request, &file, &text, |rule| {
                    request.search().by_value(rule, paths::folder(path))
                })?
            }
            Kind::Rules | Kind::GollyRule if request.rule.is_some() || request.rule_text.is_some() => {
                let cause = format!("{file} is itself a rule, so it does not go with ");
                return Err(Error::input(message![cause, Setting::named("rule")]));
            }
            kind => {
                let rule_file = request.input.clone().filter(|path| !paths::is_standard_stream(path));
                generate(request, (lookup::parse_rule(path, kind, &text)?, rule_file))?
            }
        },
    };
    let is_misnamed = !saved_as.contains(&paths::extension(path).as_str());
    let only_in_input = loaded.only_in_input.or(is_misnamed.then_some("more than its extension allows for"));
    let name = Path::new(&file).file_name().unwrap_or_default().to_string_lossy().into();
    Ok(Loaded { name, only_in_input, ..loaded })
}

fn from_scene(request: &Request, path: &Path) -> Result<Loaded> {
    let name = path.to_string_lossy();
    let loaded = if let Some(scene) = PULSE_SCENES.iter().find(|scene| scene.name == name) {
        let is_other = |rule: &String| !split_rule(rule).0.eq_ignore_ascii_case("pulse");
        if request.rule.as_ref().is_some_and(is_other) || request.rule_text.is_some() {
            let cause = format!("the scene {name} is for the pulse rule, so it takes no other ");
            return Err(Error::input(message![cause, Setting::named("rule")]));
        }
        // The close-up is of the scene's own cells.
        let has_own_cells =
            (request.size, request.edges, request.start.as_ref(), request.seed) == (None, None, None, None);
        let close_up = scene.close_up.filter(|_| has_own_cells && request.rule.is_none());
        Loaded { close_up, ..from_pulse_scene(request, scene)? }
    } else if let Some(built_in) = lookup::built_in(&name) {
        from_built_in(request, built_in)?
    } else if let Some(scene) = GOLLY_SCENES.iter().find(|scene| scene.name == name) {
        from_golly_scene(request, scene)?
    } else if pattern::is_apgcode(&name) {
        const FILE: &str = "the apgcode";
        let pattern = pattern::read(FILE, &name, pattern::Format::Apgcode)?;
        // What follows a `/` in it is a rule, so it has no folder to look for rules in.
        files::from_pattern(&Request { input: None, ..request.clone() }, FILE, pattern)?
    } else if path.is_dir() {
        return Err(Error::input(format!("{name} is a folder, not a file")));
    } else {
        return Err(not_found(request, &name));
    };
    Ok(Loaded { name: name.into(), ..loaded })
}

fn from_built_in(request: &Request, built_in: &BuiltIn) -> Result<Loaded> {
    let (found, file) = ((lookup::built_in_rule(built_in)?, None), format!("the scene {}", built_in.name));
    match request.start {
        Some(_) => generate(request, found),
        None => files::from_project(request, &file, built_in.scene, |_| Ok(found)),
    }
}

fn not_found(request: &Request, name: &str) -> Error {
    let names: Vec<_> = scenes().into_iter().map(|scene| scene.name).collect();
    let hint = match find_rule(name, &request.rule_paths) {
        Ok(_) => message!["to run that rule, write ", Setting::with_value("rule", name)],
        Err(_) => format!("the scenes are {}", names.join(", ")).into(),
    };
    Error::input(message![format!("cannot open {name}: there is no such file or built-in scene; "), hint])
        .in_setting("input")
}
