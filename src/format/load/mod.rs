//! From what the user asked for to a [`Setup`].

mod scenes;

use std::path::{Path, PathBuf};

use scenes::PULSE_SCENES;

use super::input::{self, Contents};
use super::kind::{self, Kind};
use super::lookup::{self, Found, Search};
use super::pattern::{self, Pattern, Topology};
use super::{paths, project, snapshot};
use crate::error::{Fault, Message, Result};
use crate::field::start::{DEFAULT_SEED, Generated, Start};
use crate::field::{Size, World};
use crate::rule::Rule;
use crate::rule::language::{BUILT_IN, BuiltIn};
use crate::rule::pulse::Pulse;
use crate::setup::Setup;

const PULSE_SIZE: Size = Size::new(1024, 1024);
/// The field and the start for any rule but the pulse rule, when nothing else gives them.
const SOUP_SIZE: Size = Size::new(512, 512);
const SOUP: Start = Start::Soup(0.35);

/// What lies beyond the sides of a field. A rule's suffix can ask for Golly's other topologies.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Edges {
    /// Each side is joined to the opposite one.
    Torus,
    /// There is only background beyond the sides.
    Dead,
    /// There are no sides: the field grows as the pattern does.
    Open,
}

/// An input, and the options that override it.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Request {
    /// A file, `-` for standard input, or a built-in scene's name.
    pub input: Option<PathBuf>,
    pub rule: Option<String>,
    pub rule_paths: Vec<PathBuf>,
    pub size: Option<Size>,
    pub edges: Option<Edges>,
    pub start: Option<Start>,
    pub seed: Option<u64>,
    pub colours: Option<u8>,
    pub spin: Option<f64>,
    pub weights: Option<[u8; 8]>,
    pub nova: Option<u64>,
    /// Whether a pattern under a B0 rule is read as Golly reads it, even if it looks like one of release 0.1.0.
    pub golly_b0: bool,
}

pub(crate) struct Loaded {
    pub setup: Setup,
    /// What to call it in a title.
    pub name: String,
    /// The file that the rule came from.
    pub rule_file: Option<PathBuf>,
    /// What the user should be told: a size chosen, a warning.
    pub notes: Vec<Message>,
}

pub(crate) fn load(request: &Request) -> Result<Loaded> {
    if let Some(missing) = request.rule_paths.iter().find(|folder| !folder.is_dir()) {
        return Err(Fault::input(format!("--rule-path {} is not a folder", missing.display())));
    }
    let mut loaded = match &request.input {
        Some(path) if paths::is_standard_stream(path) || (path.exists() && !path.is_dir()) => {
            from_file(request, path)
        }
        Some(name) => from_scene(request, name),
        None if *request == Request::default() => from_scene(request, Path::new(PULSE_SCENES[0].name)),
        None => generate(request, (Rule::Pulse(Pulse::default()), None)),
    }?;
    if let Rule::RulesFile(rules_file) = &loaded.setup.rule {
        loaded.notes.extend(rules_file.warnings().into_iter().map(Message::from));
    }
    Ok(loaded)
}

/// A rule as `--rule` names it, and the file that it came from.
pub(crate) fn find_rule(rule: &str, rule_paths: &[PathBuf]) -> Result<(Rule, Option<PathBuf>)> {
    let here = Path::new(".");
    Search { beside: here, rule_paths }.by_value(split_rule(rule).0, here)
}

/// The name of each built-in scene (pulse scenes and the built-in rules'), and a line about it.
pub(crate) fn scenes() -> Vec<(&'static str, &'static str)> {
    let pulse = PULSE_SCENES.iter().map(|scene| (scene.name, scene.about));
    pulse.chain(BUILT_IN.iter().map(|built_in| (built_in.name, built_in.about))).collect()
}

fn from_file(request: &Request, path: &Path) -> Result<Loaded> {
    let file = input::label(path);
    let loaded = match input::read(path)? {
        Contents::Snapshot(bytes) => from_snapshot(request, &file, bytes)?,
        Contents::Text(text) => match kind::of(&file, &text, &paths::extension(path))? {
            Kind::Pattern(format) => from_pattern(request, &file, pattern::read(&file, &text, format)?)?,
            Kind::Project => from_project(request, &file, &text, |value| {
                request.search().by_value(value, paths::folder(path))
            })?,
            Kind::Rules | Kind::GollyRule if request.rule.is_some() => {
                return Err(Fault::input(format!("{file} is itself a rule, so it does not go with --rule")));
            }
            kind => {
                let rule_file = (!paths::is_standard_stream(path)).then(|| path.to_owned());
                generate(request, (lookup::parse_rule(path, kind, &text)?, rule_file))?
            }
        },
    };
    Ok(Loaded { name: Path::new(&file).file_name().unwrap_or_default().to_string_lossy().into(), ..loaded })
}

fn from_scene(request: &Request, name: &Path) -> Result<Loaded> {
    let text = name.to_string_lossy();
    let loaded = if let Some(scene) = PULSE_SCENES.iter().find(|scene| scene.name == text) {
        if request.rule.as_ref().is_some_and(|rule| !split_rule(rule).0.eq_ignore_ascii_case("pulse")) {
            return Err(Fault::input(format!(
                "the scene {text} is for the pulse rule, so it takes no other --rule"
            )));
        }
        generate(&scene.under(request), (Rule::Pulse(Pulse::default()), None))?
    } else if let Some(built_in) = lookup::built_in(&text) {
        from_built_in(request, built_in)?
    } else if name.is_dir() {
        return Err(Fault::input(format!("{text} is a folder, not a file")));
    } else {
        let hint = match find_rule(&text, &request.rule_paths) {
            Ok(_) => format!("to run that rule, write --rule {text}"),
            Err(_) => "`pulsefield list` shows the scenes".into(),
        };
        return Err(Fault::input(format!(
            "cannot open {text}: there is no such file or built-in scene; {hint}"
        )));
    };
    Ok(Loaded { name: text.into(), ..loaded })
}

fn from_built_in(request: &Request, built_in: &BuiltIn) -> Result<Loaded> {
    let found = (lookup::built_in_rule(built_in)?, None);
    match request.start {
        Some(_) => generate(request, found),
        None => from_project(request, &format!("the scene {}", built_in.name), built_in.scene, |_| Ok(found)),
    }
}

/// A field made from the options alone. `--rule` overrides `default_rule`.
fn generate(request: &Request, default_rule: Found) -> Result<Loaded> {
    let (rule, rule_file) = request.own_rule()?.unwrap_or(default_rule);
    let rule = request.adjust(rule)?;
    let is_pulse = matches!(rule, Rule::Pulse(_));
    let size = request.own_size()?.unwrap_or(if is_pulse { PULSE_SIZE } else { SOUP_SIZE });
    let (start, colours) = match request.start {
        Some(start) => (start, 1),
        None if is_pulse => (PULSE_SCENES[0].start_on(size), PULSE_SCENES[0].colours()),
        None => (SOUP, 1),
    };
    let seeds = rule.seeds(request.colours.unwrap_or(colours))?;
    let source = Generated::new(start, size, request.seed.unwrap_or(DEFAULT_SEED), seeds)?;
    let notes = request.start.is_none().then(|| format!("starting with --start {start} --size {size}"));
    Ok(Loaded {
        notes: notes.into_iter().map(Message::from).collect(),
        ..Loaded::new(Setup::new(rule, World::new(size, source)), rule_file)
    })
}

fn from_pattern(request: &Request, file: &str, pattern: Pattern) -> Result<Loaded> {
    request.refuse_start(file)?;
    let (name, topology) = Topology::split(pattern.rule_text());
    // A report on a rules file already points into that file.
    let in_file = |fault: Fault| {
        if fault.is_report() { fault } else { Fault::at_line(file, pattern.rule_line(), fault) }
    };
    let (rule, rule_file) = match request.own_rule()? {
        Some(found) => found,
        None => match pattern.embedded_rule(file)? {
            Some(rule) => (rule, None),
            None => request.search().by_name(name).map_err(in_file)?,
        },
    };
    let size = match request.own_size()? {
        Some(size) => Some(size),
        None => topology.map(Topology::torus).transpose().map_err(in_file)?,
    };
    let (step, rule) = (pattern.step, request.adjust(rule)?);
    let (world, notes) = pattern.place(file, &rule, size)?;
    let notes = notes.into_iter().map(Message::from).collect();
    Ok(Loaded { notes, ..Loaded::new(Setup { step, ..Setup::new(rule, world) }, rule_file) })
}

fn from_project(
    request: &Request,
    file: &str,
    text: &str,
    find_rule: impl FnOnce(&str) -> Result<Found>,
) -> Result<Loaded> {
    request.refuse_start(file)?;
    let mut rule_file = None;
    let setup = project::read(file, text, |value| {
        let rule;
        (rule, rule_file) = request.own_rule()?.map_or_else(|| find_rule(value), Ok)?;
        request.adjust(rule)
    })?;
    request.refuse_other_size(file, &setup)?;
    Ok(Loaded::new(setup, rule_file))
}

fn from_snapshot(request: &Request, file: &str, bytes: Vec<u8>) -> Result<Loaded> {
    request.refuse_start(file)?;
    let (own_rule, rule_file) = request.own_rule()?.unzip();
    let setup = snapshot::read(file, bytes, |saved| match (saved, own_rule) {
        (saved, None) | (saved @ Rule::Pulse(_), Some(Rule::Pulse(_))) => request.adjust(saved),
        (Rule::RulesFile(_), Some(rule @ Rule::RulesFile(_)))
        | (Rule::Golly(_), Some(rule @ Rule::Golly(_))) => request.adjust(rule),
        (saved, Some(rule)) => Err(Fault::input(format!(
            "{file} holds states of {}, which mean nothing to {}: save it as .rle to carry its cells over",
            saved.name(),
            rule.name()
        ))),
    })?;
    request.refuse_other_size(file, &setup)?;
    Ok(Loaded::new(setup, rule_file.flatten()))
}

/// `--rule`'s value, and any topology after it. A path may hold colons of its own.
fn split_rule(value: &str) -> (&str, Option<Topology<'_>>) {
    if lookup::names_a_file(value) { (value, None) } else { Topology::split(value) }
}

impl Loaded {
    fn new(setup: Setup, rule_file: Option<PathBuf>) -> Self {
        Self { name: setup.rule.name().to_owned(), setup, rule_file, notes: Vec::new() }
    }
}

impl Request {
    fn search(&self) -> Search<'_> {
        Search {
            beside: self.input.as_deref().map_or(Path::new("."), paths::folder),
            rule_paths: &self.rule_paths,
        }
    }

    fn own_rule(&self) -> Result<Option<Found>> {
        self.rule.as_ref().map(|rule| self.search().by_value(split_rule(rule).0, Path::new("."))).transpose()
    }

    /// `--size`, or else the torus in `--rule`.
    fn own_size(&self) -> Result<Option<Size>> {
        match self.size {
            Some(size) => Ok(Some(size)),
            None => self.rule.as_ref().and_then(|rule| split_rule(rule).1).map(Topology::torus).transpose(),
        }
    }

    /// Applies the pulse rule's options, which no other rule takes.
    fn adjust(&self, rule: Rule) -> Result<Rule> {
        let Rule::Pulse(pulse) = rule else {
            let given = first_given([
                ("--spin", self.spin.is_some()),
                ("--weights", self.weights.is_some()),
                ("--nova", self.nova.is_some()),
                ("--colours", self.colours.is_some()),
            ]);
            return match given {
                Some(option) => {
                    Err(Fault::input(format!("{option} is for the pulse rule, not for {}", rule.name())))
                }
                None => Ok(rule),
            };
        };
        let pulse = match (self.spin, self.weights) {
            (Some(_), Some(_)) => return Err(Fault::input("give --spin or --weights, not both")),
            (Some(spin), None) => pulse.with_spin(spin)?,
            (None, Some(weights)) => pulse.with_weights(weights)?,
            (None, None) => pulse,
        };
        Ok(Rule::Pulse(Pulse { nova: self.nova.or(pulse.nova), ..pulse }))
    }

    fn refuse_start(&self, file: &str) -> Result<()> {
        let given = first_given([
            ("--start", self.start.is_some()),
            ("--seed", self.seed.is_some()),
            ("--colours", self.colours.is_some()),
        ]);
        given.map_or(Ok(()), |option| {
            Err(Fault::input(format!("{option} is for a generated start, and {file} has cells of its own")))
        })
    }

    fn refuse_other_size(&self, file: &str, setup: &Setup) -> Result<()> {
        let own = setup.worlds[0].size;
        match self.own_size()? {
            Some(size) if size != own => {
                Err(Fault::input(format!("{file} is {own}, and --size cannot make it {size}")))
            }
            _ => Ok(()),
        }
    }
}

fn first_given<const N: usize>(options: [(&str, bool); N]) -> Option<&str> {
    options.into_iter().find(|&(_, given)| given).map(|(name, _)| name)
}
