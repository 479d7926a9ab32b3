//! Walks the prelude's names, and checks first and second derivatives at special points.
//!
//! Every name that the prelude exports and defines needs an entry in a file under `names/`. Those
//! are Julia, with these comments:
//!
//! ```text
//! #- isnan size                                     have no derivative
//! #? sin cos at REALS                               one check for each name
//! #? sum prod by A -> F(A; dims=1) at MATRICES      likewise, with the name in the place of `F`
//! #? det tr by A -> (det(A), tr(A)) at MATRICES     one check, which has to use each name
//! #? max at PAIRS as (x, y) -> y                    with Zygote's convention
//! #+ ...                                            continues the line above
//! ```
//!
//! The points are a tuple, all of one type and size. A point is a number, an array, or a tuple of
//! up to four arguments. A result is any of those too. Each paragraph of entries is one program.
//!
//! The function's values along a line through the point are extrapolated to it from either side.
//! Where the two sides agree there is a derivative, and ours has to equal it. Elsewhere ours has
//! to be that of the function after `as`, or not finite, or an error.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use julia_program::ElementType;
use julia_xla::__private::{Entry, Value};
use libtest_mimic::Trial;

use crate::generated::Generator;

const HARNESS: &str = include_str!("walk.jl");
/// A column for each part of each argument.
const DIRECTION_SIZE: [usize; 2] = [128, 8];
const DIRECTIONS: u64 = 2;
const STEP: f64 = 7e-4;
const TOLERANCE: f64 = 5e-5;

/// The weights of the values at 1 to 5 steps, for the quartic's value, slope and curvature at 0.
const EXTRAPOLATION: [[f64; 5]; 3] = [
    [5.0, -10.0, 10.0, -5.0, 1.0],
    [-77.0 / 12.0, 107.0 / 6.0, -39.0 / 2.0, 61.0 / 6.0, -25.0 / 12.0],
    [71.0 / 12.0, -59.0 / 3.0, 49.0 / 2.0, -41.0 / 3.0, 35.0 / 12.0],
];

/// A value, a slope and a curvature. All are NaN after an error.
type Jet = [f64; 3];

/// Each part is Julia.
struct Check {
    function: String,
    points: String,
    convention: Option<String>,
}

fn is_part_of_name(letter: char) -> bool {
    letter.is_alphanumeric() || "_!".contains(letter)
}

fn split_at_word<'a>(text: &'a str, word: &str) -> (&'a str, Option<&'a str>) {
    text.split_once(&format!(" {word} ")).map_or((text, None), |(head, rest)| (head, Some(rest)))
}

/// The names in an entry, and its checks.
fn parse_entry(entry: &str) -> (Vec<&str>, Vec<Check>) {
    let (entry, convention) = split_at_word(entry, "as");
    let (head, points) = split_at_word(entry, "at");
    let (names, function) = split_at_word(head, "by");
    let names: Vec<_> = names.split_whitespace().collect();
    let check = |function: String| Check {
        function,
        points: points.unwrap_or_else(|| panic!("`{entry}` has no points")).to_owned(),
        convention: convention.map(str::to_owned),
    };
    let function = function.unwrap_or("F");
    let words: Vec<_> = function.split(|letter| !is_part_of_name(letter)).collect();
    if words.contains(&"F") {
        let pieces: Vec<_> = function.split_inclusive(|letter| !is_part_of_name(letter)).collect();
        let with_name = |name: &str| {
            let filled = |piece: &&str| match piece.strip_prefix('F') {
                Some(rest) if !rest.starts_with(is_part_of_name) => format!("({name}){rest}"),
                _ => (*piece).to_owned(),
            };
            check(pieces.iter().map(filled).collect())
        };
        let checks = names.iter().map(|name| with_name(name)).collect();
        return (names, checks);
    }
    for name in &names {
        let is_word = name.starts_with(char::is_alphabetic) && !name.contains('.');
        let is_used = if is_word { words.contains(name) } else { function.contains(name) };
        assert!(is_used, "`{function}` does not use `{name}`");
    }
    (names, vec![check(function.to_owned())])
}

/// The entry `(choice, point, t, direction)`. Check `k` is choice `2k`, and its convention the next.
fn program(definitions: &str, checks: &[Check]) -> String {
    let mut text = format!(
        "{definitions}\n{HARNESS}\n\
         function entry(choice::Int, point::Int, offset::Float64, direction::Matrix{{Float64}})\n"
    );
    for (index, Check { function, points, convention }) in checks.iter().enumerate() {
        let mut add = |choice, probe, function| {
            text += &format!(
                "choice == {choice} && \
                 return probed({probe}, ({function}), {points}, point, offset, direction)\n"
            );
        };
        add(2 * index, "jet", function);
        convention.iter().for_each(|convention| add(2 * index + 1, "value_only", convention));
    }
    text + "return (NaN, NaN, NaN)\nend\n"
}

/// A line through one of a function's points.
#[derive(Clone, Copy)]
struct Line<'a> {
    entry: &'a Entry,
    choice: usize,
    point: usize,
    direction: &'a [u128],
}

impl Line<'_> {
    fn at(&self, offset: f64) -> Result<Jet, julia_xla::Error> {
        let results = self.entry.call_dynamic(&mut [
            Value::scalar(ElementType::I64, self.choice as u128),
            Value::scalar(ElementType::I64, self.point as u128),
            Value::scalar(ElementType::F64, offset.to_bits().into()),
            Value::array(ElementType::F64, &DIRECTION_SIZE, self.direction)?,
        ])?;
        Ok([0, 1, 2].map(|order| f64::from_bits(results[order].to_bits().unwrap()[0] as u64)))
    }

    /// From the values on the side that `step` leads to.
    fn limit(&self, step: f64) -> Jet {
        let value = |steps| self.at(steps * step).map_or(f64::NAN, |jet| jet[0]);
        let values = [1.0, 2.0, 3.0, 4.0, 5.0].map(value);
        [0, 1, 2].map(|order| {
            let terms = values.iter().zip(EXTRAPOLATION[order]).map(|(y, weight)| y * weight);
            terms.sum::<f64>() / step.powi(order as i32)
        })
    }

    /// Whether a derivative was compared with a number.
    fn check(&self, has_convention: bool) -> Result<bool, String> {
        let (outcome, behind, ahead) = (self.at(0.0), self.limit(-STEP), self.limit(STEP));
        let found = *outcome.as_ref().unwrap_or(&[f64::NAN; 3]);
        let is_close = |x: f64, y: f64| {
            let scale = x.abs().min(y.abs()).max(ahead[0].abs() / 100.0).max(1.0);
            (x - y).is_finite() && (x - y).abs() <= TOLERANCE * scale
        };
        let agreeing = (0..3).take_while(|&order| is_close(behind[order], ahead[order])).count();
        if agreeing == 3 && !found[0].is_finite() {
            return Err(outcome.map_or_else(|e| e.to_string(), |_| format!("it is {}", found[0])));
        }
        let smooth_orders = if is_close(found[0], ahead[0]) { agreeing } else { 0 };
        let mut is_compared = false;
        for order in 1..3 {
            let (found, expected) = (found[order], (behind[order] + ahead[order]) / 2.0);
            let fault = if order < smooth_orders {
                (!is_close(found, expected)).then(|| format!("not {expected}"))
            } else if !found.is_finite() {
                continue;
            } else if has_convention {
                let usual = Line { choice: self.choice + 1, ..*self }.limit(STEP)[order];
                (!is_close(found, usual)).then(|| format!("where the convention is {usual}"))
            } else {
                Some(format!("between {} and {}", behind[order], ahead[order]))
            };
            if let Some(fault) = fault {
                return Err(format!("derivative {order} is {found}, {fault}"));
            }
            is_compared = true;
        }
        Ok(is_compared)
    }
}

/// Its components are far from zero, so that it crosses every corner.
fn direction(seed: u64) -> Vec<u128> {
    let mut generator = Generator(seed);
    let component = |_| {
        let uniform = generator.next() as f64 / (1u64 << 52) as f64 - 1.0;
        (0.75 * uniform + 0.25f64.copysign(uniform)).to_bits().into()
    };
    (0..DIRECTION_SIZE.iter().product::<usize>()).map(component).collect()
}

fn run(title: &str, definitions: &str, checks: &[Check]) -> Result<(), String> {
    let entry = crate::compile_entry(title, &program(definitions, checks))?;
    let directions: Vec<_> = (1..=DIRECTIONS).map(|seed| direction(100 + seed)).collect();
    let mut faults = Vec::new();
    for (index, Check { function, points, convention }) in checks.iter().enumerate() {
        let line = Line { entry: &entry, choice: 2 * index, point: 0, direction: &directions[0] };
        let count = line.at(0.0).map_err(|error| error.to_string())?[0] as usize;
        let mut is_tested = false;
        for point in 1..=count {
            let along =
                |direction: &Vec<_>| Line { point, direction, ..line }.check(convention.is_some());
            let outcome: Result<Vec<_>, _> = directions.iter().map(along).collect();
            is_tested |= outcome.as_ref().map_or(true, |compared| compared.contains(&true));
            faults
                .extend(outcome.err().map(|why| format!("{function} at {points}[{point}]: {why}")));
        }
        if !is_tested {
            faults.push(format!("{function} has a derivative at none of {points}"));
        }
    }
    if faults.is_empty() { Ok(()) } else { Err(faults.join("\n")) }
}

fn paths_in(folder: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<_> = folder.read_dir().unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    paths
}

/// The name that a line at the margin of the prelude defines, or adds a method to.
fn defined_name(line: &str) -> &str {
    let keywords = ["function ", "const ", "struct ", "mutable struct ", "abstract type ", "Base."];
    let head = keywords.iter().fold(line, |line, word| line.strip_prefix(word).unwrap_or(line));
    head.trim_start_matches('(').split(['(', ')', '{', ' ']).next().unwrap_or_default()
}

fn check_coverage(listed: &BTreeSet<String>) -> Result<(), String> {
    let (mut exported, mut defined) = (BTreeSet::new(), BTreeSet::new());
    for path in paths_in("../julia-ir/prelude".as_ref()).iter().flat_map(|it| paths_in(it)) {
        let text = std::fs::read_to_string(path).unwrap().replace(",\n ", ", ");
        for line in text.lines() {
            match line.strip_prefix("export ").or(line.strip_prefix("public ")) {
                Some(names) => exported.extend(names.split(',').map(|it| it.trim().to_owned())),
                None => drop(defined.insert(defined_name(line).to_owned())),
            }
        }
    }
    let missing: Vec<_> =
        exported.intersection(&defined).filter(|it| !listed.contains(*it)).collect();
    let unknown: Vec<_> = listed.difference(&exported).collect();
    match missing.is_empty() && unknown.is_empty() {
        true => Ok(()),
        false => Err(format!("without an entry: {missing:?}\nnot exported: {unknown:?}")),
    }
}

pub fn trials() -> Vec<Trial> {
    let (mut trials, mut listed) = (Vec::new(), BTreeSet::new());
    for path in paths_in("tests/derivatives/names".as_ref()) {
        let area = path.file_stem().unwrap().to_string_lossy();
        let text = std::fs::read_to_string(&path).unwrap().replace("\n#+", "");
        for paragraph in text.split("\n\n") {
            let marked = |mark| paragraph.lines().filter_map(move |line| line.strip_prefix(mark));
            let (names, checks): (Vec<_>, Vec<_>) = marked("#? ").map(parse_entry).unzip();
            let (mut names, checks) =
                (names.concat(), Vec::from_iter(checks.into_iter().flatten()));
            let all = marked("#- ").flat_map(str::split_whitespace).chain(names.iter().copied());
            listed.extend(all.map(|name| name.rsplit('.').next().unwrap().to_owned()));
            names.dedup();
            if !checks.is_empty() {
                let (title, text) = (format!("names/{area}/{}", names.join(" ")), text.clone());
                let area = area.to_string();
                trials.push(Trial::test(title, move || Ok(run(&area, &text, &checks)?)));
            }
        }
    }
    trials.push(Trial::test("names/all have an entry", move || Ok(check_coverage(&listed)?)));
    trials
}
