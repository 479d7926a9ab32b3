//! Random loops over integers give the same results and errors with the passes on and off.
//!
//! `LOOP_SEEDS=FIRST..END` chooses the seeds.

use julia_program::ElementType;
use julia_xla::__private::Value;
use julia_xla::Pass;

use crate::passes::outcome;
use crate::{entries_at, int, stablehlo};

struct Generator(u64);

impl Generator {
    fn below(&mut self, count: usize) -> usize {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(0x9e37_79b9_7f4a_7c15);
        (self.0 >> 33) as usize % count
    }

    fn pick(&mut self, choices: &[&'static str]) -> &'static str {
        choices[self.below(choices.len())]
    }

    /// Most are within 1:80. `i` is the innermost counter, and `j` the one around it.
    fn index(&mut self) -> &'static str {
        match self.below(5) {
            0 => self.pick(&["i + 1", "i - 1", "i + 2", "i + p", "i - q", "i + 40"]),
            1 => {
                self.pick(&["81 - i", "j", "7", "p + 5", "i + j", "2i", "1 + (x[i] & 63)", "i - j"])
            }
            _ => "i",
        }
    }

    fn element(&mut self, vectors: &[&'static str], matrices: &[&'static str]) -> String {
        if self.below(2) == 0 {
            return format!("{}[{}]", self.pick(vectors), self.index());
        }
        let (matrix, inner) = (self.pick(matrices), self.index());
        let outer = self.pick(&["j", "j", "j", "j", "j - 1", "j + 1", "j + q", "9", "i"]);
        match self.below(5) {
            0 => format!("{matrix}[{outer}, {inner}]"),
            _ => format!("{matrix}[{inner}, {outer}]"),
        }
    }

    fn target(&mut self) -> String {
        self.element(&["a", "a", "b"], &["A", "A", "B"])
    }

    fn number(&mut self, depth: usize) -> String {
        if depth == 0 {
            return match self.below(12) {
                0 => self.pick(&["i", "j", "p", "3", "s"]).into(),
                1..=4 => self.element(&["a", "b", "c"], &["A", "B"]),
                _ => self.element(&["x"], &["X"]),
            };
        }
        let [left, right] = [0, depth - 1].map(|depth| self.number(depth));
        match self.below(5) {
            0 => format!("min({left}, {right})"),
            1 => format!("({} ? {left} : {right})", self.condition()),
            _ => format!("({left} {} {right})", self.pick(&["+", "-", "*", "⊻"])),
        }
    }

    fn condition(&mut self) -> String {
        match self.below(2) {
            0 => self
                .pick(&["i > 1", "i < 80", "i != j", "i > j", "p > 0", "i + p <= 80", "i > q"])
                .into(),
            _ => format!("{} > 20", self.number(0)),
        }
    }

    fn statement(&mut self) -> String {
        let depth = self.below(3);
        let (target, value) = (self.target(), self.number(depth));
        match self.below(20) {
            0..=4 => format!("{target} = {value}"),
            5..=6 => format!("{target} += {value}"),
            7..=8 => format!("{target} = max({target}, {value})"),
            9..=11 => format!("if {}; {}; end", self.condition(), self.statement()),
            12 => format!(
                "if {}; {target} = {value}; else; {}; end",
                self.condition(),
                self.statement()
            ),
            13..=15 => format!(
                "{}{value})",
                self.pick(&["s += (", "s -= (", "t = max(t, ", "t = 3t + (", "t = ("])
            ),
            16 => format!("if {value} > s; s = {value}; t = i; end"),
            17 => format!("{} && continue", self.condition()),
            18 => format!(
                "x[i] == 40 + p && {}",
                self.pick(&["break", "error(\"at \", i)", "return a, b, A, B, i, j"])
            ),
            _ => format!("u = 0; for k in 1:3; u = 2u + x[i + k]; end; {target} = u"),
        }
    }

    fn function(&mut self, seed: u64) -> String {
        let outer = self.pick(&["3:38", "3:38", "3:38", "37:-1:4", "5:5", "3:(20 + p)", "1:80"]);
        let inner = self.pick(&[
            "3:39",
            "3:39",
            "3:39",
            "3:76",
            "39:-1:3",
            "1:80",
            "(p + 4):(q + 74)",
            "(j + 1):78",
            "76:-1:(p + 4)",
            "3:2:77",
            "3:5",
        ]);
        let body: Vec<_> = (0..=self.below(3)).map(|_| self.statement()).collect();
        let alias = self.pick(&["a", "b", "x", "x", "p > 0 ? a : x"]);
        format!(
            "function seed_{seed}(x::Vector{{Int}}, X::Matrix{{Int}}, p::Int, q::Int)
    a, b, A, B, s, t = copy(x), reverse(x), copy(X), X .- 1, 0, 0
    c = {alias}
    for j in {outer}
        for i in {inner}
            {}
        end
    end
    return a, b, A, B, s, t
end\n",
            body.join("\n            ")
        )
    }
}

#[test]
fn random_loops_agree_with_the_passes_off() {
    let seeds = std::env::var("LOOP_SEEDS").unwrap_or("0..16".into());
    let (first, end) = seeds.split_once("..").expect("LOOP_SEEDS=FIRST..END");
    let seeds = first.parse().unwrap()..end.parse().unwrap();
    let sources: Vec<_> = seeds.map(|seed| Generator(seed * 7919).function(seed)).collect();
    let file = tempfile::Builder::new().suffix(".jl").tempfile().unwrap();
    std::fs::write(&file, sources.concat()).unwrap();

    let mut data = Generator(1);
    let [x, matrix] = [&[80][..], &[80, 80]].map(|size| {
        let elements: Vec<_> = (0..size.iter().product()).map(|_| data.below(50) as u128).collect();
        Value::array(ElementType::I64, size, &elements).unwrap()
    });
    let arguments = |(p, q): (i64, i64)| [x.clone(), matrix.clone(), int(p as u64), int(q as u64)];
    let mut rewritten = 0;
    for (name, entry) in entries_at(file.path()) {
        let scalar = entry.without(Pass::LoopVectorization);
        let plain = scalar.without(Pass::RangeProofs).without(Pass::NativeLoops);
        for values in [(0, 0), (1, 2), (-1, 1), (2, -2), (-5, 7), (9, 0)].map(arguments) {
            let source = sources.iter().find(|it| it.contains(&format!(" {name}("))).unwrap();
            let [on, off] = [&entry, &plain].map(|entry| outcome(entry, &values));
            assert!(on == off, "{source}{values:?}\n{:?}\n{:?}", on.err(), off.err());
        }
        let [on, off] = [&entry, &scalar].map(|it| stablehlo(it, &arguments((0, 0))));
        rewritten += usize::from(on != off);
    }
    println!("{rewritten} of {} were rewritten", sources.len());
    assert!(4 * rewritten >= sources.len());
}
