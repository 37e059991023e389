use crate::support::*;

#[test]
fn without_data_the_presets_run_under_their_own_names_and_prove_nothing() {
    let sandbox = Sandbox::new();
    let output = sandbox
        .run("reproduce --seeds 1 --only figure3,figure6,table1 --out out")
        .ok()
        .says(&["paintcontrol-synthetic generated"]);
    let notices: Vec<&str> = output.stderr.lines().collect();
    assert!(
        notices[0].contains("retecs data fetch paintcontrol")
            && notices[notices.len() - 1].contains("retecs data fetch gsdtsr"),
        "{notices:?}"
    );
    assert!(
        sandbox
            .table("out/summary.csv")
            .iter()
            .all(|row| row["dataset"].ends_with("-synthetic"))
    );
    assert!(
        sandbox
            .table("out/tables/figure3.csv")
            .iter()
            .all(|row| row["Paper"].is_empty())
    );
    assert!(
        sandbox
            .read("out/charts/figure6.svg")
            .contains("paintcontrol-synthetic")
    );
    assert!(!sandbox.path("out/charts/figure4.svg").exists());
    sandbox
        .run("report out")
        .ok()
        .says(&["Table 1", "counts toward no claim"]);
    sandbox
        .run("reproduce --real-only")
        .refused(&["paintcontrol", "downloads are off"]);
}

#[test]
fn own_copies_are_compared_with_the_paper_and_synthetic_ones_are_not() {
    let sandbox = Sandbox::new();
    sandbox.write("small.csv", csv(&random_rows(1, 4, 12)));
    sandbox
        .run("data generate iofrol-synthetic --scale 0.002 --out generated.csv")
        .ok();
    let output = sandbox
        .run(
            "reproduce --seeds 2 --copy paintcontrol=small.csv --copy gsdtsr=small.csv --copy \
        iofrol=generated.csv --out out",
        )
        .ok();
    output.says(&[
        "GSDTSR beside what is known of it",
        "1260618",
        "0.82 to 0.84",
        "Claim 7",
        "your own copy",
    ]);
    let claims = sandbox.table("out/tables/claims.csv");
    assert_eq!(claims.len(), 7);
    assert!(
        claims[0]["Numbers"].contains("paintcontrol")
            && claims
                .iter()
                .all(|claim| !claim["Numbers"].contains("iofrol"))
    );
    assert!(
        sandbox
            .read("out/tables/napfd.csv")
            .starts_with("Agent,paintcontrol,code,paper,iofrol-synthetic,gsdtsr,code,paper\n")
    );
    for figure in [
        "figure3", "figure4", "figure5", "figure6", "actions", "hidden",
    ] {
        assert!(
            sandbox.path(&format!("out/charts/{figure}.png")).exists()
                && sandbox.path(&format!("out/tables/{figure}.tex")).exists()
        );
    }
}
