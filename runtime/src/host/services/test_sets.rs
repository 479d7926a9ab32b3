//! Counts the outcomes in each `@testset`, and lays out their table.

use std::fmt::Write;
use std::time::{Duration, Instant};

use julia_native::Reply;
use julia_program::unicode::text_width;

use super::{Answer, Arguments, bytes, number};

/// The prelude numbers the outcomes in this order.
const HEADINGS: [&str; 5] = ["Pass", "Fail", "Error", "Broken", "Total"];
const FAIL: usize = 1;
const ERROR: usize = 2;
const TOTAL: usize = 4;
const TITLE: &str = "Test Summary:";

#[derive(Default)]
pub(super) struct TestSets {
    /// Those that have begun, from the outermost.
    open: Vec<TestSet>,
    /// Where the tests that did not pass stand.
    places: Vec<String>,
}

struct TestSet {
    name: String,
    is_verbose: bool,
    start: Instant,
    duration: Duration,
    /// With those of its children.
    counts: [u64; HEADINGS.len()],
    children: Vec<TestSet>,
}

impl TestSets {
    pub(super) fn answer(&mut self, name: &str, arguments: Arguments) -> Option<Answer> {
        Some(match name {
            "begin" => {
                let (name, is_verbose) = (arguments.text(0).into(), arguments.flag(1));
                let (start, (duration, counts, children)) = (Instant::now(), Default::default());
                self.open.push(TestSet { name, is_verbose, start, duration, counts, children });
                Ok(number(0))
            }
            "record" => self.record(arguments.int(0) as usize, &arguments.text(1)),
            "end" => Ok(self.end()?),
            "failures" => Ok(bytes(std::mem::take(&mut self.places).join(", "))),
            _ => return None,
        })
    }

    /// Gives the name of the innermost set, and fails if there is none.
    fn record(&mut self, outcome: usize, place: &str) -> Answer {
        let name = self.open.last().ok_or_else(String::new)?.name.clone();
        for set in &mut self.open {
            set.counts[outcome] += 1;
            set.counts[TOTAL] += 1;
        }
        if matches!(outcome, FAIL | ERROR) && !self.places.iter().any(|known| known == place) {
            self.places.push(place.into());
        }
        Ok(bytes(name))
    }

    /// For the outermost set, its table and how many of its tests did not pass.
    fn end(&mut self) -> Option<Reply> {
        let mut set = self.open.pop()?;
        set.duration = set.start.elapsed();
        Some(match self.open.last_mut() {
            Some(parent) => {
                parent.children.push(set);
                Reply::default()
            }
            None => Reply { number: set.failures() as i64, bytes: set.table().into() },
        })
    }
}

impl TestSet {
    fn failures(&self) -> u64 {
        self.counts[FAIL] + self.counts[ERROR]
    }

    fn time(&self) -> String {
        let tenths = (self.duration.as_secs_f64() * 10.0).round() as u64;
        match (tenths / 600, tenths % 600) {
            (0, rest) => format!("{}.{}s", rest / 10, rest % 10),
            (minutes, rest) => format!("{minutes}m{:02}.{}s", rest / 10, rest % 10),
        }
    }

    /// Each row's indented name, and its set.
    fn rows(&self, depth: usize) -> Vec<(String, &Self)> {
        let own = (format!("{}{}", "  ".repeat(depth), self.name), self);
        let children = self.children.iter().filter(|_| self.is_verbose || self.failures() > 0);
        [own].into_iter().chain(children.flat_map(|child| child.rows(depth + 1))).collect()
    }

    fn table(&self) -> String {
        let rows = self.rows(0);
        let margin = rows.iter().map(|row| text_width(&row.0)).fold(TITLE.len(), usize::max);
        let columns = (0..HEADINGS.len()).filter(|&it| it == TOTAL || self.counts[it] > 0);
        let line = |name: &str, cell: &dyn Fn(usize) -> String, time: &str| {
            let mut line = format!("{name}{} | ", " ".repeat(margin - text_width(name)));
            for column in columns.clone() {
                let width = HEADINGS[column].len().max(self.counts[column].to_string().len());
                let _ = write!(line, "{:>width$}  ", cell(column));
            }
            format!("{line}{time:>0$}\n", self.time().len())
        };
        let mut table = line(TITLE, &|column| HEADINGS[column].into(), "Time");
        for (name, set) in &rows {
            let cell = |column| match set.counts[column] {
                0 if column != TOTAL => String::new(),
                count => count.to_string(),
            };
            table += &line(name, &cell, &set.time());
        }
        table
    }
}
