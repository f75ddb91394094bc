//! Interprets the response of a vision LLM's server.

use serde_json::Value;
use vlhtrack_core::{Error, Result};

const MAX_DESCRIPTION_CHARS: usize = 400;

fn to_single_line(text: &str) -> String {
    let words = text.split(|c: char| c.is_whitespace() || c.is_control()).filter(|word| !word.is_empty());
    words.collect::<Vec<_>>().join(" ").chars().take(MAX_DESCRIPTION_CHARS).collect()
}

/// Returns the server's own explanation in `response`, which may be JSON, plain text or an HTML page.
pub(super) fn extract_error_message(response: &str) -> String {
    let json: Value = serde_json::from_str(response).unwrap_or_default();
    let fields = [&json["error"]["message"], &json["error"], &json["message"], &json["detail"]];
    match fields.into_iter().find_map(Value::as_str) {
        Some(message) => to_single_line(message),
        None if response.trim_start().starts_with('<') => "it sent a web page; check the address".into(),
        None => to_single_line(response),
    }
}

/// Returns the description in the `response` body, on one line. Fails with a readable cause if the HTTP `status` is an
/// error, or if the model did not finish a description.
pub fn parse_llm_response(status: u16, response: &str) -> Result<String> {
    let json: Value = serde_json::from_str(response).unwrap_or_default();
    let choice = &json["choices"][0];
    if !(200..300).contains(&status) || choice.is_null() {
        let cause = match status {
            429 => "the server's rate limit or quota is exceeded; try again later",
            _ => "the server gave no description",
        };
        return Err(Error::Invalid(format!(
            "{cause} (HTTP {status}): {:.200}",
            extract_error_message(response)
        )));
    }
    if choice["finish_reason"] == "length" {
        return Err(Error::Invalid(
            "the model's reply was cut off at its length limit; try another model".into(),
        ));
    }
    // A reasoning model may put a <think> block before the answer. Some chat templates omit its opening tag.
    let content = choice["message"]["content"].as_str().unwrap_or_default();
    let answer = content.rsplit("</think>").next().and_then(|answer| answer.split("<think>").next());
    match to_single_line(answer.unwrap_or_default()).trim_matches(['"', '“', '”', '*', ' ']) {
        "" => Err(Error::Invalid("the model's reply is empty, or holds only its reasoning".into())),
        sentence => Ok(sentence.to_owned()),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn parse_reply(content: Value, finish_reason: &str) -> Result<String> {
        let response =
            json!({ "choices": [{ "message": { "content": content }, "finish_reason": finish_reason }] });
        parse_llm_response(200, &response.to_string())
    }

    #[test]
    fn only_a_finished_answer_is_a_description() {
        for content in ["<think>hm</think>\n \"A red\nball.\"", "hm</think>A red ball."] {
            assert_eq!(parse_reply(content.into(), "stop").unwrap(), "A red ball.");
        }
        for content in [json!("<think>It is a red"), json!("<think>hm</think>"), json!(null)] {
            assert!(parse_reply(content, "stop").unwrap_err().to_string().contains("only its reasoning"));
        }
        assert!(
            parse_reply("A red ball with a".into(), "length").unwrap_err().to_string().contains("cut off")
        );
    }

    #[test]
    fn an_error_response_gives_a_readable_message() {
        let get_message = |status, response| parse_llm_response(status, response).unwrap_err().to_string();
        assert!(
            get_message(404, r#"{"error":{"message":"no such model"}}"#)
                .ends_with("(HTTP 404): no such model")
        );
        assert!(get_message(429, "").contains("rate limit"));
        for status in [200, 502] {
            let message = get_message(status, "\n<!DOCTYPE html><html><style>p {}</style>Bad gateway</html>");
            assert!(message.contains("web page") && !message.contains('<'), "{message}");
        }
    }
}
