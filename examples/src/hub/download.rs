//! Downloads into the cache that Python's `huggingface_hub` uses.

use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;
use std::{env, fs, thread};

use hf_hub::progress::{DownloadEvent, ProgressEvent, ProgressHandler};
use hf_hub::{HFClient, HFClientBuilder, HFError};
use indicatif::{ProgressBar, ProgressStyle};

use super::is_set;
use crate::Outcome;

/// `None` if the model has no such file, or if only the cache may be asked and lacks it. One that is
/// in the cache is not checked for updates.
pub fn download(model: &str, file: &str) -> Outcome<Option<PathBuf>> {
    let seconds = env::var("HF_HUB_DOWNLOAD_TIMEOUT").ok().and_then(|it| it.parse().ok());
    let patience = (!is_set("HF_HUB_OFFLINE")).then(|| Duration::from_secs(seconds.unwrap_or(60)));
    let found = download_with(HFClient::builder(), model, file, patience);
    Ok(found.map_err(|cause| format!("cannot fetch {file} of {model}: {cause}"))?)
}

/// `patience` is for a transfer that stalls. Without it, only the cache is asked.
fn download_with(
    hub: HFClientBuilder,
    model: &str,
    file: &str,
    patience: Option<Duration>,
) -> Outcome<Option<PathBuf>> {
    let (owner, name) = hf_hub::split_id(model);
    let repository = hub.build_sync()?.model(owner, name);
    let cached = repository.download_file().filename(file).local_files_only(true).send();
    let (Err(HFError::LocalEntryNotFound { .. }), Some(patience)) = (&cached, patience) else {
        return explained(cached);
    };
    let (bar, (sender, outcome)) = (Bar::new(file)?, mpsc::channel());
    let (shown, file) = (bar.0.clone(), file.to_owned());
    thread::spawn(move || {
        sender.send(repository.download_file().filename(file).progress(bar).send())
    });
    let found = loop {
        let before = shown.position();
        match outcome.recv_timeout(patience) {
            Ok(found) => break explained(found)?,
            Err(RecvTimeoutError::Timeout) if shown.position() > before => {}
            Err(_) => return Err(format!("nothing has arrived for {patience:?}").into()),
        }
    };
    found.map(|path| whole(&path, shown.length()).map(|()| path)).transpose()
}

fn explained(found: Result<PathBuf, HFError>) -> Outcome<Option<PathBuf>> {
    match found {
        Ok(path) => Ok(Some(path)),
        Err(HFError::EntryNotFound { .. } | HFError::LocalEntryNotFound { .. }) => Ok(None),
        Err(HFError::AuthRequired { .. } | HFError::Forbidden { .. }) => {
            Err("there is no such model, or it needs an HF_TOKEN with access".into())
        }
        Err(error) => Err(error.into()),
    }
}

/// `hf-hub` stores whatever a transfer gives, even a page about an error.
fn whole(path: &Path, announced: Option<u64>) -> Outcome<()> {
    let length = fs::metadata(path)?.len();
    let Some(announced) = announced.filter(|&it| it != 0 && it != length) else { return Ok(()) };
    fs::remove_file(fs::canonicalize(path)?)?;
    fs::remove_file(path)?;
    Err(format!("the server sent {length} bytes in the place of {announced}; try again").into())
}

struct Bar(ProgressBar);

impl Bar {
    fn new(file: &str) -> Outcome<Self> {
        let is_hidden = is_set("HF_HUB_DISABLE_PROGRESS_BARS");
        let bar = if is_hidden { ProgressBar::hidden() } else { ProgressBar::no_length() };
        let style = ProgressStyle::with_template("{msg} {wide_bar} {bytes}/{total_bytes}, {eta}")?;
        Ok(Self(bar.with_style(style).with_message(file.to_owned())))
    }
}

impl ProgressHandler for Bar {
    fn on_progress(&self, event: &ProgressEvent) {
        let ProgressEvent::Download(event) = event else { return };
        match event {
            DownloadEvent::Start { total_bytes, .. } => {
                eprintln!("fetching {}", self.0.message());
                self.0.set_length(*total_bytes);
            }
            DownloadEvent::Progress { files } => {
                files.iter().for_each(|file| self.0.set_position(file.bytes_completed));
            }
            DownloadEvent::AggregateProgress { bytes_completed, .. } => {
                self.0.set_position(*bytes_completed);
            }
            DownloadEvent::Complete => self.0.finish_and_clear(),
        }
    }
}

#[cfg(test)]
mod tests {
    use std::io::{BufRead, BufReader, Write};
    use std::net::TcpListener;

    use super::*;

    /// Serves `a/whole` to the holder of a token, and only the start of `a/cut`. It announces
    /// `a/busy` and then fails, and never answers for `a/stalled`.
    fn serve() -> String {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let address = listener.local_addr().unwrap();
        std::thread::spawn(move || {
            let mut stalled = Vec::new();
            for mut stream in listener.incoming().flatten() {
                let lines = BufReader::new(&stream).lines().map_while(Result::ok);
                let request: String = lines.take_while(|line| !line.is_empty()).collect();
                let (status, length) = match request.split(' ').nth(1) {
                    _ if !request.contains("Bearer secret") => (401, 4),
                    Some("/a/whole/resolve/main/file") => (200, 4),
                    Some("/a/cut/resolve/main/file") => (200, 9),
                    Some("/a/busy/resolve/main/file") if request.starts_with("HEAD") => (200, 9),
                    Some("/a/busy/resolve/main/file") => (403, 4),
                    Some("/a/stalled/resolve/main/file") => {
                        stalled.push(stream);
                        continue;
                    }
                    _ => (404, 4),
                };
                let body = if request.starts_with("HEAD") { "" } else { "data" };
                let _ = write!(
                    stream,
                    "HTTP/1.1 {status} -\r\nContent-Length: {length}\r\nConnection: close\r\n\
                     ETag: \"34cd\"\r\nX-Repo-Commit: 12ab\r\n\r\n{body}"
                );
            }
        });
        format!("http://{address}")
    }

    #[test]
    fn only_whole_files_enter_the_cache() {
        let (cache, endpoint) = (tempfile::tempdir().unwrap(), serve());
        let fetch = |model, file, token: &str, is_offline: bool| {
            let hub = HFClient::builder().endpoint(&endpoint).cache_dir(cache.path());
            let patience = Duration::from_secs(if model == "a/stalled" { 1 } else { 60 });
            download_with(hub.token(token), model, file, (!is_offline).then_some(patience))
        };
        for (model, token, text) in [
            ("a/whole", "wrong", "HF_TOKEN"),
            ("a/cut", "secret", "body"),
            ("a/busy", "secret", "4 bytes in the place of 9"),
            ("a/stalled", "secret", "nothing has arrived"),
        ] {
            let error = fetch(model, "file", token, false).unwrap_err().to_string();
            assert!(error.contains(text), "{error}");
            assert_eq!(fetch(model, "file", token, true).unwrap(), None);
        }
        let path = fetch("a/whole", "file", "secret", false).unwrap().unwrap();
        assert_eq!(path, cache.path().join("models--a--whole/snapshots/12ab/file"));
        assert_eq!(std::fs::read(&path).unwrap(), b"data");
        assert_eq!(fetch("a/whole", "file", "wrong", true).unwrap(), Some(path));
        for is_offline in [false, true] {
            assert_eq!(fetch("a/whole", "absent", "secret", is_offline).unwrap(), None);
        }
    }
}
