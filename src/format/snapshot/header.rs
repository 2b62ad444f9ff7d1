//! All of a snapshot but its cells. It is stored as JSON, so these names may never change.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::error::Result;
use crate::field::{Place, Size, Wormholes};
use crate::format::MAX_STEP;
use crate::rule::golly::GollyRule;
use crate::rule::language::RulesFile;
use crate::rule::pulse::{BORN, FLIPS, FOLDED, Pulse, VOID, tally_of_events};
use crate::rule::{Rule, Tally};
use crate::setup::RunState;

#[derive(Serialize, Deserialize)]
pub(super) struct Header {
    rule: SavedRule,
    step: u64,
    born: u64,
    folded: u64,
    flips: u64,
    void: u64,
    worlds: Vec<[u32; 2]>,
    wormholes: Vec<Wormhole>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum SavedRule {
    Pulse { weights: [u8; 8], nova: Option<u64> },
    Rulestring(String),
    Rule { name: String, text: String },
    Rules { name: String, text: String },
}

#[derive(Serialize, Deserialize)]
struct Wormhole {
    /// World, x and y.
    ends: [[u32; 3]; 2],
    /// The state of both ends, so that each can be checked without the other.
    state: u8,
}

impl Wormhole {
    fn places(&self) -> [Place; 2] {
        self.ends.map(|[world, x, y]| Place::new(world, x, y))
    }
}

impl Header {
    pub fn of(RunState { rule, step, tally, field }: RunState) -> Result<Self> {
        let name = rule.name().to_owned();
        let rule = match rule {
            &Rule::Pulse(Pulse { weights, nova }) => SavedRule::Pulse { weights, nova },
            Rule::RulesFile(rules_file) => SavedRule::Rules { name, text: rules_file.text().to_owned() },
            Rule::Golly(golly) => match golly.text() {
                Some(text) => SavedRule::Rule { name, text: text.to_owned() },
                None => SavedRule::Rulestring(name),
            },
        };
        let wormhole = |ends: [Place; 2]| {
            Ok(Wormhole {
                ends: ends.map(|end| [end.world, end.x, end.y]),
                state: field.cell(ends[0])?.state,
            })
        };
        let [born, folded, flips, void] = [BORN, FOLDED, FLIPS, VOID].map(|counter| tally[counter]);
        let worlds = field.sizes().iter().map(|size| [size.width, size.height]).collect();
        let wormholes = field.wormholes().pairs().map(wormhole).collect::<Result<_>>()?;
        Ok(Self { rule, step, born, folded, flips, void, worlds, wormholes })
    }

    pub fn rule(&self, file: &str) -> Result<Rule> {
        let file = format!("the rule in {file}");
        Ok(match &self.rule {
            &SavedRule::Pulse { weights, nova } => {
                Rule::Pulse(Pulse { nova, ..Pulse::default().with_weights(weights)? })
            }
            SavedRule::Rulestring(text) => Rule::Golly(Arc::new(GollyRule::from_rulestring(text)?)),
            SavedRule::Rule { name, text } => {
                Rule::Golly(Arc::new(GollyRule::parse(Some(name), &file, 1, text)?))
            }
            SavedRule::Rules { name, text } => {
                Rule::RulesFile(Arc::new(RulesFile::parse(name, &file, text)?))
            }
        })
    }

    pub fn counts(&self) -> Result<(u64, Tally), String> {
        let Self { step, born, folded, flips, void, .. } = *self;
        if [step, born, folded, flips, void].iter().any(|&count| count > MAX_STEP) {
            return Err(format!("its step or a count is past the limit of {MAX_STEP}"));
        }
        Ok((step, tally_of_events(born, folded, flips, void)))
    }

    pub fn sizes(&self) -> Result<Vec<Size>, String> {
        let most = if let SavedRule::Rules { .. } = self.rule { usize::MAX } else { 1 };
        if !(1..=most).contains(&self.worlds.len()) {
            return Err(format!("its rule cannot have {} worlds", self.worlds.len()));
        }
        let size = |&[width, height]: &[u32; 2]| Size::checked(width.into(), height.into());
        self.worlds.iter().map(size).collect::<Result<_>>().map_err(|error| error.to_string())
    }

    pub fn wormholes(&self, sizes: &[Size], rule: &Rule) -> Result<Wormholes, String> {
        let mut wormholes = Wormholes::default();
        for wormhole in &self.wormholes {
            let [one, other] = wormhole.places();
            let is_free = |end: Place| {
                sizes.get(end.world as usize).is_some_and(|size| end.x < size.width && end.y < size.height)
                    && wormholes.partner(end).is_none()
            };
            if one == other || !is_free(one) || !is_free(other) {
                return Err("a wormhole's ends must be two cells that belong to no other".into());
            }
            if !rule.wormhole_states().is_some_and(|states| states.contains(&wormhole.state)) {
                return Err(format!("a wormhole is in a state that is no wormhole state of {}", rule.name()));
            }
            wormholes.join(one, other);
        }
        Ok(wormholes)
    }

    /// Every end of a wormhole with its state, in order.
    pub fn ends(&self) -> Vec<(Place, u8)> {
        let mut ends: Vec<_> = self
            .wormholes
            .iter()
            .flat_map(|wormhole| wormhole.places().map(|end| (end, wormhole.state)))
            .collect();
        ends.sort_unstable();
        ends
    }
}
