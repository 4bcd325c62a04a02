name: CI

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: |
            3.13
            3.11
      # Ubuntu lacks the keys that verify Debian, whose Blender is tested in a window.
      - run: sudo apt-get update -qq && sudo apt-get install -y -qq debian-archive-keyring
      - run: .ci/run
      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: screenshots
          path: out/screenshots
      - run: scripts/build
      - uses: actions/upload-artifact@v4
        with:
          name: extension
          path: dist/*.zip
          if-no-files-found: error

  release:
    if: github.ref_type == 'tag'
    needs: check
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    env:
      GH_TOKEN: ${{ github.token }}
      GH_REPO: ${{ github.repository }}
    steps:
      - uses: actions/download-artifact@v4
        with:
          name: extension
      - name: Attach the zip, which must be of the tag's version
        run: |
          zip="nudes_addon-${GITHUB_REF_NAME#v}.zip"
          test -f "$zip"
          gh release view "$GITHUB_REF_NAME" || gh release create "$GITHUB_REF_NAME" --generate-notes
          gh release upload "$GITHUB_REF_NAME" "$zip" --clobber
