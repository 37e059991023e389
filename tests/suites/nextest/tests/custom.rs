//! A harness of its own, which can give its tests names that a filter must escape.

const TESTS: [(&str, &str); 4] = [
    ("case(1, 2)", "other"),
    ("case(1, 2) | all() \\ it's \"x\"", "first"),
    ("same_name", "second"),
    ("same_name_too", "other"),
];

fn main() {
    let has = |wanted: &str| std::env::args().any(|argument| argument == wanted);
    for (name, key) in TESTS {
        if has("--list") && !has("--ignored") {
            println!("{name}: test");
        } else if has(name) {
            odd_suite::run(key);
        }
    }
}
