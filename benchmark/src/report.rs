//! Prints Markdown: a line for each side as a case finishes, and at the end the targets.

use crate::cases::{Case, Target};
use crate::race::Finish;
use crate::side::Side;

const COLUMNS: [&str; 9] = [
    "work",
    "side",
    "median (range)",
    "runs",
    "÷ ours",
    "compile",
    "first call",
    "peak GB",
    "difference",
];

pub struct Report {
    reports_cpu_time: bool,
    /// Of the table that is being printed.
    columns: &'static [&'static str],
    verdicts: Vec<String>,
    /// Each class of programs, its target, and how many times as fast as Julia each one was.
    classes: Vec<(&'static str, f64, Vec<f64>)>,
}

impl Report {
    pub fn new(reports_cpu_time: bool) -> Self {
        Self { reports_cpu_time, columns: &[], verdicts: Vec::new(), classes: Vec::new() }
    }

    fn times<'a>(&self, finish: &'a Finish) -> &'a [f64] {
        let measurement = &finish.measurement;
        if self.reports_cpu_time { &measurement.cpu_times } else { &measurement.wall_times }
    }

    /// Does nothing if that table is the current one.
    pub fn start_table(&mut self, columns: &'static [&'static str]) {
        if std::mem::replace(&mut self.columns, columns) != columns {
            println!("\n| {} |\n{}|", columns.join(" | "), "| --- ".repeat(columns.len()));
        }
    }

    pub fn add(&mut self, case: &Case, finishes: &[Finish]) {
        self.start_table(&COLUMNS);
        let Some(ours) = finishes.first().map(|ours| median(self.times(ours))) else { return };
        for finish in finishes {
            let Finish { side, measurement, difference } = finish;
            let times = self.times(finish);
            let (title, ratio, difference) = match side {
                Side::Ours => (case.title(), String::new(), String::new()),
                _ => {
                    ("".into(), format!("{:.2}", median(times) / ours), format!("{difference:.0e}"))
                }
            };
            println!(
                "| {title} | {} | {} | {} | {ratio} | {} | {} | {:.2} | {difference} |",
                side.name(),
                summary(times),
                times.len(),
                duration(measurement.compiling),
                duration(measurement.first_call),
                measurement.peak_gigabytes,
            );
        }
        for &target in &case.targets {
            self.judge(&case.title(), target, finishes);
        }
    }

    /// `None` if a peer that the target names did not run.
    fn judge(&mut self, title: &str, target: Target, finishes: &[Finish]) -> Option<()> {
        let finish = |side| finishes.iter().find(|finish| finish.side == side);
        let time = |side| Some(median(self.times(finish(side)?)));
        match target {
            Target::Speed(least, peers) => {
                let times = peers.iter().map(|&peer| Some((peer.name(), time(peer)?)));
                let times = times.collect::<Option<Vec<_>>>()?;
                let (peer, fastest) = times.into_iter().min_by(|a, b| a.1.total_cmp(&b.1))?;
                let speed = fastest / time(Side::Ours)?;
                self.at_least(title, &format!("times as fast as {peer}"), speed, least);
            }
            Target::NoMoreMemoryThan(peer) => {
                let peak = |side| Some(finish(side)?.measurement.peak_gigabytes);
                let unit = format!("of {}'s memory", peer.name());
                self.at_most(title, &unit, peak(Side::Ours)? / peak(peer)?, 1.0);
            }
            Target::ClassSpeed(class, least) => {
                let speed = time(Side::Julia)? / time(Side::Ours)?;
                match self.classes.iter_mut().find(|known| known.0 == class) {
                    Some((_, _, speeds)) => speeds.push(speed),
                    None => self.classes.push((class, least, vec![speed])),
                }
            }
        }
        Some(())
    }

    pub fn at_least(&mut self, work: &str, unit: &str, figure: f64, least: f64) {
        self.verdict(work, unit, figure, &format!("{least:.2} or more"), figure >= least);
    }

    pub fn at_most(&mut self, work: &str, unit: &str, figure: f64, most: f64) {
        self.verdict(work, unit, figure, &format!("{most:.2} or less"), figure <= most);
    }

    fn verdict(&mut self, work: &str, unit: &str, figure: f64, target: &str, is_met: bool) {
        let met = if is_met { "yes" } else { "**no**" };
        self.verdicts.push(format!("| {work} | {figure:.2} {unit} | {target} | {met} |"));
    }

    pub fn finish(mut self) {
        for (class, least, speeds) in std::mem::take(&mut self.classes) {
            let count = speeds.len();
            let mean = (speeds.iter().map(|speed| speed.ln()).sum::<f64>() / count as f64).exp();
            let work = format!("{class} programs, geometric mean of {count}");
            self.at_least(&work, "times as fast as Julia", mean, least);
        }
        if !self.verdicts.is_empty() {
            self.start_table(&["work", "measured", "target", "met"]);
            println!("{}", self.verdicts.join("\n"));
        }
    }
}

pub fn median(samples: &[f64]) -> f64 {
    let mut sorted = samples.to_vec();
    sorted.sort_by(f64::total_cmp);
    (sorted[(sorted.len() - 1) / 2] + sorted[sorted.len() / 2]) / 2.0
}

/// The median and the range, as in `213 ms (189 to 302)`.
pub fn summary(times: &[f64]) -> String {
    let middle = median(times);
    if times.len() == 1 {
        return duration(middle);
    }
    let [low, high] = [f64::min, f64::max].map(|pick| times.iter().copied().fold(middle, pick));
    let [low, high] = [low, high].map(|time| three_digits(time * unit(middle).0));
    format!("{} ({low} to {high})", duration(middle))
}

fn duration(seconds: f64) -> String {
    let (scale, name) = unit(seconds);
    if seconds == 0.0 { String::new() } else { format!("{} {name}", three_digits(seconds * scale)) }
}

fn unit(seconds: f64) -> (f64, &'static str) {
    match seconds {
        1.0.. => (1.0, "s"),
        1e-3.. => (1e3, "ms"),
        _ => (1e6, "µs"),
    }
}

fn three_digits(number: f64) -> String {
    let decimals = usize::from(number < 100.0) + usize::from(number < 10.0);
    format!("{number:.decimals$}")
}
