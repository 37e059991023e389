use crate::support::project;

const ORDER: [&[&str]; 9] = [
    &["console", "error", "files", "text"],
    &["history"],
    &["replay"],
    &["agents"],
    &["store"],
    &["sweep"],
    &["report"],
    &["paper", "ci"],
    &["cli"],
];

#[test]
fn a_module_imports_only_from_its_left() {
    let level = |module: &str| ORDER.iter().position(|level| level.contains(&module));
    let imports = regex::Regex::new(r"crate::(\w+|\{[^}]*\})").unwrap();
    let mut checked = 0;
    for entry in walkdir::WalkDir::new(project("src"))
        .min_depth(2)
        .into_iter()
        .map(Result::unwrap)
        .filter(|entry| entry.file_type().is_file())
    {
        let own = entry.path().strip_prefix(project("src")).unwrap().iter().next().unwrap().to_str().unwrap();
        let source = std::fs::read_to_string(entry.path()).unwrap();
        for used in imports
            .find_iter(&source)
            .flat_map(|found| found.as_str().split(|c: char| !c.is_alphanumeric()))
            .filter(|used| level(used).is_some())
        {
            assert!(used == own || level(used) < level(own), "{} imports {used}", entry.path().display());
            checked += 1;
        }
    }
    assert!(checked > 100);
}
