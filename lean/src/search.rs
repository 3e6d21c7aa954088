//! Finds a module's files on a search path, which is quicker than asking Lake.
//!
//! Lake goes by which package lists the module, not by the order of the path. Another package can have a
//! file of the same name, such as its own `Main` or the build of a module that has since moved. So a file is used only
//! if the path has no other file of that name. Otherwise Lake must be asked.

use std::path::PathBuf;

use crate::module::Module;

/// Every file with this extension that could be of `module`.
pub fn all(path: &[PathBuf], module: &Module, extension: &str) -> Vec<PathBuf> {
    let mut files = Vec::from_iter(path.iter().map(|dir| dir.join(module.file(extension))));
    files.sort();
    files.dedup();
    files.retain(|file| file.exists());
    files
}

/// The `.olean` file of a module that Lake has just built, if it is beyond doubt and Lean would find it too.
pub fn compiled(path: &[PathBuf], module: &Module) -> Option<PathBuf> {
    // Lean looks only in the first folder that has the first part of the name.
    let top = Module(module.0[..1].to_vec()).file("olean");
    let has_top = |dir: &&PathBuf| dir.join(&module.0[0]).is_dir() || dir.join(&top).exists();
    let file = path.iter().find(has_top)?.join(module.file("olean"));
    (file.exists() && all(path, module, "trace") == [file.with_extension("trace")]).then_some(file)
}
