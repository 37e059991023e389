//! Adds builds' reports to a history. All are read before anything is written, so a bad one changes nothing.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::changed::read_changed;
use super::junit::{self, Case, Fault};
use super::rewrite::{Rewrite, rewritten};
use crate::history::cells::{self, Spelling};
use crate::history::{
    Appender, Block, CHANGE_FIELDS, ColumnNames, HISTORY_FIELDS, Layout, PADDED_NAME, Verdict, changes_beside,
};
use crate::text::counted;
use crate::{Error, Result, console, files};

const LARGEST_REPORT: u64 = 1 << 30;
/// Ant writes every suite to a file of its own, and then all of them again to this one.
const ANT_SUMMARY: &str = "TESTS-TestSuites.xml";
/// In a build's sub-folder, its changed files.
const CHANGED: &str = "changed.txt";

#[derive(Debug, Clone)]
pub struct Build {
    pub cycle: String,
    /// Files, and folders to search for `*.xml`.
    pub reports: Vec<PathBuf>,
    pub changed: Option<PathBuf>,
}

impl Build {
    /// A build for each sub-folder of `folder`, in natural order: `build-9` before `build-10`.
    pub fn each_in(folder: &Path) -> Result<Vec<Self>> {
        let needs_cycle = |why: &str| {
            Error::in_file(
                folder,
                format!("{why}; name the build with --cycle, or give a folder with one sub-folder a build"),
            )
        };
        if !folder.metadata().map_err(Error::reading(folder))?.is_dir() {
            return Err(needs_cycle("not a folder"));
        }
        let mut builds = Vec::new();
        for entry in folder.read_dir().map_err(Error::reading(folder))? {
            let entry = entry.map_err(Error::reading(folder))?;
            let (path, cycle) = (entry.path(), entry.file_name().to_string_lossy().into_owned());
            if is_xml(&path) {
                return Err(needs_cycle("it holds reports itself"));
            }
            if path.is_dir() && !cycle.starts_with('.') {
                builds.push(Self {
                    cycle,
                    changed: Some(path.join(CHANGED)).filter(|list| list.exists()),
                    reports: vec![path],
                });
            }
        }
        builds.sort_by(|a, b| natord::compare(&a.cycle, &b.cycle));
        if builds.is_empty() { Err(needs_cycle("it has no sub-folder")) } else { Ok(builds) }
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Imported {
    pub reports: usize,
    /// Reports that the history held already.
    pub known_reports: usize,
    pub rows: usize,
    pub failed: usize,
    pub flaky: usize,
    pub changed_paths: usize,
}

struct Report<'a> {
    cycle: &'a str,
    path: PathBuf,
    /// Tells a report that is imported again from another with the same rows.
    fingerprint: String,
    cases: Vec<Case>,
}

pub fn import(builds: &[Build], history: &Path, rules: &[Rewrite]) -> Result<Imported> {
    let (mut reports, mut changes) = (Vec::new(), Vec::new());
    for build in builds {
        let cycle = build.cycle.trim();
        if cycle.is_empty() {
            return Err(Error::input("the cycle's id is empty"));
        }
        let found = read_build(cycle, &build.reports, rules)?;
        if found.is_empty() && builds.len() > 1 {
            console::warn(format!("build {cycle} has no JUnit report"));
        }
        reports.extend(found);
        changes.extend(
            build.changed.as_deref().map(read_changed).transpose()?.into_iter().flatten().map(|path| (cycle, path)),
        );
    }
    if reports.is_empty() {
        let places: Vec<String> =
            builds.iter().flat_map(|build| &build.reports).take(5).map(|path| path.display().to_string()).collect();
        return Err(Error::input(format!("no JUnit report (*.xml) in {}", places.join(", "))));
    }

    // The history's lock is taken first and held throughout, so parallel jobs take turns on both files.
    let rows = Appender::open(history, "cycle,test,duration,verdict,report", &HISTORY_FIELDS, &ColumnNames::new())?;
    if !rows.layout.has(&HISTORY_FIELDS, "duration") {
        console::warn(format!("{} has no duration column, so the reports' times are not kept", history.display()));
    }
    let mut imported = Imported::default();
    if !changes.is_empty() {
        let table = Appender::open(&changes_beside(history), "cycle,path", &CHANGE_FIELDS, &ColumnNames::new())?;
        let line = |(cycle, path): &(&str, String)| Block {
            rows: Rows::new(&table.layout).with(&[cycle, path], "").finish(),
            fingerprint: None,
        };
        let lines: Vec<Block> = changes.iter().map(line).collect();
        imported.changed_paths = table.add_missing(&lines)?.into_iter().filter(|added| *added).count();
    }
    let blocks: Vec<Block> = reports.par_iter().map(|report| block(report, &rows.layout)).collect();
    for (report, added) in reports.iter().zip(rows.add_missing(&blocks)?) {
        if !added && !report.cases.is_empty() {
            imported.known_reports += 1;
            continue;
        }
        let count = |verdict: Verdict| report.cases.iter().filter(|case| case.verdict == verdict).count();
        imported.reports += 1;
        imported.rows += report.cases.len();
        imported.failed += count(Verdict::Fail);
        imported.flaky += count(Verdict::Flaky);
    }
    Ok(imported)
}

fn is_xml(path: &Path) -> bool {
    path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("xml")) && !path.is_dir()
}

fn read_build<'a>(cycle: &'a str, places: &[PathBuf], rules: &[Rewrite]) -> Result<Vec<Report<'a>>> {
    // Each file, and whether the user named it.
    let mut paths = Vec::new();
    for place in places {
        let by_name = |a: &walkdir::DirEntry, b: &walkdir::DirEntry| {
            natord::compare(&a.file_name().to_string_lossy(), &b.file_name().to_string_lossy())
        };
        if !place.is_dir() {
            paths.push((place.clone(), true));
            continue;
        }
        // Bazel's test logs are behind links.
        for entry in walkdir::WalkDir::new(place).follow_links(true).sort_by(by_name) {
            match entry {
                Ok(entry) => paths.extend(is_xml(entry.path()).then(|| (entry.into_path(), false))),
                Err(error)
                    if error.loop_ancestor().is_some()
                        || error.path().is_some_and(|path| path.is_symlink() && !is_xml(path)) => {}
                Err(error) => return Err(Error::input(error)),
            }
        }
    }
    let read: Vec<Result<Option<Report>>> =
        paths.into_par_iter().map(|(path, named)| read_report(cycle, path, named, rules)).collect();
    let read: Vec<Option<Report>> = read.into_iter().collect::<Result<_>>()?;
    let others = read.iter().filter(|report| report.is_none()).count();
    if others > 0 {
        console::notice(format!("Passed over {} of other kinds than JUnit.", counted(others, "XML file")));
    }
    let (mut summaries, mut reports): (Vec<Report>, Vec<Report>) =
        read.into_iter().flatten().partition(|report| report.path.ends_with(ANT_SUMMARY));
    if !summaries.is_empty() {
        let facts = |case: &Case| (case.name.clone(), case.duration.map(f64::to_bits), case.verdict);
        let seen: HashSet<_> = reports.iter().flat_map(|report| &report.cases).map(facts).collect();
        summaries.iter_mut().for_each(|summary| summary.cases.retain(|case| !seen.contains(&facts(case))));
    }
    reports.append(&mut summaries);
    Ok(reports)
}

/// `None` for XML of another kind that was only found in a folder.
fn read_report<'a>(cycle: &'a str, path: PathBuf, named: bool, rules: &[Rewrite]) -> Result<Option<Report<'a>>> {
    let xml = files::read_bytes(&path, LARGEST_REPORT)?;
    let (cases, hash) = rayon::join(|| junit::parse(&xml), || files::sha256(&xml));
    match cases {
        Ok(cases) => {
            let cases = cases.into_par_iter().map(|case| Case { name: rewritten(rules, case.name), ..case }).collect();
            Ok(Some(Report { cycle, path, fingerprint: fingerprint(cycle, &hash), cases }))
        }
        Err(Fault::OtherRoot(_)) if !named => Ok(None),
        Err(Fault::OtherRoot(root)) => Err(Error::in_file(
            &path,
            format!("not a JUnit report: its root is <{root}>, not <testsuites> or <testsuite>"),
        )),
        Err(Fault::Malformed { line, message }) => {
            Err(Error::at_line(&path, line, format!("{message}. Nothing was imported")))
        }
    }
}

fn fingerprint(cycle: &str, content_hash: &[u8]) -> String {
    format!("junit:{}", hex::encode(&files::sha256([content_hash, cycle.as_bytes()].concat())[..8]))
}

/// A report's rows, with its fingerprint on the first.
fn block(report: &Report, layout: &Layout) -> Block {
    let is_ours = layout.report_column().is_some();
    let mut rows = Rows::new(layout);
    for (index, case) in report.cases.iter().enumerate() {
        let mut duration = case.duration.map(|seconds| seconds.to_string()).unwrap_or_default();
        // Among decimal commas, which another's file may have, `1.234` would be read as thousands.
        if !is_ours && matches!(cells::number(&duration), Some((_, Spelling::AmbiguousPoint))) {
            duration.push('0');
        }
        let note = [(index == 0, report.fingerprint.as_str()), (case.name.trim() != case.name, PADDED_NAME)];
        let note: String = note.into_iter().filter_map(|(applies, text)| applies.then_some(text)).collect();
        rows = rows.with(&[report.cycle, &case.name, &duration, case.verdict.word()], &note);
    }
    Block { rows: rows.finish(), fingerprint: is_ours.then(|| report.fingerprint.clone()) }
}

/// CSV rows in a file's own order of columns.
struct Rows {
    /// For each column, the index of its field.
    fields: Vec<Option<usize>>,
    report_column: Option<usize>,
    writer: Box<csv::Writer<Vec<u8>>>,
}

impl Rows {
    fn new(layout: &Layout) -> Self {
        let fields = (0..layout.headings.len())
            .map(|column| layout.columns.iter().position(|found| *found == Some(column)))
            .collect();
        Self { fields, report_column: layout.report_column(), writer: Box::new(csv::Writer::from_writer(Vec::new())) }
    }

    fn with(mut self, values: &[&str], note: &str) -> Self {
        let cell = |(column, field): (usize, &Option<usize>)| match field.and_then(|field| values.get(field)) {
            Some(value) => *value,
            None if self.report_column == Some(column) => note,
            None => "",
        };
        self.writer.write_record(self.fields.iter().enumerate().map(cell)).expect("the rows are equally long");
        self
    }

    fn finish(self) -> Vec<u8> {
        self.writer.into_inner().expect("memory takes any text")
    }
}
