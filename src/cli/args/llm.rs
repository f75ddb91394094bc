//! `--llm`: requests the target's description from a vision LLM.

use std::io::{IsTerminal, Write};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use vlhtrack_checkpoint::hub::{self, Hub};
use vlhtrack_core::Rect;
use vlhtrack_core::cube::Cube;
use vlhtrack_model::text::{LlmRequest, adapt_llm_request, parse_llm_response};

use crate::cli::output;

const HEADING: &str = "Asking a vision LLM";
const REQUEST_TIMEOUT: Duration = Duration::from_mins(10);

#[derive(clap::Args)]
pub struct LlmArgs {
    /// Send the target's crop to this OpenAI-compatible server, for a description. A key is taken from VLHTRACK_LLM_KEY
    #[arg(long = "llm", help_heading = HEADING, value_name = "ADDRESS")]
    llm_address: Option<String>,
    /// The model to request from that server
    #[arg(long, help_heading = HEADING, value_name = "NAME", requires = "llm_address")]
    #[arg(default_value = "", hide_default_value = true)]
    llm_model: String,
    /// Send each crop without asking first
    #[arg(long = "yes", help_heading = HEADING, requires = "llm_address")]
    skip_confirmation: bool,
}

impl LlmArgs {
    /// Returns the server's address and the model's name, if `--llm` is given.
    pub fn endpoint(&self) -> Option<[&str; 2]> {
        Some([self.llm_address.as_ref()?, &self.llm_model])
    }

    /// Requests a description of `rect` in `cube`. Without `--llm` it sends nothing and returns `None`.
    pub fn request_description(&self, cube: &Cube, rect: &Rect) -> Result<Option<String>> {
        let Some([address, model]) = self.endpoint() else { return Ok(None) };
        let LlmRequest { url, png, body } = LlmRequest::new(cube, rect, address, model)?;
        let crop_path = Hub::new(None).get_cache_directory()?.join("llm-crop.png");
        // `write_file` refuses to overwrite an image, which could be an input frame.
        std::fs::remove_file(&crop_path).ok();
        output::write_file(&crop_path, &png)?;
        output::print_diagnostic(format_args!("The crop in {} is to be sent to {url}", crop_path.display()));
        if !self.skip_confirmation && std::io::stdin().is_terminal() {
            write!(std::io::stderr(), "Send it? [y/N] ")?;
            let answer = std::io::stdin().lines().next().transpose()?.unwrap_or_default();
            ensure!(matches!(answer.trim().to_lowercase().as_str(), "y" | "yes"), "nothing was sent");
        }
        send_request(&url, &body).map(Some).context(url)
    }
}

fn send_request(url: &str, body: &str) -> Result<String> {
    // A proxy or a redirect would send the crop to a host that the user was not shown.
    let config = hub::configure_http_client().proxy(None).max_redirects(0).http_status_as_error(false);
    let agent = config.timeout_global(Some(REQUEST_TIMEOUT)).build().new_agent();
    let mut request = agent.post(url).content_type("application/json");
    if let Ok(key) = std::env::var("VLHTRACK_LLM_KEY") {
        request = request.header("Authorization", format!("Bearer {key}"));
    }
    let mut response = request.send(body)?;
    let (status, text) = (response.status().as_u16(), response.body_mut().read_to_string()?);
    match adapt_llm_request(body, status, &text) {
        Some(adapted_body) => send_request(url, &adapted_body),
        None => Ok(parse_llm_response(status, &text)?),
    }
}
