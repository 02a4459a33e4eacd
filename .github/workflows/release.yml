# Builds the binaries for a version tag and attaches them to a draft release.
name: release

on:
  push:
    tags: ["v*"]

permissions:
  contents: write

defaults:
  run:
    shell: bash

jobs:
  draft:
    runs-on: ubuntu-latest
    steps:
      - run: gh release create "$GITHUB_REF_NAME" --draft --generate-notes --repo "$GITHUB_REPOSITORY"
        env:
          GH_TOKEN: ${{ github.token }}

  build:
    needs: draft
    runs-on: ${{ matrix.os }}
    strategy:
      fail-fast: false
      matrix:
        # Each CUDA is the oldest that accepts its runner's C++ compiler, so that old drivers work.
        include:
          - { os: ubuntu-22.04, name: linux-x86_64, cuda: 12.0.0 }
          - { os: windows-2022, name: windows-x86_64, cuda: 12.4.0 }
          - { os: macos-latest, name: macos-aarch64 }
    env:
      NVCC: ${{ matrix.cuda && 'nvcc' || 'none' }}
      PACKAGE: slimefind-${{ github.ref_name }}-${{ matrix.name }}
    steps:
      - uses: actions/checkout@v4
      - if: runner.os == 'Windows'
        uses: ilammy/msvc-dev-cmd@v1
      - if: runner.os == 'Windows'
        name: Keep Git's link from hiding the linker
        run: rm /usr/bin/link
      - if: matrix.cuda
        uses: Jimver/cuda-toolkit@v0.2.23
        with:
          cuda: ${{ matrix.cuda }}
          method: network
          sub-packages: ${{ runner.os == 'Windows' && '["nvcc", "cudart"]' || '["nvcc", "cudart-dev"]' }}
      - run: cargo install --locked --path . --root "$PACKAGE" --no-track
      - run: '"$PACKAGE/bin/slimefind" selftest'
      - name: Pack and upload
        run: |
          "$PACKAGE/bin/slimefind" man "$PACKAGE/man"
          cp -r README.md LICENSE pattern.txt patterns docs "$PACKAGE"
          tar -czf "$PACKAGE.tar.gz" "$PACKAGE"
          gh release upload "$GITHUB_REF_NAME" "$PACKAGE.tar.gz"
        env:
          GH_TOKEN: ${{ github.token }}
