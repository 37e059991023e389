use std::io::Write;

pub fn run(key: &str) {
    let mut log = std::fs::File::options()
        .append(true)
        .open(std::env::var("LOG").unwrap())
        .unwrap();
    log.write_all(format!("{key}\n").as_bytes()).unwrap();
    assert!(!std::env::var("FAIL").unwrap().contains(key));
}

#[test]
fn same_name() {
    run("other");
}

#[cfg(test)]
mod inner {
    #[test]
    fn größe() {
        super::run("third");
    }
}
