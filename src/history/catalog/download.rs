//! Fetches a catalog file. Only a whole file with the right checksum gets its name.

use std::io::{Read, Write};
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use ureq::tls::{Certificate, RootCerts};

use super::entry::CatalogEntry;
use crate::error::{Cause, Error, Result};
use crate::files;
use crate::observer::{Event, Observer};

/// For an answer, and for each further part of the file.
const TIMEOUT: Duration = Duration::from_secs(30);

/// Tries each address of `entry` in turn.
pub(super) fn download(entry: &CatalogEntry, target: &Path, observer: &dyn Observer) -> Result<()> {
    let client = client();
    let name = entry.name.as_str();
    let mut attempts = Vec::new();
    for url in &entry.urls {
        observer.notify(Event::DownloadStarted {
            name,
            url,
            bytes: entry.bytes,
        });
        let result = download_from(&client, url, entry, target, observer);
        observer.notify(Event::DownloadEnded { name });
        match result {
            Ok(()) => return Ok(()),
            Err(cause) => attempts.push((url.clone(), cause)),
        }
    }
    Err(Error::Download {
        name: name.to_owned(),
        attempts,
    })
}

fn client() -> ureq::Agent {
    #[allow(
        deprecated,
        reason = "ring lacks only post-quantum key exchange; the files are public and checksummed"
    )]
    let tls = ureq::tls::TlsConfig::builder()
        .unversioned_rustls_crypto_provider(Arc::new(rustls::crypto::ring::default_provider()))
        .root_certs(root_certificates())
        .build();
    ureq::Agent::config_builder()
        .tls_config(tls)
        .timeout_resolve(Some(TIMEOUT))
        .timeout_connect(Some(TIMEOUT))
        .timeout_per_read(Some(TIMEOUT))
        .timeout_per_write(Some(TIMEOUT))
        .build()
        .new_agent()
}

/// The system's, which a company's proxy is among. A bare container has none, and gets Mozilla's.
fn root_certificates() -> RootCerts {
    let found = rustls_native_certs::load_native_certs().certs;
    if found.is_empty() {
        return RootCerts::WebPki;
    }
    found
        .iter()
        .map(|der| Certificate::from_der(der).to_owned())
        .into()
}

fn download_from(
    client: &ureq::Agent,
    url: &str,
    entry: &CatalogEntry,
    target: &Path,
    observer: &dyn Observer,
) -> Result<(), Cause> {
    let body = client.get(url).call()?.into_body().into_reader();
    let written = files::write_with(target, |out| {
        // One byte past the expected size is enough to show that it is another file.
        let sha256 = files::checksum_stream(body.take(entry.bytes + 1), |part| {
            let bytes = part.len() as u64;
            observer.notify(Event::DownloadAdvanced {
                name: &entry.name,
                bytes,
            });
            out.write_all(part)
        })
        .map_err(Error::during("copy the file"))?;
        if sha256 != entry.sha256 {
            return Err(Error::usage(format!(
                "the checksum is {sha256}, not {}",
                entry.sha256
            )));
        }
        Ok(())
    });
    written.map_err(|error| error.with_causes().into())
}
