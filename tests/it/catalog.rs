//! Downloads, from a server of our own on loopback.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;

use sha2::{Digest, Sha256};

use crate::support::*;

const BODY: &str = "cycle,test,verdict\n1,a,1\n1,b,0\n";

fn serve() -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = format!("http://{}", listener.local_addr().unwrap());
    std::thread::spawn(move || {
        for mut stream in listener.incoming().take(8).map(Result::unwrap) {
            let request: Vec<String> = BufReader::new(&stream)
                .lines()
                .map(Result::unwrap)
                .take_while(|line| !line.is_empty())
                .collect();
            let (status, body) = match request[0].split(' ').nth(1).unwrap() {
                "/good" => ("200 OK", BODY.to_owned()),
                "/cut" => ("200 OK", BODY[..10].to_owned()),
                "/changed" => ("200 OK", BODY.replace('a', "z")),
                _ => ("404 Not Found", BODY.to_owned()),
            };
            let _ = write!(
                stream,
                "HTTP/1.1 {status}\r\nContent-Length: {}\r\nConnection: close\r\n\r\n{body}",
                BODY.len()
            );
        }
    });
    address
}

fn online(sandbox: &Sandbox, paths: &[&str], bytes: usize, arguments: &str) -> Output {
    let server = serve();
    let urls: Vec<String> = paths
        .iter()
        .map(|path| format!("{server}/{path}"))
        .collect();
    let sha256 = hex::encode(Sha256::digest(BODY));
    sandbox.write(
        "catalog.yaml",
        format!(
            "- {{name: tiny, file: tiny.csv, bytes: {bytes}, sha256: '{sha256}', urls: {urls:?}}}"
        ),
    );
    Output::of(
        sandbox
            .program(RETECS, arguments)
            .env("RETECS_OFFLINE", "0")
            .env("RETECS_CATALOG", "catalog.yaml")
            .env("NO_PROXY", "127.0.0.1"),
        "",
    )
}

#[test]
fn a_download_goes_on_to_the_next_address_and_is_then_found_in_the_cache() {
    let sandbox = Sandbox::new();
    online(
        &sandbox,
        &["missing", "cut", "changed", "good"],
        BODY.len(),
        "data inspect tiny",
    )
    .ok()
    .says(&["rows 2"]);
    assert_eq!(sandbox.read("cache/datasets/tiny.csv"), BODY);
    online(
        &sandbox,
        &["missing"],
        BODY.len(),
        "data inspect tiny --offline",
    )
    .ok();
    online(&sandbox, &["missing"], BODY.len(), "data list")
        .ok()
        .says(&["tiny cache"]);
}

#[test]
fn a_failed_download_names_each_cause_and_leaves_no_file() {
    let sandbox = Sandbox::new();
    let output = online(
        &sandbox,
        &["missing", "cut", "changed"],
        BODY.len(),
        "data fetch tiny",
    )
    .says(&["404", "/cut:", "the checksum is"]);
    assert_eq!(output.code, Some(1));
    assert_eq!(
        std::fs::read_dir(sandbox.path("cache/datasets"))
            .unwrap()
            .count(),
        0
    );
}

#[test]
fn a_large_set_is_downloaded_only_when_asked_for() {
    let sandbox = Sandbox::new();
    online(&sandbox, &["good"], 2_000_000_000, "data inspect tiny")
        .refused(&["retecs data fetch tiny"]);
    online(&sandbox, &["good"], 2_000_000_000, "data fetch tiny").ok();
}

#[test]
fn the_data_folder_comes_first_and_other_bytes_do_not_pass_under_a_catalog_name() {
    let sandbox = Sandbox::new();
    sandbox.write("data/tiny.csv", BODY);
    online(&sandbox, &["missing"], BODY.len(), "data fetch tiny")
        .ok()
        .says(&["data/tiny.csv"]);
    sandbox.write("data/iofrol.csv", BODY);
    sandbox
        .run("data inspect iofrol")
        .refused(&["not the published iofrol"]);
    sandbox.run("data inspect data/iofrol.csv").ok();
    sandbox
        .run("data fetch paintcontrol")
        .refused(&["downloads are off"]);
    sandbox
        .run("data fetch paintcontrl")
        .refused(&["the nearest is `paintcontrol`"]);
}
