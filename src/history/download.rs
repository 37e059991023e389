//! Fetches a catalog file. Only a whole file with the right checksum gets its name.

use std::io::Read;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use super::catalog::Entry;
use crate::{Error, Result, console, files};

/// For an answer, and for each further piece of the file.
const PATIENCE: Duration = Duration::from_secs(30);

pub(super) fn download(entry: &Entry, target: &Path) -> Result<()> {
    #[allow(
        deprecated,
        reason = "ring lacks only post-quantum key exchange, and these files are public and checksummed"
    )]
    let tls = ureq::tls::TlsConfig::builder()
        .unversioned_rustls_crypto_provider(Arc::new(rustls::crypto::ring::default_provider()))
        .build();
    let client = ureq::Agent::config_builder()
        .tls_config(tls)
        .timeout_resolve(Some(PATIENCE))
        .timeout_connect(Some(PATIENCE))
        .timeout_per_read(Some(PATIENCE))
        .timeout_per_write(Some(PATIENCE))
        .build()
        .new_agent();
    let mut faults = String::new();
    for url in &entry.urls {
        console::notice(format!("Downloading {} ({}) from {url}", entry.name, indicatif::DecimalBytes(entry.bytes)));
        match download_from(&client, url, entry, target) {
            Ok(()) => return Ok(()),
            Err(fault) => faults += &format!("\n  {url}: {fault}"),
        }
    }
    Err(Error::failure(format!("cannot download {}:{faults}", entry.name)))
}

fn download_from(client: &ureq::Agent, url: &str, entry: &Entry, target: &Path) -> Result<()> {
    let body = client.get(url).call().map_err(Error::failure)?.into_body().into_reader();
    let bar = console::progress(entry.bytes, "{wide_bar} {decimal_bytes}/{decimal_total_bytes}, {eta} left");
    let written = files::write_with(target, |out| {
        let found = files::checksum_copying(bar.wrap_read(body.take(entry.bytes + 1)), out).map_err(Error::failure)?;
        if found != entry.sha256 {
            return Err(Error::failure(format!("the checksum is {found}, not {}", entry.sha256)));
        }
        Ok(())
    });
    bar.finish_and_clear();
    written
}
