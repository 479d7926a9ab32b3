//! Times the example `chat` on SmolLM2-135M, in turns with `llama-bench` on a model of its sizes.

use std::path::Path;
use std::process::{Command, Stdio};

use crate::options::Options;
use crate::report::{Report, median, summary};
use crate::side::{self, Side};
use crate::{Outcome, package};

pub const ROW: &[&str] = &["chat"];

const ROUNDS: usize = 5;
const PROMPT_TOKENS: usize = 128;
const NEW_TOKENS: usize = 64;
const SMALL_CACHE: usize = 256;

/// Seconds for the prompt, and for each token after it.
type Times = [f64; 2];

struct Row {
    title: &'static str,
    format: &'static str,
    context: usize,
    /// The least speed for the prompt and for a token, as a multiple of llama.cpp's.
    targets: [Option<f64>; 2],
}

const ROWS: [Row; 4] = [
    Row { title: "Float32", format: "f32", context: SMALL_CACHE, targets: [None, Some(1.1)] },
    Row { title: "BFloat16", format: "bf16", context: SMALL_CACHE, targets: [None; 2] },
    Row { title: "8 bits", format: "q8", context: SMALL_CACHE, targets: [Some(1.); 2] },
    Row { title: "8 bits, room for 4,096", format: "q8", context: 4096, targets: [None; 2] },
];

pub fn run(options: &Options, report: &mut Report) -> Outcome<()> {
    let (target, has_peer) =
        (package().with_file_name("target"), options.peers.contains(&Side::LlamaCpp));
    let mut cargo = Command::new("cargo");
    cargo.args(["build", "--quiet", "--release", "--features", "hub", "--example", "chat"]);
    side::run(cargo.arg("--target-dir").arg(&target).current_dir(package().join("..")))?;

    report.start_table(&["SmolLM2-135M", "work", "julia-xla", "llama.cpp", "÷ ours"]);
    for row in ROWS {
        let (mut our_runs, mut their_runs) = (Vec::new(), Vec::new());
        for _ in 0..if options.is_quick { 1 } else { ROUNDS } {
            our_runs.push(ours(&target.join("release/examples/chat"), &row)?);
            if has_peer {
                their_runs.push(theirs(&options.home, row.format)?);
            }
        }
        for (part, work) in ["the prompt", "a token"].into_iter().enumerate() {
            let [ours, theirs] = [&our_runs, &their_runs]
                .map(|runs| runs.iter().map(|times| times[part]).collect::<Vec<_>>());
            print!("| {} | {work} | {} | ", row.title, summary(&ours));
            if theirs.is_empty() {
                println!("| |");
                continue;
            }
            let speed = median(&theirs) / median(&ours);
            println!("{} | {speed:.2} |", summary(&theirs));
            if let Some(least) = row.targets[part] {
                let title = format!("SmolLM2, {}, {work}", row.title);
                report.at_least(&title, "times as fast as llama.cpp", speed, least);
            }
        }
    }
    Ok(())
}

fn ours(program: &Path, row: &Row) -> Outcome<Times> {
    let mut chat = Command::new(program);
    // Each word is a token, and the model never stops repeating them.
    chat.args(["--raw", &" one two three four".repeat(PROMPT_TOKENS / 4), "--temperature", "0"]);
    chat.args(["--format", row.format, "--context", &row.context.to_string()]);
    let output = chat.args(["--tokens", &NEW_TOKENS.to_string()]).output()?;
    let printed = String::from_utf8_lossy(&output.stderr);
    let milliseconds =
        |after: &str| printed.split_once(after)?.1.split(' ').next()?.parse::<f64>().ok();
    match [&format!("[{PROMPT_TOKENS} tokens read in "), "ms, then "].map(milliseconds) {
        [Some(prompt), Some(token)] => Ok([prompt / 1e3, token / 1e3]),
        _ => Err(format!("`chat` printed: {printed}").into()),
    }
}

fn theirs(home: &Path, format: &str) -> Outcome<Times> {
    let (bench, model) =
        (Side::LlamaCpp.program(home)?, home.join(format!("smollm2-{format}.gguf")));
    if !model.exists() {
        let mut python = Command::new(bench.with_file_name("python"));
        side::run(
            python.arg("-B").arg(package().join("peers/write_gguf.py")).arg(format).arg(&model),
        )?;
    }
    let threads = std::thread::available_parallelism()?.get();
    let seconds = |prompt: usize, new: usize, before: usize| -> Outcome<f64> {
        let mut command = Command::new(&bench);
        for (option, number) in
            [("-p", prompt), ("-n", new), ("-d", before), ("-t", threads), ("-r", 1)]
        {
            command.args([option, &number.to_string()]);
        }
        let output =
            command.args(["-o", "jsonl", "-m"]).arg(&model).stderr(Stdio::null()).output()?;
        let result: serde_json::Value = serde_json::from_slice(&output.stdout)
            .map_err(|_| format!("llama-bench gave no result, and {}", output.status))?;
        Ok(result["avg_ns"].as_f64().ok_or("llama-bench gave no time")? / 1e9)
    };
    Ok([seconds(PROMPT_TOKENS, 0, 0)?, seconds(0, NEW_TOKENS, PROMPT_TOKENS)? / NEW_TOKENS as f64])
}
