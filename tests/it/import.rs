use retecs::ci::junit::parse;
use retecs::history::{Source, Verdict};

use crate::histories::{content, utf16};
use crate::support::*;

fn imported(sandbox: &Sandbox) -> Vec<String> {
    content(&Source::new(sandbox.path("h.csv")).load().unwrap().history)
        .into_iter()
        .map(|row| format!("{} {}", row.0, row.1))
        .collect()
}

#[test]
fn the_dialects_give_their_verdicts() {
    let xml = "<testsuites tests='99'><testsuite><testsuite>
        <testcase classname='C' name='pass'><system-out>\x1b[31m &#27; a & b 
        <![CDATA[<failure/>]]></system-out></testcase></testsuite>
        <testcase classname='' name='both'><skipped/><error/></testcase>
        <testcase name='skip'><skipped/></testcase><testcase name='off' status='notrun'/>
        <testcase name='flaky'><flakyFailure><error/></flakyFailure></testcase>
        <testcase name='both'/></testsuite></testsuites>";
    let cases: Vec<_> = parse(xml.as_bytes())
        .unwrap()
        .into_iter()
        .map(|case| (case.name, case.verdict))
        .collect();
    let expected = [
        ("C::pass", Verdict::Pass),
        ("both", Verdict::Fail),
        ("skip", Verdict::Skipped),
        ("off", Verdict::Skipped),
        ("flaky", Verdict::Flaky),
        ("both", Verdict::Pass),
    ];
    assert_eq!(
        cases,
        expected.map(|(name, verdict)| (name.to_owned(), verdict))
    );
}

#[test]
fn odd_times_are_read_or_unknown() {
    let times = |times: &[&str]| {
        let xml = format!(
            "<testsuite>{}</testsuite>",
            times
                .iter()
                .map(|time| format!("<testcase name='t' time='{time}'/>"))
                .collect::<String>()
        );
        parse(xml.as_bytes())
            .unwrap()
            .into_iter()
            .map(|case| case.duration)
            .collect::<Vec<_>>()
    };
    assert_eq!(
        times(&["", "N/A", "NaN", "-3", "1e999", "1,024"]),
        [None; 6]
    );
    assert_eq!(
        times(&["1,024.12", "1,024", "0"]),
        [Some(1024.12), Some(1024.0), Some(0.0)]
    );
    assert_eq!(times(&["0,03", "1,024"]), [Some(0.03), Some(1.024)]);
}

#[test]
fn names_are_read_in_the_declared_encoding() {
    let name = |label: &str, name: &[u8]| {
        let head = format!("<?xml version='1.0' encoding='{label}'?><testsuite><testcase name='");
        parse(&[head.as_bytes(), name, b"'/></testsuite>"].concat())
            .unwrap()
            .remove(0)
            .name
    };
    assert_eq!(
        name("Shift_JIS", &encoding_rs::SHIFT_JIS.encode("テスト").0),
        "テスト"
    );
    assert_eq!(name("UTF-16", "тест".as_bytes()), "тест");
    assert_eq!(name("UTF-8", b"&#xD83D;&#xDE00; &#55357;&#56832;"), "😀 😀");
}

#[test]
fn names_come_back_unchanged() {
    let names = [
        "a,b",
        "say \"hi\"",
        "two\nlines",
        " padded ",
        "試験 🙂",
        "=1+1",
        "007",
        "<&>",
        "test",
    ];
    let sandbox = Sandbox::new();
    sandbox.write(
        "r.xml",
        utf16(&junit(&names.map(|name| (name, 1.0, false)))),
    );
    sandbox
        .run("import r.xml --history h.csv --cycle 'a,\"b'")
        .ok();
    let json: Vec<serde_json::Value> = serde_json::from_str(
        &sandbox
            .run("order --history h.csv --format json")
            .ok()
            .stdout,
    )
    .unwrap();
    let (mut found, mut expected): (Vec<&str>, _) = (
        json.iter()
            .map(|item| item["test"].as_str().unwrap())
            .collect(),
        names,
    );
    found.sort_unstable();
    expected.sort_unstable();
    assert_eq!(found, expected);
}

#[test]
fn the_same_report_twice_changes_nothing_but_another_job_or_build_counts() {
    let sandbox = Sandbox::new();
    sandbox.write("r.xml", junit(&[("a", 1.0, true)]));
    sandbox.write(
        "other.xml",
        junit(&[("a", 1.0, true)]) + "<!-- another job -->",
    );
    sandbox.write("changed.txt", "src/a.c\r\n\"caf\\303\\251.c\"\r\n");
    let files = |arguments: &str| {
        sandbox
            .run(&format!(
                "import {arguments} --history h.csv --changed changed.txt"
            ))
            .ok();
        [sandbox.read("h.csv"), sandbox.read("h.changes.csv")]
    };
    let first = files("r.xml r.xml --cycle 1");
    assert_eq!(first[1], "cycle,path\n1,café.c\n1,src/a.c\n");
    assert_eq!(files("r.xml --cycle 1"), first);
    assert_eq!(files("r.xml --cycle 1 --rewrite 'a=>b'"), first);
    files("other.xml --cycle 1");
    files("r.xml --cycle 11");
    assert_eq!(imported(&sandbox), ["1 a", "1 a", "11 a"]);
}

#[test]
fn parallel_jobs_lose_and_repeat_nothing() {
    let sandbox = Sandbox::new();
    for job in 0..6 {
        let names: Vec<String> = (0..300).map(|test| format!("job{job}.t{test}")).collect();
        sandbox.write(
            &format!("{job}.xml"),
            junit(
                &names
                    .iter()
                    .map(|name| (name.as_str(), 0.5, false))
                    .collect::<Vec<_>>(),
            ),
        );
    }
    let import = |job: usize| {
        drop(
            sandbox
                .pipe(
                    &format!(
                        "import {}.xml --history new/h.csv --cycle 1 --changed -",
                        job % 6
                    ),
                    "a.c\n",
                )
                .ok(),
        )
    };
    std::thread::scope(|scope| (0..12).for_each(|job| drop(scope.spawn(move || import(job)))));
    sandbox
        .run("data inspect new/h.csv")
        .ok()
        .says(&["rows 1,800", "tests 1,800"]);
    assert_eq!(sandbox.read("new/h.changes.csv"), "cycle,path\n1,a.c\n");
}

#[test]
fn a_truncated_report_is_named_and_nothing_is_imported() {
    let sandbox = Sandbox::new();
    let report = junit(&[("a", 1.0, false), ("b", 1.0, true)]);
    sandbox.write("reports/good.xml", &report);
    sandbox.run("import reports --history h.csv --cycle 1").ok();
    let before = sandbox.read("h.csv");
    for length in [0, 5, 30, report.len() - 13] {
        sandbox.write("reports/cut.xml", &report[..length]);
        sandbox
            .run("import reports --history h.csv --cycle 2")
            .refused(&["cut.xml, line", "Nothing was imported"]);
        assert_eq!(sandbox.read("h.csv"), before);
    }
}

#[cfg(unix)]
#[test]
fn an_import_killed_in_mid_write_leaves_the_history_whole() {
    let sandbox = Sandbox::new();
    let (old, new) = ("o".repeat(3000), "n".repeat(3000));
    sandbox.write("old.xml", junit(&[(&old, 1.0, false)]));
    sandbox.write(
        "new.xml",
        junit(&[("first", 1.0, false), (&new, 1.0, true)]),
    );
    sandbox.run("import old.xml --history h.csv --cycle 1").ok();
    // At a file size of 4,096 bytes the kernel kills the process, inside the new rows.
    let script = format!(
        "-c 'ulimit -c 0; ulimit -f 4; exec \"{RETECS}\" import new.xml --history h.csv --cycle 2'"
    );
    assert_eq!(
        Output::of(&mut sandbox.program("bash", &script), "").code,
        None
    );
    assert_eq!(sandbox.read("h.csv").len(), 4096);
    assert_eq!(imported(&sandbox), [format!("1 {old}")]);
    sandbox.run("import new.xml --history h.csv --cycle 2").ok();
    assert_eq!(
        imported(&sandbox),
        [format!("1 {old}"), "2 first".to_owned(), format!("2 {new}")]
    );
    assert!(!sandbox.path("h.csv.journal").exists());
}

#[test]
fn a_folder_of_builds_goes_in_natural_order_with_ants_summary_counted_once() {
    let sandbox = Sandbox::new();
    for build in ["b10", "b9"] {
        sandbox.write(
            &format!("builds/{build}/deep/TEST-a.xml"),
            junit(&[("a", 1.0, false)]),
        );
        sandbox.write(
            &format!("builds/{build}/TESTS-TestSuites.xml"),
            junit(&[("a", 1.0, false), ("only here", 1.0, false)]),
        );
        sandbox.write(&format!("builds/{build}/coverage.xml"), "<coverage/>");
    }
    sandbox.write("builds/b9/changed.txt", "x.c\n");
    sandbox.run("import builds --history h.csv").ok();
    assert_eq!(
        imported(&sandbox),
        ["b9 a", "b9 only here", "b10 a", "b10 only here"]
    );
    assert_eq!(sandbox.read("h.changes.csv"), "cycle,path\nb9,x.c\n");
    sandbox
        .run("import builds/b9 --history h.csv")
        .refused(&["--cycle"]);
    sandbox
        .run("import builds/b9/coverage.xml --history h.csv --cycle 3")
        .refused(&["not a JUnit report"]);
}

#[test]
fn a_history_of_the_users_own_keeps_its_columns_or_is_left_alone() {
    let sandbox = Sandbox::new();
    sandbox.write("r.xml", junit(&[("b", 1.234, true)]));
    sandbox.write("h.csv", "Name,owner,Status,build,duration\r\na,me,ok,1,3");
    for _ in 0..2 {
        sandbox.run("import r.xml --history h.csv --cycle 2").ok();
        assert_eq!(
            sandbox.read("h.csv"),
            "Name,owner,Status,build,duration\r\na,me,ok,1,3\nb,,fail,2,1.2340\n"
        );
    }
    for (text, message) in [
        ("cycle;test;verdict\n1;a;0\n", "comma-separated"),
        ("my notes\n", "no `cycle` column"),
    ] {
        sandbox.write("h.csv", text);
        sandbox
            .run("import r.xml --history h.csv --cycle 2")
            .refused(&[message]);
        assert_eq!(sandbox.read("h.csv"), text);
    }
}

#[test]
fn rewrite_rules_fold_seeds() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "r.xml",
        junit(&[
            ("12.uart_smoke.4215586503", 1.0, false),
            ("13.uart_smoke.77", 1.0, true),
        ]),
    );
    sandbox
        .run(r"import r.xml --history h.csv --cycle 1 --rewrite '^\d+\.(.*)\.\d+$=>$1'")
        .ok();
    assert_eq!(imported(&sandbox), ["1 uart_smoke", "1 uart_smoke"]);
    sandbox
        .run(r"import r.xml --history h.csv --cycle 1 --rewrite '(a)=>$1_x'")
        .refused(&["no group `1_x`"]);
}
