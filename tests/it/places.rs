//! Each test apart, and each attempt and variant in its place. All reports are made up.

use itertools::Itertools;

use crate::support::*;

/// A suite with these attributes, and one case `t::a`.
fn suite(attributes: &str, failed: bool) -> String {
    let failure = if failed { "<failure/>" } else { "" };
    format!(
        "<testsuite {attributes}><testcase classname='t' name='a' time='2'>{failure}</testcase></testsuite>"
    )
}

/// Each test with its expected time and its verdicts, where a retry counts.
fn known(sandbox: &Sandbox, list: &str) -> Vec<String> {
    let tests = if list.is_empty() { "" } else { "--tests -" };
    let order = format!("order --history h.csv --repeats last --agent sort --format json {tests}");
    let tests: Vec<serde_json::Value> =
        serde_json::from_str(&sandbox.pipe(&order, list).ok().stdout).unwrap();
    let described = tests.iter().map(|test| {
        format!(
            "{} {} {}",
            test["test"], test["expected_duration"], test["reason"]
        )
        .replace('"', "")
    });
    described.collect()
}

fn import(files: &[(&str, String)]) -> Sandbox {
    let sandbox = Sandbox::new();
    for (name, xml) in files {
        sandbox.write(&format!("reports/{name}"), xml);
    }
    sandbox.run("import reports --history h.csv --cycle 1").ok();
    sandbox
}

#[test]
fn a_name_in_two_suites_is_two_tests_and_a_list_may_select_both() {
    let both = suite("name='cart'", true) + &suite("name='wishlist'", false);
    let sandbox = import(&[("r.xml", format!("<testsuites>{both}</testsuites>"))]);
    assert_eq!(
        known(&sandbox, ""),
        [
            "t::a (suite cart) 2.0 failed 1 of 1 run",
            "t::a (suite wishlist) 2.0 failed 0 of 1 run"
        ]
    );
    assert_eq!(known(&sandbox, "t::a"), ["t::a 4.0 failed 1 of 1 run"]);

    sandbox.write("later.xml", suite("name='cart'", false));
    sandbox
        .run("import later.xml --history h.csv --cycle 2")
        .ok();
    assert!(known(&sandbox, "").contains(&"t::a (suite cart) 2.0 failed 1 of 2 runs".to_owned()));
}

#[test]
fn playwrights_projects_are_tests_of_their_own() {
    let both =
        suite("name='s' hostname='firefox'", true) + &suite("name='s' hostname='webkit'", false);
    let sandbox = import(&[("r.xml", format!("<testsuites>{both}</testsuites>"))]);
    assert_eq!(known(&sandbox, "").len(), 2);
}

#[test]
fn a_pass_on_another_variant_is_no_retry() {
    let matrices = [
        [
            ("linux/r.xml", suite("hostname='a'", true)),
            ("windows/r.xml", suite("hostname='b'", false)),
        ],
        [
            ("1.xml", suite("hostname='a'", true)),
            ("2.xml", suite("hostname='b'", false)),
        ],
    ];
    for files in matrices {
        assert_eq!(known(&import(&files), ""), ["t::a 2.0 failed 1 of 1 run"]);
    }
    let retries = [
        [
            ("attempt-1/r.xml", suite("hostname='a'", true)),
            ("attempt-2/r.xml", suite("hostname='b'", false)),
        ],
        [
            ("all/r.xml", suite("", true)),
            ("failed/r.xml", suite("", false)),
        ],
    ];
    for files in retries {
        assert_eq!(known(&import(&files), ""), ["t::a 4.0 failed 0 of 1 run"]);
    }
}

#[test]
fn a_history_gets_a_column_when_it_needs_one_and_keeps_all_else() {
    let sandbox = Sandbox::new();
    let old = "Our builds\r\ncycle,test,duration,verdict\r\n1,\"two\nlines\",1,pass\r\n1,b,1,fail";
    sandbox.write("h.csv", old);
    sandbox.write("r.xml", suite("", false));
    sandbox
        .run("import r.xml --history h.csv --cycle 2 --variant linux")
        .ok();
    assert_eq!(
        sandbox.read("h.csv"),
        "Our builds\r\ncycle,test,duration,verdict,variant\r\n1,\"two\nlines\",1,pass,\r\n1,b,1,fail,\n2,t::a,2,pass,linux\n"
    );
}

#[test]
fn jobs_that_add_the_column_at_once_lose_no_row() {
    let sandbox = import(&[("r.xml", suite("", false))]);
    let jobs = (0..12).map(|job| {
        let variant = if job % 2 == 0 {
            format!("--variant v{job}")
        } else {
            String::new()
        };
        let import = format!(
            "import reports --history h.csv --cycle {} {variant}",
            2 + job % 2 * job
        );
        sandbox
            .program(RETECS, &import)
            .stdout(std::process::Stdio::null())
            .spawn()
            .unwrap()
    });
    for mut job in jobs.collect_vec() {
        assert!(job.wait().unwrap().success());
    }
    assert_eq!(sandbox.table("h.csv").len(), 13);
}

#[test]
fn a_display_name_gives_way_to_the_java_class() {
    let case = "<testcase classname='Shopping cart' name='adds'/>";
    let sandbox = import(&[(
        "r.xml",
        format!("<testsuite name='shop.CartTest'>{case}</testsuite>"),
    )]);
    assert_eq!(sandbox.table("h.csv")[0]["test"], "shop.CartTest::adds");
}
