name: CI

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: ubuntu-latest, command: .ci/run }
          - { os: windows-latest, command: cargo test --workspace --locked }
          - { os: macos-latest, command: cargo test --workspace --locked }
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v7
      - run: ${{ matrix.command }}

  site:
    if: github.ref == 'refs/heads/main'
    needs: test
    runs-on: ubuntu-latest
    concurrency: pages
    permissions:
      contents: read
      id-token: write
      pages: write
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - uses: actions/checkout@v7
      - run: scripts/dist web
      - uses: actions/upload-pages-artifact@v5
        with:
          path: target/dist/web
      - id: deployment
        uses: actions/deploy-pages@v5

  archives:
    if: startsWith(github.ref, 'refs/tags/v')
    needs: test
    strategy:
      matrix:
        include:
          - { os: ubuntu-latest, platform: windows, packages: g++-mingw-w64-x86-64-win32 }
          - { os: ubuntu-latest, platform: linux }
          - { os: ubuntu-latest, platform: linux-arm, packages: gcc-aarch64-linux-gnu libc6-dev-arm64-cross }
          - { os: macos-latest, platform: macos }
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v7
      - if: matrix.packages
        run: sudo apt-get update && sudo apt-get install -y ${{ matrix.packages }}
      - run: scripts/dist ${{ matrix.platform }}
      - uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.platform }}
          path: target/dist/*.zip

  release:
    needs: archives
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" --generate-notes ./*.zip
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
