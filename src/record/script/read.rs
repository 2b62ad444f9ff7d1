//! Reads a script, and reports every mistake at its line.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use toml::{Spanned, Value};

use super::Script;
use super::entries::{KeyframeEntry, ScriptEntry, as_typed};
use super::framing::Framing;
use super::keyframe::{Ease, InitialState, Keyframe};
use crate::colour::{Look, TimeLook};
use crate::error::{Error, Result, Setting, quoted};
use crate::field::{Point, Size};
use crate::format::load::{Edges, Loaded, Request, load};
use crate::format::toml_file::TomlFile;
use crate::format::{palette, paths};
use crate::record::Rate;

const HINT: &str = "a script is TOML: perhaps `input = \"SCENE\"`, then a [[keyframe]] with a `time` and a `step` for each moment";
/// A rotation may go round many times.
const DEGREES: RangeInclusive<f64> = -36_000.0..=36_000.0;

/// A script that has been parsed. It is read in two stages, since its keyframes are checked against the field that it names.
pub(crate) struct ScriptFile {
    file: TomlFile,
    /// Where the paths in it count from.
    folder: PathBuf,
    entry: ScriptEntry,
    /// The position that a rectangle under the key `view` counts from.
    old_corner: Point,
}

impl ScriptFile {
    pub fn read(path: &Path) -> Result<Self> {
        Self::parse(TomlFile::read(path)?, paths::folder(path))
    }

    pub(super) fn parse(file: TomlFile, folder: &Path) -> Result<Self> {
        Ok(Self { entry: file.parse(HINT)?, file, folder: folder.into(), old_corner: Point::default() })
    }

    /// Loads the script's field by calling `open`, and gives the request that it was called with. Each setting in `given`
    /// overrides the script's. If `given` names an input, all of the script's settings for the field are ignored.
    pub fn open(
        &mut self,
        given: Request,
        open: impl FnOnce(&Request) -> Result<Loaded>,
    ) -> Result<(Loaded, Request)> {
        let (request, own) = (self.request(given.clone())?, self.request(Request::default())?);
        let is_all_its_own = request == own;
        let mut loaded = open(&request).or_else(|error| {
            // If flags were given too, the error is the script's only if the script alone gives the same one.
            let is_its_own = || {
                let alone = Request { rule_paths: given.rule_paths, golly_b0: given.golly_b0, ..own };
                given.input.is_none() && load(&alone).is_err_and(|other| other == error)
            };
            if matches!(error, Error::Input(_)) && !error.is_report() && (is_all_its_own || is_its_own()) {
                self.blame(&error)?;
            }
            Err(error)
        })?;
        // In release 0.2.0, both views and the draws of chance counted an open field from another corner.
        if self.entry.keyframe.iter().any(|entry| entry.as_ref().has_old_view()) {
            self.old_corner = loaded.setup.corner_in_0_2();
            loaded.setup.chance_origin = self.old_corner;
        }
        Ok((loaded, request))
    }

    /// Fails at the line of the setting that an error blames, or else of the input, if the script has such a key.
    fn blame(&mut self, error: &Error) -> Result<()> {
        let cause = error.message().spelled(|Setting { name, value }| match value {
            Some(value) => format!("`{name} = {value}`"),
            None => format!("`{name}`"),
        });
        let keys: BTreeMap<Spanned<String>, Value> = self.file.parse(HINT)?;
        let named = |name: &str| keys.keys().find(|key| key.as_ref() == name);
        if let Some(key) = error.setting().and_then(named).or_else(|| named("input")) {
            self.file.fail::<()>(key.span(), &cause, &format!("change `{key}`"));
        }
        self.file.check()
    }

    /// What the script says about the field, under the settings of `given`.
    pub fn request(&mut self, given: Request) -> Result<Request> {
        let (entry, mut reader) = (&self.entry, Reader(&mut self.file));
        let beside = |name: &String| Some(self.folder.join(name)).filter(|path| path.is_file());
        let weights = entry.weights.as_ref().and_then(|weights| {
            let eight = weights.as_ref().as_slice().try_into().ok();
            eight.or_else(|| {
                reader.0.fail(weights.span(), "there are not eight weights", "they go clockwise from north")
            })
        });
        let own = Request {
            // A scene's name stays a name. Any other input is a file beside the script, even if it is missing.
            input: entry.input.as_ref().map(|name| match name.contains('.') || name == "-" {
                true => self.folder.join(name),
                false => beside(name).unwrap_or_else(|| name.into()),
            }),
            rule: (entry.rule.as_ref()).map(|name| {
                beside(name).map_or_else(|| name.clone(), |path| path.to_string_lossy().into_owned())
            }),
            size: reader.typed(&entry.size, "size"),
            edges: reader.choice(&entry.edges, Edges::ALL, Edges::name),
            start: reader.typed(&entry.start, "start"),
            seed: reader.typed(&entry.seed, "seed"),
            colours: entry.colours,
            spin: entry.spin,
            weights,
            nova: entry.nova,
            ..Request::default()
        };
        self.file.check()?;
        Ok(if given.input.is_some() { given } else { given.or(own) })
    }

    /// Notes a mistake at the script's `resolution`, if `check` refuses it. [`Self::script`] reports that with the others.
    pub fn check_resolution(&mut self, check: impl FnOnce(Size) -> Result<()>) {
        Reader(&mut self.file).suits_output(&self.entry.resolution, "resolution", check);
    }

    /// As [`Self::check_resolution`], for its `fps`.
    pub fn check_rate(&mut self, check: impl FnOnce(Rate) -> Result<()>) {
        Reader(&mut self.file).suits_output(&self.entry.fps, "fps", check);
    }

    /// The first keyframe takes whatever it leaves out from `defaults`.
    pub fn script(mut self, initial: &InitialState, defaults: Keyframe) -> Result<Script> {
        let script = self.draft(initial, defaults);
        self.file.check().map(|()| script)
    }

    /// As [`Self::script`], for a film that is still being made: its mistakes are kept, and not reported.
    pub fn draft(&mut self, initial: &InitialState, defaults: Keyframe) -> Script {
        let (mut script, mut reader) = (Script::default(), Reader(&mut self.file));
        script.resolution = reader.typed(&self.entry.resolution, "resolution").unwrap_or(script.resolution);
        script.rate = reader.typed(&self.entry.fps, "rate").unwrap_or(script.rate);
        for entry in &self.entry.keyframe {
            let before = script.keyframes.last();
            let time = reader.time(entry, before);
            let mut keyframe = Keyframe {
                time,
                view: reader
                    .framing(entry.as_ref(), self.old_corner)
                    .unwrap_or(before.unwrap_or(&defaults).view),
                ..reader.keyframe(entry.as_ref(), before.unwrap_or(&defaults), &self.folder)
            };
            if before.is_none() {
                keyframe.look.span = keyframe.look.span.or(defaults.look.span);
            }
            for (key, error) in keyframe.mistakes(initial, before.is_none()) {
                // What a keyframe takes over from the one before has been reported there.
                if let Some(span) = entry.as_ref().span_of(key).or(before.is_none().then(|| entry.span())) {
                    reader.0.fail::<()>(span, error.to_string(), &format!("change this keyframe's `{key}`"));
                }
            }
            script.keyframes.push(keyframe);
        }
        if script.keyframes.is_empty() {
            reader.0.fail::<()>(0..0, "the script has no keyframe", HINT);
        }
        if self.entry.keyframe.iter().all(|entry| entry.as_ref().tile.is_none()) {
            script.tile_if_crossing(initial);
        }
        script
    }
}

/// Each method that gives an option gives `None` if the key is absent, or if it has noted a mistake.
struct Reader<'a>(&'a mut TomlFile);

impl Reader<'_> {
    fn time(&mut self, entry: &Spanned<KeyframeEntry>, before: Option<&Keyframe>) -> f64 {
        const TIME_HINT: &str =
            "`time` counts seconds from the film's start, and rises from each keyframe to the next";
        let (written, earlier) = (&entry.as_ref().time, before.map(|before| before.time));
        let time = self.within(written, 0.0..=Keyframe::MAX_TIME);
        let mistake = match (time, earlier) {
            (None, Some(_)) if written.is_none() => Some("this keyframe has no `time`".into()),
            (Some(time), None) if time != 0.0 => Some("the first keyframe is not at time 0".into()),
            (Some(time), Some(earlier)) if time <= earlier => {
                Some(format!("this is no later than the keyframe before, at {earlier}"))
            }
            _ => None,
        };
        if let Some(mistake) = mistake {
            self.0.fail::<()>(written.as_ref().map_or(entry.span(), Spanned::span), mistake, TIME_HINT);
        }
        time.or(earlier).unwrap_or(0.0)
    }

    fn keyframe(&mut self, entry: &KeyframeEntry, before: &Keyframe, folder: &Path) -> Keyframe {
        let shows_all = entry.world.as_ref().is_some_and(|world| world.as_ref().as_str() == Some("all"));
        Keyframe {
            time: before.time,
            step: self.whole(&entry.step, "step").unwrap_or(before.step),
            world: if shows_all {
                None
            } else {
                self.whole(&entry.world, "world's number, nor \"all\"").or(before.world)
            },
            view: before.view,
            rotation: self.within(&entry.rotation, DEGREES).unwrap_or(before.rotation),
            tilt: self.within(&entry.tilt, DEGREES).unwrap_or(before.tilt),
            look: self.look(entry, &before.look, folder),
            caption: entry.caption.as_ref().map(|caption| caption.as_ref().clone()).unwrap_or_default(),
            ease: self.choice(&entry.ease, Ease::ALL, Ease::name).unwrap_or_default(),
        }
    }

    fn framing(&mut self, entry: &KeyframeEntry, old_corner: Point) -> Option<Framing> {
        const AREA_HINT: &str = "`area` is [left, top, width, height], and `view` is \"whole\" or \"follow\"";
        let Some(area) = &entry.area else {
            return self.typed(&entry.view, "view").map(|view: Framing| view.moved(old_corner));
        };
        match self.typed(&entry.area, "area")? {
            _ if entry.view.is_some() => {
                self.0.fail(area.span(), "this keyframe has a `view` too", AREA_HINT)
            }
            cells @ Framing::Cells(_) => Some(cells),
            _ => self.0.fail(area.span(), "this is no rectangle", AREA_HINT),
        }
    }

    fn look(&mut self, entry: &KeyframeEntry, before: &Look, folder: &Path) -> Look {
        let time = self.choice(&entry.look, TimeLook::ALL, TimeLook::name);
        let palette =
            entry.palette.as_ref().and_then(|name| match palette::find(name.as_ref().as_ref(), folder) {
                Ok(palette) => Some(palette),
                Err(error) if error.is_report() => {
                    self.0.fail(name.span(), "this palette's file has mistakes", &error.to_string())
                }
                Err(error) => {
                    self.0.fail(name.span(), error.to_string(), "a file is looked for beside the script")
                }
            });
        Look {
            palette: palette.unwrap_or_else(|| before.palette.clone()),
            time: time.unwrap_or(before.time),
            // A span that suits trails would not suit ages.
            span: self.within(&entry.span, Look::SPANS).or(before.span.filter(|_| time.is_none())),
            glow: self.within(&entry.glow, Look::GLOWS).unwrap_or(before.glow),
            exposure: self.within(&entry.exposure, Look::EXPOSURES).unwrap_or(before.exposure),
            blink: entry.blink.unwrap_or(before.blink),
            grid: entry.grid.unwrap_or(before.grid),
            letters: entry.letters.unwrap_or(before.letters),
            icons: entry.icons.unwrap_or(before.icons),
            links: entry.links.unwrap_or(before.links),
            squares: entry.squares.unwrap_or(before.squares),
            tile: entry.tile.unwrap_or(before.tile),
            torus: entry.torus.as_ref().map_or(before.torus, |torus| *torus.as_ref()),
            counter: entry.counter.unwrap_or(before.counter),
            fading_to: None,
        }
    }

    /// A value that is read as the flag of its name would be.
    fn typed<T: FromStr<Err: Display>>(&mut self, entry: &Option<Spanned<Value>>, what: &str) -> Option<T> {
        let (entry, text) = entry.as_ref().map(|entry| (entry, as_typed(entry.as_ref())))?;
        match text.parse::<T>() {
            Ok(value) => Some(value),
            Err(cause) => {
                self.0.fail(entry.span(), format!("{} is no {what}", quoted(&text)), &cause.to_string())
            }
        }
    }

    /// A value that cannot be read at all is passed over here, since [`Self::typed`] reports it.
    fn suits_output<T: FromStr>(
        &mut self,
        entry: &Option<Spanned<Value>>,
        key: &str,
        check: impl FnOnce(T) -> Result<()>,
    ) {
        if let Some(entry) = entry
            && let Ok(Err(error)) = as_typed(entry.as_ref()).parse().map(check)
        {
            let hint = format!("change `{key}`, or give --{key} in its place");
            self.0.fail::<()>(entry.span(), error.to_string(), &hint);
        }
    }

    fn whole<T: FromStr>(&mut self, entry: &Option<Spanned<Value>>, what: &str) -> Option<T> {
        let (entry, text) = entry.as_ref().map(|entry| (entry, as_typed(entry.as_ref())))?;
        let mistake = || format!("{} is no {what}", quoted(&text));
        text.parse().ok().or_else(|| self.0.fail(entry.span(), mistake(), "give a whole number, from 0"))
    }

    fn within<T: Copy + Display + PartialOrd>(
        &mut self,
        entry: &Option<Spanned<T>>,
        range: RangeInclusive<T>,
    ) -> Option<T> {
        let (entry, value) = entry.as_ref().map(|entry| (entry, *entry.as_ref()))?;
        let hint = format!("give a number from {} to {}", range.start(), range.end());
        Some(value)
            .filter(|value| range.contains(value))
            .or_else(|| self.0.fail(entry.span(), "this is out of range", &hint))
    }

    fn choice<T: Copy, const N: usize>(
        &mut self,
        entry: &Option<Spanned<String>>,
        all: [T; N],
        name: fn(T) -> &'static str,
    ) -> Option<T> {
        let entry = entry.as_ref()?;
        all.into_iter().find(|&choice| name(choice).eq_ignore_ascii_case(entry.as_ref())).or_else(|| {
            let hint = format!("give one of {}", all.map(name).join(", "));
            self.0.fail(entry.span(), format!("{} is not among the choices", quoted(entry.as_ref())), &hint)
        })
    }
}
