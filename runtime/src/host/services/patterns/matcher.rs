//! Runs a pattern's steps on a text. It checks only the UTF-8 that it reads, so that finding every
//! match of a long text takes linear time.

use super::classes::{Class, folded, is_in_word};
use super::compile::{Program, Step};
use super::parse::{Anchor, Once};

pub(super) const UNSET: usize = usize::MAX;
/// A search may backtrack this often, and as often again for each megabyte.
const MOST_RETURNS: usize = 20_000_000;

#[derive(Clone, Copy, Default)]
pub(super) struct Demands {
    pub starts_here: bool,
    pub ends_text: bool,
    pub is_not_empty: bool,
}

type Found<T> = Result<T, &'static str>;

/// The two ends of the first match from `start` on, and of each group. Empty if there is none.
pub(super) fn find(
    program: &Program,
    text: &[u8],
    start: usize,
    demands: Demands,
) -> Result<Vec<usize>, String> {
    let mut matcher = Matcher {
        steps: &program.steps,
        text,
        start,
        demands,
        registers: vec![UNSET; program.registers],
        trail: Vec::new(),
        returns_left: MOST_RETURNS * (1 + (text.len() >> 20)),
    };
    let opening = program.steps.iter().find(|it| !matches!(it, Step::Mark(_)));
    let mut at = start;
    loop {
        if let Some(end) = matcher.run(0, at)? {
            matcher.registers.truncate(2 * (program.names.len() + 1));
            matcher.registers[..2].copy_from_slice(&[at, end]);
            return Ok(matcher.registers);
        }
        if demands.starts_here {
            return Ok(Vec::new());
        }
        // A later start inside that run would only try the same ends again.
        if let Some(Step::Run { class, most: usize::MAX, .. }) = opening
            && !program.has_references
        {
            at = matcher.take(class, at, usize::MAX)?.0;
        }
        let Some(skipped) = matcher.after(at)? else { return Ok(Vec::new()) };
        at += skipped.len_utf8();
        if let Some(Step::Run { class, least: 1.., .. }) = opening {
            while at < text.len() && text[at] < 128 && class.ascii >> text[at] & 1 == 0 {
                at += 1;
            }
        }
    }
}

/// What backtracking finds on its way.
enum Trace {
    Register(usize, usize),
    /// A step to go on with, at `at` and then at each earlier character down to `earliest`.
    Choice {
        step: usize,
        at: usize,
        earliest: usize,
    },
}

struct Matcher<'a> {
    steps: &'a [Step],
    text: &'a [u8],
    start: usize,
    demands: Demands,
    registers: Vec<usize>,
    trail: Vec<Trace>,
    returns_left: usize,
}

impl Matcher<'_> {
    /// Where these steps end, if they match from `from`.
    fn run(&mut self, mut step: usize, from: usize) -> Found<Option<usize>> {
        let (floor, mut at) = (self.trail.len(), from);
        loop {
            step += 1;
            let reached = match self.steps[step - 1] {
                Step::Run { ref class, least, most } => {
                    let (earliest, count) = self.take(class, at, least)?;
                    if count < least {
                        None
                    } else {
                        let end = self.take(class, earliest, most - least)?.0;
                        self.offer_before(step, end, earliest);
                        Some(end)
                    }
                }
                Step::Anchor(anchor) => self.holds(anchor, at)?.then_some(at),
                Step::Choose(first, second) => {
                    self.trail.push(Trace::Choice { step: second, at, earliest: at });
                    step = first;
                    continue;
                }
                Step::Jump(target) => {
                    step = target;
                    continue;
                }
                Step::Mark(register) => {
                    self.set(register, at);
                    continue;
                }
                Step::Capture { group, mark } => {
                    self.set(2 * group, self.registers[mark]);
                    self.set(2 * group + 1, at);
                    continue;
                }
                Step::SkipIfEmpty(mark) => {
                    step += usize::from(self.registers[mark] == at);
                    continue;
                }
                Step::Once(kind, next) => {
                    let end = self.run(std::mem::replace(&mut step, next), at)?;
                    match kind {
                        Once::Advance => end,
                        Once::Stay => end.and(Some(at)),
                        Once::Fail => end.is_none().then_some(at),
                    }
                }
                Step::End => {
                    let mut inner = self.trail.split_off(floor);
                    inner.retain(|it| matches!(it, Trace::Register(..)));
                    self.trail.append(&mut inner);
                    return Ok(Some(at));
                }
                Step::Retreat(count) => (0..count).try_fold(at, |at, _| self.start_before(at)),
                Step::Reference { group, ignores_case } => self.again(group, ignores_case, at)?,
                Step::Accept if self.demands.ends_text && at < self.text.len() => None,
                Step::Accept if self.demands.is_not_empty && at == from => None,
                Step::Accept => return Ok(Some(at)),
            };
            (step, at) = match reached {
                Some(end) => (step, end),
                None if let Some(choice) = self.backtrack(floor)? => choice,
                None => return Ok(None),
            };
        }
    }

    fn set(&mut self, register: usize, at: usize) {
        self.trail.push(Trace::Register(register, self.registers[register]));
        self.registers[register] = at;
    }

    fn offer_before(&mut self, step: usize, end: usize, earliest: usize) {
        if end > earliest
            && let Some(at) = self.start_before(end)
        {
            self.trail.push(Trace::Choice { step, at, earliest });
        }
    }

    fn backtrack(&mut self, floor: usize) -> Found<Option<(usize, usize)>> {
        while self.trail.len() > floor
            && let Some(trace) = self.trail.pop()
        {
            match trace {
                Trace::Register(register, old) => self.registers[register] = old,
                Trace::Choice { .. } if self.returns_left == 0 => {
                    return Err("it backtracks too much on this text");
                }
                Trace::Choice { step, at, earliest } => {
                    self.returns_left -= 1;
                    self.offer_before(step, at, earliest);
                    return Ok(Some((step, at)));
                }
            }
        }
        Ok(None)
    }

    /// Where up to `most` characters of a class end, and how many they are.
    fn take(&self, class: &Class, mut at: usize, most: usize) -> Found<(usize, usize)> {
        let mut count = 0;
        while count < most && at < self.text.len() {
            at += match self.text[at] {
                byte @ ..128 if class.ascii >> byte & 1 == 1 => 1,
                128.. if let Some(wide) = self.after(at)?.filter(|it| class.contains(*it)) => {
                    wide.len_utf8()
                }
                _ => break,
            };
            count += 1;
        }
        Ok((at, count))
    }

    fn after(&self, at: usize) -> Found<Option<char>> {
        match self.text.get(at) {
            None => Ok(None),
            Some(&byte @ ..128) => Ok(Some(byte.into())),
            Some(byte) => {
                let bytes = self.text.get(at..at + byte.leading_ones() as usize);
                let valid = bytes.and_then(|it| str::from_utf8(it).ok());
                Ok(valid.ok_or("the text is not valid UTF-8 from that byte on")?.chars().next())
            }
        }
    }

    fn start_before(&self, at: usize) -> Option<usize> {
        self.text[..at].iter().rposition(|byte| byte & 0xc0 != 0x80)
    }

    fn holds(&self, anchor: Anchor, at: usize) -> Found<bool> {
        let (before, rest) = self.text.split_at(at);
        Ok(match anchor {
            Anchor::TextStart => at == 0,
            Anchor::LineStart => at == 0 || before.ends_with(b"\n") && !rest.is_empty(),
            Anchor::SearchStart => at == self.start,
            Anchor::TextEnd => rest.is_empty(),
            Anchor::LastLineEnd => matches!(rest, [] | [b'\n']),
            Anchor::LineEnd => matches!(rest, [] | [b'\n', ..]),
            Anchor::WordBoundary(answer) => {
                let last = self.start_before(at).map_or(Ok(None), |it| self.after(it))?;
                (last.is_some_and(is_in_word) != self.after(at)?.is_some_and(is_in_word)) == answer
            }
        })
    }

    /// Where a group's text ends, if it comes again here.
    fn again(&self, group: usize, ignores_case: bool, mut at: usize) -> Found<Option<usize>> {
        let (mut from, end) = (self.registers[2 * group], self.registers[2 * group + 1]);
        if from == UNSET {
            return Ok(None);
        }
        while from < end {
            match (self.after(from)?, self.after(at)?) {
                (Some(x), Some(y)) if x == y || ignores_case && folded(x) == folded(y) => {
                    (from, at) = (from + x.len_utf8(), at + y.len_utf8());
                }
                _ => return Ok(None),
            }
        }
        Ok(Some(at))
    }
}
