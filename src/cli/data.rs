//! `data list`, `fetch`, `inspect` and `generate`; `export` has a file of its own.

use std::path::PathBuf;

use clap::{Args, Subcommand};

use super::context::Context;
use super::export::ExportArgs;
use super::options::{ReadingArgs, one_of};
use crate::error::{Error, Result};
use crate::files;
use crate::history::{Catalog, Counts, Form, Inspection, Preset, Whereabouts};
use crate::report::{Entry, Table};
use crate::text::counted;
use crate::word::Word;

/// The catalog of data sets, a file's statistics and content, and synthetic histories
#[derive(Subcommand)]
#[command(after_help = "Examples:\n  retecs data list\n  retecs data inspect history.csv")]
pub(super) enum DataCommand {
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
        reading: ReadingArgs,
    },
    Export(ExportArgs),
    Generate(GenerateArgs),
}

/// Write a seeded synthetic history
#[derive(Args)]
#[command(after_help = "Example:\n  retecs data generate iofrol-synthetic --seed 7")]
pub(super) struct GenerateArgs {
    #[arg(value_parser = one_of::<Preset>(), ignore_case = true)]
    preset: Preset,
    /// [default: PRESET.csv]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// 0 gives the history that the preset's name stands for
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// `retecs` is the published form with LastResults: 2 GB for gsdtsr-synthetic, in milliseconds
    #[arg(long, default_value = "simple", value_parser = one_of::<Form>(), ignore_case = true)]
    form: Form,
    /// Multiplies the tests and the size of each cycle, by 0.001 to 30
    #[arg(long, value_name = "FACTOR", default_value_t = 1.0, value_parser = scale)]
    scale: f64,
    /// Replace the file if it exists
    #[arg(long)]
    force: bool,
}

fn scale(text: &str) -> Result<f64, &'static str> {
    match text.parse() {
        Ok(scale) if (0.001..=30.0).contains(&scale) => Ok(scale),
        _ => Err("the factor must be from 0.001 to 30"),
    }
}

impl DataCommand {
    pub(super) fn run(self, context: &Context) -> Result<()> {
        let Context {
            catalog, console, ..
        } = context;
        match self {
            Self::List => console.print(list(catalog).terminal(usize::MAX)),
            Self::Fetch { names } => fetch(&names, context),
            Self::Inspect { history, reading } => {
                let dataset = reading.load(&history, catalog)?;
                console.warn_all(&dataset.warnings);
                console.print(Inspection::of(&dataset).to_string())
            }
            Self::Export(args) => args.run(context),
            Self::Generate(args) => args.run(context),
        }
    }
}

fn fetch(names: &[String], context: &Context) -> Result<()> {
    for name in names {
        if let Ok(preset) = Preset::from_word(name) {
            return Err(Error::usage(format!(
                "{preset} needs no file; `retecs data generate {preset}` writes one"
            )));
        }
        let path = context.catalog.fetch(name)?;
        context.console.print(format!("{}\n", path.display()))?;
    }
    Ok(())
}

impl GenerateArgs {
    fn run(self, context: &Context) -> Result<()> {
        let Self {
            preset,
            out,
            seed,
            form,
            scale,
            force,
        } = self;
        let path = out.unwrap_or_else(|| format!("{preset}.csv").into());
        if !force && path.metadata().is_ok_and(|file| file.len() > 0) {
            return Err(Error::in_file(
                &path,
                "exists; name another --out, or add --force",
            ));
        }
        let history = preset.generate(seed, scale);
        files::write_with(&path, |out| {
            preset
                .write(&history, form, out)
                .map_err(Error::writing(&path))
        })?;
        let rows = counted(Counts::of(&history).rows, "row");
        context.console.notice(format!(
            "Wrote {rows} of synthetic data to {}.",
            path.display()
        ));
        Ok(())
    }
}

fn list(catalog: &Catalog) -> Table {
    let cache = match &catalog.cache_dir {
        Some(folder) => folder.display().to_string(),
        None => "none".to_owned(),
    };
    let caption = format!(
        "The data folder is {}, and the cache {cache}.",
        catalog.data_dir.display()
    );
    let columns = ["Name", "Where", "Size", "Made by", "Licence"];
    let mut table = Table::new("catalog", "Data sets", caption, columns);
    for entry in &catalog.entries {
        let whereabouts = match catalog.whereabouts(entry) {
            Whereabouts::DataFolder(_) => "data folder",
            Whereabouts::Cache(_) => "cache",
            Whereabouts::Absent if entry.urls.is_empty() => "absent, no address",
            Whereabouts::Absent => "to download",
        };
        let size = indicatif::DecimalBytes(entry.bytes).to_string();
        table.push(
            [
                &entry.name,
                whereabouts,
                &size,
                &entry.credit,
                &entry.licence,
            ]
            .map(Entry::text),
        );
    }
    for preset in Preset::WORDS {
        table.push([preset, "generated", "", "this program", "MIT"].map(Entry::text));
    }
    table
}
