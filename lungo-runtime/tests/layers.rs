//! Checks that the runtime keeps the layers that `docs/architecture.md` lists.

use std::fs;
use std::path::Path;

/// From the bottom up.
const LAYERS: [&str; 13] = [
    "platform",
    "stop",
    "heap",
    "stack",
    "object",
    "message",
    "task",
    "io",
    "primitives",
    "program",
    "number",
    "boundary",
    "samples",
];

/// The path and text of each file under `folder`, less the tests and the lines of comment.
fn sources(folder: &Path) -> Vec<(String, String)> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let read = |path: &Path| {
        let text = fs::read_to_string(path).unwrap();
        let code = text.lines().take_while(|line| *line != "#[test]");
        let code: Vec<_> = code.filter(|line| !line.trim_start().starts_with("//")).collect();
        vec![(path.display().to_string(), code.join("\n"))]
    };
    let paths = paths.filter(|path| !path.ends_with("tests.rs"));
    paths.flat_map(|path| if path.is_dir() { sources(&path) } else { read(&path) }).collect()
}

#[test]
fn no_layer_names_one_above_it() {
    for (level, layer) in LAYERS.iter().enumerate() {
        for (path, code) in sources(&Path::new("src").join(layer)) {
            for rest in code.split("crate::").skip(1) {
                let list = rest.strip_prefix('{').map(|list| list.split_once('}').unwrap().0);
                for import in list.map_or(vec![rest], |list| list.split(',').collect()) {
                    let above =
                        LAYERS[level + 1..].iter().find(|it| import.trim().starts_with(*it));
                    assert_eq!(above, None, "in {path}");
                }
            }
        }
    }
}
