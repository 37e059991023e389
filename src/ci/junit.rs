//! JUnit XML in its many dialects: a row for each `testcase` that ran, at any depth.

use std::borrow::Cow;
use std::sync::LazyLock;

use encoding_rs::{Encoding, UTF_8};
use quick_xml::Reader;
use quick_xml::escape::unescape;
use quick_xml::events::{BytesStart, Event};
use regex::{Captures, Regex};

use crate::history::Verdict;
use crate::history::cells::{self, DecimalMarks, Duration, Spelling};
use crate::text::decode;

const DEEPEST: usize = 256;

#[derive(Debug, Clone, PartialEq)]
pub struct Case {
    /// `classname::name`, or the name alone where there is no class.
    pub name: String,
    pub duration: Option<f64>,
    pub verdict: Verdict,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Fault {
    /// Some other XML, with this root element.
    OtherRoot(String),
    Malformed {
        line: u64,
        message: String,
    },
}

/// A `testcase` whose end has not come yet.
#[derive(Default)]
struct Open {
    depth: usize,
    name: String,
    time: Option<(f64, Spelling)>,
    failed: bool,
    skipped: bool,
    flaky: bool,
}

/// Entities that a document declares are never expanded, and text between tags is not looked at.
pub fn parse(xml: &[u8]) -> Result<Vec<Case>, Fault> {
    let mut reader = Reader::from_reader(xml);
    reader.config_mut().expand_empty_elements = true;
    reader.config_mut().allow_dangling_amp = true;
    let fault = |at: u64, message: String| Fault::Malformed {
        line: 1 + memchr::memchr_iter(b'\n', &xml[..xml.len().min(at as usize)]).count() as u64,
        message,
    };
    let (mut open, mut ended): (Vec<Open>, Vec<Open>) = (Vec::new(), Vec::new());
    let (mut depth, mut has_root) = (0, false);
    let mut declared = None;
    loop {
        let at = reader.buffer_position();
        match reader
            .read_event()
            .map_err(|error| fault(reader.error_position(), format!("{error}; is the report cut short?")))?
        {
            Event::Start(tag) => {
                depth += 1;
                match (tag.local_name().as_ref(), open.last_mut().filter(|case| case.depth + 1 == depth)) {
                    _ if depth > DEEPEST => {
                        return Err(fault(at, format!("nested deeper than the limit of {DEEPEST}")));
                    }
                    (b"testsuites" | b"testsuite", _) => has_root = true,
                    (other, _) if !has_root => return Err(Fault::OtherRoot(crate::error::excerpt(&decode(other)))),
                    (b"testcase", _) => {
                        open.push(Open { depth, ..start_case(&tag, declared).map_err(|message| fault(at, message))? })
                    }
                    (b"failure" | b"error", Some(case)) => case.failed = true,
                    (b"skipped", Some(case)) => case.skipped = true,
                    (b"flakyFailure" | b"flakyError", Some(case)) => case.flaky = true,
                    _ => {}
                }
            }
            Event::Decl(declaration) => {
                let named = declaration.encoding().and_then(|label| Encoding::for_label(&label.ok()?));
                // UTF-16 has been turned into UTF-8 by now.
                declared = named.filter(|encoding| encoding.output_encoding() != UTF_8);
            }
            Event::End(_) => {
                ended.extend(open.pop_if(|case| case.depth == depth));
                depth -= 1;
            }
            Event::Eof if depth > 0 => {
                return Err(fault(at, "the report is cut short: it ends inside an element".to_owned()));
            }
            Event::Eof if !has_root => return Err(fault(at, "the report is empty, or is not XML".to_owned())),
            Event::Eof => return Ok(finish(ended)),
            _ => {}
        }
    }
}

fn start_case(tag: &BytesStart, declared: Option<&'static Encoding>) -> Result<Open, String> {
    let (mut case, mut class) = (Open::default(), String::new());
    for attribute in tag.attributes().with_checks(false) {
        let attribute = attribute.map_err(|error| error.to_string())?;
        // Not normalised: a line break in a name belongs to the name.
        let text = || {
            let raw = declared.map_or_else(
                || decode(&attribute.value),
                |encoding| encoding.decode_without_bom_handling(&attribute.value).0,
            );
            let unescaped = |text: &str| unescape(text).map(Cow::into_owned).map_err(|error| error.to_string());
            unescaped(&raw).or_else(|_| unescaped(&with_surrogates_joined(&raw)))
        };
        match attribute.key.as_ref() {
            b"name" => case.name = text()?,
            b"classname" => class = text()?,
            b"status" => {
                case.skipped = ["disabled", "notrun", "skipped"]
                    .iter()
                    .any(|word| word.as_bytes().eq_ignore_ascii_case(&attribute.value))
            }
            b"time" => {
                case.time = match cells::duration(decode(&attribute.value).trim()) {
                    Ok(Duration::Number(value, spelling)) => Some((value, spelling)),
                    Ok(Duration::Seconds(seconds)) => Some((seconds, Spelling::Silent)),
                    Ok(Duration::Unknown) | Err(_) => None,
                }
            }
            _ => {}
        }
    }
    if !class.is_empty() {
        case.name = format!("{class}::{}", case.name);
    }
    if case.name.trim().is_empty() || case.name.contains('\0') {
        return Err("a testcase has no usable name".to_owned());
    }
    Ok(case)
}

/// Some Java writers give a character beyond U+FFFF as two references, which XML does not allow.
fn with_surrogates_joined(text: &str) -> Cow<'_, str> {
    static PAIR: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new("(?i)&#(xd[89ab][0-9a-f]{2}|5[56][0-9]{3});&#(xd[c-f][0-9a-f]{2}|5[67][0-9]{3});")
            .expect("a constant expression")
    });
    PAIR.replace_all(text, |pair: &Captures| {
        let unit = |text: &str| text.parse().or_else(|_| u16::from_str_radix(&text[1..], 16)).unwrap_or(0xfffd);
        String::from_utf16_lossy(&[unit(&pair[1]), unit(&pair[2])])
    })
}

fn finish(cases: Vec<Open>) -> Vec<Case> {
    let (mut marks, mut times) = (DecimalMarks::default(), Vec::with_capacity(cases.len()));
    for (time, spelling) in cases.iter().map(|case| case.time.unwrap_or((f64::NAN, Spelling::Silent))) {
        marks.push(spelling, 0, "");
        times.push(time);
    }
    // A time of `1,024` with nothing to settle it is unknown; that is no reason to refuse the verdicts.
    let settled = marks.settle(&mut times, None).is_ok();
    let ran = cases.into_iter().zip(times).filter(|(case, _)| case.failed || !case.skipped);
    ran.map(|(case, time)| Case {
        duration: case.time.filter(|(_, spelling)| settled || *spelling != Spelling::AmbiguousComma).map(|_| time),
        verdict: match (case.failed, case.flaky) {
            (true, _) => Verdict::Fail,
            (false, true) => Verdict::Flaky,
            (false, false) => Verdict::Pass,
        },
        name: case.name,
    })
    .collect()
}
