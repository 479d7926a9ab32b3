//! Expands the rules in `rules/` at random.

use std::collections::HashMap;
use std::sync::LazyLock;

struct Alternative {
    weight: u64,
    /// Whether it may be taken past the depth limit.
    is_shallow: bool,
    text: &'static str,
}

static RULES: LazyLock<HashMap<&str, Vec<Alternative>>> = LazyLock::new(|| {
    let (mut rules, mut name) = (HashMap::<_, Vec<_>>::new(), "");
    let files = [
        include_str!("rules/basic.txt"),
        include_str!("rules/dynamic.txt"),
        include_str!("rules/elements.txt"),
        include_str!("rules/loops.txt"),
    ];
    let lines = files.into_iter().flat_map(str::lines);
    for line in lines.filter(|line| !line.is_empty() && !line.starts_with('#')) {
        let Some((mark, text)) = line.strip_prefix("  ").and_then(|it| it.split_once(' ')) else {
            name = line;
            assert!(!rules.contains_key(name), "two rules are named {name}");
            continue;
        };
        let weight = mark.trim_end_matches('.').parse().expect("a weight");
        let is_shallow = mark.ends_with('.');
        rules.entry(name).or_default().push(Alternative { weight, is_shallow, text: text.trim() });
    }
    rules
});

/// Every alternative of a rule, in order.
pub fn list(rule: &str) -> impl DoubleEndedIterator<Item = &'static str> + use<> {
    RULES[rule].iter().map(|it| it.text)
}

/// The rules that count towards the depth of an expression, and the limit on it.
const EXPRESSIONS: [&str; 10] =
    ["int", "float", "bool", "narrow", "vector", "element", "spread", "list", "node", "string"];
const DEEPEST_EXPRESSION: usize = 2;
const DEEPEST_STATEMENT: usize = 2;

/// Where in a program a rule is expanded.
#[derive(Clone, Default)]
pub struct Scope {
    /// The prefixes of the rules that replace others here. The last comes first.
    pub dialects: Vec<String>,
    /// The statement that leaves the function.
    pub exit: String,
    /// Integers besides `i`, `j` and `k`. They are never assigned.
    pub counters: Vec<String>,
    pub in_loop: bool,
    pub expression_depth: usize,
    pub statement_depth: usize,
}

pub struct Expander {
    seed: u64,
    state: u64,
    names_used: usize,
    /// Of every vector.
    pub length: u64,
    /// The dialects that `<topic rule>` picks from.
    pub topics: Vec<&'static str>,
}

impl Expander {
    pub fn new(seed: u64) -> Self {
        let mut expander = Self { seed, state: seed, names_used: 0, length: 0, topics: Vec::new() };
        // Lowering treats arrays of up to 16 elements as it does scalars.
        expander.length = expander.pick(&[4, 6, 18, 20]);
        expander
    }

    /// SplitMix64.
    pub fn below(&mut self, bound: u64) -> u64 {
        self.state = self.state.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.state ^ (self.state >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        (mixed ^ (mixed >> 31)) % bound
    }

    pub fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len() as u64) as usize].clone()
    }

    /// Replaces each `<rule>` in the text.
    pub fn fill(&mut self, mut text: &str, scope: &Scope) -> String {
        self.names_used += usize::from(text.contains("<new>"));
        let (mut filled, new) = (String::new(), format!("n{}", self.names_used));
        while let Some((before, rule, after)) = next_rule(text) {
            filled += before;
            filled += &match rule.strip_prefix("with ") {
                Some(rule) => {
                    let mut inner = scope.clone();
                    inner.counters.push(new.clone());
                    self.expand(rule, &inner)
                }
                None if rule == "new" => new.clone(),
                None => self.expand(rule, scope),
            };
            text = after;
        }
        filled + text
    }

    fn expand(&mut self, rule: &str, scope: &Scope) -> String {
        let speaking = |dialect: &str| Scope {
            dialects: [&scope.dialects[..], &[dialect.into()]].concat(),
            ..scope.clone()
        };
        match rule.split_once(' ') {
            Some(("in", rest)) => {
                let (dialect, rule) = rest.split_once(' ').expect("a dialect and a rule");
                return self.expand(rule, &speaking(dialect));
            }
            Some(("topic", rule)) => {
                let topic = self.pick(&self.topics.clone());
                return self.expand(rule, &speaking(topic));
            }
            Some(("plain", rule)) => return self.choose(rule, &RULES[rule], scope),
            _ => {}
        }
        match rule {
            "last" => scope.counters[scope.counters.len() - 1].clone(),
            "outer" => scope.counters[scope.counters.len() - 2].clone(),
            "N" => self.length.to_string(),
            "H" => (self.length / 2).to_string(),
            "#" => self.seed.to_string(),
            "@int" if !scope.counters.is_empty() && self.below(2) == 0 => {
                self.pick(&scope.counters)
            }
            "@int" | "@settable" => self.pick(&["i", "j", "k"]).into(),
            "@float" => "x".into(),
            "@bool" => "p".into(),
            "loop" => self.expand("body", &Scope { in_loop: true, ..scope.clone() }),
            "jump" if scope.in_loop && self.below(4) > 0 => {
                self.pick(&["break", "continue"]).into()
            }
            "jump" => self.fill(&scope.exit, scope),
            _ => {
                let mut inner = scope.clone();
                inner.expression_depth += usize::from(EXPRESSIONS.contains(&rule));
                inner.statement_depth += usize::from(rule == "body");
                let mut dialects = scope.dialects.iter().rev();
                let replacement = dialects.find_map(|it| RULES.get(&*format!("{it}.{rule}")));
                let alternatives = replacement.or_else(|| RULES.get(rule));
                self.choose(rule, alternatives.unwrap_or_else(|| panic!("no rule {rule}")), &inner)
            }
        }
    }

    /// The scope's depths count this rule already.
    fn choose(&mut self, rule: &str, alternatives: &[Alternative], scope: &Scope) -> String {
        let is_deep = match rule {
            "statement" | "effect" => scope.statement_depth >= DEEPEST_STATEMENT,
            "body" => scope.statement_depth > DEEPEST_STATEMENT,
            _ => scope.expression_depth > DEEPEST_EXPRESSION,
        };
        let allowed: Vec<_> = alternatives.iter().filter(|it| it.is_shallow || !is_deep).collect();
        let mut ticket = self.below(allowed.iter().map(|it| it.weight).sum());
        for alternative in allowed {
            match ticket.checked_sub(alternative.weight) {
                Some(rest) => ticket = rest,
                None => return self.fill(alternative.text, scope),
            }
        }
        unreachable!("the ticket is below the total weight")
    }
}

/// Splits the text around its first `<rule>`. Julia's own `<` is followed by a space, `=` or `<`.
fn next_rule(text: &str) -> Option<(&str, &str, &str)> {
    let starts_name = |c: char| c.is_ascii_alphabetic() || matches!(c, '@' | '#');
    let (start, _) =
        text.match_indices('<').find(|(at, _)| text[at + 1..].starts_with(starts_name))?;
    let (rule, after) = text[start + 1..].split_once('>')?;
    Some((&text[..start], rule, after))
}
