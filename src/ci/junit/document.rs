//! Walks an XML document, and hands its elements to the reader of its format.

use encoding_rs::{Encoding, UTF_8};
use quick_xml::Reader;
use quick_xml::events::{BytesDecl, Event};

use super::attributes::Tag;
use super::case::{Case, TestReport};
use super::suites::Suites;
use super::trx::Trx;
use crate::text::{decode, excerpt};

const MAX_DEPTH: usize = 256;

/// Why a document gives no cases.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum ParseError {
    /// It is some other XML, with this root element.
    #[error("not a JUnit report: its root is <{0}>, not <testsuites>, <testsuite> or <TestRun>")]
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
pub fn parse(xml: &[u8]) -> Result<Vec<Case>, ParseError> {
    Ok(parse_report(xml)?.cases)
}

/// All that a report says.
///
/// Entities that the document declares are never expanded, and text between tags is not looked at.
pub fn parse_report(xml: &[u8]) -> Result<TestReport, ParseError> {
    let mut reader = Reader::from_reader(xml);
    reader.config_mut().expand_empty_elements = true;
    reader.config_mut().allow_dangling_amp = true;
    let mut encoding = None;
    let mut format = None;
    let mut depth = 0;
    loop {
        let offset = reader.buffer_position();
        let event = reader.read_event().map_err(|error| {
            let problem = format!("{error}; is the report cut short?");
            malformed(xml, reader.error_position(), problem)
        })?;
        let refuse = |problem: &str| malformed(xml, offset, problem.to_owned());
        match event {
            Event::Decl(declaration) => encoding = declared_encoding(&declaration),
            Event::Start(start) => {
                depth += 1;
                if depth > MAX_DEPTH {
                    let problem = format!("nested deeper than the limit of {MAX_DEPTH}");
                    return Err(refuse(&problem));
                }
                let tag = Tag::new(&start, encoding, depth);
                let format = match &mut format {
                    Some(format) => format,
                    None => format.insert(Format::of_root(&tag)?),
                };
                format.start(&tag).map_err(|problem| refuse(&problem))?;
            }
            Event::End(_) => {
                if let Some(format) = &mut format {
                    format.end(depth);
                }
                depth -= 1;
            }
            Event::Eof if depth > 0 => {
                return Err(refuse("the report is cut short: it ends inside an element"));
            }
            Event::Eof => {
                let report = format.map(Format::finish);
                return report.ok_or_else(|| refuse("the report is empty, or is not XML"));
            }
            _ => {}
        }
    }
}

/// Whether a file that begins with `head` has a report's root, whatever the file is called.
pub(in crate::ci) fn starts_like_a_report(head: &[u8]) -> bool {
    let mut reader = Reader::from_reader(head);
    loop {
        match reader.read_event() {
            Ok(Event::Start(start) | Event::Empty(start)) => {
                return Format::of_root(&Tag::new(&start, None, 1)).is_ok();
            }
            Ok(Event::Text(text)) if text.trim_ascii().is_empty() => {}
            Ok(Event::Decl(_) | Event::Comment(_) | Event::PI(_) | Event::DocType(_)) => {}
            _ => return false,
        }
    }
}

enum Format {
    Junit(Suites),
    Trx(Trx),
}

impl Format {
    fn of_root(root: &Tag) -> Result<Self, ParseError> {
        match root.name() {
            b"testsuites" | b"testsuite" => Ok(Self::Junit(Suites::default())),
            b"TestRun" => Ok(Self::Trx(Trx::default())),
            other => Err(ParseError::OtherRoot(excerpt(&decode(other)))),
        }
    }

    fn start(&mut self, tag: &Tag) -> Result<(), String> {
        match self {
            Self::Junit(suites) => suites.start(tag),
            Self::Trx(trx) => trx.start(tag),
        }
    }

    fn end(&mut self, depth: usize) {
        match self {
            Self::Junit(suites) => suites.end(depth),
            Self::Trx(trx) => trx.end(depth),
        }
    }

    fn finish(self) -> TestReport {
        match self {
            Self::Junit(suites) => suites.finish(),
            Self::Trx(trx) => trx.finish(),
        }
    }
}

fn malformed(xml: &[u8], offset: u64, problem: String) -> ParseError {
    let before = &xml[..xml.len().min(offset as usize)];
    let line = 1 + memchr::memchr_iter(b'\n', before).count() as u64;
    ParseError::Malformed { line, problem }
}

/// `None` for UTF-8, and for UTF-16, which has been turned into UTF-8 by now.
fn declared_encoding(declaration: &BytesDecl) -> Option<&'static Encoding> {
    let encoding = Encoding::for_label(&declaration.encoding()?.ok()?)?;
    (encoding.output_encoding() != UTF_8).then_some(encoding)
}
