//! The rates by size, as an SVG picture with two logarithmic axes.

use super::report::{Report, SizeRate};

const SIZE: [f64; 2] = [820.0, 480.0];
/// The left, top, right and bottom of the plot.
const PLOT: [f64; 4] = [80.0, 84.0, 690.0, 420.0];
/// These can be told apart with any kind of colour blindness.
const COLOURS: [&str; 4] = ["#0072b2", "#56b4e9", "#d55e00", "#e69f00"];
const LINE_HEIGHT: f64 = 16.0;

fn text([x, y]: [f64; 2], style: &str, words: &str) -> String {
    let words: String = words.chars().filter(|character| !character.is_control()).collect();
    let words = words.replace('&', "&amp;").replace('<', "&lt;");
    format!("<text x='{x:.1}' y='{y:.1}' {style}>{words}</text>\n")
}

fn grid_line([x1, y1, x2, y2]: [f64; 4]) -> String {
    format!("<line x1='{x1:.1}' y1='{y1:.1}' x2='{x2:.1}' y2='{y2:.1}' stroke='#ddd'/>\n")
}

/// The least and the greatest of some exponents, rounded outward and at least 1 apart.
fn span(exponents: impl Iterator<Item = f64> + Clone) -> [i32; 2] {
    let least = exponents.clone().reduce(f64::min).unwrap_or(0.0).floor() as i32;
    [least, (exponents.reduce(f64::max).unwrap_or(0.0).ceil() as i32).max(least + 1)]
}

pub(super) fn svg(Report { machine, sizes, .. }: &Report) -> String {
    let [left, top, right, bottom] = PLOT;
    let exponents = |rate: &SizeRate| [f64::from(rate.side).log2(), (rate.cells_per_second / 1e9).log10()];
    let [across, up] = [0, 1].map(|axis| span(sizes.iter().map(|rate| exponents(rate)[axis])));
    let share =
        |exponent: f64, [least, most]: [i32; 2]| (exponent - f64::from(least)) / f64::from(most - least);
    let x = |exponent| left + (right - left) * share(exponent, across);
    let y = |exponent| bottom - (bottom - top) * share(exponent, up);

    let [width, height] = SIZE;
    let mut svg = format!(
        "<svg xmlns='http://www.w3.org/2000/svg' width='{width}' height='{height}' font-family='sans-serif' \
         font-size='13'>\n<rect width='100%' height='100%' fill='white'/>\n"
    );
    svg += &text([left, 28.0], "font-size='17'", "Billions of cells per second, with every cell computed");
    for (row, line) in (0..).zip(machine.to_string().lines()) {
        svg += &text([left, 50.0 + LINE_HEIGHT * f64::from(row)], "fill='#555'", line);
    }
    for power in across[0]..=across[1] {
        let x = x(power.into());
        svg += &(grid_line([x, top, x, bottom])
            + &text([x, bottom + 20.0], "text-anchor='middle'", &(1u32 << power).to_string()));
    }
    svg +=
        &text([(left + right) / 2.0, bottom + 44.0], "text-anchor='middle'", "side of the field, in cells");
    let ticks =
        (up[0]..up[1]).flat_map(|power| [(1.0, power), (2.0, power), (5.0, power)]).chain([(1.0, up[1])]);
    for (digit, power) in ticks {
        let value: f64 = digit * 10f64.powi(power);
        let (y, label) = (y(value.log10()), format!("{value:.*}", (-power).max(0) as usize));
        svg += &(grid_line([left, y, right, y]) + &text([left - 8.0, y + 4.0], "text-anchor='end'", &label));
    }

    let mut series: Vec<_> = sizes.iter().map(|rate| (rate.backend, rate.workload)).collect();
    series.sort_unstable();
    series.dedup();
    let mut labels = Vec::new();
    for ((backend, workload), colour) in series.into_iter().zip(COLOURS.into_iter().cycle()) {
        let rates = sizes.iter().filter(|rate| (rate.backend, rate.workload) == (backend, workload));
        let points: Vec<_> = rates.map(exponents).map(|[side, rate]| [x(side), y(rate)]).collect();
        let path: Vec<_> = points.iter().map(|[x, y]| format!("{x:.1},{y:.1}")).collect();
        svg += &format!(
            "<polyline points='{}' fill='none' stroke='{colour}' stroke-width='2'/>\n",
            path.join(" ")
        );
        svg.extend(
            points
                .iter()
                .map(|[x, y]| format!("<circle cx='{x:.1}' cy='{y:.1}' r='3.5' fill='{colour}'/>\n")),
        );
        labels.extend(points.last().map(|&[_, y]| (y + 4.0, format!("{workload} on {backend}"), colour)));
    }
    // Each line is named at the height of its end, and the names are moved down until they do not overlap.
    labels.sort_by(|a, b| a.0.total_cmp(&b.0));
    let mut lowest = 0.0;
    for (y, label, colour) in labels {
        lowest = y.max(lowest + LINE_HEIGHT);
        svg += &text([right + 12.0, lowest], &format!("fill='{colour}' font-weight='bold'"), &label);
    }
    svg + "</svg>\n"
}
