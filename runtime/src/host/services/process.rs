//! Clocks, and the arguments and variables of the process.

use std::collections::BTreeMap;
use std::sync::{LazyLock, Mutex, PoisonError};
use std::time::{Duration, Instant, SystemTime};
use std::{env, thread};

use super::{Answer, Arguments, bytes, list, number};
use crate::host::streams;
use crate::{Error, Limits};

static FIRST_READING: LazyLock<Instant> = LazyLock::new(Instant::now);

/// What Julia code has stored in `ENV`, or deleted. Another thread may be reading the real variables.
static VARIABLES: Mutex<BTreeMap<String, Option<Vec<u8>>>> = Mutex::new(BTreeMap::new());

pub(super) fn answer(name: &str, arguments: Arguments) -> Option<Answer> {
    let variables = || VARIABLES.lock().unwrap_or_else(PoisonError::into_inner);
    Some(Ok(match name {
        "nanoseconds" => number(FIRST_READING.elapsed().as_nanos() as i64 + 1),
        "microseconds_since_1970" => {
            number(SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_micros() as i64)
        }
        "arguments" => list(env::args_os().skip(1)),
        "variable" => {
            let name = arguments.text(0);
            let inherited = || Some(env::var_os(&*name)?.into_encoded_bytes());
            let value = variables().get(&*name).cloned().unwrap_or_else(inherited);
            return Some(value.map(bytes).ok_or_else(String::new));
        }
        "set_variable" => {
            let value = arguments.flag(1).then(|| arguments.bytes(2).to_vec());
            number(variables().insert(arguments.text(0).into(), value).is_some())
        }
        "temporary_folder" => bytes(env::temp_dir().into_os_string().into_encoded_bytes()),
        "exit" => {
            streams::flush_output();
            std::process::exit(arguments.int(0) as i32)
        }
        _ => return None,
    }))
}

/// A deadline or a cancellation cuts it short.
pub(super) fn sleep(seconds: f64) -> Result<Answer, Error> {
    let start = Instant::now();
    let length = Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX);
    while let Some(left) = length.checked_sub(start.elapsed()) {
        thread::sleep(left.min(Limits::longest_pause()?));
    }
    Ok(Ok(number(0)))
}
