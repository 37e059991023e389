use crate::reports::hostile_report;
use crate::support::*;

/// Clicks a heading twice, and leaves what it saw in the page's title.
const PROBE: &str = r##"<script>
const table = document.querySelector("#table-napfd");
const values = () =>
    [...table.tBodies[0].rows].map((row) => parseFloat(row.cells[2].dataset.value));
const sorted = (sign) =>
    values().every((value, index, all) => index == 0 || sign * (value - all[index - 1]) >= 0);
const seen = [sorted(-1)];
for (const sign of [-1, 1]) {
    table.querySelectorAll("th button")[2].click();
    seen.push(sorted(sign));
}
const drawn = [...document.querySelectorAll("figure svg")]
    .filter((svg) => svg.getBoundingClientRect().height > 100).length;
const fetched = performance.getEntriesByType("resource").length;
document.title = `sorted ${seen}; charts ${drawn > 5}; fetched ${fetched}; `
    + `scripts ${document.scripts.length}; first ${document.querySelector("h2").id}`;
</script>"##;

#[test]
#[ignore = "needs Chromium on PATH, or named by CHROMIUM"]
fn the_page_sorts_its_tables_and_needs_nothing_else() {
    let sandbox = hostile_report();
    let page = sandbox.write("probe.html", sandbox.read("out/report.html") + PROBE);
    let flags = "--headless --disable-gpu --disable-quic --no-first-run \
        --disable-background-networking --disable-component-update --disable-sync";
    let mut command = sandbox.program(
        &std::env::var("CHROMIUM").unwrap_or("chromium".to_owned()),
        &format!("{flags} --user-data-dir=profile --dump-dom"),
    );
    #[cfg(unix)]
    if std::os::unix::fs::MetadataExt::uid(&page.metadata().unwrap()) == 0 {
        command.arg("--no-sandbox");
    }
    Output::of(command.arg(page), "").ok().says(&[
        "<title>sorted false,true,true; charts true; fetched 0; scripts 2; first findings</title>",
    ]);
}
