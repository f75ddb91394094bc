//! The paper's source of descriptions: a vision LLM, called through OpenAI's chat completions interface.
//!
//! This module does no I/O. It builds the request, so that the user can see exactly what would be sent.

use std::net::IpAddr;

use base64::prelude::{BASE64_STANDARD, Engine};
use image::imageops::{FilterType, resize};
use serde_json::{Map, Value, json};
use vlhtrack_core::cube::{Cube, FalseColour, to_rgba8};
use vlhtrack_core::{Error, Rect, Result};

use super::llm_response::extract_error_message;

const PROMPT: &str = "Describe the colour, shape and texture of the object in this picture, in one English sentence of at \
    most 20 words.";
/// The longer side of the image that is sent, in pixels.
const IMAGE_SIZE: f64 = 224.0;
/// The limit on a reply's length, which includes any reasoning, and the limit for a model that is known to reason.
const MAX_TOKENS: u32 = 1024;
const MAX_REASONING_TOKENS: u32 = 4096;
/// Top-level domains that are reserved for private use.
const LOCAL_DOMAINS: [&str; 3] = ["localhost", "local", "internal"];

/// Everything that a request for one description sends, and its destination.
#[derive(serde::Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct LlmRequest {
    /// The URL to post to.
    pub url: String,
    /// The inside of the box in false colour, exactly as `body` holds it.
    #[serde(with = "serde_bytes")]
    #[cfg_attr(target_arch = "wasm32", tsify(type = "Uint8Array"))]
    pub png: Vec<u8>,
    /// The JSON to post: the model's name, the prompt and `png`.
    pub body: String,
}

impl LlmRequest {
    /// `address` is the server's URL, in which the scheme, `/v1` and `/chat/completions` are optional. The default
    /// scheme is HTTPS, or HTTP for a local server.
    pub fn new(cube: &Cube, rect: &Rect, address: &str, model: &str) -> Result<Self> {
        let (url, png) = (resolve_endpoint(address)?, encode_crop(cube, rect)?);
        let image_url = json!({ "url": format!("data:image/png;base64,{}", BASE64_STANDARD.encode(&png)) });
        let content =
            json!([{ "type": "image_url", "image_url": image_url }, { "type": "text", "text": PROMPT }]);
        let messages = json!([{ "role": "user", "content": content }]);
        let body = json!({ "model": model.trim(), "messages": messages, "temperature": 0, "max_tokens": MAX_TOKENS });
        Ok(Self { url, png, body: body.to_string() })
    }
}

/// Returns the full chat completions URL of the server at `address`.
fn resolve_endpoint(address: &str) -> Result<String> {
    let address = address.trim();
    let create_error =
        || Error::Invalid(format!("\"{address}\" is not a server's address, such as http://localhost:11434"));
    let has_scheme = address.contains("://");
    let url = if has_scheme { address.to_owned() } else { format!("https://{address}") };
    let uri: http::Uri = url.parse().map_err(|_| create_error())?;
    let (Some(scheme @ ("http" | "https")), Some(authority)) = (uri.scheme_str(), uri.authority()) else {
        return Err(create_error());
    };
    // The part before an @ is user information, which can be mistaken for the host.
    if authority.as_str().contains('@') || authority.host().is_empty() {
        return Err(create_error());
    }
    let scheme = if !has_scheme && is_local_host(authority.host()) { "http" } else { scheme };
    let base_path = uri.path().trim_end_matches('/').trim_end_matches("/chat/completions");
    let base_path = if base_path.is_empty() { "/v1" } else { base_path };
    let query = uri.query().map_or(String::new(), |query| format!("?{query}"));
    Ok(format!("{scheme}://{authority}{base_path}/chat/completions{query}"))
}

/// Returns the inside of `rect` in false colour as a PNG, scaled so that its longer side is `IMAGE_SIZE`.
fn encode_crop(cube: &Cube, rect: &Rect) -> Result<Vec<u8>> {
    let (rect, false_colour) = (cube.clip_box(rect)?, FalseColour::new(cube));
    let [width, height] = rect.size().map(|side| side.round().max(1.0) as u32);
    let crop = image::RgbaImage::from_fn(width, height, |x, y| {
        let point = [rect.x + f64::from(x) + 0.5, rect.y + f64::from(y) + 0.5];
        image::Rgba(to_rgba8(false_colour.rgb(cube.spectrum_at(point))))
    });
    let [width, height] =
        rect.size().map(|side| (side * IMAGE_SIZE / rect.w.max(rect.h)).round().max(1.0) as u32);
    let mut png = std::io::Cursor::new(Vec::new());
    let resized = resize(&crop, width, height, FilterType::Triangle);
    resized.write_to(&mut png, image::ImageFormat::Png).expect("writing to memory cannot fail");
    Ok(png.into_inner())
}

/// Returns a request body to send instead of `body`, if `response` rejects one of its optional parameters. OpenAI's
/// reasoning models reject both. `max_completion_tokens` cannot be the default, because Ollama ignores it.
pub fn adapt_llm_request(body: &str, status: u16, response: &str) -> Option<String> {
    let (mut request, message): (Map<String, Value>, _) =
        (serde_json::from_str(body).ok()?, extract_error_message(response));
    let is_rejected =
        |name: &&str| matches!(status, 400 | 422) && message.contains(name) && request.contains_key(*name);
    let name = ["max_tokens", "temperature"].into_iter().find(is_rejected)?;
    request.remove(name);
    if name == "max_tokens" {
        request.insert("max_completion_tokens".into(), MAX_REASONING_TOKENS.into());
    }
    Some(Value::from(request).to_string())
}

/// Returns true if `host` is this machine or on a private network, where a server seldom has a certificate.
fn is_local_host(host: &str) -> bool {
    match host.trim_matches(['[', ']']).parse() {
        Ok(IpAddr::V4(ip)) => {
            ip.is_loopback() || ip.is_private() || ip.is_link_local() || ip.is_unspecified()
        }
        Ok(IpAddr::V6(ip)) => ip.is_loopback() || ip.is_unique_local() || ip.is_unicast_link_local(),
        Err(_) => host
            .to_ascii_lowercase()
            .rsplit_once('.')
            .is_none_or(|(_, suffix)| LOCAL_DOMAINS.contains(&suffix)),
    }
}

#[cfg(test)]
mod tests {
    use vlhtrack_core::cube::Bands;

    use super::*;

    #[test]
    fn an_address_resolves_with_or_without_its_scheme_and_path() {
        for address in [
            "localhost:8080",
            " http://localhost:8080/",
            "localhost:8080/v1",
            "HTTP://localhost:8080/v1/chat/completions/",
        ] {
            assert_eq!(resolve_endpoint(address).unwrap(), "http://localhost:8080/v1/chat/completions");
        }
        for address in ["", "file:///x", "a b", "http://localhost@example.org"] {
            assert!(resolve_endpoint(address).is_err(), "{address}");
        }
    }

    #[test]
    fn the_crop_contains_no_pixel_from_outside_the_box() {
        let values = ndarray::Array3::from_shape_fn((40, 40, 1), |(y, x, _)| {
            if (10..30).contains(&x) && (5..15).contains(&y) { 0.0 } else { 255.0 }
        });
        let png = encode_crop(&Cube::new(values, Bands::Photo).unwrap(), &Rect::new(10.0, 5.0, 20.0, 10.0))
            .unwrap();
        let image = image::load_from_memory(&png).unwrap().into_rgb8();
        assert_eq!(image.dimensions(), (224, 112));
        assert!(image.iter().all(|level| *level == 0));
    }

    #[test]
    fn an_address_without_a_scheme_is_https_unless_it_is_local() {
        for host in [
            "127.0.0.1:1",
            "[::1]:1",
            "192.168.1.5:1",
            "10.0.0.1",
            "gpu-box:1",
            "Studio.LOCAL",
            "a.localhost",
        ] {
            assert!(resolve_endpoint(host).unwrap().starts_with("http://"), "{host}");
        }
        for host in ["api.example.org/v1", "203.0.113.7:8080", "localhost.example.org", "10.example.org"] {
            assert!(resolve_endpoint(host).unwrap().starts_with("https://"), "{host}");
        }
        assert!(resolve_endpoint("http://example.org").unwrap().starts_with("http://"));
    }

    #[test]
    fn each_rejected_parameter_is_replaced_once() {
        let body = json!({ "model": "m", "temperature": 0, "max_tokens": 5 }).to_string();
        let token_error =
            r#"{"error":{"message":"'max_tokens' is not supported. Use 'max_completion_tokens'."}}"#;
        let temperature_error = r#"{"error":{"message":"'temperature' does not support 0"}}"#;
        assert_eq!(adapt_llm_request(&body, 429, token_error), None);
        assert_eq!(adapt_llm_request(&body, 400, r#"{"error":"no such model"}"#), None);
        let body = adapt_llm_request(&body, 400, token_error).unwrap();
        let body = adapt_llm_request(&body, 400, temperature_error).unwrap();
        assert_eq!(body, json!({ "model": "m", "max_completion_tokens": MAX_REASONING_TOKENS }).to_string());
        assert_eq!(
            [token_error, temperature_error].map(|error| adapt_llm_request(&body, 400, error)),
            [None, None]
        );
    }
}
