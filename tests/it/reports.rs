use crate::support::*;

pub const HOSTILE: &str = "=1+1 <script>alert(1)</script> a|b *c* $x_1 & \\end{table} 試験";

/// A report in `out` of a data set whose name means something in every format.
pub fn hostile_report() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("h.csv", csv(&random_rows(1, 20, 40)));
    let agents = "[sort, forecast, {type: decayed, decay: [0.2, 0.5, 0.75]}]";
    let sweep = format!(
        "{{name: '../{HOSTILE}', datasets: {{name: '{HOSTILE}', path: h.csv}}, \
         budget: [0.2, 0.5], seeds: 3, agents: {agents}}}"
    );
    sandbox.write("s.yaml", sweep);
    sandbox.run("run s.yaml --out out").ok();
    sandbox
}

#[test]
fn names_stay_text_in_every_format() {
    let sandbox = hostile_report();
    let page = sandbox.read("out/report.html");
    assert!(page.contains("&lt;script&gt;alert(1)") && page.matches("<script>").count() == 1);
    assert!(
        sandbox.read("out/tables/napfd.md").contains(
            r"&lt;script&gt;alert(1)&lt;/script&gt; a\|b \*c\* \$x\_1 &amp; \\end{table}"
        )
    );
    assert!(
        sandbox
            .read("out/tables/napfd.tex")
            .contains(r"a\textbar{}b {*}c{*} \$x\_1 \& \textbackslash{}end\{table\}")
    );
    assert_eq!(
        sandbox.table("out/summary.csv")[0]["dataset"],
        format!("'{HOSTILE}")
    );
    assert_eq!(
        sandbox.table("out/tables/comparisons.csv")[0]["Data set"],
        format!("'{HOSTILE}")
    );
    let svg = sandbox.read("out/charts/agents.svg");
    let mut reader = quick_xml::Reader::from_str(&svg);
    while reader.read_event().unwrap() != quick_xml::events::Event::Eof {}
    assert!(svg.contains("&lt;script&gt;"));

    sandbox.run("run s.yaml").ok();
    assert_eq!(
        std::fs::read_dir(sandbox.path("retecs-out"))
            .unwrap()
            .count(),
        1
    );
}

#[test]
fn the_charts_follow_what_the_sweep_varies() {
    let sandbox = hostile_report();
    for chart in [
        "agents",
        "learning",
        "blocks",
        "budget",
        "param-decay",
        "calibration",
    ] {
        assert!(
            sandbox
                .read(&format!("out/charts/{chart}.svg"))
                .contains("</svg>")
        );
        let png = std::io::BufReader::new(
            std::fs::File::open(sandbox.path(&format!("out/charts/{chart}.png"))).unwrap(),
        );
        assert!(png::Decoder::new(png).read_info().unwrap().info().width > 1000);
    }
}

#[test]
fn tables_show_the_oracle_and_random_and_mark_no_winner_by_chance() {
    let sandbox = hostile_report();
    let table = sandbox.read("out/tables/napfd.md");
    assert_eq!(
        [" oracle ", " random ", "**0."].map(|part| table.matches(part).count()),
        [2, 2, 0]
    );
    assert!(
        sandbox
            .read("out/tables/comparisons.md")
            .contains("Holm-corrected")
    );
}

#[test]
fn report_rebuilds_everything_without_the_data() {
    let sandbox = hostile_report();
    let files = [
        "summary.csv",
        "report.html",
        "tables/napfd.tex",
        "charts/learning.svg",
    ]
    .map(|name| format!("out/{name}"));
    let before = files.clone().map(|name| sandbox.read(&name));
    files
        .iter()
        .map(String::as_str)
        .chain(["h.csv"])
        .for_each(|name| std::fs::remove_file(sandbox.path(name)).unwrap());
    sandbox.run("report out").ok();
    assert_eq!(files.map(|name| sandbox.read(&name)), before);
}

#[test]
fn odd_histories_get_a_report_without_nan() {
    let odd: [&[&str]; 4] = [
        &["a! b"],
        &["a!", "a"],
        &["a b", "a b"],
        &["a:0! b:0!", "a:0! b:0!"],
    ];
    for cycles in odd {
        let sandbox = Sandbox::new();
        sandbox.write("h.csv", csv(&rows(cycles)));
        sandbox.write(
            "s.yaml",
            "{datasets: h.csv, seeds: 2, agents: [sort, forecast]}",
        );
        for (command, table) in [
            ("run s.yaml", "summary.csv"),
            ("compare h.csv", "tables/overview.csv"),
        ] {
            let printed = sandbox.run(&format!("{command} --out out")).ok().stdout;
            let all = printed + &sandbox.read(&format!("out/{table}"));
            assert!(!all.contains("NaN") && !all.contains("inf"), "{all}");
        }
    }
}
