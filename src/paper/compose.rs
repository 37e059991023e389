//! The report of a reproduction.

use super::agreement::{self, agreements};
use super::exhibit::{COMMAND, Exhibit, PaperSweep, ReproductionDetails};
use super::figures::{self, FigureWithTable};
use super::method::{BEST_NETWORK, BEST_TABLEAU};
use super::study::StudyResults;
use super::{claims, tables};
use crate::report::{Report, Results};

/// The paper's tables, figures and claims, if `reproduce` made these results.
pub fn report(results: &Results) -> Option<Report> {
    let ReproductionDetails { exhibits, notices } = results.manifest.details_of(COMMAND)?;
    let mut report = Report {
        title: results.manifest.name.clone(),
        warnings: notices,
        ..Report::default()
    };
    let grid = StudyResults::of(results, PaperSweep::Grid);

    if exhibits.contains(&Exhibit::Table1) {
        report.tables.push(tables::data_sets(results));
    }
    if exhibits.contains(&Exhibit::Table2) {
        report.tables.push(tables::parameters());
    }
    if exhibits.contains(&Exhibit::Napfd) {
        report.tables.push(tables::napfd(&grid));
    }
    report.tables.extend(tables::gsdtsr_check(&grid));
    report.terminal_tables = report.tables.len().max(1);

    if exhibits.contains(&Exhibit::Napfd) {
        add_agreement(&mut report, results);
    }
    if exhibits.contains(&Exhibit::Claims) {
        add_claims(&mut report, results);
    }
    for FigureWithTable { figure, table } in exhibits
        .iter()
        .filter_map(|&exhibit| draw(exhibit, results))
    {
        report.figures.push(figure);
        report.tables.push(table);
    }
    Some(report)
}

fn add_agreement(report: &mut Report, results: &Results) {
    let agreements = agreements(results);
    if agreements.is_empty() {
        return;
    }
    let holding = agreements
        .iter()
        .filter(|agreement| agreement.holds())
        .count();
    let all = agreements.len();
    report.findings.push(format!(
        "{holding} of {all} means agree with the authors' released code."
    ));
    report.tables.push(agreement::table(&agreements));
}

fn add_claims(report: &mut Report, results: &Results) {
    let claims = claims::check_all(results);
    for (number, claim) in (1..).zip(&claims) {
        let ruling = claim.ruling().to_string().to_uppercase();
        report.findings.push(format!(
            "Claim {number}, {}: {ruling}. {}.",
            claim.statement,
            claim.evidence()
        ));
    }
    report.tables.push(claims::table(&claims));
}

/// `None` for an exhibit that is no figure, or that lacks its runs.
fn draw(exhibit: Exhibit, results: &Results) -> Option<FigureWithTable> {
    let study = |sweep| StudyResults::of(results, sweep);
    match exhibit {
        Exhibit::Figure3 => figures::figure_3(&study(PaperSweep::History)),
        Exhibit::Figure4 => figures::figure_4(&study(PaperSweep::Grid)),
        Exhibit::Figure5 => figures::figure_5(&study(PaperSweep::Grid)),
        Exhibit::Figure6 => figures::figure_6(&study(PaperSweep::Budget)),
        Exhibit::Actions => figures::size_study(
            &study(PaperSweep::Actions),
            BEST_TABLEAU,
            "actions",
            "Number of actions",
        ),
        Exhibit::Hidden => figures::size_study(
            &study(PaperSweep::Hidden),
            BEST_NETWORK,
            "hidden",
            "Hidden nodes",
        ),
        Exhibit::Table1 | Exhibit::Table2 | Exhibit::Napfd | Exhibit::Claims => None,
    }
}
