//! Makes a failing case smaller, by deleting calls and statements while the verdict stays.

use std::path::Path;
use std::{fs, io, process};

use crate::judge::{judge, write_case};

pub fn shrink(case: &str, folder: &Path) -> io::Result<String> {
    let path = [folder.join(format!("shrinking-{}.jl", process::id()))];
    let verdict = |lines: &[&str]| {
        write_case(&path[0], &lines.join("\n"))?;
        let (verdict, details) = judge(&path)?.remove(0);
        // Deleting a definition gives a fault of its own.
        io::Result::Ok((verdict, details.contains("UndefVarError")))
    };
    let mut lines: Vec<_> = case.lines().collect();
    let wanted = verdict(&lines)?;
    let calls: Vec<_> = lines.extract_if(.., |line| line.starts_with("#?")).collect();
    for call in calls {
        lines.push(call);
        if verdict(&lines)? == wanted {
            break;
        }
    }
    // Outer statements go first, and those of one depth from the end, so uses before definitions.
    for depth in 1..=lines.iter().map(|line| margin(line) / 4).max().unwrap_or(0) {
        for first in (0..lines.len()).rev() {
            let Some(length) = statement_length(&lines[first..], depth) else { continue };
            let shorter = [&lines[..first], &lines[first + length..]].concat();
            if verdict(&shorter)? == wanted {
                lines = shorter;
            }
        }
    }
    fs::remove_file(&path[0])?;
    Ok(lines.join("\n") + "\n")
}

fn margin(line: &str) -> usize {
    line.len() - line.trim_start().len()
}

/// The lines of the statement that starts here, if it is at this depth and can be deleted.
fn statement_length(lines: &[&str], depth: usize) -> Option<usize> {
    let word = |line: &str| line.split_whitespace().next().unwrap_or_default().to_owned();
    let closes = |line: &str| ["end", "else", "elseif", "catch", "finally"].contains(&&*word(line));
    let first = *lines.first()?;
    // Without these a loop or a recursion might never end.
    let is_counter = first.trim_start().starts_with(['n', '(']);
    let counts = is_counter && (first.contains(" -= ") || first.contains(" += "))
        || first.contains("depth <= 0")
        || first.contains("k = 3k + pop");
    if margin(first) != 4 * depth || first.starts_with("    return") || closes(first) || counts {
        return None;
    }
    let is_inside = |line: &&&str| {
        margin(line) > margin(first) || margin(line) == margin(first) && closes(line)
    };
    Some(1 + lines[1..].iter().take_while(is_inside).count())
}
