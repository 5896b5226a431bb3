# Attaches the packages to a draft release. Nothing is sent to any registry. See docs/releasing.md.
name: Release

on:
  push:
    tags: ['v*']

permissions:
  contents: read

jobs:
  test:
    uses: ./.github/workflows/test.yml

  # First, since it fails at once if the tag is not the version in CMakeLists.txt.
  describe:
    runs-on: ubuntu-24.04
    outputs:
      image: ${{ steps.describe.outputs.image }}
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - name: Write the source archive, the formula and server.json
        id: describe
        run: |
          name=consult-${GITHUB_REF_NAME#v}
          mkdir dist
          git archive --prefix "$name/" --output "dist/$name.tar.gz" HEAD
          image=$(python3 scripts/describe_release.py "$GITHUB_REPOSITORY" "$GITHUB_REF_NAME" dist)
          echo "image=$image" >>"$GITHUB_OUTPUT"
      - name: Check server.json against the schema that it names
        run: pipx run check-jsonschema --schemafile "$(jq -r '."$schema"' server.json)" dist/server.json
      - uses: actions/upload-artifact@v5
        with:
          name: source
          path: dist/

  deb:
    needs: describe
    strategy:
      matrix:
        runner: [ubuntu-24.04, ubuntu-24.04-arm]
        debian: ['12', '13']
    runs-on: ${{ matrix.runner }}
    container: debian:${{ matrix.debian }}
    env:
      DEBEMAIL: ${{ vars.DEBEMAIL }}
      DEBIAN: ${{ matrix.debian }}
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - run: scripts/package deb
      - name: Name it after the release of Debian whose libraries it needs
        run: for file in dist/*.deb; do mv "$file" "${file%.deb}.debian$DEBIAN.deb"; done
      - uses: actions/upload-artifact@v5
        with:
          name: deb-${{ matrix.debian }}-${{ runner.arch }}
          path: dist/

  bundles:
    needs: describe
    strategy:
      matrix:
        # These run on the glibc that they were built on, or a later one. Ubuntu 22.04 has 2.35;
        # Debian 11 and Enterprise Linux 9 have an older one, but also too old an SQLite.
        include:
          - {runner: ubuntu-24.04, container: 'ubuntu:22.04'}
          - {runner: ubuntu-24.04-arm, container: 'ubuntu:22.04'}
          - {runner: macos-15, container: ''}
    runs-on: ${{ matrix.runner }}
    container: ${{ matrix.container }}
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: '3.12'
      - run: scripts/package wheel npm
      - uses: actions/upload-artifact@v5
        with:
          name: bundles-${{ runner.os }}-${{ runner.arch }}
          path: dist/

  image:
    needs: describe
    strategy:
      matrix:
        runner: [ubuntu-24.04, ubuntu-24.04-arm]
    runs-on: ${{ matrix.runner }}
    env:
      IMAGE: ${{ needs.describe.outputs.image }}
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      # By this label the MCP registry knows that the image is the one that server.json means.
      - name: Build, start and save the image
        run: |
          docker build --tag "$IMAGE" \
            --label "io.modelcontextprotocol.server.name=io.github.$GITHUB_REPOSITORY" .
          docker run --rm --pull never "$IMAGE" call get_run '{}'
          mkdir dist
          docker save --output "dist/consult-${GITHUB_REF_NAME#v}-image-$(uname -m).tar" "$IMAGE"
          gzip dist/*.tar
      - uses: actions/upload-artifact@v5
        with:
          name: image-${{ runner.arch }}
          path: dist/

  join:
    needs: bundles
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: '3.12'
      - uses: actions/download-artifact@v6
        with:
          pattern: bundles-*
          merge-multiple: true
          path: dist
      - name: Join the platforms' npm packages into one
        run: scripts/package --join
      - uses: actions/upload-artifact@v5
        with:
          name: npm
          path: |
            dist/*.tgz
            !dist/*-Linux-*
            !dist/*-Darwin-*

  # The only job that may write. It runs none of the repository's code.
  release:
    needs: [test, deb, image, join]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v6
        with:
          merge-multiple: true
      - env:
          GH_TOKEN: ${{ github.token }}
        run: |
          sums=$(sha256sum -- *)
          echo "$sums" >SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" \
            --draft --verify-tag --generate-notes -- *
