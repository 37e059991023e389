//! Histories as other tools export them. All are made up.

use std::io::Write;

use retecs::history::Source;

use crate::histories::load;
use crate::support::*;

/// Each row as its test and verdict.
fn verdicts(text: &str) -> Vec<String> {
    let rows = load(text).unwrap().into_iter();
    rows.map(|(_, test, _, verdict)| format!("{test} {verdict}"))
        .collect()
}

#[test]
fn a_class_fails_by_its_counts_of_failures_and_errors() {
    let text = "travisJobId,testName,count,failures,errors,skipped\n\
        1,a,4,0,0,1\n1,b,4,2,0,0\n1,c,4,0,3,0\n1,d,4,0,0,4\n";
    assert_eq!(verdicts(text), ["a pass", "b fail", "c fail"]);
}

#[test]
fn the_heading_says_what_a_flag_means_and_words_mean_the_same_everywhere() {
    let rows = "1,a,True\n1,b,0\n1,c,REGRESSION\n1,d,Fixed\n";
    for heading in ["verdict", "Failed"] {
        let found = verdicts(&format!("cycle,test,{heading}\n{rows}"));
        assert_eq!(found, ["a fail", "b pass", "c fail", "d pass"]);
    }
    for heading in ["passed", "SUCCESS"] {
        let found = verdicts(&format!("cycle,test,{heading}\n{rows}"));
        assert_eq!(found, ["a pass", "b fail", "c fail", "d pass"]);
    }
}

#[test]
fn a_column_of_nearly_all_ones_is_refused_unless_its_heading_explains_it() {
    let rows: String = (0..100)
        .map(|test| format!("1,t{test},{}\n", u8::from(test > 4)))
        .collect();
    let problem = load(format!("cycle,test,status\n{rows}")).unwrap_err();
    assert!(problem.contains("95 of 100") && problem.contains("`passed` or `failed`"));
    assert_eq!(
        verdicts(&format!("cycle,test,failed\n{rows}"))[9],
        "t9 fail"
    );
}

#[test]
fn a_class_column_tells_tests_apart_and_a_list_may_leave_it_out() {
    let text = "build,className,name,status\n\
        1,Cart,adds,ok\n1,Order,adds,fail\n1,Tax,Tax.rounds,ok\n1,Tax,Taxes,fail\n1,,bare,ok\n";
    let expected = [
        "Cart::adds pass",
        "Order::adds fail",
        "Tax.rounds pass",
        "Tax::Taxes fail",
        "bare pass",
    ];
    assert_eq!(verdicts(text), expected);

    let sandbox = Sandbox::new();
    sandbox.write("h.csv", text);
    let command = "order --history h.csv --tests - --agent sort";
    let output = sandbox.pipe(command, "bare\nTaxes\n").ok();
    assert_eq!(output.lines(), ["Taxes", "bare"]);
    output.says(&["2 of 2 names matched"]);
}

#[test]
fn the_heading_gives_the_unit_in_any_spelling() {
    let headings = [
        ("durationInMs", 0.12),
        ("DURATION (MS)", 0.12),
        ("duration_millis", 0.12),
        ("DurationInSeconds", 120.0),
        ("duration minutes", 7200.0),
    ];
    for (heading, seconds) in headings {
        let rows = load(format!("cycle,test,{heading},verdict\n1,a,120,0\n")).unwrap();
        assert_eq!(rows[0].2, Some(seconds), "{heading}");
    }
}

#[test]
fn damage_that_would_merge_rows_or_builds_is_refused_with_its_line() {
    let quotes = "cycle,test,verdict\n1,a,0\n1,\"b,1\n2,a,0\n2,b\",1\n";
    let problem = load(quotes).unwrap_err();
    assert!(problem.contains("line 3: a stray quote"), "{problem}");
    let message = "cycle,test,verdict,message\n1,a,1,\"got\nw,x,y,z\"\n";
    assert_eq!(verdicts(message), ["a fail"]);

    let problem = load("cycle,test,verdict\n2.02701E+13,a,0\n").unwrap_err();
    assert!(problem.contains("line 2") && problem.contains("lost digits"));
}

#[test]
fn a_packed_table_of_changes_is_read_beside_a_plain_one() {
    let sandbox = Sandbox::new();
    let history = sandbox.write("h.csv", "cycle,test,verdict\n1,a,0\n2,a,0\n");
    let mut packed = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    packed.write_all(b"cycle,path\n1,old.c\n").unwrap();
    sandbox.write("h.changes.csv.gz", packed.finish().unwrap());
    sandbox.write("h.changes.csv", "cycle,path\n2,new.c\n");
    let history = Source::new(history).load().unwrap().history;
    let cycles = history.cycles().iter();
    let paths: Vec<&str> = cycles.map(|cycle| &*cycle.change.paths()[0]).collect();
    assert_eq!(paths, ["old.c", "new.c"]);
}

#[test]
fn an_export_with_the_newest_build_first_is_read_oldest_first() {
    let exports = [
        "cycle,test,verdict,timestamp\nf3a,c,0,2024-03-02 10:00\na41,b,0,2024-03-01\n9bc,a,0,2024-02-29\n",
        "cycle,test,verdict\n2024-03-02,c,0\n2024-03-01,b,0\n2024-02-29,a,0\n",
        "cycle,test,verdict\n2.3.2024,c,0\n1.3.2024,b,0\n29.2.2024,a,0\n",
        "cycle,test,verdict\nmain-10,c,0\nmain-9,b,0\nmain-8,a,0\n",
        "cycle,test,verdict\nf3a,a,0\nc41,b,0\nb9c,c,0\n",
    ];
    for text in exports {
        assert_eq!(verdicts(text), ["a pass", "b pass", "c pass"], "{text}");
    }
}

#[test]
fn names_that_look_the_same_are_one_test_unless_a_build_has_both() {
    let sandbox = Sandbox::new();
    let names = |rows: &str| {
        let path = sandbox.write("h.csv", format!("cycle,test,verdict\n{rows}"));
        Source::new(path).load().unwrap().history.names().len()
    };
    assert_eq!(names("1,cafe\u{301},0\n1,café,0\n"), 2);
    assert_eq!(names("1,cafe\u{301} x,0\n2,café\u{a0}x,0\n3,café x,0\n"), 1);
    let listed = "cafe\u{301}\u{a0}x\n";
    let output = sandbox.pipe("order --history h.csv --tests -", listed).ok();
    assert_eq!(output.says(&["1 of 1 name matched"]).stdout, listed);
}
