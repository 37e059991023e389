//! `data list`, `fetch`, `inspect` and `generate`.

use std::path::PathBuf;

use clap::Subcommand;

use super::options::{Reading, one_of};
use crate::history::{Catalog, Counts, Form, Inspection, Place, Preset};
use crate::report::{Entry, Table};
use crate::text::counted;
use crate::{Error, Result, console, files};

/// The catalog of data sets, a file's statistics, and synthetic histories
#[derive(Subcommand)]
#[command(after_help = "Examples:\n  retecs data list\n  retecs data inspect history.csv")]
pub(super) enum Data {
    /// List the catalog, and which files are at hand
    #[command(after_help = "Example:\n  retecs data list")]
    List,
    /// Download data sets into the cache, verify them, and print their paths
    #[command(after_help = "Example:\n  retecs data fetch paintcontrol iofrol")]
    Fetch {
        #[arg(value_name = "NAME", required = true)]
        names: Vec<String>,
    },
    /// Show a history's counts, its columns, and what would mislead a study
    #[command(after_help = "Example:\n  retecs data inspect history.csv")]
    Inspect {
        /// A history file, or a catalog name
        #[arg(value_name = "FILE")]
        history: PathBuf,
        #[command(flatten)]
        reading: Reading,
    },
    /// Write a seeded synthetic history
    #[command(after_help = "Example:\n  retecs data generate iofrol-synthetic --seed 7")]
    Generate {
        #[arg(value_parser = one_of::<Preset>(Preset::WORDS), ignore_case = true)]
        preset: Preset,
        /// [default: PRESET.csv]
        #[arg(long, value_name = "FILE")]
        out: Option<PathBuf>,
        /// 0 gives the history that the preset's name stands for
        #[arg(long, value_name = "N", default_value_t = 0)]
        seed: u64,
        /// `retecs` is the published form with LastResults: 2 GB for gsdtsr-synthetic, in milliseconds
        #[arg(long, default_value = "simple", value_parser = one_of::<Form>(Form::WORDS), ignore_case = true)]
        form: Form,
        /// Multiplies the tests and the size of each cycle, by 0.001 to 30
        #[arg(long, value_name = "FACTOR", default_value_t = 1.0, value_parser = scale)]
        scale: f64,
        /// Replace the file if it exists
        #[arg(long)]
        force: bool,
    },
}

fn scale(text: &str) -> Result<f64, String> {
    text.parse()
        .ok()
        .filter(|scale| (0.001..=30.0).contains(scale))
        .ok_or_else(|| "the factor must be from 0.001 to 30".to_owned())
}

impl Data {
    pub(super) fn run(self, catalog: &Catalog) -> Result<()> {
        match self {
            Self::List => console::print(list(catalog).terminal(usize::MAX)),
            Self::Fetch { names } => names.iter().try_for_each(|name| match name.parse::<Preset>() {
                Ok(preset) => {
                    Err(Error::input(format!("{preset} needs no file; `retecs data generate {preset}` writes one")))
                }
                Err(_) => console::print(format!("{}\n", catalog.fetch(name)?.display())),
            }),
            Self::Inspect { history, reading } => {
                console::print(Inspection::of(&reading.load(&history, catalog)?).to_string())
            }
            Self::Generate { preset, out, seed, form, scale, force } => {
                let path = out.unwrap_or_else(|| format!("{preset}.csv").into());
                if !force && path.metadata().is_ok_and(|file| file.len() > 0) {
                    return Err(Error::in_file(&path, "exists; name another --out, or add --force"));
                }
                let history = preset.generate(seed, scale);
                files::write_with(&path, |out| preset.write(&history, form, out).map_err(Error::writing(&path)))?;
                console::notice(format!(
                    "Wrote {} of synthetic data to {}.",
                    counted(Counts::of(&history).rows, "row"),
                    path.display()
                ));
                Ok(())
            }
        }
    }
}

fn list(catalog: &Catalog) -> Table {
    let cache = catalog.cache_dir.as_ref().map_or("none".to_owned(), |folder| folder.display().to_string());
    let caption = format!("The data folder is {}, and the cache {cache}.", catalog.data_dir.display());
    let mut table = Table::new("catalog", "Data sets", caption, ["Name", "Where", "Size", "Made by", "Licence"]);
    for entry in &catalog.entries {
        let place = match catalog.place(entry) {
            Place::DataFolder(_) => "data folder",
            Place::Cache(_) => "cache",
            Place::Absent if entry.urls.is_empty() => "absent, no address",
            Place::Absent => "to download",
        };
        table.push(
            [&entry.name, place, &indicatif::DecimalBytes(entry.bytes).to_string(), &entry.credit, &entry.licence]
                .map(Entry::text),
        );
    }
    for preset in Preset::WORDS {
        table.push([preset, "generated", "", "this program", "MIT"].map(Entry::text));
    }
    table
}
