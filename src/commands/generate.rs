//! `wco generate`

use std::path::PathBuf;

use anyhow::anyhow;
use clap::ValueEnum;
use clap_complete::Shell;
use serde_json::json;

use super::Context;
use crate::terminal::Page;

#[derive(clap::Args)]
pub struct Args {
    /// Where to put the folders `completions` and `man`
    dir: PathBuf,
}

pub fn run(args: &Args, mut command: clap::Command, context: &Context) -> anyhow::Result<()> {
    let [completions, man] = ["completions", "man"].map(|name| args.dir.join(name));
    let mut write = || {
        std::fs::create_dir_all(&completions).and(std::fs::create_dir_all(&man))?;
        clap_mangen::generate_to(command.clone(), &man)?;
        Shell::value_variants().iter().try_for_each(|&shell| {
            clap_complete::generate_to(shell, &mut command, "wco", &completions).map(drop)
        })
    };
    write().map_err(|error| {
        anyhow!("Could not write in {}: {error}. Check the path and its permissions.", args.dir.display())
    })?;
    context.show(&json!({"completions": completions, "man": man}), |_| {
        Page::of(&format!("Wrote {} and {}.", completions.display(), man.display()))
    })
}
