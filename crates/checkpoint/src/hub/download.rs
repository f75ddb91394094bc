//! HTTP downloads that time out, retry and resume, with a progress bar.

use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::path::Path;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use ureq::config::ConfigBuilder;
use ureq::http::StatusCode;
use ureq::tls::{RootCerts, TlsConfig};
use ureq::typestate::AgentScope;

use super::HubFile;

const CONNECT_TIMEOUT: Duration = Duration::from_secs(30);
/// A download fails after this many consecutive attempts that get no further than an earlier one.
const MAX_FAILED_ATTEMPTS: u32 = 4;

/// Returns the configuration of an HTTP client that trusts the system's certificates and has a connect timeout.
pub fn configure_http_client() -> ConfigBuilder<AgentScope> {
    let tls = TlsConfig::builder().root_certs(RootCerts::PlatformVerifier).build();
    ureq::Agent::config_builder().tls_config(tls).timeout_connect(Some(CONNECT_TIMEOUT))
}

#[derive(Clone)]
pub(super) struct Downloader {
    /// A Hugging Face access token. It is not passed on after a redirect.
    pub token: Option<String>,
    /// The longest wait for the next bytes.
    pub read_timeout: Duration,
    /// The delay after a failed attempt. It doubles after each further one.
    pub retry_delay: Duration,
}

impl Downloader {
    pub fn new(token: Option<String>) -> Self {
        Self { token, read_timeout: Duration::from_secs(30), retry_delay: Duration::from_millis(500) }
    }

    /// Downloads `file` from `url` to `path`, verifies its hash and returns it. The bytes so far are kept in
    /// `PATH.partial`, from which a later call resumes. Progress goes to standard error.
    pub fn download_file(&self, file: &HubFile, url: &str, path: &Path) -> io::Result<Vec<u8>> {
        let HubFile { repository, name, byte_count, .. } = *file;
        std::fs::create_dir_all(path.with_file_name(""))?;
        let partial_path = path.with_added_extension("partial");
        let mut partial = File::options().create(true).append(true).read(true).open(&partial_path)?;
        // Another process may be downloading the same file, and may have finished when it releases the lock.
        partial.lock()?;
        if let Ok(bytes) = file.read_verified(path) {
            return Ok(bytes);
        }
        writeln!(io::stderr(), "Downloading {repository}/{name} ({:.1} MB), once", byte_count as f64 / 1e6)
            .ok();
        let style = ProgressStyle::with_template("{msg} {wide_bar} {bytes}/{total_bytes}, {eta} left");
        let progress = ProgressBar::new(byte_count)
            .with_style(style.expect("the template is valid"))
            .with_message(name)
            .with_finish(ProgressFinish::AndClear);
        self.complete_file(url, &mut partial, byte_count, &progress)?;

        let mut bytes = Vec::new();
        partial.rewind()?;
        partial.read_to_end(&mut bytes)?;
        let result = file.verify_hash(bytes);
        match result {
            Ok(_) => std::fs::rename(partial_path, path)?,
            Err(_) => std::fs::remove_file(partial_path)?,
        }
        result
    }

    /// Appends to `partial` until it has `byte_count` bytes, or the server has no more.
    fn complete_file(
        &self,
        url: &str,
        partial: &mut File,
        byte_count: u64,
        progress: &ProgressBar,
    ) -> io::Result<()> {
        let (mut max_length, mut failure_count) = (partial.metadata()?.len(), 0);
        while max_length < byte_count {
            let Err(error) = self.append_remainder(url, partial, byte_count, progress) else { break };
            let length = partial.metadata()?.len();
            failure_count = if length > max_length { 0 } else { failure_count + 1 };
            max_length = max_length.max(length);
            let is_permanent = matches!(error, ureq::Error::StatusCode(400..=407 | 409..=428));
            if is_permanent || failure_count == MAX_FAILED_ATTEMPTS {
                return Err(io::Error::other(error));
            }
            std::thread::sleep(self.retry_delay * 2u32.pow(failure_count));
        }
        Ok(())
    }

    fn append_remainder(
        &self,
        url: &str,
        partial: &mut File,
        byte_count: u64,
        progress: &ProgressBar,
    ) -> Result<(), ureq::Error> {
        let agent = configure_http_client().timeout_per_read(Some(self.read_timeout)).build().new_agent();
        let (mut request, mut offset) = (agent.get(url), partial.metadata()?.len());
        if offset > 0 {
            request = request.header("Range", format!("bytes={offset}-"));
        }
        if let Some(token) = &self.token {
            request = request.header("Authorization", format!("Bearer {token}"));
        }
        let response = request.call()?;
        if response.status() != StatusCode::PARTIAL_CONTENT {
            offset = 0;
            partial.set_len(0)?;
        }
        progress.set_position(offset);
        // One extra byte makes an oversized response fail the hash check without reading all of it.
        io::copy(
            &mut progress.wrap_read(response.into_body().into_reader()).take(byte_count + 1 - offset),
            partial,
        )?;
        Ok(())
    }
}
