//! Regular expressions, with the answers of PCRE as Julia configures it.

mod classes;
mod compile;
mod matcher;
mod parse;

use std::collections::hash_map::{Entry, HashMap};

use julia_native::Reply;

use super::{Answer, Arguments, list};
use compile::Program;
use matcher::{Demands, UNSET};

/// A program may make a new pattern at each trip of a loop.
const MOST_KEPT: usize = 256;

#[derive(Default)]
pub(super) struct Patterns(HashMap<(String, String), Program>);

impl Patterns {
    /// Each service takes a pattern and its flags first.
    pub(super) fn answer(&mut self, name: &str, arguments: Arguments) -> Option<Answer> {
        let program = self.compiled(arguments);
        Some(match name {
            "match" => program.and_then(|it| find(it, arguments)),
            "names" => program.map(|it| list(it.names.iter().map(Into::into))),
            _ => return None,
        })
    }

    fn compiled(&mut self, arguments: Arguments) -> Result<&Program, String> {
        if self.0.len() > MOST_KEPT {
            self.0.clear();
        }
        let pattern = str::from_utf8(arguments.bytes(0)).map_err(|cause| cause.to_string())?;
        Ok(match self.0.entry((pattern.into(), arguments.text(1).into())) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => {
                let program = compile::program(parse::pattern(pattern, &new.key().1)?)?;
                new.insert(program)
            }
        })
    }
}

/// `(pattern, flags, text, start, demands)`: two words for the first match and for each of its
/// groups, with the first and the last byte, or zeros. Nothing, if there is no match.
fn find(program: &Program, arguments: Arguments) -> Answer {
    let demand = |bit: u32| arguments.int(4) >> bit & 1 == 1;
    let demands = Demands { starts_here: demand(0), ends_text: demand(1), is_not_empty: demand(2) };
    let places = matcher::find(program, arguments.bytes(2), arguments.int(3) as usize, demands)?;
    let mut bytes = Vec::with_capacity(8 * places.len());
    for span in places.chunks(2) {
        let (first, last) = if span[0] == UNSET { (0, 0) } else { (span[0] + 1, span[1]) };
        bytes.extend_from_slice(&(first as u64).to_le_bytes());
        bytes.extend_from_slice(&(last as u64).to_le_bytes());
    }
    Ok(Reply { number: 0, bytes })
}

#[cfg(test)]
mod tests {
    use super::matcher::{self, Demands};
    use super::{compile, parse};

    fn failure(pattern: &str, text: &[u8]) -> String {
        let program = parse::pattern(pattern, "").and_then(compile::program);
        program.and_then(|it| matcher::find(&it, text, 0, Demands::default())).unwrap_err()
    }

    #[test]
    fn what_pcre_alone_can_match_is_refused() {
        for pattern in ["(a(?1)?)", "(a)?(?(1)b|c)", "a(*SKIP)", r"a\Kb", r"\p{Greek}", "(?<=ab?)"]
        {
            assert!(failure(pattern, b"ab").contains("not supported"), "{pattern}");
        }
        assert!(failure("b", b"a\xffb").contains("UTF-8"));
    }

    #[test]
    fn a_pattern_cannot_take_all_time_or_memory() {
        assert!(failure("(a+)+b", &[b'a'; 64]).contains("backtracks too much"));
        assert!(failure(&"(".repeat(100_000), b"").contains("too deeply"));
        assert!(failure("(((ab){1000}){1000}){1000}", b"").contains("too large"));
    }
}
