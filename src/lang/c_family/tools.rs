//! What their compilers and linkers say.

use crate::lang::tools::Tooling;

pub const TOOLING: Tooling = Tooling {
    manifests: &["CMakeLists.txt", "meson.build", "Directory.Build."],
    build_errors: &["error CS", ": error: ", ": fatal error: ", "undefined reference to"],
    ..Tooling::NONE
};
