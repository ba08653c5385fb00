name: Test and build

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        os: [windows-latest, macos-latest, macos-15-intel, ubuntu-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    defaults:
      run:
        shell: bash
    env:
      SIGN_WINDOWS: ${{ secrets.WINDOWS_CERTIFICATE != '' }}
      SIGN_MACOS: ${{ secrets.MACOS_CERTIFICATE != '' }}
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - name: Test
        if: runner.os != 'Linux'
        run: python packaging/bootstrap.py test
      - name: Test and lint
        if: runner.os == 'Linux'
        run: bash .ci/run
      - name: Install the build tools
        run: python -m pip install -c packaging/constraints.txt ".[build]"
      - name: Install NSIS
        if: runner.os == 'Windows'
        run: choco install nsis --no-progress
      - name: Install the Windows certificate
        if: runner.os == 'Windows' && env.SIGN_WINDOWS == 'true'
        env:
          CERTIFICATE: ${{ secrets.WINDOWS_CERTIFICATE }}
        run: |
          echo "$CERTIFICATE" | base64 --decode > "$RUNNER_TEMP/signing.pfx"
          echo "WINDOWS_CERTIFICATE_FILE=$RUNNER_TEMP/signing.pfx" >> "$GITHUB_ENV"
      - name: Install the macOS certificate
        if: runner.os == 'macOS' && env.SIGN_MACOS == 'true'
        env:
          CERTIFICATE: ${{ secrets.MACOS_CERTIFICATE }}
          PASSWORD: ${{ secrets.MACOS_CERTIFICATE_PASSWORD }}
        run: |
          keychain="$RUNNER_TEMP/signing.keychain-db"
          echo "$CERTIFICATE" | base64 --decode > "$RUNNER_TEMP/signing.p12"
          security create-keychain -p "$PASSWORD" "$keychain"
          security set-keychain-settings -lut 7200 "$keychain"
          security unlock-keychain -p "$PASSWORD" "$keychain"
          security import "$RUNNER_TEMP/signing.p12" -P "$PASSWORD" -k "$keychain" -T /usr/bin/codesign
          security set-key-partition-list -S apple-tool:,apple: -k "$PASSWORD" "$keychain"
          security list-keychains -d user -s "$keychain"
      - name: Freeze, self-test and wrap
        env:
          QT_QPA_PLATFORM: ${{ runner.os == 'Linux' && 'offscreen' || '' }}
          WINDOWS_SIGN_COMMAND: ${{ secrets.WINDOWS_SIGN_COMMAND }}
          WINDOWS_CERTIFICATE_PASSWORD: ${{ secrets.WINDOWS_CERTIFICATE_PASSWORD }}
          MACOS_SIGNING_IDENTITY: ${{ secrets.MACOS_SIGNING_IDENTITY }}
          APPLE_ID: ${{ secrets.APPLE_ID }}
          APPLE_TEAM_ID: ${{ secrets.APPLE_TEAM_ID }}
          APPLE_PASSWORD: ${{ secrets.APPLE_PASSWORD }}
        run: python packaging/build.py
      - uses: actions/upload-artifact@v5
        with:
          name: srdesk-${{ matrix.os }}
          path: dist/srdesk-*
