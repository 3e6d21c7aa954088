//! The packages of a Lake project, as its manifest lists them.

use std::path::PathBuf;

use anyhow::{Context, Result};
use serde::Deserialize;

use crate::{
    lake::{self, Lake},
    store,
};

pub const FILE: &str = "lake-manifest.json";

/// The root package or a dependency.
pub struct Package {
    /// Empty for the root.
    pub name: String,
    /// Where Lake reads it.
    pub dir: PathBuf,
    /// Where the user edits it, if Lake reads a copy, as it does under `copy = true`.
    pub original: Option<PathBuf>,
    /// The text in the manifest that says which files these are.
    pub pin: Option<String>,
    /// Its configuration, unless Lake fetched it, in which case the pin stands for all its files.
    pub lakefile: Option<PathBuf>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Manifest {
    packages_dir: Option<PathBuf>,
    packages: Vec<Entry>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Entry {
    name: String,
    dir: Option<String>,
    rev: Option<String>,
    config_file: Option<PathBuf>,
}

/// The packages of the project, whose manifest has these `contents` if it has one.
pub fn packages(lake: &Lake, contents: Option<&[u8]>) -> Result<Vec<Package>> {
    let project = &lake.dir;
    let manifest = contents.map_or(Ok(Manifest::default()), serde_json::from_slice);
    let manifest = manifest.with_context(|| store::cannot("read", &project.join(FILE)))?;
    let fetched = project.join(manifest.packages_dir.unwrap_or(".lake/packages".into()));
    let lakefile = lake::lakefile(project);
    let mut all = vec![Package {
        name: String::new(),
        dir: project.into(),
        original: None,
        pin: None,
        lakefile,
    }];
    for Entry { name, dir, rev, config_file } in manifest.packages {
        let name = name.replace(['«', '»'], "");
        let place = dir.as_ref().map_or_else(|| fetched.join(&name), |dir| project.join(dir));
        let Ok(listed) = store::locate(&place) else { continue };
        let mut searched = lake.toolchain.source_path.iter().flat_map(|dir| store::locate(dir));
        let copy = store::locate(&fetched.join(&name)).ok();
        let copy = copy
            .filter(|copy| !listed.starts_with(copy) && searched.any(|it| it.starts_with(copy)));
        let (place, original) = match copy {
            Some(copy) => (copy, Some(listed)),
            None => (listed, None),
        };
        let named = config_file.map(|file| place.join(file)).filter(|file| file.is_file());
        let lakefile = named.or_else(|| lake::lakefile(&place)).filter(|_| rev.is_none());
        let pin = rev.or(dir).map(|text| serde_json::Value::from(text).to_string());
        all.push(Package { name, dir: place, original, pin, lakefile });
    }
    Ok(all)
}
