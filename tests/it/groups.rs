//! Tests that share a set-up, and ties. All histories are made up.

use itertools::Itertools;

use crate::support::*;

/// `a1` is the second test of the module `a`.
fn id(test: &str) -> String {
    format!("test_{}.py::test_{}", &test[..1], &test[1..])
}

/// The order of the first cycle's tests after `cycles`, and what `order` says.
fn ordered(cycles: &[&str], options: &str) -> (String, Output) {
    let mut rows = rows(cycles);
    let list = rows
        .iter()
        .take_while(|row| row.cycle == 0)
        .map(|row| id(&row.test))
        .join("\n");
    for row in &mut rows {
        row.test = id(&row.test).replace(".py", "");
    }
    let sandbox = Sandbox::new();
    sandbox.write("h.csv", csv(&rows));
    let output = sandbox
        .pipe(
            &format!("order --history h.csv --tests - --format pytest {options}"),
            &list,
        )
        .ok();
    let order = output.stdout.replace(".py::", "").replace("test_", "");
    (order.lines().join(" "), output)
}

#[test]
fn without_a_failure_the_runners_own_order_stays() {
    let green = "z2 z0 z1 b1 b0 m0";
    for agent in ["forecast", "sort", "decayed"] {
        assert_eq!(ordered(&[green; 3], &format!("--agent {agent}")).0, green);
    }
    let sandbox = Sandbox::new();
    sandbox.write("h.csv", csv(&rows(&[green; 3])));
    let list = "m0\nz1\nb0\nz0\nb1\nz2\n";
    assert_eq!(
        sandbox
            .pipe("order --history h.csv --tests -", list)
            .ok()
            .stdout,
        list
    );
}

#[test]
fn a_risky_test_leaves_its_module_only_where_that_pays() {
    let cheap = [
        "a0 a1 a2 b0 b1 b2",
        "a0 a1 a2! b0 b1 b2",
        "a0 a1 a2! b0 b1! b2",
    ];
    assert_eq!(ordered(&cheap, "").0[..5], *"a2 b1");
    let costly = cheap.map(|cycle| cycle.replace("0 ", "0:9 "));
    let (order, output) = ordered(&costly.each_ref().map(String::as_str), "");
    assert_eq!(order, "a2 a0 a1 b1 b0 b2");
    output.says(&["about 22.0 s"]);
}

#[test]
fn a_test_that_fails_whenever_it_comes_first_goes_back_to_its_place() {
    let cycles = ["a0 a1 a2", "a0 a1 a2!", "a2! a0 a1"];
    assert_eq!(ordered(&cycles[..2], "").0, "a2 a0 a1");
    assert_eq!(ordered(&cycles, "").0, "a0 a1 a2");
}

#[test]
fn a_budget_counts_each_set_up_and_makes_use_of_it() {
    let cycle = "a0:9 a1 a2 b0:9 b1 b2 c0:9 c1 c2";
    let (order, output) = ordered(&[cycle], "--budget 19s");
    assert_eq!(order, "a0 a1 a2");
    output.says(&["about 11.0 s"]);
}

#[test]
fn a_slow_first_test_does_not_keep_its_module_out_for_ever() {
    let mut cycles = vec!["a0:90 a1 a2 b0"];
    cycles.extend(["b0"; 40]);
    assert!(ordered(&cycles, "--budget 9s").0.contains("a1 a2"));
}

#[test]
fn one_test_of_a_module_pays_for_loading_all_of_it() {
    let sandbox = Sandbox::new();
    let case = |test: usize| {
        let failure = if test == 0 { "<failure/>" } else { "" };
        format!("<testcase classname='test_a' name='test_{test}' time='1'>{failure}</testcase>")
    };
    let cases = (0..4).map(case).join("");
    sandbox.write("r.xml", format!("<testsuite time='12'>{cases}</testsuite>"));
    sandbox.run("import r.xml --history h.csv --cycle 1").ok();
    let list = (0..4).map(|test| id(&format!("a{test}"))).join("\n");
    for (budget, stated) in [("8s", "1 of 4 tests, about 7.5 s"), ("1", "about 12.0 s")] {
        let order = format!("order --history h.csv --tests - --format pytest --budget {budget}");
        sandbox.pipe(&order, &list).ok().says(&[stated]);
    }
}

#[test]
fn a_slow_first_test_of_the_only_module_does_not_take_the_budget() {
    assert_eq!(ordered(&["a0:90 a1 a2"; 3], "--budget 50%").0, "a1 a2");
}
