name: Release

on:
  push:
    tags: ["v[0-9]+.[0-9]+.[0-9]+"]

permissions:
  contents: read

jobs:
  build:
    strategy:
      matrix:
        # The oldest Linux, since a binary needs a C library at least as new as its builder's.
        runner: [ubuntu-22.04, ubuntu-22.04-arm, macos-15, macos-15-intel]
    runs-on: ${{ matrix.runner }}
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - run: rustup toolchain install stable --profile minimal --no-self-update && rustup default stable
      - run: cargo build --release --locked
      - run: action/package.sh archive target/release dist/archives
      - name: Build the wheel, and with it the standalone program
        run: pipx run maturin build --release --out dist/wheels
      - run: node npm/pack.cjs dist/npm target/release/autospec-verify
      - uses: actions/upload-artifact@v6
        with:
          name: ${{ matrix.runner }}
          path: dist
          if-no-files-found: error

  github:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v5
      - uses: actions/download-artifact@v7
        with:
          path: dist
          merge-multiple: true
      - run: action/package.sh index "$GITHUB_REF_NAME" dist/archives
      - run: gh release create "$GITHUB_REF_NAME" dist/archives/* --verify-tag --generate-notes
        env:
          GH_TOKEN: ${{ github.token }}
      - name: Move the major version's tag, which workflows name
        run: git push --force origin "HEAD:refs/tags/${GITHUB_REF_NAME%%.*}"

  # Both registries are to trust this workflow as a publisher, so it holds no token.
  pypi:
    needs: github
    runs-on: ubuntu-latest
    permissions:
      id-token: write
    steps:
      - uses: actions/download-artifact@v7
        with:
          path: dist
          merge-multiple: true
      - uses: pypa/gh-action-pypi-publish@release/v1
        with:
          packages-dir: dist/wheels

  npm:
    needs: github
    runs-on: ubuntu-latest
    permissions:
      contents: read
      id-token: write
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v6
        with:
          node-version: "24"
      - uses: actions/download-artifact@v7
        with:
          path: dist
          merge-multiple: true
      - run: node npm/pack.cjs dist/launcher
      - name: Publish the platforms first, since the launcher depends on them
        run: for package in dist/npm/*.tgz dist/launcher/*.tgz; do npm publish "./$package" --access public; done
