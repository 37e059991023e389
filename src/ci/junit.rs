//! JUnit XML in its many dialects: a case for each `testcase` that ran, at any depth.

use std::borrow::Cow;
use std::sync::LazyLock;

use encoding_rs::{Encoding, UTF_8};
use quick_xml::Reader;
use quick_xml::escape::unescape;
use quick_xml::events::{BytesDecl, BytesStart, Event};
use regex::{Captures, Regex};

use crate::history::Verdict;
use crate::history::table::{DecimalMarks, Duration, Spelling, duration};
use crate::text::{decode, excerpt};

const MAX_DEPTH: usize = 256;
const SKIPPED_STATUSES: [&str; 3] = ["disabled", "notrun", "skipped"];

/// One run of one test.
#[derive(Debug, Clone, PartialEq)]
pub struct Case {
    /// `classname::name`, or the name alone where there is no class.
    pub name: String,
    /// In seconds, if it is known.
    pub duration: Option<f64>,
    /// How it ended.
    pub verdict: Verdict,
}

/// Why a document gives no cases.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum ParseError {
    /// It is some other XML, with this root element.
    #[error("not a JUnit report: its root is <{0}>, not <testsuites> or <testsuite>")]
    OtherRoot(String),
    /// It is damaged.
    #[error("line {line}: {problem}")]
    Malformed {
        /// From 1.
        line: u64,
        /// What is wrong there.
        problem: String,
    },
}

/// The cases of a report, in the order in which they end.
///
/// Entities that the document declares are never expanded, and text between tags is not looked at.
pub fn parse(xml: &[u8]) -> Result<Vec<Case>, ParseError> {
    let mut reader = Reader::from_reader(xml);
    reader.config_mut().expand_empty_elements = true;
    reader.config_mut().allow_dangling_amp = true;
    let mut parser = Parser::default();
    loop {
        let offset = reader.buffer_position();
        let event = reader.read_event().map_err(|error| {
            malformed(
                xml,
                reader.error_position(),
                format!("{error}; is the report cut short?"),
            )
        })?;
        match event {
            Event::Decl(declaration) => parser.encoding = declared_encoding(&declaration),
            Event::Start(tag) if !parser.has_root && !is_suite(&tag) => {
                return Err(ParseError::OtherRoot(excerpt(&decode(
                    tag.local_name().as_ref(),
                ))));
            }
            Event::Start(tag) => parser
                .start(&tag)
                .map_err(|problem| malformed(xml, offset, problem))?,
            Event::End(_) => parser.end(),
            Event::Eof => {
                return parser
                    .finish()
                    .map_err(|problem| malformed(xml, offset, problem));
            }
            _ => {}
        }
    }
}

fn malformed(xml: &[u8], offset: u64, problem: String) -> ParseError {
    let before = &xml[..xml.len().min(offset as usize)];
    let line = 1 + memchr::memchr_iter(b'\n', before).count() as u64;
    ParseError::Malformed { line, problem }
}

fn is_suite(tag: &BytesStart) -> bool {
    matches!(tag.local_name().as_ref(), b"testsuites" | b"testsuite")
}

/// `None` for UTF-8, and for UTF-16, which has been turned into UTF-8 by now.
fn declared_encoding(declaration: &BytesDecl) -> Option<&'static Encoding> {
    let encoding = Encoding::for_label(&declaration.encoding()?.ok()?)?;
    (encoding.output_encoding() != UTF_8).then_some(encoding)
}

/// A `testcase` element as it was written.
#[derive(Default)]
struct Element {
    depth: usize,
    name: String,
    time: Option<(f64, Spelling)>,
    failed: bool,
    skipped: bool,
    flaky: bool,
}

#[derive(Default)]
struct Parser {
    encoding: Option<&'static Encoding>,
    has_root: bool,
    depth: usize,
    /// The cases whose end has not come yet, the innermost last.
    open: Vec<Element>,
    ended: Vec<Element>,
}

impl Parser {
    fn start(&mut self, tag: &BytesStart) -> Result<(), String> {
        self.has_root = true;
        self.depth += 1;
        if self.depth > MAX_DEPTH {
            return Err(format!("nested deeper than the limit of {MAX_DEPTH}"));
        }
        let parent_case = self
            .open
            .last_mut()
            .filter(|case| case.depth + 1 == self.depth);
        match (tag.local_name().as_ref(), parent_case) {
            (b"testcase", _) => self.open.push(self.read_case(tag)?),
            (b"failure" | b"error", Some(case)) => case.failed = true,
            (b"skipped", Some(case)) => case.skipped = true,
            (b"flakyFailure" | b"flakyError", Some(case)) => case.flaky = true,
            _ => {}
        }
        Ok(())
    }

    fn end(&mut self) {
        if let Some(case) = self.open.pop_if(|case| case.depth == self.depth) {
            self.ended.push(case);
        }
        self.depth -= 1;
    }

    fn read_case(&self, tag: &BytesStart) -> Result<Element, String> {
        let mut case = Element {
            depth: self.depth,
            ..Element::default()
        };
        let mut class = String::new();
        for attribute in tag.attributes().with_checks(false) {
            let attribute = attribute.map_err(|error| error.to_string())?;
            let value = &*attribute.value;
            match attribute.key.as_ref() {
                b"name" => case.name = self.text(value)?,
                b"classname" => class = self.text(value)?,
                b"time" => case.time = time(value),
                b"status" => {
                    case.skipped = SKIPPED_STATUSES
                        .iter()
                        .any(|word| word.as_bytes().eq_ignore_ascii_case(value));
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

    /// An attribute's text. Its white space is kept: a line break in a name belongs to the name.
    fn text(&self, value: &[u8]) -> Result<String, String> {
        let escaped = match self.encoding {
            Some(encoding) => encoding.decode_without_bom_handling(value).0,
            None => decode(value),
        };
        if let Ok(text) = unescape(&escaped) {
            return Ok(text.into_owned());
        }
        let joined = with_surrogates_joined(&escaped);
        unescape(&joined)
            .map(Cow::into_owned)
            .map_err(|error| error.to_string())
    }

    fn finish(self) -> Result<Vec<Case>, String> {
        if self.depth > 0 {
            return Err("the report is cut short: it ends inside an element".to_owned());
        }
        if !self.has_root {
            return Err("the report is empty, or is not XML".to_owned());
        }
        let durations = settled_times(&self.ended);
        let ran = self
            .ended
            .into_iter()
            .zip(durations)
            .filter(|(case, _)| case.failed || !case.skipped);
        let cases = ran.map(|(case, duration)| Case {
            verdict: case.verdict(),
            name: case.name,
            duration,
        });
        Ok(cases.collect())
    }
}

impl Element {
    fn verdict(&self) -> Verdict {
        if self.failed {
            Verdict::Fail
        } else if self.flaky {
            Verdict::Flaky
        } else {
            Verdict::Pass
        }
    }
}

/// A time that cannot be read is unknown. That is no reason to refuse the verdict.
fn time(value: &[u8]) -> Option<(f64, Spelling)> {
    match duration(decode(value).trim()) {
        Ok(Duration::Number(value, spelling)) => Some((value, spelling)),
        Ok(Duration::Seconds(seconds)) => Some((seconds, Spelling::NoMark)),
        Ok(Duration::Unknown) | Err(_) => None,
    }
}

/// Each case's time, where the other times settle what `1,024` means.
fn settled_times(cases: &[Element]) -> Vec<Option<f64>> {
    let mut marks = DecimalMarks::default();
    let mut times = Vec::with_capacity(cases.len());
    for case in cases {
        let (time, spelling) = case.time.unwrap_or((f64::NAN, Spelling::NoMark));
        marks.push(spelling, 0, String::new);
        times.push(time);
    }
    let is_settled = marks.settle(&mut times, None).is_ok();
    let known = cases.iter().zip(times).map(|(case, time)| {
        let (_, spelling) = case.time?;
        (is_settled || spelling != Spelling::AmbiguousComma).then_some(time)
    });
    known.collect()
}

/// Some Java writers give a character beyond U+FFFF as two references, which XML does not allow.
fn with_surrogates_joined(text: &str) -> Cow<'_, str> {
    static PAIR: LazyLock<Regex> = LazyLock::new(|| {
        let high = "xd[89ab][0-9a-f]{2}|5[56][0-9]{3}";
        let low = "xd[c-f][0-9a-f]{2}|5[67][0-9]{3}";
        Regex::new(&format!("(?i)&#({high});&#({low});")).expect("a constant expression")
    });
    PAIR.replace_all(text, |pair: &Captures| {
        String::from_utf16_lossy(&[code_unit(&pair[1]), code_unit(&pair[2])])
    })
}

/// `55357` or `xD83D`.
fn code_unit(reference: &str) -> u16 {
    let unit = reference
        .parse()
        .or_else(|_| u16::from_str_radix(&reference[1..], 16));
    unit.unwrap_or(char::REPLACEMENT_CHARACTER as u16)
}
