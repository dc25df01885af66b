//! The names that files have, by which a path is told from other words. A list has a space between its items.

pub const EXTENSIONS: &str = "adoc astro bash bat bicep c cc cfg cjs clj cmake conf cpp cs cshtml csproj css csv cts cxx \
    dart elm erb erl ex exs feature fs gd gemspec go gql gradle graphql groovy h hbs hcl heex hpp hs htm html ico ini \
    ipynb j2 java jl jpeg jpg js json jsonc jsonl jsx kt kts less lock lua md mdc mdx mjs mk mts nix pdf php plist png \
    prisma properties proto ps1 py pyi rake razor rb rs rst sass scala scss sh sln sol sql svelte svg swift tf tfvars \
    tmpl toml tres ts tscn tsv tsx twig txt vue webp xaml xml yaml yml zig zsh";
pub const WHOLE_NAMES: &str = "Dockerfile Makefile Gemfile Jenkinsfile Procfile Rakefile CODEOWNERS go.mod go.sum \
    .dockerignore .editorconfig .env.example .eslintrc .eslintrc.js .eslintrc.json .gitattributes .gitignore \
    .gitlab-ci.yml .golangci.yml .npmrc .nvmrc .pre-commit-config.yaml .prettierrc";
/// Products that are named like a script.
const LIBRARIES: &str = "alpine angular anime backbone chart cytoscape d3 day decimal discord ember ethers express \
    fabric fuse highlight hls leaflet marked mermaid moment nest next nextauth node nuxt p5 passport pdf pixi plotly \
    react reveal solid sql tensorflow three transformers video vue web3 xterm";

pub fn is_library(name: &str) -> bool {
    let is_known = |stem: &str| LIBRARIES.split_ascii_whitespace().any(|known| known.eq_ignore_ascii_case(stem));
    name.strip_suffix(".js").is_some_and(is_known)
}

/// Whether it ends as the names of such products do.
pub fn could_name_a_library(name: &str) -> bool {
    name.ends_with(".js")
}
