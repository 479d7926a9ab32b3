//! Regular expressions, with the answers of PCRE as Julia configures it.

mod classes;
mod compile;
mod matcher;
mod parse;

use julia_native::Reply;

use super::{Answer, Arguments, list};
use compile::Program;
use matcher::{Demands, UNSET};

/// A program may make a new pattern at each trip of a loop.
const MOST_KEPT: usize = 128;

#[derive(Default)]
pub(super) struct Patterns(Vec<Compiled>);

struct Compiled {
    pattern: Vec<u8>,
    flags: Vec<u8>,
    program: Program,
}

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
        let (pattern, flags) = (arguments.bytes(0), arguments.bytes(1));
        let is_it = |it: &Compiled| it.pattern == pattern && it.flags.iter().eq(flags);
        if let Some(known) = self.0.iter().position(is_it) {
            return Ok(&self.0[known].program);
        }
        let text = str::from_utf8(pattern).map_err(|cause| cause.to_string())?;
        let program = compile::program(parse::pattern(text, &arguments.text(1))?)?;
        self.0.truncate(MOST_KEPT - 1);
        self.0.insert(0, Compiled { pattern: pattern.into(), flags: flags.into(), program });
        Ok(&self.0[0].program)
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
