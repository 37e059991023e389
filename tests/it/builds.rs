//! A build is stored as it happened: red or green, and in its place in time. All reports are made
//! up, after the runners' own.

use retecs::ci::junit::parse;

use crate::support::*;

/// Each case as its name and verdict.
fn verdicts(xml: &str) -> Vec<String> {
    let cases = parse(xml.as_bytes()).unwrap().into_iter();
    cases
        .map(|case| format!("{} {}", case.name, case.verdict))
        .collect()
}

/// Each row of `h.csv` as its cycle, test and verdict.
fn stored(sandbox: &Sandbox) -> Vec<String> {
    let rows = sandbox.table("h.csv").into_iter();
    rows.map(|row| format!("{} {} {}", row["cycle"], row["test"], row["verdict"]))
        .collect()
}

/// A report of the one test `a`.
fn dated(timestamp: &str, failed: bool) -> String {
    let failure = if failed { "<failure/>" } else { "" };
    let case = format!("<testcase name='a' time='1'>{failure}</testcase>");
    format!("<testsuite timestamp='{timestamp}'>{case}</testsuite>")
}

#[test]
fn a_failure_without_a_failed_case_keeps_the_build_red() {
    let suites = "<testsuites errors='2'>
        <testsuite name='Cart'><testcase name='adds'/>
            <testcase name='x' status='FAILED'/></testsuite>
        <testsuite name='Pay'><error message='cannot load'/></testsuite>
        <testsuite name='Tax' errors='1'/>
        <testsuite name='Empty' errors='0'><system-out><error/></system-out></testsuite>
        </testsuites>";
    assert_eq!(
        verdicts(suites),
        ["adds pass", "x fail", "Pay fail", "Tax fail"]
    );
    let ctest = "<testsuite>
        <testcase name='gone' status='notrun'>
            <skipped message='Unable to find executable'/></testcase>
        <testcase name='off' status='notrun'><skipped message='SKIP_RETURN_CODE=4'/></testcase>
        </testsuite>";
    assert_eq!(verdicts(ctest), ["gone fail", "off skipped"]);
}

#[test]
fn a_nameless_case_counts_only_as_the_sole_sign_of_failure() {
    let report = |named: &str, nameless: &str| {
        verdicts(&format!(
            "<testsuites><testsuite><testcase name='a'>{named}</testcase></testsuite>
            <testsuite name='Outside'><testcase name=''>{nameless}</testcase></testsuite>
            </testsuites>"
        ))
    };
    assert_eq!(report("", ""), ["a pass"]);
    assert_eq!(report("<failure/>", "<failure/>"), ["a fail"]);
    assert_eq!(report("", "<failure/>"), ["a pass", "Outside fail"]);
}

#[test]
fn a_failure_that_the_runner_allows_keeps_the_build_green_and_its_time() {
    let xml = "<testsuite>
        <testcase name='later' time='2'><skipped type='todo'/><failure/></testcase>
        <testcase name='known' time='3'><skipped type='pytest.xfail'/></testcase>
        <testcase name='off'><skipped type='pytest.skip'/></testcase></testsuite>";
    assert_eq!(verdicts(xml), ["later pass", "known pass", "off skipped"]);
    assert_eq!(parse(xml.as_bytes()).unwrap()[1].duration, Some(3.0));
}

#[test]
fn pytests_reruns_are_one_case_but_cases_that_it_counts_are_not() {
    let report = |tests: usize| {
        verdicts(&format!(
            "<testsuite name='pytest' tests='{tests}'>
            <testcase name='a'/><testcase name='b'/><testcase name='a'/>
            <testcase name='b'><failure/></testcase><testcase name='c'/></testsuite>"
        ))
    };
    assert_eq!(report(3), ["a flaky", "b fail", "c pass"]);
    assert_eq!(report(5).len(), 5);
}

#[test]
fn trx_gives_each_outer_result_and_a_crash_of_the_run() {
    let report = |outcome: &str| {
        format!(
            "<TestRun xmlns='urn:x'><Results>
            <UnitTestResult testName='A.Adds' duration='00:01:01.5' outcome='{outcome}'>
              <InnerResults><UnitTestResult testName='row' outcome='Passed'/></InnerResults>
            </UnitTestResult>
            <UnitTestResult testName='A.Off' outcome='NotExecuted'/></Results>
            <ResultSummary outcome='Failed'/></TestRun>"
        )
    };
    assert_eq!(
        verdicts(&report("Timeout")),
        ["A.Adds fail", "A.Off skipped"]
    );
    assert_eq!(
        verdicts(&report("Passed")),
        ["A.Adds pass", "A.Off skipped", "TestRun fail"]
    );
    let cases = parse(report("Failed").as_bytes()).unwrap();
    assert_eq!(cases[0].duration, Some(61.5));
}

#[test]
fn a_report_is_found_under_any_name_and_every_other_file_is_named() {
    let sandbox = Sandbox::new();
    sandbox.write("out/unit.junit", junit(&[("a", 1.0, true)]));
    sandbox.write("out/coverage.xml", "<coverage/>");
    sandbox.write("out/log.txt", "wrote <testsuite>");
    sandbox
        .run("import out --history h.csv --cycle 1")
        .ok()
        .says(&["2 other files", "coverage.xml", "log.txt"]);
    assert_eq!(stored(&sandbox), ["1 a fail"]);
}

#[test]
fn all_bad_reports_are_named_and_the_good_ones_can_be_kept() {
    let sandbox = Sandbox::new();
    sandbox.write("builds/1/good.xml", junit(&[("a", 1.0, true)]));
    sandbox.write("builds/1/empty.xml", "");
    sandbox.write("builds/2/cut.xml", "<testsuite><testcase");
    let bad = ["empty.xml, line 1", "cut.xml, line 1"];
    sandbox.run("import builds --history h.csv").refused(&bad);
    assert!(!sandbox.path("h.csv").exists());
    let command = "import builds --history h.csv --keep-going";
    sandbox.run(command).ok().says(&bad);
    assert_eq!(stored(&sandbox), ["1 a fail"]);
}

#[test]
fn builds_that_are_not_numbered_go_by_their_timestamps() {
    let sandbox = Sandbox::new();
    sandbox.write("builds/0a1b2c3/r.xml", dated("2026-03-02T09:00:00", true));
    sandbox.write("builds/fedcba9/r.xml", dated("", false));
    sandbox
        .run("import builds --history h.csv")
        .refused(&["hashes", "`fedcba9`"]);
    let earlier = dated("2026-03-02T10:00:00+02:00", false);
    sandbox.write("builds/fedcba9/r.xml", earlier);
    sandbox.run("import builds --history h.csv").ok();
    assert_eq!(stored(&sandbox), ["fedcba9 a pass", "0a1b2c3 a fail"]);
}

#[test]
fn attempts_go_by_their_timestamps_and_bazels_are_one_row() {
    let sandbox = Sandbox::new();
    sandbox.write("one/again.xml", dated("2026-03-01T10:01:00", false));
    sandbox.write("one/first.xml", dated("2026-03-01T10:00:00", true));
    sandbox.write("two/t/test.xml", dated("", false));
    let attempt = junit(&[("a", 1.0, true), ("b", 1.0, false), ("crash", 1.0, true)]);
    sandbox.write("two/t/test_attempts/attempt_1.xml", attempt);
    sandbox.run("import one --history h.csv --cycle 1").ok();
    sandbox.run("import two --history h.csv --cycle 2").ok();
    assert_eq!(
        stored(&sandbox),
        ["1 a fail", "1 a pass", "2 a flaky", "2 b pass"]
    );
}

#[test]
fn a_counter_that_starts_again_is_refused_but_a_late_job_is_not() {
    let sandbox = Sandbox::new();
    sandbox.write("h.csv", csv(&rows(&["a:1"; 30])));
    let before = sandbox.read("h.csv");
    sandbox.write("a.xml", junit(&[("a", 2.0, false)]));
    sandbox.write("b.xml", junit(&[("b", 2.0, false)]));
    sandbox
        .run("import a.xml --history h.csv --cycle 1")
        .refused(&["build 1 has these tests", "above 29"]);
    assert_eq!(sandbox.read("h.csv"), before);
    sandbox.run("import b.xml --history h.csv --cycle 1").ok();
    sandbox.run("import a.xml --history h.csv --cycle 27").ok();
}

#[test]
fn new_rows_are_written_as_the_file_writes_them() {
    let cases = [
        ("duration_ms,verdict", "900,pass", "", "70,fail"),
        ("duration,verdict", "900,0", "--unit ms", "70,1"),
        ("duration,failed", "\"1,5\",False", "", "\"0,07\",True"),
        ("duration,passed", "1.5,1", "", "0.07,0"),
    ];
    for (headings, old, options, new) in cases {
        let sandbox = Sandbox::new();
        sandbox.write("r.xml", junit(&[("a", 0.07, true)]));
        let before = format!("cycle,test,{headings}\n1,a,{old}\n");
        sandbox.write("h.csv", &before);
        let command = format!("import r.xml --history h.csv --cycle 2 {options}");
        sandbox.run(&command).ok();
        assert_eq!(sandbox.read("h.csv"), format!("{before}2,a,{new}\n"));
    }
}

#[test]
fn a_history_that_has_lost_its_end_is_made_whole_by_the_same_import() {
    let sandbox = Sandbox::new();
    sandbox.write("r.xml", junit(&[("a", 1.0, false), ("b", 2.5, true)]));
    sandbox.run("import r.xml --history h.csv --cycle 1").ok();
    let first_build = sandbox.read("h.csv").len();
    let command = "import r.xml --history h.csv --cycle 2";
    sandbox.run(command).ok();
    let whole = sandbox.read("h.csv");
    for length in first_build..=whole.len() {
        sandbox.write("h.csv", &whole[..length]);
        sandbox.run(command).ok();
        assert_eq!(sandbox.read("h.csv"), whole, "cut at {length}");
    }
}

#[test]
fn gits_escapes_and_both_names_of_a_renamed_file_are_read() {
    let change = retecs::ci::parse_changed("M\t\"a\\a\\r.c\"\nR087\told.c\tnew.c\nplain name.c\n");
    let paths: Vec<&str> = change.paths().iter().map(AsRef::as_ref).collect();
    assert_eq!(paths, ["a\x07\r.c", "new.c", "old.c", "plain name.c"]);
}
