//! Downloads into the cache that Python's `huggingface_hub` uses.

use std::env;
use std::path::PathBuf;
use std::time::Duration;

use hf_hub::progress::{DownloadEvent, ProgressEvent, ProgressHandler};
use hf_hub::{HFClient, HFClientBuilder, HFError};
use indicatif::{ProgressBar, ProgressStyle};

use crate::Outcome;

/// `None` if the model has no such file. One that is in the cache is not checked for updates.
pub fn download(model: &str, file: &str) -> Outcome<Option<PathBuf>> {
    let seconds = env::var("HF_HUB_DOWNLOAD_TIMEOUT").ok().and_then(|it| it.parse().ok());
    let patience = Duration::from_secs(seconds.unwrap_or(30));
    let client = reqwest::Client::builder().connect_timeout(patience).read_timeout(patience);
    let hub = HFClient::builder().client(client.build()?);
    let found = download_with(hub, model, file, is_set("HF_HUB_OFFLINE"));
    Ok(found.map_err(|cause| format!("cannot fetch {file} of {model}: {cause}"))?)
}

fn is_set(variable: &str) -> bool {
    env::var(variable).is_ok_and(|it| ["1", "on", "yes", "true"].contains(&&*it.to_lowercase()))
}

fn download_with(
    hub: HFClientBuilder,
    model: &str,
    file: &str,
    is_offline: bool,
) -> Outcome<Option<PathBuf>> {
    let (owner, name) = hf_hub::split_id(model);
    let repository = hub.build_sync()?.model(owner, name);
    let request = || repository.download_file().filename(file);
    let found = match request().local_files_only(true).send() {
        Err(HFError::LocalEntryNotFound { .. }) if is_offline => {
            return Err("it is not in the cache, and HF_HUB_OFFLINE is set".into());
        }
        Err(HFError::LocalEntryNotFound { .. }) => request().progress(Bar::new(file)?).send(),
        cached => cached,
    };
    match found {
        Ok(path) => Ok(Some(path)),
        Err(HFError::EntryNotFound { .. }) => Ok(None),
        Err(HFError::AuthRequired { .. } | HFError::Forbidden { .. }) => {
            Err("there is no such model, or it needs an HF_TOKEN with access".into())
        }
        Err(error) => Err(error.into()),
    }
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

    /// Serves `a/whole` to the holder of a token, and only the start of `a/cut`.
    fn serve() -> String {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let address = listener.local_addr().unwrap();
        std::thread::spawn(move || {
            for mut stream in listener.incoming().flatten() {
                let lines = BufReader::new(&stream).lines().map_while(Result::ok);
                let request: String = lines.take_while(|line| !line.is_empty()).collect();
                let (status, length) = match request.split(' ').nth(1) {
                    _ if !request.contains("Bearer secret") => (401, 4),
                    Some("/a/whole/resolve/main/file") => (200, 4),
                    Some("/a/cut/resolve/main/file") => (200, 9),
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
        let fetch = |model, file, token: &str, is_offline| {
            let hub = HFClient::builder().endpoint(&endpoint).cache_dir(cache.path());
            download_with(hub.token(token).retry_max_attempts(1), model, file, is_offline)
        };
        for (model, token, is_offline, text) in [
            ("a/whole", "secret", true, "HF_HUB_OFFLINE"),
            ("a/whole", "wrong", false, "HF_TOKEN"),
            ("a/cut", "secret", false, "body"),
            ("a/cut", "secret", true, "not in the cache"),
        ] {
            let error = fetch(model, "file", token, is_offline).unwrap_err().to_string();
            assert!(error.contains(text), "{error}");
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
