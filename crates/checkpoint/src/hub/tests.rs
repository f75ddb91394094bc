//! Downloads and caching, against a mock server on the loopback interface.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use super::*;
use crate::published::sha256_hex;
use crate::{TensorEntry, serialise};

/// Returns a small checkpoint and the [`HubFile`] that pins it.
fn create_checkpoint() -> (Vec<u8>, HubFile) {
    let bytes =
        serialise(&[TensorEntry::f32("kept", &[1], &[1.0]), TensorEntry::f32("pooler", &[1], &[2.0])]);
    let (byte_count, sha256) = (bytes.len() as u64, sha256_hex(&bytes).leak());
    (
        bytes,
        HubFile { repository: "owner/model", revision: "abc", name: "model.safetensors", byte_count, sha256 },
    )
}

/// What the mock server does with one request.
#[derive(Clone, Copy)]
enum Reply {
    Complete,
    /// Ignores the `Range` header.
    FromStart,
    /// Sends this many bytes of the body, and then closes the connection.
    Truncated(usize),
    /// Sends this many bytes of the body, and then nothing more.
    Stalled(usize),
    Status(u16),
}

/// Starts a server of `body` that gives `replies`, and complete ones after them. Returns a hub that uses it, and each
/// request's header in lower case.
fn start_scripted_hub(
    body: Vec<u8>,
    replies: Vec<Reply>,
    variables: &[(&str, &Path)],
) -> (Hub, Receiver<String>) {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let endpoint = format!("http://{}/", listener.local_addr().unwrap());
    let (sender, requests) = mpsc::channel();
    std::thread::spawn(move || {
        let mut stalled_streams = Vec::new();
        let replies = replies.into_iter().chain(std::iter::repeat(Reply::Complete));
        for (mut stream, reply) in listener.incoming().flatten().zip(replies) {
            let lines = BufReader::new(&stream).lines().map_while(std::io::Result::ok);
            let header =
                lines.take_while(|line| !line.is_empty()).collect::<Vec<_>>().join("\n").to_lowercase();
            let range_start =
                header.lines().find_map(|line| line.strip_prefix("range: bytes=")?.strip_suffix('-'));
            let (status, remainder) = match (reply, range_start) {
                (Reply::Status(status), _) => (status, &[][..]),
                (Reply::FromStart, _) | (_, None) => (200, &body[..]),
                (_, Some(start)) => (206, &body[start.parse().unwrap()..]),
            };
            let sent_length = if let Reply::Truncated(length) | Reply::Stalled(length) = reply {
                length
            } else {
                remainder.len()
            };
            sender.send(header).ok();
            let head = format!("HTTP/1.1 {status} X\r\nContent-Length: {}\r\n\r\n", remainder.len());
            stream.write_all(&[head.as_bytes(), &remainder[..sent_length]].concat()).ok();
            stalled_streams.extend(matches!(reply, Reply::Stalled(_)).then_some(stream));
        }
    });
    let get_variable =
        |name: &str| variables.iter().find(|(key, _)| *key == name).map(|(_, value)| value.into());
    let mut hub = Hub { endpoint, ..Hub::from_variables(None, get_variable) };
    (hub.downloader.read_timeout, hub.downloader.retry_delay) = (Duration::from_secs(1), Duration::ZERO);
    (hub, requests)
}

fn start_mock_hub(body: Vec<u8>, cache_directory: &Path) -> (Hub, Receiver<String>) {
    start_scripted_hub(body, Vec::new(), &[("VLHTRACK_CACHE", cache_directory)])
}

#[test]
fn a_download_resumes_after_a_stall_a_closed_connection_and_a_failed_call() {
    let (cache, (bytes, file)) = (tempfile::tempdir().unwrap(), create_checkpoint());
    let replies = vec![Reply::Stalled(10), Reply::Status(503), Reply::Truncated(7), Reply::Status(404)];
    let (hub, requests) = start_scripted_hub(bytes.clone(), replies, &[("VLHTRACK_CACHE", cache.path())]);
    assert!(hub.read(&file).unwrap_err().to_string().contains("404"));
    assert_eq!(hub.read(&file).unwrap(), bytes);
    let requests: Vec<String> = requests.try_iter().collect();
    assert_eq!(requests.len(), 5);
    assert!(requests[1].contains("range: bytes=10-") && requests[4].contains("range: bytes=17-"));
}

#[test]
fn a_server_that_ignores_ranges_works_and_one_that_keeps_failing_is_an_error() {
    let (cache, (bytes, file)) = (tempfile::tempdir().unwrap(), create_checkpoint());
    let replies = [vec![Reply::Status(500); 4], vec![Reply::Truncated(9), Reply::FromStart]].concat();
    let (hub, _) = start_scripted_hub(bytes.clone(), replies, &[("VLHTRACK_CACHE", cache.path())]);
    assert!(hub.read(&file).unwrap_err().to_string().contains("500"));
    assert_eq!(hub.read(&file).unwrap(), bytes);
}

#[test]
fn hf_token_is_sent_and_hf_home_is_written_and_read() {
    let (home, (bytes, file)) = (tempfile::tempdir().unwrap(), create_checkpoint());
    let variables = [("HF_HOME", home.path()), ("HF_TOKEN", Path::new("secret\n"))];
    let (hub, requests) = start_scripted_hub(bytes.clone(), Vec::new(), &variables);
    for _ in 0..2 {
        assert_eq!(hub.read(&file).unwrap(), bytes);
    }
    let requests: Vec<String> = requests.try_iter().collect();
    assert!(requests.len() == 1 && requests[0].contains("authorization: bearer secret"));
    assert!(home.path().join("hub/models--owner--model/snapshots/abc/model.safetensors").exists());
}

#[test]
fn a_file_is_downloaded_again_only_if_its_cached_copy_is_corrupt() {
    let (cache, (bytes, file)) = (tempfile::tempdir().unwrap(), create_checkpoint());
    let (hub, requests) = start_mock_hub(bytes.clone(), cache.path());
    for _ in 0..2 {
        assert_eq!(hub.read(&file).unwrap(), bytes);
    }
    assert!(requests.recv().unwrap().starts_with("get /owner/model/resolve/abc/model.safetensors "));
    assert_eq!(requests.try_iter().count(), 0);

    std::fs::write(cache.path().join("models/model/model.safetensors"), "corrupt").unwrap();
    assert_eq!(hub.read(&file).unwrap(), bytes);
    assert_eq!(requests.try_iter().count(), 1);
}

#[test]
fn a_download_with_the_wrong_hash_is_an_error_and_is_not_cached() {
    let (cache, (bytes, file)) = (tempfile::tempdir().unwrap(), create_checkpoint());
    for body in [bytes[1..].to_vec(), bytes.repeat(2)] {
        let message = start_mock_hub(body, cache.path()).0.read(&file).unwrap_err().to_string();
        assert!(message.contains("/owner/model/") && message.contains("SHA-256"), "{message}");
        assert_eq!(cache.path().join("models/model").read_dir().unwrap().count(), 0);
    }
}

#[test]
fn a_models_directory_is_verified_and_never_falls_back_to_a_download() {
    let (directory, (bytes, file)) = (tempfile::tempdir().unwrap(), create_checkpoint());
    let (mut hub, requests) = start_mock_hub(bytes.clone(), directory.path());
    hub.models_directory = Some(directory.path().join("local"));
    let path = directory.path().join("local").join("model").join("model.safetensors");
    assert!(hub.read(&file).unwrap_err().to_string().contains(path.to_str().unwrap()));

    write_atomically(&path, b"other weights").unwrap();
    assert!(hub.read(&file).unwrap_err().to_string().contains("SHA-256"));
    write_atomically(&path, &bytes).unwrap();
    assert_eq!(hub.read(&file).unwrap(), bytes);
    assert_eq!(requests.try_iter().count(), 0);
}

#[test]
fn packed_weights_are_cached_and_a_truncated_copy_is_replaced() {
    let (cache, (bytes, file)) = (tempfile::tempdir().unwrap(), create_checkpoint());
    let (hub, requests) = start_mock_hub(bytes, cache.path());
    let packed = hub.read_packed(&file).unwrap();
    assert_eq!(TensorFile::parse(&packed).unwrap().names(), ["kept"]);

    std::fs::remove_dir_all(cache.path().join("models")).unwrap();
    assert_eq!(hub.read_packed(&file).unwrap(), packed);
    assert_eq!(requests.try_iter().count(), 1);

    let path = std::fs::read_dir(cache.path().join("packed")).unwrap().next().unwrap().unwrap().path();
    std::fs::write(&path, &packed[..packed.len() - 1]).unwrap();
    assert_eq!(hub.read_packed(&file).unwrap(), packed);
    assert_eq!(std::fs::read(path).unwrap(), packed);
}
