//! `--llm`, against a mock server.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpListener;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::Value;

use crate::command::expect_success;
use crate::fixture::{Fixture, SEQUENCE};

/// Answers one chat completion request, and returns its request line and body.
fn serve_one_request(listener: &TcpListener) -> (String, Value) {
    let mut stream = BufReader::new(listener.accept().unwrap().0);
    let mut headers: Vec<String> =
        stream.by_ref().lines().map(Result::unwrap).take_while(|line| !line.is_empty()).collect();
    let content_length = headers.iter().find_map(|line| line.strip_prefix("content-length: ")).unwrap();
    let body = serde_json::from_reader(stream.by_ref().take(content_length.parse().unwrap())).unwrap();
    let response = r#"{"choices": [{"message": {"content": "A striped kite."}}]}"#;
    write!(stream.get_mut(), "HTTP/1.1 200 OK\r\nContent-Length: {}\r\n\r\n{response}", response.len())
        .unwrap();
    (headers.remove(0), body)
}

#[test]
fn llm_receives_only_the_crop_that_was_shown() {
    let (fixture, listener) = (Fixture::simulate(1, 2), TcpListener::bind("127.0.0.1:0").unwrap());
    let address = listener.local_addr().unwrap().to_string();
    let server = std::thread::spawn(move || serve_one_request(&listener));
    let (stdout, stderr) =
        expect_success(&fixture, &format!("describe {SEQUENCE} --llm {address} --llm-model small"));
    let (request_line, body) = server.join().unwrap();
    assert_eq!(stdout, "A striped kite.\n");
    assert_eq!(request_line, "POST /v1/chat/completions HTTP/1.1");

    let (_, notice) = stderr.split_once("The crop in ").unwrap();
    let (crop_path, url) = notice.split_once(" is to be sent to ").unwrap();
    assert!(url.contains(&address), "{stderr}");
    let image_url =
        format!("data:image/png;base64,{}", BASE64_STANDARD.encode(std::fs::read(crop_path).unwrap()));
    assert_eq!(body["messages"][0]["content"][0]["image_url"]["url"], image_url);
    // The rest of the body is the fixed prompt.
    assert!(body.to_string().len() < image_url.len() + 400);
}
