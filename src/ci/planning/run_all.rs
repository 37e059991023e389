//! The files that every test depends on. After a change to one, no test is dropped.

use globset::{GlobBuilder, GlobSet};

use crate::error::{Error, Result};
use crate::history::Change;

const SHARED_FILES: [&str; 12] = [
    "*.{lock,lockfile}",
    "{conftest.py,pytest.ini,pytest.toml,tox.ini,pyproject.toml,setup.py,setup.cfg,Pipfile}",
    "{*requirements*.txt,constraints*.txt,requirements/*.txt,pylock.toml}",
    "{Cargo.toml,build.rs,nextest.toml,rust-toolchain,rust-toolchain.toml}",
    "{go.mod,go.sum,go.work}",
    "{pom.xml,build.xml,build.sbt,*.gradle,*.gradle.kts,gradle.properties,libs.versions.toml}",
    "{CMakeLists.txt,CMakePresets.json,*.cmake,Makefile,GNUmakefile,meson.build,configure.ac}",
    "{package.json,package-lock.json,npm-shrinkwrap.json,pnpm-lock.yaml,bun.lockb}",
    "{jest,vitest,playwright}.config.*",
    "{*.csproj,*.fsproj,*.sln,Directory.*.props,packages.lock.json}",
    "{BUILD,BUILD.bazel,WORKSPACE,WORKSPACE.bazel,MODULE.bazel}",
    "{Gemfile,composer.json}",
];

/// Lock files, build files, `conftest.py`, and the user's own patterns.
#[derive(Debug, Clone)]
pub struct RunAllIf(GlobSet);

impl RunAllIf {
    /// A pattern matches a file or a folder at any depth. With `/` in front, only at the top.
    pub fn new(patterns: &[String]) -> Result<Self> {
        let mut set = GlobSet::builder();
        let mut globs = SHARED_FILES.map(|pattern| format!("**/{pattern}")).to_vec();
        for pattern in patterns {
            let pattern = pattern.trim_end_matches('/');
            let glob = match pattern.strip_prefix('/').or(pattern.strip_prefix("./")) {
                Some(at_top) => at_top.to_owned(),
                None => format!("**/{pattern}"),
            };
            globs.push(format!("{glob}/**"));
            globs.push(glob);
        }
        for glob in globs {
            set.add(GlobBuilder::new(&glob).build().map_err(Error::usage)?);
        }
        set.build().map(Self).map_err(Error::usage)
    }

    /// A changed file that matches.
    pub(in crate::ci) fn find<'a>(&self, change: &'a Change) -> Option<&'a str> {
        let mut paths = change.paths().iter().map(AsRef::as_ref);
        paths.find(|path| self.0.is_match(path))
    }
}

impl Default for RunAllIf {
    fn default() -> Self {
        Self::new(&[]).expect("constant patterns")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_knows_shared_files_at_any_depth_and_the_users_patterns() {
        let patterns = ["*.proto", "/docker", "ci/*.yml"].map(str::to_owned);
        let run_all = RunAllIf::new(&patterns).unwrap();
        let matches = |path: &str| run_all.find(&[path].into_iter().collect()).is_some();
        for path in [
            "conftest.py",
            "a/b/conftest.py",
            "uv.lock",
            "api/x.proto",
            "docker/a/b",
            "ci/a.yml",
        ] {
            assert!(matches(path), "{path}");
        }
        for path in [
            "src/lock.rs",
            "my_conftest.py",
            "src/docker/a",
            "docs/requirements/a.md",
        ] {
            assert!(!matches(path), "{path}");
        }
    }
}
