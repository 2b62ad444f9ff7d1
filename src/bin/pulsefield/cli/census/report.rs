//! What a census says: a summary for people, `--json`, and the table.

use std::path::Path;
use std::time::Duration;

use indicatif::HumanCount;
use pulsefield::files::PendingFile;
use pulsefield::{Haul, Result, Unsettled, common_name};
use serde_json::{Map, json};

use crate::cli::console;

/// The summary has so many of the commonest objects, and as many of the rarest.
const ROWS_AT_EACH_END: usize = 12;

pub(super) fn summary(haul: &Haul, time: Duration) -> Result<()> {
    let (objects, mut lines) = (haul.objects(), Vec::new());
    let left_out = ROWS_AT_EACH_END..objects.len().saturating_sub(ROWS_AT_EACH_END);
    let start =
        |soups: &[u64]| soups.first().map(|&soup| format!("apg:{}", haul.soup(soup))).unwrap_or_default();
    let mut rows = vec![["count", "object", "first soup"].map(String::from)];
    for (index, (code, sightings)) in objects.iter().enumerate() {
        if !left_out.contains(&index) {
            let object = common_name(code).unwrap_or(code).to_owned();
            rows.push([HumanCount(sightings.count).to_string(), object, start(&sightings.samples)]);
        } else if index == left_out.start {
            rows.push([String::new(), format!("... and {} more kinds", left_out.len()), String::new()]);
        }
    }
    for (why, soups) in haul.unsettled() {
        let what = match why {
            Unsettled::Grows => "(soups that end in a gun or a puffer)",
            Unsettled::TooLarge => "(soups that grew too large)",
            _ => "(soups that did not settle)",
        };
        rows.push([HumanCount(soups.count).to_string(), what.into(), start(&soups.samples)]);
    }
    let width = |column: usize| rows.iter().map(|row| row[column].len()).max().unwrap_or(0);
    // An object with no name may have a very long code, which is left to push its own row out.
    let (counts, names) = (width(0), width(1).min(40));
    lines.extend(rows.iter().map(|[count, object, soup]| {
        format!("{count:>counts$}  {object:names$}  {soup}").trim_end().to_owned()
    }));
    if let Some(&(soup, lifespan)) = haul.longest_lived().first() {
        lines.push(format!(
            "The longest-lived soup is {}, with {} steps.",
            start(&[soup]),
            HumanCount(lifespan)
        ));
    }
    console::print(lines.join("\n"))?;
    console::note(format!(
        "{} soups of {} in {}; {:.3} s",
        HumanCount(haul.soups()),
        haul.symmetry(),
        haul.rule(),
        time.as_secs_f64()
    ));
    Ok(())
}

pub(super) fn json(haul: &Haul, time: Duration) -> Result<()> {
    let objects: Map<_, _> =
        haul.objects().into_iter().map(|(code, seen)| (code.into(), seen.count.into())).collect();
    let seed = |&number: &u64| haul.soup(number).seed;
    let unsettled_seeds: Vec<_> =
        haul.unsettled().flat_map(|(_, soups)| soups.samples.iter().map(seed)).collect();
    let longest_lived: Vec<_> = haul
        .longest_lived()
        .iter()
        .map(|(soup, lifespan)| json!({"seed": seed(soup), "lifespan": lifespan}))
        .collect();
    console::print(json!({
        "rule": haul.rule(),
        "root": haul.root(),
        "symmetry": haul.symmetry().to_string(),
        "soups": haul.soups(),
        "objects": objects,
        "unsettled": haul.unsettled().map(|(_, soups)| soups.count).sum::<u64>(),
        "unsettled_seeds": unsettled_seeds,
        "longest_lived": longest_lived,
        "seconds": time.as_secs_f64(),
    }))
}

/// The file is yet to be committed.
pub(super) fn table(haul: &Haul, path: &Path) -> Result<PendingFile> {
    let mut file = PendingFile::create(path)?;
    let mut writer = csv::Writer::from_writer(&mut file);
    let row = |(code, sightings): (String, &pulsefield::Sightings)| {
        let seeds: Vec<_> = sightings.samples.iter().map(|&soup| haul.soup(soup).seed).collect();
        let name = common_name(&code).unwrap_or_default().into();
        [code, name, sightings.count.to_string(), seeds.join(" ")]
    };
    let mut rows = [["apgcode", "name", "count", "samples"].map(String::from)]
        .into_iter()
        .chain(haul.rows().into_iter().map(row));
    let written = rows.try_for_each(|row| writer.write_record(row)).and_then(|()| Ok(writer.flush()?));
    drop(writer);
    written.map_err(|cause| file.failure(cause))?;
    Ok(file)
}
